//! Input loading and timing that the benchmarks share.

use std::path::PathBuf;
use std::time::Instant;

use tilestar::State;
use tilestar::tiles::read;

/// Loads the boards of the public suite `name` from the directory in `TILESTAR_DATA`.
pub fn load_public_suite(name: &str) -> Vec<State> {
    let directory =
        std::env::var_os("TILESTAR_DATA").expect("set TILESTAR_DATA: see docs/speed.md");
    let path = PathBuf::from(directory).join("suites").join(name).with_extension("csv");
    let text = std::fs::read_to_string(path).expect("a readable suite");
    read::boards(&text, None).expect("a suite").into_iter().map(|entry| entry.board).collect()
}

/// Returns the median seconds of each job. Runs are interleaved, so machine load affects all equally.
pub fn measure_interleaved<const N: usize>(round_count: usize, jobs: [&dyn Fn(); N]) -> [f64; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..round_count {
        for (job, times) in jobs.iter().zip(&mut times) {
            let start = Instant::now();
            job();
            times.push(start.elapsed().as_secs_f64());
        }
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[round_count / 2]
    })
}

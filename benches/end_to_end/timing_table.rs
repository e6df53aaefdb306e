//! Measures jobs, and prints each row of the table as soon as it is complete.

use std::error::Error;
use std::hint::black_box;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use tilestar::report::format::{format_duration, format_thousands};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MAX_RUN_COUNT: usize = 25;
/// A job is not repeated once the total time of its runs exceeds this.
const TIME_BUDGET: Duration = Duration::from_millis(150);

pub struct Timing {
    seconds: f64,
    unit_count: usize,
}

/// Returns the fastest run of `job`, which returns the number of units that it processed.
pub fn measure_time(mut job: impl FnMut() -> Result<usize>) -> Result<Timing> {
    let (first_start, mut best) =
        (Instant::now(), Timing { seconds: f64::INFINITY, unit_count: 0 });
    for _ in (0..MAX_RUN_COUNT).take_while(|&run| run == 0 || first_start.elapsed() < TIME_BUDGET) {
        let start = Instant::now();
        let unit_count = black_box(job()?);
        let seconds = start.elapsed().as_secs_f64();
        if seconds < best.seconds {
            best = Timing { seconds, unit_count };
        }
    }
    Ok(best)
}

impl Timing {
    fn format_cells(&self, unit: &str) -> String {
        let (unit_count, unit_time) =
            (format_thousands(self.unit_count as u64), self.seconds / self.unit_count as f64);
        let unit_time = if unit_time < 1e-6 {
            format!("{:.1} ns", unit_time * 1e9)
        } else {
            format_duration(unit_time)
        };
        format!("{unit_count} {unit} | {} | {unit_time}", format_duration(self.seconds))
    }
}

pub struct TimingTable {
    filters: Vec<String>,
    row_count: usize,
    failure_count: usize,
}

impl TimingTable {
    pub fn new(filters: impl Iterator<Item = String>) -> Self {
        println!("| feature | work | time | each | work at 10x | time | each | growth |");
        println!("|---|--:|--:|--:|--:|--:|--:|--:|");
        Self { filters: filters.collect(), row_count: 0, failure_count: 0 }
    }

    /// Prints a row with the timings of `measure` at `size` and at ten times `size`.
    pub fn add_scaling_row(
        &mut self,
        name: &str,
        unit: &str,
        size: usize,
        measure: impl Fn(usize) -> Result<Timing>,
    ) {
        self.print_row(name, || {
            let (typical, large) = (measure(size)?, measure(10 * size)?);
            let growth = large.seconds / typical.seconds;
            Ok(format!(
                "{} | {} | {growth:.1}",
                typical.format_cells(unit),
                large.format_cells(unit)
            ))
        });
    }

    /// Prints a row for a job with a fixed input size.
    pub fn add_fixed_row(&mut self, name: &str, unit: &str, measure: impl Fn() -> Result<Timing>) {
        self.print_row(name, || Ok(format!("{} | | | |", measure()?.format_cells(unit))));
    }

    fn print_row(&mut self, name: &str, measure_cells: impl Fn() -> Result<String>) {
        if !self.filters.is_empty() && !self.filters.iter().any(|filter| name.contains(filter)) {
            return;
        }
        self.row_count += 1;
        match catch_unwind(AssertUnwindSafe(measure_cells))
            .unwrap_or_else(|_| Err("the job panicked".into()))
        {
            Ok(cells) => println!("| {name} | {cells} |"),
            Err(error) => {
                self.failure_count += 1;
                println!("| {name} | **failed**: {error} | | | | | | |");
            }
        }
    }

    pub fn finish(self) -> ExitCode {
        match (self.row_count, self.failure_count) {
            (0, _) => eprintln!("No row's name contains any of {:?}.", self.filters),
            (_, 0) => return ExitCode::SUCCESS,
            (row_count, failure_count) => eprintln!("{failure_count} of {row_count} rows failed."),
        }
        ExitCode::FAILURE
    }
}

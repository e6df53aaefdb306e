//! A* and uniform cost compared with the `pathfinding` crate, on one thread.
//!
//! The `pathfinding` baseline uses a packed `u64` state, allocation-free successors and a table-driven heuristic.

mod common;

use std::process::Command;

use pathfinding::prelude::{astar, dijkstra};
use tilestar::{Criterion, Goal, Puzzle, State};

/// The 1-based numbers of instances in Korf's 100.
const SMALL_INSTANCES: [usize; 10] = [12, 79, 55, 42, 73, 94, 85, 48, 31, 19];
const LARGE_INSTANCE: usize = 2;

fn pack_board(board: &State) -> u64 {
    board.tiles().iter().rev().fold(0, |packed, &tile| packed << 4 | u64::from(tile))
}

fn generate_successors<const SIDE: u32>(
    &board: &u64,
) -> impl Iterator<Item = (u64, u8)> + use<SIDE> {
    const ONES: u64 = u64::MAX / 15;
    // The blank is the lowest zero nibble.
    let blank = (board.wrapping_sub(ONES) & !board & ONES << 3).trailing_zeros() / 4;
    let (row, col) = (blank / SIDE, blank % SIDE);
    let cells = [
        (row > 0, blank.wrapping_sub(SIDE)),
        (row + 1 < SIDE, blank + SIDE),
        (col > 0, blank.wrapping_sub(1)),
        (col + 1 < SIDE, blank + 1),
    ];
    cells.into_iter().filter(|cell| cell.0).map(move |(_, cell)| {
        let tile = board >> (4 * cell) & 15;
        (board ^ tile << (4 * cell) ^ tile << (4 * blank), 1)
    })
}

/// Builds the Manhattan distances to the blank-first goal, with one lookup per pair of cells.
fn build_manhattan_table() -> [[u8; 256]; 8] {
    let distance = |tile: usize, cell: usize| {
        let moves = (tile / 4).abs_diff(cell / 4) + (tile % 4).abs_diff(cell % 4);
        if tile == 0 { 0 } else { moves as u8 }
    };
    std::array::from_fn(|pair| {
        std::array::from_fn(|byte| {
            distance(byte & 15, 2 * pair) + distance(byte >> 4, 2 * pair + 1)
        })
    })
}

fn run_baseline_astar(board: &State) -> usize {
    let table = build_manhattan_table();
    let heuristic = |board: &u64| {
        table.iter().zip(board.to_le_bytes()).map(|(costs, byte)| costs[usize::from(byte)]).sum()
    };
    let result = astar(&pack_board(board), generate_successors::<4>, heuristic, |&state| {
        state == 0xfedc_ba98_7654_3210
    });
    result.expect("solvable").1.into()
}

fn run_tilestar_astar(board: &State) -> usize {
    let puzzle = Puzzle::new(board.clone(), Criterion::Manhattan).with_goal(Goal::BlankFirst);
    puzzle.expect("a named goal").solve().expect("solvable").len()
}

fn compare_times(
    job: &str,
    round_count: usize,
    tilestar: &dyn Fn() -> Vec<usize>,
    baseline: &dyn Fn() -> Vec<usize>,
) {
    let lengths = tilestar();
    let [tilestar, baseline] = common::measure_interleaved(
        round_count,
        [&|| assert_eq!(tilestar(), lengths), &|| assert_eq!(baseline(), lengths)],
    );
    println!(
        "{job:42} tilestar {tilestar:8.4} s   pathfinding {baseline:8.4} s   {:.1}x",
        baseline / tilestar
    );
}

/// Returns the peak resident memory in MiB of a process that solves [`LARGE_INSTANCE`].
fn measure_peak_memory(solver: &str) -> Option<f64> {
    let child = Command::new(std::env::current_exe().ok()?).arg(solver).output().ok()?;
    let status = String::from_utf8(child.stdout).ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(peak.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}

fn main() {
    let korf_boards = common::load_public_suite("korf100");
    let solvers =
        [("ours", run_tilestar_astar as fn(&State) -> usize), ("peer", run_baseline_astar)];
    if let Some((_, solve)) =
        solvers.iter().find(|solver| std::env::args().any(|arg| arg == solver.0))
    {
        solve(&korf_boards[LARGE_INSTANCE - 1]);
        return print!("{}", std::fs::read_to_string("/proc/self/status").unwrap_or_default());
    }

    let compare_on_instances = |job, round_count, numbers: &[usize]| {
        let solve_all = |solve: fn(&State) -> usize| {
            numbers.iter().map(|n| solve(&korf_boards[n - 1])).collect()
        };
        compare_times(job, round_count, &|| solve_all(run_tilestar_astar), &|| {
            solve_all(run_baseline_astar)
        });
    };
    compare_on_instances("A* Manhattan, ten small Korf boards", 9, &SMALL_INSTANCES);
    compare_on_instances("A* Manhattan, five other Korf boards", 3, &[9, 13, 30, 47, 86]);
    compare_on_instances("A* Manhattan, Korf 2", 3, &[LARGE_INSTANCE]);

    let hardest: State = "867254301".parse().expect("a board");
    let tilestar =
        || vec![Puzzle::new(hardest.clone(), Criterion::Uniform).solve().expect("solvable").len()];
    let baseline = || {
        let result = dijkstra(&pack_board(&hardest), generate_successors::<3>, |&state| {
            state == 0x0_8765_4321
        });
        vec![result.expect("solvable").1.into()]
    };
    compare_times("Uniform cost, 867254301", 31, &tilestar, &baseline);

    if let (Some(tilestar), Some(baseline)) =
        (measure_peak_memory("ours"), measure_peak_memory("peer"))
    {
        let (job, percentage) = ("Peak memory, Korf 2", 100.0 * tilestar / baseline);
        println!(
            "{job:42} tilestar {tilestar:6.0} MiB   pathfinding {baseline:6.0} MiB   {percentage:.0}%"
        );
    }
}

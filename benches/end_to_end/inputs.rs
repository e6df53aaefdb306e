//! Seeded boards.

use std::time::Duration;

use tilestar::tiles::generate::{self, Sampler};
use tilestar::{Goal, Puzzle, Solution, State};

use crate::timing_table::Result;

pub const SEED: u64 = 1;

pub fn create_standard_goal(size: &str) -> Result<State> {
    Ok(Goal::Standard.board(size.parse()?)?)
}

pub fn generate_random_boards(goal: &State, count: usize) -> Vec<State> {
    generate::random(goal, SEED).take(count).collect()
}

pub fn sample_boards_at_depth(goal: &State, depth: u32, count: usize) -> Result<Vec<State>> {
    Sampler::new(goal, count, SEED).at_depth(depth).map(|board| Ok(board?)).collect()
}

/// Returns `count` random boards, one per line.
pub fn format_random_boards(size: &str, count: usize) -> Result<String> {
    let boards = generate::random(&create_standard_goal(size)?, SEED).take(count);
    Ok(boards.map(|board| format!("{board}\n")).collect())
}

/// Returns the size of the largest square board with at most `cells` cells.
pub fn format_square_size(cells: usize) -> String {
    format!("{0}x{0}", cells.isqrt())
}

/// Returns a random square board of about `cells` cells, and a possibly suboptimal solution.
pub fn solve_random_board(cells: usize) -> Result<(State, Solution)> {
    let board =
        generate_random_boards(&create_standard_goal(&format_square_size(cells))?, 1).remove(0);
    let solution = Puzzle::auto(board.clone()).with_time_limit(Duration::from_secs(1)).solve()?;
    Ok((board, solution))
}

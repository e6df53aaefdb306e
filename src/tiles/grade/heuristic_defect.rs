//! Recognizes common implementation errors that make a heuristic inadmissible.

use crate::tiles::heuristics::compute_manhattan_distance;
use crate::{Criterion, Shape, State};

/// The maximum difference between matching values. It allows rounding to one decimal place.
const MATCH_TOLERANCE: f64 = 0.051;

/// A known implementation error in a heuristic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeuristicDefect {
    /// The blank is counted as a tile.
    BlankCounted,
    /// Linear conflict adds two moves for each reversed pair, although moving one tile out of the
    /// line can resolve several pairs.
    TwoPerPair,
}

impl HeuristicDefect {
    /// The name used in JSON and CSV.
    pub fn name(self) -> &'static str {
        match self {
            Self::BlankCounted => "blank-counted",
            Self::TwoPerPair => "two-per-pair",
        }
    }

    /// Returns the defect that reproduces each board's value in `samples`.
    pub(super) fn diagnose(samples: &[(&State, f64)], goal: &State) -> Option<Self> {
        let matches_formula = |formula: &dyn Fn(&State) -> f64| {
            samples.iter().all(|&(board, h)| (formula(board) - h).abs() < MATCH_TOLERANCE)
        };
        let goal_positions = goal.positions();
        let evaluate_with_blank = |criterion: &Criterion, board: &State| {
            let position_pairs = board.positions().into_iter().zip(&goal_positions);
            position_pairs
                .map(|(cell, &goal_cell)| {
                    compute_tile_distance(
                        criterion,
                        goal.shape(),
                        cell as usize,
                        goal_cell as usize,
                    )
                })
                .sum()
        };
        let criteria = [Criterion::Misplaced, Criterion::Manhattan, Criterion::Euclidean];
        if criteria
            .iter()
            .any(|criterion| matches_formula(&|board| evaluate_with_blank(criterion, board)))
        {
            return Some(Self::BlankCounted);
        }
        matches_formula(&|board| {
            (compute_manhattan_distance(board, goal)
                + 2 * count_reversed_pairs(board, &goal_positions)) as f64
        })
        .then_some(Self::TwoPerPair)
    }
}

/// Returns the term of `criterion` for a tile in `cell` whose goal position is `goal_cell`.
pub(super) fn compute_tile_distance(
    criterion: &Criterion,
    shape: Shape,
    cell: usize,
    goal_cell: usize,
) -> f64 {
    let (position, goal) = (shape.locate(cell), shape.locate(goal_cell));
    let (rows, cols) = (position.0.abs_diff(goal.0) as f64, position.1.abs_diff(goal.1) as f64);
    match criterion {
        Criterion::Misplaced => (rows + cols).min(1.0),
        Criterion::Euclidean => rows.hypot(cols),
        _ => rows + cols,
    }
}

/// Counts the pairs of tiles that are in their goal row or column, but in reverse order.
fn count_reversed_pairs(board: &State, goal_positions: &[u32]) -> u64 {
    let shape = board.shape();
    let locate_goal = |cell: usize| {
        let tile = board.tiles()[cell] as usize;
        (tile != 0).then(|| shape.locate(goal_positions[tile] as usize))
    };
    let mut pair_count = 0;
    for (cell, (row, col)) in (0..shape.cells()).filter_map(|cell| Some((cell, locate_goal(cell)?)))
    {
        let position = shape.locate(cell);
        if position.0 == row {
            let before = (cell - position.1..cell).filter_map(locate_goal);
            pair_count += before.filter(|other| other.0 == row && other.1 > col).count();
        }
        if position.1 == col {
            let above = (col..cell).step_by(shape.cols()).filter_map(locate_goal);
            pair_count += above.filter(|other| other.1 == col && other.0 > row).count();
        }
    }
    pair_count as u64
}

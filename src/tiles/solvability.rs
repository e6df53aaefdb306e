//! Decides solvability by permutation parity, without searching.
//!
//! Johnson and Story, "Notes on the '15' puzzle" (1879).

use std::fmt;

use super::{Goal, State};

/// The reason that a board cannot reach its goal, and changes that would make it solvable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsolvable {
    /// The named goals that the board can reach.
    pub reachable_goals: Vec<Goal>,
    /// Two tiles whose exchange makes the board solvable, if any two do.
    pub swap: Option<(u32, u32)>,
    /// On a board of one row or column, two tiles that would have to pass each other.
    pub blocked: Option<(u32, u32)>,
}

impl State {
    /// Whether some sequence of moves turns this board into `goal`.
    pub fn can_reach(&self, goal: &State) -> bool {
        if self.shape() != goal.shape() {
            return false;
        }
        if self.shape().is_line() {
            return find_order_mismatches(self, goal).next().is_none();
        }
        // A move is one transposition and moves the blank by one cell, so it changes both parities.
        let blank_distance = self.shape().distance(self.blank(), goal.blank());
        count_transpositions(self, goal) % 2 == blank_distance % 2
    }
}

/// Returns the minimum number of transpositions that turn `start` into `goal`.
fn count_transpositions(start: &State, goal: &State) -> usize {
    let mut goal_positions = goal.positions();
    let mut count = 0;
    for first in 0..goal_positions.len() {
        let (mut tile, mut cycle_length) = (first, 0_usize);
        while goal_positions[tile] != u32::MAX {
            let goal_cell = std::mem::replace(&mut goal_positions[tile], u32::MAX);
            tile = start.tiles()[goal_cell as usize] as usize;
            cycle_length += 1;
        }
        count += cycle_length.saturating_sub(1);
    }
    count
}

/// Returns the pairs of tiles that differ when both boards are listed in row-major order without
/// the blank.
fn find_order_mismatches<'a>(
    start: &'a State,
    goal: &'a State,
) -> impl Iterator<Item = (u32, u32)> + 'a {
    let iterate_tiles = |board: &'a State| board.tiles().iter().copied().filter(|&tile| tile != 0);
    iterate_tiles(start).zip(iterate_tiles(goal)).filter(|(actual, expected)| actual != expected)
}

impl Unsolvable {
    /// Explains why `start` cannot reach `goal`, a board of the same shape.
    pub(crate) fn explain(start: &State, goal: &State) -> Self {
        let reachable_goals = Goal::NAMED
            .into_iter()
            .filter(|named| named.board(start.shape()).is_ok_and(|board| start.can_reach(&board)))
            .collect();
        let first_mismatch = find_order_mismatches(start, goal).next();
        if start.shape().is_line() {
            let swap = first_mismatch.filter(|_| find_order_mismatches(start, goal).count() == 2);
            return Self { reachable_goals, swap, blocked: first_mismatch };
        }
        // Swapping any two tiles fixes the parity. Two tiles in each other's goal positions are the
        // likeliest typo.
        let goal_positions = goal.positions();
        let swapped_pair = (start.tiles().iter().zip(goal.tiles()))
            .map(|(&actual, &expected)| (actual, expected))
            .filter(|&(actual, expected)| actual != expected && actual != 0 && expected != 0)
            .find(|&(actual, expected)| {
                start.tiles()[goal_positions[actual as usize] as usize] == expected
            });
        Self {
            reachable_goals,
            swap: swapped_pair.or(first_mismatch).or(Some((1, 2))),
            blocked: None,
        }
    }
}

impl fmt::Display for Unsolvable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.blocked {
            Some((a, b)) => write!(
                f,
                "tiles in one row or column cannot pass each other, and {a} comes before {b}"
            )?,
            None => f.write_str("the board's parity is not the goal's, and no move changes it")?,
        }
        if let Some((a, b)) = self.swap {
            write!(f, "; swapping tiles {} and {} makes it solvable", a.min(b), a.max(b))?;
        }
        for (index, goal) in self.reachable_goals.iter().enumerate() {
            let prefix = if index == 0 { "; as it is, it can reach" } else { " and" };
            write!(f, "{prefix} the {goal} goal")?;
        }
        Ok(())
    }
}

impl std::error::Error for Unsolvable {}

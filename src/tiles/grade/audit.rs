//! Tests whether a heuristic is admissible and consistent.

use std::collections::HashMap;
use std::hash::BuildHasherDefault;

use super::HeuristicDefect;
use crate::tiles::generate::{self, TooManyBoards};
use crate::tiles::heuristics::compute_manhattan_distance;
use crate::{Move, State};

/// The number of boards nearest the goal whose values a [`HeuristicDefect`] must reproduce, in
/// addition to the counterexample's.
const DIAGNOSIS_SAMPLE_COUNT: usize = 15;

/// A board with its heuristic value and its true distance.
#[derive(Clone, Debug, PartialEq)]
pub struct HeuristicSample {
    /// The board.
    pub board: State,
    /// The heuristic's value.
    pub h: f64,
    /// The optimal solution length, if it is known.
    pub distance: Option<u64>,
}

/// The counterexamples to admissibility and consistency in a set of heuristic values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Audit {
    /// The board nearest the goal whose `h` is above its distance.
    pub overestimate: Option<HeuristicSample>,
    /// The move nearest the goal that lowers `h` by more than 1, as its source and its target.
    pub inconsistency: Option<[HeuristicSample; 2]>,
    /// A known defect that reproduces the values of `overestimate` and of the nearest boards.
    pub defect: Option<HeuristicDefect>,
    /// The number of distinct solvable boards that have a value.
    pub board_count: u64,
    /// The number of boards whose distance is known, and was compared with `h`.
    pub measured_count: u64,
    /// The number of boards whose `h` exceeds their distance.
    pub overestimate_count: u64,
    /// The number of pairs of adjacent boards that both have a value.
    pub pair_count: u64,
    /// The number of pairs whose values differ by more than 1.
    pub inconsistency_count: u64,
    /// The number of values that were skipped because their boards cannot reach the goal.
    pub unsolvable_count: u64,
    /// The number of boards that can reach the goal, if they can be enumerated.
    pub state_space_size: Option<u64>,
}

/// The reason that a heuristic could not be audited.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AuditError {
    /// The state space is too large to evaluate the function on every board.
    #[error(transparent)]
    TooManyBoards(#[from] TooManyBoards),
    /// A board has two different values.
    #[error("{board:.100} has two values of h, {1} and {2}", board = .0.to_string())]
    ConflictingValues(State, f64, f64),
    /// A board's value is NaN.
    #[error("h is not a number for {:.100}", .0.to_string())]
    NotANumber(State),
}

impl Audit {
    /// The default maximum overestimate that is treated as rounding error. It covers 32-bit floats
    /// and values printed with six significant digits.
    pub const DEFAULT_TOLERANCE: f64 = 1e-4;

    /// Audits a function of a board and the goal, on every board that can reach `goal`.
    pub fn of_function<N: Into<f64>>(
        goal: &State,
        function: impl Fn(&State, &State) -> N,
    ) -> Result<Self, AuditError> {
        let values = generate::all(goal)?.map(|(board, _)| {
            let h = function(&board, goal).into();
            (board, h)
        });
        Self::from_values(goal, values, Self::DEFAULT_TOLERANCE, |_| None)
    }

    /// Audits `values` for any set of boards. If the state space is too large to enumerate,
    /// `get_distance` supplies the optimal solution length of each board.
    pub fn from_values(
        goal: &State,
        values: impl IntoIterator<Item = (State, f64)>,
        tolerance: f64,
        mut get_distance: impl FnMut(&State) -> Option<u64>,
    ) -> Result<Self, AuditError> {
        let mut audit = Self::default();
        let mut indices = HashMap::with_hasher(BuildHasherDefault::<ahash::AHasher>::default());
        let mut samples: Vec<HeuristicSample> = Vec::new();
        for (board, h) in values {
            if board.shape() != goal.shape() || !board.can_reach(goal) {
                audit.unsolvable_count += 1;
                continue;
            } else if h.is_nan() {
                return Err(AuditError::NotANumber(board));
            }
            let index = *indices.entry(board.clone()).or_insert(samples.len());
            match samples.get(index) {
                None => samples.push(HeuristicSample { board, h, distance: None }),
                Some(first) if (first.h - h).abs() > tolerance => {
                    return Err(AuditError::ConflictingValues(board, first.h, h));
                }
                Some(_) => {}
            }
        }
        if let Ok(boards) = generate::all(goal) {
            for (board, distance) in boards {
                *audit.state_space_size.get_or_insert(0) += 1;
                if let Some(&index) = indices.get(&board) {
                    samples[index].distance = Some(distance.into());
                }
            }
        } else {
            // Solve the easiest boards first, so that a hard one cannot exhaust a shared time limit.
            let mut by_difficulty: Vec<_> = samples.iter_mut().collect();
            by_difficulty
                .sort_by_cached_key(|sample| compute_manhattan_distance(&sample.board, goal));
            by_difficulty
                .into_iter()
                .for_each(|sample| sample.distance = get_distance(&sample.board));
        }

        // Ties are broken by the tiles, so that the result does not depend on the input order.
        let mut by_distance: Vec<&HeuristicSample> = samples.iter().collect();
        by_distance.sort_unstable_by_key(|sample| {
            (sample.distance.unwrap_or(u64::MAX), sample.board.tiles())
        });
        for &sample in &by_distance {
            audit.check_sample(sample, tolerance, |board| {
                indices.get(board).map(|&index| &samples[index])
            });
        }
        audit.defect = audit.overestimate.as_ref().and_then(|counterexample| {
            let diagnosis_samples =
                by_distance.iter().copied().take(DIAGNOSIS_SAMPLE_COUNT).chain([counterexample]);
            HeuristicDefect::diagnose(
                &Vec::from_iter(diagnosis_samples.map(|sample| (&sample.board, sample.h))),
                goal,
            )
        });
        Ok(audit)
    }

    /// Compares the value of `sample` with its distance, and with the values of its successors.
    fn check_sample<'a>(
        &mut self,
        sample: &HeuristicSample,
        tolerance: f64,
        find_sample: impl Fn(&State) -> Option<&'a HeuristicSample>,
    ) {
        self.board_count += 1;
        self.measured_count += u64::from(sample.distance.is_some());
        if sample.distance.is_some_and(|distance| sample.h > distance as f64 + tolerance) {
            self.overestimate_count += 1;
            self.overestimate.get_or_insert_with(|| sample.clone());
        }
        for (step, child) in sample.board.children() {
            let Some(successor) = find_sample(&child) else { continue };
            // Each pair is visited in both directions, and counted in one.
            self.pair_count += u64::from(matches!(step, Move::Up | Move::Left));
            if sample.h > successor.h + 1.0 + tolerance {
                self.inconsistency_count += 1;
                self.inconsistency.get_or_insert_with(|| [sample.clone(), successor.clone()]);
            }
        }
    }

    /// Returns whether every board that can reach the goal has a value.
    pub fn is_complete(&self) -> bool {
        self.state_space_size == Some(self.board_count)
    }

    /// Returns whether `h` never overestimates, or `None` if the values are incomplete and have no
    /// counterexample.
    pub fn is_admissible(&self) -> Option<bool> {
        self.decide_property(self.overestimate.is_some())
    }

    /// Returns whether no move lowers `h` by more than 1, or `None` if the values are incomplete and
    /// have no counterexample.
    pub fn is_consistent(&self) -> Option<bool> {
        self.decide_property(self.inconsistency.is_some())
    }

    /// Returns whether truncating the text of the value of `board` could cause `inconsistency`. The
    /// text may lack a fraction, or an integer digit if `10 * h` does not exceed the board's distance.
    pub fn may_be_truncated_value(&self, board: &State) -> bool {
        self.inconsistency.as_ref().is_some_and(|[high, low]| {
            let may_lack_digit =
                low.distance.is_none_or(|distance| 10.0 * low.h <= distance as f64);
            low.board == *board
                && (high.h < low.h.trunc() + 2.0 || (low.h >= 1.0 && may_lack_digit))
        })
    }

    fn decide_property(&self, has_counterexample: bool) -> Option<bool> {
        (has_counterexample || self.is_complete()).then_some(!has_counterexample)
    }
}

//! Bounds on the expansion count of a correct A*, and diagnosis of counts outside them.

use std::ops::RangeInclusive;

use super::contour_count::{ContourCounter, ContourCounts};
use super::heuristic_defect::compute_tile_distance;
use crate::search::{Budget, Status};
use crate::tiles::solver::{SearchTotals, SolveContext};
use crate::{Algorithm, Criterion, Puzzle, Solution, SolveError};

/// The expansion limit for testing one possible cause, as a multiple of the reported count.
const DIAGNOSIS_EXPANSION_FACTOR: u64 = 100;
/// The range to which that limit is clamped.
const MIN_DIAGNOSIS_EXPANSIONS: u64 = 1000;
const MAX_DIAGNOSIS_EXPANSIONS: u64 = 500_000;

/// Bounds on the number of nodes that A* graph search expands, under any tie-breaking.
///
/// With a consistent criterion and an optimal solution of C moves, A* expands every board whose
/// `g + h` is below C, some of those where it is C, and no other.
#[derive(Clone, Debug)]
pub struct ExpansionBounds {
    puzzle: Puzzle,
    /// `None` if the board is unsolvable.
    optimal_length: Option<u64>,
    counts: ContourCounts,
}

/// A likely cause of a count that no correct A* gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountMismatchCause {
    /// The count matches the number of insertions into the frontier.
    Enqueued,
    /// The count matches the number of generated successors.
    Generated,
    /// The count matches a heuristic that counts the blank.
    BlankCounted,
    /// The count matches A* with the criterion of this name.
    OtherCriterion(&'static str),
    /// The count matches a search that stops on generating the goal.
    EarlyGoalTest,
    /// The count is too high, as when there is no closed list and states are expanded again.
    TreeSearch,
    /// The count is too low, as when the heuristic overestimates or the priority omits `g`.
    Overestimate,
}

/// The reason that [`ExpansionBounds`] could not be computed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ExpansionBoundsError {
    /// The solution is not proven optimal.
    #[error("expansion bounds require a proven optimal solution")]
    NotOptimal,
    /// The puzzle's solvability contradicts the constructor that was called.
    #[error("the puzzle is {}", if *is_solvable { "solvable" } else { "unsolvable" })]
    WrongSolvability {
        /// Whether the puzzle is solvable.
        is_solvable: bool,
    },
    /// Counting reached a limit, or the heuristic is unavailable.
    #[error(transparent)]
    Search(#[from] SolveError),
}

impl CountMismatchCause {
    /// The name used in JSON and CSV.
    pub fn name(self) -> &'static str {
        match self {
            Self::Enqueued => "enqueued",
            Self::Generated => "generated",
            Self::BlankCounted => "blank-counted",
            Self::OtherCriterion(name) => name,
            Self::EarlyGoalTest => "early-goal-test",
            Self::TreeSearch => "tree-search",
            Self::Overestimate => "overestimate",
        }
    }
}

impl ExpansionBounds {
    /// Computes the bounds for the puzzle's criterion, which must be consistent, within the puzzle's
    /// limits. `solution` must be a proven optimal solution of `puzzle`.
    pub fn from_solution(
        puzzle: &Puzzle,
        solution: &Solution,
    ) -> Result<Self, ExpansionBoundsError> {
        solution.is_optimal().ok_or(ExpansionBoundsError::NotOptimal)?;
        Self::compute(puzzle, Some(solution.len() as u64))
    }

    /// Computes the bounds for an unsolvable `puzzle`, on which A* exhausts the reachable states.
    pub fn from_unsolvable(puzzle: &Puzzle) -> Result<Self, ExpansionBoundsError> {
        // Every heuristic expands all reachable states, which pattern databases do not cover.
        Self::compute(&Puzzle { criterion: Criterion::Uniform, ..puzzle.clone() }, None)
    }

    fn compute(puzzle: &Puzzle, optimal_length: Option<u64>) -> Result<Self, ExpansionBoundsError> {
        let is_solvable = puzzle.is_solvable();
        if is_solvable != optimal_length.is_some() {
            return Err(ExpansionBoundsError::WrongSolvability { is_solvable });
        }
        let puzzle = puzzle.clone().with_algorithm(Algorithm::AStar);
        let bound = optimal_length.map_or(f64::INFINITY, |length| length as f64);
        let counts =
            count_contours(&puzzle, bound, &|_| 0.0, u64::MAX, &Budget::start(&puzzle.limits))?;
        Ok(Self { puzzle, optimal_length, counts })
    }

    /// The possible counts. The minimum is the number of boards with `g + h` below C, or C if that is
    /// greater. The maximum is the number with at most C, including the goal, which some programs count.
    pub fn range(&self) -> RangeInclusive<u64> {
        self.compute_range(&self.counts)
    }

    fn compute_range(&self, counts: &ContourCounts) -> RangeInclusive<u64> {
        counts.below.expanded.max(self.optimal_length.unwrap_or(0))..=counts.within.expanded
    }

    /// Returns whether `count` is in [`range`](Self::range). On an unsolvable board 0 is also valid,
    /// since a program may test parity first.
    pub fn contains_count(&self, count: u64) -> bool {
        self.range().contains(&count) || (self.optimal_length.is_none() && count == 0)
    }

    /// Returns the likely causes of `count`, the most specific first, or none if `count` is possible.
    pub fn diagnose_count(&self, count: u64) -> Vec<CountMismatchCause> {
        if self.contains_count(count) {
            return Vec::new();
        }
        let (ContourCounts { below, within, .. }, is_too_high) =
            (self.counts, count > *self.range().end());
        let generated = below.successors - below.expanded..=within.successors + 1;
        let mut causes = Vec::new();
        causes.extend(
            (is_too_high && (below.reached..=within.reached).contains(&count))
                .then_some(CountMismatchCause::Enqueued),
        );
        causes.extend(
            (is_too_high && generated.contains(&count)).then_some(CountMismatchCause::Generated),
        );
        if let Some(optimal_length) = self.optimal_length {
            self.append_matching_causes(count, optimal_length as f64, &mut causes);
        }
        causes.push(if is_too_high {
            CountMismatchCause::TreeSearch
        } else {
            CountMismatchCause::Overestimate
        });
        causes
    }

    /// Recounts the contours under each common implementation error, and appends the errors that match
    /// `count` to `causes`. A recount that reaches its expansion limit is skipped.
    fn append_matching_causes(
        &self,
        count: u64,
        optimal_length: f64,
        causes: &mut Vec<CountMismatchCause>,
    ) {
        use Criterion::{Euclidean, LinearConflict, Manhattan, Misplaced, Uniform};
        let (puzzle, budget) = (&self.puzzle, &Budget::start(&self.puzzle.limits));
        let max_expansions = count
            .saturating_mul(DIAGNOSIS_EXPANSION_FACTOR)
            .clamp(MIN_DIAGNOSIS_EXPANSIONS, MAX_DIAGNOSIS_EXPANSIONS);
        let recount = |puzzle: &Puzzle, bound, blank_cost: &dyn Fn(usize) -> f64| {
            count_contours(puzzle, bound, blank_cost, max_expansions, budget).ok()
        };
        let (goal, criterion) = (puzzle.goal(), puzzle.criterion());

        if matches!(criterion, Misplaced | Manhattan | Euclidean | LinearConflict) {
            let blank_cost =
                |cell| compute_tile_distance(criterion, goal.shape(), cell, goal.blank());
            // An inadmissible heuristic can make A* exceed C, up to the first contour with the goal.
            let (mut bound, mut min_count) = (optimal_length, None);
            while let Some(counts) = recount(puzzle, bound, &blank_cost) {
                if counts.reaches_goal {
                    let min_count =
                        min_count.unwrap_or(counts.below.expanded).max(optimal_length as u64);
                    let is_match = (min_count..=counts.within.expanded).contains(&count);
                    causes.extend(is_match.then_some(CountMismatchCause::BlankCounted));
                    break;
                }
                (bound, min_count) = (bound + 1.0, Some(counts.within.expanded));
            }
        }
        if matches!(criterion, Uniform)
            && let Some(counts) = recount(puzzle, optimal_length - 1.0, &|_| 0.0)
            && (counts.below.expanded + 1..=counts.within.expanded).contains(&count)
        {
            causes.push(CountMismatchCause::EarlyGoalTest);
        }
        for other in [Uniform, Misplaced, Manhattan, Euclidean] {
            let name = other.name();
            let counts =
                recount(&Puzzle { criterion: other, ..puzzle.clone() }, optimal_length, &|_| 0.0);
            let is_match =
                counts.is_some_and(|counts| self.compute_range(&counts).contains(&count));
            causes.extend(is_match.then_some(CountMismatchCause::OtherCriterion(name)));
        }
    }
}

fn count_contours(
    puzzle: &Puzzle,
    bound: f64,
    blank_cost: &dyn Fn(usize) -> f64,
    max_expansions: u64,
    budget: &Budget,
) -> Result<ContourCounts, SolveError> {
    let mut totals = SearchTotals::new(puzzle);
    let mut context = SolveContext::new(puzzle, budget, &(), &mut totals);
    let counter = ContourCounter { puzzle, bound, blank_cost, max_expansions, budget };
    let counts = context.load_heuristic()?.dispatch(puzzle.goal(), counter);
    counts.map_err(|status: Status| context.create_error(status))
}

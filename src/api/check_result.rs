//! The result of grading a solution or a node count.

use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

use super::serialization::{Field, Record};
use super::verdict::Verdict;
use crate::search::Status;
use crate::tiles::grade::{CountMismatchCause, ReplayError};
use crate::{Solution, SolveError};

/// The result of [`check_solution`](super::check_solution).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CheckResult {
    /// The replay of the submitted solution, if there is one.
    pub solution: Option<SolutionCheck>,
    /// The result of the default solver on the board.
    pub reference: Result<Solution, SolveError>,
    /// The bounds on the expansion count, if a heuristic was given.
    pub count: Option<CountCheck>,
    /// Whether the options required an optimal solution.
    pub requires_optimal: bool,
}

/// The result of replaying a submitted solution.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SolutionCheck {
    /// The number of moves.
    pub length: u64,
    /// The reason that the moves are not a solution.
    pub error: Option<ReplayError>,
    /// Whether the moves are invalid, but valid with their directions reversed.
    pub is_valid_in_other_convention: bool,
}

/// The comparison of a reported expansion count with those that a correct A* can have.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CountCheck {
    /// The name of the heuristic.
    pub heuristic: &'static str,
    /// The reported count.
    pub reported: Option<u64>,
    /// The possible counts, or the reason that they were not computed.
    pub range: Result<RangeInclusive<u64>, Status>,
    /// Whether a correct A* can report this count, if that is known.
    pub is_possible: Option<bool>,
    /// The likely causes of an impossible count, the most specific first.
    pub causes: Vec<CountMismatchCause>,
}

impl CheckResult {
    /// Returns whether the board can reach the goal.
    pub fn is_solvable(&self) -> bool {
        !matches!(self.reference, Err(SolveError::Unsolvable(_)))
    }

    /// A proven lower bound on the solution length, unless the board is unsolvable.
    pub fn lower_bound(&self) -> Option<u64> {
        match &self.reference {
            Ok(solution) => Some(solution.lower_bound()),
            Err(error) => error.summary().map(|summary| summary.lower_bound as u64),
        }
    }

    /// The length of the submitted solution, if it is valid.
    pub fn valid_length(&self) -> Option<u64> {
        self.solution
            .as_ref()
            .filter(|solution| solution.error.is_none())
            .map(|solution| solution.length)
    }

    /// The optimal length, if the reference or the submitted solution meets the lower bound.
    pub fn optimal_length(&self) -> Option<u64> {
        let reference_length = self.reference.as_ref().ok().map(|solution| solution.len() as u64);
        self.lower_bound()
            .filter(|&bound| [reference_length, self.valid_length()].contains(&Some(bound)))
    }

    /// Returns whether the submitted solution is optimal, if there is one and that is known.
    pub fn is_optimal(&self) -> Option<bool> {
        let length = self.solution.as_ref()?.length;
        let has_shorter_reference =
            self.reference.as_ref().is_ok_and(|solution| (solution.len() as u64) < length);
        if has_shorter_reference || self.valid_length().is_none() {
            return Some(false);
        }
        self.optimal_length().map(|optimal_length| optimal_length == length)
    }

    /// The overall result. A valid solution passes unless it must be optimal or is from A*.
    pub fn verdict(&self) -> Verdict {
        let count = self.count.as_ref();
        let has_reported_count = count.is_some_and(|count| count.reported.is_some());
        if !self.requires_optimal && count.is_none() && self.valid_length().is_some() {
            Verdict::Passed
        } else if self.is_optimal() == Some(false)
            || count.is_some_and(|count| count.is_possible == Some(false))
            || (!self.is_solvable() && !has_reported_count)
        {
            Verdict::Failed
        } else if count.is_some_and(|count| count.range.is_err())
            || (self.is_solvable() && self.optimal_length().is_none())
        {
            Verdict::Inconclusive
        } else {
            Verdict::Passed
        }
    }
}

impl Record for CheckResult {
    fn list_fields(&self) -> impl Iterator<Item = (&'static str, Field<'_>)> {
        let (solution, count) = (self.solution.as_ref(), self.count.as_ref());
        let first_bad_move = solution.and_then(|solution| match solution.error {
            Some(ReplayError::IllegalMove { number, .. }) => Some(number),
            _ => None,
        });
        let range = count.and_then(|count| count.range.as_ref().ok());
        let causes = count.iter().flat_map(|count| &count.causes).map(|cause| cause.name());
        [
            ("solvable", self.is_solvable().into()),
            ("valid", solution.map(|solution| solution.error.is_none()).into()),
            ("length", solution.map(|solution| solution.length).into()),
            ("first_bad_move", first_bad_move.into()),
            (
                "other_convention",
                solution.map(|solution| solution.is_valid_in_other_convention).into(),
            ),
            ("optimal", self.is_optimal().into()),
            ("shortest", self.optimal_length().into()),
            ("lower_bound", self.lower_bound().into()),
            ("heuristic", count.map(|count| Field::Identifier(count.heuristic)).into()),
            ("expanded", count.and_then(|count| count.reported).into()),
            ("expanded_min", range.map(|range| *range.start()).into()),
            ("expanded_max", range.map(|range| *range.end()).into()),
            ("expanded_possible", count.and_then(|count| count.is_possible).into()),
            ("causes", Field::Identifiers(causes.collect())),
        ]
        .into_iter()
    }
}

impl Serialize for CheckResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize_fields(serializer)
    }
}

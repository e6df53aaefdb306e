//! Audits a table of heuristic values for admissibility and consistency.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};

use super::resources::SearchResources;
use super::serialization::{Field, Record};
use super::suite::SuiteOptions;
use super::verdict::Verdict;
use crate::search::Observer;
use crate::tiles::grade::{Audit, AuditError};
use crate::tiles::read::{self, Estimates, EstimatesError};
use crate::{Goal, Puzzle, Solution, State};

/// The options of [`audit_heuristic`].
#[derive(Clone, Debug, PartialEq)]
pub struct AuditOptions {
    /// The shape and the goal of the boards.
    pub suite: SuiteOptions,
    /// The maximum overestimate that is treated as rounding error, from 0 to below 1.
    pub tolerance: f64,
    /// The total time to solve boards whose state space is too large to enumerate.
    pub time_limit: Duration,
}

impl Default for AuditOptions {
    fn default() -> Self {
        let (suite, time_limit) = (SuiteOptions::default(), Duration::from_secs(60));
        Self { suite, tolerance: Audit::DEFAULT_TOLERANCE, time_limit }
    }
}

impl AuditOptions {
    /// Fails if `tolerance` is out of range. [`audit_heuristic`] also checks this.
    pub fn validate(&self) -> Result<(), AuditInputError> {
        (0.0..1.0)
            .contains(&self.tolerance)
            .ok_or(AuditInputError::InvalidTolerance(self.tolerance))
    }
}

/// The reason that a table of heuristic values could not be audited.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AuditInputError {
    /// The tolerance is out of range.
    #[error("tolerance must be at least 0 and less than 1, got {0}")]
    InvalidTolerance(f64),
    /// The table cannot be parsed.
    #[error(transparent)]
    Parse(#[from] EstimatesError),
    /// The values contradict each other.
    #[error(transparent)]
    Values(#[from] AuditError),
    /// The table has boards, but all are unsolvable.
    #[error("no board can reach the goal")]
    NoSolvableBoard,
}

/// The result of [`audit_heuristic`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AuditResult {
    /// The counterexamples and counts.
    pub audit: Audit,
    /// The number of rows that were skipped because their `h` is empty.
    pub empty_row_count: u64,
    /// If the last line has no line ending and was skipped, the evidence that it is truncated.
    pub truncation: Option<String>,
    /// A named goal at which `h` is 0, if `h` is not 0 at the selected goal.
    pub suggested_goal: Option<Goal>,
}

/// Audits the heuristic values in `table`, which has the columns `board` and `h`.
///
/// ```
/// use tilestar::api::{Verdict, audit_heuristic};
///
/// let result = audit_heuristic("board,h\n1 2/0 3,2\n", &Default::default(), &Default::default(), &())?;
/// assert_eq!((result.verdict(), result.audit.is_admissible()), (Verdict::Failed, Some(false)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn audit_heuristic(
    table: &str,
    options: &AuditOptions,
    resources: &SearchResources,
    observer: &dyn Observer<State>,
) -> Result<AuditResult, AuditInputError> {
    options.validate()?;
    let (Estimates { goal, mut values, empty_row_count }, mut truncation) =
        parse_table(table, &options.suite)?;
    let suggested_goal = suggest_goal(&goal, &values);

    let start_time = Instant::now();
    let compute_distance = |board: &State| {
        let remaining_time = options.time_limit.checked_sub(start_time.elapsed())?;
        let puzzle = Puzzle::auto(board.clone()).optimal_only().with_goal(goal.clone()).ok()?;
        let puzzle = resources.apply_to(puzzle).with_time_limit(remaining_time);
        let solution = puzzle.solve_observed(observer).ok().filter(Solution::is_optimal)?;
        Some(solution.len() as u64)
    };
    let mut distances = HashMap::new();
    let mut audit_values = |values: &[(State, f64)]| {
        let get_distance = |board: &State| {
            *distances.entry(board.clone()).or_insert_with(|| compute_distance(board))
        };
        Audit::from_values(&goal, values.iter().cloned(), options.tolerance, get_distance)
    };
    let mut audit = audit_values(&values)?;
    // A last line that is truncated within its `h` still parses. If truncation could explain the
    // counterexample, the audit is repeated without that line.
    if truncation.is_none()
        && table.ends_with(|c: char| c.is_ascii_digit() || c == '.')
        && let Some((board, h)) = values.pop()
        && audit.may_be_truncated_value(&board)
    {
        truncation = Some(format!("h = {h} may have lost digits"));
        audit = audit_values(&values)?;
    }
    if audit.board_count == 0 && audit.unsolvable_count > 0 {
        return Err(AuditInputError::NoSolvableBoard);
    }
    Ok(AuditResult { audit, empty_row_count, truncation, suggested_goal })
}

/// Parses `table`. If that fails only because of an unterminated last line, skips that line and
/// also returns its error.
fn parse_table(
    table: &str,
    options: &SuiteOptions,
) -> Result<(Estimates, Option<String>), EstimatesError> {
    let parse_text = |text| read::estimates(text, options.size, options.goal.as_deref());
    parse_text(table).map(|estimates| (estimates, None)).or_else(|error| {
        let complete_lines = table.trim_end_matches(|c| c != '\n' && c != '\r');
        let truncation = Some(error.to_string());
        parse_text(complete_lines).map(|estimates| (estimates, truncation)).map_err(|_| error)
    })
}

fn suggest_goal(goal: &State, values: &[(State, f64)]) -> Option<Goal> {
    let get_value =
        |state: &State| values.iter().find(|(board, _)| board == state).map(|&(_, h)| h);
    get_value(goal).filter(|&h| h != 0.0)?;
    Goal::NAMED.into_iter().find(|candidate| {
        candidate.board(goal.shape()).is_ok_and(|board| get_value(&board) == Some(0.0))
    })
}

impl AuditResult {
    /// The overall result. Only a table of every solvable board can pass.
    pub fn verdict(&self) -> Verdict {
        if self.audit.overestimate_count + self.audit.inconsistency_count > 0 {
            Verdict::Failed
        } else if !self.audit.is_complete() || self.truncation.is_some() {
            Verdict::Inconclusive
        } else {
            Verdict::Passed
        }
    }
}

impl Record for AuditResult {
    fn list_fields(&self) -> impl Iterator<Item = (&'static str, Field<'_>)> {
        let audit = &self.audit;
        let [source, target] =
            [0, 1].map(|index| audit.inconsistency.as_ref().map(|pair| &pair[index]));
        let counterexample = audit.overestimate.as_ref().or(source);
        [
            ("admissible", audit.is_admissible().into()),
            ("consistent", audit.is_consistent().into()),
            ("counterexample", counterexample.map(|sample| &sample.board).into()),
            ("h", counterexample.map(|sample| sample.h).into()),
            ("distance", counterexample.and_then(|sample| sample.distance).into()),
            ("mistake", audit.defect.map(|defect| Field::Identifier(defect.name())).into()),
            ("step_from", source.map(|sample| &sample.board).into()),
            ("step_from_h", source.map(|sample| sample.h).into()),
            ("step_to", target.map(|sample| &sample.board).into()),
            ("step_to_h", target.map(|sample| sample.h).into()),
            ("complete", audit.is_complete().into()),
            ("boards", audit.board_count.into()),
            ("measured", audit.measured_count.into()),
            ("overestimates", audit.overestimate_count.into()),
            ("pairs", audit.pair_count.into()),
            ("inconsistencies", audit.inconsistency_count.into()),
            ("unsolvable", audit.unsolvable_count.into()),
        ]
        .into_iter()
    }
}

impl Serialize for AuditResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize_fields(serializer)
    }
}

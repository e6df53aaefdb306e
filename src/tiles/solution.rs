//! The result of solving a board.

use std::sync::Arc;

use super::move_sequence::{MoveSequence, Replay};
use super::{Move, Shape, State, Unsolvable};
use crate::search::{Algorithm, ObserverError, ParameterError, SearchSummary, Stats, Status};

/// A move sequence that has been replayed from the start to the goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    start: State,
    moves: Arc<MoveSequence>,
    summary: SearchSummary,
}

impl Solution {
    /// Replays `moves` and creates their solution.
    ///
    /// # Panics
    /// If `moves` does not lead from `start` to `goal`, which would be a bug in a search.
    pub(super) fn verify_moves(
        start: &State,
        goal: &State,
        moves: Arc<MoveSequence>,
        summary: SearchSummary,
    ) -> Self {
        let mut replay = Replay::new(start);
        let is_legal = moves.iter().all(|step| replay.apply(step).is_some());
        assert!(is_legal && replay.tiles == goal.tiles(), "a search returned an invalid solution");
        Self { start: start.clone(), moves, summary }
    }

    pub(super) fn move_sequence(&self) -> &MoveSequence {
        &self.moves
    }

    /// The number of moves.
    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// Returns whether the start is the goal.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The total cost of the moves. Each move costs 1.
    pub fn cost(&self) -> f64 {
        self.len() as f64
    }

    /// Returns whether the solution is proven optimal.
    pub fn is_optimal(&self) -> bool {
        self.summary.lower_bound == self.cost()
    }

    /// A proven lower bound on the number of moves of any solution.
    pub fn lower_bound(&self) -> u64 {
        self.summary.lower_bound as u64
    }

    /// The direction of the blank at each move.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> {
        self.moves.iter()
    }

    /// The tile that slides at each move.
    pub fn tiles(&self) -> impl Iterator<Item = u32> {
        let mut replay = Replay::new(&self.start);
        self.moves().filter_map(move |step| replay.apply(step))
    }

    /// Each board along the solution, including the start and the goal.
    pub fn states(&self) -> impl Iterator<Item = State> {
        let mut moves = self.moves();
        std::iter::successors(Some(self.start.clone()), move |state| {
            let (step, mut successor) = (moves.next()?, state.clone());
            successor.apply(step).map(|_| successor)
        })
    }

    /// The node counts, memory and time of the search.
    pub fn stats(&self) -> &Stats {
        &self.summary.stats
    }

    /// The algorithm, heuristic, lower bound and counts of the search.
    pub fn summary(&self) -> &SearchSummary {
        &self.summary
    }
}

/// The reason that there is no [`Solution`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The start cannot reach the goal.
    #[error("unsolvable: {0}")]
    Unsolvable(Unsolvable),
    /// A parameter of the puzzle is out of range.
    #[error(transparent)]
    InvalidParameter(#[from] ParameterError),
    /// The algorithm does not solve boards.
    #[error("{0} does not solve boards")]
    UnsupportedAlgorithm(Algorithm),
    /// The board is too large for the requested pattern databases.
    #[error("pattern databases cover boards of up to 25 cells, not {0}")]
    NoTables(Shape),
    /// The time limit was reached.
    #[error("the time limit was reached; no solution is shorter than {} moves", .0.lower_bound)]
    TimeLimit(SearchSummary),
    /// The memory limit was reached.
    #[error("the memory limit was reached; no solution is shorter than {} moves", .0.lower_bound)]
    MemoryLimit(SearchSummary),
    /// An incomplete algorithm ended without a solution.
    #[error("{} gave up, though the board is solvable", .0.algorithm)]
    GaveUp(SearchSummary),
    /// The interrupt flag or the observer stopped the search.
    #[error("interrupted; no solution is shorter than {} moves", .0.lower_bound)]
    Interrupted(SearchSummary),
    /// The observer failed the search.
    #[error(transparent)]
    Observer(ObserverError),
}

impl SolveError {
    /// Creates the error of a search of a solvable board that ended with `status`.
    pub(crate) fn from_status(status: Status, summary: SearchSummary) -> Self {
        match status {
            Status::TimeLimit => Self::TimeLimit(summary),
            Status::MemoryLimit => Self::MemoryLimit(summary),
            Status::Interrupted => Self::Interrupted(summary),
            Status::GaveUp | Status::Solved | Status::Unsolvable => Self::GaveUp(summary),
        }
    }

    /// The status of the search. A puzzle that was refused has [`Status::GaveUp`].
    pub fn status(&self) -> Status {
        match self {
            Self::Unsolvable(_) => Status::Unsolvable,
            Self::TimeLimit(_) => Status::TimeLimit,
            Self::MemoryLimit(_) => Status::MemoryLimit,
            Self::Interrupted(_) | Self::Observer(_) => Status::Interrupted,
            Self::GaveUp(_)
            | Self::InvalidParameter(_)
            | Self::UnsupportedAlgorithm(_)
            | Self::NoTables(_) => Status::GaveUp,
        }
    }

    /// The algorithm, heuristic, lower bound and counts of a search that stopped without a solution.
    pub fn summary(&self) -> Option<&SearchSummary> {
        match self {
            Self::TimeLimit(summary)
            | Self::MemoryLimit(summary)
            | Self::GaveUp(summary)
            | Self::Interrupted(summary) => Some(summary),
            _ => None,
        }
    }
}

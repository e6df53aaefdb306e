//! The errors of a maze query, and the validation that produces them.

use strum::Display;

use super::cell::Cell;
use super::grid::Grid;
use super::rules::Rules;
use crate::search::{Algorithm, ObserverError, SearchSummary, Status};

/// The start or the target of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Endpoint {
    /// The first cell of the path.
    Start,
    /// The last cell of the path.
    Target,
}

/// The reason that a query has no [`Route`](super::Route).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MazeError {
    /// An endpoint is outside the grid.
    #[error(
        "the {endpoint} {cell} is off the map, whose rows are 0 to {} and columns 0 to {}{}",
        last_cell.row, last_cell.col, format_transpose_hint(*cell, *is_transpose_free)
    )]
    EndpointOutOfBounds {
        /// The invalid endpoint.
        endpoint: Endpoint,
        /// The requested cell.
        cell: Cell,
        /// The bottom right cell of the grid.
        last_cell: Cell,
        /// Whether `cell` would be free with its row and column exchanged.
        is_transpose_free: bool,
    },
    /// An endpoint is a blocked cell.
    #[error("the {endpoint} {cell} is in a wall{}", format_transpose_hint(*cell, *is_transpose_free))]
    EndpointBlocked {
        /// The invalid endpoint.
        endpoint: Endpoint,
        /// The requested cell.
        cell: Cell,
        /// Whether `cell` would be free with its row and column exchanged.
        is_transpose_free: bool,
    },
    /// The algorithm does not solve mazes.
    #[error("{algorithm} does not solve mazes; use one of {}", format_names(supported))]
    UnsupportedAlgorithm {
        /// The requested algorithm.
        algorithm: Algorithm,
        /// The algorithms that solve mazes.
        supported: &'static [Algorithm],
    },
    /// Jump point search could miss the optimal path under the rules.
    #[error(
        "jump point search does not support corner cutting with a diagonal cost of 2 or more; use astar"
    )]
    UnsupportedJpsRules,
    /// The cost of a path could overflow.
    #[error("the diagonal cost is too large: a path's cost could overflow on a maze of this size")]
    CostTooLarge,
    /// An observer failed the search.
    #[error(transparent)]
    Observer(ObserverError),
    /// The search ended without a path. [`Status::Unsolvable`] means that none exists.
    #[error("{}", describe_unsolved(*status, summary))]
    Unsolved {
        /// The reason that the search ended.
        status: Status,
        /// The algorithm, lower bound and node counts of the search.
        summary: SearchSummary,
    },
}

fn format_names(algorithms: &[Algorithm]) -> String {
    Vec::from_iter(algorithms.iter().map(|algorithm| algorithm.name())).join(", ")
}

fn format_transpose_hint(cell: Cell, is_transpose_free: bool) -> String {
    if is_transpose_free {
        format!("; the row comes first, so did you mean {}?", Cell::new(cell.col, cell.row))
    } else {
        String::new()
    }
}

fn describe_unsolved(status: Status, summary: &SearchSummary) -> String {
    let cause = match status {
        Status::Unsolvable => return "no path leads from the start to the target".to_owned(),
        Status::GaveUp | Status::Solved => {
            return format!("{} gave up, though there is a path", summary.algorithm);
        }
        Status::TimeLimit => "the time limit was reached",
        Status::MemoryLimit => "the memory limit was reached",
        Status::Interrupted => "interrupted",
    };
    // The bound is rounded down to three decimals, so that it remains a lower bound.
    format!("{cause}; no path costs less than {}", (summary.lower_bound * 1e3).floor() / 1e3)
}

impl Grid {
    /// Fails unless `from` and `to` are free cells.
    pub fn check_endpoints(&self, from: Cell, to: Cell) -> Result<(), MazeError> {
        let endpoints = [(Endpoint::Start, from), (Endpoint::Target, to)];
        let Some((endpoint, cell)) = endpoints.into_iter().find(|&(_, cell)| !self.is_free(cell))
        else {
            return Ok(());
        };
        let is_transpose_free = self.is_free(Cell::new(cell.col, cell.row));
        let last_cell = Cell::new(self.rows() - 1, self.cols() - 1);
        Err(if self.contains(cell) {
            MazeError::EndpointBlocked { endpoint, cell, is_transpose_free }
        } else {
            MazeError::EndpointOutOfBounds { endpoint, cell, last_cell, is_transpose_free }
        })
    }
}

impl Rules {
    /// Fails unless `algorithm` can search a maze under these rules.
    pub fn check_algorithm(self, algorithm: Algorithm) -> Result<(), MazeError> {
        if !Algorithm::FOR_MAZES.contains(&algorithm) {
            Err(MazeError::UnsupportedAlgorithm { algorithm, supported: &Algorithm::FOR_MAZES })
        } else if algorithm == Algorithm::Jps && !self.supports_jps() {
            Err(MazeError::UnsupportedJpsRules)
        } else {
            Ok(())
        }
    }
}

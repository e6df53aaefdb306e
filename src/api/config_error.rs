//! The errors of validating a solver configuration.

use crate::search::{Algorithm, ParameterError, UnknownName};

/// The reason that options or a solver string are not a valid [`SolverConfig`](super::SolverConfig).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// The domain has no algorithm, heuristic or tier of this name.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// The weight or the width is out of range.
    #[error(transparent)]
    OutOfRange(#[from] ParameterError),
    /// The weight or the width in a solver string cannot be parsed.
    #[error("{parameter} must be {expected}, got {found:?}")]
    InvalidNumber {
        /// `weight` or `width`.
        parameter: &'static str,
        /// The type of number that the parameter takes.
        expected: &'static str,
        /// The text that was given.
        found: String,
    },
    /// A heuristic was given to a solver that uses none, or that already has one.
    #[error("{solver} takes no heuristic")]
    UnusedHeuristic {
        /// The solver string.
        solver: String,
    },
    /// A parameter was given to an algorithm that does not use it.
    #[error("{parameter} applies to {expected}, not to {found}")]
    UnusedParameter {
        /// `weight`, `width` or `the learned heuristic`.
        parameter: &'static str,
        /// The algorithm that uses the parameter.
        expected: Algorithm,
        /// The algorithm that was selected.
        found: Algorithm,
    },
    /// A tier was given to a solver that uses no pattern databases.
    #[error("tier applies to auto and pdb, not to {solver}")]
    UnusedTier {
        /// The solver string.
        solver: String,
    },
    /// Optimal solutions were required of a suboptimal solver.
    #[error("{solver} does not guarantee an optimal solution")]
    NotOptimal {
        /// The solver string.
        solver: String,
    },
    /// A parameter of tile searches was given for mazes.
    #[error("{parameter} applies to boards, not to mazes")]
    TilesOnly {
        /// The name of the parameter.
        parameter: &'static str,
    },
    /// A configuration for boards was used on a maze, or the reverse.
    #[error("{solver} is configured for another domain")]
    WrongDomain {
        /// The solver string.
        solver: String,
    },
    /// The heuristic needs pattern databases, and a board is too large for them.
    #[error("pattern databases cover boards of up to 25 cells, not {0}")]
    BoardTooLarge(crate::Shape),
    /// An instance's goal has another shape than its board.
    #[error(transparent)]
    GoalMismatch(#[from] crate::tiles::GoalMismatch),
    /// Neither the maze nor the options give this endpoint.
    #[error("the maze marks no {0}")]
    MissingEndpoint(crate::maze::Endpoint),
    /// Corner cutting was requested under four-neighbor rules.
    #[error("corner cutting needs diagonal steps")]
    CornerCuttingWithoutDiagonals,
    /// The algorithm or the query is not valid for a maze.
    #[error(transparent)]
    Maze(#[from] crate::maze::MazeError),
}

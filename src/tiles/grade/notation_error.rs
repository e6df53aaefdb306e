//! The errors of parsing a submitted solution.

use std::collections::TryReserveError;

/// The reason that a text cannot be parsed as one solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotationError {
    /// A word or a symbol is not part of any notation.
    #[error("{0:?} is not a move; write U, D, L and R, words such as up, arrows, or tile numbers")]
    UnknownWord(String),
    /// The text has no certain meaning, and none of its possible meanings solves the board.
    #[error(
        "the text is not clearly one list of directions, tile numbers or boards, and no interpretation \
         of it reaches the goal; write only the moves, on one line, such as RRDD or 1 2 3 6"
    )]
    Ambiguous,
    /// The text begins as a JSON object, but is not one.
    #[error("the text is not one JSON object: {0}")]
    InvalidJson(String),
    /// A JSON object has no field with moves.
    #[error("the record has no list of moves; name the field moves or tiles")]
    NoMoves,
    /// The text has several records, or fields that disagree.
    #[error("the text has several different lists of moves; keep one")]
    SeveralSolutions,
    /// A sequence of boards does not begin at the start.
    #[error(
        "the sequence of boards does not begin with the start board; list every board from the \
         start to the goal, in that order"
    )]
    WrongFirstBoard,
    /// An allocation failed.
    #[error("the moves do not fit in memory")]
    OutOfMemory(#[from] TryReserveError),
}

//! The result of parsing one board.

use crate::tiles::{Goal, State};

/// A board and its metadata.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The board's name or index.
    pub name: Option<String>,
    /// The board's difficulty in a suite.
    pub difficulty: Option<String>,
    /// The board.
    pub board: State,
    /// The goal that the text gives for this board. It fits the board's shape.
    pub goal: Option<Goal>,
    /// The known optimal solution length.
    pub length: Option<u64>,
    /// The number of the board's first line, from 1.
    pub line: usize,
}

impl Entry {
    pub(super) fn new(board: State, line: usize) -> Self {
        Self { name: None, difficulty: None, board, goal: None, length: None, line }
    }
}

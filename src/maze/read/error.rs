//! The error type of the maze and scenario parsers.

use std::{fmt, io};

use crate::maze::GridError;

pub(super) const NO_MAZE_MESSAGE: &str = "the input contains no maze";
/// The maximum number of characters of an invalid field that an error message quotes.
pub(super) const MAX_QUOTED_CHARS: usize = 20;

/// The cause and location of a failure to read a maze or a scenario.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ReadError {
    /// The line number, counted from 1, if the error is on one line.
    pub line: Option<usize>,
    /// The cause.
    pub message: String,
    /// Whether an allocation failed. The file itself may then be valid.
    pub is_out_of_memory: bool,
}

impl ReadError {
    pub(super) fn new(message: impl ToString) -> Self {
        Self { line: None, message: message.to_string(), is_out_of_memory: false }
    }

    pub(super) fn at_line(line_number: usize, message: impl ToString) -> Self {
        Self { line: Some(line_number), ..Self::new(message) }
    }

    pub(super) fn out_of_memory(subject: &str) -> Self {
        Self { is_out_of_memory: true, ..Self::new(format!("not enough memory for {subject}")) }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.map_or(Ok(()), |line| write!(f, "line {line}: "))?;
        f.write_str(&self.message)
    }
}

impl From<GridError> for ReadError {
    fn from(error: GridError) -> Self {
        let is_out_of_memory = matches!(error, GridError::OutOfMemory { .. });
        Self { is_out_of_memory, ..Self::new(error) }
    }
}

/// The kind is `OutOfMemory` for a failed allocation, and `InvalidData` otherwise.
impl From<ReadError> for io::Error {
    fn from(error: ReadError) -> Self {
        match error.is_out_of_memory {
            true => Self::new(io::ErrorKind::OutOfMemory, error),
            false => Self::new(io::ErrorKind::InvalidData, error),
        }
    }
}

//! Parse errors, their messages, and the limits that they report.

use std::fmt;

use crate::tiles::{GoalMismatch, Shape, ShapeError, StateError};

/// Maximum number of boards in one text.
pub const MAX_BOARDS: usize = 4_000_000;
/// Maximum length of a text, in bytes.
pub const MAX_BYTES: usize = 128 << 20;
/// Maximum number of input characters that an error message quotes.
const MAX_QUOTED_CHARS: usize = 40;

/// A parse error: the line, the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{kind}", line.map_or_default(|line| format!("line {line}: ")))]
pub struct ReadError {
    line: Option<usize>,
    kind: Box<ParseErrorKind>,
}

/// A parameter of the parser, which applies to every board of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadParameter {
    /// The shape of the boards.
    Size,
    /// The goal of the boards.
    Goal,
}

impl ReadError {
    /// The number of the invalid line, from 1, if the error has one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The message without its line number.
    pub fn reason(&self) -> impl fmt::Display {
        &self.kind
    }

    /// Returns the parameter that would make the text unambiguous if it were given.
    pub fn find_missing_parameter(&self) -> Option<ReadParameter> {
        self.kind.find_missing_parameter()
    }

    /// Converts an error in one field to an error of the record at `line`.
    pub(super) fn in_column(self, line: usize, column: &str) -> Self {
        ParseErrorKind::InColumn(quote(column), self.kind).at_line(line)
    }
}

impl From<ParseErrorKind> for ReadError {
    fn from(kind: ParseErrorKind) -> Self {
        Self { line: None, kind: Box::new(kind) }
    }
}

/// Input text in a variant has passed through [`quote`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum ParseErrorKind {
    #[error("no board found; expected its numbers with 0 for the blank, such as 8 7 1/6 0 2/5 4 3")]
    NoBoard,
    #[error("expected one board alone, but there is also another board or a goal")]
    SecondBoard,
    /// The invalid text, and a description of what was expected.
    #[error("{0} is not {1}")]
    Invalid(String, &'static str),
    #[error(
        "each goal needs one board or name, and boards of its own; remove or complete this one"
    )]
    UnmatchedGoal,
    #[error(
        "this could be a second board or the goal of the first; label it Goal, \
         or, to solve every board, write their count as the first line"
    )]
    AmbiguousGoal,
    #[error(
        "{0} looks like a board or a row, but is not a valid one; correct it, start a comment \
         with #, or name the columns in a first line such as name,board,goal,length"
    )]
    MalformedBoard(String),
    #[error(
        "{0} names a goal, but is not a goal line; write Goal: and the goal's name on a line of \
         its own"
    )]
    UnlabelledGoalName(String),
    #[error("this row has {0} of {1} numbers; give each row the same length, with 0 for the blank")]
    RaggedRow(usize, usize),
    #[error("{} numbers could be {} or {}; end each row with /", .0.cells(), .0, .1)]
    AmbiguousShape(Shape, Shape),
    #[error(
        "there are {0} numbers and the blank is missing; write 0 where it is, \
         which is in front if a spreadsheet dropped a leading zero"
    )]
    MissingBlank(usize),
    #[error("there is one number too many; write a colon after an index")]
    AmbiguousIndex,
    #[error("the size here is {0}, but the size given is {1}; correct one of them")]
    WrongShape(Shape, Shape),
    #[error("{0}; write each tile once, in adjacent rows, and boards one below the other")]
    Tiles(StateError),
    #[error("{0}")]
    Shape(ShapeError),
    #[error("{0}")]
    Goal(GoalMismatch),
    #[error("in {0}: {1}")]
    InColumn(String, Box<Self>),
    #[error("this board is above the table's header; move it into the table, or start it with #")]
    AboveHeader,
    #[error("{0} and {1} mean the same; rename one")]
    DuplicateColumn(String, String),
    #[error(
        "{0} holds a second board or a goal; rename it to goal if it is the goal, \
         outside any nested object"
    )]
    UnknownGoalColumn(String),
    #[error("this row has more cells than the header; put quotes around a cell that holds {0:?}")]
    ExtraCells(char),
    #[error("a {0} opens here and never closes")]
    Unclosed(&'static str),
    #[error("invalid JSON: {0}")]
    Json(String),
    #[error("this object has no board; put its tiles under \"board\", and any goal under \"goal\"")]
    MissingBoardKey,
    #[error("the limit is {MAX_BOARDS} boards and {} MiB; split the file", MAX_BYTES >> 20)]
    TooLong,
}

// The descriptions in `ParseErrorKind::Invalid`.
pub(super) const EXPECTED_TILE: &str = "a tile; write the blank as 0, and start a comment with #";
pub(super) const EXPECTED_GOAL: &str = "a goal; expected standard, blank-first, snail or a board";
pub(super) const EXPECTED_LENGTH: &str = "a number of moves; leave it empty if it is unknown";
pub(super) const EXPECTED_UNROUNDED_BOARD: &str =
    "a board, because a spreadsheet has rounded it; type it with spaces between the tiles";
pub(super) const EXPECTED_SIZE: &str = "a board, the size of the boards below it, nor their count; \
                               correct it, or start a comment with #";
pub(super) const EXPECTED_GOAL_LABEL: &str = "a goal label, but is close to one; correct it to Goal, \
                                     or write the count of the boards as the first line";

impl ParseErrorKind {
    fn find_missing_parameter(&self) -> Option<ReadParameter> {
        match self {
            Self::AmbiguousShape(..) | Self::AmbiguousIndex => Some(ReadParameter::Size),
            Self::UnlabelledGoalName(_) | Self::UnknownGoalColumn(_) => Some(ReadParameter::Goal),
            Self::InColumn(_, cause) => cause.find_missing_parameter(),
            _ => None,
        }
    }

    pub(super) fn at_line(self, line: usize) -> ReadError {
        ReadError { line: Some(line), kind: Box::new(self) }
    }
}

/// Truncates and escapes `text` for a terminal.
pub(super) fn quote(text: &str) -> String {
    let mut chars = text.trim().chars();
    let prefix: String = chars.by_ref().take(MAX_QUOTED_CHARS).collect();
    format!("{prefix:?}{}", if chars.next().is_some() { "..." } else { "" })
}

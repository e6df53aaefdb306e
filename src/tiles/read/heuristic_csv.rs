//! Parses heuristic values: a table of boards with a column `h`.

use super::entry::Entry;
use super::error::{MAX_BOARDS, ParseErrorKind, ReadError, quote};
use super::field_names::Field;
use super::parser::{build_options, normalize_text, parse_goal_for_shape};
use super::state_builder::ParseOptions;
use super::suite_csv::Table;
use super::value_parser::parse_board;
use crate::tiles::{Goal, Shape, State};

/// Boards of one shape, each with a heuristic value.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimates {
    /// The goal of all the boards. Without rows or a given size, it is the goal of a 3x3 board.
    pub goal: State,
    /// Each board with its value. Empty only if the text is a header without rows.
    pub values: Vec<(State, f64)>,
    /// The number of rows with an empty cell for `h`.
    pub empty_row_count: u64,
}

/// The reason that a text cannot be parsed as [`Estimates`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EstimatesError {
    /// The table or a board is invalid.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The `goal` argument is invalid.
    #[error("the requested goal is invalid: {}", .0.reason())]
    Goal(ReadError),
    /// No column, or more than one, could be `h`.
    #[error("cannot tell which column holds the heuristic's values; name exactly one of them h")]
    NoColumn,
    /// No row has a value.
    #[error("no row has both a board and a value of h")]
    NoValues,
    /// A line has no value, or a cell is not a number.
    #[error("line {0}: expected a board and then a number for h, but found {1}")]
    NotANumber(usize, String),
    /// A row's shape or goal differs from the first row's.
    #[error(
        "line {0}: this board's size or goal differs from the first board's, or from the requested goal"
    )]
    InconsistentGoal(usize),
}

/// Parses a table with a column `h`, or lines that each end in a board's value. `goal` applies to
/// the rows that name none.
///
/// A truncated last line is an error, an empty row, or the last of `values`.
pub fn estimates(
    text: &str,
    size: Option<Shape>,
    goal: Option<&str>,
) -> Result<Estimates, EstimatesError> {
    let text = &*normalize_text(text)?;
    let options = ParseOptions { restores_leading_zero: true, ..build_options(size, goal)? };
    let table = Table::find(text)?;
    let rows = if let Some(table) = &table {
        let unknown_columns = Vec::from_iter(table.columns.list_unknown());
        let only_unknown = (unknown_columns.len() == 1).then(|| unknown_columns[0]);
        let column = table.columns.get_index(Field::Heuristic).or(only_unknown);
        let (column, mut values) = (column.ok_or(EstimatesError::NoColumn)?, Vec::new());
        let entries = table.parse_entries(options, |record, line| {
            values.push(parse_value(record.get(column).unwrap_or(""), line));
        })?;
        entries.into_iter().zip(values).map(|(entry, value)| Ok((entry, value?))).collect()
    } else {
        parse_headerless_rows(text, options)
    }?;
    let first = rows.first().map(|(entry, _)| entry);
    let shape = match first {
        Some(entry) => entry.board.shape(),
        None if table.is_none() => return Err(EstimatesError::NoValues),
        None => size.or(options.default_shape).unwrap_or(Shape::new(3, 3).expect("3x3 is valid")),
    };
    let given_goal = goal
        .map(|goal| parse_goal_for_shape(goal, shape))
        .transpose()
        .map_err(EstimatesError::Goal)?;
    let expected_goal =
        given_goal.clone().or(first.and_then(|entry| entry.goal.clone())).unwrap_or_default();
    let default_goal = given_goal.unwrap_or_default();
    let goal = expected_goal
        .board(shape)
        .map_err(|_| EstimatesError::InconsistentGoal(first.map_or(1, |entry| entry.line)))?;
    let (mut values, mut empty_row_count) = (Vec::new(), 0);
    for (entry, value) in rows {
        let row_goal: &Goal = entry.goal.as_ref().unwrap_or(&default_goal);
        if entry.board.shape() != shape
            || *row_goal != expected_goal && row_goal.board(shape).as_ref() != Ok(&goal)
        {
            return Err(EstimatesError::InconsistentGoal(entry.line));
        } else if let Some(value) = value {
            values.push((entry.board, value));
        } else {
            empty_row_count += 1;
        }
    }
    if values.is_empty() && empty_row_count > 0 {
        Err(EstimatesError::NoValues)
    } else {
        Ok(Estimates { goal, values, empty_row_count })
    }
}

fn parse_headerless_rows(
    text: &str,
    options: ParseOptions,
) -> Result<Vec<(Entry, Option<f64>)>, EstimatesError> {
    let mut rows = Vec::new();
    for (line, row) in (1..).zip(text.lines().map(str::trim)) {
        if row.starts_with("# ") || !row.contains(char::is_alphanumeric) {
            continue;
        } else if rows.len() == MAX_BOARDS {
            return Err(ParseErrorKind::TooLong.at_line(line).into());
        }
        let delimiter =
            ['\t', ';', ',', ' '].into_iter().find(|&delimiter| row.contains(delimiter));
        let delimiter = delimiter.ok_or_else(|| EstimatesError::NotANumber(line, quote(row)))?;
        let row = row.trim_end_matches([delimiter, ' ']);
        let (board, value) = row.rsplit_once(delimiter).unwrap_or((row, ""));
        let value = parse_value(value.trim().trim_matches('"'), line)?;
        let board = parse_board(board, options).map_err(|error| error.in_column(line, "board"))?;
        rows.push((Entry::new(board, line), value));
    }
    Ok(rows)
}

/// A comma is a decimal mark, since no value that can be audited reaches the thousands.
fn parse_value(cell: &str, line: usize) -> Result<Option<f64>, EstimatesError> {
    match cell.trim().replace(',', ".").parse::<f64>() {
        Ok(value) if !value.is_nan() => Ok(Some(value)),
        _ if cell.trim().is_empty() => Ok(None),
        _ => Err(EstimatesError::NotANumber(line, quote(cell))),
    }
}

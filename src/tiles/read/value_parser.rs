//! Parses a field or an argument that holds one board or one goal.

use super::entry_metadata::{BoardList, check_goal_shape};
use super::error::{EXPECTED_GOAL, ParseErrorKind, ReadError, quote};
use super::field_names::parse_goal_name;
use super::plain_board::parse_plain_board;
use super::state_builder::ParseOptions;
use crate::tiles::{Goal, Shape, State};

pub(super) fn parse_board(text: &str, options: ParseOptions) -> Result<State, ReadError> {
    if let Some(board) = parse_plain_board(text, options) {
        return Ok(board);
    }
    match parse_board_or_goal(text, options)? {
        Some(Goal::Board(board)) => Ok(board),
        _ => Err(ParseErrorKind::NoBoard.into()),
    }
}

/// Returns the only board or named goal in `text`.
fn parse_board_or_goal(text: &str, options: ParseOptions) -> Result<Option<Goal>, ReadError> {
    let BoardList { entries, goals, .. } = BoardList::parse(text, options)?;
    let boards = entries.into_iter().map(|entry| (entry.board.into(), entry.line));
    let mut values = boards.chain(goals.into_iter().map(|goal| (goal.goal, goal.line)));
    match (values.next(), values.next()) {
        (_, Some((_, line))) => Err(ParseErrorKind::SecondBoard.at_line(line)),
        (first, None) => Ok(first.map(|(value, _)| value)),
    }
}

pub(super) fn parse_goal(text: &str, options: ParseOptions) -> Result<Goal, ReadError> {
    if let Some(goal) = parse_goal_name(text) {
        return Ok(goal);
    }
    // A title may repeat the name of the goal that is written below it.
    let goal = parse_board_or_goal(text, ParseOptions { has_goal: true, ..options })?;
    goal.ok_or_else(|| ParseErrorKind::Invalid(quote(text), EXPECTED_GOAL).into())
}

/// Parses the goal of boards of `shape`, which a goal without rows takes.
pub(super) fn parse_goal_with_shape(
    text: &str,
    shape: Shape,
    options: ParseOptions,
) -> Result<Goal, ReadError> {
    let options = ParseOptions { size: None, default_shape: Some(shape), ..options };
    let goal = parse_goal(text, options)?;
    check_goal_shape(&goal, shape)?;
    Ok(goal)
}

/// Returns the shape of the goal in `text`, if it is a board with rows or a square one.
pub(super) fn find_goal_shape(text: &str) -> Option<Shape> {
    match parse_board_or_goal(text, ParseOptions { has_goal: true, ..ParseOptions::default() }) {
        Ok(Some(Goal::Board(board))) => Some(board.shape()),
        _ => None,
    }
}

//! The entry points, which select the format of a text.

use std::borrow::Cow;
use std::str::FromStr;

use super::entry::Entry;
use super::entry_metadata::BoardList;
use super::error::{MAX_BYTES, ParseErrorKind, ReadError};
use super::json;
use super::state_builder::ParseOptions;
use super::suite_csv::Table;
use super::value_parser::{find_goal_shape, parse_goal, parse_goal_with_shape};
use crate::tiles::{Goal, Shape, State};

/// Parses every board in a list, a suite table or JSON. The result is never empty.
///
/// With a `size`, every board must have it. Without, a board has the rows it is written in, or
/// else is square.
pub fn boards(text: &str, size: Option<Shape>) -> Result<Vec<Entry>, ReadError> {
    Ok(parse_document(text, ParseOptions::with_size(size))?.0)
}

/// Parses a text that holds exactly one board.
pub fn board(text: &str, size: Option<Shape>) -> Result<State, ReadError> {
    let mut entries = boards(text, size)?;
    match entries.get(1) {
        Some(second) => Err(ParseErrorKind::SecondBoard.at_line(second.line)),
        None if entries[0].goal.as_ref().is_some_and(|goal| *goal != Goal::Standard) => {
            Err(ParseErrorKind::SecondBoard.at_line(entries[0].line))
        }
        None => Ok(entries.swap_remove(0).board),
    }
}

/// Parses a goal: `standard`, `blank-first`, `snail` or a board.
pub fn goal(text: &str, size: Option<Shape>) -> Result<Goal, ReadError> {
    parse_goal(&normalize_text(text)?, ParseOptions::with_size(size))
}

/// As [`boards`], for boards that will be solved for `goal`, or for the standard goal if it is
/// `None`. A board without rows takes the shape of `goal`, and a pair of boards that could be a
/// start and another goal is an error.
pub(crate) fn parse_instances(
    text: &str,
    size: Option<Shape>,
    goal: Option<&str>,
) -> Result<Vec<Entry>, ReadError> {
    const GOAL_WORDS: [&str; 7] =
        ["goal", "target", "solved", "ziel", "doel", "objectif", "objetivo"];
    let (entries, are_goals_explicit) = parse_document(text, build_options(size, goal)?)?;
    if let [first, second] = &entries[..]
        && let shape = second.board.shape()
        && !are_goals_explicit
        && first.board.shape() == shape
    {
        let text = normalize_text(text)?;
        let lines = text.lines().take(second.line).skip(first.line);
        let mentions_goal = lines
            .flat_map(|line| line.split(|character: char| !character.is_alphabetic()))
            .any(|word| GOAL_WORDS.iter().any(|goal| goal.eq_ignore_ascii_case(word)));
        let equals_second_board =
            |goal: &Goal| goal.board(shape).is_ok_and(|goal| goal == second.board);
        let active_goal = goal.map_or(Ok(Goal::Standard), |goal| parse_goal_for_shape(goal, shape));
        if active_goal.is_ok_and(|active| !equals_second_board(&active))
            && (mentions_goal || Goal::NAMED.iter().any(equals_second_board))
        {
            return Err(ParseErrorKind::AmbiguousGoal.at_line(second.line));
        }
    }
    Ok(entries)
}

/// Parses the goal of boards of `shape`, which a goal without rows takes.
pub(crate) fn parse_goal_for_shape(text: &str, shape: Shape) -> Result<Goal, ReadError> {
    parse_goal_with_shape(&normalize_text(text)?, shape, ParseOptions::default())
}

/// Returns the entries, and whether a format, a count or a goal line proves that none is a goal.
fn parse_document(text: &str, options: ParseOptions) -> Result<(Vec<Entry>, bool), ReadError> {
    let text = normalize_text(text)?;
    if json::is_json(&text) {
        Ok((json::parse_entries(&text, options)?, true))
    } else if let Some(table) = Table::find(&text)? {
        let entries = table.parse_entries(options, |_, _| ())?;
        if entries.is_empty() {
            return Err(ParseErrorKind::NoBoard.at_line(table.header_line + 1));
        }
        Ok((entries, true))
    } else {
        let list = BoardList::parse(&text, options)?;
        let are_goals_explicit = list.has_count || !list.goals.is_empty();
        Ok((list.into_entries()?, are_goals_explicit))
    }
}

pub(super) fn build_options(
    size: Option<Shape>,
    goal: Option<&str>,
) -> Result<ParseOptions, ReadError> {
    let default_shape = find_goal_shape(&normalize_text(goal.unwrap_or(""))?);
    Ok(ParseOptions { size, default_shape, has_goal: goal.is_some(), ..ParseOptions::default() })
}

/// Checks the length of `text`, removes a byte-order mark and makes `\n` end every line.
pub(super) fn normalize_text(text: &str) -> Result<Cow<'_, str>, ReadError> {
    if text.len() > MAX_BYTES {
        return Err(ParseErrorKind::TooLong.into());
    }
    let text = text.trim_start_matches('\u{feff}');
    let is_bare_return = |(offset, _)| !text[offset + 1..].starts_with('\n');
    Ok(if text.match_indices('\r').any(is_bare_return) {
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    })
}

impl FromStr for State {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        board(text, None)
    }
}

impl FromStr for Goal {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        goal(text, None)
    }
}

//! Checks the sizes in a plain text, and attaches names and goals to its boards.

use super::entry::Entry;
use super::error::{
    EXPECTED_GOAL, EXPECTED_GOAL_LABEL, EXPECTED_SIZE, ParseErrorKind, ReadError, quote,
};
use super::field_names::{Role, find_goal_name, parse_role, resembles_goal_label};
use super::line_classifier::split_setting;
use super::state_builder::ParseOptions;
use super::text_parser::{Annotation, extract_name, parse_lines};
use super::title_validator::check_titles;
use super::word_classifier::replace_full_width_digits;
use crate::tiles::{Goal, GoalMismatch, Shape};

/// A goal that a line names, or a board that is labelled as a goal.
pub(super) struct GoalLine {
    pub goal: Goal,
    pub line: usize,
    /// The number of boards above the goal.
    entry_index: usize,
}

/// The boards and goals of a plain text.
pub(super) struct BoardList {
    pub entries: Vec<Entry>,
    pub goals: Vec<GoalLine>,
    /// Whether the text states the number of boards, which proves that none of them is a goal.
    pub has_count: bool,
}

impl BoardList {
    pub fn parse(text: &str, options: ParseOptions) -> Result<Self, ReadError> {
        let text = replace_full_width_digits(text);
        let document = parse_lines(&text, options)?;
        check_titles(&document)?;
        let (mut entries, sizes) = (document.entries, document.sizes);
        let (mut goals, mut roles, mut names) = (Vec::new(), Vec::new(), Vec::new());
        let (mut remaining_titles, mut board_count) = (&document.titles[..], 0);
        // Set if a board may be a goal. A count of the boards overrides it.
        let mut ambiguity_error = None;
        // The last iteration handles the titles below the last board.
        for index in 0..=entries.len() {
            let title_count =
                remaining_titles.iter().take_while(|title| title.entry_index == index).count();
            let own_titles = remaining_titles.split_off(..title_count).unwrap_or_default();
            let label = entries.get(index).and_then(|entry| {
                let name = entry.name.as_deref().filter(|name| name.contains(char::is_alphabetic));
                Some(Annotation::new(name?, entry.line, index))
            });
            let (mut role, mut name, mut previous_text) = (None, None, "");
            for (position, annotation) in own_titles.iter().chain(&label).enumerate() {
                let &Annotation { text, text_with_comment, line, .. } = annotation;
                let own_role =
                    parse_role(if text.contains('=') { extract_name(text) } else { text });
                let is_title = position < own_titles.len();
                if role == Some(Role::Goal) && is_title {
                    return Err(ParseErrorKind::UnmatchedGoal.at_line(line - 1));
                } else if own_role.is_some() {
                    // A role label holds no goal name and no typo.
                } else if let Some(goal) = parse_goal_line(text, line)? {
                    // The board after `Goal (snail):` may be that same goal, written as a board.
                    let is_goal = |entry: &&Entry| {
                        goal.board(entry.board.shape()).is_ok_and(|goal| goal == entry.board)
                    };
                    if let Some(entry) = entries.get(index).filter(is_goal)
                        && entries.len() > 1
                        && (board_count > 0 || !is_title)
                    {
                        ambiguity_error
                            .get_or_insert(ParseErrorKind::AmbiguousGoal.at_line(entry.line));
                    }
                    goals.push(GoalLine { goal, line, entry_index: board_count });
                    continue;
                } else if !options.has_goal
                    && find_goal_name(text).is_some_and(|(goal, _)| goal != Goal::Standard)
                {
                    let error = ParseErrorKind::UnlabelledGoalName(quote(text)).at_line(line);
                    if is_title {
                        return Err(error);
                    }
                    ambiguity_error.get_or_insert(error);
                } else if is_mistyped_goal(previous_text, text)
                    || text_with_comment != text && resembles_goal_label(text_with_comment)
                {
                    let kind =
                        ParseErrorKind::Invalid(quote(text_with_comment), EXPECTED_GOAL_LABEL);
                    ambiguity_error.get_or_insert(kind.at_line(line));
                }
                role = if is_title { own_role } else { own_role.or(role) };
                name = if is_title { own_titles.last() } else { name };
                previous_text = text;
            }
            let Some(entry) = entries.get(index) else {
                match own_titles.last() {
                    Some(title) if role == Some(Role::Goal) && index > 0 => {
                        return Err(ParseErrorKind::UnmatchedGoal.at_line(title.line));
                    }
                    _ => break,
                }
            };
            let follows_start = roles.last() == Some(&Some(Role::Start));
            if role == Some(Role::Goal) || role == Some(Role::End) && follows_start {
                role = Some(Role::Goal);
                let goal = entry.board.clone().into();
                goals.push(GoalLine { goal, line: entry.line, entry_index: board_count });
            } else {
                names.extend(name.map(|title| title.text));
                board_count += 1;
            }
            roles.push(role);
        }
        let has_count = check_sizes(&sizes, &entries, board_count)?;
        if let Some(error) = ambiguity_error.or_else(|| find_unlabelled_goal(&entries, &roles))
            && !has_count
        {
            return Err(error);
        }
        let mut roles = roles.into_iter();
        entries.retain(|_| roles.next() != Some(Some(Role::Goal)));
        if board_count > 1 && names.len() == board_count {
            for (entry, name) in entries.iter_mut().zip(names) {
                let is_padding =
                    |character: char| character.is_whitespace() || ":,;\"".contains(character);
                entry.name.get_or_insert_with(|| name.trim_matches(is_padding).to_owned());
            }
        }
        Ok(Self { entries, goals, has_count })
    }

    /// Returns the entries with their goals. A goal applies to the boards above it, unless the text
    /// starts with a goal.
    pub fn into_entries(self) -> Result<Vec<Entry>, ReadError> {
        let Self { mut entries, goals, .. } = self;
        match &goals[..] {
            // A goal with no board before or after it is itself the board.
            [GoalLine { goal: Goal::Board(board), line, .. }] if entries.is_empty() => {
                return Ok(vec![Entry::new(board.clone(), *line)]);
            }
            _ if entries.is_empty() => return Err(ParseErrorKind::NoBoard.into()),
            _ => {}
        }
        // Goal `i` applies to the entries in `bounds[i]..bounds[i + 1]`.
        let mut bounds = Vec::from_iter(goals.iter().map(|goal| goal.entry_index));
        if bounds.first() == Some(&0) {
            bounds.push(entries.len());
        } else {
            bounds.insert(0, 0);
        }
        for (GoalLine { goal, line, .. }, &[start, end]) in goals.iter().zip(bounds.array_windows())
        {
            if start == end {
                return Err(ParseErrorKind::UnmatchedGoal.at_line(*line));
            }
            for entry in &mut entries[start..end] {
                check_goal_shape(goal, entry.board.shape()).map_err(|kind| kind.at_line(*line))?;
                entry.goal = Some(goal.clone());
            }
        }
        Ok(entries)
    }
}

pub(super) fn check_goal_shape(goal: &Goal, board: Shape) -> Result<(), ParseErrorKind> {
    match goal {
        Goal::Board(goal) if goal.shape() != board => {
            Err(ParseErrorKind::Goal(GoalMismatch { goal: goal.shape(), board }))
        }
        _ => Ok(()),
    }
}

/// Parses a goal label with a goal name, in any order and punctuation: `Goal: snail`,
/// `Final (blank-first)`, `Snail goal`. Returns `None` for any other title.
fn parse_goal_line(title: &str, line: usize) -> Result<Option<Goal>, ReadError> {
    if let Some((goal, label)) = find_goal_name(title)
        && matches!(parse_role(&label), Some(Role::Goal | Role::End))
    {
        return Ok(Some(goal));
    }
    let Some((label, name)) = split_setting(title) else { return Ok(None) };
    // `End: 12:30` is a title, but `End: snial` is a mistyped goal.
    let is_goal_line = match parse_role(label) {
        Some(Role::End) => name.contains(char::is_alphabetic) && !name.contains(char::is_numeric),
        role => role == Some(Role::Goal),
    };
    if is_goal_line {
        return Err(ParseErrorKind::Invalid(quote(name), EXPECTED_GOAL).at_line(line));
    }
    Ok(None)
}

/// Whether `label` is a goal label with a typo, which may be a line break after `previous`.
fn is_mistyped_goal(previous: &str, label: &str) -> bool {
    resembles_goal_label(label)
        || label.contains('=') && resembles_goal_label(extract_name(label))
        || !previous.is_empty() && resembles_goal_label(&[previous, label].concat())
}

/// Returns an error if the boards form pairs with one start each, as in `Start` and `Ziel`, and the
/// other board of some pair is not labelled as a goal.
fn find_unlabelled_goal(entries: &[Entry], roles: &[Option<Role>]) -> Option<ReadError> {
    let (pairs, rest) = roles.as_chunks::<2>();
    let has_one_start =
        |pair: &[_; 2]| pair.iter().filter(|&&role| role == Some(Role::Start)).count() == 1;
    let index = roles.iter().position(|role| !matches!(role, Some(Role::Start | Role::Goal)))?;
    (rest.is_empty() && pairs.iter().all(has_one_start))
        .then(|| ParseErrorKind::AmbiguousGoal.at_line(entries[index].line))
}

/// Checks that each line in `sizes` gives the size of the `entries` between it and the next. The
/// first line may give `board_count` instead; returns whether it does.
fn check_sizes(
    sizes: &[(Annotation, Option<usize>)],
    entries: &[Entry],
    board_count: usize,
) -> Result<bool, ReadError> {
    let has_count = sizes
        .first()
        .is_some_and(|(size, number)| size.entry_index == 0 && *number == Some(board_count));
    for (index, (size, side)) in sizes.iter().enumerate().skip(usize::from(has_count)) {
        let end = sizes.get(index + 1).map_or(entries.len(), |(next, _)| next.entry_index);
        let fits = |entry: &Entry| {
            side.is_none_or(|side| Shape::new(side, side) == Ok(entry.board.shape()))
        };
        if size.entry_index == end || !entries[size.entry_index..end].iter().all(fits) {
            return Err(ParseErrorKind::Invalid(quote(size.text), EXPECTED_SIZE).at_line(size.line));
        }
    }
    Ok(has_count)
}

//! Maps CSV column names, JSON keys, titles and labels to the field that they name.

use crate::tiles::Goal;

/// The length to which [`normalize_key`] truncates its input.
const MAX_KEY_BYTES: usize = 128;

/// What a column or a key holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Board,
    Name,
    Difficulty,
    Goal,
    Length,
    Size,
    Rows,
    Cols,
    Heuristic,
}

/// The normalized names of each field, in order of preference. [`parse_role`] recognizes a goal.
pub(super) const ALIASES: [(Field, &str); 8] = [
    (
        Field::Board,
        "board startboard initialboard startstate startingstate initialstate initstate boardstate \
         puzzlestate state start initial init boards states configuration scramble position tiles \
         puzzle puzzles",
    ),
    (
        Field::Name,
        "name boardname puzzlename title label id instance case testcase test problem index \
         number no nr line puzzle #",
    ),
    (Field::Difficulty, "difficulty level grade depth"),
    (
        Field::Length,
        "length optimallength solutionlength optimalsolutionlength shortestlength optimalmoves \
         optimalcost optimaldepth minmoves optimalsollen optimal optimum shortest",
    ),
    (Field::Size, "size shape"),
    (Field::Rows, "rows height"),
    (Field::Cols, "cols columns width"),
    (Field::Heuristic, "h hn hs hvalue heuristicvalue estimate heuristic"),
];

/// Returns the letters and digits of `text` in lower case: `Goal_State` becomes `goalstate`.
pub(super) fn normalize_key(text: &str) -> String {
    let mut key = text[..text.floor_char_boundary(MAX_KEY_BYTES)].to_ascii_lowercase();
    key.retain(char::is_alphanumeric);
    key
}

/// Returns the first field that has `name`, up to any parenthesis, as an alias.
pub(super) fn find_field(name: &str) -> Option<Field> {
    let key = normalize_key(name.split('(').next()?);
    ALIASES
        .iter()
        .find(|(_, aliases)| aliases.split(' ').any(|alias| alias == key))
        .map(|(field, _)| *field)
}

/// The normalized names of the goals.
const GOAL_NAMES: [(&str, Goal); 5] = [
    ("standard", Goal::Standard),
    ("blanklast", Goal::Standard),
    ("blankfirst", Goal::BlankFirst),
    ("snail", Goal::Snail),
    ("spiral", Goal::Snail),
];

/// Returns the goal that `text` names, ignoring case and punctuation.
pub(super) fn parse_goal_name(text: &str) -> Option<Goal> {
    let characters = text.chars().filter(|character| character.is_alphanumeric());
    let key = characters.map(|character| character.to_ascii_lowercase());
    GOAL_NAMES.into_iter().find(|(name, _)| key.clone().eq(name.chars())).map(|(_, goal)| goal)
}

/// Finds a goal name among the words of `text`, and returns the goal and the other words. Prefers
/// a goal other than the standard one.
pub(super) fn find_goal_name(text: &str) -> Option<(Goal, String)> {
    let words = text.split(|character: char| !character.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty());
    let next_words = words.clone().skip(1).chain([""]);
    let matches = words.clone().zip(next_words).enumerate().filter_map(|(index, (word, next))| {
        if word.eq_ignore_ascii_case("blank") {
            Some((parse_goal_name(&[word, next].concat())?, index..index + 2))
        } else {
            Some((parse_goal_name(word)?, index..index + 1))
        }
    });
    let (goal, name_range) = matches.min_by_key(|(goal, _)| *goal == Goal::Standard)?;
    let other_words = words.enumerate().filter(|(index, _)| !name_range.contains(index));
    Some((goal, other_words.map(|(_, word)| word).collect()))
}

/// The role that a title, label or column name assigns to its board.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Start,
    Goal,
    /// The goal, but only after a start. Alone, `End` closes a listing and `Final` names a round.
    End,
}

/// Returns the role of `label` if it has only a role's word, filler words and a number.
pub(super) fn parse_role(label: &str) -> Option<Role> {
    const WORDS: [(Option<Role>, &[&str]); 4] = [
        (Some(Role::Start), &["starting", "start", "initial", "init"]),
        (Some(Role::Goal), &["goal", "target", "desired"]),
        (Some(Role::End), &["ending", "end", "final", "finish"]),
        (None, &["the", "is", "state", "board", "puzzle", "configuration", "position", "grid"]),
    ];
    let key = normalize_key(label);
    let (mut rest, mut role) = (key.trim_matches(char::is_numeric), None);
    while !rest.is_empty() {
        (rest, role) = WORDS.iter().find_map(|(word_role, words)| {
            Some((words.iter().find_map(|word| rest.strip_prefix(word))?, word_role.or(role)))
        })?;
    }
    // `Final state` is a goal even if no start precedes it. No word of `Role::End` is longer than
    // `ending`, so a longer key also has a filler word.
    let is_qualified = key.trim_matches(char::is_numeric).len() > "ending".len();
    role.map(|role| if role == Role::End && is_qualified { Role::Goal } else { role })
}

/// Whether at most one edit turns `label` into a goal label such as `Goal 2` or `Goal: snail`.
pub(super) fn resembles_goal_label(label: &str) -> bool {
    let mut key = normalize_key(label);
    key.retain(|character| character.is_ascii());
    let key = key.trim_end_matches(char::is_numeric).as_bytes();
    let suffixes = ["", "state", "board", "standard", "blankfirst", "snail"];
    ["goal", "target"].iter().any(|word| {
        let is_close = |suffix: &&str| {
            key.len().abs_diff(word.len() + suffix.len()) <= 1
                && is_within_one_edit(key, [word, *suffix].concat().as_bytes())
        };
        suffixes.iter().any(is_close)
    })
}

/// An edit is an insertion, a deletion, a substitution, or a transposition of adjacent bytes.
fn is_within_one_edit(mut left: &[u8], mut right: &[u8]) -> bool {
    while !left.is_empty() && left.first() == right.first() {
        (left, right) = (&left[1..], &right[1..]);
    }
    while !left.is_empty() && left.last() == right.last() {
        (left, right) = (&left[..left.len() - 1], &right[..right.len() - 1]);
    }
    left.len().max(right.len()) <= 1 || matches!(*left, [first, second] if right == [second, first])
}

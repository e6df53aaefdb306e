//! Finds the fields that hold a solution in a JSON object, a CSV record or `key: value` lines.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::move_lexer::{is_one_of, split_words, tokenize};
use super::{MoveConvention, NotationError};

/// A key names a solution if it contains one of these words.
#[rustfmt::skip]
const SOLUTION_KEYWORDS: [&str; 10] = [
    "moves", "tiles", "path", "solution", "actions", "directions", "steps", "plan", "goes", "solved",
];
/// Words that do not change the meaning of a key, as in `path_to_goal` or `Where the blank goes`.
#[rustfmt::skip]
const NEUTRAL_WORDS: [&str; 15] = [
    "the", "to", "goal", "where", "blank", "tile", "found", "is", "in", "final", "optimal",
    "shortest", "already", "list", "of",
];

/// A value whose key names a solution.
pub(super) struct Field<'a> {
    /// The words of the key, without separators or digits.
    pub key: String,
    pub value: Cow<'a, str>,
    /// Whether the key has no other meaning, and the value is complete and not a count.
    pub is_certain: bool,
    /// False for a count, which must not be read as tile numbers.
    pub may_be_list: bool,
    /// The convention that the key states, as in `Where the tile goes`.
    pub convention: Option<MoveConvention>,
}

impl<'a> Field<'a> {
    /// Returns `None` unless `key` names a solution.
    fn new(key: &str, value: impl Into<Cow<'a, str>>) -> Option<Self> {
        let (words, mut value) = (split_words(key), value.into());
        let has_word = |names: &[&str]| words.clone().any(|word| is_one_of(word, names));
        if !has_word(&SOLUTION_KEYWORDS) {
            return None;
        }
        let is_unambiguous_key = words
            .clone()
            .all(|word| is_one_of(word, &SOLUTION_KEYWORDS) || is_one_of(word, &NEUTRAL_WORDS));
        // `moves: 4`, `Solution: 1,024 steps` and `time to solution: 1.25` hold no list.
        let number = value.trim().trim_end_matches(|c: char| c.is_alphabetic() || " .".contains(c));
        let is_count = number.replacen(',', "", 1).parse::<f64>().is_ok()
            && split_words(&value).all(|word| is_one_of(word, &["move", "moves", "step", "steps"]));
        let may_be_list =
            !is_count || (is_unambiguous_key && !has_word(&["moves", "steps", "actions"]));
        if is_count && number == "0" {
            value = "".into();
        }
        let convention = [("blank", MoveConvention::Blank), ("tile", MoveConvention::Tile)]
            .into_iter()
            .find_map(|(word, convention)| has_word(&[word]).then_some(convention));
        Some(Self {
            key: words.collect(),
            value,
            is_certain: is_unambiguous_key && !is_count,
            may_be_list,
            convention,
        })
    }
}

/// Returns the fields of `text` that may hold a solution. It is empty for a bare list of moves.
pub(super) fn find_fields(text: &str) -> Result<Vec<Field<'_>>, NotationError> {
    if is_json_object(text) {
        parse_json(text)
    } else if let Some(fields) = parse_csv(text)? {
        Ok(fields)
    } else {
        parse_key_value_lines(text)
    }
}

fn is_json_object(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|body| {
        let key = body.trim_start().strip_prefix('"').and_then(|body| body.split_once('"'));
        key.is_some_and(|(_, suffix)| suffix.trim_start().starts_with(':'))
    })
}

fn parse_json(text: &str) -> Result<Vec<Field<'static>>, NotationError> {
    let object: Map<String, Value> = serde_json::from_str(text)
        .map_err(|error| NotationError::InvalidJson(error.to_string()))?;
    let fields = object.into_iter().filter_map(|(key, value)| match value {
        Value::String(text) => Field::new(&key, text),
        Value::Array(_) | Value::Number(_) => Field::new(&key, value.to_string()),
        _ => None,
    });
    let fields = Vec::from_iter(fields);
    if fields.is_empty() { Err(NotationError::NoMoves) } else { Ok(fields) }
}

/// Returns `None` unless `text` begins with a header of several columns, one of them a solution.
fn parse_csv(text: &str) -> Result<Option<Vec<Field<'static>>>, NotationError> {
    let text = text.trim_start();
    let header = text.split(['\n', '\r']).next().unwrap_or_default();
    let delimiter = b"\t;,".iter().copied().find(|&byte| header.contains(char::from(byte)));
    let Some(delimiter) = delimiter.filter(|_| !header.contains([':', '=', '['])) else {
        return Ok(None);
    };
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .from_reader(text.as_bytes());
    let records = reader
        .into_records()
        .filter(|record| !record.as_ref().is_ok_and(|record| record.as_slice().is_empty()));
    // The header, the values, and a third record that would be a second solution.
    let records: Result<Vec<_>, _> = records.take(3).collect();
    let Ok([keys, values, extra @ ..]) = records.as_deref() else { return Ok(None) };
    let has_solution_column = keys.iter().any(|key| is_one_of(key.trim(), &SOLUTION_KEYWORDS));
    if !has_solution_column {
        return Ok(None);
    } else if !extra.is_empty() {
        return Err(NotationError::SeveralSolutions);
    }
    // An empty cell is a solution of no moves, or no solution.
    let fields = keys.iter().zip(values).filter_map(|(key, value)| {
        let field = Field::new(key, value.to_owned())?;
        Some(Field { is_certain: field.is_certain && !value.trim().is_empty(), ..field })
    });
    Ok(Some(fields.collect()))
}

/// Splits `key: value` or `key = value`.
pub(super) fn split_key(line: &str) -> Option<(&str, &str)> {
    line.split_once([':', '=']).filter(|(key, _)| key.contains(char::is_alphabetic))
}

/// A value continues over the following lines that consist of moves and have no key.
fn parse_key_value_lines(text: &str) -> Result<Vec<Field<'_>>, NotationError> {
    let ends_in_bracket = |value: &str| value.trim_end().ends_with([']', ')']);
    let (mut fields, mut lines) = (Vec::new(), text.split(['\n', '\r']).peekable());
    while let Some(line) = lines.next() {
        if is_json_object(line) {
            fields.extend(parse_json(line).unwrap_or_default());
            continue;
        }
        let Some((key, value)) = split_key(line).filter(|(key, _)| Field::new(key, "").is_some())
        else {
            continue;
        };
        let (is_inline, mut value) = (!value.trim().is_empty(), value.to_owned());
        let is_count = Field::new("moves", &*value).is_some_and(|field| !field.is_certain);
        let is_continuation =
            |line: &&str| split_key(line).is_none() && tokenize(line, false).is_ok();
        let mut is_multiline = false;
        while !is_count
            && !(is_inline && ends_in_bracket(&value))
            && let Some(line) = lines.next_if(is_continuation)
        {
            is_multiline |= !line.trim().is_empty();
            value.extend(["\n", line]);
        }
        let is_complete = (is_inline && (!is_multiline || ends_in_bracket(&value)))
            || lines.peek().is_none_or(|&next| {
                is_multiline && split_key(next).is_some() && tokenize(next, false).is_err()
            });
        let field = Field::new(key, value);
        fields.try_reserve(1)?;
        fields.extend(
            field.map(|field| Field { is_certain: field.is_certain && is_complete, ..field }),
        );
    }
    Ok(fields)
}

//! Parses JSON and JSON Lines: objects whose keys are the column names of a suite table.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::entry::Entry;
use super::error::{ParseErrorKind, ReadError};
use super::field_names::Field;
use super::record::{Columns, RecordParser, count_newlines};
use super::state_builder::ParseOptions;

/// Whether `text` starts with an object or an array of objects. An array of numbers is a board in
/// the plain grammar.
pub(super) fn is_json(text: &str) -> bool {
    let object = text.trim_start().trim_prefix('[').trim_start().strip_prefix('{');
    let key = object.and_then(|object| object.trim_start().strip_prefix('"'));
    key.and_then(|key| key.split_once('"'))
        .is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

pub(super) fn parse_entries(text: &str, options: ParseOptions) -> Result<Vec<Entry>, ReadError> {
    let mut parser = RecordParser::new(options, None);
    let (mut columns, mut offset, mut line) = (Columns::from_names(Vec::new())?, 0, 1);
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|error| convert_error(&error, 1))?;
        let array = value.get().starts_with('[').then(|| serde_json::from_str(value.get()).ok());
        for object in array.flatten().unwrap_or_else(|| vec![value]) {
            let start = object.get().as_ptr().addr() - text.as_ptr().addr();
            line += count_newlines(&text.as_bytes()[std::mem::replace(&mut offset, start)..start]);
            let Object { keys, values } =
                serde_json::from_str(object.get()).map_err(|error| convert_error(&error, line))?;
            if columns.names != keys {
                columns = Columns::from_names(keys).map_err(|kind| kind.at_line(line))?;
            }
            if columns.get_index(Field::Board).is_none_or(|index| values[index].contains('{')) {
                return Err(ParseErrorKind::MissingBoardKey.at_line(line));
            }
            parser.push_record(&columns, |index| &values[index], line, true)?;
        }
    }
    Ok(parser.entries)
}

/// Converts an `error` in a value that starts at `first_line`.
fn convert_error(error: &serde_json::Error, first_line: usize) -> ReadError {
    let message = error.to_string();
    let reason = message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason);
    ParseErrorKind::Json(format!("{reason:.100}"))
        .at_line(first_line + error.line().saturating_sub(1))
}

/// An object's members as text. Unlike a map, it keeps duplicate keys, so that they are reported.
#[derive(Default)]
struct Object<'a> {
    keys: Vec<String>,
    values: Vec<Cow<'a, str>>,
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object with a \"board\" key")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            self.keys.push(key);
            self.values.push(match value.get() {
                "null" => "".into(),
                raw if raw.starts_with('"') => {
                    serde_json::from_str::<String>(raw).map_err(serde::de::Error::custom)?.into()
                }
                raw => raw.into(),
            });
        }
        Ok(self)
    }
}

//! Writes records as JSON lines and CSV rows. Solutions are streamed, since one may have billions of
//! moves.

use std::borrow::Cow;
use std::fmt::{self, NumBuffer};
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::csv_escape::escape_formula;
use crate::Solution;
use crate::maze::{Cell, Route};
use crate::tiles::grade::MoveConvention;

/// A text cell with one of these characters is quoted. They include the delimiters that spreadsheets
/// use in other locales.
const QUOTED_CHARACTERS: [char; 6] = [',', '"', '\r', '\n', ';', '\t'];
/// The number of move letters that are encoded per write.
const LETTER_CHUNK_LENGTH: usize = 128;

/// The value of one field of a [`Record`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Field<'a> {
    /// A missing value: `null` in JSON, and an empty cell in CSV.
    Null,
    /// `true` or `false`.
    Boolean(bool),
    /// An integer.
    Integer(u64),
    /// A number, written without an exponent, and without a decimal point if it is an integer.
    Float(f64),
    /// A name that the crate defines, which needs no escaping in CSV.
    Identifier(&'static str),
    /// A list of such names, separated by spaces in CSV.
    Identifiers(Vec<&'static str>),
    /// Arbitrary text, which CSV escapes against formula injection.
    Text(Cow<'a, str>),
    /// A solution as one letter per move.
    Moves(&'a Solution, MoveConvention),
    /// A solution as the list of the moved tiles.
    Tiles(&'a Solution),
    /// A maze path as the list of its cells, each a row and a column.
    Path(&'a Route),
}

/// A result that has a JSON and a CSV form, with the same fields in the same order.
pub trait Record {
    /// Returns the name and value of each field, in output order.
    fn list_fields(&self) -> impl Iterator<Item = (&'static str, Field<'_>)>;

    /// Serializes the fields as a map.
    fn serialize_fields<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.list_fields())
    }

    /// Writes one line of JSON. `writer` should be buffered.
    fn write_json(&self, writer: &mut impl Write) -> io::Result<()> {
        let mut serializer = serde_json::Serializer::with_formatter(&mut *writer, DecimalFormatter);
        self.serialize_fields(&mut serializer)?;
        writer.write_all(b"\n")
    }

    /// Writes the CSV header of this record's fields.
    fn write_csv_header(&self, writer: &mut impl Write) -> io::Result<()> {
        let mut header = Vec::new();
        let names = self.list_fields().map(|(name, _)| name);
        csv::Writer::from_writer(&mut header).write_record(names)?;
        writer.write_all(&header)
    }

    /// Writes one row of CSV. `writer` should be buffered.
    fn write_csv_row(&self, writer: &mut impl Write) -> io::Result<()> {
        write_separated(writer, self.list_fields(), b",", |writer, (_, value)| {
            value.write_csv_cell(writer)
        })?;
        writer.write_all(b"\n")
    }
}

/// Writes floats in positional notation, where the default formatter would write `1e-6` and `22.0`.
struct DecimalFormatter;

impl serde_json::ser::Formatter for DecimalFormatter {
    fn write_f64<W: Write + ?Sized>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        write!(writer, "{value}")
    }
}

/// Displays a solution as one letter per move.
struct MoveLetters<'a>(&'a Solution, MoveConvention);

impl fmt::Display for MoveLetters<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut letters = self.0.moves().map(|step| self.1.convert_move(step).letter() as u8);
        let mut buffer = [0; LETTER_CHUNK_LENGTH];
        while letters.len() > 0 {
            let chunk = &mut buffer[..letters.len().min(LETTER_CHUNK_LENGTH)];
            chunk.iter_mut().zip(&mut letters).for_each(|(byte, letter)| *byte = letter);
            f.write_str(str::from_utf8(chunk).map_err(|_| fmt::Error)?)?;
        }
        Ok(())
    }
}

/// Returns `value` as an integer, if it is one. Integers are also formatted faster than floats.
fn convert_to_integer(value: f64) -> Option<i64> {
    Some(value as i64).filter(|&integer| integer as f64 == value)
}

impl Serialize for Field<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Boolean(value) => value.serialize(serializer),
            Self::Integer(value) => value.serialize(serializer),
            Self::Float(value) => match convert_to_integer(*value) {
                Some(integer) => integer.serialize(serializer),
                None => value.serialize(serializer),
            },
            Self::Identifier(name) => name.serialize(serializer),
            Self::Identifiers(names) => names.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Moves(solution, convention) => {
                serializer.collect_str(&MoveLetters(solution, *convention))
            }
            Self::Tiles(solution) => serializer.collect_seq(solution.tiles()),
            Self::Path(route) => {
                serializer.collect_seq(route.path().map(|Cell { row, col }| [row, col]))
            }
        }
    }
}

impl Field<'_> {
    /// Writes the value as a cell. `csv::Writer` takes only complete cells, so it cannot stream one.
    fn write_csv_cell<W: Write>(&self, writer: &mut W) -> io::Result<()> {
        match self {
            Self::Null => Ok(()),
            Self::Boolean(value) => write!(writer, "{value}"),
            Self::Integer(value) => write_integer(writer, *value),
            Self::Float(value) => match convert_to_integer(*value) {
                Some(integer) => write!(writer, "{integer}"),
                None if value.is_finite() => write!(writer, "{value}"),
                None => Ok(()),
            },
            Self::Identifier(name) => writer.write_all(name.as_bytes()),
            Self::Identifiers(names) => writer.write_all(names.join(" ").as_bytes()),
            Self::Text(text) => write_csv_text(writer, &escape_formula(text)),
            Self::Moves(solution, convention) => {
                write!(writer, "{}", MoveLetters(solution, *convention))
            }
            Self::Tiles(solution) => {
                write_separated(writer, solution.tiles(), b" ", |writer, tile| {
                    write_integer(writer, tile.into())
                })
            }
            Self::Path(route) => {
                writer.write_all(b"\"")?;
                write_separated(writer, route.path(), b" ", |writer, Cell { row, col }| {
                    write_separated(writer, [row as u64, col as u64], b",", write_integer)
                })?;
                writer.write_all(b"\"")
            }
        }
    }
}

#[inline]
fn write_integer(writer: &mut impl Write, value: u64) -> io::Result<()> {
    writer.write_all(value.format_into(&mut NumBuffer::new()).as_bytes())
}

#[inline]
fn write_separated<W: Write, T>(
    writer: &mut W,
    items: impl IntoIterator<Item = T>,
    separator: &[u8; 1],
    write_item: impl Fn(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            writer.write_all(separator)?;
        }
        write_item(writer, item)?;
    }
    Ok(())
}

fn write_csv_text(writer: &mut impl Write, text: &str) -> io::Result<()> {
    if !text.contains(QUOTED_CHARACTERS) {
        return writer.write_all(text.as_bytes());
    }
    let mut encoder =
        csv_core::WriterBuilder::new().quote_style(csv_core::QuoteStyle::Always).build();
    // At most, every byte is a doubled quote, between an opening and a closing quote.
    let mut cell = vec![0; 2 * text.len() + 2];
    let (_, _, field_length) = encoder.field(text.as_bytes(), &mut cell);
    let (_, suffix_length) = encoder.finish(&mut cell[field_length..]);
    writer.write_all(&cell[..field_length + suffix_length])
}

impl From<bool> for Field<'_> {
    fn from(value: bool) -> Self {
        Self::Boolean(value)
    }
}

impl From<u64> for Field<'_> {
    fn from(value: u64) -> Self {
        Self::Integer(value)
    }
}

impl From<usize> for Field<'_> {
    fn from(value: usize) -> Self {
        Self::Integer(value as u64)
    }
}

impl From<f64> for Field<'_> {
    fn from(value: f64) -> Self {
        Self::Float(value)
    }
}

impl From<&crate::State> for Field<'_> {
    fn from(board: &crate::State) -> Self {
        Self::Text(board.to_string().into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Field<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, T::into)
    }
}

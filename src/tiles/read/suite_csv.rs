//! Finds the header of a table and parses the records below it.

use csv::StringRecord;

use super::entry::Entry;
use super::entry_metadata::BoardList;
use super::error::{ParseErrorKind, ReadError};
use super::field_names::{Field, find_field};
use super::record::{Columns, RecordParser, count_newlines};
use super::state_builder::ParseOptions;
use super::tokenizer::split_lines;
use super::word_classifier::{CharacterSet, MIN_RECOGNIZED_CELLS};

/// Maximum line number of a header.
const MAX_HEADER_LINE: usize = 1000;
/// Maximum length of a header line. A spreadsheet's widest row of names is shorter.
const MAX_HEADER_BYTES: usize = 1 << 20;

pub(super) struct Table<'a> {
    /// The text above the header: titles, and the goal for records that name none.
    preamble: &'a str,
    /// The text from the header on.
    body: &'a str,
    pub header_line: usize,
    delimiter: char,
    pub columns: Columns,
}

impl<'a> Table<'a> {
    /// Returns `None` if `text` has no header.
    pub fn find(text: &'a str) -> Result<Option<Self>, ReadError> {
        for (header_line, range) in split_lines(text).take(MAX_HEADER_LINE) {
            let (header, below) = (&text[range.clone()], &text[range.end..]);
            let is_board_column =
                |name: &str| !name.contains([':', '=']) && find_field(name) == Some(Field::Board);
            for delimiter in ['\t', ';', ',', '|'] {
                if header.len() > MAX_HEADER_BYTES
                    || !header.contains(delimiter)
                    || !header.split(delimiter).any(is_board_column)
                    || has_tiles(header)
                {
                    continue;
                }
                let record = create_reader(header, delimiter).into_records().flatten().next();
                let names =
                    Vec::from_iter(record.iter().flatten().map(|name| name.trim().to_owned()));
                let name_count = names.iter().filter(|name| !name.is_empty()).count();
                let columns =
                    Columns::from_names(names).map_err(|kind| kind.at_line(header_line))?;
                // The title `Puzzle, easy` is not a header.
                let next_line = below.lines().find(|line| line.contains(char::is_alphanumeric));
                let is_header = name_count > 1
                    && next_line.is_some_and(|line| line.contains(delimiter))
                    || name_count > columns.list_unknown().count() + 1 && !header.starts_with('#');
                if is_header && columns.get_index(Field::Board).is_some() {
                    let (preamble, body) = text.split_at(range.start);
                    return Ok(Some(Self { preamble, body, header_line, delimiter, columns }));
                }
            }
        }
        Ok(None)
    }

    /// Returns the entries, which may be none, and calls `visit` with the record and the line of each.
    pub fn parse_entries(
        &self,
        options: ParseOptions,
        mut visit: impl FnMut(&StringRecord, usize),
    ) -> Result<Vec<Entry>, ReadError> {
        let has_goal = options.has_goal || self.columns.get_index(Field::Goal).is_some();
        let preamble = BoardList::parse(self.preamble, ParseOptions { has_goal, ..options })?;
        let goal = match (&preamble.entries[..], &preamble.goals[..]) {
            ([entry, ..], _) => return Err(ParseErrorKind::AboveHeader.at_line(entry.line)),
            (_, [_, second, ..]) => return Err(ParseErrorKind::UnmatchedGoal.at_line(second.line)),
            (_, goals) => goals.first().map(|first| &first.goal),
        };
        let mut parser =
            RecordParser::new(ParseOptions { restores_leading_zero: true, ..options }, goal);
        let (mut reader, mut record) =
            (create_reader(self.body, self.delimiter), StringRecord::new());
        let (mut offset, mut next_line) = (0, self.header_line);
        // Reading records of any length from valid UTF-8 in memory cannot fail.
        while reader.read_record(&mut record).unwrap_or(false) {
            let end = reader.position().byte() as usize;
            let raw = &self.body.as_bytes()[std::mem::replace(&mut offset, end)..end];
            let (padding, raw) = raw.split_at(raw.len() - raw.trim_ascii_start().len());
            let line = next_line + count_newlines(padding);
            next_line = line + count_newlines(raw);
            let is_multiline = next_line > line + usize::from(raw.ends_with(b"\n"));
            if is_multiline && raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 1 {
                return Err(ParseErrorKind::Unclosed("quote").at_line(line));
            } else if line == self.header_line || raw.starts_with(b"# ") {
                continue;
            }
            let mut extra_cells = record.iter().skip(self.columns.names.len());
            let result = if extra_cells.any(|cell| !cell.trim().is_empty()) {
                self.push_unquoted_record(&mut parser, &record, line).map(|joined| record = joined)
            } else {
                self.push_record(&mut parser, &record, line)
            };
            match result {
                Ok(()) => visit(&record, line),
                Err(_) if self.is_skippable(&record) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(parser.entries)
    }

    fn push_record(
        &self,
        parser: &mut RecordParser,
        record: &StringRecord,
        line: usize,
    ) -> Result<(), ReadError> {
        let is_first = parser.entries.is_empty();
        parser.push_record(&self.columns, |index| record.get(index).unwrap_or(""), line, is_first)
    }

    /// Parses a `record` with more cells than the header, as one whose board or goal holds the
    /// delimiter without quotes. Returns the record with those cells joined.
    fn push_unquoted_record(
        &self,
        parser: &mut RecordParser,
        record: &StringRecord,
        line: usize,
    ) -> Result<StringRecord, ReadError> {
        let cells = Vec::from_iter(record);
        let extra_count = cells.len() - self.columns.names.len();
        // A label or a comment in the joined cells would be a cell of another column.
        parser.options.allows_only_tiles = true;
        let joined_record = [Field::Board, Field::Goal].into_iter().find_map(|field| {
            let start = self.columns.get_index(field)?;
            let end = start + extra_count + 1;
            let board = cells[start..end].join(&self.delimiter.to_string());
            let joined = StringRecord::from([&cells[..start], &[&*board], &cells[end..]].concat());
            self.push_record(parser, &joined, line).ok().map(|()| joined)
        });
        parser.options.allows_only_tiles = false;
        joined_record.ok_or_else(|| ParseErrorKind::ExtraCells(self.delimiter).at_line(line))
    }

    /// Whether `record` is empty, a rule, a comment or a repeat of the header.
    fn is_skippable(&self, record: &StringRecord) -> bool {
        let board = self.columns.get_index(Field::Board).and_then(|index| record.get(index));
        !record.as_slice().contains(char::is_alphanumeric)
            || record.as_slice().starts_with('#')
                && board.is_none_or(|cell| !cell.contains(char::is_numeric))
            || board.and_then(find_field) == Some(Field::Board)
    }
}

/// Whether `line` has enough numbers for a board, which a header does not.
fn has_tiles(line: &str) -> bool {
    let mut words = line.split(|character: char| !character.is_alphanumeric());
    words.clone().filter(|word| word.parse::<u32>().is_ok()).count() >= MIN_RECOGNIZED_CELLS
        || words.any(|word| CharacterSet::from_words([word]).is_complete())
}

fn create_reader(text: &str, delimiter: char) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(delimiter as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

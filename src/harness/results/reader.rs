//! The results reader. It accepts `results.csv` as written, or as saved again by a spreadsheet.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use csv::{ByteRecord, StringRecord};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::columns::{COLUMNS, OPTIONAL_COLUMNS};
use super::error::{HeaderError, ResultsError, RowError};
use super::row::{Row, RunPosition, TYPICAL_ROW_BYTES};
use super::spreadsheet_values::ColumnType;
use crate::api::DomainKind;
use crate::harness::file_error::FileError;
use crate::harness::run_digest::RunDigest;

/// The header must be within this many bytes, so that a large unrelated file is rejected quickly.
const HEADER_SEARCH_BYTES: u64 = 1 << 16;
/// The header must be within this many records. A title may precede it.
const HEADER_SEARCH_RECORDS: usize = 20;
/// The supported delimiters. Ties are broken in favor of the last one.
const DELIMITERS: &[u8] = b"|\t;,";

/// An iterator over the rows of a results file, in file order. A truncated last row is skipped.
pub struct ResultsReader {
    path: PathBuf,
    csv_reader: csv::Reader<Box<dyn Read + Send>>,
    layout: ColumnLayout,
    /// The run digest of the first row.
    run_digest: Option<RunDigest>,
    is_truncated: bool,
}

/// The delimiter and column order of one file.
struct ColumnLayout {
    delimiter: u8,
    header: ByteRecord,
    /// The index in `header` of each of [`COLUMNS`], or `None` for a missing optional column.
    column_indices: Vec<Option<usize>>,
}

impl ResultsReader {
    /// Opens the file at `path` and reads its header.
    pub fn open(path: &Path) -> Result<Self, ResultsError> {
        let convert_error = |error: io::Error| FileError::reading(path, error);
        let file = File::open(path).map_err(convert_error)?;
        let mut text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        let mut prefix = Vec::new();
        text.by_ref().take(HEADER_SEARCH_BYTES).read_to_end(&mut prefix).map_err(convert_error)?;
        let layout = ColumnLayout::detect(&prefix)
            .map_err(|source| ResultsError::Header { path: path.to_owned(), source })?;
        let text: Box<dyn Read + Send> = Box::new(Cursor::new(prefix).chain(text));
        let csv_reader = create_csv_reader(text, layout.delimiter);
        let mut reader = Self {
            path: path.to_owned(),
            csv_reader,
            layout,
            run_digest: None,
            is_truncated: false,
        };
        let mut record = ByteRecord::new();
        while reader.read_record(&mut record)? && record != reader.layout.header {}
        Ok(reader)
    }

    /// Returns whether the end of the file was reached in the middle of a row.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }

    /// Reads the next row and its position in the run. Returns `None` at the end of the file.
    pub(super) fn read_row(&mut self) -> Result<Option<(Row, RunPosition)>, ResultsError> {
        let mut record = ByteRecord::with_capacity(TYPICAL_ROW_BYTES, self.layout.header.len());
        while self.read_record(&mut record)? {
            // Concatenated files repeat the header.
            if record.as_slice().trim_ascii().is_empty() || record == self.layout.header {
                continue;
            }
            let source = match self.layout.parse_record(&record) {
                Ok((row, position)) => {
                    self.run_digest.get_or_insert(position.run_digest);
                    return Ok(Some((row, position)));
                }
                Err(error) => error,
            };
            self.is_truncated =
                self.is_row_prefix(&record) && !self.read_record(&mut ByteRecord::new())?;
            if !self.is_truncated {
                let row_number = record.position().map_or(0, csv::Position::record) + 1;
                return Err(ResultsError::Row { path: self.path.clone(), row_number, source });
            }
        }
        Ok(None)
    }

    fn read_record(&mut self, record: &mut ByteRecord) -> Result<bool, FileError> {
        (self.csv_reader.read_byte_record(record))
            .map_err(|error| FileError::reading(&self.path, error))
    }

    /// Returns whether `record` is a single row that ends before the end of its run digest.
    fn is_row_prefix(&self, record: &ByteRecord) -> bool {
        let digest_cell = record.get(self.layout.get_column_index("run")).unwrap_or_default();
        // An unmatched quote also yields a short last record, but one that contains complete rows.
        let text = String::from_utf8_lossy(record.as_slice());
        digest_cell.len() < RunDigest::TEXT_LENGTH
            && !self.run_digest.is_some_and(|digest| text.contains(&digest.to_string()))
    }
}

impl Iterator for ResultsReader {
    type Item = Result<Row, ResultsError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_row().map(|entry| entry.map(|(row, _)| row)).transpose()
    }
}

impl ColumnLayout {
    /// Finds the header in `prefix`: the record, under any delimiter, with the most known columns.
    fn detect(prefix: &[u8]) -> Result<Self, HeaderError> {
        let candidates = DELIMITERS.iter().flat_map(|&delimiter| {
            let records = create_csv_reader(prefix, delimiter).into_byte_records();
            let records = records.map_while(Result::ok).take(HEADER_SEARCH_RECORDS);
            records.map(move |record| (delimiter, record))
        });
        let find_indices = |record: &ByteRecord, name: &str| {
            let has_name =
                |&index: &usize| record[index].trim_ascii().eq_ignore_ascii_case(name.as_bytes());
            Vec::from_iter((0..record.len()).filter(has_name))
        };
        let count_known_columns = |record: &ByteRecord| {
            COLUMNS.iter().filter(|(name, _)| !find_indices(record, name).is_empty()).count()
        };
        let (delimiter, header) = (candidates
            .max_by_key(|(_, record)| count_known_columns(record)))
        .filter(|(_, record)| !find_indices(record, "solver").is_empty())
        .ok_or(HeaderError::NotFound)?;
        let column_indices =
            COLUMNS.iter().map(|(name, _)| match find_indices(&header, name)[..] {
                [index] => Ok(Some(index)),
                [] if OPTIONAL_COLUMNS.contains(name) => Ok(None),
                [] => Err(HeaderError::MissingColumn(name)),
                _ => Err(HeaderError::DuplicateColumn(name)),
            });
        Ok(Self { delimiter, column_indices: column_indices.collect::<Result<_, _>>()?, header })
    }

    /// Returns the index in the header of the required `column`.
    fn get_column_index(&self, column: &str) -> usize {
        let position = COLUMNS.iter().position(|(name, _)| *name == column);
        position.and_then(|position| self.column_indices[position]).expect("a required column")
    }

    fn parse_record(&self, record: &ByteRecord) -> Result<(Row, RunPosition), RowError> {
        let cells = self.normalize_record(record)?;
        let convert_error = |error: csv::Error| match error.kind() {
            csv::ErrorKind::Deserialize { err, .. } => match err.field().map(|n| n as usize) {
                Some(index) => {
                    RowError::OutOfRange { column: COLUMNS[index].0, value: cells[index].into() }
                }
                None => RowError::Deserialize(err.to_string()),
            },
            _ => RowError::Deserialize(error.to_string()),
        };
        let (row, position): (Row, RunPosition) = cells.deserialize(None).map_err(convert_error)?;
        for (column, number, count) in [
            ("search", position.search_number, position.search_count),
            ("shard", position.shard_number, position.shard_count),
        ] {
            if !(1..=count).contains(&number) {
                return Err(RowError::InvalidIndex { column, number, count });
            }
        }
        // In format 1, a row has a `visits` value if and only if its instance is a maze.
        let domain = if row.visits.is_some() { DomainKind::Maze } else { DomainKind::Tiles };
        Ok((Row { run_search_count: position.search_count, domain, ..row }, position))
    }

    /// Returns the cells of `record` in canonical form and in the order of [`COLUMNS`].
    fn normalize_record(&self, record: &ByteRecord) -> Result<StringRecord, RowError> {
        let Self { delimiter, header, column_indices } = self;
        if column_indices.iter().flatten().any(|&index| index >= record.len()) {
            let (cell_count, column_count) = (record.len(), header.len());
            return Err(RowError::MissingCells { cell_count, column_count });
        }
        // `seconds` almost always has a fraction, so it shows the decimal separator.
        let seconds_cell = &record[self.get_column_index("seconds")];
        let decimal_separator = match seconds_cell.iter().rfind(|byte| b".,".contains(byte)) {
            Some(&separator) => char::from(separator),
            None if *delimiter == b';' => ',',
            None => '.',
        };
        let mut cells = StringRecord::with_capacity(TYPICAL_ROW_BYTES, COLUMNS.len());
        for (&(column, column_type), &index) in COLUMNS.iter().zip(column_indices) {
            let Some(index) = index else {
                cells.push_field("");
                continue;
            };
            // If the header cell is padded with spaces, those around the values are padding too.
            let column_type = match column_type {
                ColumnType::Text if header[index] != *header[index].trim_ascii() => {
                    ColumnType::Identifier
                }
                _ => column_type,
            };
            let cell = String::from_utf8_lossy(&record[index]);
            let normalized = column_type.normalize_cell(&cell, decimal_separator);
            cells.push_field(&normalized.map_err(|expected| RowError::InvalidValue {
                column,
                value: cell.to_string(),
                expected,
            })?);
        }
        Ok(cells)
    }
}

fn create_csv_reader<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text)
}

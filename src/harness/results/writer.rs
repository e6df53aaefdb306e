//! The results writer. It appends complete rows to `results.csv`, and sorts them when the run ends.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::columns::COLUMNS;
use super::row::{Row, RunPosition, TYPICAL_ROW_BYTES};
use crate::harness::file_error::FileError;
use crate::util::atomic_file::AtomicFile;

/// The minimum time between two `fsync` calls. A written row survives the termination of the process;
/// surviving a power failure takes an `fsync`, which is too slow to do for every row.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

/// The results file of a run in progress. It is valid CSV whenever the process is terminated.
#[derive(Debug)]
pub(in crate::harness) struct ResultsWriter {
    path: PathBuf,
    file: File,
    file_length: u64,
    last_sync_time: Instant,
    /// The byte range of each row, by `search_number`: the search's position in the run, from 1. The rows themselves are not kept in memory.
    row_ranges: BTreeMap<usize, Range<u64>>,
}

impl ResultsWriter {
    /// Writes the header and `rows` to a temporary file, which replaces `path` when the returned
    /// [`AtomicFile`] is committed.
    pub fn create_staged<'a>(
        path: &Path,
        rows: impl Iterator<Item = (&'a Row, &'a RunPosition)>,
    ) -> Result<(Self, AtomicFile), FileError> {
        let write_file = || -> io::Result<_> {
            let staged_file = AtomicFile::create(path)?;
            let mut output = BufWriter::new(staged_file.file().try_clone()?);
            let (mut file_length, mut row_ranges) = (write_header(&mut output)?, BTreeMap::new());
            for (row, position) in rows {
                let (line, start) = (encode_record((row, position))?, file_length);
                output.write_all(&line)?;
                file_length += line.len() as u64;
                row_ranges.insert(position.search_number, start..file_length);
            }
            let (path, file, last_sync_time) =
                (path.to_owned(), output.into_inner()?, Instant::now());
            Ok((Self { path, file, file_length, last_sync_time, row_ranges }, staged_file))
        };
        write_file().map_err(|error| FileError::writing(path, error))
    }

    /// Returns the search numbers of the written rows, in ascending order.
    pub fn list_search_numbers(&self) -> Vec<usize> {
        self.row_ranges.keys().copied().collect()
    }

    pub fn row_count(&self) -> usize {
        self.row_ranges.len()
    }

    /// Writes `row` without buffering. If that fails, the file keeps its previous contents.
    pub fn append_row(&mut self, row: &Row, position: &RunPosition) -> Result<(), FileError> {
        let convert_error = |error| FileError::writing(&self.path, error);
        let (line, start) =
            (encode_record((row, position)).map_err(convert_error)?, self.file_length);
        if let Err(error) = self.file.write_all(&line) {
            // A full disk may have accepted part of the line.
            self.file.set_len(start).and_then(|()| self.file.seek(SeekFrom::End(0))).ok();
            return Err(convert_error(error));
        }
        self.file_length += line.len() as u64;
        self.row_ranges.insert(position.search_number, start..self.file_length);
        if self.last_sync_time.elapsed() >= SYNC_INTERVAL {
            self.file.sync_data().map_err(convert_error)?;
            self.last_sync_time = Instant::now();
        }
        Ok(())
    }

    /// Sorts the rows by search number and waits until the file is on disk.
    pub fn finish(self) -> Result<(), FileError> {
        let result = if self.row_ranges.values().is_sorted_by_key(|range| range.start) {
            self.file.sync_data()
        } else {
            let sorted_file = self.write_sorted_copy();
            // Windows cannot replace an open file.
            drop(self.file);
            sorted_file.and_then(AtomicFile::commit).map(drop)
        };
        result.map_err(|error| FileError::writing(&self.path, error))
    }

    fn write_sorted_copy(&self) -> io::Result<AtomicFile> {
        let sorted_file = AtomicFile::create(&self.path)?;
        let mut input = BufReader::new(File::open(&self.path)?);
        let mut output = BufWriter::new(sorted_file.file());
        write_header(&mut output)?;
        let (mut offset, mut line) = (0, Vec::new());
        for range in self.row_ranges.values() {
            // Searches finish almost in order, so most seeks stay within the buffer.
            input.seek_relative(range.start as i64 - offset as i64)?;
            line.resize((range.end - range.start) as usize, 0);
            input.read_exact(&mut line)?;
            output.write_all(&line)?;
            offset = range.end;
        }
        output.into_inner()?;
        sorted_file.sync_data()
    }
}

/// Writes the header line and returns its length in bytes.
fn write_header(output: &mut impl Write) -> io::Result<u64> {
    let line = encode_record(COLUMNS.map(|(name, _)| name).as_slice())?;
    output.write_all(&line).map(|()| line.len() as u64)
}

/// Serializes `record` as one CSV line.
fn encode_record(record: impl Serialize) -> io::Result<Vec<u8>> {
    let mut builder = csv::WriterBuilder::new();
    let mut csv_writer =
        builder.has_headers(false).buffer_capacity(TYPICAL_ROW_BYTES).from_writer(Vec::new());
    csv_writer.serialize(record)?;
    csv_writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::api::DomainKind;
    use crate::harness::results::reader::ResultsReader;

    /// All values are distinct, so that a mismatch between the header and the structs is detected.
    const LINE: &str = "s,'=d,b,v,\"é,\"\"n\"\"\nb\",1,2,a,h,solved,3,true,4,5,6,7,8,9,0.5,g,10,11,\
        0.25,0.75,12,16.5,17,0.125,13,500,14,15,run-0123456789abcdef\n";

    fn prepend_header(lines: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        write_header(&mut text).unwrap();
        [&text, lines].concat()
    }

    fn deserialize_by_column_name<T: serde::de::DeserializeOwned>() -> T {
        let text = prepend_header(LINE.as_bytes());
        csv::Reader::from_reader(&*text).deserialize().next().unwrap().unwrap()
    }

    #[test]
    fn rows_round_trip_and_are_sorted_by_search_number() {
        let (row, position): (Row, RunPosition) =
            (deserialize_by_column_name(), deserialize_by_column_name());
        assert_eq!(encode_record((&row, &position)).unwrap(), LINE.as_bytes());

        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("results.csv");
        let (mut writer, staged_file) =
            ResultsWriter::create_staged(&path, std::iter::empty()).unwrap();
        staged_file.commit().unwrap();
        let create_row =
            |case| Row { case, run_search_count: 500, domain: DomainKind::Maze, ..row.clone() };
        // 211 is coprime to 500, so this is a permutation of `1..=500`.
        for search_number in (0..500).map(|step| step * 211 % 500 + 1) {
            let position = RunPosition { search_number, ..position };
            writer.append_row(&create_row(search_number), &position).unwrap();
        }
        writer.finish().unwrap();
        let rows = ResultsReader::open(&path).unwrap().map(Result::unwrap);
        assert!(rows.eq((1..=500).map(create_row)));
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
    }

    #[test]
    fn last_row_truncated_at_any_byte_is_skipped() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("results.csv");
        for length in 1..LINE.len() {
            let lines = [LINE.as_bytes(), &LINE.as_bytes()[..length]].concat();
            fs::write(&path, prepend_header(&lines)).unwrap();
            let mut reader = ResultsReader::open(&path).unwrap();
            let row_count = reader.by_ref().collect::<Result<Vec<_>, _>>().unwrap().len();
            let expected = if length < LINE.len() - 1 { (1, true) } else { (2, false) };
            assert_eq!((row_count, reader.is_truncated()), expected, "{length}");
        }
    }
}

//! The union of the results files of one run's shards.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::error::{ResultsError, RowConflict};
use super::name_check::{NameSource, check_names};
use super::reader::ResultsReader;
use super::row::{Row, RunPosition};
use crate::harness::manifest::{MANIFEST_FILE_NAME, Manifest};

/// The rows of one run, without duplicates and sorted by search number.
#[derive(Debug, Default)]
pub(in crate::harness) struct MergedResults {
    paths: Vec<PathBuf>,
    /// Keyed by search number. Boxed, because B-tree nodes filled in order stay half empty.
    entries: BTreeMap<usize, Box<MergedRow>>,
    /// The files whose last row is truncated. That row is skipped.
    pub truncated_paths: Vec<PathBuf>,
}

#[derive(Debug)]
struct MergedRow {
    row: Row,
    position: RunPosition,
    /// The index in `paths` of the row's file.
    file_index: usize,
}

impl MergedResults {
    /// Reads the files at `paths`. Fails if they have rows of two runs, or two rows of one search.
    pub fn read(paths: &[PathBuf]) -> Result<Self, ResultsError> {
        let mut merged = Self { paths: paths.to_vec(), ..Self::default() };
        for (file_index, path) in paths.iter().enumerate() {
            let mut reader = ResultsReader::open(path)?;
            while let Some((row, position)) = reader.read_row()? {
                let entry = Box::new(MergedRow { row, position, file_index });
                if let Some(source) = merged.find_row_conflict(&entry) {
                    return Err(ResultsError::Conflict { path: path.clone(), source });
                }
                merged.entries.insert(position.search_number, entry);
            }
            merged.truncated_paths.extend(reader.is_truncated().then(|| path.clone()));
        }
        Ok(merged)
    }

    fn find_row_conflict(&self, entry: &MergedRow) -> Option<RowConflict> {
        let MergedRow { row, position, file_index } = entry;
        let get_path = |entry: &MergedRow| self.paths[entry.file_index].clone();
        let first = self.entries.values().next()?;
        if position.run_digest != first.position.run_digest {
            return Some(RowConflict::DifferentRun { other_path: get_path(first) });
        }
        for (column, count, other_count) in [
            ("shards", position.shard_count, first.position.shard_count),
            ("searches", position.search_count, first.position.search_count),
        ] {
            if count != other_count {
                let other_path = get_path(first);
                return Some(RowConflict::DifferentCount {
                    column,
                    count,
                    other_count,
                    other_path,
                });
            }
        }
        let duplicate = self.entries.get(&position.search_number)?;
        let other_path = get_path(duplicate);
        Some(if duplicate.file_index == *file_index {
            RowConflict::DuplicateSearch { solver: row.solver.clone(), instance_number: row.case }
        } else if position.shard_count == 1 {
            RowConflict::DuplicateRun { other_path }
        } else {
            RowConflict::DuplicateShard { shard_number: position.shard_number, other_path }
        })
    }

    /// Returns, for each input file, the path and contents of the manifest in its directory. The
    /// value is `None` if the manifest is missing, is invalid or belongs to another run.
    pub fn read_manifests(&self) -> Vec<Option<(PathBuf, Manifest)>> {
        let read_manifest = |results_path: &PathBuf| {
            let path = results_path.with_file_name(MANIFEST_FILE_NAME);
            let manifest = Manifest::read(&path).ok()??;
            (manifest.digest == self.first_position()?.run_digest).then_some((path, manifest))
        };
        self.paths.iter().map(read_manifest).collect()
    }

    /// Overwrites the suite and difficulty names, which a spreadsheet may have changed, with those
    /// in `manifests`, the result of [`Self::read_manifests`]. Returns the number of changed rows.
    ///
    /// Fails if the names of rows without a manifest appear to have been changed.
    pub fn restore_names(
        &mut self,
        manifests: &[Option<(PathBuf, Manifest)>],
    ) -> Result<usize, ResultsError> {
        let (mut changed_count, mut sources) = (0, Vec::new());
        for MergedRow { row, position, file_index } in self.entries.values_mut().map(Box::as_mut) {
            let range = (manifests[*file_index].as_ref())
                .and_then(|(_, manifest)| manifest.find_difficulty_range(row.case));
            if let Some(range) = range
                && (&range.suite, &range.difficulty) != (&row.suite, &row.difficulty)
            {
                (row.suite, row.difficulty) = (range.suite.clone(), range.difficulty.clone());
                changed_count += 1;
            }
            let (path, is_verified) = (&self.paths[*file_index], range.is_some());
            sources.push(NameSource {
                row,
                shard_number: position.shard_number,
                path,
                is_verified,
            });
        }
        check_names(&sources).map(|()| changed_count)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Row, &RunPosition)> {
        self.entries.values().map(|entry| (&entry.row, &entry.position))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&mut Row, &RunPosition)> {
        self.entries.values_mut().map(|entry| (&mut entry.row, &entry.position))
    }

    pub fn into_rows(self) -> impl Iterator<Item = Row> {
        self.entries.into_values().map(|entry| entry.row)
    }

    /// Returns the position of the first row. All rows have its run digest and counts.
    pub fn first_position(&self) -> Option<RunPosition> {
        self.entries.values().next().map(|entry| entry.position)
    }

    /// Returns the numbers of the shards that have instances but no row here, in ascending order.
    pub fn list_missing_shards(&self) -> impl Iterator<Item = usize> + use<> {
        let present_shards =
            BTreeSet::from_iter(self.iter().map(|(_, position)| position.shard_number));
        let shard_count = self.first_position().map_or(0, |position| position.shard_count);
        (1..=shard_count).filter(move |number| !present_shards.contains(number))
    }
}

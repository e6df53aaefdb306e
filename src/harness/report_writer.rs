//! The interface that the harness calls to write a report, without depending on its formats.

use std::path::{Path, PathBuf};

use super::file_error::FileError;
use super::results::error::ResultsError;
use super::results::row::Row;

/// Derives a report from the rows of a run. `tilestar::report::StandardReport` writes the charts,
/// tables and web page of `tilestar bench`; `()` writes nothing.
pub trait ReportWriter {
    /// The value that [`Self::write_report`] computes from the rows.
    type Summary;

    /// Returns the name of every file that [`Self::write_report`] writes.
    fn list_file_names(&self) -> Vec<String>;

    /// Returns the names of the report files in `directory` that differ from what was written.
    fn list_modified_files(&self, directory: &Path) -> Result<Vec<String>, FileError>;

    /// Returns whether `directory` has a report without checksums, in which edits cannot be detected.
    fn has_unverifiable_report(&self, directory: &Path) -> Result<bool, FileError>;

    /// Writes the report of `rows`, which are sorted by search number, into `directory`.
    /// `manifest_paths` are the `run.json` files of the rows' shards.
    fn write_report(
        &self,
        rows: impl Iterator<Item = Result<Row, ResultsError>>,
        manifest_paths: &[PathBuf],
        directory: &Path,
    ) -> Result<Self::Summary, ResultsError>;
}

impl ReportWriter for () {
    type Summary = ();

    fn list_file_names(&self) -> Vec<String> {
        Vec::new()
    }

    fn list_modified_files(&self, _: &Path) -> Result<Vec<String>, FileError> {
        Ok(Vec::new())
    }

    fn has_unverifiable_report(&self, _: &Path) -> Result<bool, FileError> {
        Ok(false)
    }

    fn write_report(
        &self,
        _: impl Iterator<Item = Result<Row, ResultsError>>,
        _: &[PathBuf],
        _: &Path,
    ) -> Result<(), ResultsError> {
        Ok(())
    }
}

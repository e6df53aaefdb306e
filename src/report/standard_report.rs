//! Connects the report to the harness's entry points.

use std::path::{Path, PathBuf};

use super::checksums::Checksums;
use super::files::{list_file_names, write_files};
use super::summary::Summary;
use crate::harness::{FileError, ReportWriter, ResultsError, Row};

/// A file that the report of every version of tilestar has.
const MARKER_FILE_NAME: &str = "coverage.csv";

/// The charts, tables and web page of `tilestar bench`, as an argument for
/// [`run_experiment`](crate::harness::run_experiment) and
/// [`merge_results`](crate::harness::merge_results).
///
/// ```
/// use tilestar::harness::{ExperimentConfig, RunOptions, run_experiment};
/// use tilestar::report::StandardReport;
///
/// let directory = tempfile::tempdir()?;
/// let config = ExperimentConfig { solvers: vec!["manhattan".into()], ..Default::default() };
/// let options = RunOptions { output_directory: Some(directory.path().into()), ..Default::default() };
/// let outcome = run_experiment(&config.load_experiment()?, &options, &StandardReport, &|_| ())?;
/// assert!(outcome.directory.join("report.html").is_file());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct StandardReport;

impl ReportWriter for StandardReport {
    type Summary = Summary;

    fn list_file_names(&self) -> Vec<String> {
        list_file_names().collect()
    }

    fn list_modified_files(&self, directory: &Path) -> Result<Vec<String>, FileError> {
        let checksums = Checksums::read(directory)?;
        Ok(list_file_names().filter(|name| checksums.is_modified(name)).collect())
    }

    fn has_unverifiable_report(&self, directory: &Path) -> Result<bool, FileError> {
        Ok(Checksums::read(directory)?.is_empty() && directory.join(MARKER_FILE_NAME).exists())
    }

    fn write_report(
        &self,
        rows: impl Iterator<Item = Result<Row, ResultsError>>,
        manifest_paths: &[PathBuf],
        directory: &Path,
    ) -> Result<Summary, ResultsError> {
        let summary = rows.collect::<Result<_, _>>()?;
        write_files(&summary, manifest_paths, directory)?;
        Ok(summary)
    }
}

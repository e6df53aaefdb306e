//! The entry point that merges the results of a run's shards and writes their report.

use std::path::PathBuf;

use super::contradictions::Contradictions;
use super::event::{EventCallback, RunEvent};
use super::report_writer::ReportWriter;
use super::results::RESULTS_FILE_NAME;
use super::results::merge::MergedResults;
use super::results::reader::ResultsReader;
use super::run_directory::{RunDirectory, check_replaceable};
use super::run_error::RunError;
use crate::util::file_identity::is_same_file;

/// The maximum length of [`MergeOutcome::missing_shards`]. A file may state any shard count.
const MAX_LISTED_SHARD_COUNT: usize = 50;

/// The inputs and output of [`merge_results`].
#[derive(Clone, Debug)]
pub struct MergeOptions {
    /// Results files, or run directories that contain one.
    pub input_paths: Vec<PathBuf>,
    /// The directory for the merged `results.csv` and the report. It is created if necessary.
    pub output_directory: PathBuf,
    /// Whether to replace files that were edited or that tilestar did not write.
    pub force: bool,
}

/// The result of [`merge_results`].
#[derive(Debug)]
pub struct MergeOutcome<S> {
    /// The value that the report writer returned.
    pub summary: S,
    /// The instances whose known length is disproved.
    pub contradictions: Contradictions,
    /// The number of merged rows.
    pub row_count: usize,
    /// The number of searches in the complete run.
    pub search_count: usize,
    /// The input files whose last row is truncated. That row is skipped.
    pub truncated_paths: Vec<PathBuf>,
    /// The numbers of the first 50 shards that have instances but no row.
    pub missing_shards: Vec<usize>,
    /// Whether more shards are missing than `missing_shards` lists.
    pub has_more_missing_shards: bool,
}

/// Merges the results files of one run into the output directory, and writes their report there with
/// `report_writer`. If the only input is that directory's own `results.csv`, it is not rewritten.
pub fn merge_results<W: ReportWriter>(
    options: &MergeOptions,
    report_writer: &W,
    on_event: EventCallback,
) -> Result<MergeOutcome<W::Summary>, RunError> {
    let resolve_path =
        |path: &PathBuf| if path.is_dir() { path.join(RESULTS_FILE_NAME) } else { path.clone() };
    let input_paths = Vec::from_iter(options.input_paths.iter().map(resolve_path));
    let mut results = MergedResults::read(&input_paths)?;
    let search_count = results.first_position().ok_or(RunError::NoResults)?.search_count;
    let manifests = results.read_manifests();
    if let changed_count @ 1.. = results.restore_names(&manifests)? {
        on_event(RunEvent::NamesRestored(changed_count));
    }
    let manifest_paths = Vec::from_iter(manifests.into_iter().flatten().map(|(path, _)| path));

    let directory = RunDirectory::open(options.output_directory.clone(), report_writer, on_event)?;
    check_replaceable(directory.list_report_files(), &input_paths)?;
    let results_path = directory.results_path();
    let is_in_place = matches!(&input_paths[..], [path] if is_same_file(path, &results_path));
    if !is_in_place && directory.manifest_path().exists() {
        return Err(RunError::ContainsRun { directory: directory.path });
    }
    if !options.force {
        directory.check_report_unmodified()?;
        if results_path.exists() && ResultsReader::open(&results_path).is_err() {
            let file_names = vec![RESULTS_FILE_NAME.to_owned()];
            return Err(RunError::ModifiedFiles { directory: directory.path, file_names });
        }
    }

    on_event(RunEvent::WritingStarted);
    if !is_in_place {
        directory.replace_results(&results)?;
    }
    if !options.force {
        directory.back_up_modified_files()?;
    }
    let mut contradictions = Contradictions::default();
    results.iter().for_each(|(row, _)| contradictions.check_row(row));
    let mut missing_shards = results.list_missing_shards();
    let (row_count, truncated_paths) = (results.iter().len(), results.truncated_paths.clone());
    let rows = results.into_rows().map(Ok);
    Ok(MergeOutcome {
        summary: report_writer.write_report(rows, &manifest_paths, &directory.path)?,
        contradictions,
        row_count,
        search_count,
        truncated_paths,
        missing_shards: missing_shards.by_ref().take(MAX_LISTED_SHARD_COUNT).collect(),
        has_more_missing_shards: missing_shards.next().is_some(),
    })
}

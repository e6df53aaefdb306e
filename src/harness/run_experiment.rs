//! The entry point that starts or resumes an experiment in a run directory and writes its report.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use super::contradictions::Contradictions;
use super::event::{EventCallback, RunEvent};
use super::experiment::{Experiment, is_interrupted};
use super::file_error::FileError;
use super::manifest::{Invocation, Manifest};
use super::report_writer::ReportWriter;
use super::results::error::ResultsError;
use super::results::merge::MergedResults;
use super::results::reader::ResultsReader;
use super::results::writer::ResultsWriter;
use super::run_directory::{RunDirectory, check_replaceable, create_dated_directory};
use super::run_error::RunError;
use crate::search::{Cores, Limits};

/// The time limit of each search if [`RunOptions::limits`] has none.
pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

/// The limits and output of [`run_experiment`].
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    /// The limits of each search. Setting their interrupt flag ends the run early.
    pub limits: Limits,
    /// The run directory. The default is a new directory in `reports/`, named after the start time.
    pub output_directory: Option<PathBuf>,
    /// Whether to keep the rows in the directory and run only the missing searches.
    pub resume: bool,
    /// Whether to replace an existing run or, with `resume`, only edited report files.
    pub force: bool,
    /// The threads that build pattern databases before the searches start.
    pub pdb_cores: Cores,
    /// The command line to record in the manifest.
    pub command: Vec<String>,
}

/// The result of [`run_experiment`].
#[derive(Debug)]
pub struct RunOutcome<S> {
    /// The run directory.
    pub directory: PathBuf,
    /// The value that the report writer returned, or `None` if there is no row.
    pub summary: Option<S>,
    /// The instances whose known length is disproved.
    pub contradictions: Contradictions,
    /// The number of searches in the shard.
    pub search_count: usize,
    /// The number of rows in `results.csv`. It is less than `search_count` after an interrupt.
    pub row_count: usize,
    /// The number of those rows that earlier invocations wrote.
    pub resumed_count: usize,
    /// The wall-clock time of this invocation's searches.
    pub elapsed: Duration,
}

/// Runs `experiment` on the current rayon pool, one search per thread. Writes `run.json`,
/// `results.csv` and the report of `report_writer` into the run directory.
///
/// ```
/// use tilestar::harness::{ExperimentConfig, RunOptions, run_experiment};
///
/// let directory = tempfile::tempdir()?;
/// let experiment = ExperimentConfig::default().load_experiment()?;
/// let options = RunOptions { output_directory: Some(directory.path().into()), ..Default::default() };
/// let outcome = run_experiment(&experiment, &options, &(), &|_event| ())?;
/// assert_eq!((outcome.row_count, outcome.contradictions.instance_count), (6 * 4, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn run_experiment<W: ReportWriter>(
    experiment: &Experiment,
    options: &RunOptions,
    report_writer: &W,
    on_event: EventCallback,
) -> Result<RunOutcome<W::Summary>, RunError> {
    let start_time = SystemTime::now();
    let time_limit = options.limits.time.unwrap_or(DEFAULT_TIME_LIMIT);
    let limits = Limits { time: Some(time_limit), ..options.limits.clone() };
    let path = (options.output_directory.clone())
        .map_or_else(|| create_dated_directory(start_time), Ok)?;
    let directory = RunDirectory::open(path, report_writer, on_event)?;
    check_replaceable(directory.list_run_files(), experiment.input_paths())?;
    let is_resumed = options.resume && directory.has_run();
    let stored_run =
        is_resumed.then(|| read_stored_run(experiment, &limits, &directory)).transpose()?;
    match (options.force, is_resumed) {
        (true, _) => {}
        (false, true) => directory.check_report_unmodified()?,
        (false, false) => directory.check_unused()?,
    }
    let pdbs = experiment.load_pdbs(&options.pdb_cores, &limits, on_event)?;
    if is_interrupted(&limits) {
        return Err(RunError::Interrupted);
    }

    on_event(RunEvent::WritingStarted);
    let invocation = Invocation::new(&options.command, start_time, &limits, pdbs);
    let writer = start_writing(experiment, &limits, &directory, stored_run, invocation)?;
    if !options.force {
        directory.back_up_modified_files()?;
    }
    directory.remove_report()?;

    let (resumed_count, search_count) = (writer.row_count(), experiment.count_searches());
    on_event(RunEvent::SearchesStarted { resumed_count, search_count });
    let search_start = Instant::now();
    let result = experiment.run_jobs(&limits, writer, on_event);
    let elapsed = search_start.elapsed();
    on_event(RunEvent::SearchesEnded);
    let row_count = result?;

    let (mut summary, mut contradictions) = (None, Contradictions::default());
    if row_count > 0 {
        // The user may have created files with the report's names during the run.
        directory.back_up_modified_files()?;
        let mut rows = ResultsReader::open(&directory.results_path())?
            .inspect(|row| row.iter().for_each(|row| contradictions.check_row(row)));
        let manifest_paths = [directory.manifest_path()];
        summary = Some(report_writer.write_report(&mut rows, &manifest_paths, &directory.path)?);
        // Checks the rows that the report writer did not consume.
        rows.try_for_each(|row| row.map(drop))?;
    }
    let directory = directory.path;
    Ok(RunOutcome {
        directory,
        summary,
        contradictions,
        search_count,
        row_count,
        resumed_count,
        elapsed,
    })
}

/// The files of a run that is being resumed. Either may be missing.
struct StoredRun {
    manifest: Option<Manifest>,
    results: MergedResults,
}

/// Reads the run in `directory`. Fails unless it is a run of `experiment` with the same `limits`.
fn read_stored_run(
    experiment: &Experiment,
    limits: &Limits,
    directory: &RunDirectory<impl ReportWriter>,
) -> Result<StoredRun, RunError> {
    let (settings, shard) = (experiment.build_settings(limits), experiment.shard());
    let manifest = Manifest::read(&directory.manifest_path())?;
    if let Some(manifest) = &manifest
        && (manifest.digest, manifest.shard) != (settings.compute_digest(), shard)
    {
        return Err(RunError::SettingsChanged {
            path: directory.manifest_path(),
            settings: manifest.list_changed_settings(&settings, shard),
            command: manifest.command.clone(),
        });
    }
    let path = directory.results_path();
    let mut results = MergedResults::read(path.exists().then(|| path.clone()).as_slice())?;
    (experiment.restore_rows(&mut results, limits))
        .map_err(|source| ResultsError::Conflict { path, source })?;
    Ok(StoredRun { manifest, results })
}

/// Records `invocation` in the manifest, and returns the writer of a results file that has the rows
/// of `stored_run`. Existing files are replaced only after both new ones have been written.
fn start_writing(
    experiment: &Experiment,
    limits: &Limits,
    directory: &RunDirectory<impl ReportWriter>,
    mut stored_run: Option<StoredRun>,
    invocation: Invocation,
) -> Result<ResultsWriter, FileError> {
    let manifest = match stored_run.as_mut().and_then(|run| run.manifest.take()) {
        Some(mut manifest) => {
            manifest.resumed.push(invocation);
            manifest
        }
        None => {
            let (settings, ranges) =
                (experiment.build_settings(limits), experiment.list_difficulty_ranges());
            Manifest::new(settings, experiment.shard(), ranges, invocation)
        }
    };
    let manifest_path = directory.manifest_path();
    let staged_manifest = manifest.write_staged(&manifest_path)?;
    let writer = match stored_run {
        Some(run) => directory.replace_results(&run.results)?,
        None => {
            let path = directory.results_path();
            let (writer, staged_results) = ResultsWriter::create_staged(&path, std::iter::empty())?;
            staged_results.commit().map_err(|error| FileError::writing(&path, error))?;
            writer
        }
    };
    staged_manifest.commit().map_err(|error| FileError::writing(&manifest_path, error))?;
    Ok(writer)
}

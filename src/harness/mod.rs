//! The benchmark harness: runs solvers over suites, and stores and merges their results.
//!
//! | item | responsibility |
//! |---|---|
//! | [`ExperimentConfig`] | suite names and solver strings, with their defaults |
//! | [`Experiment`], [`Shard`] | the solvers × instances matrix, and the part that one process runs |
//! | [`run_experiment()`] | starts or resumes an experiment in a run directory |
//! | [`merge_results()`] | merges the results of a run's shards |
//! | [`RunEvent`] | the progress of both entry points |
//! | [`ReportWriter`] | derives a report from the results; `tilestar::report` implements it |
//! | [`Row`], [`ResultsReader`] | one line of `results.csv`, and an iterator over a file of them |

mod contradictions;
mod event;
mod experiment;
mod experiment_config;
mod file_error;
mod job;
mod manifest;
mod manifest_metadata;
mod merge_results;
mod report_writer;
mod results;
mod run_digest;
mod run_directory;
mod run_error;
mod run_experiment;
mod runners;
mod shard;

pub use contradictions::Contradictions;
pub use event::{EventCallback, RunEvent};
pub use experiment::Experiment;
pub use experiment_config::{DEFAULT_SUITE, ExperimentConfig, ExperimentError};
pub use file_error::FileError;
pub use manifest::{
    MANIFEST_FILE_NAME, Machine, ManifestLimits, PdbMetadata, SearchLimits, Setting,
};
pub use manifest_metadata::{ManifestMetadata, read_manifest_metadata};
pub use merge_results::{MergeOptions, MergeOutcome, merge_results};
pub use report_writer::ReportWriter;
pub use results::RESULTS_FILE_NAME;
pub use results::error::{HeaderError, NameChange, ResultsError, RowConflict, RowError};
pub use results::reader::ResultsReader;
pub use results::row::Row;
pub use run_error::RunError;
pub use run_experiment::{DEFAULT_TIME_LIMIT, RunOptions, RunOutcome, run_experiment};
pub use shard::{Shard, ShardError};

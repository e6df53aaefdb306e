//! Progress notifications of running an experiment and of merging results.

use std::path::Path;

use super::results::row::Row;
use crate::search::PdbEvent;

/// A callback that receives each [`RunEvent`], possibly on several threads at once.
pub type EventCallback<'a> = &'a (dyn Fn(RunEvent) + Sync);

/// Progress of [`run_experiment`](super::run_experiment()) or [`merge_results`](super::merge_results()).
#[derive(Clone, Copy)]
pub enum RunEvent<'a> {
    /// A pattern database is being loaded or built.
    Pdb(&'a PdbEvent),
    /// The suite or difficulty names of this many rows were restored from a manifest.
    NamesRestored(usize),
    /// All checks have passed, and files in the output directory are about to change.
    WritingStarted,
    /// The previous `results.csv` had a line that the new one lacks, and was copied to this path.
    ResultsBackedUp(&'a Path),
    /// Report files that may have been edited were moved to this directory.
    ReportBackedUp(&'a Path),
    /// The searches are about to start.
    SearchesStarted {
        /// The number of rows kept from earlier invocations.
        resumed_count: usize,
        /// The number of searches in the shard.
        search_count: usize,
    },
    /// A search finished, and this row was written.
    RowWritten(&'a Row),
    /// No more searches will run.
    SearchesEnded,
}

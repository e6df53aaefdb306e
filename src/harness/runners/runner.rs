//! The interface between an experiment and a domain.

use std::fmt::Debug;

use crate::api::SearchRecord;
use crate::harness::event::EventCallback;
use crate::harness::job::Job;
use crate::harness::manifest::{PdbMetadata, SuiteMetadata};
use crate::harness::results::row::Row;
use crate::search::{Cores, Limits};
use crate::tiles::TableError;

/// Runs the search of a job once. Each thread has its own worker, which may keep state between jobs.
pub(in crate::harness) type Worker<'a> = Box<dyn FnMut(Job) -> SearchRecord + 'a>;

/// The suites and solvers of one domain, addressed by the indices in a [`Job`].
pub(in crate::harness) trait Runner: Debug + Send + Sync {
    /// Returns the metadata of each suite. A digest depends only on the instances, and not on the
    /// formatting of their file or on the machine.
    fn describe_suites(&self) -> Vec<SuiteMetadata>;

    fn get_difficulty(&self, job: Job) -> &str;

    /// Sets the fields of `row` that describe the instance of `job`, other than `difficulty`.
    fn label_row(&self, job: Job, row: &mut Row);

    /// Loads or builds the pattern databases of every job, so that search times exclude that work.
    fn load_pdbs(
        &self,
        _cores: &Cores,
        _limits: &Limits,
        _on_event: EventCallback,
    ) -> Result<Vec<PdbMetadata>, TableError> {
        Ok(Vec::new())
    }

    /// Performs one-time initialization for `jobs` on the current rayon pool, before any is timed.
    fn warm_up(&self, _jobs: &mut dyn Iterator<Item = Job>, _limits: &Limits) {}

    fn create_worker<'a>(&'a self, limits: &'a Limits) -> Worker<'a>;
}

//! Errors of running an experiment and of merging results.

use std::io;
use std::path::PathBuf;

use super::file_error::FileError;
use super::manifest::Setting;
use super::results::error::ResultsError;
use crate::tiles::TableError;
use crate::util::file_identity::InputConflict;

/// The error of [`run_experiment`](super::run_experiment()) or [`merge_results`](super::merge_results()).
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the documentation of each variant names its fields")]
pub enum RunError {
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// A results file is invalid.
    #[error(transparent)]
    Results(#[from] ResultsError),
    /// A pattern database could not be loaded or built.
    #[error(transparent)]
    Pdb(#[from] TableError),
    /// An output file is also an input.
    #[error(transparent)]
    OutputIsInput(#[from] InputConflict),
    /// The directory `path` could not be created.
    #[error("cannot create the directory {}", path.display())]
    CreateDirectory { path: PathBuf, source: io::Error },
    /// Another process has locked `directory`.
    #[error("another tilestar process is writing in {}", directory.display())]
    Locked { directory: PathBuf },
    /// The output file `path` is a directory.
    #[error("{} is a directory", path.display())]
    OutputIsDirectory { path: PathBuf },
    /// The output file `path` exists and `force` is not set. `has_run` is whether its directory has
    /// a run that could be resumed.
    #[error("{} exists", path.display())]
    OutputExists { path: PathBuf, has_run: bool },
    /// The files `file_names` in `directory` are not as tilestar wrote them, and `force` is not set.
    #[error(
        "files in {} that were edited or not written by tilestar would be replaced ({})",
        directory.display(),
        file_names.join(", ")
    )]
    ModifiedFiles { directory: PathBuf, file_names: Vec<String> },
    /// The run to resume, started by `command`, has other values of `settings`. If `settings` is
    /// empty, only the digest in the manifest at `path` differs.
    #[error(
        "cannot resume: the run in {} has other settings ({})",
        path.display(),
        Vec::from_iter(settings.iter().map(Setting::to_string)).join(", ")
    )]
    SettingsChanged { path: PathBuf, settings: Vec<Setting>, command: Vec<String> },
    /// The output `directory` of a merge has a manifest, and its results are not the only input.
    #[error("{} contains a separate run", directory.display())]
    ContainsRun { directory: PathBuf },
    /// The files to merge have no rows.
    #[error("there are no results: no search has finished")]
    NoResults,
    /// The interrupt flag was set before the run started. No run file was changed.
    #[error("the run was interrupted before it started")]
    Interrupted,
}

//! The output directory of a run or a merge: its lock, overwrite checks and backups.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::event::{EventCallback, RunEvent};
use super::file_error::FileError;
use super::manifest::MANIFEST_FILE_NAME;
use super::report_writer::ReportWriter;
use super::results::RESULTS_FILE_NAME;
use super::results::merge::MergedResults;
use super::results::writer::ResultsWriter;
use super::run_error::RunError;
use crate::util::atomic_file::{AtomicFile, remove_temporary_files};
use crate::util::file_identity::check_not_input;
use crate::util::file_lock::FileLock;

/// The parent of the default output directories.
const DEFAULT_PARENT_DIRECTORY: &str = "reports";
const LOCK_FILE_NAME: &str = ".tilestar.lock";

/// An output directory, locked against other processes.
pub(super) struct RunDirectory<'a, W> {
    pub path: PathBuf,
    report_writer: &'a W,
    on_event: EventCallback<'a>,
    _lock: FileLock,
}

impl<'a, W: ReportWriter> RunDirectory<'a, W> {
    /// Creates the directory `path` if necessary, and locks it.
    pub fn open(
        path: PathBuf,
        report_writer: &'a W,
        on_event: EventCallback<'a>,
    ) -> Result<Self, RunError> {
        create_directory_tree(&path)?;
        let lock = FileLock::try_acquire(&path.join(LOCK_FILE_NAME))
            .map_err(|error| FileError::writing(&path, error))?;
        let Some(lock) = lock else { return Err(RunError::Locked { directory: path }) };
        remove_temporary_files(&path);
        Ok(Self { path, report_writer, on_event, _lock: lock })
    }

    pub fn results_path(&self) -> PathBuf {
        self.path.join(RESULTS_FILE_NAME)
    }

    pub fn manifest_path(&self) -> PathBuf {
        self.path.join(MANIFEST_FILE_NAME)
    }

    pub fn has_run(&self) -> bool {
        self.manifest_path().exists() || self.results_path().exists()
    }

    /// Returns the existing entries that a report would replace.
    pub fn list_report_files(&self) -> impl Iterator<Item = PathBuf> {
        let names = self.report_writer.list_file_names().into_iter();
        names.map(|name| self.path.join(name)).filter(|path| has_entry(path))
    }

    /// Returns the existing entries that a run would replace, including those of its report.
    pub fn list_run_files(&self) -> impl Iterator<Item = PathBuf> {
        let paths = [self.results_path(), self.manifest_path()];
        paths.into_iter().filter(|path| has_entry(path)).chain(self.list_report_files())
    }

    /// Fails if a new run would replace any file.
    pub fn check_unused(&self) -> Result<(), RunError> {
        let Some(path) = self.list_run_files().next() else { return Ok(()) };
        Err(RunError::OutputExists { path, has_run: self.has_run() })
    }

    /// Fails if a report would replace a file that was edited or that tilestar did not write. A
    /// run's report without checksums passes, because [`Self::back_up_modified_files`] preserves it.
    pub fn check_report_unmodified(&self) -> Result<(), RunError> {
        let file_names = self.report_writer.list_modified_files(&self.path)?;
        if file_names.is_empty()
            || self.results_path().exists()
                && self.report_writer.has_unverifiable_report(&self.path)?
        {
            return Ok(());
        }
        Err(RunError::ModifiedFiles { directory: self.path.clone(), file_names })
    }

    /// Moves the report files that may have been edited into a new subdirectory.
    pub fn back_up_modified_files(&self) -> Result<(), RunError> {
        let file_names = self.report_writer.list_modified_files(&self.path)?;
        if file_names.is_empty() {
            return Ok(());
        }
        let backup_directory =
            create_unique_directory(|number| self.path.join(format!("report.old-{number}")))?;
        for name in file_names {
            let backup_path = backup_directory.join(&name);
            fs::rename(self.path.join(name), &backup_path)
                .map_err(|error| FileError::writing(&backup_path, error))?;
        }
        (self.on_event)(RunEvent::ReportBackedUp(&backup_directory));
        Ok(())
    }

    /// Deletes the report, so that a killed run leaves no outdated chart next to new rows.
    pub fn remove_report(&self) -> Result<(), FileError> {
        self.list_report_files().try_for_each(|path| {
            fs::remove_file(&path).map_err(|error| FileError::writing(&path, error))
        })
    }

    /// Replaces `results.csv` with `results`, after backing it up if any of its lines would be lost.
    pub fn replace_results(&self, results: &MergedResults) -> Result<ResultsWriter, FileError> {
        let path = self.results_path();
        let (writer, staged_file) = ResultsWriter::create_staged(&path, results.iter())?;
        let is_truncated = results.truncated_paths.contains(&path);
        let commit_file = || {
            let backup_path = back_up_if_lines_differ(&path, staged_file.file(), is_truncated)?;
            staged_file.sync_data()?.commit().map(|_| backup_path)
        };
        if let Some(backup_path) =
            commit_file().map_err(|error| FileError::writing(&path, error))?
        {
            (self.on_event)(RunEvent::ResultsBackedUp(&backup_path));
        }
        Ok(writer)
    }
}

/// Creates a new directory in [`DEFAULT_PARENT_DIRECTORY`], named after `time` in UTC.
pub(super) fn create_dated_directory(time: SystemTime) -> Result<PathBuf, RunError> {
    let parent = Path::new(DEFAULT_PARENT_DIRECTORY);
    create_directory_tree(parent)?;
    let timestamp = humantime::format_rfc3339_seconds(time).to_string().replace(':', "");
    create_unique_directory(|number| match number {
        1 => parent.join(&timestamp),
        _ => parent.join(format!("{timestamp}-{number}")),
    })
}

/// Fails if one of `output_paths` is an input or a directory, which even `force` does not replace.
pub(super) fn check_replaceable(
    output_paths: impl Iterator<Item = PathBuf>,
    input_paths: &[PathBuf],
) -> Result<(), RunError> {
    for path in output_paths {
        if path.is_dir() {
            return Err(RunError::OutputIsDirectory { path });
        }
        check_not_input(&path, input_paths)?;
    }
    Ok(())
}

fn create_directory_tree(path: &Path) -> Result<(), RunError> {
    fs::create_dir_all(path)
        .map_err(|source| RunError::CreateDirectory { path: path.to_owned(), source })
}

/// Creates the first of `build_path(1)`, `build_path(2)` and so on that does not exist.
fn create_unique_directory(build_path: impl Fn(u64) -> PathBuf) -> Result<PathBuf, RunError> {
    let mut number = 1;
    loop {
        let path = build_path(number);
        match fs::create_dir(&path) {
            Ok(()) => return Ok(path),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(source) => return Err(RunError::CreateDirectory { path, source }),
        }
    }
}

/// Copies `old_path` to an unused path, which is returned, if it has a line that `new_file` lacks.
/// Its last line is ignored if `is_truncated`. Leaves the cursor of `new_file` at the end.
fn back_up_if_lines_differ(
    old_path: &Path,
    mut new_file: &File,
    is_truncated: bool,
) -> io::Result<Option<PathBuf>> {
    if !old_path.try_exists()? {
        return Ok(None);
    }
    let (old_text, mut new_text) = (fs::read(old_path)?, Vec::new());
    new_file.rewind()?;
    new_file.read_to_end(&mut new_text)?;
    let new_lines: HashSet<_> = new_text.split_inclusive(|&byte| byte == b'\n').collect();
    let old_lines = old_text.split_inclusive(|&byte| byte == b'\n');
    if old_lines.rev().skip(is_truncated.into()).all(|line| new_lines.contains(line)) {
        return Ok(None);
    }
    let mut paths = (1..).map(|number| old_path.with_extension(format!("old-{number}.csv")));
    let path = paths.find(|path| !has_entry(path)).expect("the range is unbounded");
    AtomicFile::create(&path)?.with_contents(&old_text)?.sync_data()?.commit()?;
    Ok(Some(path))
}

/// Unlike [`Path::exists`], returns true for a dangling symbolic link.
fn has_entry(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

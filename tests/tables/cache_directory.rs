//! A temporary working directory for the command, with its own pattern database cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::common::command::{CommandOutput, build_command};

/// A 3x4 board, whose small tier builds quickly.
pub const BOARD: &str = "5 9 2 11/10 7 0 4/3 1 8 6";
pub const SOLVE: &str = "solve --tier small --threads 1 --format json";
pub const CACHE_FILE_NAME: &str = "4x3-blank0-small.tilestar-tables";

pub struct CacheDirectory(TempDir);

impl CacheDirectory {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn cache_path(&self) -> PathBuf {
        self.path().join("cache")
    }

    pub fn build_command(&self, line: &str, arguments: &[&str]) -> Command {
        let mut command = build_command(line, arguments);
        command.env("TILESTAR_CACHE_DIR", self.cache_path()).current_dir(self.path());
        command
    }

    pub fn run(&self, line: &str, arguments: &[&str]) -> CommandOutput {
        self.build_command(line, arguments).output().unwrap().into()
    }

    #[track_caller]
    pub fn run_successfully(&self, line: &str) -> CommandOutput {
        let output = self.run(line, &[]);
        assert_eq!(output.code, 0, "{output:?}");
        output
    }

    /// Returns the sorted file names in the cache, excluding the lock file.
    pub fn list_files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.cache_path()).into_iter().flatten();
        let mut names =
            Vec::from_iter(entries.map(|item| item.unwrap().file_name().into_string().unwrap()));
        names.retain(|name| name != "tilestar.lock");
        names.sort();
        names
    }
}

/// Asserts that a run of [`SOLVE`] on [`BOARD`] found the same length as linear conflict, and
/// returns its standard error.
#[track_caller]
pub fn assert_solved(output: CommandOutput) -> String {
    let criterion = tilestar::Criterion::LinearConflict;
    let optimal_length =
        tilestar::Puzzle::new(BOARD.parse().unwrap(), criterion).solve().unwrap().len();
    let record = output.parse_record();
    assert!(
        output.code == 0 && record["length"] == optimal_length && record["optimal"] == true,
        "{output:?}"
    );
    output.stderr
}

//! Runs commands in a temporary directory.
#![allow(dead_code, reason = "each test file uses a part")]

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
use tempfile::TempDir;

pub const TILESTAR: &str = env!("CARGO_BIN_EXE_tilestar");
pub const CACHE_ENV_VAR: (&str, &str) = ("TILESTAR_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
/// A 15-puzzle of the maximum depth, which is intractable for uniform-cost search.
pub const DEPTH_80_BOARD: &str = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1";

/// A temporary working directory.
pub struct TestDirectory(TempDir);

impl TestDirectory {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with_suite(text: &str) -> Self {
        let directory = Self::new();
        fs::write(directory.path().join("suite.csv"), text).unwrap();
        directory
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn build_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(TILESTAR);
        command
            .env(CACHE_ENV_VAR.0, CACHE_ENV_VAR.1)
            .current_dir(self.path())
            .args(arguments.split_whitespace());
        command
    }

    pub fn run_bench(&self, arguments: &str) -> Assert {
        self.build_command(&format!("bench {arguments}")).assert()
    }

    pub fn run_plot(&self, arguments: &str) -> Assert {
        self.build_command(&format!("plot {arguments}")).assert()
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path().join(file), contents).unwrap();
    }

    /// Returns the results in `directory`, without the columns that differ between two runs of one command.
    pub fn read_counts(&self, directory: &str) -> Vec<HashMap<String, String>> {
        let mut rows = self.read_rows(&format!("{directory}/results.csv"));
        for row in &mut rows {
            row.retain(|name, _| !name.starts_with("seconds") && !name.starts_with("shard"));
        }
        rows
    }

    pub fn read_text(&self, file: &str) -> String {
        fs::read_to_string(self.path().join(file)).unwrap()
    }

    /// Parses the CSV `file`. Panics if any row is incomplete.
    pub fn read_rows(&self, file: &str) -> Vec<HashMap<String, String>> {
        let mut reader = csv::Reader::from_path(self.path().join(file)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    }

    pub fn read_column(&self, file: &str, name: &str) -> Vec<String> {
        self.read_rows(file).iter().map(|row| row[name].clone()).collect()
    }
}

pub fn get_stdout(run: &Assert) -> &str {
    str::from_utf8(&run.get_output().stdout).unwrap()
}

pub fn get_stderr(run: &Assert) -> &str {
    str::from_utf8(&run.get_output().stderr).unwrap()
}

#[track_caller]
pub fn assert_stderr_contains(run: Assert, code: i32, expected: &str) {
    let run = run.code(code);
    assert!(get_stderr(&run).contains(expected), "{}", get_stderr(&run));
}

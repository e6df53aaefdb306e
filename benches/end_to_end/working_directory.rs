//! A temporary directory in which the command runs.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::timing_table::{Result, Timing, measure_time};

pub struct WorkingDirectory {
    directory: TempDir,
    is_cache_persistent: bool,
}

impl WorkingDirectory {
    /// Creates a directory in which every command starts with an empty cache.
    pub fn new() -> Result<Self> {
        let directory = TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?;
        Ok(Self { directory, is_cache_persistent: false })
    }

    /// Creates a directory with `contents` in the file `input`.
    pub fn with_input(contents: impl AsRef<[u8]>) -> Result<Self> {
        let working_directory = Self::new()?;
        fs::write(working_directory.resolve_path("input"), contents)?;
        Ok(working_directory)
    }

    /// Creates a directory whose commands share one cache.
    pub fn with_persistent_cache() -> Result<Self> {
        Ok(Self { is_cache_persistent: true, ..Self::new()? })
    }

    pub fn resolve_path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// Runs `tilestar` with the arguments in `line`, which may end in `< FILE` or `> FILE`. Other output is
    /// discarded. A nonzero exit status is an error, except for 3 from a partial `audit`.
    pub fn run_command(&self, line: &str) -> Result<()> {
        let cache = self.resolve_path("cache");
        if !self.is_cache_persistent && cache.exists() {
            fs::remove_dir_all(&cache)?;
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_tilestar"));
        command.current_dir(&self.directory).env("TILESTAR_CACHE_DIR", cache).stdout(Stdio::null());
        match &Vec::from_iter(line.split(' '))[..] {
            [arguments @ .., "<", file] => {
                command.args(arguments).stdin(File::open(self.resolve_path(file))?)
            }
            [arguments @ .., ">", file] => {
                command.args(arguments).stdout(File::create(self.resolve_path(file))?)
            }
            arguments => command.args(arguments),
        };
        let output = command.output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let is_partial_audit = line.starts_with("audit") && output.status.code() == Some(3);
        match output.status.success() || is_partial_audit {
            true => Ok(()),
            false => {
                Err(format!("{}: {}", output.status, stderr.lines().next().unwrap_or("")).into())
            }
        }
    }

    /// Times the command `line`, which processes `unit_count` units of work.
    pub fn time_command(&self, line: &str, unit_count: usize) -> Result<Timing> {
        measure_time(|| self.run_command(line).map(|()| unit_count))
    }
}

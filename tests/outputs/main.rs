//! No data is lost: output files, signals, closed pipes, resource limits and the shard scripts.
#![cfg(all(feature = "cli", unix))]

mod files;
#[cfg(target_os = "linux")]
#[path = "../common/signals.rs"]
mod inherited_signals;
mod pipes;
mod reports;
#[cfg(target_os = "linux")]
mod resource_limits;
mod scripts;
#[cfg(target_os = "linux")]
mod signals;
#[path = "../common/test_directory.rs"]
mod test_directory;

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use test_directory::{CACHE_ENV_VAR, TILESTAR, TestDirectory};

/// Returns a bash command that runs `script` in `directory`, with `tilestar` on its `PATH`.
fn build_shell_command(directory: &TestDirectory, script: &str) -> Command {
    let binary_directory = std::path::Path::new(TILESTAR).parent().unwrap();
    let search_path = format!("{}:{}", binary_directory.display(), std::env::var("PATH").unwrap());
    let mut command = Command::new("bash");
    command.args(["-c", script]).current_dir(directory.path());
    command.env("PATH", search_path).env(CACHE_ENV_VAR.0, CACHE_ENV_VAR.1);
    command
}

fn run_shell(directory: &TestDirectory, script: &str) -> assert_cmd::assert::Assert {
    assert_cmd::Command::from_std(build_shell_command(directory, script)).assert()
}

/// Returns the contents of the files in `subdirectory` by name, except the lock file.
fn read_files(directory: &TestDirectory, subdirectory: &str) -> BTreeMap<String, Vec<u8>> {
    (fs::read_dir(directory.path().join(subdirectory)).unwrap().map(Result::unwrap))
        .filter(|entry| entry.path().is_file() && entry.file_name() != ".tilestar.lock")
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()))
        .collect()
}

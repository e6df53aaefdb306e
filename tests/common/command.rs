//! Runs the command and captures its output.

use std::io::{BufRead, BufReader};
use std::process::{Command, ExitStatus, Output, Stdio};

use serde_json::Value;

pub const TILESTAR: &str = env!("CARGO_BIN_EXE_tilestar");

#[derive(Debug)]
pub struct CommandOutput {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Returns the exit status as a shell reports it: 128 plus the number of a terminating signal.
pub fn get_shell_status(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap()
}

impl From<Output> for CommandOutput {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: get_shell_status(status), stdout, stderr }
    }
}

impl CommandOutput {
    pub fn parse_records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn parse_record(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not one record: {self:?}"))
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(
            self.code == 2 && self.stdout.is_empty() && self.stderr.contains(cause),
            "{self:?}"
        );
    }
}

/// Creates the command with the arguments in `line`, split at whitespace, and then `unsplit_arguments`.
pub fn build_command(line: &str, unsplit_arguments: &[&str]) -> Command {
    let mut command = Command::new(TILESTAR);
    command.args(line.split_whitespace()).args(unsplit_arguments).stdin(Stdio::null());
    command.env("TILESTAR_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
    command
}

pub fn run_command(line: &str, unsplit_arguments: &[&str]) -> CommandOutput {
    build_command(line, unsplit_arguments).output().unwrap().into()
}

pub fn run_with_stdin(input: &str, line: &str) -> CommandOutput {
    assert_cmd::Command::from_std(build_command(line, &[]))
        .write_stdin(input)
        .output()
        .unwrap()
        .into()
}

/// Runs `command | head -1`, and expects success and no message. The output must exceed a pipe's capacity.
pub fn assert_closed_pipe_is_silent(mut command: Command) {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    let output = CommandOutput::from(child.wait_with_output().unwrap());
    assert!(first.is_some() && output.code == 0 && output.stderr.is_empty(), "{output:?}");
}

#[cfg(target_os = "linux")]
pub fn assert_full_disk_is_reported(mut command: Command) {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    CommandOutput::from(command.stdout(full).output().unwrap()).assert_refused("cannot write");
}

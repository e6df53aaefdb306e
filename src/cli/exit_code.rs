//! Exit statuses.

use std::collections::TryReserveError;
use std::io::{self, ErrorKind};
use std::process::ExitCode;

use tilestar::api::{SuiteError, Verdict};
use tilestar::maze::GridError;
use tilestar::maze::generate::GenerateError;
use tilestar::search::Status;

use crate::advice::get_error_advice;
use crate::output::stdio;
use crate::output::text::{escape_control_characters, print_message};
use crate::signal;

/// The exit status of a command. The status of a batch is the maximum over its boards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitStatus {
    #[default]
    Success = 0,
    /// The instance is unsolvable, or the checked work is wrong.
    NegativeResult = 1,
    InvalidInput = 2,
    LimitReached = 3,
    Interrupted = 130,
}

impl From<Status> for ExitStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Solved => Self::Success,
            Status::Unsolvable => Self::NegativeResult,
            Status::TimeLimit | Status::MemoryLimit | Status::GaveUp => Self::LimitReached,
            Status::Interrupted if signal::is_received() => Self::Interrupted,
            // The search was cancelled because standard output is closed.
            Status::Interrupted => Self::Success,
        }
    }
}

impl From<Verdict> for ExitStatus {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Passed => Self::Success,
            Verdict::Failed => Self::NegativeResult,
            Verdict::Inconclusive => Self::LimitReached,
        }
    }
}

/// Returns whether `error` was caused by a failed allocation.
pub fn is_out_of_memory(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        cause.is::<TryReserveError>()
            || cause.downcast_ref().is_some_and(SuiteError::is_out_of_memory)
            || cause
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == ErrorKind::OutOfMemory)
            || matches!(
                cause.downcast_ref(),
                Some(GenerateError::Grid(GridError::OutOfMemory { .. }))
            )
    })
}

/// Prints the errors of a command and of standard output, and returns the exit code. If a
/// termination signal was received, terminates the process with that signal instead.
pub fn report_result(result: anyhow::Result<ExitStatus>) -> ExitCode {
    let print_error = |error: anyhow::Error| {
        let advice = get_error_advice(&error).map_or_default(|advice| format!("; {advice}"));
        print_message(format_args!(
            "error: {}{advice}",
            escape_control_characters(&format!("{error:#}"))
        ));
        if is_out_of_memory(&error) { ExitStatus::LimitReached } else { ExitStatus::InvalidInput }
    };
    let stdout_result = stdio::finish_stdout();
    let exit_status = result.unwrap_or_else(print_error);
    let exit_status = stdout_result.map_or_else(print_error, |()| exit_status);
    signal::reraise_received_signal();
    ExitCode::from(exit_status as u8)
}

//! Standard streams whose write errors neither abort a command nor change its result.

use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;

use anyhow::{Result, bail};

static STDOUT_ERROR: OnceLock<io::Error> = OnceLock::new();

/// Standard output. Writes always succeed: the first error is stored for [`finish_stdout`] and
/// later output is discarded, so the command still writes its files and computes its exit code.
pub struct Stdout;

impl Stdout {
    /// Whether output is being discarded. Work that produces only output should then stop.
    pub fn has_failed() -> bool {
        STDOUT_ERROR.get().is_some()
    }

    fn run_operation(operation: impl FnOnce(&mut io::Stdout) -> io::Result<()>) {
        if !Self::has_failed()
            && let Err(error) = operation(&mut io::stdout())
        {
            let _ = STDOUT_ERROR.set(error);
        }
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Self::run_operation(|stdout| stdout.write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Self::run_operation(Write::flush);
        Ok(())
    }
}

/// Flushes [`Stdout`] and returns its first error, unless that is a broken pipe.
pub fn finish_stdout() -> Result<()> {
    Stdout.flush()?;
    match STDOUT_ERROR.get().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        Some(error) => bail!("cannot write to standard output: {error}"),
        None => Ok(()),
    }
}

/// Standard error, discarding the output if it is a broken pipe.
pub struct Stderr;

impl Write for Stderr {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match io::stderr().write(bytes) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(bytes.len()),
            result => result,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}

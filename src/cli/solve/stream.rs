//! `solve --stream`: answers each line of standard input before reading the next.

use std::io::{self, Write};

use anyhow::{Context, Result};
use tilestar::api::{Batch, InstanceStream, SearchResources, SolverConfig, SuiteOptions};

use super::printer::RecordPrinter;
use crate::exit_code::ExitStatus;
use crate::output::record::{Format, write_record};
use crate::output::stdio::Stdout;
use crate::output::text::{escape_control_characters, print_message};
use crate::signal;

/// Returns the highest exit status of the invalid lines and of an interrupt. `printer` has that of
/// the searches.
pub fn solve_stream(
    (options, config): (&SuiteOptions, &SolverConfig),
    resources: &SearchResources,
    (format, printer): (Format, &RecordPrinter),
) -> Result<ExitStatus> {
    let mut stream = InstanceStream::new(io::stdin().lock(), options, config);
    let mut exit_status = ExitStatus::Success;
    while Stdout.flush().is_ok()
        && !Stdout::has_failed()
        && let Some(line) = signal::wait_for_input(|| stream.next()).flatten()
    {
        match line.context("cannot read standard input")? {
            Ok(instance) => _ = Batch::new(&[instance], config)?.run(resources, printer),
            Err(invalid_line) => {
                let message = escape_control_characters(&invalid_line.to_string()).into_owned();
                write_record(&mut Stdout, format, &invalid_line, |writer| {
                    writeln!(writer, "Invalid input: {message}\n")
                })?;
                // A CSV row has no column for the cause.
                if format == Format::Csv {
                    print_message(format_args!("{message}"));
                }
                exit_status = ExitStatus::InvalidInput;
            }
        }
    }
    Ok(if signal::is_received() { ExitStatus::Interrupted } else { exit_status })
}

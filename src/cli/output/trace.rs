//! `--trace`: prints each board or cell as it is expanded.

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use tilestar::State;
use tilestar::api::{DomainKind, TraceRecord, TracedState};
use tilestar::search::{NodeEvent, Observer, ObserverResult, PdbEvent};

use super::progress::ProgressReporter;
use super::record::{Format, write_record};
use super::stdio::{Stderr, Stdout};
use super::text::{escape_control_characters, format_board, format_decimal};
use crate::signal;

/// The maximum number of decimals of `g` and `h` in a text trace.
const COST_DECIMALS: i32 = 2;

/// The settings that the traces of one command share.
#[derive(Clone, Copy)]
pub struct TraceOptions {
    pub format: Format,
    /// Whether the command runs several searches, so that a text trace needs a title.
    pub has_titles: bool,
    /// Whether the search also produces a file, and so must finish even if standard output fails.
    pub has_output_file: bool,
}

impl TraceOptions {
    /// Prints the header of a CSV trace. A write error recurs in the trace, and is reported there.
    pub fn print_header(self, domain: DomainKind) {
        if self.format == Format::Csv {
            let _ = TraceRecord::write_domain_csv_header(domain, &mut Stderr);
        }
    }
}

/// The trace of one search.
pub struct Trace<'a> {
    name: Cow<'a, str>,
    options: TraceOptions,
    /// Whether the algorithm selects nodes by priority.
    is_best_first: bool,
    progress: ProgressReporter<'a>,
    output: Mutex<TraceOutput>,
}

struct TraceOutput {
    writer: BufWriter<Box<dyn Write + Send>>,
    expansion_count: u64,
    /// The first write error.
    result: io::Result<()>,
}

impl<'a> Trace<'a> {
    pub fn new(name: &'a str, options: TraceOptions, is_best_first: bool) -> Self {
        // With JSON and CSV, standard output is reserved for the search records.
        let mut writer = BufWriter::<Box<dyn Write + Send>>::new(match options.format {
            Format::Text => Box::new(Stdout),
            _ => Box::new(Stderr),
        });
        let escaped_name = escape_control_characters(name);
        let result = match options.format {
            Format::Text if options.has_titles => writeln!(writer, "== {escaped_name}: trace =="),
            _ => Ok(()),
        };
        let output = TraceOutput { writer, expansion_count: 0, result }.into();
        let name = if io::stderr().is_terminal() { escaped_name } else { name.into() };
        Self { name, options, is_best_first, progress: ProgressReporter::default(), output }
    }

    /// Flushes the trace, and returns its first write error.
    pub fn finish(self) -> io::Result<()> {
        let TraceOutput { mut writer, result, .. } =
            self.output.into_inner().expect("not poisoned");
        result.and_then(|()| writer.flush())
    }

    pub fn write_expansion(&self, state: TracedState, g: f64, h: f64) {
        let TraceOptions { format, has_output_file, .. } = self.options;
        let TraceOutput { writer, expansion_count, result } =
            &mut *self.output.lock().expect("not poisoned");
        if Stdout::has_failed() && !has_output_file {
            return signal::get_interrupt_flag().store(true, Ordering::Relaxed);
        } else if result.is_err() || (Stdout::has_failed() && format == Format::Text) {
            return;
        }
        *expansion_count += 1;
        let record = TraceRecord { name: &self.name, expansion: *expansion_count, g, h, state };
        *result = write_record(writer, format, &record, |writer| {
            let adjective = if self.is_best_first { "best" } else { "next" };
            let [g, h] = [g, h].map(|cost| format_decimal(cost, COST_DECIMALS));
            write!(writer, "The {adjective} state to expand with g(n) = {g} and h(n) = {h} is")?;
            match state {
                TracedState::Board(board) => writeln!(writer, ":\n{}\n", format_board(board)),
                TracedState::Cell(cell) => writeln!(writer, " {cell}"),
            }
        });
    }
}

impl Observer<State> for Trace<'_> {
    fn is_tracing_enabled(&self) -> bool {
        true
    }

    fn on_expansion(&self, node: &NodeEvent<State>) -> ObserverResult {
        self.write_expansion(TracedState::Board(node.state), node.g, node.h);
        Ok(())
    }

    fn on_pdb_event(&self, event: &PdbEvent) {
        self.progress.on_pdb_event(event);
    }
}

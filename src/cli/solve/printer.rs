//! Prints the records, traces and messages of a batch, and computes its exit status.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use tilestar::api::{BatchSink, DomainResult, Instance, SearchRecord};
use tilestar::search::{Observer, Status};
use tilestar::{Algorithm, Solution, SolveError, State};

use super::advice::get_search_advice;
use super::text_output::{TextOptions, write_result};
use crate::exit_code::ExitStatus;
use crate::output::progress::ProgressReporter;
use crate::output::record::{
    Format, create_buffered_stdout, escape_name_for_terminal, write_record,
};
use crate::output::status_line;
use crate::output::stdio::Stdout;
use crate::output::text::{escape_control_characters, format_count, print_message};
use crate::output::trace::{Trace, TraceOptions};
use crate::signal;

/// The maximum number of messages about unsolved boards. Further boards are only counted.
const MAX_MESSAGE_COUNT: u64 = 20;

pub struct RecordPrinter {
    format: Format,
    text: TextOptions,
    trace: Option<TraceOptions>,
    is_best_first: bool,
    keeps_first_solution: bool,
    first_solution: OnceLock<Solution>,
    message_count: AtomicU64,
    /// The highest exit status of the emitted records.
    exit_status: Mutex<ExitStatus>,
    trace_error: OnceLock<io::Error>,
}

impl RecordPrinter {
    pub fn new(
        format: Format,
        text: TextOptions,
        trace: Option<TraceOptions>,
        algorithm: Algorithm,
        keeps_first_solution: bool,
    ) -> Self {
        Self {
            format,
            text,
            trace,
            is_best_first: matches!(algorithm, Algorithm::AStar | Algorithm::Greedy),
            keeps_first_solution,
            first_solution: OnceLock::new(),
            message_count: AtomicU64::new(0),
            exit_status: Mutex::default(),
            trace_error: OnceLock::new(),
        }
    }

    /// Prints the number of omitted messages. Returns the exit status or the trace's write error,
    /// and the first solution if it was kept.
    pub fn finish(self) -> (io::Result<ExitStatus>, Option<Solution>) {
        if let omitted_count @ 1.. =
            self.message_count.into_inner().saturating_sub(MAX_MESSAGE_COUNT)
        {
            print_message(format_args!(
                "and {} not solved",
                format_count(omitted_count, "more board")
            ));
        }
        let exit_status = self.exit_status.into_inner().expect("not poisoned");
        (
            self.trace_error.into_inner().map_or(Ok(exit_status), Err),
            self.first_solution.into_inner(),
        )
    }

    /// Writes the `records` of `instance`, and returns their exit status.
    fn write_records(
        &self,
        writer: &mut impl Write,
        instance: &Instance,
        mut records: impl ExactSizeIterator<Item = SearchRecord>,
    ) -> ExitStatus {
        let mut exit_status = ExitStatus::Success;
        while let Some(mut record) = records.next() {
            record.move_convention = self.text.convention;
            escape_name_for_terminal(&mut record);
            // In text, the first record's section lists the remaining solutions.
            write_record(writer, self.format, &record, |writer| {
                write_result(writer, instance, &record, &mut records, self.text)
            })
            .expect("writes to `Stdout` and to memory do not fail");
            match &record.result {
                DomainResult::Tiles(Err(error)) => self.print_error(instance, error),
                DomainResult::Tiles(Ok(solution)) if self.keeps_first_solution => {
                    self.first_solution.get_or_init(|| solution.clone());
                }
                _ => {}
            }
            exit_status =
                if record.is_interrupted() { Status::Interrupted } else { record.status }.into();
        }
        exit_status
    }

    fn print_error(&self, instance: &Instance, error: &SolveError) {
        let text = match (self.format, get_search_advice(error)) {
            _ if matches!(error, SolveError::Interrupted(_)) => return,
            (Format::Text, None) => return,
            (Format::Text, Some(advice)) => advice.to_owned(),
            (_, None) => error.to_string(),
            (_, Some(advice)) => format!("{error}; {advice}"),
        };
        if self.message_count.fetch_add(1, Ordering::Relaxed) < MAX_MESSAGE_COUNT {
            print_message(format_args!("{}: {text}", escape_control_characters(&instance.name)));
        }
    }

    /// Merges the `exit_status` of emitted records, and cancels the batch if its output has failed.
    fn record_output_status(&self, exit_status: ExitStatus) {
        let mut highest = self.exit_status.lock().expect("not poisoned");
        *highest = exit_status.max(*highest);
        if Stdout::has_failed() || self.trace_error.get().is_some() {
            signal::get_interrupt_flag().store(true, Ordering::Relaxed);
        }
    }
}

impl BatchSink for RecordPrinter {
    type Buffer = (Vec<u8>, ExitStatus);

    fn observe_search<T>(
        &self,
        instance: &Instance,
        search: impl FnOnce(&dyn Observer<State>) -> T,
    ) -> T {
        let Some(options) = self.trace else {
            return search(&ProgressReporter::new(self.text.has_titles.then_some(&instance.name)));
        };
        let trace = Trace::new(&instance.name, options, self.is_best_first);
        let result = search(&trace);
        if let Err(error) = trace.finish() {
            let _ = self.trace_error.set(error);
        }
        result
    }

    fn append_records(
        &self,
        (bytes, exit_status): &mut Self::Buffer,
        instance: &Instance,
        records: impl ExactSizeIterator<Item = SearchRecord>,
    ) {
        *exit_status = self.write_records(bytes, instance, records).max(*exit_status);
    }

    fn emit_buffer(&self, (bytes, exit_status): Self::Buffer) {
        // `Stdout` stores its errors, for `record_output_status` and for the final report.
        let _ = status_line::suspend(|| Stdout.write_all(&bytes).and_then(|()| Stdout.flush()));
        self.record_output_status(exit_status);
    }

    fn emit_records(
        &self,
        instance: &Instance,
        records: impl ExactSizeIterator<Item = SearchRecord>,
    ) {
        let mut writer = create_buffered_stdout();
        let exit_status = self.write_records(&mut writer, instance, records);
        let _ = writer.flush();
        self.record_output_status(exit_status);
    }
}

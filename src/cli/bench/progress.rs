//! Prints the progress of `bench` and `plot` on standard error.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use tilestar::harness::RunEvent;
use tilestar::report::format::{escape_control_characters, format_count};
use tilestar::search::Observer;

use crate::output::progress::ProgressReporter;
use crate::output::text::print_message;
use crate::signal;

/// The delay before the progress bar appears, and the maximum interval between its updates.
const REFRESH_INTERVAL: Duration = Duration::from_millis(500);
const BAR_TEMPLATE: &str = "{human_pos}/{human_len} searches {bar:30} {elapsed_precise}";

pub struct EventPrinter {
    bar: ProgressBar,
    pdb_reporter: ProgressReporter<'static>,
}

impl EventPrinter {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template(BAR_TEMPLATE).expect("a valid template");
        Self {
            bar: ProgressBar::hidden().with_style(style),
            pdb_reporter: ProgressReporter::default(),
        }
    }

    pub fn handle_event(&self, event: RunEvent) {
        match event {
            RunEvent::Pdb(event) => self.pdb_reporter.on_pdb_event(event),
            RunEvent::NamesRestored(row_count) => print_message(format_args!(
                "Restored the suite or difficulty of {} from run.json. To plot edited names, copy \
                 results.csv to another directory.",
                format_count(row_count as u64, "row")
            )),
            // Defers a termination signal until the results and the report are consistent.
            RunEvent::WritingStarted => drop(signal::get_interrupt_flag()),
            RunEvent::ResultsBackedUp(path) => print_message(escape_control_characters(&format!(
                "The previous results.csv was backed up as {}",
                path.display()
            ))),
            RunEvent::ReportBackedUp(path) => print_message(escape_control_characters(&format!(
                "Report files that may have been edited were moved to {}",
                path.display()
            ))),
            RunEvent::SearchesStarted { resumed_count, search_count } => {
                self.start_bar(resumed_count as u64, search_count as u64);
            }
            RunEvent::RowWritten(_) => self.bar.inc(1),
            RunEvent::SearchesEnded => self.bar.finish_and_clear(),
        }
    }

    /// Shows the bar after [`REFRESH_INTERVAL`], if standard error is a terminal.
    fn start_bar(&self, position: u64, length: u64) {
        if !io::stderr().is_terminal() {
            return;
        }
        let bar = self.bar.clone().with_position(position).with_elapsed(Duration::ZERO);
        bar.set_length(length);
        // `enable_steady_tick` would draw immediately, and panic if it could not spawn its thread.
        _ = thread::Builder::new().spawn(move || {
            thread::sleep(REFRESH_INTERVAL);
            bar.set_draw_target(ProgressDrawTarget::stderr());
            while !bar.is_finished() {
                bar.tick();
                thread::sleep(REFRESH_INTERVAL);
            }
        });
    }
}

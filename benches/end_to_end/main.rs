//! Times every feature at a typical input size and at ten times that size, and prints a Markdown table.
//!
//! `cargo bench --bench end_to_end` runs every row, and `cargo bench --bench end_to_end -- FILTER...`
//! runs those whose name contains a filter. Inputs are seeded. Each time is the minimum wall-clock
//! time of up to 25 runs, on one thread and with an empty cache unless the row's name says otherwise.
//! A growth factor of 10 is linear; a smaller one indicates a fixed cost. If a row fails, the other
//! rows still run, and the exit status is 1. Row names are stable, so that versions can be compared.

mod grading;
mod inputs;
mod mazes;
mod reports;
mod searches;
mod solving;
mod timing_table;
mod working_directory;

use std::process::ExitCode;

use timing_table::TimingTable;

fn main() -> ExitCode {
    let mut table =
        TimingTable::new(std::env::args().skip(1).filter(|argument| !argument.starts_with('-')));
    for add_rows in [
        searches::add_rows,
        solving::add_rows,
        grading::add_rows,
        reports::add_rows,
        mazes::add_rows,
    ] {
        add_rows(&mut table);
    }
    table.finish()
}

//! Messages, and the formatting of text output.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::HumanBytes;
use tilestar::State;
use tilestar::api::SearchRecord;
pub use tilestar::report::format::{escape_control_characters, format_count, format_thousands};

use super::status_line;

/// The largest number of rows and of columns at which `solve` draws a board.
/// [`format_indented_board`] limits only the cell count, to the square of this value.
pub const MAX_DRAWN_SIDE: usize = 30;

/// Writes a line to standard error, ignoring write errors.
pub fn print_message(text: impl Display) {
    let _ = status_line::suspend(|| io::stderr().write_all(format!("{text}\n").as_bytes()));
}

/// Capitalizes an error message, which must begin with an ASCII letter, and appends a period.
pub fn format_sentence(error: impl Display) -> String {
    let text = error.to_string();
    format!("{}{}.", text[..1].to_uppercase(), &text[1..])
}

/// Formats `value` with at most `decimal_count` decimals.
pub fn format_decimal(value: f64, decimal_count: i32) -> String {
    let scale = 10_f64.powi(decimal_count);
    ((value * scale).round() / scale).to_string()
}

/// Formats `board` with one line per row.
pub fn format_board(board: &State) -> String {
    format!("{board:#}").replace('/', "")
}

/// Formats `board` as an indented block, or as its shape if it is too large to draw.
pub fn format_indented_board(board: &State) -> String {
    match board.shape() {
        shape if shape.cells() > MAX_DRAWN_SIDE.pow(2) => {
            format!("  (a {shape} board, too large to draw)")
        }
        _ => format!("  {}", format_board(board).replace('\n', "\n  ")),
    }
}

/// Formats the algorithm of `record` and, if it is informed, the heuristic.
pub fn format_search_name(SearchRecord { algorithm, heuristic, .. }: &SearchRecord) -> String {
    if algorithm.is_uninformed() {
        algorithm.to_string()
    } else {
        format!("{algorithm} with {heuristic}")
    }
}

/// Writes the search's name, time, memory and node counts.
pub fn write_statistics(writer: &mut dyn Write, record: &SearchRecord) -> io::Result<()> {
    let stats = &record.stats;
    let (seconds, memory) = (stats.seconds, HumanBytes(stats.peak_bytes));
    writeln!(writer, "\nSearch: {}, {seconds:.4} s, {memory}", format_search_name(record))?;
    let [expanded, generated, enqueued, max_queue] =
        [stats.expanded, stats.generated, stats.enqueued, stats.max_queue].map(format_thousands);
    writeln!(
        writer,
        "Nodes: {expanded} expanded, {generated} generated, {enqueued} enqueued, max queue {max_queue}"
    )
}

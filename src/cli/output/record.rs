//! Prints the library's records in the format that `--format` selects.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::LazyLock;

use tilestar::api::{Record, SearchRecord};

use super::stdio::Stdout;
use super::text::escape_control_characters;

/// The capacity of the buffer in front of standard output.
const STDOUT_BUFFER_BYTES: usize = 1 << 16;

static IS_STDOUT_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Human-readable text
    Text,
    /// One JSON object per line
    Json,
    /// A header, then one row per record
    Csv,
}

pub fn create_buffered_stdout() -> BufWriter<Stdout> {
    BufWriter::with_capacity(STDOUT_BUFFER_BYTES, Stdout)
}

/// Writes `record` as one line of JSON or CSV, or calls `write_text`.
pub fn write_record<W: Write>(
    writer: &mut W,
    format: Format,
    record: &impl Record,
    write_text: impl FnOnce(&mut W) -> io::Result<()>,
) -> io::Result<()> {
    match format {
        Format::Text => write_text(writer),
        Format::Json => record.write_json(writer),
        Format::Csv => record.write_csv_row(writer),
    }
}

/// Prints the only result of a command: `text`, or `record` with its CSV header.
pub fn print_result(format: Format, record: &impl Record, text: &str) -> io::Result<()> {
    let mut writer = create_buffered_stdout();
    if format == Format::Csv {
        record.write_csv_header(&mut writer)?;
    }
    write_record(&mut writer, format, record, |writer| writer.write_all(text.as_bytes()))?;
    writer.flush()
}

/// Escapes control characters in the name of `record` if standard output is a terminal. A program
/// that reads the output gets the original name.
pub fn escape_name_for_terminal(record: &mut SearchRecord) {
    if *IS_STDOUT_TERMINAL {
        record.name = escape_control_characters(&record.name).into_owned();
    }
}

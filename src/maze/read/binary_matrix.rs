//! Matrices of 0 (free) and 1 (blocked), bare or as a spreadsheet or a program prints them.

use super::error::{MAX_QUOTED_CHARS, ReadError};
use super::legend::{CellKind, EXPECTED_NUMBERS, classify_number};
use super::line::{Line, find_terminator, split_lines};
use crate::maze::grid::GridBuilder;
use crate::maze::{Grid, Maze};

/// Delimiters between which a field can be empty.
const DELIMITERS: [char; 3] = [',', ';', '\t'];

fn is_padding(symbol: char) -> bool {
    symbol.is_ascii_whitespace() || matches!(symbol, ',' | ';' | '"' | '[' | ']' | '/')
}

/// Whether `text` begins with a bracket or a binary digit.
pub(super) fn is_matrix(text: &str) -> bool {
    text.trim_ascii_start().starts_with('[')
        || text.trim_start_matches(is_padding).starts_with(['0', '1'])
}

pub(super) fn parse_matrix(text: &str) -> Result<Maze, ReadError> {
    let rows = split_rows(text)?;
    let mut free_flags = Vec::new();
    rows.first().map_or(Ok(()), |&row| parse_row(row, &mut free_flags))?;
    let column_count = free_flags.len();
    // A cell takes at least one byte. With more cells than bytes, the loop below fails on a short
    // row, so the full grid is not allocated.
    let fits_text = rows.len() * column_count <= text.len();
    let mut builder = GridBuilder::new(if fits_text { rows.len() } else { 1 }, column_count)?;
    for (index, &row) in rows.iter().enumerate() {
        parse_row(row, &mut free_flags)?;
        if free_flags.len() != column_count {
            return Err(row.create_error(format!(
                "this row has length {}, but the first has length {column_count}",
                free_flags.len()
            )));
        } else if fits_text {
            builder.fill_row(index, free_flags.iter().copied());
        }
    }
    Ok(builder.build().into())
}

fn split_rows(text: &str) -> Result<Vec<Line<'_>>, ReadError> {
    let [open_count, close_count] = ['[', ']'].map(|bracket| text.matches(bracket).count());
    if open_count != close_count {
        return Err(ReadError::new(format!(
            "the matrix has {open_count} [ and {close_count} ]; it may be incomplete"
        )));
    }
    if open_count > 1 { split_nested_rows(text) } else { split_plain_rows(text, open_count == 1) }
}

fn push_row<'a>(rows: &mut Vec<Line<'a>>, row: Line<'a>) -> Result<(), ReadError> {
    rows.try_reserve(1).map_err(|_| ReadError::out_of_memory("the rows of the maze"))?;
    rows.push(row);
    Ok(())
}

/// Returns the contents of the innermost brackets. A row may wrap over several lines.
fn split_nested_rows(text: &str) -> Result<Vec<Line<'_>>, ReadError> {
    let terminator = find_terminator(text);
    let (mut rows, mut line_number, mut is_matrix_closed) = (Vec::new(), 1, false);
    for segment in text.split(']') {
        let (prefix, row) = segment.rsplit_once('[').unzip();
        let prefix = prefix.unwrap_or(segment);
        let remainder = prefix.trim_start_matches(is_padding);
        line_number += prefix[..prefix.len() - remainder.len()].matches(terminator).count();
        if !remainder.is_empty() || (is_matrix_closed && row.is_some()) {
            let message = "expected one matrix, with each row in brackets and no other text";
            return Err(ReadError::at_line(line_number, message));
        }
        is_matrix_closed = row.is_none();
        if let Some(row) = row {
            push_row(&mut rows, Line { number: line_number, text: row.trim_ascii() })?;
            line_number += row.matches(terminator).count();
        }
    }
    Ok(rows)
}

/// Returns the rows that end at a line break, a `/`, or a `;` as in `[0 1; 1 0]`.
fn split_plain_rows(text: &str, is_bracketed: bool) -> Result<Vec<Line<'_>>, ReadError> {
    let is_one_line = !text.trim_ascii().contains(['\n', '\r']);
    // Empty rows after the last cell are a spreadsheet's unused range.
    let text = text.trim_end_matches(is_padding);
    let mut rows = Vec::new();
    for line in split_lines(text) {
        let has_several_cells = |field: &str| field.trim_matches(is_padding).contains(is_padding);
        let has_row_semicolons = line.text.trim_end_matches(is_padding).contains(';')
            && line.text.split(';').any(has_several_cells);
        if has_row_semicolons && !is_bracketed && !is_one_line {
            return Err(line.create_error(
                "semicolons are mixed with commas or spaces; use one delimiter, and write each \
                 cell as 0 or 1",
            ));
        }
        for row in line.text.split(|symbol| symbol == '/' || (has_row_semicolons && symbol == ';'))
        {
            let row = row.rsplit_once('[').map_or(row, |(prefix, cells)| {
                if prefix.trim_ascii().is_empty() { cells } else { row }
            });
            if !row.trim_matches(' ').is_empty() {
                push_row(&mut rows, Line { text: row, ..line })?;
            }
        }
    }
    // An empty line with several rows on both sides may separate two matrices.
    let blocks = rows.chunk_by(|row, next| next.number <= row.number + 1);
    match blocks.filter(|block| block.len() > 1).nth(1) {
        Some(block) => Err(ReadError::at_line(
            block[0].number - 1,
            "an empty line splits the maze; a file holds one maze, so remove the line",
        )),
        None => Ok(rows),
    }
}

/// Replaces `free_flags` with whether each cell of `row` is free.
fn parse_row(row: Line, free_flags: &mut Vec<bool>) -> Result<(), ReadError> {
    free_flags.clear();
    let mut cells = row.text.trim_end_matches(is_padding);
    // A leading tab is an empty field only where tabs are the delimiter.
    let unindented = cells.trim_ascii_start();
    if !unindented.contains('\t') || unindented.contains([',', '\n', '\r']) {
        cells = unindented;
    }
    let digits = cells.trim_matches('"');
    let create_width_error =
        || row.create_error(format!("a row has at most {} cells", Grid::MAX_SIDE));
    if !digits.is_empty() && digits.bytes().all(|digit| matches!(digit, b'0' | b'1')) {
        if digits.len() > Grid::MAX_SIDE {
            return Err(create_width_error());
        }
        free_flags.extend(digits.bytes().map(|digit| digit == b'0'));
        return Ok(());
    }
    let delimiter = DELIMITERS.into_iter().find(|&delimiter| cells.contains(delimiter));
    for (index, field) in cells.split(delimiter.unwrap_or(',')).enumerate() {
        let mut words = field.split(is_padding).filter(|word| !word.is_empty()).peekable();
        if words.peek().is_none() {
            return Err(row.create_error(format!(
                "a cell is empty (field {}); write {EXPECTED_NUMBERS}, or delete the empty row or \
                 column",
                index + 1
            )));
        }
        for word in words {
            let kind = classify_number(word).ok_or_else(|| {
                let word: String = word.chars().take(MAX_QUOTED_CHARS).collect();
                row.create_error(format!("{word:?} is not {EXPECTED_NUMBERS}"))
            })?;
            if free_flags.len() == Grid::MAX_SIDE {
                return Err(create_width_error());
            }
            free_flags.push(kind != CellKind::Wall);
        }
    }
    Ok(())
}

//! Numbered lines of input.

use super::error::ReadError;

/// A line, or the part of one that holds a row.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// Without the line terminator.
    pub text: &'a str,
}

impl Line<'_> {
    pub fn create_error(self, message: impl ToString) -> ReadError {
        ReadError::at_line(self.number, message)
    }

    /// Returns the error for the character at the byte `offset`, which is not one of `expected`.
    pub fn create_character_error(self, offset: usize, expected: &str) -> ReadError {
        let (prefix, suffix) = self.text.split_at(offset);
        let (found, position) = (suffix.chars().next().unwrap_or_default(), prefix.chars().count());
        self.create_error(format!("{found:?} at character {} is not {expected}", position + 1))
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim_ascii().is_empty()
    }
}

/// Returns LF, or CR if `text` has no LF.
pub(super) fn find_terminator(text: &str) -> char {
    if text.contains('\n') { '\n' } else { '\r' }
}

/// Splits `text` into lines that end in LF, CRLF or CR, without a byte-order mark.
pub(super) fn split_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let lines = text.trim_start_matches('\u{feff}').split(find_terminator(text));
    lines.zip(1..).map(|(text, number)| Line { number, text: text.trim_end_matches('\r') })
}

//! Escapes text in CSV cells, so that a spreadsheet does not evaluate it as a formula.

use std::borrow::Cow;

/// A spreadsheet that uses another delimiter ignores the quotes, and starts a cell after each of these.
const CELL_DELIMITERS: [char; 4] = [';', '\t', '\r', '\n'];

/// The characters that start a formula. East Asian locales also accept the full-width forms.
const FORMULA_PREFIXES: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Whether a spreadsheet might evaluate `text` after discarding leading quotes, whitespace and control
/// characters. Leading apostrophes do not affect the result, which makes the escaping reversible.
fn may_be_formula(text: &str) -> bool {
    let is_discarded =
        |c: char| matches!(c, '\'' | '"' | '\u{feff}') || c.is_whitespace() || c.is_control();
    text.trim_start_matches('\'').starts_with(['\t', '\r', '\n'])
        || text.trim_start_matches(is_discarded).starts_with(FORMULA_PREFIXES)
}

/// Inserts an apostrophe before each part of `text` that a spreadsheet might evaluate.
///
/// ```
/// use tilestar::api::csv_escape::{escape_formula, unescape_formula};
///
/// assert_eq!(escape_formula("=1+1"), "'=1+1");
/// assert_eq!(escape_formula("a;=1+1"), "a;'=1+1");
/// for name in ["=1+1", "'=1+1", "'tis", "oh boy", "a;'=1\n\t@b"] {
///     assert_eq!(unescape_formula(&escape_formula(name)), name);
/// }
/// ```
pub fn escape_formula(text: &str) -> Cow<'_, str> {
    if !text.split_inclusive(CELL_DELIMITERS).any(may_be_formula) {
        return text.into();
    }
    let escape_part = |part| [if may_be_formula(part) { "'" } else { "" }, part];
    text.split_inclusive(CELL_DELIMITERS).flat_map(escape_part).collect()
}

/// Reverses [`escape_formula`].
pub fn unescape_formula(cell: &str) -> Cow<'_, str> {
    if !cell.contains('\'') {
        return cell.into();
    }
    let parts = cell.split_inclusive(CELL_DELIMITERS);
    parts
        .map(|part| part.strip_prefix('\'').filter(|text| may_be_formula(text)).unwrap_or(part))
        .collect()
}

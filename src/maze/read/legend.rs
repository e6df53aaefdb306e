//! The meaning of the symbols in a drawing or a matrix.

use crate::maze::Endpoint;

/// What one symbol stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CellKind {
    Wall,
    Free,
    /// A free cell that is the start or the target.
    Endpoint(Endpoint),
}

/// The symbols that [`classify_character`] accepts, for error messages.
pub(super) const EXPECTED_CHARACTERS: &str =
    "a wall (#), a free cell (. or a space), the start (S) or the target (T, G or E)";

/// The values that [`classify_number`] accepts, for error messages.
pub(super) const EXPECTED_NUMBERS: &str = "0 (free) or 1 (blocked)";

/// Returns the meaning of a character in a drawing.
#[inline]
pub(super) fn classify_character(symbol: char) -> Option<CellKind> {
    match symbol {
        '#' => Some(CellKind::Wall),
        '.' | ' ' => Some(CellKind::Free),
        'S' | 's' => Some(CellKind::Endpoint(Endpoint::Start)),
        'T' | 't' | 'G' | 'g' | 'E' | 'e' => Some(CellKind::Endpoint(Endpoint::Target)),
        _ => None,
    }
}

pub(super) fn is_wall(symbol: char) -> bool {
    classify_character(symbol) == Some(CellKind::Wall)
}

/// Whether `symbol` is a visible free cell, such as a dot.
pub(super) fn is_visible_free_cell(symbol: char) -> bool {
    symbol != ' ' && classify_character(symbol) == Some(CellKind::Free)
}

/// Returns the meaning of a field in a matrix: 0 or 1, as an integer or a float.
pub(super) fn classify_number(field: &str) -> Option<CellKind> {
    // `01` is two cells without a delimiter, not the number 1.
    let is_one_number = field.len() == 1 || field.contains(['.', 'e', 'E']);
    match field.parse::<f64>().ok().filter(|_| is_one_number)? {
        0.0 => Some(CellKind::Free),
        1.0 => Some(CellKind::Wall),
        _ => None,
    }
}

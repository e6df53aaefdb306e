//! A grid with its marked endpoints, and its text form.

use std::fmt;

use super::cell::Cell;
use super::grid::Grid;
use super::rules::Rules;

/// A maze from a file or a generator. It displays as a drawing in `#` and `.`.
#[derive(Clone, Debug, PartialEq)]
pub struct Maze {
    /// The free and blocked cells.
    pub grid: Grid,
    /// The cell marked as the start, if any.
    pub start: Option<Cell>,
    /// The cell marked as the target, if any.
    pub target: Option<Cell>,
    /// The rules that the file format implies: [`Rules::OCTILE`] for Moving AI, else [`Rules::FOUR`].
    pub rules: Rules,
}

impl From<Grid> for Maze {
    fn from(grid: Grid) -> Self {
        Self { grid, start: None, target: None, rules: Rules::FOUR }
    }
}

impl fmt::Display for Maze {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (grid, bits, mut line) = (&self.grid, self.grid.bits(), Vec::new());
        (0..grid.rows()).try_for_each(|row| {
            let free_flags = (0..grid.cols()).map(|col| bits.is_free(Cell { row, col }));
            line.clear();
            line.extend(free_flags.map(|is_free| b"#."[usize::from(is_free)]));
            for (endpoint, symbol) in [(self.target, b'T'), (self.start, b'S')] {
                if let Some(cell) = endpoint.filter(|&cell| cell.row == row && grid.contains(cell))
                {
                    line[cell.col] = symbol;
                }
            }
            writeln!(f, "{}", String::from_utf8_lossy(&line))
        })
    }
}

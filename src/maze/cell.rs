//! Cell coordinates, in their public and their packed form.

use std::fmt;

use super::direction::{DIRECTION_COUNT, DIRECTION_OFFSETS};
use crate::search::Action;

/// The coordinates of a cell in a [`Grid`](super::Grid), counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// The row, which Moving AI calls y.
    pub row: usize,
    /// The column, which Moving AI calls x.
    pub col: usize,
}

impl Cell {
    /// Creates the cell at `row` and `col`.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }
}

impl From<(usize, usize)> for Cell {
    fn from((row, col): (usize, usize)) -> Self {
        Self { row, col }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.col)
    }
}

const COLUMN_BITS: u32 = 16;

/// A cell in one word. Both coordinates count from 1, since a blocked border pads the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct PackedCell(u32);

impl PackedCell {
    /// A cell of the border. A search for it expands every reachable cell.
    pub const NO_TARGET: Self = Self(0);

    /// `row` and `col` include the border.
    #[inline(always)]
    pub fn new(row: usize, col: usize) -> Self {
        Self((row << COLUMN_BITS | col) as u32)
    }

    pub fn from_cell(cell: Cell) -> Self {
        Self::new(cell.row + 1, cell.col + 1)
    }

    pub fn to_cell(self) -> Cell {
        Cell::new(self.row() - 1, self.col() - 1)
    }

    #[inline(always)]
    pub fn row(self) -> usize {
        (self.0 >> COLUMN_BITS) as usize
    }

    #[inline(always)]
    pub fn col(self) -> usize {
        (self.0 & ((1 << COLUMN_BITS) - 1)) as usize
    }

    /// Returns the cell `step_count` steps away in `direction`.
    #[inline(always)]
    pub fn offset_by(self, direction: Action, step_count: usize) -> Self {
        const PACKED_OFFSETS: [u32; DIRECTION_COUNT] = {
            let (mut offsets, mut index) = ([0; DIRECTION_COUNT], 0);
            while index < DIRECTION_COUNT {
                let (row_offset, col_offset) = DIRECTION_OFFSETS[index];
                offsets[index] = ((row_offset << COLUMN_BITS) + col_offset) as u32;
                index += 1;
            }
            offsets
        };
        let offset = PACKED_OFFSETS[usize::from(direction) % DIRECTION_COUNT];
        Self(self.0.wrapping_add(offset.wrapping_mul(step_count as u32)))
    }

    /// Returns the maximum and the minimum of the row distance and the column distance to `other`.
    #[inline(always)]
    pub fn compute_axis_distances(self, other: Self) -> (u64, u64) {
        let (rows, cols) = (self.row().abs_diff(other.row()), self.col().abs_diff(other.col()));
        (rows.max(cols) as u64, rows.min(cols) as u64)
    }

    /// Returns the next cell toward `target`. Diagonal steps come first if `allows_diagonals`, and
    /// vertical steps otherwise.
    pub fn step_toward(self, target: Self, allows_diagonals: bool) -> Self {
        let step_coordinate =
            |from: usize, to: usize| from + usize::from(from < to) - usize::from(from > to);
        let changes_column = allows_diagonals || self.row() == target.row();
        let col =
            if changes_column { step_coordinate(self.col(), target.col()) } else { self.col() };
        Self::new(step_coordinate(self.row(), target.row()), col)
    }
}

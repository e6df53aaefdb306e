//! The grid of free and blocked cells.

use std::fmt;
use std::sync::Arc;

use super::bit_grid::BitGrid;
use super::cell::Cell;

/// The reason that a [`Grid`] could not be created or modified.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The size is zero or above the limits.
    #[error(
        "a maze has 1 to {} rows and columns and at most {} cells, not {rows}x{cols}",
        Grid::MAX_SIDE,
        Grid::MAX_CELLS
    )]
    InvalidSize {
        /// The requested row count.
        rows: usize,
        /// The requested column count.
        cols: usize,
    },
    /// An allocation failed.
    #[error("not enough memory for a maze of {rows}x{cols} cells")]
    OutOfMemory {
        /// The requested row count.
        rows: usize,
        /// The requested column count.
        cols: usize,
    },
    /// A cell is outside the grid.
    #[error("the cell {cell} is outside the grid of {rows}x{cols} cells")]
    CellOutOfBounds {
        /// The requested cell.
        cell: Cell,
        /// The grid's row count.
        rows: usize,
        /// The grid's column count.
        cols: usize,
    },
}

/// A rectangle of free and blocked cells, at one bit each.
///
/// Clones share the cells until one is modified, so cloning copies nothing.
#[derive(Clone, PartialEq, Eq)]
pub struct Grid {
    rows: usize,
    cols: usize,
    bits: Arc<BitGrid>,
}

impl Grid {
    /// The maximum number of rows, and of columns.
    pub const MAX_SIDE: usize = 65_000;
    /// The maximum number of cells.
    pub const MAX_CELLS: usize = 1_000_000_000;

    /// Creates a grid by calling `is_free` on each cell, in row-major order.
    pub fn from_fn(
        rows: usize,
        cols: usize,
        mut is_free: impl FnMut(Cell) -> bool,
    ) -> Result<Self, GridError> {
        let mut builder = GridBuilder::new(rows, cols)?;
        for row in 0..rows {
            builder.fill_row(row, (0..cols).map(|col| is_free(Cell { row, col })));
        }
        Ok(builder.build())
    }

    pub(super) fn check_size(rows: usize, cols: usize) -> Result<(), GridError> {
        let sides = 1..=Self::MAX_SIDE;
        let is_valid =
            sides.contains(&rows) && sides.contains(&cols) && rows * cols <= Self::MAX_CELLS;
        if is_valid { Ok(()) } else { Err(GridError::InvalidSize { rows, cols }) }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    pub(super) fn bits(&self) -> &BitGrid {
        &self.bits
    }

    /// Returns whether `cell` is inside the grid.
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
    }

    /// Returns whether `cell` is inside the grid and not blocked.
    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.contains(cell) && self.bits.is_free(cell)
    }

    /// Frees or blocks `cell`. If a clone or a solver shares the cells, they are copied first.
    pub fn set_free(&mut self, cell: Cell, is_free: bool) -> Result<(), GridError> {
        let Self { rows, cols, .. } = *self;
        if !self.contains(cell) {
            return Err(GridError::CellOutOfBounds { cell, rows, cols });
        }
        if let Some(bits) = Arc::get_mut(&mut self.bits) {
            bits.set_free(cell, is_free);
        } else {
            let mut bits = self.bits.try_clone().ok_or(GridError::OutOfMemory { rows, cols })?;
            bits.set_free(cell, is_free);
            self.bits = Arc::new(bits);
        }
        Ok(())
    }

    /// Returns the number of free cells.
    pub fn count_free_cells(&self) -> u64 {
        self.bits.count_free_cells()
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({}x{}, {} free)", self.rows, self.cols, self.count_free_cells())
    }
}

/// A grid that is not yet shared, so that a write needs no atomic operation.
pub(super) struct GridBuilder {
    rows: usize,
    cols: usize,
    pub bits: BitGrid,
}

impl GridBuilder {
    /// Creates a builder whose cells are all blocked.
    pub fn new(rows: usize, cols: usize) -> Result<Self, GridError> {
        Grid::check_size(rows, cols)?;
        let bits = BitGrid::new(rows, cols).ok_or(GridError::OutOfMemory { rows, cols })?;
        Ok(Self { rows, cols, bits })
    }

    /// Frees each cell of `row` whose item in `free_flags` is true.
    pub fn fill_row(&mut self, row: usize, free_flags: impl Iterator<Item = bool>) {
        self.bits.free_cells(Cell::new(row, 0), self.cols, free_flags);
    }

    pub fn build(self) -> Grid {
        Grid { rows: self.rows, cols: self.cols, bits: Arc::new(self.bits) }
    }
}

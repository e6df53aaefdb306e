//! The partition of a grid into square blocks of cells. An image draws each block in one color.

use crate::maze::{Cell, Grid};
use crate::report::graphics::Point;

/// The maximum number of blocks along a side. Moving AI's 512x512 maps keep one block per cell.
const MAX_BLOCKS_PER_SIDE: usize = 520;
/// The maximum length of the grid's longer side in pixels, at which a block is two pixels wide.
const MAX_PIXELS_PER_SIDE: usize = 2 * MAX_BLOCKS_PER_SIDE;
const MAX_PIXELS_PER_BLOCK: usize = 32;

/// The dimensions of a grid in blocks, which are indexed in row-major order.
#[derive(Clone, Copy)]
pub struct DownsampledGrid {
    /// The side length of a block in cells.
    pub cells_per_block: usize,
    pub row_count: usize,
    pub column_count: usize,
}

impl DownsampledGrid {
    pub fn new(grid: &Grid) -> Self {
        let cells_per_block = grid.rows().max(grid.cols()).div_ceil(MAX_BLOCKS_PER_SIDE);
        Self {
            cells_per_block,
            row_count: grid.rows().div_ceil(cells_per_block),
            column_count: grid.cols().div_ceil(cells_per_block),
        }
    }

    pub fn block_count(self) -> usize {
        self.row_count * self.column_count
    }

    /// The side length of a block in pixels.
    pub fn pixels_per_block(self) -> i32 {
        let longer_side = self.row_count.max(self.column_count);
        (MAX_PIXELS_PER_SIDE / longer_side).min(MAX_PIXELS_PER_BLOCK) as i32
    }

    /// Returns the `(column, row)` of the block that contains `cell`.
    pub fn locate_block(self, cell: Cell) -> Point {
        ((cell.col / self.cells_per_block) as i32, (cell.row / self.cells_per_block) as i32)
    }

    /// Returns the index of the block that contains `cell`.
    pub fn compute_block_index(self, cell: Cell) -> usize {
        cell.row / self.cells_per_block * self.column_count + cell.col / self.cells_per_block
    }

    /// Returns the cells of `grid` in the block at `index`.
    pub fn list_cells(self, index: usize, grid: &Grid) -> impl Iterator<Item = Cell> {
        let compute_range = |block: usize, cell_count: usize| {
            block * self.cells_per_block..cell_count.min((block + 1) * self.cells_per_block)
        };
        let columns = compute_range(index % self.column_count, grid.cols());
        compute_range(index / self.column_count, grid.rows())
            .flat_map(move |row| columns.clone().map(move |column| Cell::new(row, column)))
    }
}

//! The patterns of the pool, and the symmetries of the 5x5 board.

use crate::tiles::pdb::cell_masks::iterate_cells;
use crate::tiles::pdb::tier::{HUGE_POOL_SIZE, POOL_SIDE};

pub(super) const SIDE: usize = POOL_SIDE;
pub(super) const CELL_COUNT: usize = SIDE * SIDE;
pub(super) const PATTERN_SIZE: usize = 6;
pub(super) const PATTERNS_PER_PARTITION: usize = (CELL_COUNT - 1) / PATTERN_SIZE;

/// Each pattern as the mask of its goal cells, with a cell in the region of the goal's blank.
///
/// The patterns are connected, and are in descending order of how often they were selected, from all
/// 147 such patterns, for 24 seeded random boards. A tier uses a prefix of the list.
#[rustfmt::skip]
pub(in crate::tiles::pdb) const POOL_PATTERNS: [(u32, usize); HUGE_POOL_SIZE] = [
    (0xe7, 3), (0x3f, 6), (0x6f, 4), (0x10e3, 2), (0x4e3, 2), (0x4e6, 0), (0x467, 3), (0x42f, 4),
    (0x7e, 0), (0xcf, 4), (0xee, 0), (0x5f, 5), (0x9f, 5), (0x10c7, 3), (0x4a7, 3), (0x18c6, 0),
    (0x46e, 0), (0xaf, 4), (0xde, 0), (0x8e3, 2), (0x12f, 4), (0x1c7, 3), (0x1e6, 0), (0x1a7, 3),
    (0x18c3, 2), (0x1ce, 0), (0x10a7, 3), (0x1e3, 2), (0x39c0, 0), (0x14f, 4), (0x8c7, 3), (0x3c21, 1),
    (0xed, 1), (0x8e6, 0), (0xde0, 0), (0x14e1, 1), (0x15e0, 0), (0x4e5, 1), (0x13980, 0), (0x1cb, 2),
    (0x1bc0, 0), (0x3960, 0), (0x138c0, 0), (0x16e, 0), (0x84f, 4), (0x86e, 0), (0x9e1, 1), (0x108f, 4),
];

/// A rotation or reflection of the board. Bit 0 flips the rows, bit 1 flips the columns, and bit 2
/// then transposes.
#[derive(Clone, Copy)]
pub(super) struct Symmetry(u8);

impl Symmetry {
    pub fn iterate_all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    pub fn map_cell(self, cell: usize) -> usize {
        let flip = |index: usize, bit: u8| if self.0 & bit == 0 { index } else { SIDE - 1 - index };
        let (row, col) = (flip(cell / SIDE, 1), flip(cell % SIDE, 2));
        if self.0 & 4 == 0 { row * SIDE + col } else { col * SIDE + row }
    }

    /// Maps an action, whose bit 1 is its axis and whose bit 0 is its direction on that axis.
    pub fn map_action(self, action: u8) -> u8 {
        action ^ (self.0 >> (action >> 1) & 1) ^ (self.0 >> 1 & 2)
    }

    /// Returns the cells that this symmetry maps into `mask`.
    pub fn find_preimage(self, mask: u32) -> u32 {
        let cells = iterate_cells((1 << CELL_COUNT) - 1);
        cells.map(|cell| (mask >> self.map_cell(cell) & 1) << cell).sum()
    }
}

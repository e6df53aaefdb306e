//! Finds the next jump point along a row of a bitmap, one word at a time.

use crate::maze::bit_grid::BitGrid;

/// The number of cells that one word advances the scan: 64 bits, minus up to 7 bits of offset within
/// a byte and one cell of context at each end.
const CELLS_PER_WORD: usize = 64 - 7 - 2;

/// Scans the row from bit `start_index`, toward higher columns if `IS_FORWARD`. Returns the distance
/// to the first blocked cell or jump point, and whether it is a jump point.
///
/// A jump point is the first cell past the end of a wall in an adjacent row or, if `cuts_corners`,
/// the last cell beside that wall.
#[inline(always)]
pub(super) fn scan_row<const IS_FORWARD: bool>(
    bits: &BitGrid,
    start_index: usize,
    cuts_corners: bool,
) -> (usize, bool) {
    const FORWARD_MASK: u64 = ((1 << CELLS_PER_WORD) - 1) << 1;
    let mut distance = 0;
    loop {
        // The current cell is the lowest bit in a forward scan, and the highest in a backward scan.
        let [above, middle, below] = if IS_FORWARD {
            let index = start_index + distance;
            bits.read_adjacent_rows(index / 8).map(|word| word >> (index % 8))
        } else {
            let index = start_index - distance;
            bits.read_adjacent_rows(index / 8 - 7).map(|word| word << (7 - index % 8))
        };
        let find_forced_neighbors = |row: u64| match (cuts_corners, IS_FORWARD) {
            (false, true) => row & !(row << 1),
            (false, false) => row & !(row >> 1),
            (true, true) => !row & row >> 1,
            (true, false) => !row & row << 1,
        };
        let scan_mask = if IS_FORWARD { FORWARD_MASK } else { FORWARD_MASK.reverse_bits() };
        let stop_mask =
            (find_forced_neighbors(above) | find_forced_neighbors(below) | !middle) & scan_mask;
        if stop_mask != 0 {
            let bit = if IS_FORWARD { stop_mask.trailing_zeros() } else { stop_mask.ilog2() };
            let offset = if IS_FORWARD { bit } else { 63 - bit };
            return (distance + offset as usize, middle >> bit & 1 == 1);
        }
        distance += CELLS_PER_WORD;
    }
}

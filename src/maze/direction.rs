//! The eight step directions, and the table of those that are legal from a cell.

use crate::search::Action;

pub(super) const NORTH: Action = 0;
pub(super) const EAST: Action = 1;
pub(super) const SOUTH: Action = 2;
pub(super) const WEST: Action = 3;
/// Diagonal `NORTHEAST + n` lies between the straight direction `n` and the next one clockwise.
pub(super) const NORTHEAST: Action = 4;
pub(super) const SOUTHEAST: Action = 5;
pub(super) const SOUTHWEST: Action = 6;
pub(super) const NORTHWEST: Action = 7;
pub(super) const DIRECTION_COUNT: usize = 8;

/// The row and column offset of one step in each direction.
pub(super) const DIRECTION_OFFSETS: [(i32, i32); DIRECTION_COUNT] =
    [(-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)];

#[inline(always)]
pub(super) const fn reverse_direction(direction: Action) -> Action {
    direction ^ 2
}

#[inline(always)]
pub(super) const fn is_diagonal(direction: Action) -> bool {
    direction >= NORTHEAST
}

/// Returns the two straight directions whose sum is `diagonal`, in clockwise order.
#[inline(always)]
pub(super) const fn split_diagonal(diagonal: Action) -> [Action; 2] {
    [diagonal % 4, (diagonal + 1) % 4]
}

/// The set of neighbors that a step can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Connectivity {
    Four,
    /// A diagonal step requires both adjacent straight neighbors to be free.
    Eight,
    /// A diagonal step requires only its destination to be free.
    EightWithCornerCutting,
}

pub(super) const CONNECTIVITY_COUNT: usize = 3;

/// The 3x3 cells centered on a cell, in row-major order from the lowest bit. A set bit is free.
pub(super) type NeighborMask = usize;

pub(super) const NEIGHBOR_MASK_COUNT: usize = 1 << 9;

pub(super) const fn is_neighbor_free(neighbors: NeighborMask, direction: Action) -> bool {
    const CENTER_BIT: i32 = 4;
    let (row_offset, col_offset) = DIRECTION_OFFSETS[direction as usize];
    neighbors >> (CENTER_BIT + 3 * row_offset + col_offset) & 1 == 1
}

/// The mask and the number of the legal directions, by [`Connectivity`] and [`NeighborMask`].
pub(super) static LEGAL_DIRECTIONS: [[(u8, u8); NEIGHBOR_MASK_COUNT]; CONNECTIVITY_COUNT] = {
    let (mut table, mut index) = ([[(0, 0); NEIGHBOR_MASK_COUNT]; CONNECTIVITY_COUNT], 0);
    while index < CONNECTIVITY_COUNT * NEIGHBOR_MASK_COUNT * DIRECTION_COUNT {
        let connectivity = index / DIRECTION_COUNT / NEIGHBOR_MASK_COUNT;
        let neighbors = index / DIRECTION_COUNT % NEIGHBOR_MASK_COUNT;
        let direction = (index % DIRECTION_COUNT) as Action;
        let [first, second] = split_diagonal(direction);
        let cuts_no_corner =
            is_neighbor_free(neighbors, first) && is_neighbor_free(neighbors, second);
        let is_allowed = !is_diagonal(direction)
            || connectivity == Connectivity::EightWithCornerCutting as usize
            || connectivity == Connectivity::Eight as usize && cuts_no_corner;
        if is_allowed && is_neighbor_free(neighbors, direction) {
            table[connectivity][neighbors].0 |= 1 << direction;
            table[connectivity][neighbors].1 += 1;
        }
        index += 1;
    }
    table
};

/// Iterates over the directions whose bits are set in `mask`, in ascending order.
#[inline(always)]
pub(super) fn iterate_directions(mut mask: u8) -> impl Iterator<Item = Action> {
    std::iter::from_fn(move || {
        let direction = mask.lowest_one()?;
        mask &= mask - 1;
        Some(direction as Action)
    })
}

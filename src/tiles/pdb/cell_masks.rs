//! Sets, regions and abstract moves as operations on bit masks of cells.

use crate::tiles::{Move, Shape};

/// The geometry of a board, with cell `i` as bit `i` of a mask.
#[derive(Clone, Copy)]
pub(super) struct CellMasks {
    cols: usize,
    pub all_cells: u32,
    first_col: u32,
    /// The cells whose row plus column is odd.
    odd_cells: u32,
}

impl CellMasks {
    pub fn new(shape: Shape) -> Self {
        let build_mask = |predicate: fn((usize, usize)) -> bool| {
            (0..shape.cells()).map(|cell| u32::from(predicate(shape.locate(cell))) << cell).sum()
        };
        Self {
            cols: shape.cols(),
            all_cells: build_mask(|_| true),
            first_col: build_mask(|(_, col)| col == 0),
            odd_cells: build_mask(|(row, col)| (row + col) % 2 == 1),
        }
    }

    fn shift_cells(self, mask: u32, direction: Move) -> u32 {
        self.all_cells
            & match direction {
                Move::Up => mask >> self.cols,
                Move::Down => mask << self.cols,
                Move::Left => (mask & !self.first_col) >> 1,
                Move::Right => mask << 1 & !self.first_col,
            }
    }

    /// Returns the region outside `set` that contains `seed_cell`, a one-bit mask.
    pub fn find_region(self, set: u32, seed_cell: u32) -> u32 {
        let mut region = seed_cell;
        loop {
            let expanded = Move::ALL.iter().fold(region, |union, &direction| {
                union | self.shift_cells(region, direction) & !set
            });
            if expanded == region {
                return region;
            }
            region = expanded;
        }
    }

    pub fn iterate_regions(self, set: u32) -> impl Iterator<Item = u32> {
        let mut unvisited = self.all_cells & !set;
        std::iter::from_fn(move || {
            let region =
                (unvisited != 0).then(|| self.find_region(set, unvisited.isolate_lowest_one()))?;
            unvisited ^= region;
            Some(region)
        })
    }

    /// Returns each move of a tile in `set` into the blank's `region`.
    pub fn iterate_moves(self, set: u32, region: u32) -> AbstractMoves {
        let find_movable_tiles = |direction| u128::from(self.shift_cells(region, direction) & set);
        let cols = self.cols as isize;
        // Horizontal moves come first: they keep the permutation, so their lookups are the fastest.
        let movable_tiles = find_movable_tiles(Move::Left)
            | find_movable_tiles(Move::Right) << 32
            | find_movable_tiles(Move::Up) << 64
            | find_movable_tiles(Move::Down) << 96;
        AbstractMoves { set, movable_tiles, offsets: [1, -1, cols, -cols] }
    }

    /// Returns the parity of `set`, which every move changes.
    pub fn is_odd(self, set: u32) -> bool {
        (set & self.odd_cells).count_ones() % 2 == 1
    }

    /// Returns every set of `tile_count` cells, in ascending order.
    pub fn iterate_sets(self, tile_count: usize) -> impl Iterator<Item = u32> {
        // Gosper's algorithm: the next larger integer with the same population count.
        std::iter::successors(Some((1_u32 << tile_count) - 1), move |&set| {
            let carried = set + set.isolate_lowest_one();
            let next = carried | (set ^ carried) >> 2 >> set.trailing_zeros();
            (next <= self.all_cells).then_some(next)
        })
    }
}

/// Returns the cells in `mask`, in ascending order.
pub(super) fn iterate_cells(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = mask.lowest_one()? as usize;
        mask &= mask - 1;
        Some(cell)
    })
}

/// An iterator over the moves from one cohort.
pub(super) struct AbstractMoves {
    set: u32,
    /// A 32-bit mask per direction: the cells of the tiles whose move has not been yielded yet.
    movable_tiles: u128,
    /// For each direction: the tile's new cell minus its old cell.
    offsets: [isize; 4],
}

impl Iterator for AbstractMoves {
    type Item = AbstractMove;

    fn next(&mut self) -> Option<AbstractMove> {
        let bit = self.movable_tiles.lowest_one()? as usize;
        self.movable_tiles &= self.movable_tiles - 1;
        let from = bit % 32;
        let to = from.wrapping_add_signed(self.offsets[bit / 32]);
        Some(AbstractMove { previous_set: self.set, set: self.set ^ 1 << from ^ 1 << to, from, to })
    }
}

/// A move of one of a pattern's tiles.
#[derive(Clone, Copy)]
pub(super) struct AbstractMove {
    previous_set: u32,
    /// The set after the move.
    pub set: u32,
    /// The cell that the tile leaves, which becomes the blank's.
    pub from: usize,
    to: usize,
}

impl AbstractMove {
    /// Returns the tile's index in the permutation before and after the move.
    pub fn compute_permutation_indices(self) -> (usize, usize) {
        let count_lower_cells =
            |set: u32, cell: usize| (set & ((1 << cell) - 1)).count_ones() as usize;
        (count_lower_cells(self.previous_set, self.from), count_lower_cells(self.set, self.to))
    }
}

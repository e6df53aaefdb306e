//! The interface of packed states, and its implementations for integers and arrays.

use std::hash::Hash;
use std::sync::Arc;

use crate::search::Action;
use crate::search::closed_list::{ClosedList, HashMapClosedList, PackedClosedList, hash_words};
use crate::tiles::{Shape, State};

/// An upper bound on the number of cells of a state that is not heap-allocated.
pub(crate) const MAX_INLINE_CELLS: usize = 256;

/// The move of `tile` from cell `from` into the blank's cell `to`.
#[derive(Clone, Copy)]
pub(crate) struct Transition {
    pub tile: usize,
    pub from: usize,
    pub to: usize,
    /// The blank's [`Move`](crate::tiles::Move).
    pub action: Action,
}

/// A board in a compact form. It does not store its shape.
pub(crate) trait PackedState: Clone + Eq + Hash + Send + Sync + 'static {
    /// The maximum number of cells of a board.
    const MAX_CELLS: usize;
    /// Whether the state is on the heap. Such boards are too large for lookup tables by tile and
    /// cell.
    const IS_HEAP_ALLOCATED: bool = Self::MAX_CELLS > MAX_INLINE_CELLS;
    type ClosedList: ClosedList<Self> + Send;

    fn pack(state: &State) -> Self;
    fn tile(&self, cell: usize) -> usize;
    fn blank(&self) -> usize;
    fn slide(&self, transition: Transition) -> Self;
    fn fingerprint(&self) -> u64;

    fn unpack(&self, shape: Shape) -> State {
        State::from_permutation(
            shape,
            (0..shape.cells()).map(|cell| self.tile(cell) as u32).collect(),
        )
    }
}

/// Four bits per cell.
impl PackedState for u64 {
    const MAX_CELLS: usize = 16;
    type ClosedList = PackedClosedList<1>;

    fn pack(state: &State) -> Self {
        // Unused nibbles are all ones, so that no state is 0 and only the blank's nibble is 0.
        state.tiles().iter().rev().fold(u64::MAX, |packed, &tile| packed << 4 | u64::from(tile))
    }

    #[inline(always)]
    fn tile(&self, cell: usize) -> usize {
        (self.wrapping_shr(4 * cell as u32) & 15) as usize
    }

    #[inline(always)]
    fn blank(&self) -> usize {
        const NIBBLE_ONES: u64 = u64::MAX / 15;
        // The SWAR zero test: the lowest set bit is the top bit of the lowest zero nibble.
        let lowest_zero = self.wrapping_sub(NIBBLE_ONES) & !self & (NIBBLE_ONES << 3);
        ((lowest_zero | 1 << 63).trailing_zeros() / 4) as usize
    }

    #[inline(always)]
    fn slide(&self, Transition { tile, from, to, .. }: Transition) -> Self {
        let tile = tile as u64;
        self ^ tile.wrapping_shl(4 * from as u32) ^ tile.wrapping_shl(4 * to as u32)
    }

    #[inline(always)]
    fn fingerprint(&self) -> u64 {
        hash_words([*self])
    }
}

/// Implements a state with one byte per cell, and the blank's cell in the last byte.
macro_rules! impl_packed_byte_array {
    ($bytes:literal) => {
        impl PackedState for [u8; $bytes] {
            const MAX_CELLS: usize = $bytes - 1;
            type ClosedList = PackedClosedList<{ $bytes / 8 }>;

            fn pack(state: &State) -> Self {
                let mut bytes = [0; $bytes];
                bytes.iter_mut().zip(state.tiles()).for_each(|(byte, &tile)| *byte = tile as u8);
                bytes[Self::MAX_CELLS] = state.blank() as u8;
                bytes
            }

            #[inline(always)]
            fn tile(&self, cell: usize) -> usize {
                usize::from(self[cell % $bytes]) % $bytes
            }

            #[inline(always)]
            fn blank(&self) -> usize {
                self.tile(Self::MAX_CELLS)
            }

            #[inline(always)]
            fn slide(&self, Transition { tile, from, to, .. }: Transition) -> Self {
                let mut bytes = *self;
                bytes[to % $bytes] = tile as u8;
                bytes[from % $bytes] = 0;
                bytes[Self::MAX_CELLS] = from as u8;
                bytes
            }

            #[inline(always)]
            fn fingerprint(&self) -> u64 {
                hash_words(self.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)))
            }
        }
    };
}

impl_packed_byte_array!(32);
impl_packed_byte_array!(64);
impl_packed_byte_array!(128);
impl_packed_byte_array!(256);

/// One `u32` per cell, followed by the blank's cell.
impl PackedState for Arc<[u32]> {
    const MAX_CELLS: usize = Shape::MAX_CELLS;
    type ClosedList = HashMapClosedList<Self>;

    fn pack(state: &State) -> Self {
        state.tiles().iter().copied().chain([state.blank() as u32]).collect()
    }

    fn tile(&self, cell: usize) -> usize {
        self[cell] as usize
    }

    fn blank(&self) -> usize {
        self.tile(self.len() - 1)
    }

    fn slide(&self, Transition { from, to, .. }: Transition) -> Self {
        let mut board = self.clone();
        let cells = Arc::make_mut(&mut board);
        cells.swap(from, to);
        cells[self.len() - 1] = from as u32;
        board
    }

    fn fingerprint(&self) -> u64 {
        hash_words(self.iter().map(|&tile| tile.into()))
    }
}

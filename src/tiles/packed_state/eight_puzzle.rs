//! The 8-puzzle's state, and a closed list that is indexed by a perfect hash of it.

use super::packing::{PackedState, Transition};
use crate::search::closed_list::ClosedList;
use crate::search::{Budget, Status};
use crate::tiles::State;

/// Four bits per cell, with the blank's cell in the top four bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct EightPuzzleState(u64);

impl PackedState for EightPuzzleState {
    const MAX_CELLS: usize = 9;
    type ClosedList = RankedClosedList;

    fn pack(state: &State) -> Self {
        Self(
            u64::pack(state) & ((1 << (4 * Self::MAX_CELLS)) - 1)
                | (state.blank() as u64) << (4 * BLANK_NIBBLE),
        )
    }

    #[inline(always)]
    fn tile(&self, cell: usize) -> usize {
        self.0.tile(cell)
    }

    #[inline(always)]
    fn blank(&self) -> usize {
        self.0.tile(BLANK_NIBBLE)
    }

    #[inline(always)]
    fn slide(&self, transition: Transition) -> Self {
        Self(
            self.0.slide(transition)
                ^ ((transition.from ^ transition.to) as u64) << (4 * BLANK_NIBBLE),
        )
    }

    #[inline(always)]
    fn fingerprint(&self) -> u64 {
        self.0.fingerprint()
    }
}

/// The index of the nibble that holds the blank's cell.
const BLANK_NIBBLE: usize = 15;
/// The number of states that are reachable from any one state: 9! / 2.
const STATE_COUNT: usize = 181_440;
/// The number of orders of the last four tiles that have a given parity: 4! / 2.
const SUFFIX_RANK_COUNT: u16 = 12;

/// For four distinct tiles packed in 16 bits: their contribution to the Lehmer rank as the first
/// four of the eight tiles, and as the last four. Parity determines the order of the last two, so
/// it is omitted.
static PARTIAL_RANKS: [[u16; 2]; 1 << 16] = {
    let mut ranks = [[0; 2]; 1 << 16];
    let mut digits = 0;
    while digits < 1 << 12 {
        let (a, b, c, d) = (digits & 7, digits >> 3 & 7, digits >> 6 & 7, digits >> 9);
        if a != b && a != c && a != d && b != c && b != d && c != d {
            let prefix_rank = ((a * 7 + b - count_if_less(a, b)) * 6 + c
                - count_if_less(a, c)
                - count_if_less(b, c))
                * 5
                + d
                - (count_if_less(a, d) + count_if_less(b, d) + count_if_less(c, d));
            let suffix_rank = (count_if_less(b, a) + count_if_less(c, a) + count_if_less(d, a)) * 3
                + count_if_less(c, b)
                + count_if_less(d, b);
            // The digits count from 0 and the tiles from 1, so 0x1111 adds 1 to each nibble.
            ranks[(0x1111 + (a | b << 4 | c << 8 | d << 12)) as usize] =
                [prefix_rank * SUFFIX_RANK_COUNT, suffix_rank];
        }
        digits += 1;
    }
    ranks
};

const fn count_if_less(a: u16, b: u16) -> u16 {
    (a < b) as u16
}

#[derive(Default)]
pub(crate) struct RankedClosedList(Vec<u32>);

impl ClosedList<EightPuzzleState> for RankedClosedList {
    #[inline(always)]
    fn locate(&self, board: &EightPuzzleState) -> usize {
        let blank = board.blank();
        let low_mask = (1 << (4 * blank)) - 1;
        // Removes the blank's nibble, which leaves the eight tiles in the low 32 bits.
        let tiles = board.0 & low_mask | board.0 >> 4 & !low_mask;
        let rank = PARTIAL_RANKS[usize::from(tiles as u16)][0]
            + PARTIAL_RANKS[usize::from((tiles >> 16) as u16)][1];
        usize::from(rank) * EightPuzzleState::MAX_CELLS + blank
    }

    #[inline(always)]
    fn get_or_insert(&mut self, index: usize, _: &EightPuzzleState) -> &mut u32 {
        &mut self.0[index]
    }

    fn get_record(&self, board: &EightPuzzleState) -> u32 {
        self.0.get(self.locate(board)).copied().unwrap_or(0)
    }

    fn reserve(&mut self, _: usize, other_bytes: u64, budget: &Budget) -> Result<(), Status> {
        if self.0.is_empty() {
            budget.check_memory(other_bytes + (size_of::<u32>() * STATE_COUNT) as u64)?;
            self.0 = vec![0; STATE_COUNT];
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        size_of_val(&self.0[..]) as u64
    }
}

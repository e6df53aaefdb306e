//! Table-driven moves between the abstract states of six-tile patterns. All patterns share them.

use super::patterns::{PATTERN_SIZE, SIDE};
use crate::tiles::pdb::cohort_index::{CohortIndex, CohortSpace};
use crate::tiles::pdb::permutation_rank::{FACTORIALS, shift_tile, unrank_permutation};
use crate::util::huge_page_buffer::{HugePageBuffer, prefetch};

const COHORT_BITS: u32 = 18;
const COHORT_MASK: u32 = (1 << COHORT_BITS) - 1;
const RANK_BITS: u32 = 10;
/// The shift of the two bits of a [`PatternState`] that track its distance.
const DISTANCE_SHIFT: u32 = 30;
const DISTANCE_MASK: u32 = 3 << DISTANCE_SHIFT;
const MOVES_PER_COHORT: usize = 4 * PATTERN_SIZE;
/// The number of permutation table entries for one permutation and one tile label.
const ENTRIES_PER_LABEL: usize = 8;
/// The number of tile labels is rounded up from [`PATTERN_SIZE`] to 8, a power of two.
const ENTRIES_PER_RANK: usize = 8 * ENTRIES_PER_LABEL;
/// The index, among one label's entries, of the entry that holds the offset of the tile's 4 moves
/// within a cohort's [`MOVES_PER_COHORT`].
const MOVE_OFFSET_ENTRY: usize = PATTERN_SIZE;
const PERMUTATION_TABLE_LEN: usize = ENTRIES_PER_RANK << RANK_BITS;
/// Marks a legal move in the cohort table.
const LEGAL_FLAG: u32 = 1 << 31;

/// An upper bound on the memory of [`Transitions`].
pub(in crate::tiles::pdb) const TRANSITION_BYTES: u64 =
    (4 * MOVES_PER_COHORT as u64) << COHORT_BITS;

/// An abstract state: its cohort in the low bits, its permutation rank above them, and in the top two
/// bits its distance plus 1, modulo 4. The top bit is thus the PDB entry of a farther neighbor.
#[derive(Clone, Copy, Default)]
pub(crate) struct PatternState(u32);

impl PatternState {
    pub(super) fn new(cohort: usize, rank: usize, distance: u8) -> Self {
        Self(
            cohort as u32
                | (rank as u32) << COHORT_BITS
                | (u32::from(distance) + 1) << DISTANCE_SHIFT,
        )
    }
}

/// A move of one tile in the orientation of its PDB.
#[derive(Clone, Copy, Default)]
pub(super) struct AbstractAction {
    /// The tile's label in its pattern, times [`ENTRIES_PER_LABEL`].
    label_offset: u8,
    /// The direction of the blank.
    action: u8,
}

impl AbstractAction {
    pub fn new(label: u8, action: u8) -> Self {
        Self { label_offset: label * ENTRIES_PER_LABEL as u8, action }
    }
}

/// A move whose cohort table entry is being prefetched.
#[derive(Clone, Copy, Default)]
pub(super) struct PendingMove {
    cohort_table_index: u32,
    /// The permutation table index of the parent and the tile, with the parent's distance bits.
    label_index: u32,
}

/// A successor whose PDB entry has yet to be read.
#[derive(Clone, Copy, Default)]
pub(super) struct PendingEntry {
    /// The successor, with the parent's distance bits.
    state: u32,
    /// The index of its entry within the PDB.
    pub bit_index: u32,
}

impl PendingEntry {
    /// Given the byte that holds the entry, returns the successor and 1 if it is closer to the goal
    /// than its parent, else 0.
    #[inline(always)]
    pub fn resolve(self, byte: u8) -> (PatternState, u8) {
        let is_closer = (u32::from(byte) >> (self.bit_index % 8) ^ self.state >> 31) & 1;
        (
            PatternState(self.state.wrapping_add(1 << DISTANCE_SHIFT) ^ is_closer << 31),
            is_closer as u8,
        )
    }
}

pub(super) struct Transitions {
    /// For each cohort, index of a tile in the permutation, and action: the successor's cohort, and
    /// above it the tile's new index.
    cohort_table: HugePageBuffer<u32>,
    /// For each permutation rank, tile label and new index of that tile: the new rank.
    permutation_table: Box<[u16; PERMUTATION_TABLE_LEN]>,
    /// The number of bits in a row of a PDB.
    stride: u32,
}

impl Transitions {
    /// Returns `None` if the memory cannot be allocated.
    pub fn new(index: &CohortIndex, space: &CohortSpace, stride: usize) -> Option<Self> {
        assert!(space.count <= 1 << COHORT_BITS, "a cohort index must fit its field");
        let mut cohort_table = HugePageBuffer::zeroed(space.count * MOVES_PER_COHORT)?;
        for set in space.masks.iterate_sets(PATTERN_SIZE) {
            for region in space.masks.iterate_regions(set) {
                let cohort = index.get_cohort(space, set, region.trailing_zeros() as usize);
                for step in space.masks.iterate_moves(set, region) {
                    let (old_index, new_index) = step.compute_permutation_indices();
                    let blank = (step.set & !set).trailing_zeros() as usize;
                    let is_horizontal = blank / SIDE == step.from / SIDE;
                    let action = 2 * usize::from(is_horizontal) + usize::from(step.from > blank);
                    let successor = index.get_cohort(space, step.set, step.from) as u32;
                    cohort_table[cohort * MOVES_PER_COHORT + 4 * old_index + action] =
                        successor | (new_index as u32) << COHORT_BITS | LEGAL_FLAG;
                }
            }
        }
        let mut permutation_table: Box<[u16; PERMUTATION_TABLE_LEN]> = bytemuck::zeroed_box();
        for rank in 0..FACTORIALS[PATTERN_SIZE] {
            let permutation = unrank_permutation(rank, PATTERN_SIZE);
            for (old_index, &label) in permutation.iter().enumerate() {
                let entries = &mut permutation_table
                    [rank * ENTRIES_PER_RANK + usize::from(label) * ENTRIES_PER_LABEL..];
                entries[MOVE_OFFSET_ENTRY] = 4 * old_index as u16;
                for (new_index, entry) in entries[..PATTERN_SIZE].iter_mut().enumerate() {
                    let delta = shift_tile(&mut permutation.clone(), old_index, new_index);
                    *entry = rank.wrapping_add_signed(delta) as u16;
                }
            }
        }
        Some(Self { cohort_table, permutation_table, stride: stride as u32 })
    }

    /// The first stage of a move from `state`: prefetches its cohort table entry.
    #[inline(always)]
    pub fn begin_move(
        &self,
        PatternState(state): PatternState,
        action: AbstractAction,
    ) -> PendingMove {
        let rank = state >> COHORT_BITS & ((1 << RANK_BITS) - 1);
        let label_index = rank * ENTRIES_PER_RANK as u32 + u32::from(action.label_offset);
        let move_offset = self.get_permutation_entry(label_index + MOVE_OFFSET_ENTRY as u32);
        let cohort_table_index = (state & COHORT_MASK) * MOVES_PER_COHORT as u32
            + move_offset
            + u32::from(action.action);
        prefetch(&self.cohort_table, cohort_table_index as usize);
        PendingMove { cohort_table_index, label_index: label_index | state & DISTANCE_MASK }
    }

    /// Returns whether the blank can make the move.
    pub fn is_legal(&self, pending: PendingMove) -> bool {
        self.cohort_table[pending.cohort_table_index as usize] & LEGAL_FLAG != 0
    }

    /// The second stage of a legal move: computes the successor and the index of its PDB entry.
    #[inline(always)]
    pub fn locate_entry(
        &self,
        PendingMove { cohort_table_index, label_index }: PendingMove,
    ) -> PendingEntry {
        let successor = self.cohort_table[cohort_table_index as usize];
        let cohort = successor & COHORT_MASK;
        let rank = self.get_permutation_entry(label_index + (successor >> COHORT_BITS & 7));
        PendingEntry {
            state: label_index & DISTANCE_MASK | rank << COHORT_BITS | cohort,
            bit_index: rank * self.stride + cohort,
        }
    }

    #[inline(always)]
    fn get_permutation_entry(&self, index: u32) -> u32 {
        self.permutation_table[index as usize % PERMUTATION_TABLE_LEN].into()
    }
}

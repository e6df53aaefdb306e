//! The PDBs of a pool tier.

use std::sync::Arc;

use super::patterns::PATTERN_SIZE;
use super::transitions::{AbstractAction, PatternState, PendingEntry, Transitions};
use crate::search::Status;
use crate::tiles::pdb::database::{Database, Pattern};
use crate::util::huge_page_buffer::prefetch;

/// A [`Database`] of independent six-tile patterns, with their transitions.
pub(crate) struct PatternPool {
    pub(super) database: Arc<Database>,
    pub(super) transitions: Transitions,
}

/// The effect of a move of one tile in one direction on the pattern that contains the tile.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(super) struct PatternMove {
    /// The index of the first byte of the pattern's PDB.
    pub pdb_offset: u32,
    pub action: AbstractAction,
    /// The index of the pattern in its partition.
    pub slot: u8,
}

impl PatternPool {
    pub(in crate::tiles::pdb) fn new(database: Arc<Database>) -> Result<Self, Status> {
        let pattern = database.views[0][0];
        let transitions = Transitions::new(&database.index, &pattern.space, pattern.stride());
        Ok(Self { transitions: transitions.ok_or(Status::MemoryLimit)?, database })
    }

    /// The memory of the PDBs and their transitions.
    pub fn resident_bytes(&self) -> u64 {
        self.database.resident_bytes()
    }

    pub(super) fn patterns(&self) -> &[Pattern] {
        &self.database.views[0]
    }

    #[inline(always)]
    pub(super) fn prefetch_entry(&self, pdb_offset: u32, entry: PendingEntry) {
        prefetch(&self.database.bits, get_byte_index(pdb_offset, entry));
    }

    /// Reads `entry`. Returns the successor, and 1 if it is closer to the goal than its parent, else 0.
    #[inline(always)]
    pub(super) fn read_entry(&self, pdb_offset: u32, entry: PendingEntry) -> (PatternState, u8) {
        entry.resolve(self.database.bits[get_byte_index(pdb_offset, entry)])
    }

    /// Returns the distance of the abstract state with `cohort` and `rank` in `pattern`'s PDB, by
    /// following moves that lead closer to the goal. `is_odd` is the parity of that distance.
    pub(super) fn decode_distance(
        &self,
        pattern: &Pattern,
        cohort: usize,
        rank: usize,
        is_odd: bool,
    ) -> u8 {
        let low_bits =
            self.database.get_bit(pattern.get_row_offset(rank) + cohort) << 1 | u8::from(is_odd);
        let pdb_offset = (pattern.start / 8) as u32;
        let find_closer_neighbor = |&state: &PatternState| {
            let actions =
                (0..4 * PATTERN_SIZE as u8).map(|index| AbstractAction::new(index / 4, index % 4));
            (actions.map(|action| self.transitions.begin_move(state, action)))
                .filter(|&pending| self.transitions.is_legal(pending))
                .map(|pending| self.read_entry(pdb_offset, self.transitions.locate_entry(pending)))
                .find_map(|(neighbor, is_closer)| (is_closer == 1).then_some(neighbor))
        };
        let start = PatternState::new(cohort, rank, low_bits);
        std::iter::successors(find_closer_neighbor(&start), find_closer_neighbor).count() as u8
    }
}

#[inline(always)]
fn get_byte_index(pdb_offset: u32, entry: PendingEntry) -> usize {
    (pdb_offset + entry.bit_index / 8) as usize
}

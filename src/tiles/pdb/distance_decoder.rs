//! Recovers a pattern's full distance from one-bit entries. The entries identify the moves that
//! decrease the distance, so the decoder follows such moves to the goal and counts them.

use super::cell_masks::AbstractMoves;
use super::database::{Database, Pattern};
use super::permutation_rank::{self, MAX_TILES};
use crate::util::huge_page_buffer::prefetch;

/// The cells and permutation of a pattern's tiles, and the blank's cell.
#[derive(Clone, Copy)]
pub(super) struct AbstractState {
    pub set: u32,
    pub blank: usize,
    pub permutation: [u8; MAX_TILES],
    pub rank: usize,
}

impl AbstractState {
    fn iterate_moves(&self, pattern: &Pattern) -> AbstractMoves {
        let masks = pattern.space.masks;
        masks.iterate_moves(self.set, masks.find_region(self.set, 1 << self.blank))
    }
}

pub(super) struct DistanceDecoder<'a> {
    database: &'a Database,
    pattern: &'a Pattern,
    /// The distance of the initial state, modulo 4.
    start_distance_mod_4: u8,
    /// The number of moves taken so far, which is the distance once decoding has finished.
    pub distance: u8,
    state: AbstractState,
    /// The untried moves from `state`.
    moves: AbstractMoves,
    /// The neighbor whose entry is being prefetched, and the bit index of that entry.
    candidate: Option<(AbstractState, usize)>,
}

impl<'a> DistanceDecoder<'a> {
    pub fn new(database: &'a Database, pattern: &'a Pattern, state: AbstractState) -> Self {
        let moves = state.iterate_moves(pattern);
        let mut decoder = Self {
            database,
            pattern,
            start_distance_mod_4: 0,
            distance: 0,
            state,
            moves,
            candidate: None,
        };
        let is_odd =
            pattern.space.masks.is_odd(state.set) != pattern.space.masks.is_odd(pattern.goal_cells);
        decoder.prefetch_next_candidate();
        decoder.start_distance_mod_4 =
            database.get_bit(decoder.get_bit_index(state)) << 1 | u8::from(is_odd);
        decoder
    }

    /// Runs `decoders` to completion, interleaved so that their cache misses overlap.
    pub fn decode_all(decoders: &mut [Self]) {
        while decoders.iter().any(|decoder| decoder.candidate.is_some()) {
            decoders.iter_mut().for_each(Self::test_candidate);
        }
    }

    fn test_candidate(&mut self) {
        let Some((candidate, index)) = self.candidate else { return };
        if self.database.get_bit(index)
            == self.start_distance_mod_4.wrapping_sub(self.distance).wrapping_sub(1) >> 1 & 1
        {
            let Some(distance) = self.distance.checked_add(1) else {
                // The counter overflows only on a cycle, which means that the goal is unreachable.
                (self.distance, self.candidate) = (0, None);
                return;
            };
            (self.state, self.distance, self.moves) =
                (candidate, distance, candidate.iterate_moves(self.pattern));
        }
        self.prefetch_next_candidate();
    }

    fn prefetch_next_candidate(&mut self) {
        let AbstractState { mut permutation, rank, .. } = self.state;
        self.candidate = self.moves.next().map(|abstract_move| {
            let (from, to) = abstract_move.compute_permutation_indices();
            let rank =
                rank.wrapping_add_signed(permutation_rank::shift_tile(&mut permutation, from, to));
            let candidate = AbstractState {
                set: abstract_move.set,
                blank: abstract_move.from,
                permutation,
                rank,
            };
            let index = self.get_bit_index(candidate);
            prefetch(&self.database.bits, index / 8);
            (candidate, index)
        });
    }

    fn get_bit_index(&self, state: AbstractState) -> usize {
        let cohort = self.database.index.get_cohort(&self.pattern.space, state.set, state.blank);
        self.pattern.get_row_offset(state.rank) + cohort
    }
}

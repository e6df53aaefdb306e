//! The heuristic of a catalog: the maximum, over its partitions, of the sum of their PDBs.

use std::sync::Arc;

use super::partition_set::{OrientedPattern, Partition, PartitionSet};
use super::pattern_pool::{PatternMove, PatternPool};
use super::patterns::{CELL_COUNT, PATTERNS_PER_PARTITION};
use super::transitions::{PatternState, PendingEntry, PendingMove};
use crate::search::{Domain, Estimate, Heuristic};
use crate::tiles::domain::TileDomain;
use crate::tiles::packed_state::Transition;

/// The maximum number of partitions in a catalog.
pub(super) const MAX_PARTITIONS: usize = 8;
/// The number of move indices, rounded up so that a mask replaces a bounds check.
pub(super) const MOVE_COUNT: usize = (4 * CELL_COUNT).next_power_of_two();

/// The packed state of a 24-puzzle.
pub(crate) type BoardState = [u8; 32];
/// The abstract state of each pattern of one partition.
pub(super) type PartitionState = [PatternState; PATTERNS_PER_PARTITION];

/// Returns the index of the move of `tile` by the blank's `action`.
#[inline(always)]
pub(super) fn get_move_index(tile: usize, action: u8) -> usize {
    (4 * tile + usize::from(action)) % MOVE_COUNT
}

#[derive(Clone)]
pub(crate) struct CatalogHeuristic {
    pub(super) pool: Arc<PatternPool>,
    partitions: Arc<[[OrientedPattern; PATTERNS_PER_PARTITION]]>,
    /// The effect of each move on each partition. The partitions repeat to fill a row.
    pub(super) moves: Arc<[[PatternMove; MAX_PARTITIONS]; MOVE_COUNT]>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Memo {
    pub(super) pattern_states: [PartitionState; MAX_PARTITIONS],
    pub(super) sums: [u8; MAX_PARTITIONS],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    move_index: usize,
    pending_moves: [PendingMove; MAX_PARTITIONS],
    pending_entries: [PendingEntry; MAX_PARTITIONS],
    pattern_states: [PatternState; MAX_PARTITIONS],
    sums: [u8; MAX_PARTITIONS],
}

impl CatalogHeuristic {
    /// Creates the heuristic of `catalog`, which has from 1 to [`MAX_PARTITIONS`] partitions of
    /// `partition_set`.
    pub(super) fn new(
        pool: &Arc<PatternPool>,
        partition_set: &PartitionSet,
        catalog: &[Partition],
    ) -> Self {
        let get_patterns =
            |partition: &Partition| partition.map(|index| partition_set.patterns[index].clone());
        let partitions: Arc<[_]> = catalog.iter().map(get_patterns).collect();
        let mut moves = [[PatternMove::default(); MAX_PARTITIONS]; MOVE_COUNT];
        for (tile, action) in
            (1..CELL_COUNT).flat_map(|tile| (0..4).map(move |action| (tile, action)))
        {
            for (entry, patterns) in
                moves[get_move_index(tile, action)].iter_mut().zip(partitions.iter().cycle())
            {
                let mut effects = (0..)
                    .zip(patterns)
                    .filter_map(|(slot, pattern)| pattern.get_move(tile, action, slot));
                *entry = effects.next().expect("a partition contains every tile");
            }
        }
        Self { pool: pool.clone(), partitions, moves: Arc::new(moves) }
    }

    pub(super) fn partition_count(&self) -> usize {
        self.partitions.len()
    }

    #[inline(always)]
    fn iterate_moves(&self, move_index: usize) -> impl Iterator<Item = (usize, &PatternMove)> {
        self.moves[move_index % MOVE_COUNT].iter().take(self.partition_count()).enumerate()
    }
}

impl Heuristic<TileDomain<BoardState>> for CatalogHeuristic {
    type Memo = Memo;
    type Probe = Probe;

    fn evaluate(&self, state: &BoardState) -> (Estimate, Memo) {
        const {
            assert!(
                TileDomain::<BoardState>::COST_MODEL.is_unit(),
                "one-bit entries require unit costs"
            )
        }
        let mut memo = Memo::default();
        for (index, patterns) in self.partitions.iter().enumerate() {
            for (pattern_state, pattern) in memo.pattern_states[index].iter_mut().zip(patterns) {
                let distance;
                (*pattern_state, distance) = pattern.evaluate(&self.pool, state);
                memo.sums[index] += distance;
            }
        }
        (memo.sums.into_iter().max().unwrap_or(0).into(), memo)
    }

    #[inline]
    fn probe(&self, _: &BoardState, _: Estimate, memo: &Memo, step: Transition) -> Probe {
        let move_index = get_move_index(step.tile, step.action);
        let mut probe = Probe { move_index, sums: memo.sums, ..Probe::default() };
        for (index, effect) in self.iterate_moves(move_index) {
            let pattern_state = memo.pattern_states[index][usize::from(effect.slot)];
            probe.pending_moves[index] =
                self.pool.transitions.begin_move(pattern_state, effect.action);
        }
        probe
    }

    #[inline]
    fn prefetch_entries(&self, probe: &mut Probe) {
        for (index, effect) in self.iterate_moves(probe.move_index) {
            probe.pending_entries[index] =
                self.pool.transitions.locate_entry(probe.pending_moves[index]);
            self.pool.prefetch_entry(effect.pdb_offset, probe.pending_entries[index]);
        }
    }

    #[inline]
    fn estimate(&self, probe: &mut Probe) -> Estimate {
        for (index, effect) in self.iterate_moves(probe.move_index) {
            let is_closer;
            (probe.pattern_states[index], is_closer) =
                self.pool.read_entry(effect.pdb_offset, probe.pending_entries[index]);
            probe.sums[index] = probe.sums[index] + 1 - 2 * is_closer;
        }
        probe.sums.into_iter().max().unwrap_or(0).into()
    }

    #[inline]
    fn update_memo(&self, memo: &mut Memo, probe: &Probe) {
        for (index, effect) in self.iterate_moves(probe.move_index) {
            memo.pattern_states[index][usize::from(effect.slot)] = probe.pattern_states[index];
        }
        memo.sums = probe.sums;
    }
}

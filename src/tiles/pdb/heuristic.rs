//! The PDB heuristic: the larger of the two views' sums of pattern distances.

use std::sync::Arc;

use super::cell_masks::iterate_cells;
use super::cohort_index::{self, CohortSpace, MAX_DIRECT_CELLS};
use super::distance_decoder::{AbstractState, DistanceDecoder};
use super::goal_mapping::{CELL_CAPACITY, GoalMapping, IndexDelta, KEY_SHIFT};
use super::permutation_rank::{self, MAX_TILES};
use super::tier::MAX_PDB_CELLS;
use crate::search::{Domain, Estimate, Heuristic};
use crate::tiles::domain::TileDomain;
use crate::tiles::packed_state::{PackedState, Transition};
use crate::util::huge_page_buffer::prefetch;

/// The abstract state of one pattern. The low 32 bits are the bit index of its permutation's row,
/// and the key of its set follows. The top two bits are its distance plus 1, modulo 4, so the top
/// bit equals the entry of any neighbor that is farther from the goal.
type PatternState = u64;
const DISTANCE_BITS: u32 = 2;
const DISTANCE_SHIFT: u32 = u64::BITS - DISTANCE_BITS;

/// The beam score's weights for the larger sum and for each view's sum, fitted on random boards.
const MAX_SUM_WEIGHT: Estimate = 4;
const VIEW_SUM_WEIGHT: Estimate = 6;

/// The data stored with a node: each view's pattern states and sum of distances.
#[derive(Clone, Copy)]
pub(crate) struct Memo<const SLOTS: usize> {
    pattern_states: [[PatternState; SLOTS]; 2],
    sums: [u16; 2],
    blank: u8,
}

impl<const SLOTS: usize> Default for Memo<SLOTS> {
    fn default() -> Self {
        Self { pattern_states: [[0; _]; _], sums: [0; _], blank: 0 }
    }
}

/// A child's evaluation in progress. In each view, only the moved tile's pattern changes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    pattern_states: [PatternState; 2],
    /// For each view, the blank's region bit offset in the low byte and, on large boards, the rank
    /// of the set above it. `prefetch_entries` replaces this with the entry's bit index.
    lookups: [u32; 2],
    sums: [u16; 2],
    slots: [u8; 2],
    blank: u8,
}

/// The heuristic of a [`GoalMapping`] with at most `SLOTS` patterns per view. A slot is a pattern's
/// index in its view.
pub(crate) struct PdbHeuristic<const SLOTS: usize>(pub Arc<GoalMapping>);

impl<S: PackedState, const SLOTS: usize> Heuristic<TileDomain<S>> for PdbHeuristic<SLOTS> {
    type Memo = Memo<SLOTS>;
    type Probe = Probe;

    fn evaluate(&self, state: &S) -> (Estimate, Memo<SLOTS>) {
        const { assert!(TileDomain::<S>::COST_MODEL.is_unit(), "one-bit entries require unit costs") }
        let GoalMapping { database, goal, view_cells, slots, labels: tile_labels, .. } = &*self.0;
        let mut memo = Memo { blank: state.blank() as u8, ..Memo::default() };
        let iterate_views = || database.views.iter().cycle().take(2).enumerate();
        let mut decoders = Vec::with_capacity(2 * SLOTS);
        for (view, patterns) in iterate_views() {
            let (mut sets, mut labels) = ([0; SLOTS], [0; CELL_CAPACITY]);
            for cell in (0..goal.tiles().len()).filter(|&cell| cell != state.blank()) {
                let (tile, view_cell) = (state.tile(cell), view_cells[view][cell]);
                sets[usize::from(slots[tile][view])] |= 1 << view_cell;
                labels[usize::from(view_cell)] = tile_labels[tile][view];
            }
            for ((pattern, set), pattern_state) in
                patterns.iter().zip(sets).zip(&mut memo.pattern_states[view])
            {
                let CohortSpace { shape, tile_count, key_prefix, .. } = pattern.space;
                let mut permutation = [0; MAX_TILES];
                permutation
                    .iter_mut()
                    .zip(iterate_cells(set))
                    .for_each(|(label, view_cell)| *label = labels[view_cell]);
                let (rank, blank) = (
                    permutation_rank::rank_permutation(&permutation[..tile_count]),
                    view_cells[view][state.blank()].into(),
                );
                let key = if S::MAX_CELLS <= MAX_DIRECT_CELLS {
                    cohort_index::get_direct_index(shape, set)
                } else {
                    key_prefix | set
                };
                *pattern_state = u64::from(key) << KEY_SHIFT | pattern.get_row_offset(rank) as u64;
                // A single pattern holds every tile, so both views have the exact distance.
                if SLOTS == 1 && view > 0 {
                    continue;
                }
                decoders.push(DistanceDecoder::new(
                    database,
                    pattern,
                    AbstractState { set, blank, permutation, rank },
                ));
            }
        }
        DistanceDecoder::decode_all(&mut decoders);
        let slots = iterate_views()
            .flat_map(|(view, patterns)| (0..patterns.len()).map(move |slot| (view, slot)));
        for ((view, slot), decoder) in slots.zip(decoders.iter().cycle()) {
            memo.pattern_states[view][slot] |= (u64::from(decoder.distance) + 1) << DISTANCE_SHIFT;
            memo.sums[view] += u16::from(decoder.distance);
        }
        (memo.sums[0].max(memo.sums[1]).into(), memo)
    }

    #[inline(always)]
    fn probe(&self, state: &S, _: Estimate, memo: &Memo<SLOTS>, transition: Transition) -> Probe {
        let GoalMapping { database, slots, deltas, max_skipped_count, row_deltas, .. } = &*self.0;
        let action = usize::from(transition.action % 4);
        let delta = &deltas[usize::from(memo.blank) % CELL_CAPACITY][action];
        let tile = state.tile(delta.from.into()) % CELL_CAPACITY;
        let row_deltas = &row_deltas[action][tile];
        let get_row_delta = |&cell: &u8| row_deltas[state.tile(cell.into()) % CELL_CAPACITY];
        // A constant count lets the loop unroll, and covers square boards.
        let unrolled_count = S::MAX_CELLS.isqrt() - 1;
        let mut row_delta: i32 =
            delta.skipped_cells[..unrolled_count].iter().map(get_row_delta).sum();
        if *max_skipped_count > unrolled_count {
            std::hint::cold_path();
            row_delta += delta.skipped_cells[unrolled_count..*max_skipped_count]
                .iter()
                .map(get_row_delta)
                .sum::<i32>();
        }
        let (&IndexDelta { region_bits, from: blank, .. }, slots) = (delta, slots[tile]);
        let lookups = region_bits.map(u32::from);
        let mut probe = Probe { sums: memo.sums, slots, blank, lookups, ..Probe::default() };
        for view in 0..2 {
            let pattern_state = memo.pattern_states[view][usize::from(slots[view])];
            probe.pattern_states[view] = (pattern_state.wrapping_add(delta.key_deltas[view]))
                .wrapping_add_signed(i64::from(row_delta) & delta.reorder_masks[view]);
            if S::MAX_CELLS > MAX_DIRECT_CELLS {
                let rank =
                    database.index.rank_key((probe.pattern_states[view] >> KEY_SHIFT) as u32);
                prefetch(&database.index.entries, rank as usize);
                probe.lookups[view] |= rank << u8::BITS;
            }
        }
        probe
    }

    #[inline(always)]
    fn prefetch_entries(&self, probe: &mut Probe) {
        let database = &self.0.database;
        for view in 0..2 {
            let (pattern_state, region_bit_offset) =
                (probe.pattern_states[view], probe.lookups[view] as u8);
            let cohort = if S::MAX_CELLS <= MAX_DIRECT_CELLS {
                cohort_index::decode_direct_cohort(
                    database.index.direct
                        [(pattern_state << DISTANCE_BITS >> (DISTANCE_BITS + KEY_SHIFT)) as usize],
                    region_bit_offset,
                )
            } else {
                cohort_index::decode_cohort(
                    &database.index.entries[probe.lookups[view] as usize >> u8::BITS],
                    region_bit_offset,
                )
            };
            probe.lookups[view] = pattern_state as u32 + cohort;
            prefetch(&database.bits, probe.lookups[view] as usize / 8);
        }
    }

    #[inline(always)]
    fn estimate(&self, probe: &mut Probe) -> Estimate {
        let mut max_sum = 0;
        for view in 0..2 {
            let bit = self.0.database.get_bit(probe.lookups[view] as usize);
            let is_closer = u32::from(bit) ^ (probe.pattern_states[view] >> (u64::BITS - 1)) as u32;
            let sum = u32::from(probe.sums[view]).wrapping_add(1).wrapping_sub(2 * is_closer);
            (probe.sums[view], max_sum) = (sum as u16, sum.max(max_sum));
        }
        max_sum.into()
    }

    #[inline(always)]
    fn update_memo(&self, memo: &mut Memo<SLOTS>, probe: &Probe) {
        for (view, &slot) in probe.slots.iter().enumerate() {
            let distance_delta =
                u64::from(probe.sums[view].wrapping_sub(memo.sums[view])) << DISTANCE_SHIFT;
            memo.pattern_states[view][usize::from(slot)] =
                probe.pattern_states[view].wrapping_add(distance_delta);
        }
        (memo.sums, memo.blank) = (probe.sums, probe.blank);
    }

    /// Combines both views' sums, which predicts the distance better than their maximum, with a
    /// penalty for tiles that are far from their goal positions.
    #[inline(always)]
    fn compute_beam_score(&self, state: &S, h: Estimate, memo: &Memo<SLOTS>) -> Estimate {
        let get_penalty = |cell: usize| {
            u32::from(
                self.0.displacement_penalties[cell % CELL_CAPACITY]
                    [state.tile(cell) % CELL_CAPACITY],
            )
        };
        let total_penalty: u32 = (0..S::MAX_CELLS.min(MAX_PDB_CELLS)).map(get_penalty).sum();
        MAX_SUM_WEIGHT * h
            + VIEW_SUM_WEIGHT * (Estimate::from(memo.sums[0]) + Estimate::from(memo.sums[1]))
            + Estimate::from(total_penalty)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Budget, Cores, Limits};
    use crate::tiles::pdb::{PdbLoadContext, Tables, Tier};
    use crate::tiles::{Goal, Shape};

    #[test]
    fn sums_do_not_wrap_at_255() {
        let goal = Goal::Standard.board(Shape::new(3, 3).unwrap()).unwrap();
        let (tables, cores, limits) = (&Tables::default(), &Cores::new(1), Limits::default());
        let budget = &Budget::start(&limits);
        let context = PdbLoadContext {
            tables,
            cores,
            budget,
            observer: &(),
            is_optional: false,
            max_bytes: None,
        };
        let mapping = tables
            .get_tier_set(&goal)
            .unwrap()
            .get_goal_mapping(&goal, Tier::Large, context)
            .unwrap();
        let pdb = PdbHeuristic::<1>(mapping);
        let heuristic: &dyn Heuristic<TileDomain<u64>, Memo = Memo<1>, Probe = Probe> = &pdb;
        let (domain, mut state) = (TileDomain::<u64>::new(&goal), u64::pack(&goal));
        let mut memo = Memo { sums: [255; 2], ..heuristic.evaluate(&state).1 };
        for expected in [256, 257] {
            let step = domain.step(&state, 0);
            let mut probe = heuristic.probe(&state, 0, &memo, step);
            heuristic.prefetch_entries(&mut probe);
            assert_eq!(heuristic.estimate(&mut probe), expected);
            heuristic.update_memo(&mut memo, &probe);
            state = domain.apply(&state, step);
        }
    }
}

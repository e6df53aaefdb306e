//! Builds a PDB by retrograde breadth-first search, a cohort at a time. The parent module defines
//! the terms.
//!
//! A layer reads only cohorts of one parity and writes only those of the other, so it needs no
//! frontier, locks or atomics: each cohort gathers the states that its neighbors have reached.

use std::sync::Mutex;

use super::cohort_index::{CohortIndex, CohortSpace};
use super::permutation_map::{PermutationMaps, TileShift};
use super::permutation_rank::{self, FACTORIALS, RANKS_PER_WORD, WORD_BYTES};
use super::transpose::BitMatrix;
use crate::search::{Budget, Cores, Status};
use crate::util::huge_page_buffer::{HUGE_PAGE_BYTES, HugePageBuffer};

/// The approximate number of words in one parallel task.
const TASK_WORDS: usize = 1 << 15;

/// The state of a cohort after the last layer that updated it.
#[derive(Clone, Copy, Default)]
struct CohortStatus {
    has_new_states: bool,
    is_complete: bool,
}

/// The moves between cohorts in compressed sparse row form. All patterns of one size share it.
pub(super) struct AbstractStateGraph {
    space: CohortSpace,
    permutation_maps: PermutationMaps,
    /// The index in `edges` of each cohort's first edge.
    edge_offsets: Vec<u32>,
    /// The neighbor's index among the cohorts of its parity, with the move's [`TileShift`]
    /// (its effect on the permutation) in the low byte.
    edges: Vec<u32>,
}

impl AbstractStateGraph {
    pub fn new(index: &CohortIndex, space: CohortSpace, cores: &Cores) -> Self {
        let CohortSpace { shape, masks, tile_count, even_count, .. } = space;
        let mut parity_classes = [false, true].map(|is_odd| (is_odd, Vec::new(), Vec::new()));
        cores.for_each(parity_classes.iter_mut(), |(is_odd, edge_offsets, edges)| {
            for set in masks.iterate_sets(tile_count).filter(|&set| masks.is_odd(set) == *is_odd) {
                for region in masks.iterate_regions(set) {
                    edge_offsets.push(edges.len() as u32);
                    masks.iterate_moves(set, region).for_each(|abstract_move| {
                        let neighbor =
                            index.get_cohort(&space, abstract_move.set, abstract_move.from)
                                - if *is_odd { 0 } else { even_count };
                        let shift = TileShift::new(abstract_move.compute_permutation_indices());
                        edges.push((neighbor as u32) << u8::BITS | u32::from(shift.0));
                    });
                }
            }
        });
        let [(_, mut edge_offsets, mut edges), (_, odd_offsets, odd_edges)] = parity_classes;
        let odd_offsets = odd_offsets.into_iter().chain([odd_edges.len() as u32]);
        edge_offsets.extend(odd_offsets.map(|offset| offset + edges.len() as u32));
        edges.extend(odd_edges);
        Self {
            space,
            permutation_maps: PermutationMaps::new(tile_count, shape.cols() - 1),
            edge_offsets,
            edges,
        }
    }

    /// Fills `entries` with `(distance >> 1) & 1` for each abstract state. The goal is the
    /// identity permutation in `goal_cohort`.
    pub fn build_pdb(
        &self,
        goal_cohort: usize,
        entries: &mut [u8],
        cores: &Cores,
        budget: &Budget,
    ) -> Result<(), Status> {
        let CohortSpace { tile_count, count: cohort_count, even_count, .. } = self.space;
        let word_count = permutation_rank::count_words(tile_count);
        let mut reached =
            HugePageBuffer::<u32>::zeroed(cohort_count * word_count).ok_or(Status::MemoryLimit)?;
        let mut statuses = vec![CohortStatus::default(); cohort_count];
        reached[goal_cohort * word_count] = 1;
        statuses[goal_cohort].has_new_states = true;
        let cohorts_per_task = TASK_WORDS.div_ceil(word_count);
        for distance in 1_u32.. {
            let is_odd = (goal_cohort >= even_count) != (distance % 2 == 1);
            let (reached, source_bits) =
                split_by_parity(&mut reached, even_count * word_count, is_odd);
            let (statuses, source_statuses) = split_by_parity(&mut statuses, even_count, is_odd);
            let (entries, _) =
                split_by_parity(entries, even_count * word_count * WORD_BYTES, is_odd);
            if !source_statuses.iter().any(|cohort| cohort.has_new_states) {
                break;
            }
            let layer = BfsLayer {
                graph: self,
                source_bits,
                source_statuses,
                entry_bit: distance & 2 != 0,
            };
            let tasks = (reached
                .chunks_mut(cohorts_per_task * word_count)
                .zip(entries.chunks_mut(cohorts_per_task * word_count * WORD_BYTES)))
            .zip(
                statuses.chunks_mut(cohorts_per_task).zip(
                    (if is_odd { even_count..cohort_count } else { 0..even_count })
                        .step_by(cohorts_per_task),
                ),
            );
            let result = Mutex::new(Ok(()));
            cores.for_each(tasks, |((reached, entries), (statuses, first_cohort))| {
                match budget.check_time() {
                    Ok(()) => layer.update_cohorts(first_cohort, statuses, reached, entries),
                    Err(status) => *result.lock().expect("not poisoned") = Err(status),
                }
            });
            result.into_inner().expect("not poisoned")?;
        }
        // `entries` has a row per cohort, but lookups need a row per permutation. `reached` is no
        // longer needed, so it serves as the source buffer of the transposition.
        let copy =
            &mut bytemuck::cast_slice_mut(&mut reached)[..cohort_count * word_count * WORD_BYTES];
        let chunks = copy.chunks_mut(HUGE_PAGE_BYTES).zip(entries.chunks(HUGE_PAGE_BYTES));
        cores.for_each(chunks, |(copy, entries)| copy.copy_from_slice(&entries[..copy.len()]));
        BitMatrix { bytes: copy, row_bytes: word_count * WORD_BYTES }
            .transpose_into(entries, cores);
        Ok(())
    }
}

/// Splits `items` into the part for cohorts of parity `is_odd` and the part for the other parity.
fn split_by_parity<T>(items: &mut [T], split_index: usize, is_odd: bool) -> (&mut [T], &[T]) {
    let (even_part, odd_part) = items.split_at_mut(split_index);
    if is_odd { (odd_part, even_part) } else { (even_part, odd_part) }
}

/// One layer of the search. Its sources are the cohorts of the previous layer's parity.
struct BfsLayer<'a> {
    graph: &'a AbstractStateGraph,
    source_bits: &'a [u32],
    source_statuses: &'a [CohortStatus],
    /// The value of the entries at this layer's distance.
    entry_bit: bool,
}

impl BfsLayer<'_> {
    /// Adds this layer's states to consecutive cohorts, starting at `first_cohort`.
    fn update_cohorts(
        &self,
        first_cohort: usize,
        statuses: &mut [CohortStatus],
        reached: &mut [u32],
        entries: &mut [u8],
    ) {
        let AbstractStateGraph { space, permutation_maps, edge_offsets, edges } = self.graph;
        let word_count = permutation_rank::count_words(space.tile_count);
        let full_word = (1 << FACTORIALS[space.tile_count].min(RANKS_PER_WORD)) - 1;
        let mut gathered = [0; _];
        let rows = reached
            .chunks_exact_mut(word_count)
            .zip(entries.as_chunks_mut::<WORD_BYTES>().0.chunks_exact_mut(word_count));
        for ((status, (reached, entries)), edge_range) in
            statuses.iter_mut().zip(rows).zip(edge_offsets[first_cohort..].windows(2))
        {
            status.has_new_states = false;
            if status.is_complete {
                continue;
            }
            let mut has_source = false;
            for &edge in &edges[edge_range[0] as usize..edge_range[1] as usize] {
                let neighbor = (edge >> u8::BITS) as usize;
                if self.source_statuses[neighbor].has_new_states {
                    permutation_maps.gather_bits(
                        TileShift(edge as u8),
                        &self.source_bits[neighbor * word_count..][..word_count],
                        &mut gathered,
                    );
                    has_source = true;
                }
            }
            if !has_source {
                continue;
            }
            let (mut new_bits, mut common_bits) = (0, full_word);
            for (gathered, reached) in gathered.iter_mut().zip(reached) {
                *gathered &= !*reached;
                *reached |= *gathered;
                (new_bits, common_bits) = (new_bits | *gathered, common_bits & *reached);
            }
            *status = CohortStatus {
                has_new_states: new_bits != 0,
                is_complete: common_bits == full_word,
            };
            if self.entry_bit && status.has_new_states {
                for (bytes, new_bits) in entries.iter_mut().zip(&gathered) {
                    bytes
                        .iter_mut()
                        .zip(new_bits.to_le_bytes())
                        .for_each(|(byte, new_bits)| *byte |= new_bits);
                }
            }
            gathered[..word_count].fill(0);
        }
    }
}

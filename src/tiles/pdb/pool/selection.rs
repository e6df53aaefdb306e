//! Selects the catalog and the search direction for one instance.
//!
//! Each round samples the tree under the catalog so far, evaluates every partition on the sampled
//! nodes, and greedily adds the partitions that prune the most of them.

use std::cmp::Reverse;
use std::sync::Arc;

use super::catalog::{BoardState, CatalogHeuristic, MAX_PARTITIONS, MOVE_COUNT, get_move_index};
use super::partition_set::{Partition, PartitionSet};
use super::pattern_pool::{PatternMove, PatternPool};
use super::patterns::CELL_COUNT;
use super::transitions::{PatternState, PendingEntry, PendingMove};
use super::tree_sample::TreeSample;
use crate::search::{Budget, Search, Status};
use crate::tiles::State;
use crate::tiles::domain::TileDomain;
use crate::tiles::packed_state::PackedState;
use crate::util::rng::SeededRng;

/// The number of expansions of the search for each sampled node of a round. It keeps the selection
/// at a few percent of the search time.
const EXPANSIONS_PER_SAMPLE: f64 = 60_000.0;
const MIN_SAMPLE_SIZE: f64 = 80.0;
const MAX_SAMPLE_SIZE: f64 = 5000.0;
/// The number of partitions after the first round, and after the second, which decides the direction.
const FIRST_ROUND_CATALOG_SIZE: usize = 2;
const SECOND_ROUND_CATALOG_SIZE: usize = 4;
/// A direction is abandoned after the first round if its tree is larger by this factor.
const MAX_FIRST_ROUND_RATIO: f64 = 4.0;

/// The heuristic and the direction for one instance.
pub(crate) struct CatalogSelection {
    pub heuristic: CatalogHeuristic,
    /// Whether `heuristic` is for the search from the goal to the start.
    pub is_reversed: bool,
    /// The estimated number of expansions of the iteration that the selection was made for.
    pub iteration_size: u64,
}

impl CatalogSelection {
    /// Returns the heuristic of the partitions with the greatest values at `start`, without sampling.
    pub fn select_by_start_value(
        pool: &Arc<PatternPool>,
        start: &State,
        goal: &State,
    ) -> CatalogHeuristic {
        let (partition_set, start) = (PartitionSet::new(pool, goal), BoardState::pack(start));
        let start_values = Vec::from_iter(
            partition_set.patterns.iter().map(|pattern| pattern.evaluate(pool, &start)),
        );
        let partitions = sort_partitions_by_value(&partition_set, &start_values);
        CatalogHeuristic::new(
            pool,
            &partition_set,
            &partitions[..partitions.len().min(MAX_PARTITIONS)],
        )
    }

    /// Selects the catalog for the iteration with `threshold` from `start` to `goal`, or in either
    /// direction if `is_reversible`. The result is deterministic. Fails with [`Status::GaveUp`] if
    /// `pool` has no partition.
    pub fn new(
        pool: &Arc<PatternPool>,
        (start, goal): (&State, &State),
        (threshold, is_reversible): (u32, bool),
        budget: &Budget,
    ) -> Result<Self, Status> {
        let mut selectors = Vec::new();
        for (start, goal, is_reversed) in [(start, goal, false), (goal, start, true)] {
            if is_reversible || !is_reversed {
                selectors.extend(Selector::new(
                    pool,
                    (start, goal),
                    is_reversed,
                    threshold,
                    budget,
                )?);
            }
        }
        let get_min_size = |selectors: &[Selector]| {
            selectors
                .iter()
                .map(|selector| selector.sample.estimate_size())
                .fold(f64::INFINITY, f64::min)
        };
        // Round 0 clears the catalog, since the initial partition only seeds the first sample. It
        // sizes its sample for half the estimated tree size, and round 1 for the whole.
        for (round, catalog_size) in
            [FIRST_ROUND_CATALOG_SIZE, SECOND_ROUND_CATALOG_SIZE].into_iter().enumerate()
        {
            let sample_size = compute_sample_size(get_min_size(&selectors) / (2 - round) as f64);
            for selector in &mut selectors {
                selector.run_round(round == 0, catalog_size, sample_size)?;
            }
            let max_size =
                get_min_size(&selectors) * if round == 0 { MAX_FIRST_ROUND_RATIO } else { 1.0 };
            selectors.retain(|selector| selector.sample.estimate_size() <= max_size);
        }
        let mut selector = selectors.into_iter().next().ok_or(Status::GaveUp)?;
        selector.run_round(
            false,
            MAX_PARTITIONS,
            compute_sample_size(selector.sample.estimate_size()),
        )?;
        Ok(Self {
            heuristic: CatalogHeuristic::new(pool, &selector.partition_set, &selector.catalog),
            is_reversed: selector.is_reversed,
            iteration_size: selector.sample.estimate_size() as u64,
        })
    }
}

/// Returns the partitions in descending order of the sum of their patterns' distances in `values`.
fn sort_partitions_by_value(
    partition_set: &PartitionSet,
    values: &[(PatternState, u8)],
) -> Vec<Partition> {
    let mut partitions = partition_set.partitions.clone();
    partitions.sort_by_cached_key(|partition| {
        Reverse(partition.iter().map(|&index| values[index].1).sum::<u8>())
    });
    partitions
}

fn compute_sample_size(tree_size: f64) -> usize {
    (tree_size / EXPANSIONS_PER_SAMPLE).clamp(MIN_SAMPLE_SIZE, MAX_SAMPLE_SIZE) as usize
}

/// The selection for one direction.
struct Selector<'a> {
    pool: &'a Arc<PatternPool>,
    budget: &'a Budget<'a>,
    domain: TileDomain<BoardState>,
    start: BoardState,
    is_reversed: bool,
    threshold: u32,
    partition_set: PartitionSet,
    /// The abstract state and the distance of `start` in each pattern of `partition_set`.
    start_values: Vec<(PatternState, u8)>,
    /// For each move index: the patterns that contain the tile, with the effect on each.
    moves: Vec<Vec<(usize, PatternMove)>>,
    catalog: Vec<Partition>,
    /// A sample of the tree under `catalog`.
    sample: TreeSample,
    rng: SeededRng,
}

impl<'a> Selector<'a> {
    /// Starts with the partition of the greatest value at `start`. Returns `None` if there is none.
    fn new(
        pool: &'a Arc<PatternPool>,
        (start, goal): (&State, &State),
        is_reversed: bool,
        threshold: u32,
        budget: &'a Budget<'a>,
    ) -> Result<Option<Self>, Status> {
        let (partition_set, start) = (PartitionSet::new(pool, goal), BoardState::pack(start));
        let start_values = Vec::from_iter(
            partition_set.patterns.iter().map(|pattern| pattern.evaluate(pool, &start)),
        );
        let Some(&partition) = sort_partitions_by_value(&partition_set, &start_values).first()
        else {
            return Ok(None);
        };
        let mut moves = vec![Vec::new(); MOVE_COUNT];
        for (tile, action) in
            (1..CELL_COUNT).flat_map(|tile| (0..4).map(move |action| (tile, action)))
        {
            let effects = partition_set.patterns.iter().enumerate();
            moves[get_move_index(tile, action)].extend(
                effects.filter_map(|(index, pattern)| {
                    Some((index, pattern.get_move(tile, action, 0)?))
                }),
            );
        }
        let (domain, catalog, mut rng) =
            (TileDomain::new(goal), vec![partition], SeededRng::new(0, 0));
        let heuristic = &CatalogHeuristic::new(pool, &partition_set, &catalog);
        let search = Search { domain: &domain, heuristic, budget, trace: None };
        let sample =
            TreeSample::new(&search, &start, threshold, MIN_SAMPLE_SIZE as usize, &mut rng)?;
        Ok(Some(Self {
            pool,
            budget,
            domain,
            start,
            is_reversed,
            threshold,
            partition_set,
            start_values,
            moves,
            catalog,
            sample,
            rng,
        }))
    }

    /// Extends the catalog to `catalog_size` partitions, scored on `sample_size` nodes of the current
    /// sample, and samples again. If `should_clear_catalog`, the current partitions are removed first.
    fn run_round(
        &mut self,
        should_clear_catalog: bool,
        catalog_size: usize,
        sample_size: usize,
    ) -> Result<(), Status> {
        let paths = self.sample.draw_paths(sample_size, &mut self.rng);
        let distances = self.evaluate_paths(&paths)?;
        // The greatest heuristic value within the threshold at each node.
        let max_values = Vec::from_iter(
            paths
                .iter()
                .map(|path| (self.threshold as usize - path.len()).min(u8::MAX.into()) as u8),
        );
        let mut is_live = vec![1_u8; paths.len()];
        if should_clear_catalog {
            self.catalog.clear();
        }
        while self.catalog.len() < catalog_size.min(self.partition_set.partitions.len()) {
            let candidates = self
                .partition_set
                .partitions
                .iter()
                .filter(|partition| !self.catalog.contains(partition));
            // Prefer the partition with the fewest unpruned nodes, then the greatest sum of heuristic
            // values, which generalizes better.
            let get_score = |partition: &&Partition| {
                let values = sum_distances(&distances, partition).zip(&max_values).zip(&is_live);
                values.fold(
                    (0_u32, u32::MAX),
                    |(live_count, score), ((value, &max_value), &is_live)| {
                        (
                            live_count + u32::from(u8::from(value <= max_value) & is_live),
                            score - u32::from(value),
                        )
                    },
                )
            };
            let Some(&partition) = candidates.min_by_key(get_score) else { break };
            for ((value, max_value), is_live) in
                sum_distances(&distances, &partition).zip(&max_values).zip(&mut is_live)
            {
                *is_live &= u8::from(value <= *max_value);
            }
            self.catalog.push(partition);
        }
        let heuristic = &CatalogHeuristic::new(self.pool, &self.partition_set, &self.catalog);
        let search = Search { domain: &self.domain, heuristic, budget: self.budget, trace: None };
        self.sample =
            TreeSample::new(&search, &self.start, self.threshold, sample_size, &mut self.rng)?;
        Ok(())
    }

    /// Returns, for each pattern, its distance at the end of each of the sorted `paths`.
    fn evaluate_paths(&self, paths: &[Vec<u8>]) -> Result<Vec<Vec<u8>>, Status> {
        let mut distances =
            vec![Vec::with_capacity(paths.len()); self.partition_set.patterns.len()];
        let mut values = self.start_values.clone();
        // The overwritten values of the moves of the previous path, for undoing them.
        let mut undo_log: Vec<(PatternState, u8)> = Vec::new();
        let (mut pending_moves, mut pending_entries) =
            (Vec::<PendingMove>::new(), Vec::<PendingEntry>::new());
        let (transitions, mut previous_path) = (&self.pool.transitions, &[][..]);
        for path in paths {
            self.budget.check_time()?;
            let shared_len = path.iter().zip(previous_path).take_while(|(a, b)| a == b).count();
            for &move_index in previous_path[shared_len..].iter().rev() {
                let effects = &self.moves[usize::from(move_index)];
                let old_values = undo_log.drain(undo_log.len() - effects.len()..);
                effects
                    .iter()
                    .zip(old_values)
                    .for_each(|(&(index, _), value)| values[index] = value);
            }
            for &move_index in &path[shared_len..] {
                let effects = &self.moves[usize::from(move_index)];
                undo_log.extend(effects.iter().map(|&(index, _)| values[index]));
                pending_moves.clear();
                pending_moves.extend(effects.iter().map(|(index, effect)| {
                    transitions.begin_move(values[*index].0, effect.action)
                }));
                pending_entries.clear();
                pending_entries.extend(effects.iter().zip(&pending_moves).map(
                    |((_, effect), &pending)| {
                        let entry = transitions.locate_entry(pending);
                        self.pool.prefetch_entry(effect.pdb_offset, entry);
                        entry
                    },
                ));
                for (&(index, effect), &entry) in effects.iter().zip(&pending_entries) {
                    let (pattern_state, is_closer) = self.pool.read_entry(effect.pdb_offset, entry);
                    values[index] = (pattern_state, values[index].1 + 1 - 2 * is_closer);
                }
            }
            distances
                .iter_mut()
                .zip(&values)
                .for_each(|(column, &(_, distance))| column.push(distance));
            previous_path = path;
        }
        Ok(distances)
    }
}

/// Returns the value of `partition` at each sampled node.
fn sum_distances(distances: &[Vec<u8>], partition: &Partition) -> impl Iterator<Item = u8> {
    let [first, second, third, fourth] = partition.map(|index| distances[index].iter());
    first.zip(second).zip(third.zip(fourth)).map(|((a, b), (c, d))| a + b + c + d)
}

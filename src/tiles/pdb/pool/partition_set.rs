//! All partitions of a goal's tiles into patterns of the pool.

use super::pattern_pool::{PatternMove, PatternPool};
use super::patterns::{CELL_COUNT, PATTERNS_PER_PARTITION, Symmetry};
use super::transitions::{AbstractAction, PatternState};
use crate::tiles::State;
use crate::tiles::pdb::cell_masks::{CellMasks, iterate_cells};
use crate::tiles::pdb::database::Pattern;
use crate::tiles::pdb::permutation_rank::rank_permutation;

/// The indices of the patterns of a partition.
pub(super) type Partition = [usize; PATTERNS_PER_PARTITION];

/// A pattern of the pool in one orientation, applied to one goal.
#[derive(Clone)]
pub(super) struct OrientedPattern {
    pattern: Pattern,
    /// Maps the board's cells to those of `pattern`.
    symmetry: Symmetry,
    /// For each tile: its label in `pattern`, if it is in the pattern.
    labels: [Option<u8>; CELL_COUNT],
}

impl OrientedPattern {
    fn new(pattern: Pattern, symmetry: Symmetry, goal: &State) -> Self {
        let mut labels = [None; CELL_COUNT];
        for cell in iterate_cells(symmetry.find_preimage(pattern.goal_cells)) {
            let lower_cells = pattern.goal_cells & ((1 << symmetry.map_cell(cell)) - 1);
            labels[goal.tiles()[cell] as usize] = Some(lower_cells.count_ones() as u8);
        }
        Self { pattern, symmetry, labels }
    }

    /// Returns the effect of moving `tile` by the blank's `action`, if it is in the pattern.
    pub fn get_move(&self, tile: usize, action: u8, slot: usize) -> Option<PatternMove> {
        let action = AbstractAction::new(self.labels[tile]?, self.symmetry.map_action(action));
        Some(PatternMove { pdb_offset: (self.pattern.start / 8) as u32, action, slot: slot as u8 })
    }

    /// Returns the abstract state and the distance of the board whose cells hold `tiles`.
    pub fn evaluate(&self, pool: &PatternPool, tiles: &[u8]) -> (PatternState, u8) {
        let (mut labels, mut blank) = ([None; CELL_COUNT], 0);
        for (cell, &tile) in tiles[..CELL_COUNT].iter().enumerate() {
            labels[self.symmetry.map_cell(cell)] = self.labels[usize::from(tile)];
            if tile == 0 {
                blank = self.symmetry.map_cell(cell);
            }
        }
        let set = (0..).zip(labels).map(|(cell, label)| u32::from(label.is_some()) << cell).sum();
        let rank = rank_permutation(&Vec::from_iter(labels.into_iter().flatten()));
        let Pattern { space, goal_cells, .. } = &self.pattern;
        let cohort = pool.database.index.get_cohort(space, set, blank);
        let is_odd = space.masks.is_odd(set) != space.masks.is_odd(*goal_cells);
        let distance = pool.decode_distance(&self.pattern, cohort, rank, is_odd);
        (PatternState::new(cohort, rank, distance), distance)
    }
}

pub(super) struct PartitionSet {
    /// The patterns that occur in `partitions`.
    pub patterns: Vec<OrientedPattern>,
    pub partitions: Vec<Partition>,
}

impl PartitionSet {
    pub fn new(pool: &PatternPool, goal: &State) -> Self {
        let definitions =
            pool.patterns().iter().map(|pattern| (pattern.goal_cells, pattern.goal_blank));
        let placements = list_placements(definitions, goal);
        let mut partitions = find_partitions(&placements, goal.blank());
        let (mut patterns, mut new_indices) = (Vec::new(), vec![None; placements.len()]);
        for index in partitions.as_flattened_mut() {
            let Placement { pattern_index, symmetry, .. } = placements[*index];
            *index = *new_indices[*index].get_or_insert_with(|| {
                patterns.push(OrientedPattern::new(pool.patterns()[pattern_index], symmetry, goal));
                patterns.len() - 1
            });
        }
        Self { patterns, partitions }
    }
}

/// The goal cells that `symmetry` maps onto the pool's pattern at `pattern_index`.
pub(super) struct Placement {
    cells: u32,
    pattern_index: usize,
    symmetry: Symmetry,
}

/// Returns the distinct images of the `patterns` whose blank region holds the blank of `goal`.
pub(super) fn list_placements(
    patterns: impl Iterator<Item = (u32, usize)>,
    goal: &State,
) -> Vec<Placement> {
    let (masks, mut placements) = (CellMasks::new(goal.shape()), Vec::new());
    for (pattern_index, (goal_cells, goal_blank)) in patterns.enumerate() {
        let region = masks.find_region(goal_cells, 1 << goal_blank);
        for symmetry in Symmetry::iterate_all() {
            if region >> symmetry.map_cell(goal.blank()) & 1 == 1 {
                placements.push(Placement {
                    cells: symmetry.find_preimage(goal_cells),
                    pattern_index,
                    symmetry,
                });
            }
        }
    }
    placements.sort_by_key(|placement| (placement.cells.trailing_zeros(), placement.cells));
    placements.dedup_by_key(|placement| placement.cells);
    placements
}

/// Returns every exact cover of the cells other than `blank` by `placements`, which are sorted by
/// their lowest cell.
pub(super) fn find_partitions(placements: &[Placement], blank: usize) -> Vec<Partition> {
    let mut prefixes =
        vec![([0; PATTERNS_PER_PARTITION], ((1_u32 << CELL_COUNT) - 1) ^ 1 << blank)];
    for slot in 0..PATTERNS_PER_PARTITION {
        let extend_prefix = |(partition, free_cells): (Partition, u32)| {
            let lowest_cell = free_cells.trailing_zeros();
            let first = placements
                .partition_point(|placement| placement.cells.trailing_zeros() < lowest_cell);
            let candidates = (first..).zip(&placements[first..]);
            (candidates
                .take_while(move |(_, placement)| placement.cells.trailing_zeros() == lowest_cell))
            .filter(move |(_, placement)| placement.cells & !free_cells == 0)
            .map(move |(index, placement)| {
                let mut partition = partition;
                partition[slot] = index;
                (partition, free_cells ^ placement.cells)
            })
        };
        prefixes = prefixes.into_iter().flat_map(extend_prefix).collect();
    }
    prefixes.into_iter().map(|(partition, _)| partition).collect()
}

//! Partitions the tiles into patterns, for a canonical goal and a tier.

use super::canonical_goal::CanonicalGoal;
use super::cell_masks::CellMasks;
use super::permutation_rank::{self, WORD_BYTES};
use super::tier::{Tier, count_placements};

/// The maximum size of the large tier, so that it fits the automatic cache limit with the small
/// tier.
const MAX_LARGE_TIER_BYTES: u64 = 240_000_000;

impl CanonicalGoal {
    /// Returns a fast lower estimate of the size of one view of `tier`.
    pub fn estimate_min_bytes(self, tier: Tier) -> u64 {
        let (cells, tile_count) = (self.shape.cells(), tier.get_pattern_size(self.shape.cells()));
        let pattern_count = tier.get_pool_size().unwrap_or((cells - 1) / tile_count);
        count_placements(cells, tile_count) / 8 * pattern_count as u64
    }

    /// Returns the patterns of each distinct view, as masks of their tiles' goal cells.
    pub fn select_patterns(self, tier: Tier) -> Vec<Vec<u32>> {
        let mut pattern_sizes =
            vec![tier.get_pattern_size(self.shape.cells()); self.count_distinct_views()];
        loop {
            let views = self.views().into_iter().zip(&pattern_sizes).enumerate();
            let patterns: Vec<_> = views
                .map(|(view, (canonical_goal, &tile_count))| {
                    canonical_goal.partition_cells(tile_count, view)
                })
                .collect();
            let compute_total_bytes = || {
                patterns
                    .iter()
                    .flatten()
                    .map(|set| self.compute_pdb_bytes(set.count_ones() as usize))
                    .sum::<u64>()
            };
            // Only narrow boards and asymmetric goals can exceed the size limit.
            if tier < Tier::Large
                || self.get_tuned_partition(pattern_sizes[0]).is_some() && pattern_sizes.len() == 1
                || compute_total_bytes() <= MAX_LARGE_TIER_BYTES
            {
                return patterns;
            }
            *pattern_sizes.iter_mut().max().expect("there is a view") -= 1;
        }
    }

    fn compute_pdb_bytes(self, tile_count: usize) -> u64 {
        let masks = CellMasks::new(self.shape);
        let cohort_count: usize =
            masks.iterate_sets(tile_count).map(|set| masks.iterate_regions(set).count()).sum();
        (cohort_count.next_multiple_of(8) * permutation_rank::count_words(tile_count) * WORD_BYTES)
            as u64
    }

    /// Returns a partition that was tuned on random boards: one letter per cell names its pattern,
    /// and `-` is the blank, in cell 0.
    fn get_tuned_partition(self, tile_count: usize) -> Option<&'static str> {
        Some(match (self.shape.rows(), self.shape.cols(), tile_count) {
            (4, 4, 5) => "-aaa aabb ccbb cccb",
            (4, 4, 6) => "-aaa aaab cccb cccb",
            (4, 4, 8) => "-aaa aaaa bbbb bbbb",
            (5, 5, 5) => "-aabb aabbb ccddd cceed ceeed",
            (5, 5, 6) => "-abbb aabbb aaacc dddcc dddcc",
            _ => return None,
        })
    }

    fn partition_cells(self, tile_count: usize, view: usize) -> Vec<u32> {
        let (rows, cols) = (self.shape.rows(), self.shape.cols());
        let mut pattern_indices = vec![u8::MAX; self.shape.cells()];
        if let Some(layout) = self.get_tuned_partition(tile_count) {
            pattern_indices = layout
                .bytes()
                .filter(|&byte| byte != b' ')
                .map(|byte| byte.wrapping_sub(b'a'))
                .collect();
        } else {
            // Traverse bands of two rows in alternating directions, so that consecutive cells are
            // close together.
            let mut cells: Vec<usize> = (1..rows * cols).collect();
            cells.sort_by_key(|cell| {
                let (band, col) = (cell / cols / 2, cell % cols);
                (band, if band % 2 == 0 { col } else { cols - 1 - col })
            });
            // The smallest pattern is next to the blank in view 0, and opposite it in view 1, so
            // that the views differ.
            if view == 0 {
                cells.reverse();
            }
            cells
                .iter()
                .enumerate()
                .for_each(|(index, &cell)| pattern_indices[cell] = (index / tile_count) as u8);
        }
        // Move the blank from cell 0 to its goal cell.
        let (row, col) = self.shape.locate(self.blank);
        (0..col).for_each(|index| pattern_indices.swap(index, index + 1));
        (0..row)
            .for_each(|index| pattern_indices.swap(index * cols + col, (index + 1) * cols + col));
        let get_pattern_cells = |pattern_index| {
            (0..)
                .zip(&pattern_indices)
                .map(|(cell, &index)| u32::from(index == pattern_index) << cell)
                .sum()
        };
        (0..).map(get_pattern_cells).take_while(|&set| set != 0).collect()
    }
}

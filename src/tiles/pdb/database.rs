//! All PDBs of one tier for one canonical goal, in one bit array.

use super::builder::AbstractStateGraph;
use super::canonical_goal::CanonicalGoal;
use super::cohort_index::{CohortIndex, CohortSpace};
use super::permutation_rank::{self, RANKS_PER_WORD};
use super::pool::TRANSITION_BYTES;
use super::pool::patterns::POOL_PATTERNS;
use super::tier::Tier;
use crate::search::{Budget, Cores, Status};
use crate::util::huge_page_buffer::HugePageBuffer;

/// An upper estimate of the builder's memory for one cohort's edges and status.
const GRAPH_BYTES_PER_COHORT: usize = 128;

/// The location and dimensions of one PDB in a [`Database`].
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    /// The mask of the goal cells of the pattern's tiles. Tiles are labeled from 0 in that order.
    pub goal_cells: u32,
    /// A cell in the region that contains the goal's blank.
    pub goal_blank: usize,
    pub space: CohortSpace,
    /// The bit index of the first entry.
    pub start: usize,
}

impl Pattern {
    /// The number of bits in a row. Most moves keep the permutation, so with a row per permutation
    /// a search touches few memory pages.
    pub fn stride(&self) -> usize {
        self.space.count.next_multiple_of(8)
    }

    /// Returns the bit index of the row of the permutation with `rank`.
    pub fn get_row_offset(&self, rank: usize) -> usize {
        self.start + rank * self.stride()
    }

    fn bit_count(&self) -> usize {
        permutation_rank::count_words(self.space.tile_count) * RANKS_PER_WORD * self.stride()
    }
}

pub(super) struct Database {
    #[cfg_attr(not(feature = "cache"), expect(dead_code, reason = "only the cache reads it"))]
    pub canonical_goal: CanonicalGoal,
    /// The patterns of each distinct view.
    pub views: Vec<Vec<Pattern>>,
    pub index: CohortIndex,
    pub bits: HugePageBuffer<u8>,
    /// The memory of the lookup tables that searching a pool adds.
    transition_bytes: u64,
}

impl Database {
    /// Allocates the zeroed PDBs of `tier`.
    pub fn allocate_tier(canonical_goal: CanonicalGoal, tier: Tier) -> Result<Self, Status> {
        match tier.canonical(canonical_goal.shape).get_pool_size() {
            Some(pattern_count) => {
                Self::allocate_pool(canonical_goal, &POOL_PATTERNS[..pattern_count])
            }
            None => Self::allocate(canonical_goal, &canonical_goal.select_patterns(tier)),
        }
    }

    /// Allocates zeroed PDBs for `patterns`, each a mask of goal cells and a goal cell of the blank.
    pub fn allocate_pool(
        canonical_goal: CanonicalGoal,
        patterns: &[(u32, usize)],
    ) -> Result<Self, Status> {
        let mut database =
            Self::allocate(canonical_goal, &[patterns.iter().map(|&(cells, _)| cells).collect()])?;
        for (pattern, &(_, goal_blank)) in database.views[0].iter_mut().zip(patterns) {
            pattern.goal_blank = goal_blank;
        }
        Ok(Self { transition_bytes: TRANSITION_BYTES, ..database })
    }

    /// Allocates zeroed PDBs for `patterns`, the goal cell masks of each distinct view.
    pub fn allocate(canonical_goal: CanonicalGoal, patterns: &[Vec<u32>]) -> Result<Self, Status> {
        let (mut index, mut start) =
            (CohortIndex::new(canonical_goal.shape).ok_or(Status::MemoryLimit)?, 0);
        let mut append_pattern = |view: CanonicalGoal, goal_cells: u32| {
            let space = index.get_or_insert_space(view.shape, goal_cells.count_ones() as usize);
            let pattern = Pattern { goal_cells, goal_blank: view.blank, space, start };
            start += pattern.bit_count();
            pattern
        };
        let views = (canonical_goal.views().into_iter().zip(patterns))
            .map(|(view, patterns)| {
                patterns.iter().map(|&goal_cells| append_pattern(view, goal_cells)).collect()
            })
            .collect();
        Ok(Self {
            canonical_goal,
            views,
            index,
            transition_bytes: 0,
            bits: HugePageBuffer::zeroed(start / 8).ok_or(Status::MemoryLimit)?,
        })
    }

    /// The size of the entries and their index.
    pub fn resident_bytes(&self) -> u64 {
        self.bits.len() as u64 + self.index.bytes() + self.transition_bytes
    }

    /// The peak memory use of a build.
    pub fn build_bytes(&self) -> u64 {
        let get_scratch_bytes = |pattern: &Pattern| {
            pattern.bit_count() / RANKS_PER_WORD * size_of::<u32>()
                + pattern.space.count * GRAPH_BYTES_PER_COHORT
        };
        self.resident_bytes()
            + self.views.iter().flatten().map(get_scratch_bytes).max().unwrap_or(0) as u64
    }

    pub fn build(&mut self, cores: &Cores, budget: &Budget) -> Result<(), Status> {
        for patterns in &self.views {
            for same_size_patterns in
                patterns.chunk_by(|a, b| a.space.tile_count == b.space.tile_count)
            {
                budget.check_time()?;
                let graph =
                    AbstractStateGraph::new(&self.index, same_size_patterns[0].space, cores);
                for pattern in same_size_patterns {
                    let goal_cohort = self.index.get_cohort(
                        &pattern.space,
                        pattern.goal_cells,
                        pattern.goal_blank,
                    );
                    let bytes = pattern.bit_count() / 8;
                    graph.build_pdb(
                        goal_cohort,
                        &mut self.bits[pattern.start / 8..][..bytes],
                        cores,
                        budget,
                    )?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn get_bit(&self, index: usize) -> u8 {
        self.bits[index / 8] >> (index % 8) & 1
    }
}

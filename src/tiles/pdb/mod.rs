//! Additive, zero-aware pattern databases (PDBs) with one bit per entry.
//!
//! Korf and Felner, "Disjoint pattern database heuristics" (2002); Clausecker and Reinefeld,
//! "Zero-aware pattern databases with 1-bit compression for sliding tile puzzles" (2019).
//!
//! # Terms
//!
//! - A **pattern** is a subset of the tiles. Its PDB gives the minimum number of moves of those
//!   tiles that takes them to their goal cells. The patterns of a partition are disjoint, so their
//!   distances add up.
//! - A **set** is the bit mask of the cells that a pattern's tiles occupy, and a **region** is a
//!   connected component of the other cells. The blank moves within a region at no cost.
//! - A **cohort** is a set together with the region that contains the blank. An abstract state is a
//!   cohort and a **permutation**: the pattern's tiles in row-major order of their cells.
//! - A cohort's **parity** is that of its number of tile cells with odd row + column. Every move of
//!   a pattern tile flips it.
//! - A **tier** is a size class of PDBs, which are built and loaded together.
//! - A **view** is the board as it is (view 0) or transposed (view 1). The heuristic value is the
//!   larger of the two views' sums.
//!
//! # Index layout
//!
//! All PDBs of a tier share one bit array. Each is a matrix with a row per permutation and a column
//! per cohort, and `stride` is its cohort count rounded up to a multiple of 8:
//!
//! `bit index = pattern.start + permutation rank * stride + cohort index`
//!
//! An entry is `(distance >> 1) & 1`. A move changes the distance by exactly 1, so that bit and the
//! parent's distance determine the child's. Only the start state needs a full decoding.
//!
//! # Types
//!
//! | type | responsibility |
//! |---|---|
//! | [`Tables`] | the registry of loaded PDBs, shared by searches |
//! | [`PdbTierSet`] | loads or builds each [`Tier`] of one canonical goal |
//! | `Cache` | PDB files on disk |
//! | `CanonicalGoal` | a goal reduced by symmetry to a shape and a blank cell; selects the partition |
//! | `Database`, `Pattern` | the bit array of one tier, and the location of one PDB in it |
//! | `CellMasks` | sets, regions and abstract moves as bit operations |
//! | `CohortIndex`, `CohortSpace` | the numbering of cohorts, and its part for one pattern size |
//! | `AbstractStateGraph`, `PermutationMaps` | the breadth-first search that builds a PDB |
//! | `DistanceDecoder` | recovers a full distance from one-bit entries |
//! | [`GoalMapping`] | maps the tiles and moves of one goal to PDB indices |
//! | [`PdbHeuristic`] | evaluates states incrementally during a search |
//! | [`PatternPool`] | on 5x5, many PDBs from which each instance gets its own partitions |

mod builder;
mod canonical_goal;
mod cell_masks;
mod cohort_index;
mod database;
#[cfg(feature = "cache")]
mod disk_cache;
mod distance_decoder;
mod goal_mapping;
mod heuristic;
mod partition;
mod permutation_map;
mod permutation_rank;
mod pool;
mod registry;
#[cfg(test)]
mod tests;
mod tier;
mod transpose;

#[cfg(feature = "cache")]
pub use disk_cache::{Cache, CachedFile};
pub(crate) use goal_mapping::GoalMapping;
pub(crate) use heuristic::PdbHeuristic;
pub(crate) use pool::{
    BoardState, CatalogHeuristic, CatalogScanner, CatalogSelection, PatternPool,
};
pub(crate) use registry::{PdbLoadContext, PdbTierSet, compute_pdb_allowance};
pub use registry::{TableError, Tables};
pub use tier::Tier;

#[cfg(all(doctest, feature = "cache"))]
#[doc = include_str!("../../../docs/tables.md")]
struct Manual;

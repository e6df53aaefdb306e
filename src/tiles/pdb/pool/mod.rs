//! Instance-specific heuristics for the 24-puzzle, selected from a pool of six-tile PDBs.
//!
//! A PDB serves every rotation and reflection of its pattern, so a pool of a few dozen PDBs yields
//! hundreds of partitions of the board. The few that prune the most on one instance form its
//! **catalog** (Clausecker and Reinefeld, 2019), and the heuristic value is their maximum. A pool also
//! has partitions for any cell of the goal's blank, so a search may run from the goal to the start.
//!
//! | type | responsibility |
//! |---|---|
//! | [`PatternPool`] | the PDBs, and the transitions between their abstract states |
//! | `PartitionSet` | all partitions that the pool yields for one goal |
//! | [`CatalogHeuristic`] | the maximum over the partitions of a catalog |
//! | [`CatalogSelection`] | selects the catalog and the direction by sampling the search tree |
//! | [`CatalogScanner`] | the inner loop, which searches subtrees near the threshold |

mod catalog;
mod partition_set;
mod pattern_pool;
pub(super) mod patterns;
mod scanner;
mod selection;
#[cfg(test)]
mod tests;
mod transitions;
mod tree_sample;

pub(crate) use catalog::{BoardState, CatalogHeuristic};
pub(crate) use pattern_pool::PatternPool;
pub(crate) use scanner::CatalogScanner;
pub(crate) use selection::CatalogSelection;
pub(super) use transitions::TRANSITION_BYTES;

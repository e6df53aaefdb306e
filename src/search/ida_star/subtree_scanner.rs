//! A hook for a specialized inner loop.

use crate::search::Stats;
use crate::search::tree::{Node, PruningFsm};

/// Decides whether small subtrees contain a goal, faster than the generic depth-first search, which
/// then searches only the subtrees that do. `S` is the state type and `M` the heuristic's memo type.
/// It requires unit costs and a heuristic unit of 1.
pub(crate) trait SubtreeScanner<S, M>: Send + Sync {
    /// The maximum difference between the threshold and `g + h` of a root that it accepts.
    fn max_slack(&self) -> u64;

    /// Returns whether a goal is within `remaining_cost` moves of any of `roots` along a path that
    /// `fsm` allows. Adds its node counts to `stats`.
    fn scan(
        &mut self,
        roots: &mut dyn Iterator<Item = &Node<S, M>>,
        remaining_cost: u32,
        fsm: &PruningFsm,
        stats: &mut Stats,
    ) -> bool;

    /// Returns a scanner for another thread.
    fn clone_boxed(&self) -> Box<dyn SubtreeScanner<S, M>>;
}

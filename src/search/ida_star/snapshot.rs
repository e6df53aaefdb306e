//! The progress of an IDA* search, in a form that is independent of its heuristic and its threads.

use serde::{Deserialize, Serialize};

use crate::search::Action;

/// What an IDA* search of one instance has proven and found so far. It requires unit costs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct IdaStarSnapshot {
    pub lower_bound: u64,
    /// The best solution so far.
    pub incumbent: Option<Vec<Action>>,
    /// The expected number of expansions of the current or next iteration, or 0 if unknown.
    pub iteration_size: u64,
    pub partial_iteration: Option<PartialIteration>,
}

/// An iteration that has begun.
///
/// No `PruningFsm` prunes the lexicographically smallest optimal path. If its length is at most
/// `threshold`, it extends one of `pending_paths`, so the search can resume with another FSM.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PartialIteration {
    pub threshold: u32,
    /// The paths from the start to the subtrees that have yet to be searched.
    pub pending_paths: Vec<Vec<Action>>,
}

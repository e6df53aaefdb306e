//! Node counts and other measurements of a search.

use serde::{Deserialize, Serialize};

use super::Algorithm;

/// The node counts, memory and time of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stats {
    /// The number of nodes whose successors were generated. The goal is not counted.
    pub expanded: u64,
    /// The number of successors generated. The parent of a node is never generated again.
    pub generated: u64,
    /// The number of insertions into the frontier, including the start.
    pub enqueued: u64,
    /// The peak number of distinct states in the frontier. For iterative deepening, the number of
    /// states on the deepest path.
    pub max_queue: u64,
    /// The peak memory of the search, excluding pattern databases.
    pub peak_bytes: u64,
    /// The search time, excluding the time to load or build pattern databases.
    pub seconds: f64,
}

impl Stats {
    /// Adds the counts of a search that ran before or after this one.
    pub(crate) fn merge_sequential(&mut self, other: &Self) {
        self.expanded += other.expanded;
        self.generated += other.generated;
        self.enqueued += other.enqueued;
        self.max_queue = self.max_queue.max(other.max_queue);
        self.peak_bytes = self.peak_bytes.max(other.peak_bytes);
    }

    /// Adds the counts of a search that held its memory at the same time as this one.
    pub(crate) fn merge_concurrent(&mut self, other: &Self) {
        self.merge_sequential(&Self { peak_bytes: self.peak_bytes + other.peak_bytes, ..*other });
    }
}

/// The algorithm, lower bound and statistics of a search of a board or a maze, solved or not.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchSummary {
    /// The algorithm that ran. It is [`Algorithm::Auto`] only if `auto` combined several.
    pub algorithm: Algorithm,
    /// The name of the heuristic that the search used last.
    pub heuristic: &'static str,
    /// A proven lower bound on the optimal cost.
    pub lower_bound: f64,
    /// Whether an anytime search was interrupted after it had found a solution.
    pub interrupted: bool,
    /// For mazes: the number of free neighbors examined from expanded cells, including repeats. The
    /// neighbors of a jump point are its successor jump points.
    pub visits: Option<u64>,
    /// The node counts, memory and time.
    pub stats: Stats,
}

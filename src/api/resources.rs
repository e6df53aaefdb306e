//! The limits, threads and pattern databases that searches share.

use crate::search::{Cores, Limits};
use crate::tiles::{Puzzle, Tables};

/// The resources of the searches of one call. The default is one thread, no time limit, and pattern
/// databases in memory only.
#[derive(Clone, Debug, Default)]
pub struct SearchResources {
    /// The limits of each search, and the flag that cancels all of them.
    pub limits: Limits,
    /// The threads, which are shared between instances and within a search.
    pub cores: Cores,
    /// The pattern databases.
    pub tables: Tables,
}

impl SearchResources {
    /// Returns `puzzle` with these resources.
    pub fn apply_to(&self, puzzle: Puzzle) -> Puzzle {
        let Self { limits, cores, tables } = self.clone();
        puzzle.with_limits(limits).with_cores(cores).with_tables(tables)
    }

    pub(super) fn is_interrupted(&self) -> bool {
        let flag = self.limits.interrupt.as_ref();
        flag.is_some_and(|flag| flag.load(std::sync::atomic::Ordering::Relaxed))
    }
}

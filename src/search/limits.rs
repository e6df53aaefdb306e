//! Limits on a search.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::{Clock, MemoryPool};

/// The conditions under which a search stops without finishing.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// The time limit, including the time to build pattern databases. By default there is none.
    pub time: Option<Duration>,
    /// The memory limit in bytes. Pattern databases count only if `auto` selects them. By default, a
    /// share of `memory_pool`.
    pub memory: Option<u64>,
    /// A flag that cancels the search when set.
    pub interrupt: Option<Arc<AtomicBool>>,
    /// The clock that measures `time` and the search's duration.
    pub clock: Clock,
    /// The memory that concurrent searches share when `memory` is `None`.
    pub memory_pool: MemoryPool,
}

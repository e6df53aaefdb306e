//! Frontiers (open lists), which determine the expansion order of best-first search.

mod bucket_heap;
mod calendar_queue;
mod deque;

pub(crate) use bucket_heap::{BucketHeap, Priority};
pub(crate) use calendar_queue::{CalendarQueue, QueueOrder};
pub(crate) use deque::DequeFrontier;

use super::Estimate;

/// A node in a frontier.
#[derive(Clone, Debug)]
pub(crate) struct FrontierEntry<T> {
    /// The state, and any data that expanding it needs.
    pub item: T,
    /// The cost from the start.
    pub g: u64,
    /// The heuristic value.
    pub h: Estimate,
}

/// A priority queue of nodes. An entry is never updated: a lower-cost path adds another.
pub(crate) trait Frontier<T> {
    fn push(&mut self, entry: FrontierEntry<T>);

    /// Removes the next entry.
    fn pop(&mut self) -> Option<FrontierEntry<T>>;

    /// Moves the next entry to `batch`, followed by entries of equal priority up to `max_count` in all.
    fn pop_batch(&mut self, _max_count: usize, batch: &mut Vec<FrontierEntry<T>>) {
        batch.extend(self.pop());
    }

    /// Returns all entries in the order that they would be removed if none were added.
    fn iter(&self) -> impl Iterator<Item = FrontierEntry<T>>;

    /// Calls `visit` on entries that will soon be removed, for prefetching. It may skip any.
    fn visit_next_entries(&mut self, _visit: impl FnMut(&T)) {}

    /// Returns a lower bound on the optimal cost, given that `popped` has just been removed.
    fn get_lower_bound(&self, popped: &FrontierEntry<T>) -> u64;

    /// Returns whether [`get_lower_bound`](Self::get_lower_bound) holds with non-unit step costs.
    fn is_ordered_by_cost(&self) -> bool {
        true
    }

    /// The memory held.
    fn bytes(&self) -> u64;
}

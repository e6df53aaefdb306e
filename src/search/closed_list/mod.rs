//! Closed lists: the records of all states that best-first search has reached.

mod hash_map;
mod packed;

pub(crate) use hash_map::HashMapClosedList;
pub(crate) use packed::{PackedClosedList, hash_words};

use super::{Budget, Status};

/// A map from states to 32-bit records. The record of an unreached state is 0.
pub(crate) trait ClosedList<S>: Default {
    /// Returns the location of `state`, and prefetches it. It is valid until the next `reserve`.
    fn locate(&self, _state: &S) -> usize {
        0
    }

    /// Returns the record of `state`, inserting 0 if it has none. `location` is from `locate`.
    fn get_or_insert(&mut self, location: usize, state: &S) -> &mut u32;

    /// Returns the record of `state`.
    fn get_record(&self, state: &S) -> u32;

    /// Reserves capacity for `state_count` states, given `other_bytes` of memory held elsewhere.
    /// After a failure, only `reserve` and `get_record` may be called.
    fn reserve(
        &mut self,
        state_count: usize,
        other_bytes: u64,
        budget: &Budget,
    ) -> Result<(), Status>;

    /// The memory held.
    fn bytes(&self) -> u64;
}

//! A closed list for any hashable state.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash};

use super::ClosedList;
use crate::search::{Budget, Status};

pub(crate) struct HashMapClosedList<S>(HashMap<S, u32, BuildHasherDefault<ahash::AHasher>>);

impl<S> Default for HashMapClosedList<S> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<S: Clone + Eq + Hash> ClosedList<S> for HashMapClosedList<S> {
    fn get_or_insert(&mut self, _: usize, state: &S) -> &mut u32 {
        self.0.entry(state.clone()).or_default()
    }

    fn get_record(&self, state: &S) -> u32 {
        self.0.get(state).copied().unwrap_or(0)
    }

    fn reserve(
        &mut self,
        state_count: usize,
        other_bytes: u64,
        budget: &Budget,
    ) -> Result<(), Status> {
        if state_count > self.0.capacity() {
            // Rehashing holds the old table and one of twice its size.
            budget.check_memory(other_bytes + 3 * self.bytes())?;
            self.0.try_reserve(state_count - self.0.len()).map_err(|_| Status::MemoryLimit)?;
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        // The standard table has a maximum load factor of 7/8 and one control byte per slot.
        (self.0.capacity() * 8 / 7 * (size_of::<(S, u32)>() + 1)) as u64
    }
}

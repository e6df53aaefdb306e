//! FIFO and LIFO frontiers, for breadth-first and depth-first search.

use std::collections::VecDeque;

use super::{Frontier, FrontierEntry};

pub(crate) struct DequeFrontier<T> {
    entries: VecDeque<FrontierEntry<T>>,
    is_fifo: bool,
}

impl<T> DequeFrontier<T> {
    pub fn new_fifo() -> Self {
        Self { entries: VecDeque::new(), is_fifo: true }
    }

    pub fn new_lifo() -> Self {
        Self { entries: VecDeque::new(), is_fifo: false }
    }
}

impl<T: Clone> Frontier<T> for DequeFrontier<T> {
    #[inline]
    fn push(&mut self, entry: FrontierEntry<T>) {
        self.entries.push_back(entry);
    }

    #[inline]
    fn pop(&mut self) -> Option<FrontierEntry<T>> {
        if self.is_fifo { self.entries.pop_front() } else { self.entries.pop_back() }
    }

    fn pop_batch(&mut self, max_count: usize, batch: &mut Vec<FrontierEntry<T>>) {
        if self.is_fifo {
            let g = self.entries.front().map(|entry| entry.g);
            let ties = self.entries.iter().take(max_count).take_while(|entry| Some(entry.g) == g);
            batch.extend(self.entries.drain(..ties.count()));
        } else {
            batch.extend(self.entries.pop_back());
        }
    }

    fn iter(&self) -> impl Iterator<Item = FrontierEntry<T>> {
        let mut entries = self.entries.iter().cloned();
        std::iter::from_fn(move || if self.is_fifo { entries.next() } else { entries.next_back() })
    }

    fn get_lower_bound(&self, popped: &FrontierEntry<T>) -> u64 {
        if self.is_fifo { popped.g } else { 0 }
    }

    fn is_ordered_by_cost(&self) -> bool {
        false
    }

    fn bytes(&self) -> u64 {
        // A full deque doubles at the next push, so the doubling is counted from 15/16 full.
        let capacity = self.entries.capacity();
        let is_nearly_full = self.entries.len() > capacity / 16 * 15;
        ((capacity * size_of::<FrontierEntry<T>>()) as u64) << u32::from(is_nearly_full)
    }
}

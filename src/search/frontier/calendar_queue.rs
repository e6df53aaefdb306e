//! A calendar queue (Brown, 1988), for many distinct keys that are mostly just above the last one
//! removed.
//!
//! Such a key goes to a bucket in a ring, and a bucket is sorted only when it becomes current. Any
//! other key goes to a binary heap, so the order is exact for all inputs.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use super::{Frontier, FrontierEntry};

const OCCUPANCY_WORDS: usize = 64;
/// The number of buckets in the ring.
const BUCKET_COUNT: usize = OCCUPANCY_WORDS * 64;
/// The queue size from which the data of its nodes no longer fits the CPU cache.
const MIN_PREFETCH_SIZE: usize = 8192;
/// The number of entries that `visit_next_entries` visits ahead of their removal.
const PREFETCH_DISTANCE: usize = 6;
/// Maximum capacity of a recycled vector. Once the pool has more than this many vectors, larger
/// ones are dropped; otherwise every pooled vector would grow to the peak bucket size.
const MAX_RETAINED_CAPACITY: usize = 128;
/// The order of a [`CalendarQueue`]. Among equal keys, the newest entry is usually first.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum QueueOrder {
    /// The least `g + h` first. It rarely grows by more than `max_increase` from parent to child.
    LeastF { max_increase: u64 },
    /// Any entry whose `g + h` exceeds the least by less than `tolerance`.
    Approximate { tolerance: u64 },
    /// The least `h` first.
    Greedy,
}

#[derive(Clone, Copy)]
struct Entry<T> {
    key: u64,
    g: u64,
    item: T,
}

impl<T> Ord for Entry<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.key, self.g).cmp(&(self.key, other.g))
    }
}

impl<T> PartialOrd for Entry<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Entry<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Entry<T> {}

pub(crate) struct CalendarQueue<T> {
    /// The bucket being consumed, sorted so that the next entry is last.
    current_bucket: Vec<Entry<T>>,
    /// The entries whose keys are outside the range of the ring.
    overflow_heap: BinaryHeap<Entry<T>>,
    /// The pool of vectors that store the buckets.
    vectors: Vec<Vec<Entry<T>>>,
    /// `free_vectors[..free_count]` holds the indices of the unused `vectors`.
    free_vectors: Vec<u16>,
    free_count: usize,
    /// For each occupied bucket: its index in `vectors`.
    bucket_vectors: Box<[u16; BUCKET_COUNT]>,
    /// The number of entries in the ring.
    ring_len: usize,
    /// A two-level bitmap of the occupied buckets, with `occupied_words`.
    occupancy: [u64; OCCUPANCY_WORDS],
    occupied_words: u64,
    last_key: u64,
    /// The index of `current_bucket`, before reduction modulo [`BUCKET_COUNT`].
    bucket_index: u64,
    /// A bucket spans `1 << bucket_shift` keys.
    bucket_shift: u32,
    /// All ones if `g` is part of the key, else 0.
    g_mask: u64,
    is_exact: bool,
    /// `visit_next_entries` has visited `current_bucket[visited_from..]`.
    visited_from: usize,
}

impl<T: Copy> CalendarQueue<T> {
    pub fn new() -> Self {
        Self {
            current_bucket: Vec::new(),
            overflow_heap: BinaryHeap::new(),
            vectors: Vec::new(),
            free_vectors: Vec::new(),
            free_count: 0,
            bucket_vectors: Box::new([0; _]),
            ring_len: 0,
            occupancy: [0; _],
            occupied_words: 0,
            last_key: 0,
            bucket_index: 0,
            bucket_shift: 0,
            g_mask: 0,
            is_exact: true,
            visited_from: 0,
        }
    }
    /// Clears the queue for a search whose start has the key `initial_key`.
    pub fn reset(&mut self, initial_key: u64, order: QueueOrder) {
        while self.occupied_words != 0 {
            let word = self.occupied_words.trailing_zeros() as usize;
            self.swap_in_bucket(word * 64 + self.occupancy[word].trailing_zeros() as usize);
        }
        self.current_bucket.clear();
        self.overflow_heap.clear();
        self.bucket_shift = match order {
            QueueOrder::LeastF { max_increase } => {
                (max_increase / (BUCKET_COUNT as u64 - 2) + 1).next_power_of_two().ilog2()
            }
            QueueOrder::Approximate { tolerance } => tolerance.ilog2(),
            QueueOrder::Greedy => 0,
        };
        (self.last_key, self.bucket_index, self.visited_from) =
            (initial_key, initial_key >> self.bucket_shift, 0);
        self.g_mask = if order == QueueOrder::Greedy { 0 } else { u64::MAX };
        self.is_exact = !matches!(order, QueueOrder::Approximate { .. });
    }

    #[cold]
    fn add_vector(&mut self) {
        self.free_vectors.push(0);
        (self.free_vectors[0], self.free_count) = (self.vectors.len() as u16, 1);
        self.vectors.push(Vec::new());
    }

    #[inline(always)]
    fn insert_into_bucket(&mut self, bucket_index: usize, entry: Entry<T>) {
        if self.free_count == 0 {
            self.add_vector();
        }
        let (word, bit) = (bucket_index / 64, 1 << (bucket_index % 64));
        let is_new = self.occupancy[word] & bit == 0;
        let vector = select_unpredictable(
            is_new,
            self.free_vectors[self.free_count - 1],
            self.bucket_vectors[bucket_index],
        );
        self.bucket_vectors[bucket_index] = vector;
        self.free_count -= usize::from(is_new);
        self.occupancy[word] |= bit;
        self.occupied_words |= 1 << word;
        self.ring_len += 1;
        self.vectors[usize::from(vector)].push(entry);
    }
    /// Returns the index of the first occupied bucket, or `u64::MAX`.
    #[inline(always)]
    fn find_next_bucket(&self) -> u64 {
        if self.occupied_words == 0 {
            return u64::MAX;
        }
        let ring_index = self.bucket_index as usize % BUCKET_COUNT;
        let (word, bits_ahead) =
            (ring_index / 64, self.occupancy[ring_index / 64] & u64::MAX << (ring_index % 64));
        let empty_word_count =
            self.occupied_words.rotate_right(word as u32 + 1).trailing_zeros() as usize;
        let next_word = (word + 1 + empty_word_count) % OCCUPANCY_WORDS;
        let (word, bits) = select_unpredictable(
            bits_ahead != 0,
            (word, bits_ahead),
            (next_word, self.occupancy[next_word]),
        );
        self.bucket_index
            + ((word * 64 + bits.trailing_zeros() as usize + BUCKET_COUNT - ring_index)
                % BUCKET_COUNT) as u64
    }
    /// Replaces `current_bucket` with the occupied bucket at `bucket_index` in the ring.
    #[inline(always)]
    fn swap_in_bucket(&mut self, bucket_index: usize) {
        self.occupancy[bucket_index / 64] &= !(1 << (bucket_index % 64));
        self.occupied_words &=
            !(u64::from(self.occupancy[bucket_index / 64] == 0) << (bucket_index / 64));
        if self.current_bucket.capacity() > MAX_RETAINED_CAPACITY
            && self.vectors.len() > MAX_RETAINED_CAPACITY
        {
            self.current_bucket = Vec::new();
        }
        self.current_bucket.clear();
        std::mem::swap(
            &mut self.current_bucket,
            &mut self.vectors[usize::from(self.bucket_vectors[bucket_index])],
        );
        self.free_vectors[self.free_count] = self.bucket_vectors[bucket_index];
        self.free_count += 1;
        self.ring_len -= self.current_bucket.len();
    }

    #[inline(always)]
    fn advance_to_bucket(&mut self, bucket_index: u64) {
        self.swap_in_bucket(bucket_index as usize % BUCKET_COUNT);
        (self.bucket_index, self.visited_from) = (bucket_index, self.current_bucket.len());
        if self.is_exact && !self.current_bucket.is_sorted_by_key(|entry| Reverse(entry.key)) {
            self.current_bucket.sort_by_key(|entry| Reverse(entry.key));
        }
    }
    /// Removes the next entry, which may be in `overflow_heap`.
    #[inline(never)]
    fn pop_with_overflow(&mut self) -> Option<Entry<T>> {
        let overflow_key = self.overflow_heap.peek()?.key;
        if self.current_bucket.is_empty() {
            let bucket_index = self.find_next_bucket();
            if bucket_index <= overflow_key >> self.bucket_shift {
                self.advance_to_bucket(bucket_index);
            }
        }
        self.current_bucket.pop_if(|entry| entry.key <= overflow_key).or_else(|| {
            self.bucket_index = self.bucket_index.max(overflow_key >> self.bucket_shift);
            self.overflow_heap.pop()
        })
    }
}

impl<T: Copy> Frontier<T> for CalendarQueue<T> {
    #[inline(always)]
    fn push(&mut self, FrontierEntry { item, g, h }: FrontierEntry<T>) {
        let key = (g & self.g_mask) + h;
        let (entry, bucket_index) = (Entry { key, g, item }, key >> self.bucket_shift);
        if key == self.last_key {
            self.current_bucket.push(entry);
        } else if bucket_index.wrapping_sub(self.bucket_index + 1) < BUCKET_COUNT as u64 - 1 {
            self.insert_into_bucket(bucket_index as usize % BUCKET_COUNT, entry);
        } else {
            self.overflow_heap.push(entry);
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<FrontierEntry<T>> {
        let Entry { key, g, item, .. } = if !self.overflow_heap.is_empty() {
            self.pop_with_overflow()?
        } else if let Some(entry) = self.current_bucket.pop() {
            entry
        } else if self.occupied_words != 0 {
            self.advance_to_bucket(self.find_next_bucket());
            self.current_bucket.pop()?
        } else {
            return None;
        };
        self.last_key = key;
        Some(FrontierEntry { item, g, h: key - (g & self.g_mask) })
    }

    fn iter(&self) -> impl Iterator<Item = FrontierEntry<T>> {
        let buckets = std::iter::once(&self.current_bucket).chain(&self.vectors);
        let mut entries = Vec::from_iter(buckets.flat_map(|bucket| bucket.iter().rev()));
        entries.extend(&self.overflow_heap);
        let key_shift = if self.is_exact { 0 } else { self.bucket_shift };
        entries.sort_by_key(|entry| entry.key >> key_shift);
        entries.into_iter().map(|&Entry { key, g, item }| FrontierEntry {
            item,
            g,
            h: key - (g & self.g_mask),
        })
    }

    #[inline(always)]
    fn visit_next_entries(&mut self, mut visit: impl FnMut(&T)) {
        if self.ring_len >= MIN_PREFETCH_SIZE {
            let visit_start = self.current_bucket.len().saturating_sub(PREFETCH_DISTANCE);
            let unvisited = self
                .current_bucket
                .get(visit_start..self.visited_from.min(self.current_bucket.len()))
                .unwrap_or(&[]);
            unvisited.iter().rev().for_each(|entry| visit(&entry.item));
            self.visited_from = self.visited_from.min(visit_start);
        }
    }

    #[inline(always)]
    fn get_lower_bound(&self, popped: &FrontierEntry<T>) -> u64 {
        (popped.g + popped.h) & self.g_mask
    }

    fn bytes(&self) -> u64 {
        let entry_count = self.current_bucket.len() + self.overflow_heap.len() + self.ring_len;
        (entry_count * size_of::<Entry<T>>() + size_of::<[u16; BUCKET_COUNT]>()) as u64
    }
}

//! A binary heap of buckets, each a stack of the states that share one pair of `g` and `h`.
//!
//! Millions of states share a few hundred such pairs, so the heap stays small and an entry takes no
//! more memory than its state.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::BuildHasherDefault;

use super::{Frontier, FrontierEntry};
use crate::search::Estimate;

/// Buckets grow in chunks of this many states. Emptied chunks are reused by other buckets.
const CHUNK_CAPACITY: usize = 512;
/// The base-2 logarithm of the size of the bucket index cache.
const INDEX_CACHE_BITS: u32 = 10;
/// The denominator of fixed-point weights.
const WEIGHT_UNIT: u64 = 1 << 12;
/// The approximate memory of a bucket's entries in the heap and in the index.
const BUCKET_OVERHEAD_BYTES: usize = 64;

/// The order of a [`BucketHeap`]. Among equal `g` and `h`, the newest entry is first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Priority {
    /// The least `g + weight * h` first, then the greatest `g`. A weight of 1 gives A*.
    Weighted(f64),
    /// The least `h` first, then the least `g`.
    Greedy,
}

struct Bucket<T> {
    g: u64,
    h: Estimate,
    /// The newest chunk. It is empty only if the whole bucket is.
    top_chunk: Vec<T>,
    full_chunks: Vec<Vec<T>>,
}

pub(crate) struct BucketHeap<T> {
    /// For each non-empty bucket: its priority, then its tie-breaker and its index in one word.
    heap: BinaryHeap<Reverse<(u64, u64)>>,
    buckets: Vec<Bucket<T>>,
    bucket_indices: HashMap<(u64, Estimate), u32, BuildHasherDefault<ahash::AHasher>>,
    /// A direct-mapped cache of `bucket_indices`.
    index_cache: Box<[u32; 1 << INDEX_CACHE_BITS]>,
    free_chunks: Vec<Vec<T>>,
    /// The total capacity of all chunks.
    slot_count: usize,
    heuristic_unit: Estimate,
    g_weight: u64,
    h_weight: u64,
}

impl<T> BucketHeap<T> {
    /// Creates an empty heap for heuristic values in `heuristic_unit`.
    pub fn new(priority: Priority, heuristic_unit: Estimate) -> Self {
        let (g_weight, h_weight) = match priority {
            Priority::Weighted(weight) => (WEIGHT_UNIT, (weight * WEIGHT_UNIT as f64) as u64),
            Priority::Greedy => (0, 1),
        };
        Self {
            heap: BinaryHeap::new(),
            buckets: Vec::new(),
            bucket_indices: HashMap::default(),
            index_cache: Box::new([0; _]),
            free_chunks: Vec::new(),
            slot_count: 0,
            heuristic_unit,
            g_weight,
            h_weight,
        }
    }

    fn is_unweighted(&self) -> bool {
        self.g_weight == self.h_weight
    }

    #[cold]
    fn find_or_create_bucket(&mut self, g: u64, h: Estimate) -> u32 {
        *self.bucket_indices.entry((g, h)).or_insert_with(|| {
            self.buckets.push(Bucket { g, h, top_chunk: Vec::new(), full_chunks: Vec::new() });
            self.buckets.len() as u32 - 1
        })
    }

    #[cold]
    fn grow_bucket(&mut self, index: usize) {
        let bucket = &mut self.buckets[index];
        let len = bucket.top_chunk.len();
        if len < CHUNK_CAPACITY {
            // The first chunk grows fourfold, from 8 states up to a full chunk.
            let additional = (len * 3).clamp(8, CHUNK_CAPACITY - len);
            bucket.top_chunk.reserve_exact(additional);
            self.slot_count += additional;
        } else {
            let chunk = self.free_chunks.pop().unwrap_or_else(|| {
                self.slot_count += CHUNK_CAPACITY;
                Vec::with_capacity(CHUNK_CAPACITY)
            });
            bucket.full_chunks.push(std::mem::replace(&mut bucket.top_chunk, chunk));
        }
    }

    #[inline(never)]
    fn push_slow_path(
        &mut self,
        cache_slot: usize,
        FrontierEntry { item, g, h }: FrontierEntry<T>,
    ) {
        let mut index = self.index_cache[cache_slot];
        if self.buckets.get(index as usize).is_none_or(|bucket| (bucket.g, bucket.h) != (g, h)) {
            index = self.find_or_create_bucket(g, h);
            self.index_cache[cache_slot] = index;
        }
        let chunk = &self.buckets[index as usize].top_chunk;
        let (is_empty, is_full) = (chunk.is_empty(), chunk.len() == chunk.capacity());
        if is_empty {
            self.activate_bucket(index, g, h);
        }
        if is_full {
            self.grow_bucket(index as usize);
        }
        self.buckets[index as usize].top_chunk.push(item);
    }

    /// Inserts the bucket at `index` into the heap.
    fn activate_bucket(&mut self, index: u32, g: u64, h: Estimate) {
        let weighted_g = (g * self.heuristic_unit).saturating_mul(self.g_weight);
        let priority = weighted_g.saturating_add(h.saturating_mul(self.h_weight));
        let tie_breaker = if self.g_weight == 0 { g } else { !g } as u32;
        self.heap.push(Reverse((priority, u64::from(tie_breaker) << 32 | u64::from(index))));
    }
}

impl<T: Clone> Frontier<T> for BucketHeap<T> {
    #[inline(always)]
    fn push(&mut self, FrontierEntry { item, g, h }: FrontierEntry<T>) {
        // Fibonacci hashing of the pair.
        let hash = (h << 6).wrapping_add(g).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let cache_slot = (hash >> (64 - INDEX_CACHE_BITS)) as usize;
        // The fast path: the bucket is cached, is in the heap, and has spare capacity.
        if let Some(bucket) = self.buckets.get_mut(self.index_cache[cache_slot] as usize)
            && (bucket.g, bucket.h) == (g, h)
            && (1..bucket.top_chunk.capacity()).contains(&bucket.top_chunk.len())
        {
            return bucket.top_chunk.push(item);
        }
        self.push_slow_path(cache_slot, FrontierEntry { item, g, h });
    }

    fn pop(&mut self) -> Option<FrontierEntry<T>> {
        let mut batch = Vec::new();
        self.pop_batch(1, &mut batch);
        batch.pop()
    }

    fn pop_batch(&mut self, max_count: usize, batch: &mut Vec<FrontierEntry<T>>) {
        // Weighted and greedy search depend on expanding a node's successors before its siblings.
        let mut remaining_count = if self.is_unweighted() { max_count } else { 1 };
        let mut batch_priority = None;
        while remaining_count > 0
            && let Some(&Reverse((priority, index))) = self.heap.peek()
            && priority == *batch_priority.get_or_insert(priority)
        {
            let &mut Bucket { g, h, ref mut top_chunk, ref mut full_chunks } =
                &mut self.buckets[index as u32 as usize];
            let count = remaining_count.min(top_chunk.len());
            let items = top_chunk.drain(top_chunk.len() - count..).rev();
            batch.extend(items.map(|item| FrontierEntry { item, g, h }));
            remaining_count -= count;
            if top_chunk.is_empty() {
                match full_chunks.pop() {
                    Some(chunk) => self.free_chunks.push(std::mem::replace(top_chunk, chunk)),
                    None => drop(self.heap.pop()),
                }
            }
        }
    }

    fn iter(&self) -> impl Iterator<Item = FrontierEntry<T>> {
        self.heap.clone().into_sorted_vec().into_iter().rev().flat_map(|Reverse((_, index))| {
            let &Bucket { g, h, ref top_chunk, ref full_chunks } =
                &self.buckets[index as u32 as usize];
            let items = full_chunks.iter().flatten().chain(top_chunk).rev().cloned();
            items.map(move |item| FrontierEntry { item, g, h })
        })
    }

    fn get_lower_bound(&self, popped: &FrontierEntry<T>) -> u64 {
        if self.is_unweighted() { popped.g + popped.h.div_ceil(self.heuristic_unit) } else { 0 }
    }

    fn bytes(&self) -> u64 {
        let bucket_bytes = size_of::<Bucket<T>>() + BUCKET_OVERHEAD_BYTES;
        (self.slot_count * size_of::<T>() + self.buckets.capacity() * bucket_bytes) as u64
    }
}

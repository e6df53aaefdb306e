//! An open-addressing hash table for states of a few words.
//!
//! A bucket holds five states and their records, which is one cache line for one-word states. Buckets
//! are grouped in shards that are rehashed one at a time, so growth never holds two whole tables.

use std::collections::VecDeque;

use super::ClosedList;
use crate::search::{Budget, Status};
use crate::util::huge_page_buffer::{HUGE_PAGE_BYTES, HugePageBuffer, prefetch};

const SLOTS_PER_BUCKET: usize = 5;
/// The base-2 logarithm of the initial number of buckets.
const INITIAL_HASH_BITS: u32 = 5;
/// The mean number of states per bucket at which a large table grows.
const LARGE_TABLE_LOAD: f64 = 4.25;
/// The same for a small table, where bucket overflows matter more than memory.
const SMALL_TABLE_LOAD: f64 = 3.0;
const MIN_LARGE_TABLE_SHARDS: usize = 16;

/// Hashes the words of a state by folded multiplication with 2⁶⁴ divided by the golden ratio. The
/// high bits are the best mixed.
#[inline(always)]
pub(crate) fn hash_words(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, |hash: u64, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}

/// A closed list for states of `WORDS` words, none of which is all zeros.
#[derive(Default)]
pub(crate) struct PackedClosedList<const WORDS: usize> {
    shards: Vec<HugePageBuffer<u64>>,
    /// The table has `1 << hash_bits` buckets.
    hash_bits: u32,
    capacity: usize,
    /// The shards that an interrupted rehash has yet to move, and their `hash_bits`.
    old_shards: VecDeque<HugePageBuffer<u64>>,
    old_hash_bits: u32,
}

impl<const WORDS: usize> PackedClosedList<WORDS> {
    /// A bucket holds the keys, then five records and the number of used slots as `u32`s.
    const BUCKET_WORDS: usize = SLOTS_PER_BUCKET * WORDS + 3;
    /// A full shard has `1 << SHARD_BITS` buckets, which fill whole huge pages or nearly so.
    const SHARD_BITS: u32 = (HUGE_PAGE_BYTES / 64).ilog2();
    const SHARD_MASK: usize = (1 << Self::SHARD_BITS) - 1;

    #[inline(always)]
    fn get_bucket_index(key: &[u64; WORDS], hash_bits: u32) -> usize {
        (hash_words(*key) >> (64 - hash_bits)) as usize
    }

    /// Splits `bucket` into its keys and its records, after which comes the number of used slots.
    #[inline(always)]
    fn split_bucket(bucket: &[u64]) -> (&[[u64; WORDS]], &[u32]) {
        let (keys, records) = bucket[..Self::BUCKET_WORDS].split_at(SLOTS_PER_BUCKET * WORDS);
        (keys.as_chunks().0, bytemuck::cast_slice(records))
    }

    /// Probes `shard` linearly from `bucket` for `key` or a free slot. Returns the bucket, the slot
    /// and the bucket's number of used slots.
    #[inline(always)]
    fn find_slot(shard: &[u64], mut bucket: usize, key: &[u64; WORDS]) -> (usize, usize, usize) {
        loop {
            let (keys, records) = Self::split_bucket(&shard[bucket * Self::BUCKET_WORDS..]);
            let used_count = records[SLOTS_PER_BUCKET] as usize;
            let mut slot = used_count;
            // Unused keys are zero, so they match no state.
            for (index, stored_key) in keys.iter().enumerate() {
                slot = std::hint::select_unpredictable(stored_key == key, index, slot);
            }
            if slot < SLOTS_PER_BUCKET {
                return (bucket, slot, used_count);
            }
            bucket += 1;
            if bucket * Self::BUCKET_WORDS == shard.len() {
                bucket = 0;
            }
        }
    }

    /// Returns the record of `key`, whose bucket index in the whole table is `index`.
    #[inline(always)]
    fn find_or_insert(&mut self, index: usize, key: &[u64; WORDS]) -> &mut u32 {
        let shard: &mut [u64] = &mut self.shards[index >> Self::SHARD_BITS];
        let (bucket, slot, used_count) = Self::find_slot(shard, index & Self::SHARD_MASK, key);
        let (keys, records) = shard[bucket * Self::BUCKET_WORDS..][..Self::BUCKET_WORDS]
            .split_at_mut(SLOTS_PER_BUCKET * WORDS);
        let records = bytemuck::cast_slice_mut::<u64, u32>(records);
        keys.as_chunks_mut::<WORDS>().0[slot] = *key;
        records[SLOTS_PER_BUCKET] = used_count.max(slot + 1) as u32;
        &mut records[slot]
    }

    fn compute_table_bytes(hash_bits: u32) -> u64 {
        (Self::BUCKET_WORDS as u64 * 8) << hash_bits
    }

    fn count_shards(hash_bits: u32) -> usize {
        1 << hash_bits.saturating_sub(Self::SHARD_BITS)
    }

    /// Enlarges the table, or continues a rehash that a limit interrupted.
    #[cold]
    fn grow(&mut self, other_bytes: u64, budget: &Budget) -> Result<(), Status> {
        if self.old_shards.is_empty() {
            // A table smaller than a shard grows fourfold, since rehashing costs more than its memory.
            let added_bits = if self.hash_bits + 2 <= Self::SHARD_BITS { 2 } else { 1 };
            let hash_bits = (self.hash_bits + added_bits).max(INITIAL_HASH_BITS);
            budget.check_memory(other_bytes + Self::compute_table_bytes(hash_bits))?;
            let first_shard = Self::allocate_shard(hash_bits)?;
            self.old_shards = std::mem::replace(&mut self.shards, vec![first_shard]).into();
            self.old_hash_bits = std::mem::replace(&mut self.hash_bits, hash_bits);
            self.capacity = 0;
        }
        let [old_count, new_count] = [self.old_hash_bits, self.hash_bits].map(Self::count_shards);
        while !self.old_shards.is_empty() {
            budget.check_time()?;
            let moved_count = old_count - self.old_shards.len();
            while self.shards.len() < (moved_count + 1) * new_count / old_count {
                self.shards.push(Self::allocate_shard(self.hash_bits)?);
            }
            if let Some(shard) = self.old_shards.pop_front() {
                self.insert_shard(&shard);
            }
        }
        let load =
            if new_count < MIN_LARGE_TABLE_SHARDS { SMALL_TABLE_LOAD } else { LARGE_TABLE_LOAD };
        self.capacity = (load * (1_u64 << self.hash_bits) as f64) as usize;
        Ok(())
    }

    fn allocate_shard(hash_bits: u32) -> Result<HugePageBuffer<u64>, Status> {
        let word_count = Self::BUCKET_WORDS << hash_bits.min(Self::SHARD_BITS);
        HugePageBuffer::zeroed(word_count).ok_or(Status::MemoryLimit)
    }

    fn insert_shard(&mut self, shard: &[u64]) {
        let hash_bits = self.hash_bits;
        #[expect(clippy::chunks_exact_to_as_chunks, reason = "the size depends on `WORDS`")]
        for (keys, records) in shard.chunks_exact(Self::BUCKET_WORDS).map(Self::split_bucket) {
            for (key, &record) in keys[..records[SLOTS_PER_BUCKET] as usize].iter().zip(records) {
                *self.find_or_insert(Self::get_bucket_index(key, hash_bits), key) = record;
            }
        }
    }

    /// Returns the shard that holds `key` and its bucket there, also during a rehash.
    fn find_shard(&self, key: &[u64; WORDS]) -> Option<(&[u64], usize)> {
        if !self.old_shards.is_empty() {
            let index = Self::get_bucket_index(key, self.old_hash_bits);
            let moved_count = Self::count_shards(self.old_hash_bits) - self.old_shards.len();
            if let Some(shard) = (index >> Self::SHARD_BITS).checked_sub(moved_count) {
                return Some((&self.old_shards[shard], index & Self::SHARD_MASK));
            }
        }
        let index = (self.hash_bits > 0).then(|| Self::get_bucket_index(key, self.hash_bits))?;
        Some((&self.shards[index >> Self::SHARD_BITS], index & Self::SHARD_MASK))
    }
}

impl<S: bytemuck::Pod, const WORDS: usize> ClosedList<S> for PackedClosedList<WORDS> {
    #[inline(always)]
    fn locate(&self, state: &S) -> usize {
        let index = Self::get_bucket_index(&bytemuck::cast(*state), self.hash_bits);
        let shard: &[u64] = &self.shards[index >> Self::SHARD_BITS];
        // A cache line holds 8 words.
        for word in (0..Self::BUCKET_WORDS).step_by(8) {
            prefetch(shard, (index & Self::SHARD_MASK) * Self::BUCKET_WORDS + word);
        }
        index
    }

    #[inline(always)]
    fn get_or_insert(&mut self, location: usize, state: &S) -> &mut u32 {
        self.find_or_insert(location, &bytemuck::cast(*state))
    }

    fn get_record(&self, state: &S) -> u32 {
        let key = bytemuck::cast(*state);
        self.find_shard(&key).map_or(0, |(shard, bucket)| {
            let (bucket, slot, _) = Self::find_slot(shard, bucket, &key);
            Self::split_bucket(&shard[bucket * Self::BUCKET_WORDS..]).1[slot]
        })
    }

    #[inline]
    fn reserve(
        &mut self,
        state_count: usize,
        other_bytes: u64,
        budget: &Budget,
    ) -> Result<(), Status> {
        while state_count > self.capacity {
            self.grow(other_bytes, budget)?;
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        Self::compute_table_bytes(self.hash_bits)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU64, Ordering};
    use std::time::{Duration, Instant};

    use super::*;
    use crate::search::{Clock, Limits};

    #[test]
    fn interrupted_rehash_keeps_every_record() {
        // Each reading advances the clock by a second, so a budget allows one time check.
        let (origin, readings) = (Instant::now(), Arc::new(AtomicU64::new(0)));
        let clock = Clock::from_fn(move || {
            origin + Duration::from_secs(readings.fetch_add(1, Ordering::Relaxed))
        });
        let limits = Limits { time: Some(Duration::from_secs(2)), clock, ..Limits::default() };
        let (mut table, mut interruption_count) = (PackedClosedList::<1>::default(), 0);
        for key in 1..500_000_u64 {
            while ClosedList::<u64>::reserve(&mut table, key as usize, 0, &Budget::start(&limits))
                .is_err()
            {
                interruption_count += 1;
                assert!((1..key).step_by(97).all(|key| table.get_record(&key) == key as u32));
                assert_eq!(table.get_record(&key), 0);
            }
            *table.get_or_insert(table.locate(&key), &key) = key as u32;
        }
        assert!(interruption_count >= 4);
        assert!((1..500_000_u64).all(|key| table.get_record(&key) == key as u32));
    }
}

//! The default memory limit: a pool that concurrent searches divide equally.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use crate::util::system_memory::{can_allocate, query_available_memory};

/// A search of at most this size neither queries the system nor reduces the share of the others.
const SMALL_SEARCH_BYTES: u64 = 16 << 20;
/// The capacity of the system pool where the available memory is unknown.
const FALLBACK_CAPACITY_BYTES: u64 = 2 << 30;
/// The minimum growth of a search between two allocation probes.
const PROBE_INTERVAL_BYTES: u64 = 1 << 20;

/// Memory that is divided equally among the large searches that use it at the same time. Clones
/// share the pool. The default is [`MemoryPool::system`].
#[derive(Clone, Debug, Default)]
pub struct MemoryPool(Option<Arc<PoolState>>);

#[derive(Debug)]
struct PoolState {
    capacity: OnceLock<u64>,
    /// The number of running searches larger than [`SMALL_SEARCH_BYTES`].
    large_search_count: AtomicU64,
}

impl MemoryPool {
    /// Creates a pool of `capacity` bytes that is independent of all others.
    pub fn new(capacity: u64) -> Self {
        Self(Some(Arc::new(PoolState { capacity: capacity.into(), large_search_count: 0.into() })))
    }

    /// The pool of the whole process: three quarters of the memory that is free in the machine, its
    /// container or its Slurm allocation at first use. Without the `machine` feature, 2 GiB.
    pub fn system() -> Self {
        Self(None)
    }

    /// The size of the pool in bytes.
    pub fn capacity(&self) -> u64 {
        *self.get_state().capacity.get_or_init(|| {
            query_available_memory().map_or(FALLBACK_CAPACITY_BYTES, |bytes| bytes / 4 * 3)
        })
    }

    /// Returns whether one allocation of `bytes` fits the pool.
    pub(crate) fn can_hold(&self, bytes: u64) -> bool {
        (self.0.is_none() && bytes <= SMALL_SEARCH_BYTES) || bytes <= self.capacity()
    }

    fn get_state(&self) -> &PoolState {
        static SYSTEM_POOL: PoolState =
            PoolState { capacity: OnceLock::new(), large_search_count: AtomicU64::new(0) };
        self.0.as_deref().unwrap_or(&SYSTEM_POOL)
    }
}

/// One search's claim on a [`MemoryPool`] and on the process's address space.
pub(super) struct MemoryQuota<'a> {
    pool: &'a MemoryPool,
    /// Set once the search counts in the pool's `large_search_count`.
    is_large: OnceLock<()>,
    /// The size of the search at the last successful allocation probe.
    probed_bytes: AtomicU64,
}

impl<'a> MemoryQuota<'a> {
    pub fn new(pool: &'a MemoryPool) -> Self {
        Self { pool, is_large: OnceLock::new(), probed_bytes: 0.into() }
    }

    /// Returns whether `bytes` is within an equal share of the pool.
    #[inline]
    pub fn is_within_share(&self, bytes: u64) -> bool {
        if bytes <= SMALL_SEARCH_BYTES {
            return self.pool.can_hold(bytes);
        }
        let large_search_count = &self.pool.get_state().large_search_count;
        self.is_large.get_or_init(|| _ = large_search_count.fetch_add(1, Ordering::Relaxed));
        self.pool.can_hold(bytes.saturating_mul(large_search_count.load(Ordering::Relaxed)))
    }

    /// Records that the search already holds `bytes`, so only growth beyond that is probed.
    #[inline]
    pub fn record_allocated_bytes(&self, bytes: u64) {
        self.probed_bytes.fetch_max(bytes, Ordering::Relaxed);
    }

    /// Returns whether the system would let the search grow to `bytes`. A search stops on `false`
    /// while it can still report its status, since a failed allocation aborts the process.
    #[inline]
    pub fn can_grow_to(&self, bytes: u64) -> bool {
        let probed_bytes = self.probed_bytes.load(Ordering::Relaxed);
        let growth = bytes.saturating_sub(probed_bytes);
        // The interval grows by 1/32 of the size, so the number of probes is logarithmic.
        growth <= PROBE_INTERVAL_BYTES + probed_bytes / 32 || self.probe_growth(bytes, growth)
    }

    #[cold]
    fn probe_growth(&self, bytes: u64, growth: u64) -> bool {
        // Vectors reserve more address space than the search accounts for.
        let is_granted = can_allocate(growth.saturating_add(bytes / 2));
        self.probed_bytes.fetch_max(if is_granted { bytes } else { 0 }, Ordering::Relaxed);
        is_granted
    }
}

impl Drop for MemoryQuota<'_> {
    fn drop(&mut self) {
        if self.is_large.get().is_some() {
            self.pool.get_state().large_search_count.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

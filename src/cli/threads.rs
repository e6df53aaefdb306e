//! Thread counts and thread pools that fit the process's resource limits.

use anyhow::{Context, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Returns `requested_count`, or else the core count, reduced until the threads' own memory is at
/// most a quarter of `ulimit -v` and of `ulimit -d`.
pub fn select_thread_count(requested_count: Option<usize>) -> usize {
    let count = requested_count
        .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
    // Per thread: a stack and work buffers, and 64 MiB of address space for a glibc malloc arena.
    #[cfg(unix)]
    let count = [(rlimit::Resource::DATA, 8 << 20), (rlimit::Resource::AS, 72 << 20)]
        .into_iter()
        .filter_map(|(resource, thread_bytes)| Some(resource.get_soft().ok()? / 4 / thread_bytes))
        .fold(count as u64, u64::min) as usize;
    count.max(1)
}

/// Builds a pool of at most `thread_count` threads, halving the count while they cannot be spawned.
/// A pool of one uses the calling thread, so call this at most once per thread.
pub fn build_thread_pool(mut thread_count: usize) -> Result<ThreadPool> {
    while thread_count > 1 {
        match ThreadPoolBuilder::new().num_threads(thread_count).build() {
            Ok(pool) => return Ok(pool),
            Err(_) => thread_count /= 2,
        }
    }
    let builder = ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    builder.build().context("cannot create a thread pool")
}

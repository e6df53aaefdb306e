//! Infrastructure that is independent of search: files, memory and random numbers.

#[cfg(any(feature = "cache", feature = "harness"))]
pub mod atomic_file;
pub(crate) mod bit_matrix;
#[cfg(feature = "harness")]
pub mod file_identity;
#[cfg(any(feature = "cache", feature = "harness"))]
pub mod file_lock;
pub(crate) mod huge_page_buffer;
pub(crate) mod rng;
pub(crate) mod system_memory;

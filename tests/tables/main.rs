//! Pattern databases: solution lengths, the disk cache and the commands.

#[path = "../common/mod.rs"]
mod common;

#[cfg(feature = "cli")]
mod cache;
#[cfg(feature = "cli")]
mod cache_directory;
#[cfg(feature = "cli")]
mod commands;
mod seeded;
mod small;

//! `tilestar tables`.

mod build;
mod files;

use anyhow::{Context, Result};

use crate::cache;
use crate::exit_code::ExitStatus;

/// Build, list, verify or remove cached pattern databases
#[derive(clap::Args)]
#[command(
    after_help = "Searches build and cache the pattern databases that they need, so these commands are optional.
The cache is in the platform's cache directory, or in TILESTAR_CACHE_DIR.

Examples:
  tilestar tables build --size 4x4
  tilestar tables remove --size 5x5 --tier large"
)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Build pattern databases and cache them, regardless of their size
    #[command(after_help = "Example:\n  tilestar tables build --size 4x4")]
    Build(build::Args),
    /// Show the cached pattern databases, with their sizes and paths
    #[command(after_help = "Example:\n  tilestar tables list")]
    List(files::Filter),
    /// Verify the checksums of the cached pattern databases
    #[command(after_help = "Example:\n  tilestar tables verify --size 4x4")]
    Verify(files::Filter),
    /// Delete cached pattern databases, and no other file
    #[command(after_help = "Example:\n  tilestar tables remove --size 5x5 --tier large")]
    Remove(files::Filter),
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let cache = cache::find_cache().with_context(|| {
        format!("there is no home directory for the cache; set {}", cache::CACHE_DIRECTORY_VARIABLE)
    })?;
    match args.action {
        Action::Build(args) => build::run(&args, cache),
        Action::List(filter) => files::list_files(&filter, &cache),
        Action::Verify(filter) => files::verify_files(&filter, &cache),
        Action::Remove(filter) => files::remove_files(&filter, &cache),
    }
}

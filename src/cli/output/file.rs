//! Output files that are named on the command line.

use std::path::Path;

use anyhow::{Context, Result};
use tilestar::report::animation::Format;
use tilestar::util::atomic_file::AtomicFile;
use tilestar::util::file_identity::{check_not_input, is_same_file};

/// Fails if writing `path` would fail or would replace an input. Changes no file.
pub fn check_writable(path: &Path, input_paths: &[&Path]) -> Result<()> {
    check_not_input(path, input_paths)?;
    // Opening a named pipe would block, and closing it would send its reader an end of file.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
        return Ok(());
    }
    AtomicFile::create_following_links(path).map(drop).with_context(|| format_write_error(path))
}

/// Replaces `path` with `bytes` atomically.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    AtomicFile::create_following_links(path)
        .and_then(|file| file.with_contents(bytes)?.sync_data()?.commit())
        .map(drop)
        .with_context(|| format_write_error(path))
}

pub fn get_animation_format(path: &Path) -> Result<Format> {
    Format::from_path(path).context("--animate needs a name that ends in .svg or .gif")
}

/// Whether two output paths, which need not exist, would be written to one file.
pub fn is_same_destination(first: &Path, second: &Path) -> bool {
    let resolve_path = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        let path = path.read_link().map_or(path.clone(), |target| path.with_file_name(target));
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    is_same_file(first, second)
        || resolve_path(first).is_some_and(|path| Some(path) == resolve_path(second))
}

fn format_write_error(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

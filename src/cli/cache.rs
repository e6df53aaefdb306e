//! Locates the command's cache of pattern databases.

use std::path::PathBuf;

use etcetera::BaseStrategy;
use tilestar::tiles::{Cache, Tables};

pub const CACHE_DIRECTORY_VARIABLE: &str = "TILESTAR_CACHE_DIR";

/// Returns `None` if the variable is unset and the user has no home directory.
pub fn find_cache() -> Option<Cache> {
    let configured =
        std::env::var_os(CACHE_DIRECTORY_VARIABLE).filter(|directory| !directory.is_empty());
    let find_default = || {
        Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("tilestar"))
    };
    configured.map(PathBuf::from).or_else(find_default).map(Cache::new)
}

/// Creates a registry of pattern databases, backed by the cache if there is one.
pub fn create_tables() -> Tables {
    find_cache().map_or_else(Tables::default, Tables::cached)
}

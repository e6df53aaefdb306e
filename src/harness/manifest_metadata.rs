//! The fields of `run.json` that a report displays.

use std::num::NonZeroU32;
use std::path::Path;
use std::{fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use super::manifest::{Machine, ManifestLimits, PdbMetadata};

/// The displayed fields of a manifest, or of one of its `resumed` entries. A field that is missing
/// or malformed has its default value.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ManifestMetadata {
    /// The command line.
    #[serde(deserialize_with = "deserialize_or_default")]
    pub command: Vec<String>,
    /// The time and memory limits.
    #[serde(deserialize_with = "deserialize_or_default")]
    pub limits: Option<ManifestLimits>,
    /// The hardware and operating system.
    #[serde(deserialize_with = "deserialize_or_default")]
    pub machine: Option<Machine>,
    /// The number of timings of each search.
    #[serde(rename = "repeat", deserialize_with = "deserialize_or_default")]
    pub repeat_count: Option<NonZeroU32>,
    /// The invocations after the first.
    #[serde(deserialize_with = "deserialize_or_default")]
    pub resumed: Vec<Self>,
    /// The start time, as an RFC 3339 timestamp.
    #[serde(deserialize_with = "deserialize_or_default")]
    pub started: Option<String>,
    /// The pattern databases that were loaded.
    #[serde(rename = "tables", deserialize_with = "deserialize_or_default")]
    pub pdbs: Vec<PdbMetadata>,
    /// The number of concurrent searches.
    #[serde(rename = "threads", deserialize_with = "deserialize_or_default")]
    pub thread_count: Option<usize>,
    /// The version of tilestar.
    #[serde(rename = "tilestar", deserialize_with = "deserialize_or_default")]
    pub version: Option<String>,
}

/// Reads the manifest at `path` for display. Returns `None` if the file is unreadable or is not
/// valid JSON. The difficulty ranges are skipped, since there may be one per instance.
pub fn read_manifest_metadata(path: impl AsRef<Path>) -> Option<ManifestMetadata> {
    serde_json::from_reader(io::BufReader::new(fs::File::open(path).ok()?)).ok()
}

/// Consumes one JSON value, and returns `T::default()` if that value is not a valid `T`.
fn deserialize_or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(serde_json::Value::deserialize(deserializer)?).unwrap_or_default())
}

//! `run.json`: the settings and provenance of a run, which are needed to repeat or resume it.
//!
//! The fields of each struct are declared in the alphabetical order of their JSON keys. Format 1
//! computes the run digest from JSON in that order.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::Path;
use std::time::SystemTime;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use xxhash_rust::xxh3::xxh3_64;

use super::file_error::FileError;
use super::run_digest::RunDigest;
use super::shard::Shard;
use crate::search::Limits;
use crate::util::atomic_file::AtomicFile;

/// The name of the manifest in a run directory.
pub const MANIFEST_FILE_NAME: &str = "run.json";

/// The version of a run directory's files. Increment it if an older reader would misinterpret them.
const FORMAT_VERSION: u32 = 1;

/// The contents of `run.json`. The fields that an [`Invocation`] also has describe the first invocation.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub command: Vec<String>,
    /// Sorted by instance number. Version 0.1.0 did not write this field.
    #[serde(rename = "difficulties", default, skip_serializing_if = "Vec::is_empty")]
    difficulty_ranges: Vec<DifficultyRange>,
    pub digest: RunDigest,
    #[serde(rename = "format")]
    format_version: u32,
    limits: ManifestLimits,
    machine: Machine,
    #[serde(rename = "repeat")]
    repeat_count: NonZeroU32,
    /// The invocations after the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resumed: Vec<Invocation>,
    pub shard: Shard,
    solvers: Vec<String>,
    started: String,
    suites: Vec<SuiteMetadata>,
    #[serde(rename = "tables")]
    pdbs: Vec<PdbMetadata>,
    #[serde(rename = "threads")]
    thread_count: usize,
    tier: Option<String>,
    #[serde(rename = "tilestar")]
    version: String,
    /// Keys that a user added. They are preserved when the run is resumed.
    #[serde(flatten)]
    extra_fields: serde_json::Map<String, serde_json::Value>,
}

/// The settings that all rows of a run have in common: the input of the [`RunDigest`].
#[derive(Clone, Debug, Serialize)]
pub(super) struct RunSettings {
    pub limits: SearchLimits,
    #[serde(rename = "repeat")]
    pub repeat_count: NonZeroU32,
    pub solvers: Vec<String>,
    pub suites: Vec<SuiteMetadata>,
    pub tier: Option<String>,
    #[serde(rename = "tilestar")]
    pub version: String,
}

/// A setting that must not change when a run is resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Setting {
    /// The version of tilestar.
    Version,
    /// The names and instances of the suites.
    Suites,
    /// The list of solvers.
    Solvers,
    /// The time limit of each search.
    TimeLimit,
    /// The memory limit of each search.
    MemoryLimit,
    /// The pattern database tier.
    Tier,
    /// The number of timings of each search.
    RepeatCount,
    /// The shard.
    Shard,
}

/// The memory and time limits of each search.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SearchLimits {
    /// The memory limit.
    pub bytes: Option<u64>,
    /// The time limit.
    pub seconds: Option<f64>,
}

/// The limits of a run's first invocation.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ManifestLimits {
    /// The limits of each search.
    #[serde(flatten)]
    pub per_search: SearchLimits,
    /// The memory that concurrent searches share, if there is no limit per search.
    pub shared_bytes: Option<u64>,
}

/// The identity of a suite of either domain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SuiteMetadata {
    #[serde(rename = "boards")]
    pub instance_count: usize,
    /// A hash of the instances, as 16 hexadecimal digits.
    digest: String,
    pub name: String,
}

/// The suite and difficulty of a shard's instances from `first_instance_number` to the next range.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct DifficultyRange {
    pub difficulty: String,
    #[serde(rename = "first_case")]
    pub first_instance_number: usize,
    pub suite: String,
}

/// The pattern databases of one tier, board size and goal position of the blank.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PdbMetadata {
    /// The row and column of the blank in the goal.
    pub blank: [usize; 2],
    /// The total size of the databases.
    pub bytes: u64,
    /// The board size, such as `4x4`.
    pub size: String,
    /// The name of the tier.
    pub tier: String,
}

/// One process that started or resumed the run. These values may differ between invocations.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Invocation {
    command: Vec<String>,
    machine: Machine,
    /// The memory that concurrent searches share, if there is no limit per search.
    shared_bytes: Option<u64>,
    /// An RFC 3339 timestamp.
    started: String,
    #[serde(rename = "tables")]
    pdbs: Vec<PdbMetadata>,
    #[serde(rename = "threads")]
    thread_count: usize,
}

/// The hardware and operating system of an invocation.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Machine {
    /// The CPU architecture.
    pub arch: String,
    /// The number of cores available to the process.
    #[serde(rename = "cores")]
    pub core_count: Option<NonZeroUsize>,
    /// The CPU model.
    pub cpu: Option<String>,
    /// The operating system.
    pub os: String,
}

impl SuiteMetadata {
    pub fn new(name: &str, instance_count: usize, digest: u64) -> Self {
        Self { instance_count, digest: format!("{digest:016x}"), name: name.to_owned() }
    }
}

impl RunSettings {
    pub fn compute_digest(&self) -> RunDigest {
        RunDigest(xxh3_64(&serde_json::to_vec(self).expect("the settings contain no map")))
    }
}

impl Invocation {
    /// Describes this process, which runs searches on the current rayon pool.
    pub fn new(
        command: &[String],
        start_time: SystemTime,
        limits: &Limits,
        pdbs: Vec<PdbMetadata>,
    ) -> Self {
        let refresh_kind = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(refresh_kind).ok();
        Self {
            command: command.to_vec(),
            machine: Machine {
                arch: env::consts::ARCH.to_owned(),
                core_count: std::thread::available_parallelism().ok(),
                cpu: system.and_then(|system| Some(system.cpus().first()?.brand().to_owned())),
                os: env::consts::OS.to_owned(),
            },
            shared_bytes: limits.memory.is_none().then(|| limits.memory_pool.capacity()),
            started: humantime::format_rfc3339_seconds(start_time).to_string(),
            pdbs,
            thread_count: rayon::current_num_threads(),
        }
    }
}

impl Manifest {
    /// Creates the manifest of a run that `invocation` starts.
    pub fn new(
        settings: RunSettings,
        shard: Shard,
        difficulty_ranges: Vec<DifficultyRange>,
        invocation: Invocation,
    ) -> Self {
        let digest = settings.compute_digest();
        let RunSettings { limits, repeat_count, solvers, suites, tier, version } = settings;
        let Invocation { command, machine, shared_bytes, started, pdbs, thread_count } = invocation;
        Self {
            command,
            difficulty_ranges,
            digest,
            format_version: FORMAT_VERSION,
            limits: ManifestLimits { per_search: limits, shared_bytes },
            machine,
            repeat_count,
            resumed: Vec::new(),
            shard,
            solvers,
            started,
            suites,
            pdbs,
            thread_count,
            tier,
            version,
            extra_fields: serde_json::Map::new(),
        }
    }

    /// Reads the manifest at `path`. Returns `None` if the file does not exist.
    pub fn read(path: &Path) -> Result<Option<Self>, FileError> {
        match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            result => result
                .and_then(|bytes| Ok(Some(serde_json::from_slice(&bytes)?)))
                .map_err(|error| FileError::reading(path, error)),
        }
    }

    /// Writes the manifest to a temporary file, which replaces `path` when it is committed.
    pub fn write_staged(&self, path: &Path) -> Result<AtomicFile, FileError> {
        let write_file = || {
            let staged_file = AtomicFile::create(path)?;
            let mut output = io::BufWriter::new(staged_file.file());
            serde_json::to_writer_pretty(&mut output, self)?;
            output.into_inner()?;
            staged_file.with_contents(b"\n")?.sync_data()
        };
        write_file().map_err(|error| FileError::writing(path, error))
    }

    /// Returns the settings whose stored values differ from `settings` and `shard`.
    pub fn list_changed_settings(&self, settings: &RunSettings, shard: Shard) -> Vec<Setting> {
        let limits = &self.limits.per_search;
        let comparisons = [
            (Setting::Version, self.version != settings.version),
            (Setting::Suites, self.suites != settings.suites),
            (Setting::Solvers, self.solvers != settings.solvers),
            (Setting::TimeLimit, limits.seconds != settings.limits.seconds),
            (Setting::MemoryLimit, limits.bytes != settings.limits.bytes),
            (Setting::Tier, self.tier != settings.tier),
            (Setting::RepeatCount, self.repeat_count != settings.repeat_count),
            (Setting::Shard, self.shard != shard),
        ];
        comparisons
            .into_iter()
            .filter_map(|(setting, differs)| differs.then_some(setting))
            .collect()
    }

    /// Returns the range that contains `instance_number`, or `None` if this shard records none.
    pub fn find_difficulty_range(&self, instance_number: usize) -> Option<&DifficultyRange> {
        let ranges = &self.difficulty_ranges;
        let end = ranges.partition_point(|range| range.first_instance_number <= instance_number);
        ranges[..end].last().filter(|_| self.shard.contains(instance_number))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT_1_MANIFEST: &str = include_str!("../../tests/fixtures/format-1/run.json");

    #[test]
    fn format_1_manifest_round_trips_byte_for_byte() {
        let manifest: Manifest = serde_json::from_str(FORMAT_1_MANIFEST).unwrap();
        assert!(manifest.extra_fields.is_empty());
        assert_eq!(serde_json::to_string_pretty(&manifest).unwrap() + "\n", FORMAT_1_MANIFEST);
    }

    #[test]
    fn digest_matches_format_1_manifest() {
        let Manifest { digest, limits, repeat_count, solvers, suites, tier, version, .. } =
            serde_json::from_str(FORMAT_1_MANIFEST).unwrap();
        let limits = limits.per_search;
        let settings = RunSettings { limits, repeat_count, solvers, suites, tier, version };
        assert_eq!(settings.compute_digest(), digest);
    }
}

//! The disk cache of PDBs.
//!
//! A file is a text header that names the format and the patterns, a checksum of the entries, and
//! the entries. It is copied into memory and verified there, so no change to the file can affect a
//! search.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use super::canonical_goal::CanonicalGoal;
use super::database::Database;
use super::tier::Tier;
use crate::search::Budget;
use crate::tiles::{Shape, State};
use crate::util::atomic_file::{AtomicFile, TEMPORARY_EXTENSION, remove_temporary_files};
use crate::util::file_lock::FileLock;

/// The first line of a file. Increment its version whenever the entries of a pattern change.
const FORMAT_IDENTIFIER: &str = "tilestar tables 2";
const EXTENSION: &str = "tilestar-tables";
const LOCK_FILE_NAME: &str = "tilestar.lock";
const MAX_LOCK_ATTEMPTS: u32 = 500;
const LOCK_RETRY_INTERVAL: Duration = Duration::from_millis(10);
/// The maximum total size of the files that searches write for one shape.
const MAX_AUTO_CACHE_BYTES: u64 = 256_000_000;
/// A search waits for the lock for at most its remaining time divided by this.
const LOCK_TIMEOUT_DIVISOR: u32 = 10;
/// The size of one read, small enough to be hashed while it is still in the CPU cache.
const READ_CHUNK_BYTES: usize = 256 << 10;

/// A directory of pattern database files. Any number of processes may share it.
#[derive(Clone, Debug)]
pub struct Cache {
    directory: PathBuf,
}

/// A pattern database file in a [`Cache`].
#[derive(Clone, Debug)]
pub struct CachedFile {
    /// The file's path.
    pub path: PathBuf,
    /// The file's size in bytes.
    pub bytes: u64,
    /// The board shape. The file also covers the transposed shape.
    pub shape: Shape,
    /// The tier of the pattern databases.
    pub tier: Tier,
    blank: usize,
}

impl Cache {
    /// Creates a cache in `directory`, which is created on the first write.
    pub fn new(directory: impl Into<PathBuf>) -> Self {
        Self { directory: directory.into() }
    }

    /// The cache directory.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// Lists the pattern database files, sorted by path, including temporary files of killed
    /// builds.
    pub fn list_files(&self) -> io::Result<Vec<CachedFile>> {
        let entries = match fs::read_dir(&self.directory) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?.collect::<io::Result<Vec<_>>>()?,
        };
        let mut files: Vec<_> =
            entries.iter().filter_map(|entry| CachedFile::from_path(entry.path())).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    fn get_file_path(&self, canonical_goal: CanonicalGoal, tier: Tier) -> PathBuf {
        self.directory.join(format!(
            "{}-blank{}-{tier}.{EXTENSION}",
            canonical_goal.shape, canonical_goal.blank
        ))
    }

    pub(super) fn contains_tier(&self, canonical_goal: CanonicalGoal, tier: Tier) -> bool {
        self.get_file_path(canonical_goal, tier).is_file()
    }

    /// Reads the entries of `database` from its file, and returns whether that file exists. The
    /// error is the path of an invalid file, which may have been partly read into `database`.
    pub(super) fn load(&self, database: &mut Database, tier: Tier) -> Result<bool, PathBuf> {
        if !self.contains_tier(database.canonical_goal, tier) {
            return Ok(false);
        }
        let path = self.get_file_path(database.canonical_goal, tier);
        read_database(&path, database).map(|()| true).map_err(|_| path)
    }

    /// Writes `database`, unless the files of its shape would then exceed [`MAX_AUTO_CACHE_BYTES`].
    pub(super) fn store_within_quota(
        &self,
        database: &Database,
        tier: Tier,
        budget: &Budget,
    ) -> io::Result<()> {
        let deadline = budget
            .get_remaining_time()
            .map(|remaining| budget.elapsed() + remaining / LOCK_TIMEOUT_DIVISOR);
        let should_retry = || {
            budget.check_time().is_ok()
                && deadline.is_none_or(|deadline| budget.elapsed() < deadline)
        };
        let (_lock, path) =
            (self.acquire_lock(should_retry)?, self.get_file_path(database.canonical_goal, tier));
        let other_files = (self.list_files()?.into_iter())
            .filter(|file| file.shape == database.canonical_goal.shape && file.path != path);
        if other_files.map(|file| file.bytes).sum::<u64>() + database.bits.len() as u64
            > MAX_AUTO_CACHE_BYTES
        {
            let message = format!(
                "the files of this shape would exceed the automatic cache limit of {} MB",
                MAX_AUTO_CACHE_BYTES / 1_000_000
            );
            return Err(io::Error::new(ErrorKind::QuotaExceeded, message));
        }
        write_database(&path, database)
    }

    /// Writes `database` unless a valid file exists, and returns the file's path.
    pub(super) fn persist_tier(&self, database: &Database, tier: Tier) -> io::Result<PathBuf> {
        let path = self.get_file_path(database.canonical_goal, tier);
        if CachedFile::from_path(path.clone()).is_none_or(|file| file.verify().is_err()) {
            let _lock = self.acquire_lock(|| true)?;
            write_database(&path, database)?;
        }
        Ok(path)
    }

    /// Acquires the write lock, retrying while `should_retry` returns true. Readers need no lock,
    /// since files are replaced atomically.
    fn acquire_lock(&self, should_retry: impl Fn() -> bool) -> io::Result<FileLock> {
        let acquire = || {
            fs::create_dir_all(&self.directory)?;
            // The attempts are limited so that a suspended writer cannot block this process
            // forever.
            for _ in 0..MAX_LOCK_ATTEMPTS {
                if let Some(lock) = FileLock::try_acquire(&self.directory.join(LOCK_FILE_NAME))? {
                    remove_temporary_files(&self.directory);
                    return Ok(lock);
                } else if !should_retry() {
                    break;
                }
                std::thread::sleep(LOCK_RETRY_INTERVAL);
            }
            Err(io::Error::new(ErrorKind::TimedOut, "another process holds the cache lock"))
        };
        acquire().map_err(|error| add_path_to_error(&self.directory, &error))
    }
}

impl CachedFile {
    fn from_path(path: PathBuf) -> Option<Self> {
        let (stem, extension) = path.file_name()?.to_str()?.split_once('.')?;
        let (shape, rest) = stem.split_once("-blank")?;
        let (blank, tier) = rest.split_once('-')?;
        let (shape, blank, tier): (Shape, _, _) =
            (shape.parse().ok()?, blank.parse().ok()?, tier.parse().ok()?);
        let bytes = path.metadata().ok().filter(fs::Metadata::is_file)?.len();
        let is_cache_file = (extension == EXTENSION || path.extension()? == TEMPORARY_EXTENSION)
            && blank < shape.cells()
            && shape.has_tables();
        is_cache_file.then_some(Self { path, bytes, shape, tier, blank })
    }

    /// The row and column of the goal's blank, up to reflections of the board.
    pub fn blank(&self) -> (usize, usize) {
        self.shape.locate(self.blank)
    }

    /// Returns whether searches for `goal` use this file.
    pub fn matches_goal(&self, goal: &State) -> bool {
        CanonicalGoal::from_goal(goal).0 == CanonicalGoal { shape: self.shape, blank: self.blank }
    }

    /// Returns whether searches with `tier` use this file. On small shapes, tiers share a file.
    pub fn matches_tier(&self, tier: Tier) -> bool {
        [tier, tier.canonical(self.shape)].contains(&self.tier)
    }

    /// Reads the whole file, and fails if its header, length or checksum is invalid.
    pub fn verify(&self) -> io::Result<()> {
        let canonical_goal = CanonicalGoal { shape: self.shape, blank: self.blank };
        let database = Database::allocate_tier(canonical_goal, self.tier);
        read_database(&self.path, &mut database.map_err(|_| ErrorKind::OutOfMemory)?)
    }
}

fn add_path_to_error(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

fn format_header(database: &Database) -> String {
    let goal_cells =
        database.views.iter().flatten().map(|pattern| format!(" {:x}", pattern.goal_cells));
    let CanonicalGoal { shape, blank } = database.canonical_goal;
    format!(
        "{FORMAT_IDENTIFIER}\n{shape} blank {blank} patterns{}\n",
        goal_cells.collect::<String>()
    )
}

fn read_database(path: &Path, database: &mut Database) -> io::Result<()> {
    let require = |condition: bool, message: &str| {
        condition.then_some(()).ok_or_else(|| io::Error::new(ErrorKind::InvalidData, message))
    };
    let (mut file, expected_header) = (File::open(path)?, format_header(database));
    let (mut header, mut checksum) = (Vec::new(), [0; size_of::<u128>()]);
    (&file).take(expected_header.len() as u64).read_to_end(&mut header)?;
    require(
        header == expected_header.as_bytes(),
        "header is from another version or another program",
    )?;
    let length = expected_header.len() + checksum.len() + database.bits.len();
    require(file.metadata()?.len() == length as u64, "file length does not match the header")?;
    file.read_exact(&mut checksum)?;
    let mut hasher = Xxh3Default::new();
    for chunk in database.bits.chunks_mut(READ_CHUNK_BYTES) {
        file.read_exact(chunk)?;
        hasher.update(chunk);
    }
    require(hasher.digest128().to_le_bytes() == checksum, "checksum does not match the contents")
}

/// Writes `database` to `path` without `fsync`: the checksum detects a file that a power failure
/// truncated.
fn write_database(path: &Path, database: &Database) -> io::Result<()> {
    let write_file = || {
        AtomicFile::create(path)?
            .with_contents(format_header(database).as_bytes())?
            .with_contents(&xxh3_128(&database.bits).to_le_bytes())?
            .with_contents(&database.bits)?
            .commit()
    };
    write_file().map(drop).map_err(|error| add_path_to_error(path, &error))
}

//! Checkpoint files, from which a long optimal search resumes.
//!
//! A file is the line `tilestar checkpoint 1`, a line with the XXH3-128 checksum of the rest in
//! hexadecimal, and a JSON object.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::context::{SearchTotals, SolveContext};
use super::optimal::ProofSnapshot;
use super::session::{Solver, run_in_context};
use crate::search::{Algorithm, Observer, Stats};
use crate::tiles::{Criterion, Puzzle, Solution, SolveError, State};
use crate::util::atomic_file::AtomicFile;

const MAGIC: &str = "tilestar checkpoint ";
const FORMAT_VERSION: u32 = 1;
/// The maximum number of bytes that are read from a file.
const MAX_FILE_BYTES: u64 = 8 << 30;
/// The minimum time between two periodic writes.
const SAVE_INTERVAL: Duration = Duration::from_secs(20);
/// The search runs in slices of expansions, whose size doubles after a slice that takes less than
/// this, and halves after any other.
const TARGET_SLICE_TIME: Duration = Duration::from_secs(2);
const INITIAL_SLICE_SIZE: u64 = 1 << 16;

/// The reason that a search with a checkpoint file did not run or was not saved.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The search is not an iterative deepening.
    #[error("a checkpoint requires the algorithm auto, idastar or iddfs, not {0}")]
    UnsupportedAlgorithm(Algorithm),
    /// The heuristic is the caller's own, so the bounds that it yields cannot be stored as proven.
    #[error("a checkpoint requires a built-in heuristic, not a custom one")]
    CustomHeuristic,
    /// The batch does not consist of exactly one search.
    #[error("a checkpoint holds the search of one board, but the input has {0}")]
    InstanceCount(usize),
    /// The file is not a checkpoint, or does not match its checksum.
    #[error("{} is corrupt, or is not a tilestar checkpoint", .0.display())]
    Corrupt(PathBuf),
    /// The file is from a later release.
    #[error("{} has checkpoint format {version}; this release reads format {FORMAT_VERSION}", path.display())]
    UnsupportedVersion {
        /// The file.
        path: PathBuf,
        /// Its format version.
        version: u32,
    },
    /// The file is for another start or goal.
    #[error("{} is the checkpoint of another puzzle: {start} to {goal}", path.display())]
    PuzzleMismatch {
        /// The file.
        path: PathBuf,
        /// The start that it was saved for.
        start: String,
        /// The goal that it was saved for.
        goal: String,
    },
    /// The file cannot be read or written.
    #[error("cannot use the checkpoint {}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: Arc<io::Error>,
    },
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    start: String,
    goal: String,
    stats: Stats,
    proof: ProofSnapshot,
}

impl Puzzle {
    /// As [`solve_observed`](Self::solve_observed) with [`optimal_only`](Self::optimal_only), saving
    /// the progress to `path` every 20 seconds or so and when the search ends for any reason.
    ///
    /// If `path` exists, the search resumes from it, with any number of threads and any built-in
    /// heuristic, and the counts include the earlier runs. A change of algorithm or tier can repeat
    /// the unfinished iteration. A file that cannot be resumed from is left unchanged.
    ///
    /// The file holds only proven bounds, so [`with_lower_bound`](Self::with_lower_bound) is ignored.
    pub fn solve_with_checkpoint(
        &self,
        path: &Path,
        observer: &dyn Observer<State>,
    ) -> Result<Result<Solution, SolveError>, CheckpointError> {
        let is_iterative =
            matches!(self.algorithm, Algorithm::Auto | Algorithm::IdaStar | Algorithm::Iddfs);
        if !is_iterative {
            return Err(CheckpointError::UnsupportedAlgorithm(self.algorithm));
        } else if matches!(self.criterion(), Criterion::Custom(_)) {
            return Err(CheckpointError::CustomHeuristic);
        }
        let puzzle = &self.clone().optimal_only().with_lower_bound(0);
        let mut checkpoint = Checkpoint::load(path, puzzle)?;
        let mut solver = match Solver::from_snapshot(puzzle, checkpoint.proof.clone()) {
            Ok(solver) => solver,
            Err(error) => return Ok(Err(error)),
        };
        // Fail now if the file cannot be written.
        checkpoint.save(path)?;
        let mut totals = SearchTotals::new(puzzle);
        totals.stats = checkpoint.stats;
        totals.raise_lower_bound(checkpoint.proof.search.lower_bound);
        run_in_context(puzzle, &mut totals, observer, |context| {
            run_with_checkpoints(&mut solver, context, |proof, stats| {
                (checkpoint.proof, checkpoint.stats) = (proof, stats);
                checkpoint.save(path)
            })
        })
    }
}

/// Runs `solver` to its end, and calls `save` periodically and at the end.
fn run_with_checkpoints(
    solver: &mut Solver,
    context: &mut SolveContext,
    mut save: impl FnMut(ProofSnapshot, Stats) -> Result<(), CheckpointError>,
) -> Result<Result<Solution, SolveError>, CheckpointError> {
    let (mut slice_size, mut last_save_time) = (INITIAL_SLICE_SIZE, Duration::ZERO);
    loop {
        let start_time = context.budget.elapsed();
        let result =
            solver.advance(context, context.totals.stats.expanded + slice_size).transpose();
        let now = context.budget.elapsed();
        if result.is_some() || now - last_save_time >= SAVE_INTERVAL {
            let save_result = save(solver.create_snapshot(), context.totals.stats);
            // A solution makes the file unnecessary, so a failed save must not discard it.
            if !matches!(result, Some(Ok(_))) {
                save_result?;
            }
            last_save_time = now;
        }
        match result {
            Some(result) => return Ok(result),
            None if now - start_time < TARGET_SLICE_TIME => slice_size *= 2,
            None => slice_size = (slice_size / 2).max(1),
        }
    }
}

impl Checkpoint {
    /// Reads the checkpoint of `puzzle` from `path`, or returns an empty one if there is no file.
    fn load(path: &Path, puzzle: &Puzzle) -> Result<Self, CheckpointError> {
        let (start, goal) = (puzzle.start.to_string(), puzzle.goal.to_string());
        let create_corrupt_error = || CheckpointError::Corrupt(path.to_owned());
        let bytes = match read_file(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Ok(Self {
                    start,
                    goal,
                    stats: Stats::default(),
                    proof: ProofSnapshot::default(),
                });
            }
            result => result.map_err(|error| create_io_error(path, error))?,
        };
        let text = str::from_utf8(&bytes).ok().and_then(|text| text.strip_prefix(MAGIC));
        let (version, rest) =
            text.and_then(|text| text.split_once('\n')).ok_or_else(create_corrupt_error)?;
        match version.parse().map_err(|_| create_corrupt_error())? {
            FORMAT_VERSION => {}
            version => {
                return Err(CheckpointError::UnsupportedVersion { path: path.to_owned(), version });
            }
        }
        let checkpoint: Self = (rest.split_once('\n'))
            .filter(|&(checksum, json)| checksum == format_checksum(json))
            .and_then(|(_, json)| serde_json::from_str(json).ok())
            .ok_or_else(create_corrupt_error)?;
        if (&checkpoint.start, &checkpoint.goal) != (&start, &goal) {
            let Self { start, goal, .. } = checkpoint;
            return Err(CheckpointError::PuzzleMismatch { path: path.to_owned(), start, goal });
        }
        Ok(checkpoint)
    }

    /// Replaces the file at `path` atomically.
    fn save(&self, path: &Path) -> Result<(), CheckpointError> {
        let write_file = || {
            let json = serde_json::to_string(self)? + "\n";
            let header = format!("{MAGIC}{FORMAT_VERSION}\n{}\n", format_checksum(&json));
            let file =
                AtomicFile::create_following_links(path)?.with_contents(header.as_bytes())?;
            file.with_contents(json.as_bytes())?.sync_data()?.commit()
        };
        write_file().map(drop).map_err(|error| create_io_error(path, error))
    }
}

/// Reads the file at `path`. If it does not start with [`MAGIC`], reads only `MAGIC.len()` bytes.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
    (&file).take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == MAGIC.as_bytes() {
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn format_checksum(json: &str) -> String {
    format!("{:032x}", xxh3_128(json.as_bytes()))
}

fn create_io_error(path: &Path, error: io::Error) -> CheckpointError {
    CheckpointError::Io { path: path.to_owned(), source: Arc::new(error) }
}

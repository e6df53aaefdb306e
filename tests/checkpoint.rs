//! Checkpoint files: resuming, and the files and puzzles that are refused.

#![cfg(feature = "cli")]

mod common;

use std::assert_matches;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use common::command::run_command;
use common::{DEPTH_22_BOARD, assert_reaches_goal, parse_state};
use tempfile::TempDir;
use tilestar::search::{Clock, Cores, Limits, Observer, ObserverResult};
use tilestar::tiles::{CheckpointError, Tier};
use tilestar::{Algorithm, Criterion, Puzzle, Solution, State};

const DEPTH_50_BOARD: &str = "14 9 6 2/13 8 3 0/12 1 10 11/5 4 15 7";

/// Returns limits that expire after `reading_count` readings of the clock.
fn build_ticking_limits(reading_count: u64) -> Limits {
    let (origin, readings) = (Instant::now(), AtomicU64::new(0));
    let clock = Clock::from_fn(move || {
        origin + Duration::from_nanos(readings.fetch_add(1, Ordering::Relaxed))
    });
    Limits { time: Some(Duration::from_nanos(reading_count)), clock, ..Limits::default() }
}

fn build_ida_star_puzzle(board: &str) -> Puzzle {
    Puzzle::new(parse_state(board), Criterion::Manhattan).with_algorithm(Algorithm::IdaStar)
}

fn solve_to_end(puzzle: &Puzzle, path: &Path) -> Solution {
    puzzle.solve_with_checkpoint(path, &()).unwrap().unwrap()
}

#[test]
fn interrupted_searches_resume_to_the_optimal_length() {
    let auto = Puzzle::auto(parse_state(DEPTH_50_BOARD)).with_tier(Tier::Tiny);
    let expected_length = auto.solve().unwrap().len();
    let (directory, puzzle) = (TempDir::new().unwrap(), build_ida_star_puzzle(DEPTH_50_BOARD));
    let (path, mut lower_bounds) = (directory.path().join("checkpoint"), Vec::new());
    let mut has_partial_iteration = false;
    let solution = loop {
        assert!(lower_bounds.len() < 2000, "no progress: {lower_bounds:?}");
        let puzzle = puzzle.clone().with_cores(Cores::new([1, 16, 2][lower_bounds.len() % 3]));
        let puzzle = puzzle.with_limits(build_ticking_limits(10 + lower_bounds.len() as u64));
        match puzzle.solve_with_checkpoint(&path, &()).unwrap() {
            Ok(solution) => break solution,
            Err(error) => lower_bounds.push(error.summary().unwrap().lower_bound as usize),
        }
        has_partial_iteration |= fs::read_to_string(&path).unwrap().contains("pending_paths");
    };
    assert!(has_partial_iteration && lower_bounds.is_sorted(), "{lower_bounds:?}");
    assert!(lower_bounds.last() <= Some(&expected_length));
    assert_eq!((solution.len(), solution.is_optimal()), (expected_length, true));
    assert_reaches_goal(&puzzle, &solution);

    // The finished file holds the solution, for any algorithm.
    let resumed = solve_to_end(&auto, &path);
    assert_eq!(resumed.len(), expected_length);
    assert_eq!(resumed.stats().expanded, solution.stats().expanded);
}

#[test]
fn unproven_lower_bound_is_not_stored() {
    let (directory, puzzle) = (TempDir::new().unwrap(), build_ida_star_puzzle(DEPTH_22_BOARD));
    let path = directory.path().join("checkpoint");
    assert_eq!(solve_to_end(&puzzle.clone().with_lower_bound(40), &path).len(), 22);
    assert_eq!(solve_to_end(&puzzle, &path).lower_bound(), 22);
}

#[test]
fn unusable_files_are_refused_and_left_unchanged() {
    let (directory, puzzle) = (TempDir::new().unwrap(), build_ida_star_puzzle(DEPTH_22_BOARD));
    let path = directory.path().join("checkpoint");
    solve_to_end(&puzzle, &path);
    let valid_text = fs::read_to_string(&path).unwrap();
    let get_error = |puzzle: &Puzzle, text: &str| {
        fs::write(&path, text).unwrap();
        let error = puzzle.solve_with_checkpoint(&path, &()).unwrap_err();
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
        error
    };
    let edited_text = valid_text.replace("\"lower_bound\":22", "\"lower_bound\":24");
    assert_ne!(edited_text, valid_text);
    for text in ["", "my notes\n", &valid_text[..valid_text.len() / 2], &edited_text] {
        assert_matches!(get_error(&puzzle, text), CheckpointError::Corrupt(_));
    }
    assert_matches!(
        get_error(&puzzle, &valid_text.replace("checkpoint 1", "checkpoint 2")),
        CheckpointError::UnsupportedVersion { version: 2, .. }
    );
    assert_matches!(
        get_error(&build_ida_star_puzzle("1 2 3/4 5 6/7 0 8"), &valid_text),
        CheckpointError::PuzzleMismatch { .. }
    );
    assert_matches!(
        get_error(&puzzle.with_algorithm(Algorithm::AStar), &valid_text),
        CheckpointError::UnsupportedAlgorithm(Algorithm::AStar)
    );
}

#[test]
fn command_resumes_from_its_file_and_refuses_other_inputs() {
    let directory = TempDir::new().unwrap();
    let (path, suite_path) = (directory.path().join("proof"), directory.path().join("two.txt"));
    let run_solve = |algorithm: &str, input: &str| {
        let line = format!("solve --format json --algorithm {algorithm} --checkpoint");
        run_command(&line, &[path.to_str().unwrap(), input])
    };
    let first = run_solve("idastar", DEPTH_22_BOARD).parse_record();
    // A new search by `iddfs` would expand far more nodes.
    let resumed = run_solve("iddfs", DEPTH_22_BOARD).parse_record();
    assert_eq!((&first["length"], &first["optimal"]), (&22.into(), &true.into()));
    assert_eq!((&resumed["moves"], &resumed["expanded"]), (&first["moves"], &first["expanded"]));

    fs::write(&suite_path, "871602543\n123456708\n").unwrap();
    let expected_bytes = fs::read(&path).unwrap();
    for (algorithm, input, expected_cause) in [
        ("auto", "123456708", "another puzzle"),
        ("auto", suite_path.to_str().unwrap(), "one board, but the input has 2"),
        ("bfs", DEPTH_22_BOARD, "auto, idastar or iddfs, not bfs"),
    ] {
        run_solve(algorithm, input).assert_refused(expected_cause);
        assert_eq!(fs::read(&path).unwrap(), expected_bytes);
    }
}

#[test]
fn failed_final_save_keeps_the_solution() {
    /// Removes a directory once the search has started.
    struct DirectoryRemover<'a>(&'a Path);

    impl Observer<State> for DirectoryRemover<'_> {
        fn is_tracing_enabled(&self) -> bool {
            true
        }

        fn on_threshold(&self, _threshold: f64) -> ObserverResult {
            let _ = fs::remove_dir_all(self.0);
            Ok(())
        }
    }

    let (directory, puzzle) = (TempDir::new().unwrap(), build_ida_star_puzzle(DEPTH_22_BOARD));
    let path = directory.path().join("checkpoint");
    let result = puzzle.solve_with_checkpoint(&path, &DirectoryRemover(directory.path()));
    assert_eq!((result.unwrap().unwrap().len(), path.exists()), (22, false));
}

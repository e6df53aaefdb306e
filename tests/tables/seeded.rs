//! Shapes that are too large to enumerate, against searches without pattern databases.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use tilestar::search::{Cores, Progress, Stats};
use tilestar::search::{NodeEvent, ObserverResult};
use tilestar::tiles::{Observer, Tables, Tier};
use tilestar::{Algorithm, Criterion, Goal, Puzzle, SolveError, State};

use crate::common::{
    Tiles, assert_reaches_goal, build_goal, build_puzzle, build_state, hash_numbers,
    list_neighbors, parse_state, shuffle_tiles,
};

/// Returns the final board of a seeded, non-backtracking random walk.
fn apply_random_walk(goal: &State, move_count: u32, seed: u32) -> Tiles {
    let (mut last, mut tiles) = (Tiles::new(), goal.tiles().to_vec());
    for step in 0..move_count {
        let successors = list_neighbors(&tiles, goal.shape().cols()).filter(|next| *next != last);
        let next =
            successors.min_by_key(|next| hash_numbers(&[seed, step, hash_numbers(next)])).unwrap();
        last = std::mem::replace(&mut tiles, next);
    }
    tiles
}

fn assert_lengths_match_astar(size: &str, move_count: u32, goal_count: u32, tiers: &[Tier]) {
    let baseline = build_goal(&Goal::Standard, size);
    for seed in 0..goal_count {
        let (goal, tables) =
            (build_state(&shuffle_tiles(baseline.tiles(), seed), &baseline), Tables::default());
        for tiles in (0..6).map(|board| apply_random_walk(&goal, move_count + board, seed + board))
        {
            // A* uses neither move pruning nor beam lookahead.
            let optimal_length =
                build_puzzle(&tiles, &goal, &Criterion::LinearConflict).solve().unwrap().len();
            let pdb = build_puzzle(&tiles, &goal, &Criterion::Pdb).with_tables(tables.clone());
            let mut solvers = vec![
                build_puzzle(&tiles, &goal, &Criterion::LinearConflict)
                    .with_algorithm(Algorithm::IdaStar),
                pdb.clone().with_algorithm(Algorithm::Auto),
            ];
            for &tier in tiers {
                let algorithms = [Algorithm::Auto, Algorithm::AStar, Algorithm::IdaStar];
                solvers.extend(
                    algorithms.map(|item| pdb.clone().with_algorithm(item).with_tier(tier)),
                );
            }
            for (solver, cores) in solvers.iter().flat_map(|solver| [(solver, 1), (solver, 3)]) {
                let solution =
                    solver.clone().optimal_only().with_cores(Cores::new(cores)).solve().unwrap();
                assert!(solution.len() == optimal_length && solution.is_optimal(), "{solver:?}");
                assert_reaches_goal(solver, &solution);
            }
        }
    }
}

const SIZES: [(&str, u32); 7] =
    [("3x4", 90), ("4x4", 50), ("8x2", 60), ("3x5", 50), ("5x4", 42), ("5x5", 40), ("2x12", 50)];

#[test]
fn tiny_and_small_tiers_agree_with_linear_conflict() {
    for (size, move_count) in SIZES {
        assert_lengths_match_astar(size, move_count, 2, &[Tier::Tiny, Tier::Small]);
    }
}

#[test]
#[ignore = "slow: run it with --release"]
fn the_large_tier_agrees_with_linear_conflict() {
    for (size, move_count) in SIZES {
        assert_lengths_match_astar(size, move_count, 1, &[Tier::Large]);
    }
}

#[test]
fn largest_heuristic_values_do_not_overflow() {
    let goal = build_goal(&Goal::BlankFirst, "2x12");
    let rotated = Vec::from_iter(goal.tiles().iter().rev().copied());
    let [manhattan_estimate, pdb_estimate] =
        [Criterion::Manhattan, Criterion::Pdb].map(|criterion| {
            build_puzzle(&rotated, &goal, &criterion).with_tier(Tier::Small).estimate()
        });
    assert!(
        manhattan_estimate >= 150.0 && pdb_estimate > manhattan_estimate,
        "{manhattan_estimate} {pdb_estimate}"
    );
}

#[test]
fn counts_are_deterministic_with_one_thread_and_fixed_tier() {
    let goal = build_goal(&Goal::Standard, "4x4");
    let boards = Vec::from_iter((0..6).map(|seed| apply_random_walk(&goal, 200, seed)));
    for algorithm in [Algorithm::Auto, Algorithm::IdaStar] {
        let compute_counts = |tiles: &Tiles, tables: &Tables| {
            let puzzle = build_puzzle(tiles, &goal, &Criterion::Pdb).with_algorithm(algorithm);
            let solution =
                puzzle.with_tables(tables.clone()).with_tier(Tier::Small).solve().unwrap();
            (Vec::from_iter(solution.moves()), Stats { seconds: 0.0, ..*solution.stats() })
        };
        let [first, second] = [Tables::default(), Tables::default()];
        let forwards = Vec::from_iter(boards.iter().map(|tiles| compute_counts(tiles, &first)));
        assert!(
            boards
                .iter()
                .rev()
                .map(|tiles| compute_counts(tiles, &second))
                .eq(forwards.into_iter().rev())
        );
    }
}

#[test]
fn auto_with_large_tier_expands_root_once() {
    struct RestartCounter(AtomicU32);
    impl Observer<tilestar::State> for RestartCounter {
        fn is_tracing_enabled(&self) -> bool {
            true
        }
        fn on_expansion(&self, node: &NodeEvent<State>) -> ObserverResult {
            let g = node.g as u32;
            self.0.fetch_add((g == 0).into(), Relaxed);
            Ok(())
        }
    }
    let start = parse_state("0 11 10 9/8 7 6 5/4 3 1 2");
    let puzzle = Puzzle::new(start, Criterion::Pdb).with_tier(Tier::Large);
    let [auto, baseline] = [Algorithm::Auto, Algorithm::IdaStar].map(|algorithm| {
        let restarts = RestartCounter(0.into());
        let solution = puzzle.clone().with_algorithm(algorithm).solve_observed(&restarts).unwrap();
        (solution.len(), restarts.0.into_inner())
    });
    assert!(auto == (baseline.0, 1) && baseline.1 > 1, "{auto:?} {baseline:?}");
}

#[test]
fn stopped_search_reports_at_least_last_progress_bound() {
    struct ProgressRecorder(Mutex<Vec<Progress>>);
    impl Observer<tilestar::State> for ProgressRecorder {
        fn on_progress(&self, progress: Progress) -> ObserverResult {
            self.0.lock().unwrap().push(progress);
            Ok(())
        }
    }
    let (log, depth_80_board) =
        (ProgressRecorder(<_>::default()), parse_state("0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1"));
    let puzzle = Puzzle::auto(depth_80_board).with_tables(Tables::default());
    let result = puzzle.with_time_limit(Duration::from_millis(300)).solve_observed(&log);
    let Err(SolveError::TimeLimit(summary)) = result else { panic!("{result:?}") };
    let log = log.0.into_inner().unwrap();
    assert!(
        log.is_sorted_by_key(|item| item.lower_bound) && log.is_sorted_by_key(|item| item.expanded)
    );
    let last = log[log.len() - 1];
    assert!(
        (last.lower_bound..=80).contains(&(summary.lower_bound as u64)),
        "{last:?} {summary:?}"
    );
    assert!(last.expanded <= summary.stats.expanded);
}

#[cfg(feature = "harness")]
#[test]
fn fifteen_suite_lengths_are_optimal() {
    let cases = tilestar::api::Suite::built_in("fifteen").unwrap().instances;
    let expected_lengths = (10..=60).step_by(5).flat_map(|length| [Some(length); 5]);
    assert!(cases.iter().map(|case| case.length).eq(expected_lengths));
    for case in cases {
        let length = case.length.unwrap();
        let criterion = if length <= 40 { Criterion::LinearConflict } else { Criterion::Pdb };
        let solution =
            Puzzle::new(case.board, criterion).with_algorithm(Algorithm::IdaStar).solve();
        assert_eq!(solution.unwrap().len() as u64, length, "{}", case.name);
    }
}

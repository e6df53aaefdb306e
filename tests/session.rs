//! `SolveSession`: stepping, resuming, known bounds, observers and invalid parameters.

mod common;

use std::assert_matches;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use common::{DEPTH_22_BOARD, INTRACTABLE_BOARD, assert_reaches_goal, parse_state};
use tilestar::search::{
    Abort, Clock, Cores, Limits, MemoryPool, NodeEvent, NodeStatus, Observer, ObserverResult,
    ParameterError, Stats,
};
use tilestar::tiles::{SolveSession, Tables, Tier};
use tilestar::{Algorithm, Criterion, Puzzle, Solution, SolveError, State};

/// A 15-puzzle of 50 moves.
const DEPTH_50_BOARD: &str = "14 9 6 2/13 8 3 0/12 1 10 11/5 4 15 7";

fn get_counts(solution: &Solution) -> Stats {
    Stats { seconds: 0.0, ..*solution.stats() }
}

fn build_puzzles() -> impl Iterator<Item = Puzzle> {
    let named =
        Algorithm::FOR_TILES.into_iter().filter(|&algorithm| algorithm != Algorithm::HillClimbing);
    let with_fringe = Puzzle::auto(parse_state("0 11 10 9/8 7 6 5/4 3 1 2")).with_tier(Tier::Large);
    named
        .map(|algorithm| {
            Puzzle::new(parse_state(DEPTH_22_BOARD), Criterion::Misplaced).with_algorithm(algorithm)
        })
        .map(|puzzle| puzzle.with_tier(Tier::Large))
        .chain([with_fringe, Puzzle::auto(parse_state(DEPTH_50_BOARD)).with_tier(Tier::Tiny)])
}

/// Limits under which time advances by a second at each clock reading.
fn build_ticking_limits(seconds: u64) -> Limits {
    let (origin, readings) = (Instant::now(), Arc::new(AtomicU64::new(0)));
    let clock = Clock::from_fn(move || {
        origin + Duration::from_secs(readings.fetch_add(1, Ordering::Relaxed))
    });
    Limits { time: Some(Duration::from_secs(seconds)), clock, ..Limits::default() }
}

#[test]
fn stepping_gives_the_solution_and_counts_of_one_run() {
    for puzzle in build_puzzles() {
        let (expected, mut session) =
            (puzzle.solve().unwrap(), SolveSession::new(puzzle.clone()).unwrap());
        let mut step_count = 0;
        let solution = loop {
            step_count += 1;
            if let Some(solution) = session.step(&()).unwrap() {
                break solution;
            }
        };
        assert!(step_count > 10, "{puzzle:?}");
        assert!(solution.moves().eq(expected.moves()), "{puzzle:?}");
        assert_eq!(get_counts(&solution), get_counts(&expected), "{puzzle:?}");
        assert_eq!(get_counts(&session.run(&()).unwrap()), get_counts(&expected));
    }
}

#[test]
fn search_resumes_after_each_time_limit() {
    let puzzle =
        Puzzle::new(parse_state("1 2 3 4/5 0 13 7/6 14 8 12/10 9 15 11"), Criterion::Misplaced);
    for algorithm in [Algorithm::AStar, Algorithm::IdaStar, Algorithm::Greedy, Algorithm::Beam] {
        let puzzle = puzzle.clone().with_algorithm(algorithm);
        let expected = puzzle.solve().unwrap();
        let mut session = SolveSession::new(puzzle.with_limits(build_ticking_limits(50))).unwrap();
        let mut timeout_count = 0;
        let solution = loop {
            match session.run(&()) {
                Err(SolveError::TimeLimit(_)) => timeout_count += 1,
                result => break result.unwrap(),
            }
        };
        assert!(timeout_count > 0, "{algorithm}");
        assert_eq!(get_counts(&solution), get_counts(&expected), "{algorithm}");
    }
}

#[test]
fn search_resumes_under_a_larger_memory_limit() {
    let puzzle = Puzzle::new(parse_state("0 7 2 1/4 3 6 5"), Criterion::Misplaced);
    let mut session = SolveSession::new(puzzle.clone().with_memory_limit(50_000)).unwrap();
    assert_matches!(session.run(&()), Err(SolveError::MemoryLimit(_)));
    session.set_limits(Limits::default());
    assert_eq!(get_counts(&session.run(&()).unwrap()), get_counts(&puzzle.solve().unwrap()));
}

#[test]
fn paused_parallel_search_loses_no_subtree() {
    let puzzle = Puzzle::new(parse_state("867254301"), Criterion::Misplaced)
        .with_algorithm(Algorithm::IdaStar);
    for (thread_count, expansion_count) in [(2, 997), (16, 5000)] {
        let mut session =
            SolveSession::new(puzzle.clone().with_cores(Cores::new(thread_count))).unwrap();
        // The session moves to another thread.
        let run = move || {
            std::iter::repeat_with(|| session.advance(expansion_count, &()).unwrap())
                .flatten()
                .next()
        };
        let solution = std::thread::spawn(run).join().unwrap().unwrap();
        assert_eq!((solution.len(), solution.is_optimal()), (31, true));
        assert_reaches_goal(&puzzle, &solution);
    }
}

#[test]
fn known_lower_bound_skips_iterations() {
    let puzzle = Puzzle::new(parse_state(DEPTH_22_BOARD), Criterion::Manhattan)
        .with_algorithm(Algorithm::IdaStar);
    let recorder = Recorder::default();
    let solution = puzzle.clone().with_lower_bound(19).solve_observed(&recorder).unwrap();
    assert_eq!((solution.len(), solution.is_optimal()), (22, true));
    assert_eq!(recorder.thresholds.into_inner().unwrap(), [20.0, 22.0]);

    let disproved = puzzle.with_algorithm(Algorithm::AStar).with_lower_bound(30).solve().unwrap();
    assert!(disproved.lower_bound() <= 22 && !disproved.is_optimal());
}

type Event = (State, Option<State>, f64, f64);

#[derive(Default)]
struct Recorder {
    expansions: Mutex<Vec<Event>>,
    generations: Mutex<Vec<Event>>,
    thresholds: Mutex<Vec<f64>>,
    /// The expansion count at which to abort, and how.
    abort: Option<(usize, Abort)>,
}

impl Observer<State> for Recorder {
    fn is_tracing_enabled(&self) -> bool {
        true
    }

    fn is_generation_tracing_enabled(&self) -> bool {
        true
    }

    fn on_expansion(&self, node: &NodeEvent<State>) -> ObserverResult {
        let mut expansions = self.expansions.lock().unwrap();
        expansions.push((node.state.clone(), node.parent.cloned(), node.g, node.h));
        let abort = self.abort.clone().filter(|(count, _)| *count == expansions.len());
        abort.map_or(Ok(()), |(_, abort)| Err(abort))
    }

    fn on_generation(&self, node: &NodeEvent<State>) -> ObserverResult {
        self.generations.lock().unwrap().push((
            node.state.clone(),
            node.parent.cloned(),
            node.g,
            node.h,
        ));
        Ok(())
    }

    fn on_threshold(&self, threshold: f64) -> ObserverResult {
        self.thresholds.lock().unwrap().push(threshold);
        Ok(())
    }
}

#[test]
fn observer_receives_each_expansion_and_generation_with_its_parent() {
    for algorithm in [Algorithm::AStar, Algorithm::IdaStar, Algorithm::Greedy, Algorithm::Beam] {
        let puzzle = Puzzle::new(parse_state(DEPTH_22_BOARD), Criterion::Manhattan)
            .with_algorithm(algorithm)
            .with_width(50);
        let recorder = Recorder::default();
        let solution = puzzle.solve_observed(&recorder).unwrap();
        assert_eq!(get_counts(&solution), get_counts(&puzzle.solve().unwrap()));
        let [expansions, generations] =
            [recorder.expansions, recorder.generations].map(|events| events.into_inner().unwrap());
        assert_eq!(expansions.len() as u64, solution.stats().expanded);
        assert_eq!(generations.len() as u64, solution.stats().generated);
        for (board, parent, g, h) in &generations {
            assert_eq!(*h, Puzzle::new(board.clone(), Criterion::Manhattan).estimate());
            assert!(parent.as_ref().unwrap().children().any(|(_, child)| child == *board));
            assert!(
                expansions
                    .iter()
                    .any(|event| Some(&event.0) == parent.as_ref() && event.2 + 1.0 == *g)
            );
        }
        for event in &expansions {
            assert!(if event.1.is_none() {
                event.0 == *puzzle.start()
            } else {
                generations.contains(event)
            });
        }
    }
}

#[test]
fn observer_stops_or_fails_the_search() {
    for algorithm in [Algorithm::AStar, Algorithm::IdaStar, Algorithm::Dfs] {
        let puzzle = Puzzle::new(parse_state(DEPTH_22_BOARD), Criterion::Manhattan)
            .with_algorithm(algorithm);
        let mut session = SolveSession::new(puzzle.clone()).unwrap();
        let stopping_observer = Recorder { abort: Some((7, Abort::Stop)), ..Recorder::default() };
        assert_matches!(session.run(&stopping_observer), Err(SolveError::Interrupted(summary)) if summary.stats.expanded == 7);

        let failure = Abort::from(std::io::Error::other("disk full"));
        let failing_observer = Recorder { abort: Some((3, failure)), ..Recorder::default() };
        assert_matches!(session.run(&failing_observer), Err(SolveError::Observer(error)) if error.to_string() == "disk full");
        assert_eq!(get_counts(&session.run(&()).unwrap()), get_counts(&puzzle.solve().unwrap()));
    }
}

#[test]
fn frontier_starts_with_the_next_expanded_node() {
    for algorithm in
        [Algorithm::AStar, Algorithm::IdaStar, Algorithm::Bfs, Algorithm::Dfs, Algorithm::Greedy]
    {
        let puzzle =
            Puzzle::new(parse_state("867254301"), Criterion::Manhattan).with_algorithm(algorithm);
        let mut session = SolveSession::new(puzzle.clone()).unwrap();
        session.step(&()).unwrap();
        for _ in 0..30 {
            let (frontier, recorder) = (session.peek_frontier(usize::MAX), Recorder::default());
            session.step(&recorder).unwrap();
            let (board, _, g, h) = recorder.expansions.into_inner().unwrap().remove(0);
            // IDA* has an empty stack just before it restarts from the root.
            let Some(next) = frontier.first() else {
                assert_eq!(board, *puzzle.start());
                continue;
            };
            assert_eq!((&next.state, next.g, next.h), (&board, g, h), "{algorithm}");
            if algorithm != Algorithm::IdaStar {
                assert_matches!(session.probe_closed_list(&board), Some(node) if node.g == g && node.status == NodeStatus::Closed);
                let get_status = |node: &State| session.probe_closed_list(node).unwrap().status;
                assert!(
                    frontier[1..].iter().all(|node| get_status(&node.state) == NodeStatus::Open)
                );
            }
        }
        // The second board is of the other parity, and has the start's index in the closed list.
        for unreached in ["123456780", "867254103", INTRACTABLE_BOARD] {
            assert_eq!(session.probe_closed_list(&parse_state(unreached)), None);
        }
    }
}

#[test]
fn invalid_parameters_are_errors() {
    let puzzle = || Puzzle::new(parse_state(DEPTH_22_BOARD), Criterion::Manhattan);
    for weight in [0.5, f64::NAN, f64::INFINITY] {
        assert_matches!(
            puzzle().with_weight(weight).solve(),
            Err(SolveError::InvalidParameter(ParameterError::Weight(_)))
        );
    }
    assert_eq!(puzzle().with_width(0).solve(), Err(ParameterError::Width(0).into()));
    assert_eq!(
        puzzle().with_algorithm(Algorithm::Jps).solve(),
        Err(SolveError::UnsupportedAlgorithm(Algorithm::Jps))
    );
}

#[test]
fn private_memory_pool_bounds_search_and_pattern_databases() {
    let limits = Limits { memory_pool: MemoryPool::new(1 << 20), ..Limits::default() };
    for criterion in [Criterion::Uniform, Criterion::Pdb] {
        let puzzle =
            Puzzle::new(parse_state(INTRACTABLE_BOARD), criterion).with_tables(Tables::default());
        assert_matches!(puzzle.with_limits(limits.clone()).solve(), Err(SolveError::MemoryLimit(summary)) if summary.stats.peak_bytes <= 1 << 20);
    }
}

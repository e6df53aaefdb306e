//! The maze `SolveSession`: stepping, resuming, inspection and observers.

use std::assert_matches;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tilestar::maze::{
    Algorithm, Cell, Grid, GridError, MazeError, Query, Route, Rules, SolveSession, Solver,
    generate,
};
use tilestar::search::{
    Abort, Clock, Limits, NodeEvent, NodeStatus, Observer, ObserverResult, Progress, Stats, Status,
};

use crate::oracle::{compute_optimal_cost, is_approximately_equal, list_neighbors};

/// Returns a solver and a solvable query for each algorithm, under each connectivity.
fn build_instances() -> impl Iterator<Item = (Solver, Query)> {
    let all_rules = [Rules::FOUR, Rules::OCTILE, Rules::OCTILE.cutting_corners(true)];
    all_rules.into_iter().flat_map(|rules| {
        Algorithm::FOR_MAZES.map(|algorithm| {
            let density = if algorithm == Algorithm::HillClimbing { 0.0 } else { 0.25 };
            let grid = generate::passable(30, 40, density, 3).unwrap().grid;
            let query = Query::new((0, 0), (29, 39)).with_algorithm(algorithm);
            (Solver::new(&grid, rules).unwrap(), query)
        })
    })
}

fn create_session(solver: &Solver, query: Query) -> SolveSession {
    SolveSession::new(solver.clone(), query).unwrap()
}

/// Returns the parts of `route` that do not depend on when time and memory were sampled.
fn get_path_and_counts(route: &Route) -> (Vec<Cell>, Stats, Option<u64>) {
    let summary = route.summary();
    (route.path().collect(), Stats { seconds: 0.0, peak_bytes: 0, ..summary.stats }, summary.visits)
}

/// Returns limits under which time advances by a second at each clock reading.
fn build_ticking_limits(seconds: u64) -> Limits {
    let (origin, readings) = (Instant::now(), AtomicU64::new(0));
    let clock = Clock::from_fn(move || {
        origin + Duration::from_secs(readings.fetch_add(1, Ordering::Relaxed))
    });
    Limits { time: Some(Duration::from_secs(seconds)), clock, ..Limits::default() }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Node {
    cell: Cell,
    parent: Option<Cell>,
    g: f64,
    h: f64,
}

impl From<&NodeEvent<'_, Cell>> for Node {
    fn from(&NodeEvent { state, parent, g, h }: &NodeEvent<Cell>) -> Self {
        Self { cell: *state, parent: parent.copied(), g, h }
    }
}

#[derive(Default)]
struct EventLog {
    /// Each expanded node, with its successors.
    expansions: Mutex<Vec<(Node, Vec<Node>)>>,
    thresholds: Mutex<Vec<f64>>,
    /// The value that every expansion and threshold callback returns as an error.
    abort: Option<Abort>,
}

impl Observer<Cell> for EventLog {
    fn is_tracing_enabled(&self) -> bool {
        true
    }

    fn is_generation_tracing_enabled(&self) -> bool {
        true
    }

    fn on_expansion(&self, node: &NodeEvent<Cell>) -> ObserverResult {
        self.expansions.lock().unwrap().push((node.into(), Vec::new()));
        self.abort.clone().map_or(Ok(()), Err)
    }

    fn on_generation(&self, node: &NodeEvent<Cell>) -> ObserverResult {
        self.expansions.lock().unwrap().last_mut().unwrap().1.push(node.into());
        Ok(())
    }

    fn on_threshold(&self, threshold: f64) -> ObserverResult {
        self.thresholds.lock().unwrap().push(threshold);
        self.abort.clone().map_or(Ok(()), Err)
    }
}

#[test]
fn stepping_gives_the_path_and_counts_of_one_run() {
    for (mut solver, query) in build_instances() {
        let (mut session, mut step_count) = (create_session(&solver, query), 0);
        let optimal_cost =
            compute_optimal_cost(solver.grid(), solver.rules(), query, |cost| cost).unwrap();
        let route = loop {
            let summary = session.summarize();
            assert_eq!(summary.stats.expanded, step_count, "{query:?}");
            assert!(summary.lower_bound <= optimal_cost + 1e-8, "{query:?}");
            step_count += 1;
            if let Some(route) = session.step(&()).unwrap() {
                break route;
            }
        };
        let expected = get_path_and_counts(&solver.solve(query).unwrap());
        assert!(step_count > 10, "{query:?}");
        assert_eq!(get_path_and_counts(&route), expected, "{query:?}");
        assert_eq!(get_path_and_counts(&session.run(&()).unwrap()), expected, "{query:?}");
    }
}

#[test]
fn search_resumes_after_each_limit() {
    for (mut solver, query) in build_instances() {
        let mut session = create_session(&solver, query);
        let mut cases = vec![
            (build_ticking_limits(0), Status::TimeLimit),
            (
                Limits { interrupt: Some(Arc::new(true.into())), ..Limits::default() },
                Status::Interrupted,
            ),
        ];
        if query.algorithm != Algorithm::HillClimbing {
            cases.push((Limits { memory: Some(1), ..Limits::default() }, Status::MemoryLimit));
        }
        assert_eq!(session.advance(5, &()), Ok(None));
        for (limits, expected) in cases {
            session.set_limits(limits);
            assert_matches!(
                session.run(&EventLog::default()),
                Err(MazeError::Unsolved { status, .. }) if status == expected,
                "{query:?}"
            );
        }
        session.set_limits(Limits::default());
        let expected = get_path_and_counts(&solver.solve(query).unwrap());
        assert_eq!(get_path_and_counts(&session.run(&()).unwrap()), expected, "{query:?}");
    }
}

#[test]
fn session_outlives_its_grid_and_moves_between_threads() {
    let (solver, query) = build_instances().next().unwrap();
    let expected = solver.clone().solve(query).unwrap().cost();
    let mut session = SolveSession::new(solver, query).unwrap();
    assert_eq!(session.advance(3, &()), Ok(None));
    let thread = std::thread::spawn(move || (session.run(&()).unwrap(), session.into_solver()));
    let (route, mut solver) = thread.join().unwrap();
    assert_eq!((route.cost(), solver.solve(query).unwrap().cost()), (expected, expected));
}

#[test]
fn modifying_a_grid_does_not_affect_its_solver() {
    let mut grid: Grid = "...".parse().unwrap();
    let (mut solver, query) =
        (Solver::new(&grid, Rules::FOUR).unwrap(), Query::new((0, 0), (0, 2)));
    grid.set_free(Cell::new(0, 1), false).unwrap();
    assert_eq!(Ok(&grid), ".#.".parse().as_ref());
    assert_eq!(solver.solve(query).unwrap().cost(), 2.0);
    assert_matches!(grid.set_free(Cell::new(1, 0), true), Err(GridError::CellOutOfBounds { .. }));
}

#[test]
fn frontier_and_closed_list_match_the_next_expansion() {
    for (solver, query) in build_instances() {
        let mut session = create_session(&solver, query);
        assert!(
            session.peek_frontier(1).is_empty() && session.probe_closed_list(query.from).is_none()
        );
        assert_eq!(session.advance(0, &()), Ok(None));
        loop {
            let (frontier, log) = (session.peek_frontier(usize::MAX), EventLog::default());
            assert_eq!(session.peek_frontier(1), frontier[..frontier.len().min(1)]);
            let has_closed_list =
                !matches!(query.algorithm, Algorithm::HillClimbing | Algorithm::Iddfs);
            for node in &frontier {
                let entry =
                    session.probe_closed_list(node.state).map(|entry| (entry.g, entry.status));
                assert_eq!(
                    entry,
                    has_closed_list.then_some((node.g, NodeStatus::Open)),
                    "{query:?}"
                );
            }
            if session.step(&log).unwrap().is_some() {
                break;
            }
            let expanded = log.expansions.lock().unwrap()[0].0;
            let next = &frontier[0];
            assert_eq!(
                (next.state, next.g, next.h),
                (expanded.cell, expanded.g, expanded.h),
                "{query:?}"
            );
            let status = session.probe_closed_list(expanded.cell).map(|entry| entry.status);
            assert_eq!(status, has_closed_list.then_some(NodeStatus::Closed), "{query:?}");
        }
        assert_eq!(session.probe_closed_list(Cell::new(usize::MAX, 0)), None);
    }
}

#[test]
fn observer_receives_every_expansion_and_generation_with_its_parent() {
    for (mut solver, query) in build_instances() {
        let (log, expected) = (EventLog::default(), solver.clone().solve(query).unwrap());
        let route = solver.solve_within(query, &Limits::default(), &log).unwrap();
        assert_eq!(get_path_and_counts(&route), get_path_and_counts(&expected), "{query:?}");
        let (summary, expansions) = (route.summary(), log.expansions.into_inner().unwrap());
        let generated: usize = expansions.iter().map(|(_, successors)| successors.len()).sum();
        assert_eq!(
            (expansions.len() as u64, generated as u64),
            (summary.stats.expanded, summary.stats.generated)
        );

        let mut generated_nodes: HashMap<Cell, Vec<Node>> = HashMap::new();
        for (node, successors) in expansions {
            if node.cell == query.from {
                assert_eq!((node.parent, node.g), (None, 0.0));
            } else {
                assert!(generated_nodes[&node.cell].contains(&node), "{query:?}: {node:?}");
            }
            let neighbors = HashMap::<_, _>::from_iter(list_neighbors(
                solver.grid(),
                solver.rules(),
                node.cell,
            ));
            for successor in successors {
                assert_eq!(successor.parent, Some(node.cell));
                if !matches!(summary.algorithm, Algorithm::Jps | Algorithm::Iddfs) {
                    assert!(is_approximately_equal(
                        successor.g,
                        node.g + neighbors[&successor.cell]
                    ));
                }
                generated_nodes.entry(successor.cell).or_default().push(successor);
            }
        }
        let last_threshold = if query.algorithm == Algorithm::Iddfs { route.len() } else { 0 };
        let expected_thresholds =
            Vec::from_iter((1..=last_threshold).map(|threshold| threshold as f64));
        assert_eq!(log.thresholds.into_inner().unwrap(), expected_thresholds);
    }
}

#[test]
fn observer_stops_or_fails_a_search_that_then_resumes() {
    for (mut solver, query) in build_instances() {
        let mut session = create_session(&solver, query);
        let stopping = EventLog { abort: Some(Abort::Stop), ..EventLog::default() };
        for result in [session.run(&stopping).err(), session.step(&stopping).err()] {
            assert_matches!(result, Some(MazeError::Unsolved { status: Status::Interrupted, .. }));
        }
        let callback_count =
            stopping.expansions.lock().unwrap().len() + stopping.thresholds.lock().unwrap().len();
        assert_eq!(callback_count, 2, "{query:?}");

        let failing = EventLog {
            abort: Some(std::io::Error::other("disk full").into()),
            ..EventLog::default()
        };
        assert_matches!(session.run(&failing), Err(MazeError::Observer(error)) if error.to_string() == "disk full");
        let expected = get_path_and_counts(&solver.solve(query).unwrap());
        assert_eq!(get_path_and_counts(&session.run(&()).unwrap()), expected, "{query:?}");
    }
}

#[test]
fn progress_callback_stops_an_untraced_search() {
    struct StopOnProgress;
    impl Observer<Cell> for StopOnProgress {
        fn on_progress(&self, _: Progress) -> ObserverResult {
            Err(Abort::Stop)
        }
    }
    let (mut solver, query) =
        build_instances().find(|(_, query)| query.algorithm == Algorithm::Bfs).unwrap();
    let result = solver.solve_within(query, &build_ticking_limits(1_000_000), &StopOnProgress);
    assert_matches!(result, Err(MazeError::Unsolved { status: Status::Interrupted, .. }));
}

#[test]
fn ended_session_repeats_its_status_and_counts() {
    let unsolvable =
        Algorithm::FOR_MAZES.map(|algorithm| ("..#./..#.", algorithm, Status::Unsolvable));
    let local_minimum = ("..#./....", Algorithm::HillClimbing, Status::GaveUp);
    for (text, algorithm, expected) in unsolvable.into_iter().chain([local_minimum]) {
        let solver = Solver::new(&text.parse().unwrap(), Rules::FOUR).unwrap();
        let mut session =
            create_session(&solver, Query::new((0, 0), (0, 3)).with_algorithm(algorithm));
        let [first, second] = [(); 2].map(|()| match session.run(&()) {
            Err(MazeError::Unsolved { status, summary }) => {
                (status, summary.stats.expanded, summary.visits)
            }
            other => panic!("{algorithm}: {other:?}"),
        });
        assert_eq!((first.0, first), (expected, second), "{algorithm}");
        assert!(session.peek_frontier(1).is_empty());
    }
}

#[test]
fn tile_algorithm_is_rejected_with_the_supported_ones() {
    let mut solver = Solver::new(&"..".parse().unwrap(), Rules::FOUR).unwrap();
    for algorithm in [Algorithm::IdaStar, Algorithm::Beam] {
        let query = Query::new((0, 0), (0, 1)).with_algorithm(algorithm);
        let expected =
            MazeError::UnsupportedAlgorithm { algorithm, supported: &Algorithm::FOR_MAZES };
        assert_eq!(solver.solve(query), Err(expected.clone()));
        assert_eq!(SolveSession::new(solver.clone(), query).err(), Some(expected));
    }
}

//! Every algorithm and heuristic, under every rule, against a reference Dijkstra search.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tilestar::maze::{
    Algorithm, Cell, Grid, Heuristic, MazeError, NodeStatus, Observer, Query, Rules, Solver,
    generate,
};
use tilestar::search::{Limits, NodeEvent, ObserverResult, Status};

use crate::oracle::{
    assert_valid_route, compute_optimal_cost, is_approximately_equal, list_neighbors,
    list_rule_variants,
};

#[derive(Default)]
struct EventLog {
    expanded: Mutex<Vec<(Cell, f64)>>,
    reached: Mutex<HashMap<Cell, NodeStatus>>,
}

impl Observer<Cell> for EventLog {
    fn is_tracing_enabled(&self) -> bool {
        true
    }

    fn on_expansion(&self, node: &NodeEvent<Cell>) -> ObserverResult {
        self.expanded.lock().unwrap().push((*node.state, node.g + node.h));
        Ok(())
    }

    fn on_reached_states(&self, cells: &mut dyn Iterator<Item = (Cell, NodeStatus)>) {
        self.reached.lock().unwrap().extend(cells);
    }
}

/// Generates a grid and `count` queries between its free cells.
fn generate_instances(
    sizes: impl Strategy<Value = (usize, usize)>,
    count: usize,
) -> impl Strategy<Value = (Grid, Vec<Query>)> {
    let density = prop::sample::select(&[0.0, 0.005, 0.03, 0.1, 0.2, 0.3, 0.45][..]);
    let endpoints = prop::collection::vec(any::<[prop::sample::Index; 2]>(), count);
    (sizes, density, any::<u64>(), endpoints).prop_map(
        |((rows, cols), density, seed, endpoints)| {
            let grid = generate::random(rows, cols, density, seed).unwrap().grid;
            let cells = (0..rows * cols).map(|index| Cell::new(index / cols, index % cols));
            let free: Vec<_> = cells.filter(|&cell| grid.is_free(cell)).collect();
            let queries =
                endpoints.iter().map(|[from, to]| Query::new(*from.get(&free), *to.get(&free)));
            (grid, queries.collect())
        },
    )
}

fn check_query(solver: &mut Solver, query: Query, optimal_cost: Option<f64>) {
    let (grid, rules, log) = (&solver.grid().clone(), solver.rules(), EventLog::default());
    let context = format!("{query:?} with {rules}");
    let summary = match (solver.solve_within(query, &Limits::default(), &log), optimal_cost) {
        (Ok(route), Some(optimal_cost)) => {
            assert_valid_route(grid, rules, query, &route);
            assert!(
                !route.is_optimal() || is_approximately_equal(route.cost(), optimal_cost),
                "{context}"
            );
            if matches!(query.algorithm, Algorithm::Bfs | Algorithm::Iddfs) {
                assert_eq!(
                    Some(route.len() as f64),
                    compute_optimal_cost(grid, rules, query, |_| 1.0),
                    "{context}"
                );
            }
            route.summary().clone()
        }
        (Err(MazeError::Unsolved { status: Status::Unsolvable, summary }), None) => summary,
        (Err(MazeError::Unsolved { status: Status::GaveUp, summary }), Some(_))
            if query.algorithm == Algorithm::HillClimbing =>
        {
            summary
        }
        (Err(MazeError::UnsupportedJpsRules), _)
            if rules.cuts_corners() && rules.diagonal() >= Some(2.0) =>
        {
            return;
        }
        other => panic!("{context}: {other:?}"),
    };
    assert!(
        optimal_cost.is_none_or(|optimal_cost| summary.lower_bound <= optimal_cost + 1e-8),
        "{context}"
    );

    let (expanded, reached) =
        (log.expanded.into_inner().unwrap(), log.reached.into_inner().unwrap());
    assert_eq!(expanded.len() as u64, summary.stats.expanded, "{context}");
    let cells: HashSet<_> = expanded.iter().map(|&(cell, _)| cell).collect();
    let closed =
        reached.iter().filter(|&(_, status)| *status == NodeStatus::Closed).map(|(&cell, _)| cell);
    assert_eq!(closed.collect::<HashSet<_>>(), cells, "{context}");
    if summary.algorithm != Algorithm::Jps {
        let visits: usize =
            expanded.iter().map(|&(cell, _)| list_neighbors(grid, rules, cell).len()).sum();
        assert_eq!(Some(visits as u64), summary.visits, "{context}");
    }
    if matches!(summary.algorithm, Algorithm::AStar | Algorithm::Dijkstra) {
        assert_eq!(cells.len(), expanded.len(), "{context} expands a cell twice");
        let is_f_monotonic = expanded.is_sorted_by(|a, b| a.1 <= b.1 + 1e-10);
        assert!(is_f_monotonic || query.find_suboptimality_cause(rules).is_some(), "{context}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Default::default()
    })]

    #[test]
    fn reported_costs_and_bounds_match_dijkstra((grid, queries) in generate_instances((1..14_usize, 1..14_usize), 4)) {
        for rules in list_rule_variants() {
            // One solver answers all queries, so each search starts on used buffers.
            let mut solver = Solver::new(&grid, rules).unwrap();
            for &query in &queries {
                let optimal_cost = compute_optimal_cost(&grid, rules, query, |cost| cost);
                for algorithm in Algorithm::FOR_MAZES {
                    let heuristics = if algorithm.is_uninformed() { 1 } else { Heuristic::ALL.len() };
                    for &heuristic in &Heuristic::ALL[..heuristics] {
                        let query = query.with_algorithm(algorithm).with_heuristic(heuristic);
                        check_query(&mut solver, query, optimal_cost);
                    }
                }
            }
        }
    }

    #[test]
    fn searches_are_optimal_across_word_boundaries(
        (grid, queries) in generate_instances(prop_oneof![(1..24_usize, 50..200_usize), (50..200_usize, 1..24_usize)], 2),
    ) {
        for rules in list_rule_variants() {
            let mut solver = Solver::new(&grid, rules).unwrap();
            for &query in &queries {
                let optimal_cost = compute_optimal_cost(&grid, rules, query, |cost| cost);
                check_query(&mut solver, query, optimal_cost);
                check_query(&mut solver, query.with_algorithm(Algorithm::AStar), optimal_cost);
            }
        }
    }
}

fn generate_queries(grid: &Grid, count: usize) -> Vec<Query> {
    let cell = |n: usize| Cell::new(n * 7919 % grid.rows(), n * 104_729 / 3 % grid.cols());
    let queries = (0..).map(|n| Query::new(cell(2 * n), cell(2 * n + 1)));
    queries.filter(|query| grid.check_endpoints(query.from, query.to).is_ok()).take(count).collect()
}

#[test]
fn auto_is_optimal_with_landmarks() {
    // At this density, some connected components contain no landmark.
    let grid = generate::random(23, 29, 0.36, 5).unwrap().grid;
    for rules in list_rule_variants() {
        let mut solver = Solver::new(&grid, rules).unwrap();
        let queries = generate_queries(&grid, 300);
        for &query in &queries {
            check_query(&mut solver, query, compute_optimal_cost(&grid, rules, query, |cost| cost));
        }
        let query = Query::new(queries[0].from, queries[0].from);
        assert_eq!(solver.solve(query).unwrap().summary().heuristic, "landmarks", "{rules}");
    }
}

#[test]
fn prepared_solver_counts_are_independent_of_earlier_queries() {
    let grid = generate::perfect(41, 41, 1).unwrap().grid;
    let queries = generate_queries(&grid, 200);
    for (prepared_queries, heuristic) in [(&queries[..], "landmarks"), (&queries[..1], "open-grid")]
    {
        let mut solver = Solver::new(&grid, Rules::OCTILE).unwrap();
        solver.prepare(prepared_queries, &Limits::default());
        let get_counts = |solver: &mut Solver, &query| {
            let summary = solver.solve(query).unwrap().summary().clone();
            assert_eq!(summary.heuristic, heuristic);
            (summary.stats.expanded, summary.stats.peak_bytes)
        };
        let fresh_counts: Vec<_> =
            queries.iter().map(|query| get_counts(&mut solver.clone(), query)).collect();
        let reused_counts: Vec<_> =
            queries.iter().map(|query| get_counts(&mut solver, query)).collect();
        assert_eq!(fresh_counts, reused_counts);
    }
}

#[test]
fn auto_selects_astar_for_scattered_obstacles_on_large_or_four_connected_grids() {
    for (side, density, rules, expected) in [
        (200, 0.2, Rules::OCTILE, Algorithm::Jps),
        (200, 0.2, Rules::FOUR, Algorithm::AStar),
        (1100, 0.2, Rules::OCTILE, Algorithm::AStar),
        (1100, 0.0, Rules::OCTILE, Algorithm::Jps),
    ] {
        let maze = generate::random(side, side, density, 1).unwrap();
        let query = Query::new(maze.start.unwrap(), maze.start.unwrap());
        let route = Solver::new(&maze.grid, rules).unwrap().solve(query).unwrap();
        assert_eq!(route.summary().algorithm, expected, "{side} {density} {rules}");
    }
}

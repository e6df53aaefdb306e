//! Edge cases of pathfinding, invalid queries and limits.

use std::f64::consts::SQRT_2;
use std::sync::Arc;
use std::time::Duration;

use tilestar::maze::{Algorithm, Cell, Grid, Heuristic, MazeError, Query, Route, Rules, Solver};
use tilestar::search::{Limits, Status};

use crate::oracle::list_rule_variants;

fn solve_query(grid: &str, rules: Rules, query: Query) -> Result<Route, MazeError> {
    Solver::new(&grid.parse().unwrap(), rules)?.solve(query)
}

fn get_status(result: Result<Route, MazeError>) -> Status {
    match result {
        Err(MazeError::Unsolved { status, .. }) => status,
        other => panic!("{other:?}"),
    }
}

#[test]
fn start_equal_to_target_gives_empty_route() {
    for algorithm in Algorithm::FOR_MAZES {
        let query = Query::new((0, 1), (0, 1)).with_algorithm(algorithm);
        let route = solve_query("../..", Rules::OCTILE, query).unwrap();
        assert!(route.cost() == 0.0 && route.is_empty() && route.is_optimal());
        assert_eq!(route.path().collect::<Vec<_>>(), [Cell::new(0, 1)]);
        assert_eq!(route.summary().visits, Some(0));
    }
}

#[test]
fn invalid_endpoint_error_names_endpoint_and_cell() {
    let get_message = |from: (usize, usize), to: (usize, usize)| {
        solve_query(".#.#/...#", Rules::FOUR, Query::new(from, to)).unwrap_err().to_string()
    };
    let bounds = "is off the map, whose rows are 0 to 1 and columns 0 to 3";
    assert_eq!(get_message((0, 3), (0, 0)), "the start 0,3 is in a wall");
    assert_eq!(
        get_message((0, 0), (0, 1)),
        "the target 0,1 is in a wall; the row comes first, so did you mean 1,0?"
    );
    assert_eq!(
        get_message((0, 0), (0, usize::MAX)),
        format!("the target 0,{} {bounds}", usize::MAX)
    );
    assert_eq!(
        get_message((2, 1), (0, 0)),
        format!("the start 2,1 {bounds}; the row comes first, so did you mean 1,2?")
    );
}

#[test]
fn every_algorithm_reports_unreachable_target() {
    let enclosed_target =
        format!("{}{}##/{}#.", "............/".repeat(10), ".".repeat(10), ".".repeat(10));
    for rules in list_rule_variants().into_iter().filter(|rules| rules.supports_jps()) {
        for algorithm in Algorithm::FOR_MAZES {
            for (grid, target) in [(".#.", (0, 2)), (&enclosed_target, (11, 11))] {
                let query = Query::new((0, 0), target).with_algorithm(algorithm);
                assert_eq!(get_status(solve_query(grid, rules, query)), Status::Unsolvable);
            }
        }
    }
}

#[test]
fn corners_are_cut_only_on_request() {
    for algorithm in [Algorithm::Auto, Algorithm::AStar, Algorithm::Jps] {
        let query = Query::new((0, 0), (1, 1)).with_algorithm(algorithm);
        let compute_cost = |cuts_corners| {
            solve_query(".#/..", Rules::OCTILE.cutting_corners(cuts_corners), query).unwrap().cost()
        };
        assert_eq!((compute_cost(false), compute_cost(true)), (2.0, SQRT_2));
    }
}

#[test]
fn inadmissible_manhattan_is_not_reported_optimal() {
    let (grid, rules) =
        ("...../...#./...#./.....", Rules::eight(1.0).unwrap().cutting_corners(true));
    let query = Query::new((2, 4), (0, 0));
    for algorithm in [Algorithm::Auto, Algorithm::AStar] {
        let route = solve_query(grid, rules, query.with_algorithm(algorithm)).unwrap();
        assert!(route.cost() == 4.0 && route.is_optimal());
    }
    let route = solve_query(grid, rules, query.with_heuristic(Heuristic::Manhattan)).unwrap();
    assert_eq!(route.cost(), 5.0);
    assert_eq!(
        route.doubt().unwrap().to_string(),
        "manhattan overestimates when a diagonal costs less than 2"
    );
}

#[test]
fn grid_of_maximum_side_is_solved() {
    let last = Grid::MAX_SIDE - 1;
    for (rows, cols) in [(2, last + 1), (last + 1, 2)] {
        let grid = Grid::from_fn(rows, cols, |_| true).unwrap();
        let mut solver = Solver::new(&grid, Rules::OCTILE).unwrap();
        for algorithm in [Algorithm::Jps, Algorithm::AStar, Algorithm::Dijkstra] {
            let query = Query::new((rows - 1, cols - 1), (0, 0)).with_algorithm(algorithm);
            assert_eq!(solver.solve(query).unwrap().cost(), (last - 1) as f64 + SQRT_2);
        }
    }
    assert!(Grid::from_fn(1, last + 2, |_| true).is_err());
}

#[test]
fn solver_is_reusable_after_each_limit() {
    let grid = Grid::from_fn(300, 300, |_| true).unwrap();
    let mut solver = Solver::new(&grid, Rules::FOUR).unwrap();
    let query = Query::new((0, 0), (299, 299));
    for (limits, expected) in [
        (Limits { time: Some(Duration::ZERO), ..Limits::default() }, Status::TimeLimit),
        (Limits { memory: Some(100_000), ..Limits::default() }, Status::MemoryLimit),
        (
            Limits { interrupt: Some(Arc::new(true.into())), ..Limits::default() },
            Status::Interrupted,
        ),
    ] {
        for algorithm in [Algorithm::Dijkstra, Algorithm::Bfs, Algorithm::Iddfs] {
            let query = query.with_algorithm(algorithm);
            assert_eq!(get_status(solver.solve_within(query, &limits, &())), expected);
        }
        assert_eq!(solver.solve(query).unwrap().cost(), 598.0);
    }
}

#[test]
fn diagonal_cost_is_at_least_one_and_never_overflows() {
    for text in ["0.99", "-2", "nan", "inf", "", "two"] {
        assert!(text.parse::<Rules>().is_err(), "{text}");
    }
    let compute_cost = |diagonal| {
        let rules = Rules::eight(diagonal).unwrap().cutting_corners(true);
        solve_query(".#/#.", rules, Query::new((0, 0), (1, 1))).map(|route| route.cost())
    };
    assert_eq!(compute_cost(1e9), Ok(1e9));
    assert_eq!(compute_cost(1e300), Err(MazeError::CostTooLarge));
}

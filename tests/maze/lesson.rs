//! Costs and visit counts on the mazes of the textbook lesson.

use tilestar::maze::{Algorithm, Grid, Heuristic, Query, Route, Rules, Solver, SuboptimalityCause};

fn solve_query(grid: &Grid, diagonal: f64, query: Query) -> Route {
    let rules = Rules::eight(diagonal).unwrap().cutting_corners(true);
    Solver::new(grid, rules).unwrap().solve(query).unwrap()
}

#[test]
fn small_maze_has_textbook_costs() {
    let (grid, query) = (".../.#./.##".parse().unwrap(), Query::new((2, 0), (1, 2)));
    for algorithm in [Algorithm::Auto, Algorithm::AStar, Algorithm::Dijkstra] {
        let compute_cost =
            |diagonal| solve_query(&grid, diagonal, query.with_algorithm(algorithm)).cost();
        assert_eq!((compute_cost(1.0), compute_cost(3.0)), (3.0, 5.0));
    }
}

#[test]
fn large_maze_matches_table_in_manual() {
    let grid = Grid::from_fn(15, 15, |cell| {
        !matches!((cell.row, cell.col), (2 | 8, 8..=12) | (3..=7, 8) | (3 | 4 | 6 | 7, 12))
    });
    let (grid, query) = (grid.unwrap(), Query::new((14, 0), (5, 10)));
    let bfs = query.with_algorithm(Algorithm::Bfs);
    let astar = |heuristic| query.with_algorithm(Algorithm::AStar).with_heuristic(heuristic);
    let (constant, manhattan) = (astar(Heuristic::Constant), astar(Heuristic::Manhattan));
    let [inadmissible, non_unit_costs] = [
        SuboptimalityCause::InadmissibleHeuristic(Heuristic::Manhattan),
        SuboptimalityCause::NonUnitCosts(Algorithm::Bfs),
    ]
    .map(Some);
    // The visit ranges hold under any tie-breaking.
    let rows = [
        (1, "BFS", bfs, 1237, None, None),
        (1, "A*, constant", constant, 1272, Some(1262..=1322), None),
        (1, "A*, Manhattan", manhattan, 865, None, inadmissible),
        (3, "BFS", bfs, 1235, None, non_unit_costs),
        (3, "A*, constant", constant, 1245, Some(1239..=1273), None),
        (3, "A*, Manhattan", manhattan, 1033, Some(945..=1041), None),
    ];
    let mut table = String::new();
    for (diagonal, name, query, textbook_visits, range, expected_cause) in rows {
        let route = solve_query(&grid, diagonal.into(), query);
        let (cost, visits) = (route.cost(), route.summary().visits.unwrap());
        assert_eq!(route.doubt(), expected_cause);
        assert!(range.is_none_or(|range| range.contains(&visits)), "{name}: {visits}");
        let optimal_cost = if diagonal == 1 { 18.0 } else { 25.0 };
        assert!(
            if expected_cause == non_unit_costs {
                cost > optimal_cost
            } else {
                cost == optimal_cost
            },
            "{name}: {cost}"
        );
        let proven = if route.is_optimal() { "yes" } else { "no" };
        table += &format!(
            "| {diagonal} | {name} | {cost} | {proven} | {visits} | {textbook_visits} |\n"
        );
    }
    assert!(
        include_str!("../../docs/mazes.md").contains(&table),
        "the manual should have\n{table}"
    );
}

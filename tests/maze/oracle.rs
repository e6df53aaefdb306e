//! A reference Dijkstra search and a path validator, independent of the library's searches.

use pathfinding::prelude::dijkstra;
use tilestar::maze::{Cell, Grid, Query, Route, Rules};

/// Returns the cost of the step from `from` to `to`, if it is legal.
fn get_step_cost(grid: &Grid, rules: Rules, from: Cell, to: Cell) -> Option<f64> {
    let cuts_no_corner =
        grid.is_free(Cell::new(from.row, to.col)) && grid.is_free(Cell::new(to.row, from.col));
    match (from.row.abs_diff(to.row), from.col.abs_diff(to.col)) {
        _ if !grid.is_free(to) => None,
        (0, 1) | (1, 0) => Some(1.0),
        (1, 1) => rules.diagonal().filter(|_| cuts_no_corner || rules.cuts_corners()),
        _ => None,
    }
}

pub fn list_neighbors(grid: &Grid, rules: Rules, from: Cell) -> Vec<(Cell, f64)> {
    let get_adjacent_range = |index: usize| index.saturating_sub(1)..=index + 1;
    let cells = get_adjacent_range(from.row)
        .flat_map(|row| get_adjacent_range(from.col).map(move |col| Cell::new(row, col)));
    cells.filter_map(|to| Some((to, get_step_cost(grid, rules, from, to)?))).collect()
}

/// Returns the minimum over all paths of the sum of `get_weight` applied to each step cost.
pub fn compute_optimal_cost(
    grid: &Grid,
    rules: Rules,
    query: Query,
    get_weight: fn(f64) -> f64,
) -> Option<f64> {
    const UNIT: f64 = 1e12;
    let steps = |&cell: &Cell| {
        let steps = list_neighbors(grid, rules, cell).into_iter();
        steps.map(move |(to, cost)| (to, (get_weight(cost) * UNIT) as u64))
    };
    dijkstra(&query.from, steps, |&cell| cell == query.to).map(|(_, cost)| cost as f64 / UNIT)
}

pub fn is_approximately_equal(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-8
}

pub fn assert_valid_route(grid: &Grid, rules: Rules, query: Query, route: &Route) {
    let path: Vec<_> = route.path().collect();
    assert_eq!((path[0], path[route.len()], path.len()), (query.from, query.to, route.len() + 1));
    let costs = path
        .windows(2)
        .map(|pair| get_step_cost(grid, rules, pair[0], pair[1]).expect("a legal step"));
    assert!(
        is_approximately_equal(costs.sum(), route.cost()),
        "{path:?} does not cost {}",
        route.cost()
    );
}

pub fn list_rule_variants() -> Vec<Rules> {
    let costs =
        ["1", "1.0000001", "1.2", "1.4142", "sqrt2", "1.5", "1.999", "2", "2.5", "3", "1000"];
    let eight_connected = costs.map(|cost| cost.parse::<Rules>().unwrap());
    [Rules::FOUR]
        .into_iter()
        .chain(eight_connected)
        .chain(eight_connected.map(|rules| rules.cutting_corners(true)))
        .collect()
}

//! The results of all solvers on one instance, and the bounds on its optimal cost that they imply.

use super::metric::Metric;
use crate::harness::Row;
use crate::search::Status;

/// The relative error at which the bisection for the effective branching factor stops.
const BRANCHING_FACTOR_TOLERANCE: f64 = 1e-6;

/// The fields of a results row that a summary uses.
#[derive(Clone, Debug)]
pub(super) struct SearchResult {
    /// The 1-based number of the instance in the run.
    pub instance_number: usize,
    /// The index of the solver in the summary.
    pub solver: usize,
    pub status: Status,
    /// The solution cost. For a board, it equals the solution length.
    pub cost: Option<f64>,
    pub is_optimal: bool,
    /// The median, minimum and maximum time, if the search was timed more than once.
    pub repeated_timings: Option<[f64; 3]>,
    /// The value of each metric, indexed by `metric as usize`.
    values: [f64; Metric::ALL.len()],
    generated_count: u64,
    /// The number of moves in the solution.
    length: Option<u64>,
    lower_bound: f64,
    /// The optimal cost that the suite states, and its rounding tolerance.
    stated_optimum: Option<(f64, f64)>,
}

impl SearchResult {
    pub fn new(row: &Row, solver: usize) -> Self {
        let cost = row.solution_cost();
        let timings = [row.seconds, row.seconds_min, row.seconds_max];
        Self {
            instance_number: row.case,
            solver,
            status: row.status,
            cost,
            is_optimal: row.optimal,
            repeated_timings: (row.repeats > 1).then_some(timings),
            values: Metric::ALL.map(|metric| metric.extract_value(row)),
            generated_count: row.generated,
            length: row.length,
            lower_bound: cost.filter(|_| row.optimal).or(row.lower_bound).unwrap_or(0.0),
            stated_optimum: row.known_length.map(|cost| (cost, row.known_margin.unwrap_or(0.0))),
        }
    }

    pub fn value(&self, metric: Metric) -> f64 {
        self.values[metric as usize]
    }
}

#[derive(Debug)]
pub(super) struct InstanceResults {
    pub searches: Box<[SearchResult]>,
    /// The minimum cost of a solution that a solver found.
    pub best_found_cost: Option<f64>,
    /// A lower bound on the optimal cost.
    lower_bound: f64,
    /// The suite's optimal cost if no search contradicts it, otherwise `best_found_cost`.
    best_known_cost: Option<f64>,
    /// The solution depth in moves: `best_known_cost`, or the length of the best solution found if
    /// that differs from its cost.
    depth: Option<u64>,
}

impl InstanceResults {
    pub fn new(searches: &[SearchResult]) -> Self {
        let best_found_cost = searches.iter().flat_map(|search| search.cost).reduce(f64::min);
        let upper_bound = best_found_cost.unwrap_or(f64::INFINITY);
        let lower_bound =
            searches.iter().map(|search| search.lower_bound).fold(0.0, f64::max).min(upper_bound);
        // The stated optimum is replaced by a bound within its tolerance. Otherwise it is used only
        // if it lies between the bounds.
        let stated_optimum = searches.iter().find_map(|search| search.stated_optimum);
        let optimum = stated_optimum.and_then(|(cost, tolerance)| {
            let mut bounds = [upper_bound, lower_bound].into_iter();
            let matching_bound = bounds.find(|bound| (bound - cost).abs() <= tolerance);
            matching_bound.or((lower_bound..=upper_bound).contains(&cost).then_some(cost))
        });
        let best_known_cost = optimum.or(best_found_cost);
        let best_search = searches.iter().find(|search| search.cost == best_found_cost);
        let depth = match best_search.and_then(|search| search.length) {
            Some(length) if Some(length as f64) != best_found_cost => Some(length),
            _ => best_known_cost.map(|cost| cost as u64),
        };
        let lower_bound = optimum.unwrap_or(lower_bound);
        Self { searches: searches.into(), best_found_cost, lower_bound, best_known_cost, depth }
    }

    pub fn is_unsolvable(&self) -> bool {
        self.searches.iter().any(|search| search.status == Status::Unsolvable)
    }

    /// Whether a solution is known and the start state is not the goal.
    pub fn has_nonempty_solution(&self) -> bool {
        self.best_known_cost.is_some_and(|cost| cost > 0.0)
    }

    pub fn has_known_optimum(&self) -> bool {
        self.best_known_cost == Some(self.lower_bound)
    }

    pub fn find_search(&self, solver: usize) -> Option<&SearchResult> {
        self.searches.iter().find(|search| search.solver == solver)
    }

    /// Returns the search of `solver` if it found a solution or proved that none exists.
    pub fn find_finished_search(&self, solver: usize) -> Option<&SearchResult> {
        let search = self.find_search(solver)?;
        matches!(search.status, Status::Solved | Status::Unsolvable).then_some(search)
    }

    /// Returns the effective branching factor of `solver`. All solvers use the same depth, because
    /// a solver's own suboptimal length would lower its factor.
    pub fn compute_branching_factor(&self, solver: usize) -> Option<f64> {
        let depth = self.depth.filter(|&depth| depth > 0)?;
        let node_count = self.find_finished_search(solver)?.generated_count;
        Some(solve_branching_factor(node_count as f64, depth))
    }

    /// Returns the solution cost of `solver` divided by the lower bound on the optimal cost.
    pub fn compute_length_ratio(&self, solver: usize) -> Option<f64> {
        let cost = self.find_finished_search(solver)?.cost?;
        (self.lower_bound > 0.0).then(|| cost / self.lower_bound)
    }
}

/// Solves `b + b² + … + b^depth = node_count` for `b` by bisection.
fn solve_branching_factor(node_count: f64, depth: u64) -> f64 {
    let depth = i32::try_from(depth).unwrap_or(i32::MAX);
    let compute_tree_size =
        |b: f64| if b == 1.0 { depth.into() } else { b * (b.powi(depth) - 1.0) / (b - 1.0) };
    // `b^depth <= node_count` gives the initial upper bound.
    let (mut low, mut high) = (0.0, node_count.powf(f64::from(depth).recip()));
    while high - low > high * BRANCHING_FACTOR_TOLERANCE {
        let midpoint = high.midpoint(low);
        if compute_tree_size(midpoint) < node_count { low = midpoint } else { high = midpoint }
    }
    high
}

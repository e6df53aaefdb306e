//! Per-solver means over the instances of one difficulty.

use std::cmp::Reverse;
use std::sync::Arc;

use super::instance_results::{InstanceResults, SearchResult};
use super::metric::Metric;
use crate::search::Status;

/// The instances of one difficulty, and each solver's results on them.
///
/// Every mean is over the same *compared instances*: those that all compared solvers finished.
/// Solvers are added in descending order of finished count, and one that would leave no common
/// instance is not compared. Unsolvable instances are averaged only in a group that has no solvable
/// ones, because they are rejected without a search and would bias the means towards zero.
///
/// A `solver` parameter is an index into `Summary::solvers`. Any other index has no results.
#[derive(Clone, Debug)]
pub struct DifficultyGroup {
    /// The name of the suite.
    pub suite: String,
    /// The difficulty, as the suite states it.
    pub difficulty: String,
    /// The number of instances with this difficulty.
    pub instance_count: usize,
    /// The number of unsolvable instances.
    pub unsolvable_count: usize,
    /// The number of compared instances.
    pub compared_count: usize,
    /// The mean, over the compared instances, of the minimum solution cost that any solver found.
    pub mean_cost: Option<f64>,
    /// Whether each of those solutions is proven optimal.
    pub is_optimal: bool,
    compared_instances: Box<[Arc<InstanceResults>]>,
    /// For each solver, its outcomes and whether it is compared.
    solvers: Box<[(Outcomes, bool)]>,
}

/// The number of one solver's searches that ended with each status.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcomes {
    /// Searches that found a solution.
    pub solved: usize,
    /// Searches that proved that no solution exists.
    pub unsolvable: usize,
    /// Searches that reached the time limit.
    pub time_limit: usize,
    /// Searches that reached the memory limit.
    pub memory_limit: usize,
    /// Searches that were interrupted, or whose incomplete algorithm found no solution.
    pub gave_up: usize,
    /// The total time of all these searches, finished or not.
    pub seconds: f64,
}

impl Outcomes {
    /// The number of searches that found a solution or proved that none exists.
    pub fn finished_count(&self) -> usize {
        self.solved + self.unsolvable
    }

    /// The number of searches, finished or not.
    pub(super) fn search_count(&self) -> usize {
        self.finished_count() + self.time_limit + self.memory_limit + self.gave_up
    }

    fn add_search(mut self, search: &SearchResult) -> Self {
        self.seconds += search.value(Metric::Seconds);
        match search.status {
            Status::Solved => self.solved += 1,
            Status::Unsolvable => self.unsolvable += 1,
            Status::TimeLimit => self.time_limit += 1,
            Status::MemoryLimit => self.memory_limit += 1,
            Status::GaveUp | Status::Interrupted => self.gave_up += 1,
        }
        self
    }
}

impl DifficultyGroup {
    pub(super) fn new(
        suite: String,
        difficulty: String,
        instances: &[Arc<InstanceResults>],
        solver_count: usize,
    ) -> Self {
        let count_outcomes = |solver| {
            let searches = instances.iter().flat_map(|instance| instance.find_search(solver));
            searches.fold(Outcomes::default(), Outcomes::add_search)
        };
        let mut solvers = Vec::from_fn(solver_count, |solver| (count_outcomes(solver), false));
        let (unsolvable, solvable): (Vec<_>, Vec<_>) =
            instances.iter().cloned().partition(|instance| instance.is_unsolvable());
        let unsolvable_count = unsolvable.len();

        let mut compared = if solvable.is_empty() { unsolvable } else { solvable };
        let mut solver_order = Vec::from_iter(0..solver_count);
        solver_order.sort_by_key(|&solver| Reverse(solvers[solver].0.finished_count()));
        for solver in solver_order {
            let is_finished =
                |instance: &Arc<InstanceResults>| instance.find_finished_search(solver).is_some();
            if compared.iter().any(is_finished) {
                compared.retain(is_finished);
                solvers[solver].1 = true;
            }
        }
        if !solvers.iter().any(|&(_, is_compared)| is_compared) {
            compared.clear();
        }
        Self {
            suite,
            difficulty,
            instance_count: instances.len(),
            unsolvable_count,
            compared_count: compared.len(),
            mean_cost: average_values(compared.iter().map(|instance| instance.best_found_cost)),
            is_optimal: (compared.iter())
                .all(|instance| instance.searches.iter().any(|search| search.is_optimal)),
            compared_instances: compared.into(),
            solvers: solvers.into(),
        }
    }

    /// Returns the mean of `metric` for `solver`, or `None` if `solver` is not compared.
    pub fn compute_mean(&self, solver: usize, metric: Metric) -> Option<f64> {
        average_values(self.list_values(solver, metric).map(Some))
    }

    /// Returns the mean effective branching factor of `solver`: the `b` for which
    /// `b + b² + … + b^d` is the number of generated nodes, where `d` is the best known length.
    ///
    /// Instances whose start state is the goal are excluded.
    pub fn compute_branching_factor(&self, solver: usize) -> Option<f64> {
        self.average_nontrivial_instances(solver, InstanceResults::compute_branching_factor)
    }

    /// Returns the mean ratio of the solution cost of `solver` to the optimal cost. Instances whose
    /// start state is the goal are excluded.
    ///
    /// Unless [`Self::has_known_optima`], the divisors are lower bounds, so the ratio is an upper bound.
    pub fn compute_length_ratio(&self, solver: usize) -> Option<f64> {
        self.average_nontrivial_instances(solver, InstanceResults::compute_length_ratio)
    }

    /// Whether a search proved, or the suite states, the optimal cost of each compared instance.
    pub fn has_known_optima(&self) -> bool {
        self.compared_instances.iter().all(|instance| instance.has_known_optimum())
    }

    /// Whether `solver` has means in this group.
    pub fn is_compared(&self, solver: usize) -> bool {
        self.solvers.get(solver).is_some_and(|&(_, is_compared)| is_compared)
    }

    /// Returns the compared instances, or none if `solver` is not compared.
    fn list_instances(&self, solver: usize) -> impl Iterator<Item = &Arc<InstanceResults>> {
        if self.is_compared(solver) { self.compared_instances.iter() } else { [].iter() }
    }

    /// Returns the value of `metric` for `solver` on each instance of [`Self::list_instances`].
    pub(super) fn list_values(&self, solver: usize, metric: Metric) -> impl Iterator<Item = f64> {
        self.list_instances(solver)
            .flat_map(move |instance| Some(instance.find_finished_search(solver)?.value(metric)))
    }

    fn average_nontrivial_instances(
        &self,
        solver: usize,
        compute_value: fn(&InstanceResults, usize) -> Option<f64>,
    ) -> Option<f64> {
        let instances = self.list_instances(solver).filter(|i| i.has_nonempty_solution());
        average_values(instances.map(|instance| compute_value(instance, solver)))
    }

    /// The outcomes of `solver` on all instances of the group.
    pub fn outcomes(&self, solver: usize) -> Outcomes {
        self.solvers.get(solver).map_or_default(|&(outcomes, _)| outcomes)
    }

    /// Whether every instance is unsolvable.
    pub fn is_unsolvable(&self) -> bool {
        self.unsolvable_count == self.instance_count
    }

    /// Whether the means cover some, but not all, of the solvable instances.
    pub fn is_partial(&self) -> bool {
        (1..self.instance_count - self.unsolvable_count).contains(&self.compared_count)
    }

    /// The difficulty, if it is a non-negative integer.
    pub(super) fn depth(&self) -> Option<u32> {
        self.difficulty.parse().ok()
    }
}

/// Returns the mean of `values`, or `None` if there are none, one is `None` or the sum overflows.
fn average_values(mut values: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    let (sum, count) =
        values.try_fold((0.0, 0.0), |(sum, count), value| Some((sum + value?, count + 1.0)))?;
    Some(sum / count).filter(|mean: &f64| mean.is_finite())
}

//! The solution of a maze query.

use super::cell::Cell;
use super::query::SuboptimalityCause;
use super::rules::Rules;
use super::waypoints::Waypoints;
use crate::search::SearchSummary;

/// A path from the start to the target.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    waypoints: Waypoints,
    len: usize,
    cost: f64,
    suboptimality_cause: Option<SuboptimalityCause>,
    summary: SearchSummary,
}

impl Route {
    pub(super) fn new(
        waypoints: Waypoints,
        rules: Rules,
        suboptimality_cause: Option<SuboptimalityCause>,
        mut summary: SearchSummary,
    ) -> Self {
        let (straight_count, diagonal_count) = waypoints.count_steps();
        let cost = straight_count as f64 + diagonal_count as f64 * rules.diagonal().unwrap_or(0.0);
        summary.lower_bound =
            if suboptimality_cause.is_none() { cost } else { summary.lower_bound.min(cost) };
        Self {
            waypoints,
            len: (straight_count + diagonal_count) as usize,
            cost,
            suboptimality_cause,
            summary,
        }
    }

    /// The sum of the step costs.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The number of steps.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Returns whether the start is the target.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The cells of the path, including the start and the target.
    pub fn path(&self) -> impl Iterator<Item = Cell> {
        self.waypoints.iterate_cells()
    }

    /// Returns whether the path is proven to have the minimum cost.
    pub fn is_optimal(&self) -> bool {
        self.suboptimality_cause.is_none()
    }

    /// The reason that the path is not proven optimal, or `None` if it is proven.
    pub fn doubt(&self) -> Option<SuboptimalityCause> {
        self.suboptimality_cause
    }

    /// The algorithm, lower bound and node counts of the search.
    pub fn summary(&self) -> &SearchSummary {
        &self.summary
    }
}

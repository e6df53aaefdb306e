//! The parameters of one search, and whether they guarantee an optimal path.

use std::fmt;

use super::cell::Cell;
use super::heuristics::Heuristic;
use super::rules::Rules;
use crate::search::Algorithm;

/// A start and a target, with the algorithm and heuristic that search between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Query {
    /// The start.
    pub from: Cell,
    /// The target.
    pub to: Cell,
    /// One of [`Algorithm::FOR_MAZES`].
    pub algorithm: Algorithm,
    /// The heuristic, which uninformed algorithms ignore.
    pub heuristic: Heuristic,
}

impl Query {
    /// Creates a query for an optimal path, with [`Algorithm::Auto`] and [`Heuristic::OpenGrid`].
    pub fn new(from: impl Into<Cell>, to: impl Into<Cell>) -> Self {
        let (algorithm, heuristic) = Default::default();
        Self { from: from.into(), to: to.into(), algorithm, heuristic }
    }

    /// Sets the algorithm.
    pub fn with_algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Sets the heuristic. Any but the default makes [`Algorithm::Auto`] run A*.
    pub fn with_heuristic(self, heuristic: Heuristic) -> Self {
        Self { heuristic, ..self }
    }

    /// Returns the reason that the path found under `rules` may not be optimal, if there is one.
    pub fn find_suboptimality_cause(self, rules: Rules) -> Option<SuboptimalityCause> {
        match self.algorithm {
            _ if self.from == self.to => None,
            Algorithm::Dijkstra => None,
            Algorithm::Bfs | Algorithm::Iddfs => {
                let has_non_unit_costs = rules.diagonal().is_some_and(|cost| cost != 1.0);
                has_non_unit_costs.then_some(SuboptimalityCause::NonUnitCosts(self.algorithm))
            }
            algorithm if algorithm.is_optimal() => (!self.heuristic.is_admissible(rules))
                .then_some(SuboptimalityCause::InadmissibleHeuristic(self.heuristic)),
            algorithm => Some(SuboptimalityCause::SuboptimalAlgorithm(algorithm)),
        }
    }

    /// Returns whether the solver selects both the algorithm and the heuristic.
    pub(super) fn is_automatic(self) -> bool {
        self.algorithm == Algorithm::Auto && self.heuristic == Heuristic::OpenGrid
    }
}

/// The reason that a path is not proven optimal. It displays as a clause for users.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SuboptimalityCause {
    /// The heuristic is not admissible under the rules.
    InadmissibleHeuristic(Heuristic),
    /// The algorithm minimizes the number of steps, and steps differ in cost.
    NonUnitCosts(Algorithm),
    /// The algorithm has no optimality guarantee.
    SuboptimalAlgorithm(Algorithm),
}

impl fmt::Display for SuboptimalityCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InadmissibleHeuristic(heuristic) => {
                let min_cost = if *heuristic == Heuristic::Euclidean { "√2" } else { "2" };
                write!(f, "{heuristic} overestimates when a diagonal costs less than {min_cost}")
            }
            Self::NonUnitCosts(algorithm) => {
                write!(
                    f,
                    "{algorithm} finds the fewest steps, but a diagonal step costs more than 1"
                )
            }
            Self::SuboptimalAlgorithm(algorithm) => {
                write!(f, "{algorithm} takes the first path that it finds")
            }
        }
    }
}

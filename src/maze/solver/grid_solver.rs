//! Answers many queries on one grid.

use super::landmark_policy::LandmarkPolicy;
use super::query_state::{QueryState, SolverResources};
use super::shared_data::SharedGridData;
use crate::maze::cell::Cell;
use crate::maze::error::MazeError;
use crate::maze::grid::Grid;
use crate::maze::query::Query;
use crate::maze::route::Route;
use crate::maze::rules::Rules;
use crate::search::{Budget, Limits, Observer};

/// The stride at which [`Solver::prepare`] samples its queries.
const SAMPLING_INTERVAL: usize = 64;

/// Answers queries on a [`Grid`] under fixed [`Rules`].
///
/// Reuse one solver for many queries: the time of each is then proportional to the cells that it
/// reaches, and [`Algorithm::Auto`](crate::search::Algorithm::Auto) builds landmarks once they are
/// amortized. A clone shares the grid and the landmarks built so far, but not the search memory.
pub struct Solver {
    pub(super) resources: SolverResources,
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        let SolverResources { shared, landmark_policy, .. } = &self.resources;
        Self::from_shared_data(shared.clone(), landmark_policy.clone())
    }
}

impl Solver {
    /// Creates a solver that shares the cells of `grid`. Fails if the diagonal cost of `rules` is so
    /// large that a path's cost could overflow.
    pub fn new(grid: &Grid, rules: Rules) -> Result<Self, MazeError> {
        Ok(Self::from_shared_data(SharedGridData::new(grid, rules)?, LandmarkPolicy::default()))
    }

    fn from_shared_data(shared: SharedGridData, landmark_policy: LandmarkPolicy) -> Self {
        Self { resources: SolverResources { shared, landmark_policy, buffers: None } }
    }

    /// The grid.
    pub fn grid(&self) -> &Grid {
        &self.resources.shared.grid
    }

    /// The rules.
    pub fn rules(&self) -> Rules {
        self.resources.shared.rules
    }

    /// Searches for a path under the default [`Limits`].
    pub fn solve(&mut self, query: Query) -> Result<Route, MazeError> {
        self.solve_within(query, &Limits::default(), &())
    }

    /// Searches for a path within `limits`, and reports the search's events to `observer`.
    pub fn solve_within(
        &mut self,
        query: Query,
        limits: &Limits,
        observer: &dyn Observer<Cell>,
    ) -> Result<Route, MazeError> {
        QueryState::new(&self.resources.shared, query)?.run(&mut self.resources, limits, observer)
    }

    /// Decides from a sample of `queries` whether `auto` uses landmarks, and builds them if so.
    ///
    /// Node counts then no longer depend on the earlier queries of this solver or its clones. The
    /// memory limit and the interrupt flag of `limits` apply, and the time limit does not.
    pub fn prepare(&mut self, queries: &[Query], limits: &Limits) {
        let limits = Limits { time: None, ..limits.clone() };
        // Setting `is_decided` prevents a landmark build during the sampled queries.
        if std::mem::replace(&mut self.resources.landmark_policy.is_decided, true) {
            return;
        }
        for query in queries.iter().skip(SAMPLING_INTERVAL / 2).step_by(SAMPLING_INTERVAL) {
            // Only the expansion count is needed. An invalid query fails again when it is solved.
            _ = self.solve_within(Query::new(query.from, query.to), &limits, &());
        }
        let SolverResources { shared, landmark_policy, buffers } = &mut self.resources;
        landmark_policy.expansion_count *= SAMPLING_INTERVAL as u64;
        landmark_policy.is_decided = false;
        landmark_policy.build_landmarks_if_amortized(shared, buffers, &Budget::start(&limits));
        landmark_policy.is_decided = true;
    }
}

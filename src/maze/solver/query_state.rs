//! The progress of one query across the calls that advance it.

use std::time::Duration;

use super::algorithm_selection::ResolvedQuery;
use super::dispatch::{GridSearch, SearchBuffers, SearchInputs, SearchMeasurements};
use super::landmark_policy::LandmarkPolicy;
use super::shared_data::SharedGridData;
use crate::maze::cell::Cell;
use crate::maze::error::MazeError;
use crate::maze::query::Query;
use crate::maze::route::Route;
use crate::maze::search::best_first::GridStepResult;
use crate::maze::search::tracer::Tracer;
use crate::search::{Budget, Limits, Observer, Progress, SearchSummary, Stats, Status};

/// The name of the differential heuristic in summaries.
const LANDMARK_HEURISTIC_NAME: &str = "landmarks";

/// The data that a solver keeps between queries.
pub(super) struct SolverResources {
    pub shared: SharedGridData,
    pub landmark_policy: LandmarkPolicy,
    /// Allocated by the first search.
    pub buffers: Option<SearchBuffers>,
}

/// Every call must pass the same [`SolverResources`], with no other query between two calls.
pub(super) struct QueryState {
    pub query: Query,
    resolved_query: ResolvedQuery,
    /// Created by the first `advance`, since it needs the buffers and perhaps the landmarks.
    pub search: Option<GridSearch>,
    /// The search that decides whether a path exists after `search` ends with [`Status::GaveUp`]. It
    /// is excluded from `measurements`.
    reachability_search: Option<GridSearch>,
    uses_landmarks: bool,
    measurements: SearchMeasurements,
    /// The time of all calls, excluding the time to build landmarks.
    search_time: Duration,
}

impl QueryState {
    /// Fails if `query` has an invalid endpoint or algorithm.
    pub fn new(shared: &SharedGridData, query: Query) -> Result<Self, MazeError> {
        shared.grid.check_endpoints(query.from, query.to)?;
        shared.rules.check_algorithm(query.algorithm)?;
        Ok(Self {
            query,
            resolved_query: ResolvedQuery::new(shared, query),
            search: None,
            reachability_search: None,
            uses_landmarks: false,
            measurements: SearchMeasurements::default(),
            search_time: Duration::ZERO,
        })
    }

    /// Expands up to `expansion_count` more nodes, and returns `None` unless the search ends.
    pub fn advance(
        &mut self,
        resources: &mut SolverResources,
        limits: &Limits,
        observer: &dyn Observer<Cell>,
        expansion_count: u64,
    ) -> Result<Option<Route>, MazeError> {
        let SearchMeasurements { stats: Stats { expanded, .. }, lower_bound, .. } =
            self.measurements;
        let is_bound_valid = self.query.find_suboptimality_cause(resources.shared.rules).is_none();
        let on_progress = |progress: Progress| {
            let lower_bound = if is_bound_valid { progress.lower_bound } else { 0 };
            observer.on_progress(Progress { lower_bound, ..progress })
        };
        let budget =
            Budget::start(limits).with_progress(&on_progress, Progress { lower_bound, expanded });
        let mut result = match self.reachability_search {
            None => self.advance_search(
                resources,
                &budget,
                observer,
                expanded.saturating_add(expansion_count),
            ),
            Some(_) => Err(Status::GaveUp),
        };
        if matches!(result, Err(Status::GaveUp)) {
            result = self.check_reachability(resources, &budget).and(result);
        }
        if let Some(error) = budget.observer_error() {
            return Err(MazeError::Observer(error));
        }
        let (rules, summary) = (resources.shared.rules, self.summarize(&resources.shared));
        match result {
            Ok(Some(waypoints)) => Ok(Some(Route::new(
                waypoints,
                rules,
                self.query.find_suboptimality_cause(rules),
                summary,
            ))),
            Ok(None) => Ok(None),
            Err(status) => Err(MazeError::Unsolved { status, summary }),
        }
    }

    /// Searches until a path is found, or the search ends without one.
    pub fn run(
        &mut self,
        resources: &mut SolverResources,
        limits: &Limits,
        observer: &dyn Observer<Cell>,
    ) -> Result<Route, MazeError> {
        loop {
            if let Some(route) = self.advance(resources, limits, observer, u64::MAX)? {
                return Ok(route);
            }
        }
    }

    fn advance_search(
        &mut self,
        SolverResources { shared, landmark_policy, buffers }: &mut SolverResources,
        budget: &Budget,
        observer: &dyn Observer<Cell>,
        pause_at: u64,
    ) -> GridStepResult {
        let mut preprocessing_time = Duration::ZERO;
        if self.search.is_none() && self.query.is_automatic() {
            if landmark_policy.build_landmarks_if_amortized(shared, buffers, budget) {
                preprocessing_time = budget.elapsed();
            }
            self.uses_landmarks = landmark_policy.landmarks().is_some();
        }
        let buffers = SearchBuffers::get_or_allocate(buffers, shared)?;
        let landmarks = landmark_policy.landmarks().filter(|_| self.uses_landmarks);
        let tracer = observer.is_tracing_enabled().then_some(Tracer { observer, budget });
        let inputs = SearchInputs { shared, landmarks, budget, tracer };
        let search = self
            .search
            .get_or_insert_with(|| GridSearch::start(self.resolved_query, inputs, buffers));
        let result = match search.advance(inputs, buffers, pause_at) {
            Ok(None) if budget.is_aborted() => Err(Status::Interrupted),
            result => result,
        };
        self.search_time += budget.elapsed() - preprocessing_time;

        let previous = std::mem::replace(&mut self.measurements, search.get_measurements());
        if self.query.is_automatic() {
            let (previous_count, count) =
                (previous.stats.expanded, self.measurements.stats.expanded);
            landmark_policy.record_expansions(self.resolved_query.start, previous_count, count);
        }
        if !matches!(result, Ok(None)) {
            observer.on_reached_states(&mut buffers.node_table.iterate_reached_cells());
        }
        result
    }

    /// Runs or resumes an optimal search, and fails with [`Status::Unsolvable`] if no path exists.
    fn check_reachability(
        &mut self,
        resources: &mut SolverResources,
        budget: &Budget,
    ) -> Result<(), Status> {
        let inputs = SearchInputs::new(&resources.shared, budget);
        let buffers = SearchBuffers::get_or_allocate(&mut resources.buffers, inputs.shared)?;
        let query = ResolvedQuery::new(inputs.shared, Query::new(self.query.from, self.query.to));
        let search = self
            .reachability_search
            .get_or_insert_with(|| GridSearch::start(query, inputs, buffers));
        search.advance(inputs, buffers, u64::MAX).map(drop)
    }

    pub fn summarize(&self, shared: &SharedGridData) -> SearchSummary {
        let ResolvedQuery { start, target, algorithm, heuristic, costs, .. } = self.resolved_query;
        let SearchMeasurements { stats, visits, lower_bound } = self.measurements;
        let search_bound = match self.query.find_suboptimality_cause(shared.rules) {
            None if start != target => costs.convert_lower_bound(lower_bound, shared.rules),
            _ => 0.0,
        };
        let open_grid_cost = shared.costs.compute_open_grid_cost(start, target);
        SearchSummary {
            algorithm,
            heuristic: if self.uses_landmarks { LANDMARK_HEURISTIC_NAME } else { heuristic.name() },
            lower_bound: search_bound
                .max(shared.costs.convert_lower_bound(open_grid_cost, shared.rules)),
            interrupted: false,
            visits: Some(visits),
            stats: Stats { seconds: self.search_time.as_secs_f64(), ..stats },
        }
    }
}

//! Solving one query in steps.

use super::grid_solver::Solver;
use super::query_state::QueryState;
use crate::maze::cell::Cell;
use crate::maze::error::MazeError;
use crate::maze::query::Query;
use crate::maze::route::Route;
use crate::search::{FrontierNode, Limits, Observer, ReachedNode, SearchSummary};

/// A search for one query that can step, pause and resume. It owns its data, and can move between
/// threads.
///
/// The limits apply to each call. After a limit, an interrupt or an observer's abort, the next call
/// continues where the search stopped. Pausing changes no node count.
///
/// ```
/// use tilestar::maze::{Algorithm, Grid, Query, Rules, SolveSession, Solver};
///
/// let grid: Grid = ".../.#./...".parse()?;
/// let query = Query::new((0, 0), (2, 2)).with_algorithm(Algorithm::AStar);
/// let mut session = SolveSession::new(Solver::new(&grid, Rules::FOUR)?, query)?;
/// assert_eq!(session.step(&())?, None);
/// assert_eq!(session.peek_frontier(10).len(), 2);
/// assert_eq!(session.run(&())?.cost(), 4.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SolveSession {
    solver: Solver,
    state: QueryState,
    limits: Limits,
}

impl SolveSession {
    /// Creates a session without searching. It uses the memory and the landmarks of `solver`. Fails if
    /// `query` has an invalid endpoint or algorithm.
    pub fn new(solver: Solver, query: Query) -> Result<Self, MazeError> {
        let state = QueryState::new(&solver.resources.shared, query)?;
        Ok(Self { solver, state, limits: Limits::default() })
    }

    /// The query being solved.
    pub fn query(&self) -> Query {
        self.state.query
    }

    /// The solver, which has the grid and the rules.
    pub fn solver(&self) -> &Solver {
        &self.solver
    }

    /// Ends the session, and returns the solver for further queries.
    pub fn into_solver(self) -> Solver {
        self.solver
    }

    /// Replaces the limits of later calls.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// Expands one node. See [`advance`](Self::advance).
    pub fn step(&mut self, observer: &dyn Observer<Cell>) -> Result<Option<Route>, MazeError> {
        self.advance(1, observer)
    }

    /// Expands `expansion_count` more nodes and returns `None`, unless the search ends first.
    pub fn advance(
        &mut self,
        expansion_count: u64,
        observer: &dyn Observer<Cell>,
    ) -> Result<Option<Route>, MazeError> {
        self.state.advance(&mut self.solver.resources, &self.limits, observer, expansion_count)
    }

    /// Searches until a path is found, the search ends without one, or a limit is reached.
    pub fn run(&mut self, observer: &dyn Observer<Cell>) -> Result<Route, MazeError> {
        self.state.run(&mut self.solver.resources, &self.limits, observer)
    }

    /// Returns the lower bound and the counts of all calls so far.
    pub fn summarize(&self) -> SearchSummary {
        self.state.summarize(&self.solver.resources.shared)
    }

    /// Returns up to `max_count` nodes of the frontier, starting with the next to be expanded. It is
    /// empty before the first call that searches.
    pub fn peek_frontier(&self, max_count: usize) -> Vec<FrontierNode<Cell>> {
        let started_search = self.state.search.as_ref().zip(self.solver.resources.buffers.as_ref());
        started_search.map_or_default(|(search, buffers)| search.peek_frontier(buffers, max_count))
    }

    /// Returns the entry of `cell`, if it has been reached. Hill climbing and iterative deepening
    /// have no closed list, and jump point search records only jump points.
    pub fn probe_closed_list(&self, cell: Cell) -> Option<ReachedNode> {
        let search = self.state.search.as_ref().filter(|_| self.solver.grid().contains(cell))?;
        search.probe_closed_list(self.solver.resources.buffers.as_ref()?, cell)
    }
}

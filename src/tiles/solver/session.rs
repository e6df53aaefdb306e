//! Solving a puzzle, in one call or in steps.

use std::sync::Arc;

use super::MAX_ALWAYS_OPTIMAL_CELLS;
use super::algorithm_selection::{start_iterative_deepening, start_search};
use super::anytime::AnytimeSolver;
use super::context::{SearchTotals, SolveContext};
use super::learned_beam::LearnedBeamSearch;
use super::optimal::{OptimalSolver, ProofSnapshot};
use super::tile_search::{IdaStarTileSearch, TileSearch};
use crate::search::{
    Algorithm, Budget, FrontierNode, Limits, Observer, ReachedNode, SearchSummary, Status,
    StepResult,
};
use crate::tiles::heuristics::learned;
use crate::tiles::move_sequence::MoveSequence;
use crate::tiles::{Criterion, Move, Puzzle, Solution, SolveError, State, Unsolvable};

/// A search of one puzzle that can step, pause and resume. It owns its data, and can move between
/// threads.
///
/// The puzzle's limits apply to each call. After a limit, an interrupt or an observer's abort, the
/// next call continues where the search stopped. On one thread, pausing changes no count.
///
/// ```
/// use tilestar::tiles::SolveSession;
/// use tilestar::{Criterion, Puzzle};
///
/// let mut session = SolveSession::new(Puzzle::new("8 7 1/6 0 2/5 4 3".parse()?, Criterion::Manhattan))?;
/// assert_eq!(session.step(&())?, None);
/// assert_eq!(session.peek_frontier(10).len(), 4);
/// assert_eq!(session.run(&())?.len(), 22);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SolveSession {
    puzzle: Puzzle,
    totals: SearchTotals,
    solver: Solver,
}

/// The state of the search that a puzzle's algorithm selects.
pub(super) enum Solver {
    /// A named algorithm. It starts in the first call, since its pattern databases may have to load.
    Named(Option<Box<dyn TileSearch>>),
    /// IDA* or IDDFS, and the progress that it continues from if it is checkpointed.
    IterativeDeepening(Option<Box<dyn IdaStarTileSearch>>, Option<ProofSnapshot>),
    Optimal(OptimalSolver),
    Anytime(AnytimeSolver),
}

impl Solver {
    /// Fails if `puzzle` has invalid parameters or no solution.
    pub fn new(puzzle: &Puzzle) -> Result<Self, SolveError> {
        puzzle.validate()?;
        if !puzzle.is_solvable() {
            return Err(SolveError::Unsolvable(Unsolvable::explain(&puzzle.start, &puzzle.goal)));
        }
        let is_anytime =
            puzzle.goal.shape().cells() > MAX_ALWAYS_OPTIMAL_CELLS && !puzzle.optimal_only;
        Ok(match puzzle.algorithm {
            Algorithm::Auto if is_anytime => Self::Anytime(AnytimeSolver::new()),
            Algorithm::Auto => Self::Optimal(OptimalSolver::default()),
            Algorithm::IdaStar | Algorithm::Iddfs => Self::IterativeDeepening(None, None),
            _ => Self::Named(None),
        })
    }

    /// As [`new`](Self::new), for an optimal iterative deepening that continues from `snapshot`.
    #[cfg(feature = "cache")]
    pub fn from_snapshot(puzzle: &Puzzle, snapshot: ProofSnapshot) -> Result<Self, SolveError> {
        Ok(match Self::new(puzzle)? {
            Self::Optimal(_) => Self::Optimal(OptimalSolver::from_snapshot(snapshot)),
            _ => Self::IterativeDeepening(None, Some(snapshot)),
        })
    }

    /// Returns the progress of a solver that [`from_snapshot`](Self::from_snapshot) created.
    #[cfg(feature = "cache")]
    pub fn create_snapshot(&self) -> ProofSnapshot {
        match self {
            Self::Optimal(solver) => solver.create_snapshot(),
            Self::IterativeDeepening(Some(search), _) => {
                ProofSnapshot { search: search.create_snapshot(), ..ProofSnapshot::default() }
            }
            Self::IterativeDeepening(None, snapshot) => snapshot.clone().unwrap_or_default(),
            Self::Named(_) | Self::Anytime(_) => ProofSnapshot::default(),
        }
    }

    /// Searches until a solution is found, or the total number of expansions reaches `pause_at`.
    pub fn advance(
        &mut self,
        context: &mut SolveContext,
        pause_at: u64,
    ) -> Result<Option<Solution>, SolveError> {
        let result = match self {
            Self::Anytime(solver) => {
                let moves = solver.run(context).map_err(|status| context.create_error(status))?;
                return context.create_solution(moves).map(Some);
            }
            Self::Optimal(solver) => solver.advance(context, None, pause_at),
            Self::Named(search) => {
                let search = match search {
                    Some(search) => search,
                    None => search.insert(start_named_search(context)?),
                };
                advance_until(context, &mut **search, pause_at)
            }
            Self::IterativeDeepening(search, snapshot) => {
                let search = match search {
                    Some(search) => search,
                    None => {
                        search.insert(start_named_iterative_deepening(context, snapshot.clone())?)
                    }
                };
                advance_until(context, &mut **search, pause_at)
            }
        };
        match result {
            Ok(Some(path)) => {
                let moves: MoveSequence = path.into_iter().map(Move::from_action).collect();
                context.create_solution(Arc::new(moves)).map(Some)
            }
            Ok(None) if context.budget.is_aborted() => {
                Err(context.create_error(Status::Interrupted))
            }
            Ok(None) => {
                context.summarize();
                Ok(None)
            }
            Err(status) => Err(context.create_error(status)),
        }
    }

    /// Searches until a solution is found or a limit is reached.
    pub fn run(&mut self, context: &mut SolveContext) -> Result<Solution, SolveError> {
        loop {
            if let Some(solution) = self.advance(context, u64::MAX)? {
                return Ok(solution);
            }
        }
    }

    fn get_search(&self) -> Option<&dyn TileSearch> {
        match self {
            Self::Named(search) => search.as_deref(),
            Self::IterativeDeepening(search, _) => search.as_deref().map(|search| search as _),
            Self::Optimal(solver) => solver.search(),
            Self::Anytime(_) => None,
        }
    }
}

fn start_named_search(context: &mut SolveContext) -> Result<Box<dyn TileSearch>, SolveError> {
    let puzzle @ Puzzle { start, goal, .. } = context.puzzle;
    let is_learned_beam = puzzle.algorithm == Algorithm::Beam
        && matches!(puzzle.criterion(), Criterion::Learned)
        && goal.shape().cells() <= learned::MAX_CELLS;
    let (search, instance) = if is_learned_beam {
        let beam = LearnedBeamSearch { start, goal, max_depth: puzzle.compute_max_beam_depth() };
        (beam.start_resumable(puzzle.width), None)
    } else {
        let instance = context.load_heuristic()?;
        (start_search(puzzle, &instance), Some(instance))
    };
    instance.into_iter().for_each(|instance| context.totals.set_heuristic(instance));
    context.register_search(&*search);
    Ok(search)
}

fn start_named_iterative_deepening(
    context: &mut SolveContext,
    snapshot: Option<ProofSnapshot>,
) -> Result<Box<dyn IdaStarTileSearch>, SolveError> {
    let (puzzle, instance) = (context.puzzle, context.load_heuristic()?);
    let restored_bound = snapshot.as_ref().map_or(0, |snapshot| snapshot.search.lower_bound);
    let mut search =
        start_iterative_deepening(puzzle, &instance, puzzle.lower_bound.max(restored_bound));
    if let Some(snapshot) = snapshot {
        search.restore_snapshot(snapshot.into_direction(false), true);
    }
    context.totals.set_heuristic(instance);
    context.register_search(&*search);
    Ok(search)
}

/// Advances `search` past the pauses that it makes before `pause_at`.
fn advance_until(
    context: &mut SolveContext,
    search: &mut dyn TileSearch,
    pause_at: u64,
) -> StepResult {
    loop {
        let result = context.advance_search(search, pause_at);
        if result != Ok(None) || context.totals.stats.expanded >= pause_at {
            return result;
        }
    }
}

/// Starts the clock of `puzzle`'s limits, and calls `run` with the context of that call.
pub(super) fn run_in_context<T>(
    puzzle: &Puzzle,
    totals: &mut SearchTotals,
    observer: &dyn Observer<State>,
    run: impl FnOnce(&mut SolveContext) -> T,
) -> T {
    let on_progress = |progress| observer.on_progress(progress);
    let budget = Budget::start(&puzzle.limits).with_progress(&on_progress, totals.to_progress());
    run(&mut SolveContext::new(puzzle, &budget, observer, totals))
}

impl SolveSession {
    /// Creates a session without searching. Fails if `puzzle` has invalid parameters or no solution.
    pub fn new(puzzle: Puzzle) -> Result<Self, SolveError> {
        Ok(Self { solver: Solver::new(&puzzle)?, totals: SearchTotals::new(&puzzle), puzzle })
    }

    /// The puzzle being solved.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// Replaces the limits of later calls.
    pub fn set_limits(&mut self, limits: Limits) {
        self.puzzle.limits = limits;
    }

    /// Expands the next batch of nodes, which early in a search is one node. See [`advance`](Self::advance).
    pub fn step(&mut self, observer: &dyn Observer<State>) -> Result<Option<Solution>, SolveError> {
        self.advance(1, observer)
    }

    /// Expands at least `expansion_count` more nodes, and returns `None` unless it finds a solution.
    ///
    /// The anytime search of `auto` above 16 cells ignores `expansion_count`: each call runs until
    /// the time limit, and returns the best solution of all calls.
    pub fn advance(
        &mut self,
        expansion_count: u64,
        observer: &dyn Observer<State>,
    ) -> Result<Option<Solution>, SolveError> {
        let Self { puzzle, totals, solver } = self;
        let pause_at = totals.stats.expanded.saturating_add(expansion_count);
        run_in_context(puzzle, totals, observer, |context| solver.advance(context, pause_at))
    }

    /// Searches until a solution is found or a limit is reached.
    pub fn run(&mut self, observer: &dyn Observer<State>) -> Result<Solution, SolveError> {
        let Self { puzzle, totals, solver } = self;
        run_in_context(puzzle, totals, observer, |context| solver.run(context))
    }

    /// Returns the lower bound and the counts of all calls so far.
    pub fn summarize(&self) -> SearchSummary {
        self.totals.to_summary()
    }

    /// Returns up to `max_count` nodes of the frontier, starting with the next to be expanded. It is
    /// empty before the first call that searches, and for an anytime search.
    pub fn peek_frontier(&self, max_count: usize) -> Vec<FrontierNode<State>> {
        self.solver.get_search().map_or_default(|search| search.peek_frontier(max_count))
    }

    /// Returns the entry of `state`, if it has been reached by an algorithm that has a closed list.
    pub fn probe_closed_list(&self, state: &State) -> Option<ReachedNode> {
        self.solver
            .get_search()
            .filter(|_| state.can_reach(&self.puzzle.goal))?
            .probe_closed_list(state)
    }
}

impl Puzzle {
    /// Searches for a solution.
    pub fn solve(&self) -> Result<Solution, SolveError> {
        self.solve_observed(&())
    }

    /// Searches for a solution, and reports the search's events to `observer`.
    pub fn solve_observed(&self, observer: &dyn Observer<State>) -> Result<Solution, SolveError> {
        let mut solver = Solver::new(self)?;
        run_in_context(self, &mut SearchTotals::new(self), observer, |context| solver.run(context))
    }

    /// Returns the heuristic value of the start, in moves. It is NaN if the criterion needs pattern
    /// databases and they are unavailable.
    pub fn estimate(&self) -> f64 {
        let instance = run_in_context(self, &mut SearchTotals::new(self), &(), |context| {
            context.load_heuristic()
        });
        instance.map_or(f64::NAN, |instance| instance.evaluate(&self.start, &self.goal))
    }
}

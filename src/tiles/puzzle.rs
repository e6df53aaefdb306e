//! A board to solve, and the options of its search.

use std::time::Duration;

use super::heuristics::compute_manhattan_distance;
use super::{Criterion, Goal, GoalMismatch, SolveError, State, Tables, Tier};
use crate::search::{Algorithm, Cores, Limits, validate_weight, validate_width};

/// A start, a goal and the options of the search between them.
///
/// No builder method panics: an invalid value is an error of [`solve`](Self::solve).
///
/// ```
/// use tilestar::{Criterion, Goal, Puzzle};
///
/// let puzzle = Puzzle::new("1 2 3/8 4 0/7 6 5".parse()?, Criterion::Manhattan);
/// let solution = puzzle.with_goal(Goal::Snail)?.solve()?;
/// assert_eq!(solution.tiles().collect::<Vec<_>>(), [4]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(super) start: State,
    pub(super) goal: State,
    pub(super) criterion: Criterion,
    pub(super) algorithm: Algorithm,
    pub(super) weight: f64,
    pub(super) width: usize,
    pub(super) optimal_only: bool,
    pub(super) lower_bound: u64,
    pub(super) limits: Limits,
    pub(super) cores: Cores,
    pub(super) tables: Tables,
    pub(super) tier: Option<Tier>,
}

impl Puzzle {
    /// The default width of beam search.
    pub const DEFAULT_BEAM_WIDTH: usize = 1000;

    /// Creates a puzzle for A* with `criterion`, on one thread, from `start` to the standard goal.
    pub fn new(start: State, criterion: Criterion) -> Self {
        Self {
            goal: Goal::standard(start.shape()),
            start,
            criterion,
            algorithm: Algorithm::AStar,
            weight: 1.0,
            width: Self::DEFAULT_BEAM_WIDTH,
            optimal_only: false,
            lower_bound: 0,
            limits: Limits::default(),
            cores: Cores::default(),
            tables: Tables::process_wide(),
            tier: None,
        }
    }

    /// Creates a puzzle for [`Algorithm::Auto`]. Up to 16 cells its solution is optimal. On a larger
    /// board it is improved until it is proven optimal or the time limit (by default, a second) ends.
    pub fn auto(start: State) -> Self {
        Self::new(start, Criterion::LinearConflict).with_algorithm(Algorithm::Auto)
    }

    /// Sets the goal: a named [`Goal`], or any [`State`] of the start's shape.
    pub fn with_goal(self, goal: impl Into<Goal>) -> Result<Self, GoalMismatch> {
        Ok(Self { goal: goal.into().board(self.start.shape())?, ..self })
    }

    /// Sets the algorithm. An [uninformed](Algorithm::is_uninformed) one ignores the criterion.
    pub fn with_algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Orders A* by `g + weight * h`, for a `weight` from 1 to [`MAX_WEIGHT`](crate::search::MAX_WEIGHT).
    /// With a consistent criterion, the solution is at most `weight` times the optimal length.
    pub fn with_weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// Sets the number of nodes that [`Algorithm::Beam`] keeps at each depth, from 1 to
    /// [`MAX_BEAM_WIDTH`](crate::search::MAX_BEAM_WIDTH).
    pub fn with_width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    /// Makes [`Algorithm::Auto`] return only a proven optimal solution, on a board of any size.
    pub fn optimal_only(self) -> Self {
        Self { optimal_only: true, ..self }
    }

    /// Starts from a known `lower_bound` on the solution length, such as one that an earlier search
    /// proved. Iterative deepening skips the thresholds below it. The bound is trusted, so a solution
    /// of that length counts as optimal.
    pub fn with_lower_bound(self, lower_bound: u64) -> Self {
        Self { lower_bound, ..self }
    }

    /// Replaces all limits.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets the time limit.
    pub fn with_time_limit(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Sets the memory limit.
    pub fn with_memory_limit(mut self, bytes: u64) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// Takes pattern databases from `tables` instead of [`Tables::process_wide`].
    pub fn with_tables(self, tables: Tables) -> Self {
        Self { tables, ..self }
    }

    /// Fixes the tier of the pattern databases, so that counts do not depend on earlier searches.
    pub fn with_tier(self, tier: Tier) -> Self {
        Self { tier: Some(tier), ..self }
    }

    /// Sets the threads that iterative deepening and pattern database builds may use.
    pub fn with_cores(self, cores: Cores) -> Self {
        Self { cores, ..self }
    }

    /// The board to solve.
    pub fn start(&self) -> &State {
        &self.start
    }

    /// The board to reach.
    pub fn goal(&self) -> &State {
        &self.goal
    }

    /// The requested algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The criterion that the algorithm uses.
    pub fn criterion(&self) -> &Criterion {
        match self.algorithm {
            Algorithm::Auto if self.goal.shape().has_tables() => &Criterion::Pdb,
            Algorithm::Auto => &Criterion::LinearConflict,
            algorithm if algorithm.is_uninformed() => &Criterion::Uniform,
            _ => &self.criterion,
        }
    }

    /// Returns whether `state` is the goal.
    pub fn is_goal(&self, state: &State) -> bool {
        *state == self.goal
    }

    /// Returns whether the start can reach the goal. This requires no search.
    pub fn is_solvable(&self) -> bool {
        self.start.can_reach(&self.goal)
    }

    /// Returns the start and the goal, exchanged if `is_reversed`.
    pub(super) fn get_endpoints(&self, is_reversed: bool) -> (&State, &State) {
        if is_reversed { (&self.goal, &self.start) } else { (&self.start, &self.goal) }
    }

    /// Fails if a parameter is out of range, or the algorithm does not solve boards.
    pub(super) fn validate(&self) -> Result<(), SolveError> {
        validate_weight(self.weight).and(validate_width(self.width))?;
        match self.algorithm {
            Algorithm::Jps => Err(SolveError::UnsupportedAlgorithm(self.algorithm)),
            _ => Ok(()),
        }
    }

    /// Returns the depth limit of beam search, which exceeds the solution length of row and column
    /// reduction.
    pub(super) fn compute_max_beam_depth(&self) -> u32 {
        const MOVES_PER_UNIT_DISTANCE: u64 = 8;
        const MOVES_PER_CELL: u64 = 20;
        let depth = MOVES_PER_UNIT_DISTANCE * compute_manhattan_distance(&self.start, &self.goal)
            + MOVES_PER_CELL * self.goal.tiles().len() as u64;
        depth.min(u32::MAX.into()) as u32
    }
}

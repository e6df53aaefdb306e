//! The state that the searches of one puzzle share: limits, observer, pattern databases and totals.

use std::sync::Arc;
use std::time::Duration;

use super::dispatch::HeuristicInstance;
use super::tile_search::TileSearch;
use crate::search::{
    Algorithm, Budget, Domain, Observer, Progress, SearchSummary, Stats, Status, StepResult,
};
use crate::tiles::domain::TileDomain;
use crate::tiles::heuristics::{TileDistance, compute_manhattan_distance};
use crate::tiles::move_sequence::MoveSequence;
use crate::tiles::pdb::{PatternPool, PdbLoadContext, PdbTierSet, compute_pdb_allowance};
use crate::tiles::{Criterion, Puzzle, Solution, SolveError, State, Tier};

/// The combined results of all searches that have run on one puzzle.
pub(in crate::tiles) struct SearchTotals {
    pub algorithm: Algorithm,
    /// The name of the heuristic of the latest search.
    pub heuristic: &'static str,
    /// The heuristic of the latest search, unless that was a catalog or the learned score.
    pub heuristic_instance: Option<HeuristicInstance>,
    /// A proven lower bound on the solution length.
    pub lower_bound: u64,
    /// Its `seconds` covers the calls that have returned.
    pub stats: Stats,
    /// The size of the pattern databases that count against the memory limit.
    pdb_bytes: u64,
    /// The Manhattan distance, which is a lower bound and has the parity of every solution.
    manhattan_distance: u64,
}

impl SearchTotals {
    pub fn new(puzzle: &Puzzle) -> Self {
        let criterion = puzzle.criterion();
        let manhattan_distance = compute_manhattan_distance(&puzzle.start, &puzzle.goal);
        let mut totals = Self {
            algorithm: if puzzle.algorithm == Algorithm::Auto {
                Algorithm::IdaStar
            } else {
                puzzle.algorithm
            },
            heuristic: criterion.name(),
            heuristic_instance: None,
            lower_bound: if criterion.is_admissible() { manhattan_distance } else { 0 },
            stats: Stats::default(),
            pdb_bytes: 0,
            manhattan_distance,
        };
        totals.raise_lower_bound(puzzle.lower_bound);
        totals
    }

    /// Raises the lower bound to `lower_bound`, rounded up to the parity of the solution length.
    pub fn raise_lower_bound(&mut self, lower_bound: u64) {
        const { assert!(TileDomain::<u64>::COST_MODEL.has_parity(), "bound rounding requires parity") }
        if lower_bound > self.lower_bound {
            self.lower_bound =
                lower_bound.saturating_add((lower_bound ^ self.manhattan_distance) & 1);
        }
    }

    pub(super) fn set_heuristic(&mut self, instance: HeuristicInstance) {
        (self.heuristic, self.heuristic_instance) = (instance.name(), Some(instance));
    }

    pub(super) fn set_catalog_heuristic(&mut self) {
        (self.heuristic, self.heuristic_instance) = (Criterion::Pdb.name(), None);
    }

    pub fn to_summary(&self) -> SearchSummary {
        let Self { algorithm, heuristic, lower_bound, stats, .. } = *self;
        let lower_bound = lower_bound as f64;
        SearchSummary { algorithm, heuristic, lower_bound, interrupted: false, visits: None, stats }
    }

    pub(super) fn to_progress(&self) -> Progress {
        Progress { lower_bound: self.lower_bound, expanded: self.stats.expanded }
    }
}

/// The inputs and the totals of one call that searches.
pub(in crate::tiles) struct SolveContext<'a> {
    pub puzzle: &'a Puzzle,
    pub budget: &'a Budget<'a>,
    pub totals: &'a mut SearchTotals,
    /// Whether an anytime search was interrupted after it had found a solution.
    pub is_interrupted: bool,
    observer: &'a dyn Observer<State>,
    /// The part of this call's elapsed time that must not be added to the totals: the time to load
    /// and build pattern databases, and the time that has been added already.
    excluded_time: Duration,
}

impl<'a> SolveContext<'a> {
    pub fn new(
        puzzle: &'a Puzzle,
        budget: &'a Budget<'a>,
        observer: &'a dyn Observer<State>,
        totals: &'a mut SearchTotals,
    ) -> Self {
        budget.set_pdb_bytes(totals.pdb_bytes);
        Self {
            puzzle,
            budget,
            totals,
            is_interrupted: false,
            observer,
            excluded_time: Duration::ZERO,
        }
    }

    /// Returns the heuristic of the puzzle's criterion, loading or building its pattern databases.
    pub fn load_heuristic(&mut self) -> Result<HeuristicInstance, SolveError> {
        let Puzzle { goal, tables, tier, .. } = self.puzzle;
        Ok(match self.puzzle.criterion() {
            Criterion::Uniform => HeuristicInstance::TileDistance(TileDistance::Zero),
            Criterion::Misplaced => HeuristicInstance::TileDistance(TileDistance::Misplaced),
            Criterion::Manhattan | Criterion::Learned => {
                HeuristicInstance::TileDistance(TileDistance::Manhattan)
            }
            Criterion::Euclidean => HeuristicInstance::TileDistance(TileDistance::Euclidean),
            Criterion::LinearConflict => HeuristicInstance::LinearConflict,
            Criterion::Custom(criterion) => HeuristicInstance::Custom(criterion.clone()),
            Criterion::Pdb => {
                let tier_set =
                    tables.get_tier_set(goal).map_err(|_| SolveError::NoTables(goal.shape()))?;
                let tier = tier.unwrap_or(Tier::default_for_shape(goal.shape())).without_pool();
                self.load_tier(&tier_set, tier, false)
                    .map_err(|status| self.create_error(status))?
            }
        })
    }

    /// Loads or builds `tier`. If `is_optional`, fails with [`Status::GaveUp`] instead of starting
    /// a build that is expected to exceed the time limit.
    pub(super) fn load_tier(
        &mut self,
        tier_set: &PdbTierSet,
        tier: Tier,
        is_optional: bool,
    ) -> Result<HeuristicInstance, Status> {
        let goal = &self.puzzle.goal;
        let mapping = self
            .load_untimed(is_optional, |context| tier_set.get_goal_mapping(goal, tier, context))?;
        self.record_pdb_bytes(mapping.resident_bytes());
        Ok(HeuristicInstance::Pdb(mapping))
    }

    /// As [`load_tier`](Self::load_tier), for a tier that is a pool.
    pub(super) fn load_pool(
        &mut self,
        tier_set: &PdbTierSet,
        tier: Tier,
        is_optional: bool,
    ) -> Result<Arc<PatternPool>, Status> {
        let pool = self.load_untimed(is_optional, |context| tier_set.get_pool(tier, context))?;
        self.record_pdb_bytes(pool.resident_bytes());
        Ok(pool)
    }

    /// Calls `load`, and excludes its duration from the search time.
    fn load_untimed<T>(&mut self, is_optional: bool, load: impl FnOnce(PdbLoadContext) -> T) -> T {
        let Self { puzzle: Puzzle { tables, cores, .. }, budget, observer, .. } = *self;
        let (max_bytes, start_time) = (self.get_pdb_memory_limit(), budget.elapsed());
        let result =
            load(PdbLoadContext { tables, cores, budget, observer, is_optional, max_bytes });
        self.excluded_time += budget.elapsed() - start_time;
        result
    }

    fn record_pdb_bytes(&mut self, bytes: u64) {
        if self.get_pdb_memory_limit().is_some() {
            self.totals.pdb_bytes = bytes;
            self.budget.set_pdb_bytes(bytes);
        }
    }

    pub(super) fn is_traced(&self) -> bool {
        self.observer.is_tracing_enabled()
    }

    /// Returns the memory that the pattern databases may take, if `auto` selects them under a limit.
    pub(super) fn get_pdb_memory_limit(&self) -> Option<u64> {
        let Puzzle { algorithm, tier, limits, .. } = self.puzzle;
        let is_automatic = *algorithm == Algorithm::Auto && tier.is_none();
        limits.memory.filter(|_| is_automatic).map(compute_pdb_allowance)
    }

    /// Adds the initial counts and bound of a `search` that has just been started to the totals.
    pub(super) fn register_search(&mut self, search: &dyn TileSearch) {
        self.record_progress(search, Stats::default());
    }

    /// Advances `search` until it pauses, or the total number of expansions reaches `pause_at`.
    pub(super) fn advance_search(
        &mut self,
        search: &mut dyn TileSearch,
        pause_at: u64,
    ) -> StepResult {
        let previous = search.stats();
        let remaining_count = pause_at.saturating_sub(self.totals.stats.expanded);
        let result = search.advance(
            self.budget,
            self.observer,
            previous.expanded.saturating_add(remaining_count),
        );
        self.record_progress(search, previous);
        result
    }

    /// Adds the increase of `search`'s counts over `previous`, and its bound, to the totals.
    fn record_progress(&mut self, search: &dyn TileSearch, previous: Stats) {
        let current = search.stats();
        self.totals.stats.merge_sequential(&Stats {
            expanded: current.expanded - previous.expanded,
            generated: current.generated - previous.generated,
            enqueued: current.enqueued - previous.enqueued,
            ..current
        });
        if self.puzzle.criterion().is_admissible() {
            self.totals.raise_lower_bound(search.lower_bound());
        }
    }

    /// Adds this call's search time so far to the totals, and returns them.
    pub(super) fn summarize(&mut self) -> SearchSummary {
        let elapsed = self.budget.elapsed();
        let excluded_time = std::mem::replace(&mut self.excluded_time, elapsed);
        self.totals.stats.seconds += elapsed.saturating_sub(excluded_time).as_secs_f64();
        SearchSummary { interrupted: self.is_interrupted, ..self.totals.to_summary() }
    }

    /// Creates the error of a search that ended with `status`.
    pub fn create_error(&mut self, status: Status) -> SolveError {
        let summary = self.summarize();
        self.budget
            .observer_error()
            .map_or_else(|| SolveError::from_status(status, summary), SolveError::Observer)
    }

    /// Creates the solution that consists of `moves`, unless the observer has failed the search.
    pub(super) fn create_solution(
        &mut self,
        moves: Arc<MoveSequence>,
    ) -> Result<Solution, SolveError> {
        // A shorter solution disproves a bound that the caller supplied, or that came from a
        // custom heuristic that was declared admissible.
        if (moves.len() as u64) < self.totals.lower_bound {
            self.totals.lower_bound = self.totals.manhattan_distance;
        }
        let summary = self.summarize();
        match self.budget.observer_error() {
            Some(error) => Err(SolveError::Observer(error)),
            None => {
                Ok(Solution::verify_moves(&self.puzzle.start, &self.puzzle.goal, moves, summary))
            }
        }
    }
}

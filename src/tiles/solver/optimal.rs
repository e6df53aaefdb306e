//! The optimal search of `auto`: IDA* that switches to larger pattern databases once the estimated
//! saving in search time exceeds the time to load or build them.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::context::SolveContext;
use super::dispatch::HeuristicInstance;
use super::tile_search::{IdaStarTileSearch, TileSearch};
use super::tuned_ida_star::{start_catalog_search, start_tuned_search};
use crate::search::ida_star::IdaStarSnapshot;
use crate::search::{Action, Domain, Status, StepResult};
use crate::tiles::domain::TileDomain;
use crate::tiles::pdb::{CatalogHeuristic, CatalogSelection, PatternPool, PdbTierSet};
use crate::tiles::{Puzzle, Tier};

/// The approximate time of one expansion.
const EXPANSION_NANOS: u64 = 30;
/// The approximate time of one expansion on a 24-puzzle with the large tier or a pool.
const POOL_EXPANSION_NANOS: u64 = 80;
/// Pseudo-count added to the instance count when averaging search time. It damps the estimate early
/// in a batch.
const PRIOR_INSTANCE_COUNT: u64 = 4;
/// The minimum expected size of an iteration before which the catalog is selected by sampling.
const MIN_SAMPLED_ITERATION_SIZE: u64 = 1_000_000;
/// The approximate factor by which a larger tier shrinks an iteration.
const UPGRADE_SIZE_DIVISOR: u64 = 4;

/// The state of the optimal search.
#[derive(Default)]
pub(super) struct OptimalSolver {
    search: Option<Box<dyn IdaStarTileSearch>>,
    /// Whether the search runs in the time slices of an anytime search.
    is_anytime: bool,
    /// Whether `search` runs from the goal to the start.
    is_reversed: bool,
    /// `None` until the first call, and if the tier cannot change.
    tier_set: Option<Arc<PdbTierSet>>,
    /// The tier that `search` uses, or `None` for linear conflict.
    current_tier: Option<Tier>,
    /// The smallest tier that did not fit in memory.
    oversized_tier: Option<Tier>,
    /// The databases of `current_tier`, if that is a pool.
    pool: Option<Arc<PatternPool>>,
    /// The threshold for which the catalog was last selected by sampling.
    selected_threshold: Option<u32>,
    /// The progress that the first search continues from.
    initial_snapshot: Option<ProofSnapshot>,
}

/// The progress of an optimal search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ProofSnapshot {
    pub tier: Option<Tier>,
    /// Whether the paths in `search` lead from the goal.
    pub is_reversed: bool,
    pub search: IdaStarSnapshot,
}

impl ProofSnapshot {
    /// Converts the snapshot for a search in the given direction. A partial iteration in the other
    /// direction is dropped.
    pub fn into_direction(self, is_reversed: bool) -> IdaStarSnapshot {
        if is_reversed == self.is_reversed {
            return self.search;
        }
        let incumbent = self.search.incumbent.as_deref().map(reverse_path);
        IdaStarSnapshot { incumbent, partial_iteration: None, ..self.search }
    }
}

impl OptimalSolver {
    /// Creates a solver that runs in the time slices of an anytime search.
    pub fn for_anytime_search() -> Self {
        Self { is_anytime: true, ..Self::default() }
    }

    /// Creates a solver that continues from `snapshot`, and whose own snapshots include partial iterations.
    #[cfg(feature = "cache")]
    pub fn from_snapshot(snapshot: ProofSnapshot) -> Self {
        Self { initial_snapshot: Some(snapshot), ..Self::default() }
    }

    pub fn search(&self) -> Option<&dyn TileSearch> {
        self.search.as_deref().map(|search| search as &dyn TileSearch)
    }

    pub fn create_snapshot(&self) -> ProofSnapshot {
        match &self.search {
            Some(search) => ProofSnapshot {
                tier: self.current_tier,
                is_reversed: self.is_reversed,
                search: search.create_snapshot(),
            },
            None => self.initial_snapshot.clone().unwrap_or_default(),
        }
    }

    /// Searches for an optimal solution until the total number of expansions reaches `pause_at`. An
    /// anytime search passes its best solution as `incumbent`.
    pub fn advance(
        &mut self,
        context: &mut SolveContext,
        incumbent: Option<&[Action]>,
        pause_at: u64,
    ) -> StepResult {
        if self.search.is_none() {
            self.start_first_search(context)?;
        }
        loop {
            if let Some(tier) = self.select_tier_upgrade(context) {
                self.switch_to_tier(context, tier, true)?;
                continue;
            }
            self.update_incumbent(incumbent);
            self.select_catalog(context)?;
            let Some(search) = self.search.as_deref_mut() else { return Ok(None) };
            let previous_count = context.totals.stats.expanded;
            let result = context.advance_search(search, pause_at);
            if let Some(tier_set) = &self.tier_set {
                tier_set
                    .expansion_count
                    .fetch_add(context.totals.stats.expanded - previous_count, Relaxed);
            }
            match result? {
                Some(path) if self.is_reversed => return Ok(Some(reverse_path(&path))),
                None if context.totals.stats.expanded < pause_at => {}
                path => return Ok(path),
            }
        }
    }

    fn update_incumbent(&mut self, incumbent: Option<&[Action]>) {
        match (&mut self.search, incumbent) {
            (Some(search), Some(path)) if self.is_reversed => {
                search.update_incumbent(&reverse_path(path))
            }
            (Some(search), Some(path)) => search.update_incumbent(path),
            _ => {}
        }
    }

    fn start_first_search(&mut self, context: &mut SolveContext) -> Result<(), Status> {
        let Puzzle { goal, tables, tier, .. } = context.puzzle;
        if let Ok(tier_set) = tables.get_tier_set(goal) {
            self.tier_set = Some(tier_set.clone());
            // An anytime search loads even a fixed tier through `select_tier_upgrade`, which checks
            // that the load time fits the current time slice.
            if let (Some(tier), false) = (tier, self.is_anytime) {
                self.switch_to_tier(context, tier.canonical(goal.shape()), false)?;
                self.tier_set = None;
                return Ok(());
            }
            tier_set.started_count.fetch_add(1, Relaxed);
            let _ =
                tier_set.pending_count.try_update(Relaxed, Relaxed, |count| count.checked_sub(1));
            let previous_tier = self.initial_snapshot.as_ref().and_then(|snapshot| snapshot.tier);
            let is_usable = |&tier: &Tier| {
                (tier_set.is_loaded(tier) || Some(tier) == previous_tier)
                    && can_use_tier(context, &tier_set, tier)
            };
            if let Some(tier) = tier_set.iterate_tiers().find(is_usable) {
                self.switch_to_tier(context, tier, true)?;
            }
        }
        if self.search.is_none() {
            self.restart_with_heuristic(context, HeuristicInstance::LinearConflict);
        }
        Ok(())
    }

    /// Returns the largest tier that is expected to save more time than it takes to load.
    fn select_tier_upgrade(&self, context: &SolveContext) -> Option<Tier> {
        let (tier_set, search) = self.tier_set.as_deref().zip(self.search.as_deref())?;
        // An anytime search may also upgrade within an iteration, since its current time slice may
        // fit a load that the previous one did not.
        if search.is_in_iteration() && !self.is_anytime {
            return None;
        }
        let saved_expansions =
            estimate_saved_expansions(tier_set, search.get_planned_iteration()?.1);
        let is_candidate = |&tier: &Tier| {
            Some(tier) > self.current_tier
                && self.oversized_tier.is_none_or(|oversized| tier < oversized)
        };
        tier_set.iterate_tiers().filter(is_candidate).find(|&tier| {
            let expansion_nanos = if tier.is_pool() && self.current_tier >= Some(Tier::Large) {
                POOL_EXPANSION_NANOS
            } else {
                EXPANSION_NANOS
            };
            let load_time = tier_set.estimate_load_time(tier, &context.puzzle.tables);
            load_time <= Duration::from_nanos(saved_expansions.saturating_mul(expansion_nanos))
                && context.budget.get_remaining_time().is_none_or(|time| load_time < time)
                && can_use_tier(context, tier_set, tier)
        })
    }

    /// Restarts the search with `tier`. If `is_optional` and the tier cannot be loaded, the current
    /// search continues.
    fn switch_to_tier(
        &mut self,
        context: &mut SolveContext,
        tier: Tier,
        is_optional: bool,
    ) -> Result<(), Status> {
        let Some(tier_set) = self.tier_set.clone() else { return Ok(()) };
        let result = match tier.is_pool() {
            true => context
                .load_pool(&tier_set, tier, is_optional)
                .map(|pool| self.restart_with_pool(context, pool)),
            false => context
                .load_tier(&tier_set, tier, is_optional)
                .map(|instance| self.restart_with_heuristic(context, instance)),
        };
        match result {
            Ok(()) => self.current_tier = Some(tier),
            Err(Status::MemoryLimit) if is_optional => self.oversized_tier = Some(tier),
            // The cache file was unusable, so the load time is now estimated as that of a build.
            Err(Status::GaveUp) if is_optional => {}
            Err(status) => return Err(status),
        }
        Ok(())
    }

    fn restart_with_heuristic(&mut self, context: &mut SolveContext, instance: HeuristicInstance) {
        let search = start_tuned_search(
            context.puzzle,
            &instance,
            context.totals.lower_bound,
            self.is_anytime,
        );
        self.replace_search(context, search, false, None);
        context.totals.set_heuristic(instance);
    }

    /// Restarts the search with a catalog from `pool`, selected without sampling. It keeps the
    /// direction of the current search or of the restored snapshot.
    fn restart_with_pool(&mut self, context: &mut SolveContext, pool: Arc<PatternPool>) {
        let snapshot = self.create_snapshot();
        let (start, goal) = context.puzzle.get_endpoints(snapshot.is_reversed);
        let heuristic = CatalogSelection::select_by_start_value(&pool, start, goal);
        let iteration_size = snapshot.search.iteration_size
            / if self.search.is_some() { UPGRADE_SIZE_DIVISOR } else { 1 };
        self.restart_with_catalog(context, heuristic, snapshot.is_reversed, iteration_size);
        (self.pool, self.selected_threshold) = (Some(pool), None);
    }

    /// Before a large iteration with a pool, selects the catalog and the direction for its threshold.
    fn select_catalog(&mut self, context: &mut SolveContext) -> Result<(), Status> {
        let Some((pool, search)) = self.pool.as_ref().zip(self.search.as_deref()) else {
            return Ok(());
        };
        let Some((threshold, size)) = search.get_planned_iteration() else { return Ok(()) };
        if search.is_in_iteration()
            || size < MIN_SAMPLED_ITERATION_SIZE
            || self.selected_threshold == Some(threshold)
        {
            return Ok(());
        }
        // Restored progress fixes the direction, and a trace should show boards of the actual puzzle.
        let is_reversible =
            search.create_snapshot().partial_iteration.is_none() && !context.is_traced();
        let endpoints = context.puzzle.get_endpoints(self.is_reversed);
        // An interrupted selection is not repeated: under short time limits it would never finish.
        self.selected_threshold = Some(threshold);
        let selection =
            CatalogSelection::new(pool, endpoints, (threshold, is_reversible), context.budget)?;
        let is_reversed = self.is_reversed != selection.is_reversed;
        self.restart_with_catalog(
            context,
            selection.heuristic,
            is_reversed,
            selection.iteration_size,
        );
        Ok(())
    }

    fn restart_with_catalog(
        &mut self,
        context: &mut SolveContext,
        heuristic: CatalogHeuristic,
        is_reversed: bool,
        iteration_size: u64,
    ) {
        let search = start_catalog_search(
            context.puzzle,
            heuristic,
            is_reversed,
            context.totals.lower_bound,
            self.is_anytime,
        );
        self.replace_search(context, search, is_reversed, Some(iteration_size));
        context.totals.set_catalog_heuristic();
    }

    /// Replaces the current search with `search`, and transfers the progress so far to it.
    /// `iteration_size` is the expected size of its first iteration, if that is known.
    fn replace_search(
        &mut self,
        context: &mut SolveContext,
        mut search: Box<dyn IdaStarTileSearch>,
        is_reversed: bool,
        iteration_size: Option<u64>,
    ) {
        if self.search.is_some() || self.initial_snapshot.is_some() {
            let mut snapshot = self.create_snapshot().into_direction(is_reversed);
            if self.search.is_some() {
                // The size was estimated for the previous heuristic. 0 means unknown.
                snapshot.iteration_size = 0;
            }
            search.restore_snapshot(snapshot, self.initial_snapshot.is_some());
        }
        iteration_size.inspect(|&size| search.set_iteration_size(size));
        context.register_search(&*search);
        (self.search, self.is_reversed) = (Some(search), is_reversed);
    }
}

/// Returns the actions that lead back from the end of `path` to its start.
fn reverse_path(path: &[Action]) -> Vec<Action> {
    path.iter().rev().map(|&action| TileDomain::<u64>::inverse(action)).collect()
}

/// Returns whether the puzzle's options and memory limit allow `tier`.
fn can_use_tier(context: &SolveContext, tier_set: &PdbTierSet, tier: Tier) -> bool {
    let Puzzle { goal, tables, tier: fixed_tier, .. } = context.puzzle;
    fixed_tier.is_none_or(|fixed_tier| fixed_tier.canonical(goal.shape()) == tier)
        && context.get_pdb_memory_limit().is_none_or(|bytes| tier_set.can_fit(tier, tables, bytes))
}

/// Estimates the expansions that a larger tier would save: all since the last tier was loaded,
/// plus `iteration_size`, plus the mean per started instance for each pending instance.
fn estimate_saved_expansions(tier_set: &PdbTierSet, iteration_size: u64) -> u64 {
    let count = tier_set.expansion_count.load(Relaxed) + iteration_size;
    let mean_count =
        count as f64 / (tier_set.started_count.load(Relaxed) + PRIOR_INSTANCE_COUNT) as f64;
    count.saturating_add((mean_count * tier_set.pending_count.load(Relaxed) as f64) as u64)
}

//! Iterative-deepening A* (Korf, 1985). With a heuristic of 0 it is iterative-deepening depth-first
//! search.
//!
//! | type | responsibility |
//! |---|---|
//! | [`IdaStar`] | the sequence of thresholds, the lower bound and the incumbent |
//! | [`IdaStarConfig`] | the optional techniques |
//! | `Iteration` | one threshold: the beam lookahead, and the choice of one thread or several |
//! | `DepthFirstSearch` | the cost-bounded search of one thread |
//! | `ParallelIteration` | the distribution of subtrees among threads |
//! | [`SubtreeScanner`] | an optional specialized inner loop |
//! | [`IdaStarSnapshot`] | the progress so far, for a checkpoint or another heuristic |
//! | `FringeSearch` | iterations on a tree that stays in memory |

mod config;
mod depth_first;
mod fringe;
mod iteration;
mod parallel;
mod size_estimator;
mod snapshot;
mod subtree_scanner;

use std::ops::ControlFlow;
use std::sync::OnceLock;

pub(crate) use config::{BeamLookahead, IdaStarConfig};
use depth_first::DepthFirstSearch;
pub(crate) use depth_first::SolutionCallback;
use fringe::FringeSearch;
use iteration::{Iteration, IterationPlan};
use size_estimator::IterationSizeEstimator;
pub(crate) use snapshot::IdaStarSnapshot;
use snapshot::PartialIteration;
pub(crate) use subtree_scanner::SubtreeScanner;

use super::tree::NodeOf;
use super::{
    Action, Cores, Domain, FrontierNode, Heuristic, Outcome, ResumableSearch, Search, Stats,
    Status, StepResult,
};

/// The expansion count passed to `select_fsm` for a fringe search, which uses one move-pruning
/// finite-state machine (FSM) for all iterations.
const TYPICAL_FRINGE_ITERATION_SIZE: u64 = 1_000;
/// The beam lookahead accepts a solution whose `length` is at most the lower bound plus this multiple
/// of `threshold_increment`. One iteration at `length - threshold_increment` then proves that
/// solution optimal or finds a shorter one.
const LOOKAHEAD_THRESHOLD_COUNT: u32 = 2;

/// The state of an IDA* search.
pub(crate) struct IdaStar<D: Domain, H: Heuristic<D>> {
    config: IdaStarConfig<D>,
    root: NodeOf<D, H>,
    lower_bound: u32,
    /// The best solution so far.
    incumbent: Option<Vec<Action>>,
    /// Set if no further threshold exists.
    final_status: Option<Status>,
    size_estimator: IterationSizeEstimator,
    /// The estimated size of the iterations that `config.lower_bound` skipped.
    skipped_expansions: u64,
    /// The counts of the iterations and the fringe search that have ended, except those in `dfs`.
    finished_stats: Stats,
    dfs: DepthFirstSearch<D, H>,
    fringe: Option<FringeSearch<D, H>>,
    iteration: Option<Iteration<D, H>>,
    /// The iteration of a restored snapshot, until it starts.
    restored_iteration: Option<PartialIteration>,
}

impl<D: Domain, H: Heuristic<D>> Search<'_, D, H> {
    /// Runs IDA* on up to `cores` threads. The path is optimal if the heuristic is admissible. The
    /// search gives up at a cost of 2³². In a domain with cycles and no path, only a limit ends it.
    pub fn idastar(&self, start: &D::State, cores: &Cores) -> Outcome {
        self.run_to_end(start, self.start_idastar(start, cores, 0))
    }

    /// Starts [`idastar`](Self::idastar) with a first threshold of at least `lower_bound`, which must
    /// not exceed the optimal cost.
    pub fn start_idastar(
        &self,
        start: &D::State,
        cores: &Cores,
        lower_bound: u64,
    ) -> impl ResumableSearch<D, H> + use<D, H> {
        let mut config = IdaStarConfig::new(cores.clone());
        config.lower_bound = lower_bound;
        IdaStar::new(self.domain, self.heuristic, start, config)
    }

    /// Calls `on_solution` with each path of `length` steps to a goal until it breaks. `length` must
    /// be optimal, and `expected_size` estimates the number of expansions.
    pub(crate) fn enumerate_optimal_paths(
        &self,
        start: &D::State,
        (length, expected_size): (u32, u64),
        cores: &Cores,
        on_solution: SolutionCallback,
    ) -> (Result<(), Status>, Stats) {
        const { assert!(D::COST_MODEL.is_unit(), "path enumeration requires unit costs") }
        if length == 0 {
            return (on_solution(Vec::new()).break_value().map_or(Ok(()), Err), Stats::default());
        }
        let plan = IterationPlan {
            threshold: length,
            lower_bound: length,
            lookahead_depth: 0,
            expected_size,
            earlier_expansions: 0,
        };
        let (config, mut dfs) = (&IdaStarConfig::new(cores.clone()), DepthFirstSearch::new());
        let root = NodeOf::<D, H>::new_root(self.heuristic, start);
        let mut iteration = Iteration::new(plan, root, config);
        let result = iteration.run(self, config, &mut dfs, on_solution, u64::MAX);
        let mut stats = iteration.stats();
        stats.merge_sequential(&dfs.expander.stats);
        (result.map(drop), stats)
    }
}

impl<D: Domain, H: Heuristic<D>> IdaStar<D, H> {
    pub fn new(domain: &D, heuristic: &H, start: &D::State, config: IdaStarConfig<D>) -> Self {
        let root = NodeOf::<D, H>::new_root(heuristic, start);
        let (initial_bound, increment) =
            (root.h.div_ceil(heuristic.unit()), u64::from(config.threshold_increment));
        let skipped_iteration_count =
            config.lower_bound.saturating_sub(initial_bound).div_ceil(increment);
        let lower_bound =
            initial_bound.saturating_add(skipped_iteration_count.saturating_mul(increment));
        let saturate = |value: u64| value.min(u32::MAX.into()) as u32;
        let size_estimator =
            IterationSizeEstimator::from_skipped_iterations(saturate(skipped_iteration_count));
        let incumbent = domain.is_goal(start).then(Vec::new);
        let fringe = (config.select_fsm)
            .filter(|_| config.max_fringe_bytes > 0 && incumbent.is_none())
            .map(|select_fsm| select_fsm(TYPICAL_FRINGE_ITERATION_SIZE))
            .map(|fsm| FringeSearch::new(root.clone(), fsm, config.max_fringe_bytes));
        Self {
            config,
            root,
            lower_bound: saturate(lower_bound),
            incumbent,
            final_status: None,
            size_estimator,
            skipped_expansions: size_estimator.estimate_size(0),
            finished_stats: Stats::default(),
            dfs: DepthFirstSearch::new(),
            fringe,
            iteration: None,
            restored_iteration: None,
        }
    }

    /// Returns whether an iteration has begun and not finished.
    pub fn is_in_iteration(&self) -> bool {
        self.iteration.is_some() || self.fringe.as_ref().is_some_and(FringeSearch::is_in_iteration)
    }

    /// Returns the threshold and the expected size of the current or next iteration, if one is needed.
    pub fn get_planned_iteration(&self) -> Option<(u32, u64)> {
        let plan = self.get_optimal_path().is_none().then(|| self.plan_iteration())?;
        Some((plan.threshold, plan.expected_size))
    }

    /// Replaces the expected size of the next iteration.
    pub fn set_iteration_size(&mut self, size: u64) {
        if let Some((threshold, _)) = self.get_planned_iteration() {
            let iteration_offset =
                (threshold - self.lower_bound) / self.config.threshold_increment + 1;
            self.size_estimator =
                IterationSizeEstimator::from_expected_size(size, iteration_offset);
            self.skipped_expansions = self.size_estimator.estimate_size(0);
        }
    }

    /// Delegates the subtrees near the threshold to `scanner`, unless the search is traced.
    pub fn set_scanner(&mut self, scanner: Box<dyn SubtreeScanner<D::State, H::Memo>>) {
        const { assert!(D::COST_MODEL.is_unit(), "a subtree scanner requires unit costs") }
        self.dfs.scanner = Some(scanner);
    }

    pub fn create_snapshot(&self) -> IdaStarSnapshot {
        let running_iteration = self.iteration.as_ref().and_then(|iteration| {
            Some(PartialIteration {
                threshold: iteration.plan.threshold,
                pending_paths: iteration.list_pending_paths()?,
            })
        });
        IdaStarSnapshot {
            lower_bound: self.lower_bound.into(),
            incumbent: self.incumbent.clone(),
            iteration_size: self.get_planned_iteration().map_or(0, |(_, size)| size),
            partial_iteration: running_iteration.or_else(|| self.restored_iteration.clone()),
        }
    }

    /// Continues from `snapshot`, before the first iteration. `config.lower_bound` must be at least
    /// `snapshot.lower_bound`. If `is_checkpointed`, later snapshots include the partial iteration.
    pub fn restore_snapshot(&mut self, snapshot: IdaStarSnapshot, is_checkpointed: bool) {
        self.config.is_checkpointed = is_checkpointed;
        snapshot.incumbent.inspect(|path| self.update_incumbent(path));
        if snapshot.iteration_size > 0 {
            self.set_iteration_size(snapshot.iteration_size);
        }
        if snapshot.partial_iteration.is_some() {
            self.end_fringe_search();
        }
        self.restored_iteration = snapshot.partial_iteration;
    }

    /// Makes `path` the incumbent if it is shorter.
    pub fn update_incumbent(&mut self, path: &[Action]) {
        const { assert!(D::COST_MODEL.is_unit(), "an incumbent requires unit costs") }
        if self.incumbent.as_ref().is_none_or(|incumbent| path.len() < incumbent.len()) {
            self.incumbent = Some(path.to_vec());
            self.end_fringe_search();
            if self
                .iteration
                .as_ref()
                .is_some_and(|iteration| path.len() <= iteration.plan.threshold as usize)
            {
                self.end_iteration();
            }
        }
    }

    fn get_optimal_path(&self) -> Option<&Vec<Action>> {
        // With general costs, the only incumbent is one that was found at the lower bound.
        let is_optimal =
            |path: &&Vec<_>| !D::COST_MODEL.is_unit() || path.len() <= self.lower_bound as usize;
        self.incumbent.as_ref().filter(is_optimal)
    }

    fn plan_iteration(&self) -> IterationPlan {
        let (lower_bound, increment) = (self.lower_bound, self.config.threshold_increment);
        let max_lookahead_depth = lower_bound.saturating_add(LOOKAHEAD_THRESHOLD_COUNT * increment);
        let incumbent_length = self.incumbent.as_ref().map(|path| path.len() as u32);
        let final_threshold = incumbent_length
            .filter(|&length| length <= max_lookahead_depth)
            .map(|length| length - increment);
        let threshold = final_threshold.unwrap_or(lower_bound);
        IterationPlan {
            threshold,
            lower_bound,
            lookahead_depth: final_threshold.unwrap_or(max_lookahead_depth),
            expected_size: self
                .size_estimator
                .estimate_size((threshold - lower_bound) / increment + 1),
            earlier_expansions: self.stats().expanded + self.skipped_expansions,
        }
    }

    /// Records that an iteration of `size` expansions found no solution within `threshold`. With
    /// general costs, `min_pruned_cost` is the next threshold.
    fn raise_lower_bound(&mut self, threshold: u32, min_pruned_cost: u64, size: u64) {
        let lower_bound = match D::COST_MODEL.is_unit() {
            true => u64::from(threshold) + u64::from(self.config.threshold_increment),
            false => min_pruned_cost,
        };
        match u32::try_from(lower_bound) {
            Ok(lower_bound) => self.lower_bound = lower_bound,
            Err(_) if lower_bound == u64::MAX => self.final_status = Some(Status::Unsolvable),
            Err(_) => self.final_status = Some(Status::GaveUp),
        }
        self.size_estimator.record_iteration(size);
    }

    fn advance_fringe_search(
        &mut self,
        search: &Search<D, H>,
        pause_at: u64,
    ) -> Result<(), Status> {
        let Some(fringe) = &mut self.fringe else { return Ok(()) };
        match fringe.run(search, self.lower_bound, pause_at) {
            Ok(None) if fringe.is_in_iteration() => {}
            Ok(None) => {
                let size = fringe.stats.expanded;
                self.raise_lower_bound(self.lower_bound, u64::MAX, size);
            }
            Ok(path) => self.incumbent = path,
            Err(Status::MemoryLimit) => self.end_fringe_search(),
            Err(status) => return Err(status),
        }
        Ok(())
    }

    fn advance_iteration(&mut self, search: &Search<D, H>, pause_at: u64) -> Result<(), Status> {
        let max_expansions = pause_at.saturating_sub(self.stats().expanded);
        if self.iteration.is_none() {
            let mut iteration =
                Iteration::new(self.plan_iteration(), self.root.clone(), &self.config);
            let restored = self
                .restored_iteration
                .take()
                .filter(|restored| restored.threshold == iteration.plan.threshold);
            iteration.restored_paths = restored.map(|restored| restored.pending_paths);
            self.iteration = Some(iteration);
            self.finished_stats.enqueued += 1;
        }
        let Some(iteration) = &mut self.iteration else { return Ok(()) };
        let solution = OnceLock::new();
        let on_solution = |path| {
            solution.get_or_init(|| path);
            ControlFlow::Break(Status::Solved)
        };
        let result =
            iteration.run(search, &self.config, &mut self.dfs, &on_solution, max_expansions);
        if let Some(path) = solution.into_inner() {
            self.incumbent = Some(path);
            self.end_iteration();
        } else if result? {
            let (plan, lookahead_expansions) = (iteration.plan, iteration.lookahead_expansions());
            let is_restored = iteration.is_restored;
            let min_pruned_cost = iteration.take_min_pruned_cost(&mut self.dfs);
            self.end_iteration();
            let size = self.stats().expanded + self.skipped_expansions - plan.earlier_expansions;
            // A restored iteration has counted only the part that was left.
            let size =
                (size - lookahead_expansions).max(if is_restored { plan.expected_size } else { 0 });
            self.raise_lower_bound(plan.threshold, min_pruned_cost, size);
        }
        Ok(())
    }

    fn end_iteration(&mut self) {
        if let Some(iteration) = self.iteration.take() {
            self.finished_stats.merge_sequential(&iteration.stats());
        }
    }

    fn end_fringe_search(&mut self) {
        if let Some(fringe) = self.fringe.take() {
            self.finished_stats.merge_sequential(&fringe.stats);
        }
    }
}

impl<D: Domain, H: Heuristic<D>> ResumableSearch<D, H> for IdaStar<D, H> {
    fn advance(&mut self, search: &Search<D, H>, pause_at: u64) -> StepResult {
        if self.get_optimal_path().is_none() && self.final_status.is_none() {
            if let Some(observer) = search.trace.filter(|_| !self.is_in_iteration()) {
                let threshold = self.plan_iteration().threshold;
                search.budget.record_observer_result(observer.on_threshold(threshold.into()));
            }
            match self.fringe {
                Some(_) => self.advance_fringe_search(search, pause_at)?,
                None => self.advance_iteration(search, pause_at)?,
            }
        }
        self.final_status.map_or_else(|| Ok(self.get_optimal_path().cloned()), Err)
    }

    fn stats(&self) -> Stats {
        let mut stats = self.dfs.expander.stats;
        stats.merge_sequential(&self.finished_stats);
        self.fringe.iter().for_each(|fringe| stats.merge_sequential(&fringe.stats));
        self.iteration.iter().for_each(|iteration| stats.merge_sequential(&iteration.stats()));
        stats.enqueued = stats.enqueued.max(1);
        stats.max_queue =
            stats.max_queue.max(self.get_optimal_path().map_or(0, Vec::len) as u64 + 1);
        stats
    }

    fn lower_bound(&self) -> u64 {
        self.lower_bound.into()
    }

    fn peek_frontier(
        &self,
        search: &Search<D, H>,
        max_count: usize,
    ) -> Vec<FrontierNode<D::State>> {
        match (&self.fringe, &self.iteration) {
            _ if self.get_optimal_path().is_some() || self.final_status.is_some() => Vec::new(),
            (Some(fringe), _) if fringe.stats.expanded > 0 => {
                fringe.iterate_frontier(search).take(max_count).collect()
            }
            (_, Some(iteration)) => iteration.peek_frontier(search, &self.dfs, max_count),
            _ => Vec::from_iter((max_count > 0).then(|| self.root.to_frontier_node(search, 0))),
        }
    }
}

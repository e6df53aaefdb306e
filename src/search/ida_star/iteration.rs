//! One iteration of IDA*: a beam lookahead, then a depth-first search on one or several threads.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::config::{BeamLookahead, IdaStarConfig};
use super::depth_first::{DepthFirstSearch, IterationContext, SolutionCallback};
use super::parallel::ParallelIteration;
use crate::search::beam::BeamSearch;
use crate::search::tree::{NodeOf, PruningFsm};
use crate::search::{Action, Domain, FrontierNode, Heuristic, Outcome, Search, Stats, Status};

/// The minimum expected number of expansions for which an iteration uses several threads.
const MIN_PARALLEL_SIZE: u64 = 20_000;
/// The upper limit of `IterationContext::level_width`.
const MAX_LEVEL_WIDTH: u64 = 256;
/// The level width is the number of earlier expansions divided by this, so that small searches
/// expand nodes in the textbook order.
const EXPANSIONS_PER_LEVEL_SLOT: u64 = 64;
/// The expected size of an iteration divided by the size of its lookahead.
const LOOKAHEAD_SIZE_DIVISOR: u64 = 10;
/// A narrower lookahead is skipped, and a wider one is clamped.
const LOOKAHEAD_WIDTHS: RangeInclusive<u64> = 8..=1 << 18;

/// The parameters of an iteration.
#[derive(Clone, Copy)]
pub(super) struct IterationPlan {
    pub threshold: u32,
    /// The proven lower bound, which is below `threshold` if iterations are skipped.
    pub lower_bound: u32,
    /// The maximum depth of the lookahead.
    pub lookahead_depth: u32,
    pub expected_size: u64,
    /// The number of expansions of all earlier iterations.
    pub earlier_expansions: u64,
}

pub(super) struct Iteration<D: Domain, H: Heuristic<D>> {
    pub plan: IterationPlan,
    root: NodeOf<D, H>,
    fsm: Cow<'static, PruningFsm>,
    /// The subtrees that are left, if the iteration was restored from a snapshot and has not started.
    pub restored_paths: Option<Vec<Vec<Action>>>,
    pub is_restored: bool,
    /// Whether the choice between one thread and several has been made.
    is_started: bool,
    is_lookahead_pending: bool,
    lookahead_stats: Stats,
    parallel: Option<ParallelIteration<D, H>>,
}

impl<D: Domain, H: Heuristic<D>> Iteration<D, H> {
    pub fn new(plan: IterationPlan, mut root: NodeOf<D, H>, config: &IdaStarConfig<D>) -> Self {
        let fsm = match config.select_fsm {
            Some(select_fsm) => Cow::Borrowed(select_fsm(plan.expected_size)),
            None => Cow::Owned(PruningFsm::from_inverse_pairs::<D>()),
        };
        root.reset_path::<D>(&fsm);
        let lookahead_stats = Stats::default();
        Self {
            plan,
            root,
            fsm,
            restored_paths: None,
            is_restored: false,
            is_started: false,
            is_lookahead_pending: true,
            lookahead_stats,
            parallel: None,
        }
    }

    /// Continues the iteration until its tree is exhausted, and then returns `true`. Returns `false`
    /// after about `max_expansions`. `dfs` runs the sequential part, and keeps its own counts.
    pub fn run(
        &mut self,
        search: &Search<D, H>,
        config: &IdaStarConfig<D>,
        dfs: &mut DepthFirstSearch<D, H>,
        on_solution: SolutionCallback,
        max_expansions: u64,
    ) -> Result<bool, Status> {
        let Self { plan, ref root, ref fsm, .. } = *self;
        let level_width =
            (plan.earlier_expansions / EXPANSIONS_PER_LEVEL_SLOT).max(config.min_level_width);
        let context = &IterationContext {
            threshold: plan.threshold,
            lower_bound: plan.lower_bound,
            level_width: level_width.min(MAX_LEVEL_WIDTH) as usize,
            fsm,
            on_solution,
            held_bytes: 0.into(),
            stop_status: OnceLock::new(),
        };
        if !self.is_started {
            let thread_count = config.cores.thread_count();
            if let Some(paths) = self.restored_paths.take() {
                self.parallel = Some(ParallelIteration::from_paths(search, context, root, &paths));
                (self.is_restored, self.is_lookahead_pending) = (true, false);
            } else if plan.expected_size >= MIN_PARALLEL_SIZE
                && (thread_count > 1 || config.is_checkpointed)
            {
                let workload = (plan.expected_size, thread_count);
                self.parallel = ParallelIteration::split_tree(
                    search,
                    context,
                    root,
                    workload,
                    &mut dfs.expander,
                )?;
            }
            dfs.set_roots(std::slice::from_ref(root), 0);
            self.is_started = true;
        }

        let lookahead = config.lookahead.as_ref().filter(|_| self.is_lookahead_pending);
        let lookahead_outcome = OnceLock::new();
        let run_lookahead = || {
            let outcome =
                lookahead.and_then(|lookahead| run_lookahead(search, lookahead, root, plan));
            match lookahead_outcome.get_or_init(|| outcome) {
                Some(Outcome { path: Ok(path), .. }) => context.report_solution(path.clone()),
                _ => Ok(()),
            }
        };
        let result = match &mut self.parallel {
            Some(parallel) => {
                parallel.run(search, context, (&config.cores, dfs), &run_lookahead, max_expansions)
            }
            None => run_lookahead().and_then(|()| {
                context.reserve_memory(dfs.expander.stats.peak_bytes, search.budget)?;
                let pause_at = dfs.expander.stats.expanded.saturating_add(max_expansions);
                dfs.run(search, context, &[Vec::new()], pause_at)
            }),
        };
        if let Some(Some(Outcome { stats, .. })) = lookahead_outcome.into_inner() {
            self.lookahead_stats.merge_sequential(&Stats { max_queue: 0, ..stats });
            // An interrupted lookahead is not repeated: under short time limits it would never finish.
            self.is_lookahead_pending = false;
        }
        result
    }

    /// The counts of the lookahead and of the parallel workers.
    pub fn stats(&self) -> Stats {
        let mut stats = self.parallel.as_ref().map_or_default(ParallelIteration::stats);
        stats.merge_sequential(&self.lookahead_stats);
        stats
    }

    /// Returns the paths to the subtrees that are left, if the iteration is a queue of subtrees.
    pub fn list_pending_paths(&self) -> Option<Vec<Vec<Action>>> {
        self.parallel.as_ref().map(ParallelIteration::list_pending_paths)
    }

    /// The number of expansions that the lookahead has made.
    pub fn lookahead_expansions(&self) -> u64 {
        self.lookahead_stats.expanded
    }

    /// With general costs: returns the least `g + h` that exceeded the threshold, and resets that
    /// minimum in `dfs`.
    pub fn take_min_pruned_cost(&self, dfs: &mut DepthFirstSearch<D, H>) -> u64 {
        let cost = std::mem::replace(&mut dfs.expander.min_pruned_cost, u64::MAX);
        cost.min(self.parallel.as_ref().map_or(u64::MAX, ParallelIteration::get_min_pruned_cost))
    }

    pub fn peek_frontier(
        &self,
        search: &Search<D, H>,
        dfs: &DepthFirstSearch<D, H>,
        max_count: usize,
    ) -> Vec<FrontierNode<D::State>> {
        match &self.parallel {
            Some(parallel) => parallel.iterate_frontier(search).take(max_count).collect(),
            None => dfs.iterate_frontier(search).take(max_count).collect(),
        }
    }
}

/// Runs `lookahead` from `root`, unless the iteration is too small to justify it.
fn run_lookahead<D: Domain, H: Heuristic<D>>(
    search: &Search<D, H>,
    lookahead: &BeamLookahead,
    root: &NodeOf<D, H>,
    plan: IterationPlan,
) -> Option<Outcome> {
    let width = plan.expected_size / LOOKAHEAD_SIZE_DIVISOR / u64::from(plan.threshold.max(1));
    let width = (width >= *LOOKAHEAD_WIDTHS.start())
        .then_some(width.min(*LOOKAHEAD_WIDTHS.end()))? as usize;
    Some(match lookahead {
        BeamLookahead::SameHeuristic => {
            let beam =
                BeamSearch::from_root(search.heuristic, root.clone(), width, plan.lookahead_depth);
            search.run_to_end(&root.state, beam)
        }
        BeamLookahead::Custom(run_beam) => run_beam(search.budget, width, plan.lookahead_depth),
    })
}

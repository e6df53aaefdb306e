//! The cost-bounded depth-first search of one thread.
//!
//! The stack holds a level of nodes for each depth. With one node a level this is the textbook
//! search. With wider levels, the cache misses of their nodes overlap.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::subtree_scanner::SubtreeScanner;
use crate::search::budget::LimitPoller;
use crate::search::edge::MAX_BATCH_SIZE;
use crate::search::tree::{NodeOf, PruningFsm, TreeExpander, reconstruct_path};
use crate::search::{Action, Budget, Domain, FrontierNode, Heuristic, Search, Status};

/// The capacity of a level is at most this multiple of the level width.
const MAX_LEVEL_CAPACITY_FACTOR: u64 = 6;
/// The capacity that is reserved in a level for each parent node.
const EXPECTED_BRANCHING_FACTOR: usize = 3;

/// The maximum level width with a scanner, which keeps one scan within a few milliseconds.
const MAX_SCANNED_LEVEL_WIDTH: usize = 96;

/// Receives the path to each goal. `Break(Status::Solved)` means that no further path is needed.
pub(crate) type SolutionCallback<'a> = &'a (dyn Fn(Vec<Action>) -> ControlFlow<Status> + Sync);

/// The parameters and shared state of the threads that run one iteration.
pub(super) struct IterationContext<'a> {
    pub threshold: u32,
    /// The bound that progress reports show.
    pub lower_bound: u32,
    /// The number of nodes that a level collects before the search descends.
    pub level_width: usize,
    pub fsm: &'a PruningFsm,
    pub on_solution: SolutionCallback<'a>,
    /// The memory that all threads hold.
    pub held_bytes: AtomicU64,
    /// The first reason for which a thread stopped. It stops the others.
    pub stop_status: OnceLock<Status>,
}

impl IterationContext<'_> {
    pub fn report_solution(&self, path: Vec<Action>) -> Result<(), Status> {
        (self.on_solution)(path).break_value().map_or(Ok(()), Err)
    }

    /// Adds `bytes` to the memory held, and fails if the total exceeds the limit.
    pub fn reserve_memory(&self, bytes: u64, budget: &Budget) -> Result<(), Status> {
        budget.check_memory(self.held_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes)
    }

    /// Fails if a thread has stopped.
    pub fn check_stop_status(&self) -> Result<(), Status> {
        self.stop_status.get().map_or(Ok(()), |&status| Err(status))
    }
}

struct Level<N> {
    nodes: Vec<N>,
    /// The index of the first node that has not been expanded.
    next_index: usize,
}

/// A depth-first search of some subtrees, which can pause and resume.
pub(super) struct DepthFirstSearch<D: Domain, H: Heuristic<D>> {
    /// Its `peak_bytes` is the memory of `levels`, which never shrink.
    pub expander: TreeExpander<H::Probe>,
    pub scanner: Option<Box<dyn SubtreeScanner<D::State, H::Memo>>>,
    /// Set once `scanner` has found that a subtree on the stack contains a goal.
    is_goal_pending: bool,
    levels: Vec<Level<NodeOf<D, H>>>,
    /// The index of the deepest level in use.
    top: usize,
    /// The depth of the nodes in `levels[0]`.
    root_depth: u32,
    poller: LimitPoller,
}

impl<D: Domain, H: Heuristic<D>> DepthFirstSearch<D, H> {
    pub fn new() -> Self {
        let (expander, poller) = (TreeExpander::new(), LimitPoller::default());
        Self {
            expander,
            scanner: None,
            is_goal_pending: false,
            levels: Vec::new(),
            top: 0,
            root_depth: 0,
            poller,
        }
    }

    /// Restarts the search at `roots`, which are at `depth`.
    pub fn set_roots(&mut self, roots: &[NodeOf<D, H>], depth: u32) {
        (self.top, self.root_depth, self.is_goal_pending) = (0, depth, false);
        self.clear_level(0).extend_from_slice(roots);
    }

    /// Continues the search until its subtrees are exhausted, and then returns `true`. Returns `false`
    /// once it has made `pause_at` expansions in all. `root_paths` has the path to each root.
    pub fn run(
        &mut self,
        search: &Search<D, H>,
        context: &IterationContext,
        root_paths: &[Vec<Action>],
        pause_at: u64,
    ) -> Result<bool, Status> {
        let (Search { domain, budget, .. }, threshold) = (search, context.threshold);
        let max_width = if self.scanner.is_some() { MAX_SCANNED_LEVEL_WIDTH } else { usize::MAX };
        let width = Self::select_level_width(search, context).min(max_width);
        loop {
            let mut top = self.top;
            while self.levels[top].next_index == self.levels[top].nodes.len() {
                if top == 0 {
                    return Ok(true);
                }
                top -= 1;
            }
            self.top = top;
            let expanded = self.expander.stats.expanded;
            if expanded >= pause_at {
                return Ok(false);
            }
            context.check_stop_status()?;
            self.poller.check(budget, expanded, context.lower_bound.into())?;

            let depth = self.root_depth + top as u32;
            let old_capacity = self.clear_level(top + 1).capacity();
            let (active_levels, deeper_levels) = self.levels.split_at_mut(top + 1);
            let (Level { nodes, next_index }, successors) =
                (&mut active_levels[top], &mut deeper_levels[0].nodes);
            successors.reserve(EXPECTED_BRANCHING_FACTOR * width.min(nodes.len()));
            while successors.len() < width && *next_index < nodes.len() {
                let batch = *next_index..nodes.len().min(*next_index + width.min(MAX_BATCH_SIZE));
                *next_index = batch.end;
                self.expander.expand(
                    (search, context.fsm),
                    (nodes, depth),
                    batch,
                    threshold,
                    successors,
                );
            }
            let added_capacity = successors.capacity() - old_capacity;
            if let Some(scanner) = &mut self.scanner
                && !self.is_goal_pending
                && search.trace.is_none()
            {
                let remaining_cost = threshold.saturating_sub(depth + 1);
                let min_h = u64::from(remaining_cost).saturating_sub(scanner.max_slack());
                let roots = &mut successors.iter().filter(|node| node.h >= min_h);
                self.is_goal_pending =
                    scanner.scan(roots, remaining_cost, context.fsm, &mut self.expander.stats);
                if !self.is_goal_pending {
                    successors.retain(|node| node.h < min_h);
                }
            }
            if !successors.is_empty() {
                self.descend(domain, context, root_paths)?;
            }
            if added_capacity > 0 {
                let bytes =
                    (added_capacity * (size_of::<NodeOf<D, H>>() + domain.heap_bytes())) as u64;
                self.expander.stats.peak_bytes += bytes;
                context.reserve_memory(bytes, budget)?;
            }
        }
    }

    /// Returns the unexpanded nodes on the stack, deepest first.
    pub fn iterate_frontier(
        &self,
        search: &Search<D, H>,
    ) -> impl Iterator<Item = FrontierNode<D::State>> {
        self.levels.iter().take(self.top + 1).enumerate().rev().flat_map(move |(index, level)| {
            let depth = self.root_depth + index as u32;
            level.nodes[level.next_index..]
                .iter()
                .map(move |node| node.to_frontier_node(search, depth))
        })
    }

    /// Returns the paths to the nodes of [`iterate_frontier`](Self::iterate_frontier).
    pub fn iterate_pending_paths(
        &self,
        root_paths: &[Vec<Action>],
    ) -> impl Iterator<Item = Vec<Action>> {
        (0..=self.top).rev().flat_map(move |level_index| {
            let Level { nodes, next_index } = &self.levels[level_index];
            (*next_index..nodes.len())
                .map(move |index| self.get_path(level_index, index, root_paths))
        })
    }

    fn get_path(
        &self,
        level_index: usize,
        index: usize,
        root_paths: &[Vec<Action>],
    ) -> Vec<Action> {
        let levels = self.levels[1..=level_index].iter().map(|level| &level.nodes[..]);
        let (root_index, path) = reconstruct_path(levels, index);
        [&root_paths[root_index], &path[..]].concat()
    }

    /// Returns the context's level width, reduced so that a full stack fits the memory limit.
    fn select_level_width(search: &Search<D, H>, context: &IterationContext) -> usize {
        // States that own heap memory are large, so they are expanded one at a time.
        if search.domain.heap_bytes() > 0 {
            return 1;
        }
        let level_count = u64::from(context.threshold) + 1;
        let bytes_per_width =
            MAX_LEVEL_CAPACITY_FACTOR * size_of::<NodeOf<D, H>>() as u64 * level_count;
        (search.budget.get_memory_limit() / bytes_per_width)
            .clamp(1, context.level_width.max(1) as u64) as usize
    }

    /// Makes the level that has just been filled the top one, and reports the goals in it.
    #[inline(always)]
    fn descend(
        &mut self,
        domain: &D,
        context: &IterationContext,
        root_paths: &[Vec<Action>],
    ) -> Result<(), Status> {
        self.top += 1;
        let (top, stats) = (self.top, &mut self.expander.stats);
        let depth = self.root_depth + top as u32;
        stats.max_queue = stats.max_queue.max(u64::from(depth) + 1);
        // With unit costs, every successor of a node at the threshold would exceed it.
        if D::COST_MODEL.is_unit() && depth >= context.threshold {
            self.levels[top].next_index = self.levels[top].nodes.len();
        }
        for (index, node) in self.levels[top].nodes.iter().enumerate() {
            if domain.is_goal(&node.state) {
                context.report_solution(self.get_path(top, index, root_paths))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn clear_level(&mut self, index: usize) -> &mut Vec<NodeOf<D, H>> {
        if index == self.levels.len() {
            self.levels.push(Level { nodes: Vec::new(), next_index: 0 });
        }
        let level = &mut self.levels[index];
        level.next_index = 0;
        level.nodes.clear();
        &mut level.nodes
    }
}

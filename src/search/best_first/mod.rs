//! Best-first graph search: A*, weighted A*, uniform-cost, greedy, breadth-first and depth-first
//! search. They share one loop, and differ in the frontier and the reopening policy.

pub(crate) mod a_star;
mod batch_expander;
pub(crate) mod node_record;

use std::hash::Hash;

use a_star::{BestFirstState, run_best_first_search};
use batch_expander::{BatchBuffers, BatchExpander};
use node_record::{EdgeRelaxer, NO_ACTION, NodeRecord, ReopenPolicy};

use super::closed_list::{ClosedList, HashMapClosedList};
use super::domain::assert_action_count;
use super::frontier::{BucketHeap, DequeFrontier, Frontier, FrontierEntry, Priority};
use super::{
    Action, Domain, FrontierNode, Heuristic, NodeStatus, Outcome, ReachedNode, ResumableSearch,
    Search, Stats, StepResult,
};

/// A best-first search with a frontier `F` and a closed list `C`.
pub(crate) struct BestFirstSearch<D: Domain, H: Heuristic<D>, F, C> {
    start: D::State,
    frontier: F,
    closed_list: C,
    /// Whether `start` has been inserted into `closed_list`, which may fail at the memory limit.
    is_start_recorded: bool,
    reopen_policy: ReopenPolicy,
    /// The heuristic value of `start`, as a cost.
    initial_bound: u64,
    // A frontier item is a state and the data for incremental heuristic evaluation.
    state: BestFirstState<(D::State, H::Memo)>,
    buffers: BatchBuffers<D::State, H::Probe>,
}

impl<D: Domain<State: Eq + Hash>, H: Heuristic<D>> Search<'_, D, H> {
    /// Runs A*. The path is optimal if the heuristic is admissible and the cost is below 2²⁷.
    pub fn astar(&self, start: &D::State) -> Outcome {
        self.run_to_end(start, self.start_astar(start))
    }

    /// Runs greedy best-first search, which expands the node of least heuristic value.
    pub fn greedy(&self, start: &D::State) -> Outcome {
        self.run_to_end(start, self.start_greedy(start))
    }

    /// Runs breadth-first search, which minimizes the number of steps.
    pub fn breadth_first(&self, start: &D::State) -> Outcome {
        self.run_to_end(start, self.start_breadth_first(start))
    }

    /// Runs depth-first graph search, which expands each state at most once.
    pub fn depth_first(&self, start: &D::State) -> Outcome {
        self.run_to_end(start, self.start_depth_first(start))
    }

    /// Starts [`astar`](Self::astar).
    pub fn start_astar(&self, start: &D::State) -> impl ResumableSearch<D, H> + use<D, H> {
        let frontier = BucketHeap::new(Priority::Weighted(1.0), self.heuristic.unit());
        self.start_best_first(start, frontier, ReopenPolicy::Always)
    }

    /// Starts [`greedy`](Self::greedy).
    pub fn start_greedy(&self, start: &D::State) -> impl ResumableSearch<D, H> + use<D, H> {
        let frontier = BucketHeap::new(Priority::Greedy, self.heuristic.unit());
        self.start_best_first(start, frontier, ReopenPolicy::WhileOpen)
    }

    /// Starts [`breadth_first`](Self::breadth_first).
    pub fn start_breadth_first(&self, start: &D::State) -> impl ResumableSearch<D, H> + use<D, H> {
        self.start_best_first(start, DequeFrontier::new_fifo(), ReopenPolicy::Never)
    }

    /// Starts [`depth_first`](Self::depth_first).
    pub fn start_depth_first(&self, start: &D::State) -> impl ResumableSearch<D, H> + use<D, H> {
        self.start_best_first(start, DequeFrontier::new_lifo(), ReopenPolicy::Never)
    }

    fn start_best_first<F: Frontier<(D::State, H::Memo)>>(
        &self,
        start: &D::State,
        frontier: F,
        reopen_policy: ReopenPolicy,
    ) -> BestFirstSearch<D, H, F, HashMapClosedList<D::State>> {
        BestFirstSearch::new(self.heuristic, start, frontier, reopen_policy)
    }
}

impl<D, H, F, C> BestFirstSearch<D, H, F, C>
where
    D: Domain,
    H: Heuristic<D>,
    F: Frontier<(D::State, H::Memo)>,
    C: ClosedList<D::State>,
{
    pub fn new(
        heuristic: &H,
        start: &D::State,
        mut frontier: F,
        reopen_policy: ReopenPolicy,
    ) -> Self {
        assert_action_count::<D>();
        let (h, memo) = heuristic.evaluate(start);
        let start_entry = FrontierEntry { item: (start.clone(), memo), g: 0, h };
        Self {
            start: start.clone(),
            state: BestFirstState::new(&mut frontier, start_entry),
            frontier,
            closed_list: C::default(),
            is_start_recorded: false,
            reopen_policy,
            initial_bound: h.div_ceil(heuristic.unit()),
            buffers: BatchBuffers::new::<D>(),
        }
    }

    /// Follows the recorded parent actions from `state` back to the start.
    fn reconstruct_path(&self, search: &Search<D, H>, mut state: D::State) -> Vec<Action> {
        let mut path = Vec::new();
        while let action = self.closed_list.get_record(&state).parent_action()
            && action != NO_ACTION
        {
            path.push(action);
            state = search.get_parent(&state, action);
        }
        path.reverse();
        path
    }
}

impl<D, H, F, C> ResumableSearch<D, H> for BestFirstSearch<D, H, F, C>
where
    D: Domain,
    H: Heuristic<D>,
    F: Frontier<(D::State, H::Memo)>,
    C: ClosedList<D::State>,
{
    fn advance(&mut self, search: &Search<D, H>, pause_at: u64) -> StepResult {
        let Self { start, frontier, closed_list, state, buffers, .. } = self;
        let relaxer = EdgeRelaxer::new(self.reopen_policy, 0);
        if !self.is_start_recorded {
            closed_list.reserve(1, 0, search.budget)?;
            *closed_list.get_or_insert(closed_list.locate(start), start) =
                relaxer.create_open_record(0, NO_ACTION);
            self.is_start_recorded = true;
        }
        let search_copy = Search { ..*search };
        let mut expander = BatchExpander {
            search: search_copy,
            closed_list: std::mem::take(closed_list),
            relaxer,
            buffers,
        };
        let goal = run_best_first_search(&mut expander, frontier, state, search.budget, pause_at);
        *closed_list = expander.closed_list;
        Ok(goal?.map(|(goal, _)| self.reconstruct_path(search, goal)))
    }

    fn stats(&self) -> Stats {
        self.state.stats
    }

    fn lower_bound(&self) -> u64 {
        let is_frontier_bound_valid = D::COST_MODEL.is_unit() || self.frontier.is_ordered_by_cost();
        self.initial_bound.max(if is_frontier_bound_valid { self.state.lower_bound } else { 0 })
    }

    fn peek_frontier(
        &self,
        search: &Search<D, H>,
        max_count: usize,
    ) -> Vec<FrontierNode<D::State>> {
        let is_current = |entry: &FrontierEntry<(D::State, H::Memo)>| {
            self.probe_closed_list(&entry.item.0).is_none_or(|node| node.g == entry.g as f64)
        };
        let to_node = |FrontierEntry { item: (state, _), g, h }| FrontierNode {
            state,
            g: g as f64,
            h: search.convert_to_cost(h),
        };
        self.frontier.iter().filter(is_current).map(to_node).take(max_count).collect()
    }

    fn probe_closed_list(&self, state: &D::State) -> Option<ReachedNode> {
        let record = self.closed_list.get_record(state);
        let status = if record.is_closed() { NodeStatus::Closed } else { NodeStatus::Open };
        (record != 0).then(|| ReachedNode { g: record.g() as f64, status })
    }
}

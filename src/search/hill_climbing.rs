//! Steepest-descent hill climbing.

use super::context::TracedNode;
use super::domain::{assert_action_count, get_successor_mask, iterate_actions};
use super::heuristic::evaluate_child;
use super::{
    Action, Domain, Estimate, FrontierNode, Heuristic, Outcome, ResumableSearch, Search, Stats,
    Status, StepResult,
};

/// Moves to the successor with the least heuristic value until none improves on the current state.
pub(crate) struct HillClimbing<D: Domain, H: Heuristic<D>> {
    state: D::State,
    memo: H::Memo,
    g: u64,
    h: Estimate,
    path: Vec<Action>,
    is_at_local_minimum: bool,
    lower_bound: u64,
    stats: Stats,
}

impl<D: Domain, H: Heuristic<D>> Search<'_, D, H> {
    /// Runs hill climbing, which gives up at a local minimum of the heuristic.
    pub fn hill_climb(&self, start: &D::State) -> Outcome {
        self.run_to_end(start, self.start_hill_climbing(start))
    }

    /// Starts [`hill_climb`](Self::hill_climb).
    pub fn start_hill_climbing(&self, start: &D::State) -> impl ResumableSearch<D, H> + use<D, H> {
        HillClimbing::new(self.heuristic, start)
    }
}

impl<D: Domain, H: Heuristic<D>> HillClimbing<D, H> {
    pub fn new(heuristic: &H, start: &D::State) -> Self {
        assert_action_count::<D>();
        let (h, memo) = heuristic.evaluate(start);
        Self {
            state: start.clone(),
            memo,
            g: 0,
            h,
            path: Vec::new(),
            is_at_local_minimum: false,
            lower_bound: h.div_ceil(heuristic.unit()),
            stats: Stats { enqueued: 1, max_queue: 1, ..Stats::default() },
        }
    }

    fn expand(&mut self, search: &Search<D, H>) {
        let Search { domain, heuristic, .. } = *search;
        let &mut Self { ref state, ref memo, g, h, .. } = self;
        let parent_action = self.path.last().copied();
        let actions = domain.actions(state) & get_successor_mask::<D>(parent_action);
        if let Some(observer) = search.trace {
            search.trace_expansion(
                observer,
                TracedNode { state, memo, g, h, parent_action, actions },
            );
        }
        self.stats.expanded += 1;
        self.stats.generated += u64::from(actions.count_ones());
        let children = iterate_actions(actions).map(|action| {
            let step = domain.step(state, action);
            (evaluate_child(domain, heuristic, (state, h, memo), step), action, step)
        });
        match children.min_by_key(|&((child_h, _), ..)| child_h) {
            Some(((child_h, child_memo), action, step)) if child_h < h => {
                (self.state, self.h, self.memo) = (domain.apply(state, step), child_h, child_memo);
                self.g += u64::from(domain.cost(step));
                self.path.push(action);
                self.stats.enqueued += 1;
            }
            _ => self.is_at_local_minimum = true,
        }
    }
}

impl<D: Domain, H: Heuristic<D>> ResumableSearch<D, H> for HillClimbing<D, H> {
    fn advance(&mut self, search: &Search<D, H>, pause_at: u64) -> StepResult {
        loop {
            let state_bytes = size_of::<D::State>() + search.domain.heap_bytes();
            self.stats.peak_bytes = (self.path.len() + state_bytes) as u64;
            if search.domain.is_goal(&self.state) {
                return Ok(Some(self.path.clone()));
            } else if self.is_at_local_minimum {
                return Err(Status::GaveUp);
            } else if self.stats.expanded >= pause_at {
                return Ok(None);
            }
            search.budget.check_time()?;
            self.expand(search);
        }
    }

    fn stats(&self) -> Stats {
        self.stats
    }

    fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    fn peek_frontier(
        &self,
        search: &Search<D, H>,
        max_count: usize,
    ) -> Vec<FrontierNode<D::State>> {
        let (state, g, h) = (self.state.clone(), self.g as f64, search.convert_to_cost(self.h));
        Vec::from_iter((max_count > 0 && !self.is_at_local_minimum).then_some(FrontierNode {
            state,
            g,
            h,
        }))
    }
}

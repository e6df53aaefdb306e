//! The inputs that every algorithm shares.

use super::domain::iterate_actions;
use super::heuristic::evaluate_child;
use super::{Action, Budget, Domain, Estimate, Heuristic, NodeEvent, Observer};

/// The domain, heuristic, limits and observer of a search.
///
/// A method such as [`astar`](Self::astar) runs an algorithm to its end. A method such as
/// [`start_astar`](Self::start_astar) returns a [`ResumableSearch`](super::ResumableSearch) instead.
pub struct Search<'a, D: Domain, H> {
    /// The state space.
    pub domain: &'a D,
    /// The heuristic.
    pub heuristic: &'a H,
    /// The time and memory limits.
    pub budget: &'a Budget<'a>,
    /// The observer of expansions and thresholds, and of generations if it enables them.
    pub trace: Option<&'a dyn Observer<D::State>>,
}

/// A node that is being expanded, as tracing needs it.
pub(super) struct TracedNode<'a, S, M> {
    pub state: &'a S,
    pub memo: &'a M,
    pub g: u64,
    pub h: Estimate,
    /// `None` for the start.
    pub parent_action: Option<Action>,
    /// The mask of the actions that generate its successors.
    pub actions: u8,
}

impl<D: Domain, H: Heuristic<D>> Search<'_, D, H> {
    /// Converts a heuristic value to a cost.
    pub(super) fn convert_to_cost(&self, h: Estimate) -> f64 {
        h as f64 / self.heuristic.unit() as f64
    }

    /// Returns the predecessor from which `parent_action` leads to `state`.
    pub(super) fn get_parent(&self, state: &D::State, parent_action: Action) -> D::State {
        self.domain.apply(state, self.domain.step(state, D::inverse(parent_action)))
    }

    /// Reports the expansion of `node` to `observer`, then its successors if they are traced. They
    /// are evaluated here a second time, so that the search's own loop has no tracing code.
    #[cold]
    #[inline(never)]
    pub(super) fn trace_expansion(
        &self,
        observer: &dyn Observer<D::State>,
        node: TracedNode<D::State, H::Memo>,
    ) {
        let Self { domain, heuristic, budget, .. } = *self;
        let TracedNode { state, memo, g, h, parent_action, actions } = node;
        let parent = parent_action.map(|action| self.get_parent(state, action));
        let event =
            NodeEvent { state, parent: parent.as_ref(), g: g as f64, h: self.convert_to_cost(h) };
        budget.record_observer_result(observer.on_expansion(&event));
        if !observer.is_generation_tracing_enabled() {
            return;
        }
        for step in iterate_actions(actions).map(|action| domain.step(state, action)) {
            let (child_h, _) = evaluate_child(domain, heuristic, (state, h, memo), step);
            budget.record_observer_result(observer.on_generation(&NodeEvent {
                state: &domain.apply(state, step),
                parent: Some(state),
                g: (g + u64::from(domain.cost(step))) as f64,
                h: self.convert_to_cost(child_h),
            }));
        }
    }
}

//! A started search of a board, with its state, heuristic and algorithm types erased.

use crate::search::ida_star::{IdaStar, IdaStarSnapshot};
use crate::search::{
    Action, Budget, FrontierNode, Heuristic, Limits, MappedObserver, Observer, ReachedNode,
    ResumableSearch, Search, Stats, StepResult,
};
use crate::tiles::State;
use crate::tiles::domain::TileDomain;
use crate::tiles::packed_state::PackedState;

/// The methods of [`ResumableSearch`], on unpacked states.
pub(super) trait TileSearch: Send {
    fn advance(
        &mut self,
        budget: &Budget,
        observer: &dyn Observer<State>,
        pause_at: u64,
    ) -> StepResult;
    fn stats(&self) -> Stats;
    fn lower_bound(&self) -> u64;
    fn peek_frontier(&self, max_count: usize) -> Vec<FrontierNode<State>>;
    /// `state` must be able to reach the goal.
    fn probe_closed_list(&self, state: &State) -> Option<ReachedNode>;
}

/// The methods that [`IdaStar`] has in addition to those of [`TileSearch`].
pub(super) trait IdaStarTileSearch: TileSearch {
    fn is_in_iteration(&self) -> bool;
    fn get_planned_iteration(&self) -> Option<(u32, u64)>;
    fn set_iteration_size(&mut self, size: u64);
    fn create_snapshot(&self) -> IdaStarSnapshot;
    fn restore_snapshot(&mut self, snapshot: IdaStarSnapshot, is_checkpointed: bool);
    fn update_incumbent(&mut self, path: &[Action]);
}

/// An algorithm `A` together with the domain and the heuristic that it searches with.
pub(super) struct OwnedSearch<S, H, A> {
    pub domain: TileDomain<S>,
    pub heuristic: H,
    pub algorithm: A,
}

impl<S, H, A> TileSearch for OwnedSearch<S, H, A>
where
    S: PackedState,
    H: Heuristic<TileDomain<S>> + Send,
    A: ResumableSearch<TileDomain<S>, H> + Send,
{
    fn advance(
        &mut self,
        budget: &Budget,
        observer: &dyn Observer<State>,
        pause_at: u64,
    ) -> StepResult {
        let Self { domain, heuristic, algorithm } = self;
        let unpack_state = |state: &S| state.unpack(domain.shape());
        let mapped = MappedObserver { inner: observer, unpack_state };
        let trace = observer.is_tracing_enabled().then_some(&mapped as &dyn Observer<S>);
        algorithm.advance(&Search { domain, heuristic, budget, trace }, pause_at)
    }

    fn stats(&self) -> Stats {
        self.algorithm.stats()
    }

    fn lower_bound(&self) -> u64 {
        self.algorithm.lower_bound()
    }

    fn peek_frontier(&self, max_count: usize) -> Vec<FrontierNode<State>> {
        let (Self { domain, heuristic, algorithm }, limits) = (self, Limits::default());
        let search = Search { domain, heuristic, budget: &Budget::start(&limits), trace: None };
        let unpack = |FrontierNode::<S> { state, g, h }| FrontierNode {
            state: state.unpack(domain.shape()),
            g,
            h,
        };
        algorithm.peek_frontier(&search, max_count).into_iter().map(unpack).collect()
    }

    fn probe_closed_list(&self, state: &State) -> Option<ReachedNode> {
        self.algorithm.probe_closed_list(&S::pack(state))
    }
}

impl<S, H> IdaStarTileSearch for OwnedSearch<S, H, IdaStar<TileDomain<S>, H>>
where
    S: PackedState,
    H: Heuristic<TileDomain<S>> + Send,
{
    fn is_in_iteration(&self) -> bool {
        self.algorithm.is_in_iteration()
    }

    fn get_planned_iteration(&self) -> Option<(u32, u64)> {
        self.algorithm.get_planned_iteration()
    }

    fn set_iteration_size(&mut self, size: u64) {
        self.algorithm.set_iteration_size(size);
    }

    fn create_snapshot(&self) -> IdaStarSnapshot {
        self.algorithm.create_snapshot()
    }

    fn restore_snapshot(&mut self, snapshot: IdaStarSnapshot, is_checkpointed: bool) {
        self.algorithm.restore_snapshot(snapshot, is_checkpointed);
    }

    fn update_incumbent(&mut self, path: &[Action]) {
        self.algorithm.update_incumbent(path);
    }
}

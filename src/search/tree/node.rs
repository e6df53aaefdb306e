//! A node of a search tree that is stored level by level.

use super::fsm_pruning::{FsmState, PruningFsm};
use crate::search::edge::Edge;
use crate::search::{Action, Domain, Estimate, FrontierNode, Heuristic, Search};

/// A node of a search tree. Its depth is that of the level that holds it.
#[derive(Clone)]
pub(crate) struct Node<S, M> {
    pub state: S,
    pub memo: M,
    pub h: Estimate,
    /// The index of its parent in the previous level, and the action from there.
    pub edge: Edge,
    /// With unit costs, the [`FsmState`] after its path. With general costs move pruning does not
    /// apply, and this is the cost of its path.
    pub(super) path_summary: u32,
}

pub(in crate::search) type NodeOf<D, H> = Node<<D as Domain>::State, <H as Heuristic<D>>::Memo>;

impl<S: Clone, M> Node<S, M> {
    pub fn new_root<D, H>(heuristic: &H, start: &S) -> Self
    where
        D: Domain<State = S>,
        H: Heuristic<D, Memo = M>,
    {
        let (h, memo) = heuristic.evaluate(start);
        Self { state: start.clone(), memo, h, edge: Edge::default(), path_summary: 0 }
    }

    /// Prepares this root for a search that prunes by `fsm`.
    pub fn reset_path<D: Domain>(&mut self, fsm: &PruningFsm) {
        self.path_summary = if D::COST_MODEL.is_unit() { fsm.initial_state().0 } else { 0 };
    }

    /// Returns the cost from the start of this node, which is at `depth`.
    #[inline(always)]
    pub fn get_cost<D: Domain>(&self, depth: u32) -> u32 {
        if D::COST_MODEL.is_unit() { depth } else { self.path_summary }
    }

    /// Valid only with unit costs.
    #[inline(always)]
    pub fn fsm_state(&self) -> FsmState {
        FsmState(self.path_summary)
    }

    pub fn to_frontier_node<D, H>(&self, search: &Search<D, H>, depth: u32) -> FrontierNode<S>
    where
        D: Domain<State = S>,
        H: Heuristic<D>,
    {
        let (g, h) = (self.get_cost::<D>(depth).into(), search.convert_to_cost(self.h));
        FrontierNode { state: self.state.clone(), g, h }
    }
}

/// Follows parent edges from the node at `index` in the last of `levels`. Returns the index of its
/// ancestor in the level before the first, and the actions from that ancestor.
pub(in crate::search) fn reconstruct_path<'a, S: 'a, M: 'a>(
    levels: impl DoubleEndedIterator<Item = &'a [Node<S, M>]>,
    mut index: usize,
) -> (usize, Vec<Action>) {
    let mut path = Vec::new();
    for level in levels.rev() {
        path.push(level[index].edge.action());
        index = level[index].edge.parent();
    }
    path.reverse();
    (index, path)
}

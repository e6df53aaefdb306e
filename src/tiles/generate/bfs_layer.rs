//! Breadth-first search outward from a goal, holding one layer at a time.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::BuildHasherDefault;
use std::sync::Arc;

use crate::search::Domain;
use crate::tiles::domain::TileDomain;
use crate::tiles::packed_state::PackedState;
use crate::{Shape, State};

/// All boards at one distance from the goal, in order of discovery. The order does not depend on
/// hashing or on the state type.
pub(super) trait BfsLayer: Send {
    fn depth(&self) -> u32;
    fn len(&self) -> usize;
    fn board(&self, index: usize) -> State;
    /// Advances to the next layer, which is empty beyond the maximum distance.
    fn advance(&mut self);
}

/// Returns the layer at depth 0.
pub(super) fn create_goal_layer(goal: &State) -> Box<dyn BfsLayer> {
    if goal.shape().cells() <= <u64 as PackedState>::MAX_CELLS {
        Box::new(PackedLayer::<u64>::new(goal))
    } else {
        Box::new(PackedLayer::<Arc<[u32]>>::new(goal))
    }
}

struct PackedLayer<S> {
    domain: TileDomain<S>,
    shape: Shape,
    depth: u32,
    /// Each board, with the mask of its actions that lead to the previous layer. The graph is
    /// bipartite, so all other actions lead to the next layer, and earlier layers need not be
    /// stored.
    boards: Vec<(S, u8)>,
}

impl<S: PackedState> PackedLayer<S> {
    fn new(goal: &State) -> Self {
        Self {
            domain: TileDomain::new(goal),
            shape: goal.shape(),
            depth: 0,
            boards: vec![(S::pack(goal), 0)],
        }
    }
}

impl<S: PackedState> BfsLayer for PackedLayer<S> {
    fn depth(&self) -> u32 {
        self.depth
    }

    fn len(&self) -> usize {
        self.boards.len()
    }

    fn board(&self, index: usize) -> State {
        self.boards[index].0.unpack(self.shape)
    }

    fn advance(&mut self) {
        let hasher = BuildHasherDefault::<ahash::AHasher>::default();
        let mut indices: HashMap<S, usize, _> =
            HashMap::with_capacity_and_hasher(2 * self.len(), hasher);
        for (board, parent_mask) in std::mem::take(&mut self.boards) {
            let successor_mask = self.domain.actions(&board) & !parent_mask;
            for action in
                (0..TileDomain::<S>::ACTIONS).filter(|action| successor_mask >> action & 1 == 1)
            {
                let child = self.domain.apply(&board, self.domain.step(&board, action));
                let inverse_bit = 1 << TileDomain::<S>::inverse(action);
                match indices.entry(child) {
                    Entry::Occupied(occupied) => self.boards[*occupied.get()].1 |= inverse_bit,
                    Entry::Vacant(vacant) => {
                        self.boards.push((vacant.key().clone(), inverse_bit));
                        vacant.insert(self.boards.len() - 1);
                    }
                }
            }
        }
        self.depth += 1;
    }
}

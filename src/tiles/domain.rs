//! The sliding-tile puzzle as a search domain.

use super::packed_state::{MAX_INLINE_CELLS, PackedState, Transition};
use super::{Move, Shape, State};
use crate::search::{Action, CostModel, Domain};

/// The approximate size of a heap-allocated state's reference counts, blank cell and padding.
const HEAP_STATE_OVERHEAD_BYTES: usize = 32;

/// The sliding-tile puzzle as a search [`Domain`].
pub(crate) struct TileDomain<S> {
    shape: Shape,
    goal: S,
    /// The mask of legal actions by the blank's cell. It is unused for heap-allocated states.
    action_masks: [u8; MAX_INLINE_CELLS],
    /// The change in the blank's cell index for each action.
    offsets: [isize; 4],
}

impl<S: PackedState> TileDomain<S> {
    pub fn new(goal: &State) -> Self {
        let shape = goal.shape();
        let mut action_masks = [0; _];
        for (cell, actions) in action_masks.iter_mut().enumerate().take(shape.cells()) {
            *actions = compute_action_mask(shape, cell);
        }
        let row_stride = shape.cols() as isize;
        Self { shape, goal: S::pack(goal), action_masks, offsets: [-row_stride, row_stride, -1, 1] }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }
}

fn compute_action_mask(shape: Shape, cell: usize) -> u8 {
    let get_action_bit = |step: Move| u8::from(shape.neighbor(cell, step).is_some()) << step as u8;
    Move::ALL.into_iter().map(get_action_bit).sum()
}

impl<S: PackedState> Domain for TileDomain<S> {
    type State = S;
    type Step = Transition;
    const ACTIONS: Action = 4;
    const COST_MODEL: CostModel = CostModel::UnitWithParity;

    #[inline(always)]
    fn actions(&self, state: &S) -> u8 {
        if S::IS_HEAP_ALLOCATED {
            compute_action_mask(self.shape, state.blank())
        } else {
            self.action_masks[state.blank()]
        }
    }

    #[inline(always)]
    fn step(&self, state: &S, action: Action) -> Transition {
        let (to, action) = (state.blank(), action % 4);
        let from = to.wrapping_add_signed(self.offsets[usize::from(action)]);
        Transition { tile: state.tile(from), from, to, action }
    }

    #[inline(always)]
    fn apply(&self, state: &S, transition: Transition) -> S {
        state.slide(transition)
    }

    #[inline(always)]
    fn inverse(action: Action) -> Action {
        action ^ 1
    }

    #[inline(always)]
    fn is_goal(&self, state: &S) -> bool {
        *state == self.goal
    }

    #[inline(always)]
    fn fingerprint(&self, state: &S) -> u64 {
        state.fingerprint()
    }

    fn heap_bytes(&self) -> usize {
        if S::IS_HEAP_ALLOCATED {
            size_of::<u32>() * self.shape.cells() + HEAP_STATE_OVERHEAD_BYTES
        } else {
            0
        }
    }
}

//! Adapts a caller's function to the heuristic interface.

use super::fixed_point::FIXED_POINT_UNIT;
use super::tile_distance::compute_manhattan_distance;
use crate::search::{Estimate, Heuristic};
use crate::tiles::domain::TileDomain;
use crate::tiles::packed_state::{PackedState, Transition};
use crate::tiles::{CustomCriterion, Move, State};
use crate::util::rng::SeededRng;

/// Length of the random walk on which a function is tested for the parity property.
const PARITY_SAMPLE_SIZE: usize = 128;
/// Larger values of the function are clamped to this, so that fixed-point sums cannot overflow.
const MAX_VALUE: f64 = 1e9;

pub(crate) struct CustomHeuristic {
    criterion: CustomCriterion,
    goal: State,
}

impl CustomHeuristic {
    pub fn new(criterion: &CustomCriterion, goal: &State) -> Self {
        Self { criterion: criterion.clone(), goal: goal.clone() }
    }

    /// Returns whether the value has the parity of the solution length at `start` and on a seeded
    /// random walk from it. IDA* then skips every other threshold, as it does for Manhattan
    /// distance. Skipping is sound whenever the value at `start` has that parity, so the rest of
    /// the sample affects only the node counts.
    pub fn has_solution_parity(&self, start: &State) -> bool {
        let (mut state, mut rng) = (start.clone(), SeededRng::new(0, 0));
        let mut parity = compute_manhattan_distance(start, &self.goal) % 2;
        (0..PARITY_SAMPLE_SIZE).all(|_| {
            let has_parity =
                self.compute_value(&state) % (2 * FIXED_POINT_UNIT) == parity * FIXED_POINT_UNIT;
            parity ^=
                u64::from(state.apply(Move::ALL[rng.sample_below(Move::ALL.len())]).is_some());
            has_parity
        })
    }

    fn compute_value(&self, state: &State) -> Estimate {
        // The cast converts NaN to 0.
        (self.criterion.estimate(state, &self.goal).clamp(0.0, MAX_VALUE) * FIXED_POINT_UNIT as f64)
            as Estimate
    }
}

impl<S: PackedState> Heuristic<TileDomain<S>> for CustomHeuristic {
    type Memo = ();
    type Probe = Estimate;

    fn unit(&self) -> Estimate {
        FIXED_POINT_UNIT
    }

    fn evaluate(&self, board: &S) -> (Estimate, ()) {
        (self.compute_value(&board.unpack(self.goal.shape())), ())
    }

    fn probe(&self, board: &S, _: Estimate, _: &(), transition: Transition) -> Estimate {
        self.evaluate(&board.slide(transition)).0
    }

    fn estimate(&self, estimate: &mut Estimate) -> Estimate {
        *estimate
    }
}

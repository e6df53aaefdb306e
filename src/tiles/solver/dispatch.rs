//! Selection of the packed state type and the heuristic type for which a search is monomorphized.

use std::sync::Arc;

use crate::search::Heuristic;
use crate::tiles::domain::TileDomain;
use crate::tiles::heuristics::{
    CustomHeuristic, LinearConflict, TileDistance, TileDistanceHeuristic,
};
use crate::tiles::packed_state::{EightPuzzleState, PackedState};
use crate::tiles::pdb::{GoalMapping, PdbHeuristic};
use crate::tiles::{Criterion, CustomCriterion, State};

/// A computation that is generic over the packed state type and the heuristic type.
pub(in crate::tiles) trait HeuristicVisitor {
    type Output;

    fn visit<S, H>(self, heuristic: H) -> Self::Output
    where
        S: PackedState,
        H: Heuristic<TileDomain<S>> + Send + 'static;
}

/// A [`Criterion`] with its pattern databases loaded.
#[derive(Clone)]
pub(in crate::tiles) enum HeuristicInstance {
    TileDistance(TileDistance),
    LinearConflict,
    Pdb(Arc<GoalMapping>),
    Custom(CustomCriterion),
}

impl HeuristicInstance {
    /// The name of the criterion.
    pub fn name(&self) -> &'static str {
        match self {
            Self::TileDistance(TileDistance::Zero) => Criterion::Uniform.name(),
            Self::TileDistance(TileDistance::Misplaced) => Criterion::Misplaced.name(),
            Self::TileDistance(TileDistance::Manhattan) => Criterion::Manhattan.name(),
            Self::TileDistance(TileDistance::Euclidean) => Criterion::Euclidean.name(),
            Self::LinearConflict => Criterion::LinearConflict.name(),
            Self::Pdb(_) => Criterion::Pdb.name(),
            Self::Custom(criterion) => Criterion::Custom(criterion.clone()).name(),
        }
    }

    /// Returns whether the heuristic value has the parity of the solution length.
    pub fn has_solution_parity(&self, start: &State, goal: &State) -> bool {
        match self {
            Self::TileDistance(distance) => *distance == TileDistance::Manhattan,
            Self::LinearConflict | Self::Pdb(_) => true,
            Self::Custom(criterion) => {
                CustomHeuristic::new(criterion, goal).has_solution_parity(start)
            }
        }
    }

    /// Returns the heuristic value of `state`, in moves.
    pub fn evaluate(&self, state: &State, goal: &State) -> f64 {
        struct Evaluator<'a>(&'a State);

        impl HeuristicVisitor for Evaluator<'_> {
            type Output = f64;

            fn visit<S: PackedState, H: Heuristic<TileDomain<S>>>(self, heuristic: H) -> f64 {
                heuristic.evaluate(&S::pack(self.0)).0 as f64 / heuristic.unit() as f64
            }
        }

        self.dispatch(goal, Evaluator(state))
    }

    /// Calls `visitor` with the heuristic for `goal`, on the smallest packed state type that fits.
    pub fn dispatch<V: HeuristicVisitor>(&self, goal: &State, visitor: V) -> V::Output {
        let cell_count = goal.shape().cells();
        match self {
            Self::Pdb(mapping) => dispatch_pdb(mapping.clone(), cell_count, visitor),
            _ if cell_count == EightPuzzleState::MAX_CELLS => {
                self.dispatch_on::<EightPuzzleState, V>(goal, visitor)
            }
            _ if cell_count <= u64::MAX_CELLS => self.dispatch_on::<u64, V>(goal, visitor),
            _ if cell_count <= <[u8; 32]>::MAX_CELLS => {
                self.dispatch_on::<[u8; 32], V>(goal, visitor)
            }
            _ if cell_count <= <[u8; 128]>::MAX_CELLS => {
                self.dispatch_on::<[u8; 128], V>(goal, visitor)
            }
            _ => self.dispatch_on::<Arc<[u32]>, V>(goal, visitor),
        }
    }

    fn dispatch_on<S: PackedState, V: HeuristicVisitor>(
        &self,
        goal: &State,
        visitor: V,
    ) -> V::Output {
        match self {
            Self::TileDistance(distance) => {
                visitor.visit::<S, _>(TileDistanceHeuristic::<S>::new(*distance, goal))
            }
            Self::LinearConflict => visitor.visit::<S, _>(LinearConflict::<S>::new(goal)),
            Self::Custom(criterion) => visitor.visit::<S, _>(CustomHeuristic::new(criterion, goal)),
            Self::Pdb(_) => unreachable!("pattern databases select their own state type"),
        }
    }
}

fn dispatch_pdb<V: HeuristicVisitor>(
    mapping: Arc<GoalMapping>,
    cell_count: usize,
    visitor: V,
) -> V::Output {
    match (cell_count, mapping.max_pattern_count()) {
        (EightPuzzleState::MAX_CELLS, _) => {
            visitor.visit::<EightPuzzleState, _>(PdbHeuristic::<1>(mapping))
        }
        (..=u64::MAX_CELLS, ..=2) => visitor.visit::<u64, _>(PdbHeuristic::<2>(mapping)),
        (..=u64::MAX_CELLS, _) => visitor.visit::<u64, _>(PdbHeuristic::<3>(mapping)),
        (_, ..=4) => visitor.visit::<[u8; 32], _>(PdbHeuristic::<4>(mapping)),
        _ => visitor.visit::<[u8; 32], _>(PdbHeuristic::<5>(mapping)),
    }
}

//! Beam search with the learned score.

use super::tile_search::{OwnedSearch, TileSearch};
use crate::search::{BeamSearch, Budget, Outcome, Search, WidthFn};
use crate::tiles::State;
use crate::tiles::domain::TileDomain;
use crate::tiles::heuristics::learned::LearnedEvaluator;
use crate::tiles::packed_state::PackedState;

/// A beam search between two boards of at most `learned::MAX_CELLS` cells.
#[derive(Clone, Copy)]
pub(super) struct LearnedBeamSearch<'a> {
    pub start: &'a State,
    pub goal: &'a State,
    pub max_depth: u32,
}

/// Calls `$search.$method::<N>(..)` with the smallest packed state size `N` that holds the board.
macro_rules! dispatch_by_size {
    ($search:ident.$method:ident($($argument:expr),*)) => {
        match $search.goal.tiles().len() {
            ..=LearnedEvaluator::<32>::MAX_CELLS => $search.$method::<32>($($argument),*),
            ..=LearnedEvaluator::<64>::MAX_CELLS => $search.$method::<64>($($argument),*),
            ..=LearnedEvaluator::<128>::MAX_CELLS => $search.$method::<128>($($argument),*),
            _ => $search.$method::<256>($($argument),*),
        }
    };
}

impl LearnedBeamSearch<'_> {
    /// Runs the search to its end, with the width that `get_width` returns at each depth.
    pub fn run(self, get_width: WidthFn, budget: &Budget) -> Outcome {
        dispatch_by_size!(self.run_with_size(get_width, budget))
    }

    /// Starts a resumable search with a constant `width`.
    pub fn start_resumable(self, width: usize) -> Box<dyn TileSearch> {
        dispatch_by_size!(self.start_with_size(width))
    }

    fn run_with_size<const N: usize>(self, get_width: WidthFn, budget: &Budget) -> Outcome
    where
        [u8; N]: PackedState,
    {
        let (domain, heuristic) =
            (&TileDomain::new(self.goal), &LearnedEvaluator::<N>::new(self.goal));
        let search = Search { domain, heuristic, budget, trace: None };
        search.beam(&<[u8; N]>::pack(self.start), get_width, self.max_depth)
    }

    fn start_with_size<const N: usize>(self, width: usize) -> Box<dyn TileSearch>
    where
        [u8; N]: PackedState,
    {
        let (domain, heuristic) =
            (TileDomain::new(self.goal), LearnedEvaluator::<N>::new(self.goal));
        let algorithm =
            BeamSearch::new(&heuristic, &<[u8; N]>::pack(self.start), width, self.max_depth);
        Box::new(OwnedSearch { domain, heuristic, algorithm })
    }
}

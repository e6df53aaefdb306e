//! The graph and the heuristic of one grid search.

use crate::maze::bit_grid::BitGrid;
use crate::maze::cell::PackedCell;
use crate::maze::direction::{Connectivity, LEGAL_DIRECTIONS, iterate_directions};
use crate::maze::heuristics::distance::GridHeuristic;
use crate::maze::step_costs::StepCosts;
use crate::search::Action;
use crate::search::best_first::node_record::NO_ACTION;

/// The inputs that are constant during a search.
#[derive(Clone, Copy)]
pub(in crate::maze) struct SearchParameters<'a> {
    pub bits: &'a BitGrid,
    pub connectivity: Connectivity,
    pub costs: StepCosts,
    pub heuristic: GridHeuristic<'a>,
}

impl SearchParameters<'_> {
    /// Returns the mask of the legal directions from `cell`, and their number without the one that
    /// reverses `parent_action`.
    #[inline(always)]
    pub fn get_legal_directions(&self, cell: PackedCell, parent_action: Action) -> (u8, u64) {
        let (mask, count) =
            LEGAL_DIRECTIONS[self.connectivity as usize][self.bits.get_neighbor_mask(cell)];
        (mask, u64::from(count) - u64::from(parent_action != NO_ACTION))
    }

    /// Returns the neighbors of `cell` other than `parent`, each with the cost of the step to it.
    pub fn list_neighbors(
        &self,
        cell: PackedCell,
        parent: Option<PackedCell>,
    ) -> Vec<(PackedCell, u64)> {
        iterate_directions(self.get_legal_directions(cell, NO_ACTION).0)
            .map(|direction| (cell.offset_by(direction, 1), self.costs.get_step_cost(direction)))
            .filter(|&(neighbor, _)| Some(neighbor) != parent)
            .collect()
    }
}

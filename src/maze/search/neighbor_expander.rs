//! Successors that are one step from their parent.

use std::hint::select_unpredictable;

use super::context::{Expander, GridNode, SearchContext};
use crate::maze::direction::{DIRECTION_COUNT, is_diagonal, iterate_directions};
use crate::search::Action;
use crate::search::best_first::node_record::ExpansionCounts;
use crate::search::frontier::{Frontier, FrontierEntry};

pub(in crate::maze) struct NeighborExpander;

impl Expander for NeighborExpander {
    type Payload = ();

    #[inline(always)]
    fn expand(
        &mut self,
        context: &mut SearchContext,
        &FrontierEntry { item: (cell, ()), g, .. }: &FrontierEntry<GridNode>,
        parent_action: Action,
        frontier: &mut impl Frontier<GridNode>,
        counts: &mut ExpansionCounts,
    ) {
        let (legal_mask, successor_count) =
            context.parameters.get_legal_directions(cell, parent_action);
        counts.generated += successor_count;
        let costs = context.parameters.costs;
        let (straight_g, diagonal_g) = (g + costs.straight, g + costs.diagonal);
        // Few records improve, and which ones is unpredictable, so all are compared without a branch.
        let thresholds = [straight_g, diagonal_g].map(|g| context.relaxer.encode_cost::<u64>(g));
        let records = context.node_table.get_neighbor_records(cell);
        let improved_mask = (0..DIRECTION_COUNT).rev().fold(0, |mask, direction| {
            let threshold = thresholds[usize::from(is_diagonal(direction as Action))];
            2 * mask + u8::from(records[direction] < threshold)
        });
        for direction in iterate_directions(legal_mask & improved_mask) {
            let g = select_unpredictable(is_diagonal(direction), diagonal_g, straight_g);
            context.relax_edge((cell.offset_by(direction, 1), ()), g, direction, frontier, counts);
        }
    }
}

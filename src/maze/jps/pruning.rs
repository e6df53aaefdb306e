//! The neighbor pruning rules of jump point search, as a lookup table.

use crate::maze::direction::{
    CONNECTIVITY_COUNT, Connectivity, DIRECTION_COUNT, LEGAL_DIRECTIONS, NEIGHBOR_MASK_COUNT,
    NORTHEAST, NeighborMask, is_diagonal, is_neighbor_free, reverse_direction, split_diagonal,
};
use crate::search::Action;

/// The parent action under which the table lists the start, whose neighbors are never pruned.
pub(super) const START_ACTION: Action = DIRECTION_COUNT as Action;
const PARENT_ACTION_COUNT: usize = DIRECTION_COUNT + 1;

/// Returns the diagonal between the perpendicular straight directions `a` and `b`.
const fn combine_directions(a: Action, b: Action) -> Action {
    NORTHEAST + if (a + 1) % 4 == b { a } else { b }
}

/// Returns the directions of the natural and forced neighbors of a cell entered by `parent_action`.
const fn compute_successor_mask(
    cuts_corners: bool,
    parent_action: Action,
    neighbors: NeighborMask,
) -> u8 {
    if parent_action == START_ACTION {
        return u8::MAX;
    }
    let (mut mask, mut side) = (1 << parent_action, 0);
    while side < 2 {
        if is_diagonal(parent_action) {
            let components = split_diagonal(parent_action);
            let (natural, behind) = (components[side], reverse_direction(components[1 - side]));
            mask |= 1 << natural;
            if cuts_corners && !is_neighbor_free(neighbors, behind) {
                mask |= 1 << combine_directions(natural, behind);
            }
        } else {
            let perpendicular = (parent_action + 1 + 2 * side as Action) % 4;
            let forward_diagonal = combine_directions(parent_action, perpendicular);
            let backward_diagonal =
                combine_directions(reverse_direction(parent_action), perpendicular);
            if cuts_corners && !is_neighbor_free(neighbors, perpendicular) {
                mask |= 1 << forward_diagonal;
            } else if !cuts_corners && !is_neighbor_free(neighbors, backward_diagonal) {
                mask |= 1 << perpendicular | 1 << forward_diagonal;
            }
        }
        side += 1;
    }
    mask
}

/// The mask of the legal, unpruned directions, by [`Connectivity`], parent action and [`NeighborMask`].
pub(super) static SUCCESSOR_DIRECTIONS: [[[u8; NEIGHBOR_MASK_COUNT]; PARENT_ACTION_COUNT];
    CONNECTIVITY_COUNT] = {
    let mut table = [[[0; NEIGHBOR_MASK_COUNT]; PARENT_ACTION_COUNT]; CONNECTIVITY_COUNT];
    let mut index = 0;
    while index < CONNECTIVITY_COUNT * PARENT_ACTION_COUNT * NEIGHBOR_MASK_COUNT {
        let connectivity = index / NEIGHBOR_MASK_COUNT / PARENT_ACTION_COUNT;
        let parent_action = index / NEIGHBOR_MASK_COUNT % PARENT_ACTION_COUNT;
        let neighbors = index % NEIGHBOR_MASK_COUNT;
        let cuts_corners = connectivity == Connectivity::EightWithCornerCutting as usize;
        table[connectivity][parent_action][neighbors] =
            compute_successor_mask(cuts_corners, parent_action as Action, neighbors)
                & LEGAL_DIRECTIONS[connectivity][neighbors].0;
        index += 1;
    }
    table
};

//! Lookup tables that map the tiles and moves of one goal to indices of a [`Database`].

use std::sync::Arc;

use super::canonical_goal::CanonicalGoal;
use super::cell_masks::iterate_cells;
use super::cohort_index::{self, MAX_DIRECT_CELLS};
use super::database::Database;
use super::permutation_rank;
use super::tier::Tier;
use crate::tiles::{Move, State};

/// The length of arrays indexed by tile or cell: a power of two, so that a mask replaces the bounds
/// check.
pub(super) const CELL_CAPACITY: usize = 32;
/// The maximum number of cells that a move skips in row-major order, reached on a 2x12 board.
const MAX_SKIPPED_CELLS: usize = 11;
/// The bit offset of the set's key in a packed pattern state.
pub(super) const KEY_SHIFT: u32 = 32;
/// Fitted terms of the beam score: the weight of `(distance - 1)^2` along each axis, and the
/// penalty of a tile that is in its goal position.
const AXIS_PENALTY_WEIGHT: u16 = 3;
const GOAL_POSITION_PENALTY: u16 = 2;

/// The part of a move's index change that depends only on the blank's cell and the direction.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct IndexDelta {
    /// For each view, the value to add to the packed pattern state to update its set.
    pub(super) key_deltas: [u64; 2],
    /// For each view, all ones if the move is vertical in it and so can change the permutation,
    /// else 0.
    pub(super) reorder_masks: [i64; 2],
    /// The blank's new cell, and the bit offset of its region index in each view.
    pub(super) from: u8,
    pub(super) region_bits: [u8; 2],
    /// The cells that the tile skips in row-major order, padded with the blank's cell.
    pub(super) skipped_cells: [u8; MAX_SKIPPED_CELLS],
}

/// A [`Database`] with the lookup tables of one goal.
pub(crate) struct GoalMapping {
    pub(super) database: Arc<Database>,
    pub tier: Tier,
    pub(super) goal: State,
    /// By view and board cell: the cell's index in that view.
    pub(super) view_cells: [[u8; CELL_CAPACITY]; 2],
    /// By tile and view: the index of the tile's pattern.
    pub(super) slots: [[u8; 2]; CELL_CAPACITY],
    /// By tile and view: the tile's label within its pattern.
    pub(super) labels: [[u8; 2]; CELL_CAPACITY],
    /// By the blank's cell and the action.
    pub(super) deltas: [[IndexDelta; 4]; CELL_CAPACITY],
    pub(super) max_skipped_count: usize,
    /// By action, moved tile and skipped tile: the change in the row offset of the moved tile's
    /// pattern.
    pub(super) row_deltas: [[[i32; CELL_CAPACITY]; CELL_CAPACITY]; 4],
    /// By cell and tile: a beam score term, quadratic in the distance from the tile's goal
    /// position.
    pub(super) displacement_penalties: [[u16; CELL_CAPACITY]; CELL_CAPACITY],
}

impl GoalMapping {
    pub(super) fn new(database: Arc<Database>, tier: Tier, goal: &State) -> Self {
        let (shape, (canonical_goal, to_canonical_cell)) =
            (goal.shape(), CanonicalGoal::from_goal(goal));
        let mut mapping = Self {
            tier,
            goal: goal.clone(),
            view_cells: [[0; _]; _],
            slots: [[0; _]; _],
            labels: [[0; _]; _],
            deltas: [[IndexDelta::default(); _]; _],
            max_skipped_count: if shape.is_line() { 0 } else { shape.rows().max(shape.cols()) - 1 },
            row_deltas: [[[0; _]; _]; _],
            displacement_penalties: [[0; _]; _],
            database: database.clone(),
        };
        let is_direct = shape.cells() <= MAX_DIRECT_CELLS;
        let get_region_bit_offset = if is_direct {
            cohort_index::get_direct_region_bit_offset
        } else {
            cohort_index::get_region_bit_offset
        };
        let mut board_cells = [[0; CELL_CAPACITY]; 2];
        for (cell, view_cell) in (0..shape.cells()).map(to_canonical_cell).enumerate() {
            for (view, view_cell) in
                [view_cell, canonical_goal.transpose_cell(view_cell)].into_iter().enumerate()
            {
                (mapping.view_cells[view][cell], board_cells[view][view_cell]) =
                    (view_cell as u8, cell as u8);
            }
        }
        for (goal_position, &tile) in
            goal.tiles().iter().enumerate().filter(|(_, tile)| **tile != 0)
        {
            for (cell, displacement_penalties) in
                mapping.displacement_penalties.iter_mut().enumerate().take(shape.cells())
            {
                let (position, goal_position) = (shape.locate(cell), shape.locate(goal_position));
                let get_penalty =
                    |distance: usize| AXIS_PENALTY_WEIGHT * distance.abs_diff(1).pow(2) as u16;
                displacement_penalties[tile as usize] =
                    get_penalty(position.0.abs_diff(goal_position.0))
                        + get_penalty(position.1.abs_diff(goal_position.1))
                        + GOAL_POSITION_PENALTY * u16::from(position == goal_position);
            }
        }
        let mut forward_deltas = [[[0; CELL_CAPACITY]; CELL_CAPACITY]; 2];
        for (view, patterns) in database.views.iter().cycle().take(2).enumerate() {
            for (slot, pattern) in (0..).zip(patterns) {
                let get_goal_tile = |goal_position| {
                    goal.tiles()[usize::from(board_cells[view][goal_position])] as usize
                };
                let iterate_tiles =
                    || (0..).zip(iterate_cells(pattern.goal_cells).map(get_goal_tile));
                for (label, tile) in iterate_tiles() {
                    (mapping.slots[tile][view], mapping.labels[tile][view]) = (slot, label);
                    for (other_label, other) in iterate_tiles() {
                        forward_deltas[view][tile][other] =
                            i32::from(permutation_rank::compute_swap_delta(label, other_label))
                                * pattern.stride() as i32;
                    }
                }
            }
        }
        let mut directions = [(0, 0); 4];
        for (to, direction) in
            (0..shape.cells()).flat_map(|to| Move::ALL.map(|direction| (to, direction)))
        {
            let Some(from) = shape.neighbor(to, direction) else { continue };
            let delta = &mut mapping.deltas[to][direction as usize];
            (delta.from, delta.skipped_cells) = (from as u8, [to as u8; _]);
            for (view, view_cells) in mapping.view_cells.iter().enumerate() {
                let (from, to) = (view_cells[from], view_cells[to]);
                delta.key_deltas[view] = (1_u64 << to).wrapping_sub(1 << from) << KEY_SHIFT;
                delta.region_bits[view] = get_region_bit_offset(from.into());
                let skipped_cells =
                    &board_cells[view][usize::from(from.min(to)) + 1..usize::from(from.max(to))];
                if !skipped_cells.is_empty() {
                    delta.skipped_cells[..skipped_cells.len()].copy_from_slice(skipped_cells);
                    delta.reorder_masks[view] = -1;
                    directions[direction as usize] = (view, if from < to { 1 } else { -1 });
                }
            }
        }
        mapping.row_deltas = directions
            .map(|(view, sign)| forward_deltas[view].map(|row| row.map(|value| value * sign)));
        mapping
    }

    /// The size of the database in bytes.
    pub fn resident_bytes(&self) -> u64 {
        self.database.resident_bytes()
    }

    /// The maximum number of patterns in a view.
    pub fn max_pattern_count(&self) -> usize {
        self.database.views.iter().map(Vec::len).max().unwrap_or(0)
    }
}

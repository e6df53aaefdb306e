//! Moves one tile to a target cell.
//!
//! Each move also displaces another tile. Among routes of similar length, the router selects the
//! one that most reduces the displaced tiles' squared distances from their goal positions. This
//! saves about a quarter of all moves.

use super::reduction_board::{Offset, ReductionBoard};
use crate::tiles::Move::{self, Down, Left, Right, Up};

/// The offsets of the cells around a tile, clockwise from above, each with the move to the next.
const RING: [(Offset, Move); 8] = [
    ([-1, 0], Right),
    ([-1, 1], Down),
    ([0, 1], Down),
    ([1, 1], Left),
    ([1, 0], Left),
    ([1, -1], Up),
    ([0, -1], Up),
    ([-1, -1], Right),
];
const RING_SIZE: usize = RING.len();
/// Rotations, as increments of an index into [`RING`].
const CLOCKWISE: usize = 1;
const ANTICLOCKWISE: usize = RING_SIZE - 1;
const QUARTER_TURN: usize = RING_SIZE / 4;
const HALF_TURN: usize = RING_SIZE / 2;
/// The cost of an impossible route. Adding route costs to it cannot overflow.
const INFINITE_COST: i64 = i64::MAX / 2;

#[derive(Clone, Copy)]
pub(super) struct TileRouter {
    /// The number of routing decisions to look ahead, at least 1. Each level about doubles the
    /// time.
    pub lookahead_depth: u32,
    /// The cost of one move, in the unit of [`compute_displacement_cost`].
    pub move_cost: i64,
}

/// The routed tile's cell, its offset to the target, and the blank's index in its [`RING`].
#[derive(Clone, Copy)]
struct RoutingState {
    cell: usize,
    target_offset: Offset,
    ring_index: usize,
}

impl TileRouter {
    /// Moves the tile in `cell` to `target` without entering a locked cell.
    pub fn route_tile(self, board: &mut ReductionBoard, cell: usize, target: usize) {
        if cell == target {
            return;
        }
        let ring_index = self.approach_tile(board, cell);
        let mut routing =
            RoutingState { cell, target_offset: board.compute_offset(cell, target), ring_index };
        while routing.target_offset != [0, 0] {
            let (_, rotation, step_count) =
                self.find_best_shift(board, routing, self.lookahead_depth);
            for _ in 0..step_count {
                board.apply_move(get_ring_move(routing.ring_index, rotation));
                routing.ring_index = (routing.ring_index + rotation) % RING_SIZE;
            }
            board.apply_move(RING[(routing.ring_index + QUARTER_TURN) % RING_SIZE].1);
            routing = routing.shift_tile(board);
        }
    }

    /// Moves the blank around the tile in `cell` to its neighbor in direction `side`. One of the
    /// two rotations must be free of locked cells.
    pub fn route_blank_around(self, board: &mut ReductionBoard, cell: usize, side: Move) {
        let first_index = self.approach_tile(board, cell);
        let iterate_route = |rotation: usize| {
            let ring_indices = (0..RING_SIZE)
                .map(move |step_count| (first_index + step_count * rotation) % RING_SIZE);
            ring_indices
                .take_while(|&ring_index| RING[ring_index].0 != side.offset())
                .map(move |index| (index, rotation))
        };
        let is_unlocked = |(ring_index, _): (usize, _)| {
            board.get_goal_offset(board.offset_cell(cell, RING[ring_index].0)).is_some()
        };
        let rotation =
            if iterate_route(CLOCKWISE).all(is_unlocked) { CLOCKWISE } else { ANTICLOCKWISE };
        iterate_route(rotation).for_each(|(ring_index, rotation)| {
            board.apply_move(get_ring_move(ring_index, rotation))
        });
    }

    /// Moves the blank to the ring of `cell`, and returns its index in that ring.
    fn approach_tile(self, board: &mut ReductionBoard, cell: usize) -> usize {
        let mut tile_offset = board.compute_offset(board.blank, cell);
        loop {
            let (_, Some(step)) =
                find_best_approach(board, board.blank, tile_offset, self.lookahead_depth)
            else {
                return RING
                    .iter()
                    .take_while(|entry| entry.0 != [-tile_offset[0], -tile_offset[1]])
                    .count();
            };
            board.apply_move(step);
            tile_offset = subtract_offsets(tile_offset, step.offset());
        }
    }

    /// Returns the cost, the rotation and the blank's step count of the best route that shifts the
    /// tile by one cell. The lookahead treats displaced tiles as stationary.
    fn find_best_shift(
        self,
        board: &ReductionBoard,
        routing: RoutingState,
        lookahead_depth: u32,
    ) -> (i64, usize, usize) {
        let mut best = (INFINITE_COST, 0, 0);
        for rotation in [CLOCKWISE, ANTICLOCKWISE] {
            let (mut ring_index, mut cost) = (routing.ring_index, 0);
            for step_count in 0..RING_SIZE - 1 {
                let [down, right] = RING[ring_index].0;
                if ring_index % 2 == 0
                    && down * routing.target_offset[0] + right * routing.target_offset[1] > 0
                {
                    let next = RoutingState { ring_index, ..routing }.shift_tile(board);
                    let remaining_cost = if lookahead_depth > 1 && next.target_offset != [0, 0] {
                        self.find_best_shift(board, next, lookahead_depth - 1).0
                    } else {
                        next.estimate_remaining_moves() * self.move_cost
                    };
                    best = best.min((cost + self.move_cost + remaining_cost, rotation, step_count));
                }
                // A rotation of over half a turn is considered only if the other rotation is
                // blocked.
                if step_count >= HALF_TURN && best.1 != 0 {
                    break;
                }
                let step = get_ring_move(ring_index, rotation);
                ring_index = (ring_index + rotation) % RING_SIZE;
                let Some(displacement_cost) = compute_displacement_cost(
                    board,
                    board.offset_cell(routing.cell, RING[ring_index].0),
                    step,
                ) else {
                    break;
                };
                cost += self.move_cost + displacement_cost;
            }
        }
        best
    }
}

impl RoutingState {
    /// Returns the state after the tile slides into the blank.
    #[inline(always)]
    fn shift_tile(self, board: &ReductionBoard) -> Self {
        let direction = RING[self.ring_index].0;
        let (cell, target_offset) = (
            board.offset_cell(self.cell, direction),
            subtract_offsets(self.target_offset, direction),
        );
        Self { cell, target_offset, ring_index: (self.ring_index + HALF_TURN) % RING_SIZE }
    }

    /// Estimates the moves to the target without obstacles: a shift takes 3 moves if it changes
    /// direction, and 5 if it does not.
    #[inline(always)]
    fn estimate_remaining_moves(self) -> i64 {
        let axis = self.ring_index / QUARTER_TURN % 2;
        let (axial_distance, lateral_distance) =
            (self.target_offset[axis].abs(), self.target_offset[1 - axis].abs());
        i64::from(
            3 * (axial_distance + lateral_distance)
                + 2 * (axial_distance - lateral_distance)
                    .max(lateral_distance - axial_distance - 1),
        )
    }
}

/// Returns the move from `ring_index` to the next cell of the ring in the direction of `rotation`.
#[inline(always)]
fn get_ring_move(ring_index: usize, rotation: usize) -> Move {
    if rotation == CLOCKWISE {
        RING[ring_index % RING_SIZE].1
    } else {
        RING[(ring_index + ANTICLOCKWISE) % RING_SIZE].1.opposite()
    }
}

#[inline(always)]
fn subtract_offsets(a: Offset, b: Offset) -> Offset {
    [a[0] - b[0], a[1] - b[1]]
}

/// Returns the increase in the squared distance of the tile in `cell` from its goal position when
/// the blank enters `cell` by `step`, or `None` if `cell` is locked.
#[inline(always)]
fn compute_displacement_cost(board: &ReductionBoard, cell: usize, step: Move) -> Option<i64> {
    let (goal_offset, [down, right]) = (board.get_goal_offset(cell)?, step.offset());
    Some(i64::from(2 * (goal_offset[0] * down + goal_offset[1] * right) + 1))
}

/// Returns the minimum displacement cost and the first move of a route from `blank` to the tile at
/// `tile_offset`. The move is `None` if the blank is already in that tile's ring.
fn find_best_approach(
    board: &ReductionBoard,
    blank: usize,
    tile_offset: Offset,
    lookahead_depth: u32,
) -> (i64, Option<Move>) {
    if tile_offset[0].abs().max(tile_offset[1].abs()) <= 1 {
        return (0, None);
    }
    let mut best = (INFINITE_COST, None);
    for (displacement, backward, forward) in
        [(tile_offset[0], Up, Down), (tile_offset[1], Left, Right)]
    {
        let step = if displacement < 0 { backward } else { forward };
        let next = board.offset_cell(blank, step.offset());
        if let Some(mut cost) =
            compute_displacement_cost(board, next, step).filter(|_| displacement != 0)
        {
            if lookahead_depth > 1 {
                cost += find_best_approach(
                    board,
                    next,
                    subtract_offsets(tile_offset, step.offset()),
                    lookahead_depth - 1,
                )
                .0;
            }
            best = std::hint::select_unpredictable(cost < best.0, (cost, Some(step)), best);
        }
    }
    best
}

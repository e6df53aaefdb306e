//! Manhattan distance, plus two moves for each tile that must leave its goal row or column so that
//! others can pass.
//!
//! Hansson, Mayer and Yung, "Criticizing solutions to relaxed models yields powerful admissible
//! heuristics" (1992).

use super::tile_distance::{TileDistance, TileDistanceHeuristic};
use crate::search::{Estimate, Heuristic};
use crate::tiles::domain::TileDomain;
use crate::tiles::packed_state::{PackedState, Transition};
use crate::tiles::{Shape, State};

const ROW_AXIS: usize = 0;
const COLUMN_AXIS: usize = 1;

pub(crate) struct LinearConflict<S> {
    manhattan: TileDistanceHeuristic<S>,
    shape: Shape,
    /// Each tile's goal row and column. The blank's are `u32::MAX`.
    goal_positions: Vec<[u32; 2]>,
    /// Each cell's row and column.
    positions: Vec<[u32; 2]>,
}

impl<S: PackedState> LinearConflict<S> {
    pub fn new(goal: &State) -> Self {
        let shape = goal.shape();
        let locate = |cell| <[usize; 2]>::from(shape.locate(cell)).map(|index| index as u32);
        let positions: Vec<_> = (0..shape.cells()).map(locate).collect();
        let mut goal_positions: Vec<_> =
            goal.positions().iter().map(|&cell| positions[cell as usize]).collect();
        goal_positions[0] = [u32::MAX; 2];
        Self {
            manhattan: TileDistanceHeuristic::new(TileDistance::Manhattan, goal),
            shape,
            goal_positions,
            positions,
        }
    }

    /// Returns the number of tiles that must leave row or column `line`: those whose goal is in it,
    /// minus the length of their longest increasing subsequence.
    #[inline(always)]
    fn count_conflicting_tiles(
        &self,
        axis: usize,
        line: u32,
        get_tile: impl Fn(usize) -> usize,
    ) -> i32 {
        let (rows, cols) = (self.shape.rows(), self.shape.cols());
        let (first_cell, stride, length) = match axis {
            ROW_AXIS => (line as usize * cols, 1, cols),
            _ => (line as usize, cols, rows),
        };
        let goal_positions =
            (0..length).map(|index| self.goal_positions[get_tile(first_cell + index * stride)]);
        let mut conflict_count = 0;
        // Patience sorting: `tails` holds the smallest last element of an increasing subsequence of
        // each length, as a bit set if the line is short enough.
        if length < u64::BITS as usize {
            let mut tails = 0_u64;
            for goal_position in goal_positions {
                let bit =
                    u64::from(goal_position[axis] == line) << (goal_position[1 - axis] % u64::BITS);
                let larger_tails = tails & bit.wrapping_neg();
                conflict_count += i32::from(larger_tails != 0);
                tails ^= bit | larger_tails.isolate_lowest_one();
            }
        } else {
            let mut tails: Vec<u32> = Vec::new();
            for goal_index in goal_positions
                .filter(|goal_position| goal_position[axis] == line)
                .map(|goal_position| goal_position[1 - axis])
            {
                let index = tails.partition_point(|&tail| tail < goal_index);
                match tails.get_mut(index) {
                    Some(tail) => (*tail, conflict_count) = (goal_index, conflict_count + 1),
                    None => tails.push(goal_index),
                }
            }
        }
        conflict_count
    }
}

impl<S: PackedState> Heuristic<TileDomain<S>> for LinearConflict<S> {
    type Memo = ();
    type Probe = Estimate;

    fn evaluate(&self, board: &S) -> (Estimate, ()) {
        let rows = (0..self.shape.rows()).map(|row| (ROW_AXIS, row));
        let lines = rows.chain((0..self.shape.cols()).map(|col| (COLUMN_AXIS, col)));
        let conflict_counts = lines.map(|(axis, line)| {
            self.count_conflicting_tiles(axis, line as u32, |index| board.tile(index))
        });
        (self.manhattan.evaluate(board).0 + 2 * conflict_counts.sum::<i32>() as Estimate, ())
    }

    #[inline(always)]
    fn probe(&self, board: &S, h: Estimate, _: &(), transition: Transition) -> Estimate {
        let child_h = self.manhattan.probe(board, h, &(), transition);
        // A vertical move changes no column's order, and a horizontal move no row's.
        let axis = usize::from(transition.action / 2);
        let line = self.goal_positions[transition.tile][axis];
        let cell = if child_h < h { transition.to } else { transition.from };
        if self.positions[cell][axis] != line {
            return child_h;
        }
        let count_with_tile = |tile| {
            self.count_conflicting_tiles(axis, line, |index| {
                if index == cell { tile } else { board.tile(index) }
            })
        };
        // Adding or removing a conflict changes the value by 2, which reverses the Manhattan change
        // of 1.
        if count_with_tile(transition.tile) == count_with_tile(0) {
            child_h
        } else {
            2 * h - child_h
        }
    }

    #[inline(always)]
    fn estimate(&self, h: &mut Estimate) -> Estimate {
        *h
    }
}

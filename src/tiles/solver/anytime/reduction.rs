//! Solves any board by reduction: solve an outer row or column, then continue with the rest.
//!
//! The method follows Parberry, "A real-time algorithm for the (n²-1)-puzzle" (1995).

use super::reduction_board::{Offset, ReductionBoard};
use super::tile_router::TileRouter;
use crate::search::{Budget, Status};
use crate::tiles::Move::{self, Down, Left, Right, Up};
use crate::tiles::move_sequence::MoveSequence;
use crate::tiles::{Shape, State};

/// Moves the last tile of the top row into its goal position, using two columns and three rows.
/// That tile must be directly below its goal position, with the blank on its left.
const LAST_TILE_MACRO: [Move; 13] =
    [Down, Right, Up, Up, Left, Down, Right, Down, Left, Up, Up, Right, Down];
/// The memory per cell of a [`ReductionBoard`] and of the final replay.
const CELL_BYTES: u64 = 20;
/// The router's cost of a move is the number of rows plus columns divided by this, since
/// displacement costs grow with the size of the board.
const MOVE_COST_DIVISOR: i64 = 6;
/// Upper bounds on the moves that solve one cell: per row and column, and a constant term.
const MAX_MOVES_PER_DISTANCE: usize = 8;
const MAX_FIXED_MOVES: usize = 32;
/// The work between two time checks, in moves times `2^lookahead_depth`.
const TIME_CHECK_INTERVAL: usize = 1 << 14;

/// The moves that solve a board's outer lines, and the unsolved rectangle.
pub(super) struct Reduction {
    board: ReductionBoard,
    /// The first and the last row and column of the unsolved rectangle.
    first: Offset,
    last: Offset,
    /// The blank's goal position, which is always in the unsolved rectangle.
    goal_blank: Offset,
    cell_count: u64,
    held_bytes: u64,
}

/// An outer row or column of the rectangle. `along` and `inward` are right and down for the top
/// row.
#[derive(Clone, Copy)]
struct Line {
    first: Offset,
    length: i32,
    along: Move,
    inward: Move,
}

impl Reduction {
    /// `start` must be able to reach `goal`. `held_bytes` is the caller's other memory use.
    pub fn new(start: &State, goal: &State, held_bytes: u64) -> Self {
        let shape = goal.shape();
        let get_position = |cell| <[usize; 2]>::from(shape.locate(cell)).map(|index| index as i32);
        let (last, goal_blank) = (get_position(shape.cells() - 1), get_position(goal.blank()));
        Self {
            board: ReductionBoard::new(start, goal),
            first: [0, 0],
            last,
            goal_blank,
            cell_count: shape.cells() as u64,
            held_bytes,
        }
    }

    /// Estimates the memory of a reduction of `cell_count` cells that has made `move_count` moves.
    pub fn estimate_bytes(cell_count: u64, move_count: u64) -> u64 {
        cell_count * CELL_BYTES + MoveSequence::compute_bytes(move_count)
    }

    fn size(&self) -> Offset {
        [0, 1].map(|axis| self.last[axis] - self.first[axis] + 1)
    }

    /// Solves lines until at most `cell_count` cells, or a 2x2 square, remain. A larger
    /// `lookahead_depth` (at least 1) takes longer and gives fewer moves.
    pub fn reduce_to(
        &mut self,
        cell_count: usize,
        lookahead_depth: u32,
        budget: &Budget,
    ) -> Result<(), Status> {
        while let [rows, cols] = self.size()
            && (rows * cols) as usize > cell_count
            && let Some(line) = self.select_line()
        {
            let router = TileRouter {
                lookahead_depth,
                move_cost: i64::from(rows + cols) / MOVE_COST_DIVISOR + 1,
            };
            for index in 0..line.length {
                let move_count = self.board.path.len()
                    + MAX_MOVES_PER_DISTANCE * (rows + cols) as usize
                    + MAX_FIXED_MOVES;
                budget.check_memory(
                    self.held_bytes + Self::estimate_bytes(self.cell_count, move_count as u64),
                )?;
                if !self.board.path.reserve(move_count) {
                    return Err(Status::MemoryLimit);
                }
                let previous_length = self.board.path.len();
                self.solve_cell(line, index, router);
                // A small board never reaches a time check, so it is solved under any time limit.
                let count_intervals =
                    |length: usize| (length << lookahead_depth) / TIME_CHECK_INTERVAL;
                if count_intervals(self.board.path.len()) != count_intervals(previous_length) {
                    budget.check_time()?;
                }
            }
            (0..line.length).for_each(|index| self.board.lock_cell(self.get_cell(line, index)));
            let axis = line.inward as usize / 2;
            match line.inward {
                Down | Right => self.first[axis] += 1,
                Up | Left => self.last[axis] -= 1,
            }
        }
        Ok(())
    }

    /// Selects a solved line if there is one, else the shortest line that is farthest from
    /// `goal_blank`.
    fn select_line(&self) -> Option<Line> {
        let (&Self { first, last, goal_blank, .. }, size) = (self, self.size());
        let sides = [
            (Down, first, goal_blank[0] - first[0]),
            (Up, [last[0], first[1]], last[0] - goal_blank[0]),
            (Right, first, goal_blank[1] - first[1]),
            (Left, [first[0], last[1]], last[1] - goal_blank[1]),
        ];
        let lines = sides.into_iter().filter_map(|(inward, first, blank_distance)| {
            let axis = inward as usize / 2;
            let line = Line { first, length: size[1 - axis], along: [Right, Down][axis], inward };
            let is_solved = |index| {
                let cell = self.get_cell(line, index);
                cell != self.board.blank && self.board.find_tile(cell) == cell
            };
            let is_removable = blank_distance > 0 && size[axis] > 2 && line.length > 1;
            is_removable
                .then(|| (((0..line.length).all(is_solved), size[axis], blank_distance), line))
        });
        lines.max_by_key(|line| line.0).map(|line| line.1)
    }

    fn get_cell(&self, line: Line, index: i32) -> usize {
        self.board.offset_cell(
            self.board.get_cell(line.first),
            line.along.offset().map(|unit| unit * index),
        )
    }

    fn solve_cell(&mut self, line: Line, index: i32, router: TileRouter) {
        let (goal_cell, previous_cell) =
            (self.get_cell(line, index), self.get_cell(line, index - 1));
        let board = &mut self.board;
        if index + 1 < line.length {
            router.route_tile(board, board.find_tile(goal_cell), goal_cell);
            return board.lock_cell(goal_cell);
        }
        if board.find_tile(goal_cell) == goal_cell {
            return;
        }
        // The last cell has only one unlocked neighbor. Its tile is moved to that neighbor, and
        // then rotated in by a macro that temporarily displaces the previous tile.
        let staging_cell = board.offset_cell(goal_cell, line.inward.offset());
        router.route_tile(board, board.find_tile(goal_cell), staging_cell);
        if board.blank == goal_cell {
            return board.apply_move(line.inward);
        }
        router.route_blank_around(board, staging_cell, line.along.opposite());
        board.unlock_cell(previous_cell);
        let rotated_moves =
            [line.inward.opposite(), line.inward, line.along.opposite(), line.along];
        LAST_TILE_MACRO.into_iter().for_each(|step| board.apply_move(rotated_moves[step as usize]));
    }

    /// Returns the moves so far, and the start and goal of the unsolved rectangle.
    pub fn into_subproblem(self) -> (MoveSequence, State, State) {
        let ([rows, cols], board) = (self.size(), &self.board);
        let shape = Shape::new(rows as usize, cols as usize).expect("part of a shape");
        let goal_blank =
            (self.goal_blank[0] - self.first[0]) * cols + self.goal_blank[1] - self.first[1];
        let get_tile_number = |goal_cell: i32| {
            if goal_cell == goal_blank {
                0
            } else {
                (goal_cell + i32::from(goal_cell < goal_blank)) as u32
            }
        };
        let get_tile = |index: i32| {
            let cell = board.offset_cell(board.get_cell(self.first), [index / cols, index % cols]);
            let goal_offset = board.get_goal_offset(cell).filter(|_| cell != board.blank);
            get_tile_number(
                goal_offset.map_or(goal_blank, |[down, right]| index + down * cols + right),
            )
        };
        let start = State::from_permutation(shape, (0..rows * cols).map(get_tile).collect());
        let goal = State::from_permutation(shape, (0..rows * cols).map(get_tile_number).collect());
        (self.board.path, start, goal)
    }
}

/// Optimally solves a single row or column, or a 2x2 board. Their state graphs are a path and a
/// cycle, so the first move determines all others.
pub(super) fn solve_path_or_cycle(start: &State, goal: &State) -> MoveSequence {
    let follow_route = |first: Move| {
        let (mut board, mut path, mut last) =
            (start.clone(), MoveSequence::default(), None::<Move>);
        while board.blank() != goal.blank() || board != *goal {
            let is_forward =
                |&step: &Move| last.map_or(step == first, |last| step != last.opposite());
            let step = Move::ALL
                .into_iter()
                .filter(is_forward)
                .find(|&step| board.apply(step).is_some())?;
            path.push(*last.insert(step));
        }
        Some(path)
    };
    Move::ALL
        .into_iter()
        .filter_map(follow_route)
        .min_by_key(MoveSequence::len)
        .expect("the board is solvable")
}

//! The board of a reduction, in which solved cells are locked.

use crate::tiles::move_sequence::MoveSequence;
use crate::tiles::{Move, State};

/// A displacement or a position, as `[rows down, columns right]`.
pub(super) type Offset = [i32; 2];

const LOCKED: Offset = [i32::MIN, 0];

/// Cells are numbered in row-major order, including a border of locked cells.
pub(super) struct ReductionBoard {
    /// By cell: the offset from its tile to that tile's goal position, or [`LOCKED`].
    goal_offsets: Vec<Offset>,
    /// By goal cell: the current cell of its tile. The blank's entry is not maintained.
    current_cells: Vec<u32>,
    stride: isize,
    pub blank: usize,
    pub path: MoveSequence,
}

impl ReductionBoard {
    pub fn new(start: &State, goal: &State) -> Self {
        let (shape, goal_positions) = (start.shape(), goal.positions());
        let cell_count = (shape.rows() + 2) * (shape.cols() + 2);
        let mut board = Self {
            goal_offsets: vec![LOCKED; cell_count],
            current_cells: vec![0; cell_count],
            stride: shape.cols() as isize + 2,
            blank: 0,
            path: MoveSequence::default(),
        };
        let get_position = |cell| <[usize; 2]>::from(shape.locate(cell)).map(|index| index as i32);
        for (cell, &tile) in start.tiles().iter().enumerate() {
            let (position, goal_position) =
                (get_position(cell), get_position(goal_positions[tile as usize] as usize));
            let cells = [position, goal_position].map(|position| board.get_cell(position));
            board.goal_offsets[cells[0]] =
                [goal_position[0] - position[0], goal_position[1] - position[1]];
            board.current_cells[cells[1]] = cells[0] as u32;
        }
        board.blank = board.get_cell(get_position(start.blank()));
        board
    }

    /// Returns the cell at `position`, a row and column of the board without its border.
    pub fn get_cell(&self, position: Offset) -> usize {
        self.offset_cell(self.stride as usize + 1, position)
    }

    #[inline(always)]
    pub fn offset_cell(&self, cell: usize, [down, right]: Offset) -> usize {
        cell.wrapping_add_signed(down as isize * self.stride + right as isize)
    }

    pub fn compute_offset(&self, from: usize, to: usize) -> Offset {
        let (from, to, stride) = (from as i32, to as i32, self.stride as i32);
        [to / stride - from / stride, to % stride - from % stride]
    }

    /// Returns the offset from `cell` to its tile's goal position, or `None` if `cell` is locked.
    #[inline(always)]
    pub fn get_goal_offset(&self, cell: usize) -> Option<Offset> {
        Some(self.goal_offsets[cell]).filter(|goal_offset| goal_offset[0] != LOCKED[0])
    }

    /// Returns the current cell of the tile whose goal position is `goal_cell`.
    pub fn find_tile(&self, goal_cell: usize) -> usize {
        self.current_cells[goal_cell] as usize
    }

    pub fn lock_cell(&mut self, cell: usize) {
        self.goal_offsets[cell] = LOCKED;
    }

    /// Unlocks `cell`, whose tile must be in its goal position.
    pub fn unlock_cell(&mut self, cell: usize) {
        self.goal_offsets[cell] = [0, 0];
    }

    #[inline(always)]
    pub fn apply_move(&mut self, step: Move) {
        let [down, right] = step.offset();
        let from = self.offset_cell(self.blank, [down, right]);
        let goal_offset = self.goal_offsets[from];
        let goal_cell = self.offset_cell(from, goal_offset);
        self.goal_offsets[self.blank] = [goal_offset[0] + down, goal_offset[1] + right];
        self.current_cells[goal_cell] = self.blank as u32;
        self.goal_offsets[from] = [0, 0];
        self.blank = from;
        self.path.push_or_undo(step);
    }
}

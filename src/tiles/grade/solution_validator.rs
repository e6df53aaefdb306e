//! Replays a submitted solution on a board.

use crate::{Move, State};

/// One move, as it was submitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The direction of the blank.
    Blank(Move),
    /// The tile that slides, and its direction if that is given.
    Tile(u32, Option<Move>),
    /// In a sequence of boards, a board that is not one move from the previous one. Never legal.
    Jump,
}

/// A submitted solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moves(pub Vec<Step>);

/// The reason that [`Moves`] are not a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReplayError {
    /// A move cannot be made.
    IllegalMove {
        /// The number of the move, from 1.
        number: usize,
        /// The move.
        step: Step,
        /// The board before it.
        board: State,
    },
    /// Every move is legal, but they end at this board, which is not the goal.
    GoalNotReached(State),
}

impl Moves {
    /// Returns these moves in the other convention: each direction that names no tile is reversed.
    pub fn invert_directions(&self) -> Self {
        let invert = |&step| match step {
            Step::Blank(direction) => Step::Blank(direction.opposite()),
            other => other,
        };
        Self(self.0.iter().map(invert).collect())
    }

    /// Succeeds if every move is legal and the final board is `goal`.
    pub fn replay(&self, start: &State, goal: &State) -> Result<(), ReplayError> {
        let mut board = start.clone();
        for (number, &step) in (1..).zip(&self.0) {
            if step.find_blank_move(&board).and_then(|direction| board.apply(direction)).is_none() {
                return Err(ReplayError::IllegalMove { number, step, board });
            }
        }
        if board == *goal { Ok(()) } else { Err(ReplayError::GoalNotReached(board)) }
    }
}

impl Step {
    /// Returns the direction in which this step moves the blank of `board`.
    fn find_blank_move(self, board: &State) -> Option<Move> {
        match self {
            Self::Blank(direction) => Some(direction),
            Self::Tile(tile, tile_direction) => Move::ALL.into_iter().find(|&direction| {
                let cell = board.shape().neighbor(board.blank(), direction);
                cell.is_some_and(|cell| board.tiles()[cell] == tile)
                    && tile_direction.is_none_or(|given| given == direction.opposite())
            }),
            Self::Jump => None,
        }
    }
}

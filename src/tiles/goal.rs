//! The named goals.

use strum::Display;

use super::{Move, Shape, State};

/// The goal state of a puzzle. `Display` writes its name, or the board.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Goal {
    /// Tiles in order, then the blank: `1 2 3/4 5 6/7 8 0`.
    #[default]
    Standard,
    /// The blank, then tiles in order: `0 1 2/3 4 5/6 7 8`.
    BlankFirst,
    /// A clockwise spiral that ends in the blank: `1 2 3/8 0 4/7 6 5`.
    Snail,
    /// Any board.
    #[strum(transparent)]
    Board(State),
}

/// A goal whose shape is not the board's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the goal is {goal} but the board is {board}")]
pub struct GoalMismatch {
    /// The goal's shape.
    pub goal: Shape,
    /// The board's shape.
    pub board: Shape,
}

impl Goal {
    /// The goals that have a name and fit every shape.
    pub const NAMED: [Self; 3] = [Self::Standard, Self::BlankFirst, Self::Snail];

    /// Returns this goal as a board of `shape`. Fails if it is a board of another shape.
    pub fn board(&self, shape: Shape) -> Result<State, GoalMismatch> {
        let tiles = match self {
            Self::Standard => return Ok(Self::standard(shape)),
            Self::BlankFirst => (0..shape.cells() as u32).collect(),
            Self::Snail => build_spiral(shape),
            Self::Board(board) if board.shape() == shape => return Ok(board.clone()),
            Self::Board(board) => return Err(GoalMismatch { goal: board.shape(), board: shape }),
        };
        Ok(State::from_permutation(shape, tiles))
    }

    pub(crate) fn standard(shape: Shape) -> State {
        State::from_permutation(shape, (1..shape.cells() as u32).chain([0]).collect())
    }
}

fn build_spiral(shape: Shape) -> Vec<u32> {
    const CLOCKWISE: [Move; 4] = [Move::Right, Move::Down, Move::Left, Move::Up];
    let mut tiles = vec![0; shape.cells()];
    let (mut cell, mut turn_count) = (0, 0);
    for tile in 1..shape.cells() as u32 {
        tiles[cell] = tile;
        cell = loop {
            match shape.neighbor(cell, CLOCKWISE[turn_count % 4]) {
                Some(next) if tiles[next] == 0 => break next,
                _ => turn_count += 1,
            }
        };
    }
    tiles
}

impl From<State> for Goal {
    fn from(board: State) -> Self {
        Self::Board(board)
    }
}

//! The two meanings of a direction in a solution.

use crate::Move;

/// What a direction without a tile number describes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum MoveConvention {
    /// The direction of the blank.
    #[default]
    Blank,
    /// The direction of the tile.
    Tile,
}

impl MoveConvention {
    /// Returns the other convention.
    pub fn opposite(self) -> Self {
        if self == Self::Tile { Self::Blank } else { Self::Tile }
    }

    /// Converts a move of the blank to this convention, or back.
    pub fn convert_move(self, direction: Move) -> Move {
        if self == Self::Tile { direction.opposite() } else { direction }
    }
}

//! The entry point for animating a solution, and its size limits.

use super::file_format::Format;
use super::storyboard::Storyboard;
use crate::{Shape, Solution};

/// A board or a solution that exceeds the limits of [`TileAnimation`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AnimationSizeError {
    /// The board, of this shape, has too many cells, rows or columns.
    #[error(
        "an animation shows at most {max_cells} cells and {max_side} rows or columns, got {0}",
        max_cells = TileAnimation::MAX_CELLS,
        max_side = TileAnimation::MAX_SIDE
    )]
    Board(Shape),
    /// The solution, of this length, has too many moves.
    #[error(
        "an animation shows at most {max_moves} moves, got {0}",
        max_moves = TileAnimation::MAX_MOVES
    )]
    Solution(usize),
}

/// An animation of a solution. A tile changes color while it is at its goal position.
pub struct TileAnimation(Storyboard);

impl TileAnimation {
    /// The maximum cell count of a board.
    pub const MAX_CELLS: usize = 2500;
    /// The maximum row count and column count of a board.
    pub const MAX_SIDE: usize = 100;
    /// The maximum length of a solution.
    pub const MAX_MOVES: usize = 10_000;

    /// Fails if `shape` exceeds [`Self::MAX_CELLS`] or [`Self::MAX_SIDE`]. Call it before solving.
    pub fn check_shape(shape: Shape) -> Result<(), AnimationSizeError> {
        let is_within_limits =
            shape.cells() <= Self::MAX_CELLS && shape.rows().max(shape.cols()) <= Self::MAX_SIDE;
        if is_within_limits { Ok(()) } else { Err(AnimationSizeError::Board(shape)) }
    }

    /// Lays out `solution`. A move takes from 0.4 seconds down to 0.04 in a long solution.
    pub fn new(solution: &Solution) -> Result<Self, AnimationSizeError> {
        let start = solution.states().next().expect("a solution has a start state");
        Self::check_shape(start.shape())?;
        if solution.len() > Self::MAX_MOVES {
            return Err(AnimationSizeError::Solution(solution.len()));
        }
        Ok(Self(Storyboard::new(start, solution.moves())))
    }

    /// Returns the contents of the animation's file in `format`.
    pub fn encode(&self, format: Format) -> Vec<u8> {
        match format {
            Format::Svg => super::svg::render_svg(&self.0).into(),
            #[cfg(feature = "raster")]
            Format::Gif => super::gif::render_gif(&self.0)
                .expect("the size limits keep the image within the maximum GIF size"),
        }
    }
}

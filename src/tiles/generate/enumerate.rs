//! Enumerates every board of a small shape, with its distance from the goal.

use super::bfs_layer;
use crate::{Shape, State};

/// The maximum number of cells to enumerate. 2x5 has 1,814,400 boards; 2x6 and 3x4 have
/// 239,500,800.
const MAX_CELLS: usize = 10;
/// The maximum number of cells of a single row or column, which has one board per blank position.
const MAX_LINE_CELLS: usize = 4000;

/// A shape with too many boards to list.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "there are too many {0} boards to list; the limit is {MAX_CELLS} cells (3x3, 2x5), \
     or {MAX_LINE_CELLS} in a single row or column"
)]
pub struct TooManyBoards(pub Shape);

pub(super) fn is_enumerable(shape: Shape) -> bool {
    shape.cells() <= if shape.is_line() { MAX_LINE_CELLS } else { MAX_CELLS }
}

/// Returns every board that can reach `goal` with its optimal solution length, in order of length.
///
/// Boards are generated lazily, and only those of one distance are in memory at a time.
///
/// ```
/// let (board, distance) = tilestar::tiles::generate::all(&"1 2/3 0".parse()?)?.last().unwrap();
/// assert_eq!((board.to_string().as_str(), distance), ("0 3/2 1", 6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn all(goal: &State) -> Result<impl Iterator<Item = (State, u32)> + use<>, TooManyBoards> {
    if !is_enumerable(goal.shape()) {
        return Err(TooManyBoards(goal.shape()));
    }
    let (mut layer, mut yielded_count) = (bfs_layer::create_goal_layer(goal), 0);
    Ok(std::iter::from_fn(move || {
        if yielded_count == layer.len() {
            layer.advance();
            yielded_count = 0;
        }
        (yielded_count < layer.len()).then(|| {
            yielded_count += 1;
            (layer.board(yielded_count - 1), layer.depth())
        })
    }))
}

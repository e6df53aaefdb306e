//! A board's rows and columns, and the geometry of its cells.

use std::fmt;
use std::str::FromStr;

use super::Move;

/// A board's dimensions. Cells are numbered from 0 in row-major order.
///
/// ```
/// let shape: tilestar::Shape = "2x3".parse()?;
/// assert_eq!((shape.rows(), shape.cols(), shape.cells()), (2, 3, 6));
/// # Ok::<(), tilestar::tiles::ShapeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape {
    rows: u32,
    cols: u32,
}

/// The reason that a size is not a valid [`Shape`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    /// The row count or the column count is 0.
    #[error("a board needs at least one row and one column")]
    Empty,
    /// The number of cells exceeds [`Shape::MAX_CELLS`].
    #[error("a board may have at most {} cells (2000x2000)", Shape::MAX_CELLS)]
    TooLarge,
    /// The text is not a size.
    #[error("expected a size as ROWSxCOLUMNS, such as 3x4")]
    Syntax,
}

impl Shape {
    /// The maximum number of cells of a board.
    pub const MAX_CELLS: usize = 4_000_000;

    /// Creates a shape with `rows` rows and `cols` columns.
    pub fn new(rows: usize, cols: usize) -> Result<Self, ShapeError> {
        match rows.saturating_mul(cols) {
            0 => Err(ShapeError::Empty),
            1..=Self::MAX_CELLS => Ok(Self { rows: rows as u32, cols: cols as u32 }),
            _ => Err(ShapeError::TooLarge),
        }
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.rows as usize
    }

    /// The number of columns.
    pub fn cols(self) -> usize {
        self.cols as usize
    }

    /// The number of cells, the blank's included.
    pub fn cells(self) -> usize {
        self.rows() * self.cols()
    }

    pub(crate) fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows }
    }

    /// Whether the board is one row or one column, so that tiles cannot pass each other.
    pub(crate) fn is_line(self) -> bool {
        self.rows == 1 || self.cols == 1
    }

    /// The row and column of `cell`.
    pub(crate) fn locate(self, cell: usize) -> (usize, usize) {
        let cell = cell as u32;
        ((cell / self.cols) as usize, (cell % self.cols) as usize)
    }

    /// The Manhattan distance between two cells.
    pub(crate) fn distance(self, a: usize, b: usize) -> usize {
        let (a, b) = (self.locate(a), self.locate(b));
        a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
    }

    /// Returns the cell adjacent to `cell` in direction `step`, or `None` at the edge of the board.
    pub(crate) fn neighbor(self, cell: usize, step: Move) -> Option<usize> {
        let (row, col) = self.locate(cell);
        match step {
            Move::Up => (row > 0).then(|| cell - self.cols()),
            Move::Down => (row + 1 < self.rows()).then(|| cell + self.cols()),
            Move::Left => (col > 0).then(|| cell - 1),
            Move::Right => (col + 1 < self.cols()).then(|| cell + 1),
        }
    }
}

impl FromStr for Shape {
    type Err = ShapeError;

    /// Parses `3x4`, or `4` for a square.
    fn from_str(text: &str) -> Result<Self, ShapeError> {
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let parse_side = |text: &str| text.trim().parse().map_err(|_| ShapeError::Syntax);
        Self::new(parse_side(rows)?, parse_side(cols)?)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

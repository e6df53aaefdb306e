//! A validated board.

use std::fmt;

use super::{Move, Shape};

/// An arrangement of the tiles `1..n` and one blank, written 0, on a board of any shape.
///
/// Two states are equal, and hash alike, when their shapes and arrangements are the same.
/// `Display` writes one line, `1 2/0 3`; the alternate form `{:#}` writes a grid. A board of one
/// row or column ends in `/`.
///
/// ```
/// use tilestar::{Shape, State};
///
/// let state = State::new(Shape::new(2, 2)?, vec![1, 2, 0, 3])?;
/// let children: Vec<String> = state.children().map(|(_, child)| child.to_string()).collect();
/// assert_eq!(children, ["0 2/1 3", "1 2/3 0"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    shape: Shape,
    blank: u32,
    tiles: Box<[u32]>,
}

/// The reason that a list of numbers is not a valid [`State`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StateError {
    /// The count of numbers differs from the count of cells.
    #[error("a {shape} board has {} cells, but there are {found} numbers", shape.cells())]
    WrongCount {
        /// The requested shape.
        shape: Shape,
        /// The count of numbers given.
        found: usize,
    },
    /// A number is too large for the board.
    #[error("{tile} is too large for a board of this size, and {} is missing", describe_tile(*missing))]
    OutOfRange {
        /// The number.
        tile: u32,
        /// The cell that holds it.
        cell: usize,
        /// A number that the board lacks.
        missing: u32,
    },
    /// A number appears twice.
    #[error("{} is repeated and {} is missing", describe_tile(*tile), describe_tile(*missing))]
    Repeated {
        /// The number.
        tile: u32,
        /// The cell of its second appearance.
        cell: usize,
        /// A number that the board lacks.
        missing: u32,
    },
}

fn describe_tile(tile: u32) -> String {
    if tile == 0 { "the blank (0)".to_owned() } else { tile.to_string() }
}

impl State {
    /// Creates a board from `tiles` in row-major order, which must be a permutation of
    /// `0..shape.cells()`.
    pub fn new(shape: Shape, tiles: Vec<u32>) -> Result<Self, StateError> {
        if tiles.len() != shape.cells() {
            return Err(StateError::WrongCount { shape, found: tiles.len() });
        }
        let mut seen = vec![false; tiles.len()];
        let mut first_invalid = None;
        for (cell, &tile) in tiles.iter().enumerate() {
            match seen.get_mut(tile as usize) {
                Some(seen) if !*seen => *seen = true,
                _ => first_invalid = first_invalid.or(Some((cell, tile))),
            }
        }
        let Some((cell, tile)) = first_invalid else {
            return Ok(Self::from_permutation(shape, tiles));
        };
        let missing = seen.iter().take_while(|&&seen| seen).count() as u32;
        Err(if (tile as usize) < tiles.len() {
            StateError::Repeated { tile, cell, missing }
        } else {
            StateError::OutOfRange { tile, cell, missing }
        })
    }

    /// As [`new`](Self::new), without validating `tiles`.
    pub(crate) fn from_permutation(shape: Shape, tiles: Vec<u32>) -> Self {
        let blank = tiles.iter().take_while(|&&tile| tile != 0).count() as u32;
        Self { shape, blank, tiles: tiles.into() }
    }

    /// The board's size.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The tiles in row-major order, with 0 for the blank.
    pub fn tiles(&self) -> &[u32] {
        &self.tiles
    }

    /// The tiles, a row at a time.
    pub fn rows(&self) -> impl Iterator<Item = &[u32]> {
        self.tiles.chunks(self.shape.cols())
    }

    /// The blank's cell, as an index into [`tiles`](Self::tiles).
    pub fn blank(&self) -> usize {
        self.blank as usize
    }

    /// The cell of each tile, indexed by tile.
    pub fn positions(&self) -> Vec<u32> {
        let mut positions = vec![0; self.tiles.len()];
        for (cell, &tile) in self.tiles.iter().enumerate() {
            positions[tile as usize] = cell as u32;
        }
        positions
    }

    /// Applies `step` and returns the moved tile, or `None` if the blank would leave the board.
    pub fn apply(&mut self, step: Move) -> Option<u32> {
        let from = self.shape.neighbor(self.blank(), step)?;
        let tile = std::mem::take(&mut self.tiles[from]);
        self.tiles[self.blank as usize] = tile;
        self.blank = from as u32;
        Some(tile)
    }

    /// Each legal move, with the board that it leads to.
    pub fn children(&self) -> impl Iterator<Item = (Move, Self)> {
        Move::ALL.into_iter().filter_map(|step| {
            let mut child = self.clone();
            child.apply(step).map(|_| (step, child))
        })
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_grid = f.alternate();
        let width =
            if is_grid { self.tiles.len().saturating_sub(1).max(1).ilog10() + 1 } else { 0 };
        for (index, row) in self.rows().enumerate() {
            if index > 0 {
                f.write_str(if is_grid { "\n" } else { "/" })?;
            }
            for (col, tile) in row.iter().enumerate() {
                let separator = if col > 0 { " " } else { "" };
                write!(f, "{separator}{tile:>0$}", width as usize)?;
            }
        }
        // Without a trailing slash, a single row or column would be parsed as a square or be
        // ambiguous.
        if self.shape.is_line() { f.write_str("/") } else { Ok(()) }
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "State({self})")
    }
}

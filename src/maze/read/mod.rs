//! Reads mazes and Moving AI scenarios. The page `docs/mazes.md` gives the formats.
//!
//! Each format has a module. For drawings, `ascii_layout` decides which characters are cells,
//! `legend` gives their meaning, and `ascii` fills the grid. No parser allocates a grid from a size
//! that the input is too short to hold.

mod ascii;
mod ascii_layout;
mod binary_matrix;
mod error;
mod legend;
mod line;
mod moving_ai_map;
mod moving_ai_scenario;
#[cfg(feature = "png")]
mod raster_image;

use std::str::FromStr;

use error::NO_MAZE_MESSAGE;
pub use error::ReadError;
use line::{Line, split_lines};
pub use moving_ai_scenario::{Problem, is_scenario, scenario};
#[cfg(feature = "png")]
pub use raster_image::png;

use super::{Grid, Maze};

/// Whether `bytes` begins with the PNG signature.
pub fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG")
}

/// Reads a drawing in `#` and `.`, a matrix of 0 and 1, or a Moving AI map.
pub fn text(text: &str) -> Result<Maze, ReadError> {
    let text = text.trim_start_matches('\u{feff}');
    let mut lines = split_lines(text).filter(|line| !line.is_blank());
    let first = lines.next().ok_or_else(|| ReadError::new(NO_MAZE_MESSAGE))?;
    if is_scenario(text) {
        Err(first.create_error("this is a scenario, which lists queries; the maze is its .map"))
    } else if moving_ai_map::is_header(first) {
        moving_ai_map::parse_map(text)
    } else if binary_matrix::is_matrix(text) {
        binary_matrix::parse_matrix(text)
    } else if first.text.contains('/') && lines.next().is_none() {
        // Where free cells are visible, spaces around a slash are not cells.
        let has_visible_free_cell = first.text.contains(legend::is_visible_free_cell);
        let rows = first
            .text
            .split('/')
            .map(|row| if has_visible_free_cell { row.trim_ascii() } else { row });
        ascii::parse_drawing(rows.map(|text| Line { text, ..first }))
    } else {
        ascii::parse_drawing(split_lines(text))
    }
}

/// Parses the formats of [`text`]. A drawing on one line may have `/` between its rows.
impl FromStr for Maze {
    type Err = ReadError;

    fn from_str(maze: &str) -> Result<Self, ReadError> {
        text(maze)
    }
}

/// Parses a [`Maze`] and returns its grid.
impl FromStr for Grid {
    type Err = ReadError;

    fn from_str(maze: &str) -> Result<Self, ReadError> {
        Ok(text(maze)?.grid)
    }
}

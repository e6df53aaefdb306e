//! The pixel geometry and SVG markup of a board with a caption below it.

use crate::Shape;
use crate::report::graphics::svg::format_color;
use crate::report::graphics::{Rgb, Size};

pub const BACKGROUND_COLOR: Rgb = [0xf4, 0xf4, 0xf4];
/// The two tile colors remain distinct under color vision deficiency.
pub const MISPLACED_TILE_COLOR: Rgb = [0xc2, 0x54, 0x00];
pub const CORRECT_TILE_COLOR: Rgb = [0x00, 0x63, 0x9c];
pub const CAPTION_COLOR: Rgb = [0x1a, 0x1a, 0x1a];

pub const CAPTION_SIZE: Size = (200, 30);
const CAPTION_FONT_SIZE: u32 = 15;
/// The distance from the top of the caption to its baseline.
const CAPTION_BASELINE: u32 = 20;
const MARGIN: u32 = 10;
/// The length of the board's longer side, unless the cell size limits override it.
const PREFERRED_BOARD_SIZE: u32 = 720;
const MIN_CELL_SIZE: u32 = 32;
const MAX_CELL_SIZE: u32 = 72;

pub struct BoardLayout {
    shape: Shape,
    /// The side length of a cell.
    pub cell_size: u32,
}

impl BoardLayout {
    pub fn new(shape: Shape) -> Self {
        let cell_size = PREFERRED_BOARD_SIZE / shape.rows().max(shape.cols()) as u32;
        Self { shape, cell_size: cell_size.clamp(MIN_CELL_SIZE, MAX_CELL_SIZE) }
    }

    fn board_size(&self) -> Size {
        (self.shape.cols() as u32 * self.cell_size, self.shape.rows() as u32 * self.cell_size)
    }

    pub fn image_size(&self) -> Size {
        let (width, height) = self.board_size();
        ((width + 2 * MARGIN).max(CAPTION_SIZE.0), height + MARGIN + CAPTION_SIZE.1 + MARGIN / 2)
    }

    /// Returns the top left corner of the cell with row-major index `cell`.
    pub fn locate_cell(&self, cell: usize) -> (u32, u32) {
        let (row, column) = self.shape.locate(cell);
        let left = (self.image_size().0 - self.board_size().0) / 2;
        (left + column as u32 * self.cell_size, MARGIN + row as u32 * self.cell_size)
    }

    /// Returns the top left corner of the caption.
    pub fn locate_caption(&self) -> (u32, u32) {
        ((self.image_size().0 - CAPTION_SIZE.0) / 2, MARGIN + self.board_size().1 + MARGIN / 4)
    }

    /// Returns the markup of `tile` in a cell at the origin. The tile inherits its `fill`.
    pub fn format_tile(&self, tile: u32) -> String {
        let cell_size = self.cell_size;
        let digit_count = self.shape.cells().saturating_sub(1).max(1).ilog10() + 1;
        // The font size shrinks with the digit count, so that the longest label fits in a cell.
        let font_size = (cell_size * 5 / 4 / digit_count).min(cell_size * 4 / 9);
        let (padding, radius, center) = (cell_size / 24, cell_size / 9, cell_size / 2);
        let side = cell_size - 2 * padding;
        // Half a digit's height, 0.36 em, below the center.
        let baseline = center + font_size * 36 / 100;
        let text_color = format_color(BACKGROUND_COLOR);
        format!(
            r#"<rect x="{padding}" y="{padding}" width="{side}" height="{side}" rx="{radius}"/><text x="{center}" y="{baseline}" font-size="{font_size}" fill="{text_color}">{tile}</text>"#
        )
    }
}

/// Returns a group that positions and styles `text_elements` as a caption whose top left corner is
/// at `(left, top)`.
pub fn format_caption_group((left, top): (u32, u32), text_elements: &str) -> String {
    let (x, y) = (left + CAPTION_SIZE.0 / 2, top + CAPTION_BASELINE);
    let fill = format_color(CAPTION_COLOR);
    format!(
        r#"<g transform="translate({x} {y})" font-size="{CAPTION_FONT_SIZE}" fill="{fill}">{text_elements}</g>"#
    )
}

//! Dimensions in pixels, and colors, that all charts share.

use plotters::style::{RGBAColor, RGBColor};

pub const WIDE_CHART_WIDTH: i32 = 1600;
/// The width of a chart whose text must stay legible on a phone.
pub const NARROW_CHART_WIDTH: i32 = 960;
pub const MARGIN: i32 = 40;

pub const TITLE_FONT_SIZE: i32 = 36;
pub const LABEL_FONT_SIZE: i32 = 27;
pub const SMALL_FONT_SIZE: i32 = 23;
/// The line height of text in [`SMALL_FONT_SIZE`].
pub const LINE_HEIGHT: i32 = 34;

pub const TICK_LENGTH: i32 = 10;
/// The distance from an axis to the near edge of its tick labels.
pub const TICK_LABEL_OFFSET: i32 = 16;
/// The distance from a horizontal axis to the vertical center of its unrotated tick labels.
pub const TICK_LABEL_CENTER_OFFSET: i32 = 2 * TICK_LENGTH + SMALL_FONT_SIZE / 2;
/// The height below a horizontal axis for its ticks and title, excluding its tick labels.
pub const AXIS_TITLE_HEIGHT: i32 = 2 * LABEL_FONT_SIZE + 2 * TICK_LABEL_OFFSET;

/// The color of text and axes.
pub const FOREGROUND_COLOR: RGBColor = RGBColor(0x1a, 0x1a, 0x1a);
pub const AXIS_COLOR: RGBAColor = fade_foreground(1.0);
pub const MINOR_TICK_COLOR: RGBAColor = fade_foreground(0.6);
pub const DIAGONAL_COLOR: RGBAColor = fade_foreground(0.5);
/// The color of the line between the scale and the strip of unfinished searches.
pub const SEPARATOR_COLOR: RGBAColor = fade_foreground(0.4);
pub const GRID_COLOR: RGBAColor = fade_foreground(2.0 / 15.0);
/// The background of unsolvable difficulties.
pub const SHADING_COLOR: RGBAColor = fade_foreground(1.0 / 15.0);

const fn fade_foreground(opacity: f64) -> RGBAColor {
    let RGBColor(red, green, blue) = FOREGROUND_COLOR;
    RGBAColor(red, green, blue, opacity)
}

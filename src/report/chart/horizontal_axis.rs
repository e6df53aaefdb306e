//! A horizontal axis of values: a [`ValueAxis`] rotated clockwise.

use std::io;
use std::ops::Range;

use plotters::prelude::WHITE;
use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::style::{
    AXIS_COLOR, AXIS_TITLE_HEIGHT, GRID_COLOR, LABEL_FONT_SIZE, MARGIN, SEPARATOR_COLOR,
    SMALL_FONT_SIZE, TICK_LABEL_CENTER_OFFSET, TICK_LENGTH,
};
use super::value_axis::{BREAK_HALF_GAP, BREAK_STROKE_EXTENT, ValueAxis};
use crate::report::graphics::text_metrics::measure_text;

/// The minimum space between adjacent labels.
const LABEL_GAP: i32 = 16;
/// Wider than [`MARGIN`], because the last label extends past the end of the axis.
const RIGHT_MARGIN: i32 = MARGIN * 3 / 2;

pub struct HorizontalAxis {
    /// The x coordinates of the plot.
    pub span: Range<i32>,
    /// The axis before rotation. Its bottom end becomes the left end.
    pub unrotated: ValueAxis,
}

impl HorizontalAxis {
    /// The height of the labels and title, below the plot.
    pub const HEIGHT: i32 = AXIS_TITLE_HEIGHT + SMALL_FONT_SIZE;

    /// Rotates `axis` and resizes it to extend from `y_axis` to the right margin of the chart.
    pub fn new(mut axis: ValueAxis, y_axis: &ValueAxis, chart_width: i32) -> Self {
        let span = MARGIN + y_axis.width()..chart_width - RIGHT_MARGIN;
        axis.set_length(span.len() as i32);
        Self { span, unrotated: axis }
    }

    /// Returns the x coordinate of `value`.
    pub fn locate_value(&self, value: f64) -> i32 {
        self.rotate_coordinate(self.unrotated.locate_value(value))
    }

    /// Converts a `y` coordinate of [`Self::unrotated`] to an x coordinate.
    pub fn rotate_coordinate(&self, y: i32) -> i32 {
        self.span.start + self.unrotated.span.end - y
    }

    /// Draws the axis, and its grid lines across the y coordinates `y_span`.
    pub fn draw(&self, canvas: &Canvas, y_span: &Range<i32>) -> io::Result<()> {
        let (top, y) = (y_span.start, y_span.end);
        for (position, _) in self.unrotated.list_tick_labels() {
            canvas.draw_vertical_line(self.rotate_coordinate(position), (top, y), GRID_COLOR)?;
        }
        for (position, label) in self.select_labels() {
            let x = self.rotate_coordinate(position);
            canvas.draw_vertical_line(x, (y, y + TICK_LENGTH), AXIS_COLOR)?;
            let center = (x, y + TICK_LABEL_CENTER_OFFSET);
            canvas.draw_text(&label, center, SMALL_FONT_SIZE, HPos::Center)?;
        }
        canvas.draw_horizontal_line(y, (self.span.start - 1, self.span.end), AXIS_COLOR)?;
        let breaks = self.unrotated.locate_breaks().map(|y| Some(self.rotate_coordinate(y?)));
        if let [_, Some(x)] = breaks {
            canvas.draw_vertical_line(x, (top, y), SEPARATOR_COLOR)?;
        }
        let (dx, dy) = BREAK_STROKE_EXTENT;
        for x in breaks.into_iter().flatten() {
            let gap = (x - BREAK_HALF_GAP, x + BREAK_HALF_GAP);
            canvas.draw_horizontal_line(y, gap, WHITE.into())?;
            for x in [gap.0, gap.1] {
                canvas.draw_polyline(&[(x - dx, y + dy), (x + dx, y - dy)], AXIS_COLOR, 2)?;
            }
        }
        let center = (self.span.start.midpoint(self.span.end), y + Self::HEIGHT - LABEL_FONT_SIZE);
        canvas.draw_text(&self.unrotated.title, center, LABEL_FONT_SIZE, HPos::Center)
    }

    /// Returns the strip labels and an evenly spaced subset of the tick labels, such that none
    /// overlap. Positions are coordinates of [`Self::unrotated`].
    fn select_labels(&self) -> Vec<(i32, String)> {
        let measure_label = |label: &str| measure_text(label, SMALL_FONT_SIZE) + LABEL_GAP;
        let ticks = Vec::from_iter(self.unrotated.list_tick_labels());
        let max_width = ticks.iter().map(|(_, label)| measure_label(label)).max().unwrap_or(0);
        let step = 1 + max_width as usize * (ticks.len() - 1) / self.unrotated.scale_span.len();
        let strips = Vec::from_iter(self.unrotated.list_strip_labels());
        let overlaps_no_strip = |(position, label): &(i32, String)| {
            strips.iter().all(|(strip_position, strip_label)| {
                let total_width = measure_label(label) + measure_label(strip_label);
                2 * (position - strip_position).abs() >= total_width
            })
        };
        let ticks = ticks.into_iter().step_by(step).filter(overlaps_no_strip);
        ticks.chain(strips.iter().cloned()).collect()
    }
}

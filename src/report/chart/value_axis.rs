//! A vertical axis of values, with separate strips for zero and for unfinished searches.

use std::io;
use std::ops::Range;

use plotters::prelude::WHITE;
use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::scale::Scale;
use super::style::{
    AXIS_COLOR, GRID_COLOR, LABEL_FONT_SIZE, MARGIN, MINOR_TICK_COLOR, SEPARATOR_COLOR,
    SMALL_FONT_SIZE, TICK_LABEL_OFFSET, TICK_LENGTH,
};
use crate::report::format::{format_duration, format_thousands};
use crate::report::graphics::text_metrics::measure_text;
use crate::report::metric::Metric;

/// The distance from the first tick to the last.
const SCALE_HEIGHT: i32 = 600;
/// The height of the zero strip, and of an unfinished strip with one lane.
const STRIP_HEIGHT: i32 = 56;
/// The unfinished strip has one lane per solver, so that their markers do not overlap.
const LANE_HEIGHT: i32 = 24;
/// The distance from the top of the plot to the center of the first lane.
const FIRST_LANE_OFFSET: i32 = 20;
/// The space at each end of the scale, which keeps markers inside the plot.
const PADDING: i32 = 22;
/// The distances from the nearest tick to the break before the zero strip and the unfinished strip.
const ZERO_BREAK_OFFSET: i32 = PADDING + 4;
const UNFINISHED_BREAK_OFFSET: i32 = PADDING + 6;
/// The space between the axis title and the tick labels.
const TITLE_GAP: i32 = 20;
const MINOR_TICK_LENGTH: i32 = 6;
/// A logarithmic scale with more ticks than this has no minor ticks.
const MAX_TICK_COUNT_WITH_MINOR_TICKS: usize = 9;

/// An axis break is a gap between two slanted strokes. These are half the gap's length, and half a
/// stroke's extent along and across the axis.
pub const BREAK_HALF_GAP: i32 = 5;
pub const BREAK_STROKE_EXTENT: (i32, i32) = (4, 9);

/// The range of positive values that a scale can span, which bounds the tick count and the label
/// width. It includes one nanosecond and `u64::MAX`; a value outside it is drawn at the nearer end.
const MIN_VALUE: f64 = 1e-9;
const MAX_VALUE: f64 = 1e20;

/// The unit of an axis's values.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Count,
    Seconds,
}

impl From<Metric> for Unit {
    fn from(metric: Metric) -> Self {
        if metric == Metric::Seconds { Self::Seconds } else { Self::Count }
    }
}

pub struct ValueAxis {
    /// The y coordinates of the plot, including both strips.
    pub span: Range<i32>,
    /// The y coordinates from the highest tick to the lowest.
    pub scale_span: Range<i32>,
    pub title: String,
    unit: Unit,
    scale: Scale,
    ticks: Vec<f64>,
    has_zero_strip: bool,
    lane_count: usize,
}

impl ValueAxis {
    /// Returns an axis that encloses `values` and starts at y coordinate `top`. Its unfinished strip
    /// has `lane_count` lanes, and is omitted if that is 0.
    pub fn new(
        values: impl Iterator<Item = f64>,
        title: &str,
        unit: Unit,
        scale: Scale,
        lane_count: usize,
        top: i32,
    ) -> Self {
        let (mut range, mut has_zero) = (None, false);
        for value in values.filter(|value| value.is_finite()) {
            if value > 0.0 {
                let value = value.clamp(MIN_VALUE, MAX_VALUE);
                let (min, max) = range.unwrap_or((value, value));
                range = Some((value.min(min), value.max(max)));
            } else {
                has_zero = true;
            }
        }
        let (min, max) = range.unwrap_or((1.0, 1.0));
        let has_zero_strip = has_zero && scale == Scale::Log;
        let unfinished_strip_height = match lane_count as i32 {
            0 => 0,
            count => STRIP_HEIGHT + (count - 1) * LANE_HEIGHT,
        };
        let zero_strip_height = if has_zero_strip { STRIP_HEIGHT } else { 0 };
        let scale_top = top + unfinished_strip_height + PADDING;
        let min_step = if unit == Unit::Seconds { MIN_VALUE } else { 1.0 };
        Self {
            span: top..scale_top + SCALE_HEIGHT + PADDING + zero_strip_height,
            scale_span: scale_top..scale_top + SCALE_HEIGHT,
            title: format!("{title} ({} scale)", scale.name()),
            unit,
            scale,
            ticks: scale.compute_ticks(min, max, min_step),
            has_zero_strip,
            lane_count,
        }
    }

    /// Resizes the scale so that [`Self::span`] has the given `length`.
    pub fn set_length(&mut self, length: i32) {
        let difference = length - self.span.len() as i32;
        self.scale_span.end += difference;
        self.span.end += difference;
    }

    /// Returns the y coordinate and label of each tick, in ascending order of value.
    pub fn list_tick_labels(&self) -> impl Iterator<Item = (i32, String)> {
        let format_label = |value: f64| match self.unit {
            _ if value == 0.0 => "0".to_owned(),
            Unit::Seconds => format_duration(value),
            Unit::Count if value < 1.0 => value.to_string(),
            Unit::Count => format_thousands(value.round() as u64),
        };
        self.ticks.iter().map(move |&value| (self.locate_value(value), format_label(value)))
    }

    /// Returns the y coordinate and label of each strip that the axis has.
    pub fn list_strip_labels(&self) -> impl Iterator<Item = (i32, String)> {
        let zero_label = self.has_zero_strip.then(|| (self.locate_value(0.0), "0".into()));
        let unfinished_label = self.lane_count.checked_sub(1).map(|last_lane| {
            (self.locate_lane(0).midpoint(self.locate_lane(last_lane)), "unfinished".into())
        });
        zero_label.into_iter().chain(unfinished_label)
    }

    fn list_labels(&self) -> impl Iterator<Item = (i32, String)> {
        self.list_tick_labels().chain(self.list_strip_labels())
    }

    /// Returns the y coordinates of the breaks before the zero strip and the unfinished strip.
    pub fn locate_breaks(&self) -> [Option<i32>; 2] {
        [
            self.has_zero_strip.then_some(self.scale_span.end + ZERO_BREAK_OFFSET),
            (self.lane_count > 0).then_some(self.scale_span.start - UNFINISHED_BREAK_OFFSET),
        ]
    }

    /// Returns the y coordinate of `value`.
    pub fn locate_value(&self, value: f64) -> i32 {
        if self.has_zero_strip && value <= 0.0 {
            return self.span.end - STRIP_HEIGHT / 2;
        }
        let [min, max, value] = [self.ticks[0], self.ticks[self.ticks.len() - 1], value]
            .map(|value| self.scale.transform_value(value));
        let fraction = ((value - min) / (max - min)).clamp(0.0, 1.0);
        self.scale_span.end - (fraction * self.scale_span.len() as f64).round() as i32
    }

    /// Returns the y coordinate of the unfinished strip's lane at `index`.
    pub fn locate_lane(&self, index: usize) -> i32 {
        self.span.start + FIRST_LANE_OFFSET + index as i32 * LANE_HEIGHT
    }

    /// The width of the title and labels, to the left of the plot.
    pub fn width(&self) -> i32 {
        let widths = self.list_labels().map(|(_, label)| measure_text(&label, SMALL_FONT_SIZE));
        LABEL_FONT_SIZE + TITLE_GAP + widths.max().unwrap_or(0) + TICK_LABEL_OFFSET
    }

    /// Draws the axis, and its grid lines across the x coordinates `x_span`.
    pub fn draw(&self, canvas: &Canvas, x_span: &Range<i32>) -> io::Result<()> {
        let (x, right) = (x_span.start, x_span.end);
        for (y, label) in self.list_labels() {
            if y >= self.scale_span.start {
                canvas.draw_horizontal_line(y, (x, right), GRID_COLOR)?;
            }
            canvas.draw_horizontal_line(y, (x - TICK_LENGTH, x), AXIS_COLOR)?;
            canvas.draw_text(&label, (x - TICK_LABEL_OFFSET, y), SMALL_FONT_SIZE, HPos::Right)?;
        }
        if self.scale == Scale::Log && self.ticks.len() <= MAX_TICK_COUNT_WITH_MINOR_TICKS {
            for decade in &self.ticks[..self.ticks.len() - 1] {
                for factor in 2..10 {
                    let y = self.locate_value(decade * f64::from(factor));
                    canvas.draw_horizontal_line(y, (x - MINOR_TICK_LENGTH, x), MINOR_TICK_COLOR)?;
                }
            }
        }
        canvas.draw_vertical_line(x, (self.span.start, self.span.end), AXIS_COLOR)?;
        let breaks = self.locate_breaks();
        if let [_, Some(y)] = breaks {
            canvas.draw_horizontal_line(y, (x, right), SEPARATOR_COLOR)?;
        }
        let (dy, dx) = BREAK_STROKE_EXTENT;
        for y in breaks.into_iter().flatten() {
            let gap = (y - BREAK_HALF_GAP, y + BREAK_HALF_GAP);
            canvas.draw_vertical_line(x, gap, WHITE.into())?;
            for y in [gap.0, gap.1] {
                canvas.draw_polyline(&[(x - dx, y + dy), (x + dx, y - dy)], AXIS_COLOR, 2)?;
            }
        }
        let position = (MARGIN + LABEL_FONT_SIZE / 3, self.span.start.midpoint(self.span.end));
        canvas.draw_rotated_text(&self.title, position, LABEL_FONT_SIZE, HPos::Center)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn ticks_enclose_values_and_have_distinct_labels(
            exponents in prop::collection::vec(-8.0..12.0f64, 1..4),
            metric in prop::sample::select(&Metric::ALL[..]),
            scale in prop::sample::select(&Scale::ALL[..]),
        ) {
            let values = exponents.iter().map(|exponent| 10f64.powf(*exponent));
            let axis = ValueAxis::new(values.clone().chain([0.0]), "", metric.into(), scale, 3, 0);
            for value in values {
                let y = axis.locate_value(value);
                prop_assert!(axis.ticks[0] <= value && value <= *axis.ticks.last().unwrap());
                prop_assert!(axis.locate_lane(2) < y);
                prop_assert!(y < axis.locate_value(0.0) || scale == Scale::Linear);
            }
            let labels = Vec::from_iter(axis.list_labels());
            prop_assert!(labels.windows(2).all(|pair| pair[0].1 != pair[1].1));
        }
    }
}

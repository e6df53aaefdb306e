//! The horizontal axis of difficulties, with as many labels as fit without overlap.

use std::io;
use std::ops::Range;

use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::scale::round_up_step;
use super::style::{
    AXIS_COLOR, AXIS_TITLE_HEIGHT, LABEL_FONT_SIZE, LINE_HEIGHT, SHADING_COLOR, SMALL_FONT_SIZE,
    TICK_LABEL_CENTER_OFFSET, TICK_LABEL_OFFSET, TICK_LENGTH,
};
use crate::report::difficulty_group::DifficultyGroup;
use crate::report::graphics::text_metrics::{fit_text, measure_text};
use crate::report::summary::Summary;

/// Labels up to this width stay horizontal, and some are omitted if they would overlap. Wider labels
/// are rotated unless they fit between adjacent groups.
const MAX_UNROTATED_LABEL_WIDTH: i32 = 90;
/// Wider labels are truncated unless they fit between adjacent groups.
const MAX_LABEL_WIDTH: i32 = 330;
/// The space that a wide label must leave to its neighbor to be neither rotated nor truncated.
const WIDE_LABEL_GAP: i32 = 16;
/// The minimum space between horizontal labels.
const LABEL_GAP: i32 = 12;
/// The space at each end of the axis.
const PADDING: i32 = 20;
/// Numeric difficulties are drawn to scale if their mean gap is at most this multiple of each gap.
const MAX_GAP_RATIO: f64 = 3.0;

pub struct DifficultyAxis {
    /// The x coordinates of the plot.
    pub span: Range<i32>,
    /// The x coordinate of each group.
    pub positions: Vec<i32>,
    /// The minimum distance between adjacent groups.
    pub spacing: i32,
    labels: Vec<(i32, String)>,
    has_rotated_labels: bool,
    /// The x ranges of consecutive unsolvable groups.
    shaded_ranges: Vec<Range<i32>>,
}

impl DifficultyAxis {
    /// Positions `groups` within `span`. Numeric difficulties are drawn to scale unless
    /// `is_evenly_spaced` is set. `shades_unsolvable` shades the unsolvable groups.
    pub fn new(
        summary: &Summary,
        groups: &[&DifficultyGroup],
        is_evenly_spaced: bool,
        shades_unsolvable: bool,
        span: Range<i32>,
    ) -> Self {
        let depths = collect_proportional_depths(groups).filter(|_| !is_evenly_spaced);
        let values = depths.clone().unwrap_or_else(|| Vec::from_fn(groups.len(), |i| i as f64));
        let (first, last) = (values.first().unwrap_or(&0.0), values.last().unwrap_or(&0.0));
        let gaps = values.windows(2).map(|pair| pair[1] - pair[0]);
        let min_gap = gaps.reduce(f64::min).unwrap_or(1.0);
        let inner_span = span.start + PADDING..span.end - PADDING;
        let pixels_per_unit = inner_span.len() as f64 / (last - first + min_gap);
        let locate_value = |value: &f64| {
            inner_span.start + ((value - first + min_gap / 2.0) * pixels_per_unit).round() as i32
        };
        let positions = Vec::from_iter(values.iter().map(locate_value));
        let spacing = (min_gap * pixels_per_unit) as i32;

        let available_width = spacing - WIDE_LABEL_GAP;
        let format_label = |index: usize| {
            let label = summary.format_group_label(groups[index]);
            fit_text(&label, SMALL_FONT_SIZE, MAX_LABEL_WIDTH.max(available_width))
        };
        // Rotated labels are the densest layout, so only the labels in that layout are measured.
        let densest_indices = select_spaced_indices(&positions, LINE_HEIGHT);
        let measure_label = |&index: &usize| measure_text(&format_label(index), SMALL_FONT_SIZE);
        let max_width = densest_indices.iter().map(measure_label).max().unwrap_or(0);
        let has_rotated_labels = max_width > MAX_UNROTATED_LABEL_WIDTH.max(available_width);
        let labeled_indices = if has_rotated_labels {
            densest_indices
        } else {
            let min_step = f64::from(max_width + 2 * LABEL_GAP) / pixels_per_unit;
            depths
                .filter(|_| spacing < max_width + LABEL_GAP)
                .and_then(|depths| select_round_indices(&depths, min_step))
                .unwrap_or_else(|| select_spaced_indices(&positions, max_width + LABEL_GAP))
        };
        let labels = labeled_indices.into_iter().map(|i| (positions[i], format_label(i))).collect();

        let mut shaded_ranges: Vec<Range<i32>> = Vec::new();
        for (group, x) in groups.iter().zip(&positions) {
            if shades_unsolvable && group.is_unsolvable() {
                let (start, end) = (x - spacing / 2, x + spacing / 2 + 1);
                match shaded_ranges.last_mut() {
                    Some(previous) if previous.end + 1 >= start => previous.end = end,
                    _ => shaded_ranges.push(start..end),
                }
            }
        }
        Self { span, positions, spacing, labels, has_rotated_labels, shaded_ranges }
    }

    /// The height of the labels and title, below the plot.
    pub fn height(&self) -> i32 {
        let widths = self.labels.iter().map(|(_, label)| measure_text(label, SMALL_FONT_SIZE));
        let label_height =
            if self.has_rotated_labels { widths.max().unwrap_or(0) } else { SMALL_FONT_SIZE };
        AXIS_TITLE_HEIGHT + label_height
    }

    /// Draws the axis, and its shading across the y coordinates `y_span`.
    pub fn draw(&self, canvas: &Canvas, y_span: &Range<i32>) -> io::Result<()> {
        let find_center = |span: &Range<i32>| span.start.midpoint(span.end);
        let y = y_span.end;
        for range in &self.shaded_ranges {
            canvas.fill_rectangle((range.start, y_span.start), (range.end, y), SHADING_COLOR)?;
            if range.end - range.start >= LINE_HEIGHT {
                let center = (find_center(range), find_center(y_span));
                canvas.draw_rotated_text("unsolvable", center, SMALL_FONT_SIZE, HPos::Center)?;
            }
        }
        canvas.draw_horizontal_line(y, (self.span.start - 1, self.span.end), AXIS_COLOR)?;
        for &(x, ref label) in &self.labels {
            canvas.draw_vertical_line(x, (y, y + TICK_LENGTH), AXIS_COLOR)?;
            if self.has_rotated_labels {
                let end = (x, y + TICK_LABEL_OFFSET);
                canvas.draw_rotated_text(label, end, SMALL_FONT_SIZE, HPos::Right)?;
            } else {
                let center = (x, y + TICK_LABEL_CENTER_OFFSET);
                canvas.draw_text(label, center, SMALL_FONT_SIZE, HPos::Center)?;
            }
        }
        let center = (find_center(&self.span), y + self.height() - LABEL_FONT_SIZE);
        canvas.draw_text("Difficulty", center, LABEL_FONT_SIZE, HPos::Center)
    }
}

/// Returns the difficulties as numbers if all are numeric, ascending and within [`MAX_GAP_RATIO`].
fn collect_proportional_depths(groups: &[&DifficultyGroup]) -> Option<Vec<f64>> {
    let depths: Vec<f64> =
        groups.iter().map(|group| group.depth().map(f64::from)).collect::<Option<_>>()?;
    let mean_gap = (depths.last()? - depths.first()?) / (depths.len() - 1) as f64;
    let is_valid_gap =
        |pair: &[f64]| pair[1] > pair[0] && pair[1] - pair[0] >= mean_gap / MAX_GAP_RATIO;
    depths.windows(2).all(is_valid_gap).then_some(depths)
}

/// Rounds `min_step` up and returns the indices of its multiples in `depths`, if there are at least 3.
fn select_round_indices(depths: &[f64], min_step: f64) -> Option<Vec<usize>> {
    let step = round_up_step(min_step).max(1.0);
    let indices = Vec::from_iter((0..depths.len()).filter(|&index| depths[index] % step == 0.0));
    (indices.len() > 2).then_some(indices)
}

/// Greedily selects indices of the ascending `positions` that are at least `min_distance` apart.
fn select_spaced_indices(positions: &[i32], min_distance: i32) -> Vec<usize> {
    let (mut indices, mut min_position) = (Vec::new(), i32::MIN);
    for (index, &position) in positions.iter().enumerate() {
        if position >= min_position {
            indices.push(index);
            min_position = position + min_distance;
        }
    }
    indices
}

//! The data series of a chart against difficulty: each solver's lines, markers, bars or boxes.

use std::io;

use plotters::prelude::Color;

use super::canvas::Canvas;
use super::difficulty_axis::DifficultyAxis;
use super::marker::{LINE_WIDTH, MARKER_RADIUS, Marker, get_solver_color};
use super::value_axis::ValueAxis;
use crate::report::difficulty_group::DifficultyGroup;
use crate::report::metric::Metric;
use crate::report::summary::Summary;

/// The limits of [`SeriesStyle::Lines`] and [`SeriesStyle::Points`], which keep the chart legible and
/// bound the size of its SVG.
const MAX_GROUPS_AS_LINES: usize = 60;
const MAX_GROUPS_AS_POINTS: usize = 400;
const MAX_POINT_SHAPE_COUNT: usize = 1600;
/// The chart width per bin of [`SeriesStyle::Ranges`].
const RANGE_BIN_WIDTH: i32 = 64;
/// The minimum width of one solver's box, and of a bin that holds the boxes of all solvers.
const MIN_BOX_WIDTH: usize = 12;
const MIN_BOX_BIN_WIDTH: usize = 30;
const MIN_BOX_HALF_WIDTH: i32 = 4;
const BOX_OPACITY: f64 = 0.45;
const WHISKER_WIDTH: u32 = 2;
const BIN_MARKER_RADIUS: i32 = MARKER_RADIUS * 2 / 3;

/// How the values of a solver are drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum SeriesStyle {
    /// A marker for each mean, joined by lines.
    Lines,
    /// A small marker for each mean, without lines.
    Points,
    /// The median and range of the means in each bin of adjacent difficulties.
    Ranges,
    /// The quartiles and range of the per-instance values.
    Boxes,
}

impl SeriesStyle {
    /// Returns the most detailed style that can show the means of `summary` legibly.
    pub fn for_means(summary: &Summary) -> Self {
        // A partial group has two shapes per hollow marker and one in the unfinished strip.
        let count_shapes = |group: &DifficultyGroup| {
            summary.solvers.len() * if group.is_partial() { 3 } else { 1 }
        };
        let shape_count: usize = summary.groups.iter().map(count_shapes).sum();
        match summary.groups.len() {
            ..=MAX_GROUPS_AS_LINES => Self::Lines,
            ..=MAX_GROUPS_AS_POINTS if shape_count <= MAX_POINT_SHAPE_COUNT => Self::Points,
            _ => Self::Ranges,
        }
    }
}

/// Returns how many adjacent difficulties must share a box for all boxes to fit in `plot_width`.
pub fn count_groups_per_box(summary: &Summary, plot_width: usize) -> usize {
    let bin_count = plot_width / (MIN_BOX_WIDTH * summary.solvers.len()).max(MIN_BOX_BIN_WIDTH);
    summary.groups.len().div_ceil(bin_count.max(1)).max(1)
}

/// The values of all solvers, and the axes that position them.
pub struct Series<'a> {
    pub summary: &'a Summary,
    pub metric: Metric,
    /// The difficulties, from left to right.
    pub groups: Vec<&'a DifficultyGroup>,
    pub style: SeriesStyle,
    pub x_axis: DifficultyAxis,
    pub y_axis: ValueAxis,
    /// The solver in each lane of the unfinished strip.
    pub unfinished_solvers: Vec<usize>,
}

impl Series<'_> {
    pub fn draw(&self, canvas: &Canvas, chart_width: i32) -> io::Result<()> {
        match self.style {
            SeriesStyle::Lines => {
                (0..self.summary.solvers.len()).try_for_each(|s| self.draw_line(canvas, s))?;
                self.draw_markers(canvas, (self.x_axis.spacing / 3).min(MARKER_RADIUS))
            }
            SeriesStyle::Points => self.draw_markers(canvas, MARKER_RADIUS / 2),
            SeriesStyle::Ranges => {
                self.draw_ranges(canvas, (chart_width / RANGE_BIN_WIDTH) as usize)
            }
            SeriesStyle::Boxes => self.draw_boxes(canvas),
        }
    }

    /// Returns the y coordinate of the mean of `solver` in `group`, if it has one.
    fn locate_mean(&self, group: &DifficultyGroup, solver: usize) -> Option<i32> {
        Some(self.y_axis.locate_value(group.compute_mean(solver, self.metric)?))
    }

    /// Returns the groups and x coordinates of each bin of `bin_size` adjacent difficulties.
    fn list_bins(&self, bin_size: usize) -> impl Iterator<Item = (&[&DifficultyGroup], &[i32])> {
        self.groups.chunks(bin_size).zip(self.x_axis.positions.chunks(bin_size))
    }

    /// The line is interrupted at a missing mean, at an unsolvable difficulty and between suites.
    fn draw_line(&self, canvas: &Canvas, solver: usize) -> io::Result<()> {
        let points: Vec<_> = (self.groups.iter().zip(&self.x_axis.positions))
            .map(|(group, &x)| {
                let y = self.locate_mean(group, solver).filter(|_| !group.is_unsolvable());
                (&group.suite, y.map(|y| (x, y)))
            })
            .collect();
        for segment in points.chunk_by(|a, b| a.0 == b.0 && a.1.is_some() && b.1.is_some()) {
            if segment.len() > 1 {
                let vertices = Vec::from_iter(segment.iter().flat_map(|&(_, point)| point));
                canvas.draw_polyline(&vertices, get_solver_color(solver).into(), LINE_WIDTH)?;
            }
        }
        Ok(())
    }

    fn draw_markers(&self, canvas: &Canvas, radius: i32) -> io::Result<()> {
        for (group, &center_x) in self.groups.iter().zip(&self.x_axis.positions) {
            let mut markers: Vec<_> = (0..self.summary.solvers.len())
                .filter_map(|solver| Some((self.locate_mean(group, solver)?, solver)))
                .collect();
            // Markers that would overlap are offset horizontally.
            markers.sort();
            for cluster in markers.chunk_by_mut(|a, b| b.0 - a.0 < radius) {
                cluster.sort_by_key(|&(_, solver)| solver);
                let positions = distribute_markers(center_x, cluster.len(), self.x_axis.spacing);
                for (x, &(y, solver)) in positions.zip(&*cluster) {
                    Marker { solver, radius, is_hollow: group.is_partial() }
                        .draw(canvas, (x, y))?;
                }
            }
            self.draw_unfinished_markers(canvas, &[group], center_x, radius)?;
        }
        Ok(())
    }

    fn draw_ranges(&self, canvas: &Canvas, bin_count: usize) -> io::Result<()> {
        let bin_width = (self.x_axis.span.len() / bin_count) as i32;
        for (groups, positions) in self.list_bins(self.groups.len().div_ceil(bin_count)) {
            let center_x = positions[positions.len() / 2];
            let is_hollow = groups.iter().any(|group| group.is_partial());
            let positions = distribute_markers(center_x, self.summary.solvers.len(), bin_width);
            for (solver, x) in positions.enumerate() {
                let solvable_groups = groups.iter().filter(|group| !group.is_unsolvable());
                let mut y_coordinates =
                    Vec::from_iter(solvable_groups.filter_map(|g| self.locate_mean(g, solver)));
                y_coordinates.sort();
                if let (Some(&top), Some(&bottom)) = (y_coordinates.first(), y_coordinates.last()) {
                    let color = get_solver_color(solver).into();
                    canvas.draw_polyline(&[(x, top), (x, bottom)], color, WHISKER_WIDTH)?;
                    let median = (x, y_coordinates[y_coordinates.len() / 2]);
                    Marker { solver, radius: BIN_MARKER_RADIUS, is_hollow }.draw(canvas, median)?;
                }
            }
            self.draw_unfinished_markers(canvas, groups, center_x, BIN_MARKER_RADIUS)?;
        }
        Ok(())
    }

    fn draw_boxes(&self, canvas: &Canvas) -> io::Result<()> {
        let (solver_count, span) = (self.summary.solvers.len(), &self.x_axis.span);
        let bin_size = count_groups_per_box(self.summary, span.len());
        let bin_width = (span.len() / self.groups.len().div_ceil(bin_size).max(1)) as i32;
        // Half of the three quarters of a bin that `distribute_markers` fills.
        let half_extent = bin_width * 3 / 8;
        let half_width =
            (half_extent / solver_count.max(1) as i32).clamp(MIN_BOX_HALF_WIDTH, MARKER_RADIUS);
        for (groups, positions) in self.list_bins(bin_size) {
            let center_x = positions[0].midpoint(positions[positions.len() - 1]);
            // The last bin may have fewer groups, so its boxes could extend past the plot.
            let center_x = center_x.min(span.end - half_extent);
            let is_hollow = groups.iter().any(|group| group.is_partial());
            for (solver, x) in distribute_markers(center_x, solver_count, bin_width).enumerate() {
                let solvable_groups = groups.iter().filter(|group| !group.is_unsolvable());
                let values = solvable_groups.flat_map(|g| g.list_values(solver, self.metric));
                let Some(quartiles) = compute_quartiles(values.collect()) else { continue };
                let [min, lower, median, upper, max] =
                    quartiles.map(|value| self.y_axis.locate_value(value));
                let color = get_solver_color(solver);
                canvas.draw_polyline(&[(x, max), (x, min)], color.into(), WHISKER_WIDTH)?;
                let (left, right) = (x + 1 - half_width, x + half_width - 1);
                canvas.fill_rectangle((left, upper), (right, lower), color.mix(BOX_OPACITY))?;
                Marker { solver, radius: half_width * 4 / 5, is_hollow }
                    .draw(canvas, (x, median))?;
            }
            self.draw_unfinished_markers(canvas, groups, center_x, BIN_MARKER_RADIUS)?;
        }
        Ok(())
    }

    /// Draws a marker in the unfinished strip for each solver that did not finish all of `groups`.
    fn draw_unfinished_markers(
        &self,
        canvas: &Canvas,
        groups: &[&DifficultyGroup],
        x: i32,
        radius: i32,
    ) -> io::Result<()> {
        for (lane, &solver) in self.unfinished_solvers.iter().enumerate() {
            if groups.iter().any(|g| g.outcomes(solver).finished_count() < g.instance_count) {
                let center = (x, self.y_axis.locate_lane(lane));
                Marker { solver, radius, is_hollow: false }.draw(canvas, center)?;
            }
        }
        Ok(())
    }
}

/// Returns the minimum, the three quartiles and the maximum, with linear interpolation as in the
/// spreadsheet function `QUARTILE`.
fn compute_quartiles(mut values: Vec<f64>) -> Option<[f64; 5]> {
    let last_index = values.len().checked_sub(1)?;
    values.sort_unstable_by(f64::total_cmp);
    Some([0, 1, 2, 3, 4].map(|quartile| {
        let numerator = last_index * quartile;
        let (lower, upper) = (values[numerator / 4], values[numerator.div_ceil(4)]);
        lower + (upper - lower) * (numerator % 4) as f64 / 4.0
    }))
}

/// Returns x coordinates for `count` markers around `center_x`, within three quarters of `width`.
fn distribute_markers(center_x: i32, count: usize, width: i32) -> impl Iterator<Item = i32> {
    let count = count as i32;
    let step = (width * 3 / 4 / count).min(2 * MARKER_RADIUS);
    (0..count).map(move |index| center_x + (2 * index + 1 - count) * step / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quartiles_are_interpolated() {
        assert_eq!(compute_quartiles(vec![8.0, 1.0, 4.0, 2.0]), Some([1.0, 1.75, 3.0, 5.0, 8.0]));
        assert_eq!(compute_quartiles(vec![7.0]), Some([7.0; 5]));
        assert_eq!(compute_quartiles(vec![]), None);
    }
}

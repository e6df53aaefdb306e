//! The chart of one metric against difficulty, with a series for each solver.

use std::io;

use super::canvas::{Canvas, Figure};
use super::difficulty_axis::DifficultyAxis;
use super::layout::Layout;
use super::legend::Legend;
use super::scale::Scale;
use super::series::{Series, SeriesStyle, count_groups_per_box};
use super::style::{MARGIN, NARROW_CHART_WIDTH, WIDE_CHART_WIDTH};
use super::value_axis::ValueAxis;
use crate::report::difficulty_group::DifficultyGroup;
use crate::report::format::format_thousands;
use crate::report::graphics::Size;
use crate::report::metric::Metric;
use crate::report::summary::Summary;

/// A chart of one metric of a [`Summary`] against difficulty.
pub struct Chart<'a> {
    layout: Layout,
    series: Series<'a>,
}

impl<'a> Chart<'a> {
    /// Returns a chart of the means of `metric`.
    pub fn new(summary: &'a Summary, metric: Metric, scale: Scale) -> Self {
        Self::with_style(summary, metric, scale, SeriesStyle::for_means(summary), WIDE_CHART_WIDTH)
    }

    /// Returns a chart of the means of `metric` that fits one column of the HTML report.
    pub(in crate::report) fn new_narrow(
        summary: &'a Summary,
        metric: Metric,
        scale: Scale,
    ) -> Self {
        let style = SeriesStyle::for_means(summary);
        Self::with_style(summary, metric, scale, style, NARROW_CHART_WIDTH)
    }

    /// Returns a box plot of `metric` within each difficulty.
    pub(in crate::report) fn new_box_plot(
        summary: &'a Summary,
        metric: Metric,
        scale: Scale,
    ) -> Self {
        Self::with_style(summary, metric, scale, SeriesStyle::Boxes, WIDE_CHART_WIDTH)
    }

    fn with_style(
        summary: &'a Summary,
        metric: Metric,
        scale: Scale,
        style: SeriesStyle,
        width: i32,
    ) -> Self {
        let groups = summary.sort_groups_by_depth();
        let is_box_plot = style == SeriesStyle::Boxes;
        let (title_suffix, subtitle_suffix) = match summary.instance_count() > groups.len() {
            _ if is_box_plot => (": spread within each difficulty", ""),
            true => (" by difficulty", "; each point is a mean"),
            false => (" by difficulty", ""),
        };
        let (title, legend) =
            (metric.title().to_owned() + title_suffix, Legend::new(summary, width));
        let mut layout = Layout::new(summary, title, subtitle_suffix, legend, width);

        let solvers = 0..summary.solvers.len();
        let unfinished_solvers = Vec::from_iter(solvers.clone().filter(|&solver| {
            summary.outcomes(solver).finished_count() < summary.instance_count()
        }));
        let pairs = groups.iter().flat_map(|&group| solvers.clone().map(move |s| (group, s)));
        let values: Vec<_> = if is_box_plot {
            pairs.flat_map(|(group, solver)| group.list_values(solver, metric)).collect()
        } else {
            pairs.flat_map(|(group, solver)| group.compute_mean(solver, metric)).collect()
        };
        let (lane_count, top) = (unfinished_solvers.len(), layout.plot_top());
        let (values, unit) = (values.into_iter(), metric.into());
        let y_axis = ValueAxis::new(values, metric.title(), unit, scale, lane_count, top);
        let x_span = MARGIN + y_axis.width()..width - MARGIN;
        let groups_per_box =
            if is_box_plot { count_groups_per_box(summary, x_span.len()) } else { 1 };
        let is_binned = style == SeriesStyle::Ranges || groups_per_box > 1;
        let x_axis = DifficultyAxis::new(summary, &groups, is_box_plot, !is_binned, x_span);

        let noun = summary.instance_noun();
        let has_group =
            |predicate: fn(&DifficultyGroup) -> bool| summary.groups.iter().any(predicate);
        let notes = [
            (
                is_box_plot,
                "The line is the range, the box the interquartile range and the marker the median."
                    .into(),
            ),
            (
                groups_per_box > 1,
                format!(
                    "Each box pools up to {} adjacent difficulties.",
                    format_thousands(groups_per_box as u64)
                ),
            ),
            (
                style == SeriesStyle::Ranges,
                "Each bar is the range of several adjacent difficulties, marked at their median."
                    .into(),
            ),
            (
                lane_count > 0,
                format!("Unfinished: the solver has no result for one or more of these {noun}s."),
            ),
            (
                has_group(DifficultyGroup::is_partial),
                format!(
                    "Hollow markers: only the {noun}s that all those solvers finished are counted."
                ),
            ),
            (
                !is_binned && has_group(DifficultyGroup::is_unsolvable),
                "Shaded: no solution exists.".into(),
            ),
            (
                has_group(|group| group.unsolvable_count > 0 && !group.is_unsolvable())
                    || is_binned && has_group(DifficultyGroup::is_unsolvable),
                format!("Unsolvable {noun}s are not averaged with solvable ones."),
            ),
        ];
        layout.add_notes(y_axis.span.end + x_axis.height(), notes);
        let series = Series { summary, metric, groups, style, x_axis, y_axis, unfinished_solvers };
        Self { layout, series }
    }

    /// Returns the chart as an SVG document. Its labels are text elements.
    pub fn render_svg(&self) -> io::Result<String> {
        self.to_svg()
    }

    /// Returns the chart as a PNG file, 1600 pixels wide.
    pub fn render_png(&self) -> io::Result<Vec<u8>> {
        self.to_png()
    }
}

impl Figure for Chart<'_> {
    fn size(&self) -> Size {
        self.layout.size()
    }

    fn draw(&self, canvas: &Canvas) -> io::Result<()> {
        let Series { x_axis, y_axis, .. } = &self.series;
        self.layout.draw(canvas)?;
        x_axis.draw(canvas, &y_axis.span)?;
        y_axis.draw(canvas, &x_axis.span)?;
        self.series.draw(canvas, self.layout.width)
    }
}

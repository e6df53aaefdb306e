//! The scatter plot of one solver against another, with a point for each instance.

use std::collections::BTreeMap;
use std::io;

use plotters::prelude::RGBColor;

use super::canvas::{Canvas, Figure};
use super::horizontal_axis::HorizontalAxis;
use super::layout::Layout;
use super::legend::Legend;
use super::scale::Scale;
use super::style::{DIAGONAL_COLOR, LABEL_FONT_SIZE, NARROW_CHART_WIDTH, SMALL_FONT_SIZE};
use super::value_axis::ValueAxis;
use crate::report::format::format_thousands;
use crate::report::graphics::text_metrics::fit_text;
use crate::report::graphics::{Point, Size};
use crate::report::metric::Metric;
use crate::report::summary::Summary;

const FINISHED_COLOR: RGBColor = RGBColor(0x00, 0x72, 0xb2);
const UNFINISHED_COLOR: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
/// The radius of a point that represents one instance.
const POINT_RADIUS: i32 = 7;
/// The maximum area of a cluster relative to one point, at which it still fits in an axis strip.
const MAX_RELATIVE_AREA: i64 = 9;

/// The metric values of two solvers on one instance. `None` is an unfinished search.
type ValuePair = [Option<f64>; 2];

pub struct ScatterPlot {
    layout: Layout,
    x_axis: HorizontalAxis,
    y_axis: ValueAxis,
    clusters: Vec<Cluster>,
}

/// One or more instances that are drawn as a single circle at their centroid.
#[derive(Default)]
struct Cluster {
    coordinate_sums: (i64, i64),
    instance_count: i64,
    is_unfinished: bool,
}

impl ScatterPlot {
    /// Plots `solvers[0]` on the x axis and `solvers[1]` on the y axis. Nearby points are merged
    /// into at most `max_cluster_count` clusters.
    pub fn new(
        summary: &Summary,
        metric: Metric,
        solvers: [usize; 2],
        max_cluster_count: usize,
    ) -> Self {
        let values: Vec<ValuePair> = (summary.list_solvable_instances())
            .filter(|instance| solvers.iter().all(|&s| instance.find_search(s).is_some()))
            .map(|instance| solvers.map(|s| Some(instance.find_finished_search(s)?.value(metric))))
            .collect();
        let has_unfinished = values.iter().flatten().any(Option::is_none);

        let noun = summary.instance_noun();
        let title = format!("{}, {noun} by {noun}", metric.title());
        let mut layout = Layout::new(summary, title, "", Legend::default(), NARROW_CHART_WIDTH);
        // Both axes enclose the values of both solvers, so the diagonal joins the corners.
        let [x_axis, y_axis] = solvers.map(|solver| {
            let name = fit_text(&summary.solvers[solver], LABEL_FONT_SIZE, NARROW_CHART_WIDTH / 2);
            let (values, top) = (values.iter().flatten().flatten().copied(), layout.plot_top());
            ValueAxis::new(values, &name, metric.into(), Scale::Log, has_unfinished.into(), top)
        });
        let x_axis = HorizontalAxis::new(x_axis, &y_axis, NARROW_CHART_WIDTH);
        let (clusters, bin_size) = cluster_points(&values, &x_axis, &y_axis, max_cluster_count);

        let describe_wins = |index: usize| {
            let pairs = values.iter().map(|pair| pair.map(|value| value.unwrap_or(f64::INFINITY)));
            let win_count = pairs.filter(|pair| pair[index] < pair[1 - index]).count();
            let name = &summary.solvers[solvers[index]];
            let name = fit_text(name, SMALL_FONT_SIZE, NARROW_CHART_WIDTH / 3);
            format!("{name} does better on {}.", summary.format_instance_count(win_count))
        };
        let max_cluster_size = find_max_cluster_size(&clusters);
        let merged_instances = summary.format_instance_count(max_cluster_size as usize);
        let merge_condition = if bin_size > 1 { "are close together" } else { "coincide" };
        let omitted_count = (summary.instance_count() - values.len()) as u64;
        let notes = [
            (true, format!("Above the diagonal, {}", describe_wins(0))),
            (true, format!("Below it, {}", describe_wins(1))),
            (has_unfinished, "Orange, at the edge: that solver did not finish.".into()),
            (
                max_cluster_size > 1,
                format!("Larger points merge up to {merged_instances} that {merge_condition}."),
            ),
            (
                omitted_count > 0,
                format!(
                    "Omitted, as unsolvable or not run by both: {}.",
                    format_thousands(omitted_count)
                ),
            ),
        ];
        layout.add_notes(y_axis.span.end + HorizontalAxis::HEIGHT, notes);
        Self { layout, x_axis, y_axis, clusters }
    }
}

fn find_max_cluster_size(clusters: &[Cluster]) -> i64 {
    clusters.iter().map(|cluster| cluster.instance_count).max().unwrap_or(0)
}

/// Bins the points on increasingly coarse square grids until there are at most `max_cluster_count`
/// clusters. Returns the clusters and the bin size in pixels.
fn cluster_points(
    values: &[ValuePair],
    x_axis: &HorizontalAxis,
    y_axis: &ValueAxis,
    max_cluster_count: usize,
) -> (Vec<Cluster>, i32) {
    let locate_search = |axis: &ValueAxis, value: Option<f64>| {
        value.map_or(axis.locate_lane(0), |value| axis.locate_value(value))
    };
    let locate_pair = |&[x, y]: &ValuePair| -> Point {
        (x_axis.rotate_coordinate(locate_search(&x_axis.unrotated, x)), locate_search(y_axis, y))
    };
    let points = Vec::from_iter(values.iter().map(locate_pair));
    let try_bin_size = |bin_size: i32| {
        let mut clusters: BTreeMap<_, Cluster> = BTreeMap::new();
        for (pair, &(x, y)) in values.iter().zip(&points) {
            // A cluster never spans a strip and the scale, or both sides of the diagonal.
            let region = (pair.map(|value| value.map(|value| value > 0.0)), pair[0] < pair[1]);
            let cluster = clusters.entry((x / bin_size, y / bin_size, region)).or_default();
            cluster.coordinate_sums.0 += i64::from(x);
            cluster.coordinate_sums.1 += i64::from(y);
            cluster.instance_count += 1;
            cluster.is_unfinished = pair.contains(&None);
            if clusters.len() > max_cluster_count && bin_size < NARROW_CHART_WIDTH {
                return None;
            }
        }
        Some((clusters.into_values().collect(), bin_size))
    };
    let mut bin_sizes =
        std::iter::successors(Some(1), |&size| Some((size * 3 / 2).max(2 * POINT_RADIUS)));
    bin_sizes.find_map(try_bin_size).unwrap_or_default()
}

impl Figure for ScatterPlot {
    fn size(&self) -> Size {
        self.layout.size()
    }

    fn draw(&self, canvas: &Canvas) -> io::Result<()> {
        let Self { layout, x_axis, y_axis, clusters } = self;
        layout.draw(canvas)?;
        x_axis.draw(canvas, &y_axis.span)?;
        y_axis.draw(canvas, &x_axis.span)?;
        let diagonal = [
            (x_axis.rotate_coordinate(x_axis.unrotated.scale_span.end), y_axis.scale_span.end),
            (x_axis.rotate_coordinate(x_axis.unrotated.scale_span.start), y_axis.scale_span.start),
        ];
        canvas.draw_polyline(&diagonal, DIAGONAL_COLOR, 2)?;
        // The area is linear in the instance count, from 1 to at most `MAX_RELATIVE_AREA`.
        let max_size = find_max_cluster_size(clusters).max(MAX_RELATIVE_AREA);
        clusters.iter().try_for_each(|cluster| {
            let &Cluster { coordinate_sums: (x_sum, y_sum), instance_count, is_unfinished } =
                cluster;
            let area = 1.0
                + ((MAX_RELATIVE_AREA - 1) * (instance_count - 1)) as f64 / (max_size - 1) as f64;
            let center = ((x_sum / instance_count) as i32, (y_sum / instance_count) as i32);
            let radius = (f64::from(POINT_RADIUS) * area.sqrt()).round() as i32;
            let color = if is_unfinished { UNFINISHED_COLOR } else { FINISHED_COLOR };
            canvas.fill_circle(center, radius, color)
        })
    }
}

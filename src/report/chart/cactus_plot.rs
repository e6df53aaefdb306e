//! The cactus plot: the number of instances that each solver solves within a per-instance time limit.

use std::io;

use super::canvas::{Canvas, Figure};
use super::horizontal_axis::HorizontalAxis;
use super::layout::Layout;
use super::legend::Legend;
use super::marker::{LINE_WIDTH, MARKER_RADIUS, Marker, get_solver_color};
use super::scale::Scale;
use super::style::NARROW_CHART_WIDTH;
use super::value_axis::{Unit, ValueAxis};
use crate::report::format::format_thousands;
use crate::report::graphics::{Point, Size};
use crate::report::metric::Metric;
use crate::report::summary::Summary;

/// Colors repeat after seven solvers, so each line also has up to this many markers.
const MAX_MARKERS_PER_LINE: usize = 3;

pub struct CactusPlot {
    layout: Layout,
    x_axis: HorizontalAxis,
    y_axis: ValueAxis,
    /// For each solver, the times of its solved instances in ascending order.
    times: Vec<Vec<f64>>,
}

impl CactusPlot {
    pub fn new(summary: &Summary, scale: Scale) -> Self {
        let collect_times = |solver| {
            let searches = summary
                .list_solvable_instances()
                .flat_map(|instance| instance.find_finished_search(solver));
            let mut times = Vec::from_iter(searches.map(|search| search.value(Metric::Seconds)));
            times.sort_unstable_by(f64::total_cmp);
            times
        };
        let times = Vec::from_fn(summary.solvers.len(), collect_times);
        let solvable_count = summary.list_solvable_instances().count();

        let noun = summary.instance_noun();
        let (title, legend) = ("Solved against time", Legend::new(summary, NARROW_CHART_WIDTH));
        let mut layout = Layout::new(summary, title.into(), "", legend, NARROW_CHART_WIDTH);
        let (y_values, top) = (std::iter::once(solvable_count as f64), layout.plot_top());
        let mut y_axis = ValueAxis::new(y_values, "", Unit::Count, Scale::Linear, 0, top);
        y_axis.title =
            format!("Solved in that time, of {}", format_thousands(solvable_count as u64));
        let (x_values, x_title) = (times.iter().flatten().copied(), format!("Time for one {noun}"));
        let x_axis = ValueAxis::new(x_values, &x_title, Unit::Seconds, scale, 0, 0);
        let x_axis = HorizontalAxis::new(x_axis, &y_axis, NARROW_CHART_WIDTH);
        let notes = [
            (true, "Each line ends at the solver's slowest solution.".into()),
            (solvable_count < summary.instance_count(), format!("Unsolvable {noun}s are omitted.")),
        ];
        layout.add_notes(y_axis.span.end + HorizontalAxis::HEIGHT, notes);
        Self { layout, x_axis, y_axis, times }
    }

    /// Returns the vertices of the step function of `times`: the bottom and top of each step, with at
    /// most one step per x coordinate.
    fn compute_step_vertices(&self, times: &[f64]) -> Vec<Point> {
        let positions = Vec::from_iter(times.iter().map(|&time| self.x_axis.locate_value(time)));
        let mut solved_count = 0;
        let compute_step = |run: &[i32]| {
            solved_count += run.len();
            [solved_count - run.len(), solved_count]
                .map(|count| (run[0], self.y_axis.locate_value(count as f64)))
        };
        positions.chunk_by(i32::eq).flat_map(compute_step).collect()
    }
}

impl Figure for CactusPlot {
    fn size(&self) -> Size {
        self.layout.size()
    }

    fn draw(&self, canvas: &Canvas) -> io::Result<()> {
        self.layout.draw(canvas)?;
        self.x_axis.draw(canvas, &self.y_axis.span)?;
        self.y_axis.draw(canvas, &self.x_axis.span)?;
        let lines =
            Vec::from_iter(self.times.iter().map(|times| self.compute_step_vertices(times)));
        for (solver, vertices) in lines.iter().enumerate() {
            canvas.draw_polyline(vertices, get_solver_color(solver).into(), LINE_WIDTH)?;
        }
        for (solver, vertices) in lines.iter().enumerate() {
            // An even stride from the last vertex selects only the tops of steps.
            let stride = 2 * (vertices.len() / (2 * MAX_MARKERS_PER_LINE) + 1);
            for &center in vertices.iter().rev().step_by(stride) {
                Marker { solver, radius: MARKER_RADIUS, is_hollow: false }.draw(canvas, center)?;
            }
        }
        Ok(())
    }
}

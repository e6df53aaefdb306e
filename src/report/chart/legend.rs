//! The legend: each solver's line style and name, in centered rows above the plot.

use std::io;

use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::marker::{LINE_WIDTH, MARKER_RADIUS, Marker, get_solver_color};
use super::style::{LABEL_FONT_SIZE, MARGIN};
use crate::report::format::format_thousands;
use crate::report::graphics::text_metrics::{fit_text, measure_text};
use crate::report::summary::Summary;

const ROW_HEIGHT: i32 = 44;
const BOTTOM_MARGIN: i32 = 20;
/// The length of the line segment that starts an entry.
const SAMPLE_LENGTH: i32 = 60;
/// The distance from the start of an entry to its text.
const TEXT_OFFSET: i32 = SAMPLE_LENGTH + 12;
const ENTRY_GAP: i32 = 44;
const MAX_NAME_WIDTH: i32 = 530;

#[derive(Default)]
pub struct Legend {
    rows: Vec<Vec<Entry>>,
}

struct Entry {
    solver: usize,
    text: String,
    width: i32,
}

impl Legend {
    pub fn new(summary: &Summary, chart_width: i32) -> Self {
        let max_row_width = chart_width - 2 * MARGIN;
        let mut rows: Vec<Vec<Entry>> = Vec::new();
        for (solver, name) in summary.solvers.iter().enumerate() {
            let mut text = fit_text(name, LABEL_FONT_SIZE, MAX_NAME_WIDTH);
            let finished_count = summary.outcomes(solver).finished_count();
            if finished_count < summary.instance_count() {
                text += &format!(" ({} finished)", format_thousands(finished_count as u64));
            }
            let width = TEXT_OFFSET + measure_text(&text, LABEL_FONT_SIZE);
            let entry = Entry { solver, text, width };
            match rows.last_mut() {
                Some(row) if measure_row(row) + ENTRY_GAP + width <= max_row_width => {
                    row.push(entry)
                }
                _ => rows.push(vec![entry]),
            }
        }
        Self { rows }
    }

    pub fn height(&self) -> i32 {
        self.rows.len() as i32 * ROW_HEIGHT + BOTTOM_MARGIN
    }

    pub fn draw(&self, canvas: &Canvas, center_x: i32, top: i32) -> io::Result<()> {
        for (index, row) in (0..).zip(&self.rows) {
            let mut x = center_x - measure_row(row) / 2;
            let y = top + index * ROW_HEIGHT + ROW_HEIGHT / 2;
            for &Entry { solver, ref text, width } in row {
                let sample = [(x, y), (x + SAMPLE_LENGTH, y)];
                canvas.draw_polyline(&sample, get_solver_color(solver).into(), LINE_WIDTH)?;
                let marker = Marker { solver, radius: MARKER_RADIUS, is_hollow: false };
                marker.draw(canvas, (x + SAMPLE_LENGTH / 2, y))?;
                canvas.draw_text(text, (x + TEXT_OFFSET, y), LABEL_FONT_SIZE, HPos::Left)?;
                x += width + ENTRY_GAP;
            }
        }
        Ok(())
    }
}

fn measure_row(row: &[Entry]) -> i32 {
    row.iter().map(|entry| entry.width + ENTRY_GAP).sum::<i32>() - ENTRY_GAP
}

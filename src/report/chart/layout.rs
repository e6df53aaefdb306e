//! The parts of a chart around the plot: title, subtitles and legend above it, and notes below it.

use std::io;

use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::legend::Legend;
use super::style::{LINE_HEIGHT, MARGIN, SMALL_FONT_SIZE, TITLE_FONT_SIZE};
use crate::report::graphics::Size;
use crate::report::graphics::text_metrics::{fit_text, measure_text};
use crate::report::summary::Summary;

/// The vertical centers of the title and the first subtitle.
const TITLE_Y: i32 = 52;
const SUBTITLE_Y: i32 = 100;
const LEGEND_TOP_MARGIN: i32 = 2;

pub struct Layout {
    pub width: i32,
    title: String,
    /// The description of the run, then the notice of a partial run.
    subtitles: Vec<String>,
    legend: Legend,
    notes_top: i32,
    note_lines: Vec<String>,
}

impl Layout {
    /// The first subtitle names the suites and the instance count, followed by `subtitle_suffix`.
    pub fn new(
        summary: &Summary,
        title: String,
        subtitle_suffix: &str,
        legend: Legend,
        width: i32,
    ) -> Self {
        let suites = fit_text(&summary.suites.join(", "), SMALL_FONT_SIZE, width * 2 / 5);
        let instances = summary.format_instance_count(summary.instance_count());
        let subtitle = format!("{suites}: {instances}{subtitle_suffix}");
        let subtitles = std::iter::once(subtitle).chain(summary.format_partial_notice()).collect();
        Self { width, title, subtitles, legend, notes_top: 0, note_lines: Vec::new() }
    }

    fn legend_top(&self) -> i32 {
        SUBTITLE_Y + self.subtitles.len() as i32 * LINE_HEIGHT + LEGEND_TOP_MARGIN
    }

    pub fn plot_top(&self) -> i32 {
        self.legend_top() + self.legend.height()
    }

    /// Word-wraps the `notes` whose flag is set, starting at y coordinate `top`.
    pub fn add_notes(&mut self, top: i32, notes: impl IntoIterator<Item = (bool, String)>) {
        self.notes_top = top;
        for (_, note) in notes.into_iter().filter(|&(is_shown, _)| is_shown) {
            let (mut line, mut line_width) = (String::new(), 0);
            for word in note.split_inclusive(' ') {
                let word_width = measure_text(word, SMALL_FONT_SIZE);
                if line_width + word_width > self.width - 2 * MARGIN {
                    self.note_lines.push(std::mem::take(&mut line));
                    line_width = 0;
                }
                line += word;
                line_width += word_width;
            }
            self.note_lines.push(line);
        }
    }

    pub fn size(&self) -> Size {
        let height = self.notes_top + self.note_lines.len() as i32 * LINE_HEIGHT + MARGIN / 2;
        (self.width as u32, height as u32)
    }

    pub fn draw(&self, canvas: &Canvas) -> io::Result<()> {
        let center_x = self.width / 2;
        canvas.draw_text(&self.title, (center_x, TITLE_Y), TITLE_FONT_SIZE, HPos::Center)?;
        for (index, subtitle) in (0..).zip(&self.subtitles) {
            let center = (center_x, SUBTITLE_Y + index * LINE_HEIGHT);
            canvas.draw_text(subtitle, center, SMALL_FONT_SIZE, HPos::Center)?;
        }
        self.legend.draw(canvas, center_x, self.legend_top())?;
        (0..).zip(&self.note_lines).try_for_each(|(index, line)| {
            let y = self.notes_top + index * LINE_HEIGHT + LINE_HEIGHT / 2;
            canvas.draw_text(line, (MARGIN, y), SMALL_FONT_SIZE, HPos::Left)
        })
    }
}

//! The layout of a maze image: one captioned panel for each search, and a legend.

use std::io;

use super::panel::{Background, LEGEND_ENTRIES, Panel};
use super::recorder::Recorder;
use super::scene::{Scene, Shape};
use crate::maze::{Cell, Grid, Route};
use crate::report::animation::Format;
use crate::report::graphics::text_metrics::{fit_text, measure_text};
use crate::report::graphics::{Point, Rgb};

const TEXT_COLOR: Rgb = [0x1a, 0x1a, 0x1a];
/// The maximum number of animation frames after the first, which shows the unexplored maze.
const MAX_STEP_COUNT: u64 = 50;
const MARGIN: i32 = 24;
const MIN_PANEL_WIDTH: i32 = 480;
const MAX_PANEL_COLUMNS: i32 = 3;
/// Panels whose width exceeds their height by more than this factor are stacked in one column.
const MAX_SIDE_BY_SIDE_ASPECT_RATIO: i32 = 3;
/// The height of a panel's caption, and the vertical center of each of its two lines.
const CAPTION_HEIGHT: i32 = 64;
const TITLE_Y: i32 = 18;
const OUTCOME_Y: i32 = 46;
const TITLE_FONT_SIZE: i32 = 22;
const FONT_SIZE: i32 = 17;
const LINE_HEIGHT: i32 = 28;
const SWATCH_RADIUS: i32 = 8;
/// The width of a legend entry, excluding its text.
const LEGEND_ENTRY_PADDING: i32 = 36;

/// An image of several searches for one query, side by side. A large maze is downsampled.
pub struct MazePicture {
    background: Background,
    panels: Vec<Panel>,
}

impl MazePicture {
    /// The maximum number of searches for which every maze fits in every image format.
    pub const MAX_SEARCHES: usize = 144;

    /// Fails if `search_count` exceeds [`Self::MAX_SEARCHES`]. Call it before running the searches.
    pub fn check_search_count(search_count: usize) -> io::Result<()> {
        if search_count <= Self::MAX_SEARCHES {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "an image shows at most {} searches, got {search_count}",
            Self::MAX_SEARCHES
        )))
    }

    /// Returns an image of `grid` with no searches.
    pub fn new(grid: &Grid, start: Cell, target: Cell) -> Self {
        Self { background: Background::new(grid, start, target), panels: Vec::new() }
    }

    /// Adds a panel for the search that `recorder` observed, captioned with `title` and `outcome`.
    /// `recorder` must have been created for the same grid as the image.
    pub fn add_search(
        &mut self,
        title: &str,
        outcome: &str,
        recorder: Recorder,
        route: Option<&Route>,
    ) {
        let recording = recorder.into_recording();
        self.panels.push(Panel::new(title, outcome, recording, route, self.background.blocks));
    }

    /// Returns an SVG file that shows the final state of the searches.
    pub fn render_svg(&self) -> Vec<u8> {
        self.build_scene(0).render_svg().into()
    }

    /// Returns a PNG file that shows the final state of the searches. Requires the `raster` feature.
    #[cfg(feature = "raster")]
    pub fn render_png(&self) -> io::Result<Vec<u8>> {
        self.build_scene(0).render_png()
    }

    /// Returns an animation in which all searches expand cells at the same rate. Their recorders
    /// must have recorded the expansion order.
    pub fn render_animation(&self, format: Format) -> io::Result<Vec<u8>> {
        let scene = self.build_scene(self.max_expansion_count().min(MAX_STEP_COUNT));
        match format {
            Format::Svg => Ok(scene.render_svg().into()),
            #[cfg(feature = "raster")]
            Format::Gif => scene.render_gif(),
        }
    }

    /// The expansion count of the longest search, and at least 1.
    fn max_expansion_count(&self) -> u64 {
        self.panels.iter().map(|panel| panel.recording.expansion_count).fold(1, u64::max)
    }

    /// Lays out a scene of `step_count + 1` frames.
    fn build_scene(&self, step_count: u64) -> Scene {
        let blocks = self.background.blocks;
        let [grid_width, grid_height] = [blocks.column_count, blocks.row_count]
            .map(|block_count| block_count as i32 * blocks.pixels_per_block());
        let panel_count = self.panels.len().max(1) as i32;
        let column_count = match panel_count {
            _ if grid_width > MAX_SIDE_BY_SIDE_ASPECT_RATIO * grid_height => 1,
            // Four panels form a 2x2 grid instead of rows of 3 and 1.
            4 => 2,
            _ => panel_count.min(MAX_PANEL_COLUMNS),
        };
        let row_count = (panel_count + column_count - 1) / column_count;
        let panel_width = grid_width.max(MIN_PANEL_WIDTH);
        let (column_pitch, row_pitch) =
            (panel_width + MARGIN, CAPTION_HEIGHT + grid_height + MARGIN);
        let legend_y = MARGIN / 2 + row_count * row_pitch;
        let legend_line_count = 1 + i32::from(blocks.cells_per_block > 1);
        let width = MARGIN + column_count * column_pitch;
        let height = legend_y + legend_line_count * LINE_HEIGHT;

        let mut scene = Scene::new((width as u32, height as u32), step_count as usize + 1);
        let max_expansion_count = self.max_expansion_count();
        let find_frame = |count: u64| (count * step_count).div_ceil(max_expansion_count) as usize;
        for (index, panel) in (0..).zip(&self.panels) {
            let center_x = (MARGIN + column_pitch) / 2 + index % column_count * column_pitch;
            let top = MARGIN / 2 + index / column_count * row_pitch;
            let last_frame = find_frame(panel.recording.expansion_count);
            for (frame, text, y, font_size) in [
                (0, &panel.title, TITLE_Y, TITLE_FONT_SIZE),
                (last_frame, &panel.outcome, OUTCOME_Y, FONT_SIZE),
            ] {
                let (text, center) = (fit_text(text, font_size, panel_width), (center_x, top + y));
                scene.add_shape(frame, TEXT_COLOR, Shape::Text { text, center, font_size });
            }
            let origin = (center_x - grid_width / 2, top + CAPTION_HEIGHT);
            panel.draw(&mut scene, &self.background, origin, &find_frame);
        }
        self.draw_legend(&mut scene, (width / 2, legend_y));
        scene
    }

    fn draw_legend(&self, scene: &mut Scene, (center_x, y): Point) {
        let create_text = |text, center| Shape::Text { text, center, font_size: FONT_SIZE };
        let widths =
            LEGEND_ENTRIES.map(|(name, _)| measure_text(name, FONT_SIZE) + LEGEND_ENTRY_PADDING);
        let mut x = center_x - widths.iter().sum::<i32>() / 2;
        for ((name, color), width) in LEGEND_ENTRIES.into_iter().zip(widths) {
            let center = (x + SWATCH_RADIUS * 3 / 2, y);
            scene.add_shape(0, color, Shape::Circle { center, radius: SWATCH_RADIUS });
            let text = create_text(name.to_owned(), (x + SWATCH_RADIUS + width / 2, y));
            scene.add_shape(0, TEXT_COLOR, text);
            x += width;
        }
        if let side @ 2.. = self.background.blocks.cells_per_block {
            let note = format!("A block is {side}x{side} cells, darker with more walls.");
            scene.add_shape(0, TEXT_COLOR, create_text(note, (center_x, y + LINE_HEIGHT)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_picture(row_count: usize, column_count: usize, search_count: usize) -> MazePicture {
        let grid: Grid = vec![".".repeat(column_count); row_count].join("/").parse().unwrap();
        let mut picture = MazePicture::new(&grid, Cell::new(0, 0), Cell::new(1, 1));
        (0..search_count)
            .for_each(|_| picture.add_search("", "", Recorder::new(&grid, true), None));
        picture
    }

    #[test]
    fn max_searches_fit_in_gif_for_tallest_layouts() {
        // The tallest panel of the one-column layout, and that of the three-column layout.
        for (row_count, column_count) in [(17, 52), (40, 2)] {
            let picture = build_picture(row_count, column_count, MazePicture::MAX_SEARCHES);
            let svg = String::from_utf8(picture.render_svg()).unwrap();
            let height = svg.split("height=\"").nth(1).unwrap().split('"').next().unwrap();
            assert!(height.parse::<u16>().unwrap() > 50_000);
        }
    }

    #[test]
    #[cfg(feature = "raster")]
    fn gif_taller_than_16_bits_is_an_error() {
        let error = build_picture(40, 2, 180).render_animation(Format::Gif).unwrap_err();
        assert!(
            error.to_string().contains("at most 65,535 pixels a side, got 1536x67720"),
            "{error}"
        );
    }
}

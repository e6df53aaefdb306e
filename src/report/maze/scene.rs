//! A sequence of frames, each of which adds shapes to the previous one. A still image has one frame.

#[cfg(feature = "raster")]
use std::io;

use crate::report::graphics::svg::{Timeline, format_color, format_document};
use crate::report::graphics::{Centiseconds, Point, Rgb, Size};
#[cfg(feature = "raster")]
use crate::report::graphics::{
    gif::GifEncoder,
    indexed_image::{IndexedImage, Palette},
    rasterizer::convert_to_png,
};

const BACKGROUND_COLOR: Rgb = [0xff; 3];
const FRAME_DELAY: Centiseconds = 12;
const LAST_FRAME_DELAY: Centiseconds = 300;

pub enum Shape {
    /// Horizontal runs of square blocks. Each run is its first block's `(column, row)`, relative to
    /// `origin`, and its length in blocks.
    Runs {
        origin: Point,
        pixels_per_block: i32,
        runs: Vec<(Point, i32)>,
    },
    Polyline {
        points: Vec<Point>,
        width: u32,
    },
    Circle {
        center: Point,
        radius: i32,
    },
    Text {
        text: String,
        center: Point,
        font_size: i32,
    },
}

pub struct Scene {
    size: Size,
    /// The color and SVG element of each shape that each frame adds.
    frames: Vec<Vec<(Rgb, String)>>,
}

impl Scene {
    pub fn new(size: Size, frame_count: usize) -> Self {
        Self { size, frames: vec![Vec::new(); frame_count] }
    }

    pub fn add_shape(&mut self, frame_index: usize, color: Rgb, shape: Shape) {
        self.frames[frame_index].push((color, shape.format_element(color) + "\n"));
    }

    fn format_frame(&self, index: usize) -> String {
        self.frames[index].iter().map(|(_, element)| element.as_str()).collect()
    }

    /// Returns the scene as SVG. A viewer without SMIL support shows the last frame.
    pub fn render_svg(&self) -> String {
        let compute_start_time = |index: usize| index as Centiseconds * FRAME_DELAY;
        let duration = compute_start_time(self.frames.len() - 1) + LAST_FRAME_DELAY;
        let format_group = |index| {
            let animation = match compute_start_time(index) {
                0 => String::new(),
                start_time => Timeline { duration }.animate_visibility(start_time, duration),
            };
            format!("<g>{animation}\n{}</g>\n", self.format_frame(index))
        };
        let body = String::from_iter((0..self.frames.len()).map(format_group));
        format_document(self.size, BACKGROUND_COLOR, "Searches in a maze", &body)
    }

    /// Returns the last frame as PNG.
    #[cfg(feature = "raster")]
    pub fn render_png(&self) -> io::Result<Vec<u8>> {
        convert_to_png(&self.render_svg(), self.size)
    }

    /// Returns the scene as GIF. Each frame stores only the range of rows that changed.
    #[cfg(feature = "raster")]
    pub fn render_gif(&self) -> io::Result<Vec<u8>> {
        let mut colors = Vec::from_iter(self.frames.iter().flatten().map(|&(color, _)| color));
        colors.sort_unstable();
        colors.dedup();
        let mut palette = Palette::new(BACKGROUND_COLOR, &colors);
        let mut encoder = GifEncoder::new(self.size, &palette)?;
        let mut image = IndexedImage::new(self.size);
        for index in 0..self.frames.len() {
            let changed_rows = image.draw_svg(&self.format_frame(index), &mut palette)?;
            // The first frame must erase the previous loop, and no frame may be empty.
            let rows = if index == 0 { 0..self.size.1 } else { changed_rows.unwrap_or(0..1) };
            let delay = if index + 1 == self.frames.len() { LAST_FRAME_DELAY } else { FRAME_DELAY };
            encoder.write_frame(&image.copy_rows(rows.clone()), (0, rows.start), delay)?;
        }
        encoder.into_bytes()
    }
}

impl Shape {
    fn format_element(&self, color: Rgb) -> String {
        let color = format_color(color);
        match self {
            // One path of relative strokes is an eighth the size of a `<rect>` for each run.
            Self::Runs { origin: (x, y), pixels_per_block, runs } => {
                let mut current_point = (0, 0);
                let format_run = |&((column, row), length): &(Point, i32)| {
                    let previous = std::mem::replace(&mut current_point, (column + length, row));
                    format!("m{} {}h{length}", column - previous.0, row - previous.1)
                };
                let commands = String::from_iter(runs.iter().map(format_run));
                format!(
                    r#"<path transform="translate({x} {y}) scale({pixels_per_block})" stroke="{color}" fill="none" shape-rendering="crispEdges" d="M0 .5{commands}"/>"#
                )
            }
            Self::Polyline { points, width } => {
                let points =
                    Vec::from_iter(points.iter().map(|(x, y)| format!("{x},{y}"))).join(" ");
                format!(
                    r#"<polyline stroke="{color}" stroke-width="{width}" stroke-linejoin="round" fill="none" points="{points}"/>"#
                )
            }
            Self::Circle { center: (x, y), radius } => {
                format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{color}"/>"#)
            }
            Self::Text { text, center: (x, y), font_size } => {
                // Half the x-height, 0.28 em, below the center.
                let baseline = y + font_size * 28 / 100;
                maud::html! { text x=(x) y=(baseline) font-size=(font_size) fill=(color) { (text) } }
                    .into_string()
            }
        }
    }
}

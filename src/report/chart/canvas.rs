//! Drawing primitives on plotters' SVG backend, and conversion of a figure to SVG or PNG.

use std::io;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::style::FOREGROUND_COLOR;
use crate::report::graphics::rasterizer::convert_to_png;
use crate::report::graphics::text_metrics::FONT_FAMILY;
use crate::report::graphics::{Point, Size};

/// plotters divides a font size by this factor to obtain the SVG `font-size`.
const PLOTTERS_FONT_SIZE_FACTOR: f64 = 1.24;
/// The number of canvas pixels per CSS pixel. The PNG is thus as sharp as the SVG on a high-density
/// display.
const DEVICE_PIXEL_RATIO: u32 = 2;

/// A chart whose layout is complete.
pub trait Figure {
    /// The size in canvas pixels, which is the size of the PNG.
    fn size(&self) -> Size;

    fn draw(&self, canvas: &Canvas) -> io::Result<()>;

    fn to_svg(&self) -> io::Result<String> {
        render_svg_document(self, DEVICE_PIXEL_RATIO)
    }

    fn to_png(&self) -> io::Result<Vec<u8>> {
        convert_to_png(&render_svg_document(self, 1)?, self.size())
    }
}

/// Returns `figure` as an SVG document whose display size is its size divided by `size_divisor`.
fn render_svg_document(figure: &(impl Figure + ?Sized), size_divisor: u32) -> io::Result<String> {
    let (width, height) = figure.size();
    let mut svg = String::new();
    {
        let canvas = Canvas(SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area());
        canvas.fill_rectangle((0, 0), (width as i32, height as i32), WHITE.into())?;
        figure.draw(&canvas)?;
        canvas.0.present().map_err(io::Error::other)?;
    }
    let format_size = |n| format!(r#"width="{}" height="{}""#, width / n, height / n);
    let root_attributes = format_size(size_divisor) + r#" stroke-linejoin="round""#;
    Ok(svg.replacen(&format_size(1), &root_attributes, 1))
}

pub struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

impl Canvas<'_> {
    pub fn draw_polyline(&self, points: &[Point], color: RGBAColor, width: u32) -> io::Result<()> {
        self.0.draw(&PathElement::new(points, color.stroke_width(width))).map_err(io::Error::other)
    }

    /// Draws a horizontal line, two pixels thick, from `left` to `right`.
    pub fn draw_horizontal_line(
        &self,
        y: i32,
        (left, right): (i32, i32),
        color: RGBAColor,
    ) -> io::Result<()> {
        self.fill_rectangle((left, y - 1), (right, y + 1), color)
    }

    /// Draws a vertical line, two pixels thick, from `top` to `bottom`.
    pub fn draw_vertical_line(
        &self,
        x: i32,
        (top, bottom): (i32, i32),
        color: RGBAColor,
    ) -> io::Result<()> {
        self.fill_rectangle((x - 1, top), (x + 1, bottom), color)
    }

    pub fn fill_rectangle(
        &self,
        top_left: Point,
        bottom_right: Point,
        color: RGBAColor,
    ) -> io::Result<()> {
        let rectangle = Rectangle::new([top_left, bottom_right], color.filled());
        self.0.draw(&rectangle).map_err(io::Error::other)
    }

    pub fn fill_circle(&self, center: Point, radius: i32, color: RGBColor) -> io::Result<()> {
        self.0.draw(&Circle::new(center, radius, color.filled())).map_err(io::Error::other)
    }

    pub fn fill_polygon(&self, vertices: Vec<Point>, color: RGBColor) -> io::Result<()> {
        self.0.draw(&Polygon::new(vertices, color)).map_err(io::Error::other)
    }

    /// Draws one line of `text`, centered vertically on `position`.
    pub fn draw_text(
        &self,
        text: &str,
        position: Point,
        font_size: i32,
        anchor: HPos,
    ) -> io::Result<()> {
        self.0
            .draw_text(text, &create_text_style(font_size, anchor), position)
            .map_err(io::Error::other)
    }

    /// Draws `text` like [`Self::draw_text`], rotated to read from bottom to top.
    pub fn draw_rotated_text(
        &self,
        text: &str,
        position: Point,
        font_size: i32,
        anchor: HPos,
    ) -> io::Result<()> {
        let style = create_text_style(font_size, anchor).transform(FontTransform::Rotate270);
        self.0.draw_text(text, &style, position).map_err(io::Error::other)
    }
}

fn create_text_style(font_size: i32, anchor: HPos) -> TextStyle<'static> {
    let font = (FONT_FAMILY, f64::from(font_size) * PLOTTERS_FONT_SIZE_FACTOR).into_font();
    font.color(&FOREGROUND_COLOR).pos(Pos::new(anchor, VPos::Center))
}

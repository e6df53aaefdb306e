//! The color and marker shape that identify a solver.

use std::f32::consts::TAU;
use std::io;

use plotters::prelude::{RGBColor, WHITE};

use super::canvas::Canvas;
use crate::report::graphics::Point;

/// The Okabe-Ito colorblind-safe palette, without its yellow, which has little contrast on white.
const COLORS: [RGBColor; 7] = [
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x00, 0x00, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xe6, 0x9f, 0x00),
];

/// Regular polygons as `(vertex count, clockwise rotation in turns, radius factor)`. A vertex count
/// of 0 is a circle, and the factor equalizes the apparent sizes. Eight shapes and seven colors give
/// 56 distinct markers.
const SHAPES: [(u8, f32, f32); 8] = [
    (0, 0.0, 1.0),
    (4, 0.125, 1.3),
    (3, 0.0, 1.35),
    (4, 0.0, 1.3),
    (3, 0.5, 1.35),
    (3, 0.25, 1.35),
    (3, 0.75, 1.35),
    (5, 0.0, 1.2),
];

pub const MARKER_RADIUS: i32 = 10;
pub const LINE_WIDTH: u32 = 4;

#[derive(Clone, Copy)]
pub struct Marker {
    /// The index of the solver.
    pub solver: usize,
    pub radius: i32,
    pub is_hollow: bool,
}

pub fn get_solver_color(solver: usize) -> RGBColor {
    COLORS[solver % COLORS.len()]
}

impl Marker {
    pub fn draw(self, canvas: &Canvas, center: Point) -> io::Result<()> {
        self.fill_shape(canvas, center, self.radius, get_solver_color(self.solver))?;
        if self.is_hollow {
            self.fill_shape(canvas, center, self.radius * 3 / 5, WHITE)?;
        }
        Ok(())
    }

    fn fill_shape(
        self,
        canvas: &Canvas,
        center: Point,
        radius: i32,
        color: RGBColor,
    ) -> io::Result<()> {
        let (vertex_count, rotation, radius_factor) = SHAPES[self.solver % SHAPES.len()];
        if vertex_count == 0 {
            return canvas.fill_circle(center, radius, color);
        }
        let locate_vertex = |index| {
            let angle = (f32::from(index) / f32::from(vertex_count) + rotation) * TAU;
            let [dx, dy] = [angle.sin(), angle.cos()]
                .map(|component| (component * radius_factor * radius as f32).round() as i32);
            (center.0 + dx, center.1 - dy)
        };
        canvas.fill_polygon((0..vertex_count).map(locate_vertex).collect(), color)
    }
}

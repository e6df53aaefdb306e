//! Image formats and text measurement, independent of what an image shows.
//!
//! Every image is first written as SVG. `rasterizer` converts SVG to pixels with resvg, for PNG
//! files and GIF frames.

#[cfg(feature = "raster")]
pub mod gif;
#[cfg(feature = "raster")]
pub mod indexed_image;
#[cfg(feature = "raster")]
pub mod rasterizer;
pub mod svg;
pub mod text_metrics;
mod units;

pub use units::{Centiseconds, MIN_FRAME_DELAY, Point, Rgb, Size, mix_colors};

//! Looping animations of sliding-tile solutions.

mod board_layout;
mod file_format;
#[cfg(feature = "raster")]
mod gif;
mod storyboard;
mod svg;
mod tile_animation;

pub use file_format::Format;
pub use tile_animation::{AnimationSizeError, TileAnimation};

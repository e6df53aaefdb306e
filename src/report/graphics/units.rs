//! Units of position, color and time.

/// Pixel coordinates `(x, y)`, with the origin at the top left corner.
pub type Point = (i32, i32);
/// `(width, height)` in pixels.
pub type Size = (u32, u32);
/// An sRGB color.
pub type Rgb = [u8; 3];
/// A time in hundredths of a second, the unit of GIF frame delays.
pub type Centiseconds = u32;

/// The minimum delay of a GIF frame. Browsers replace a shorter delay with 10 centiseconds.
pub const MIN_FRAME_DELAY: Centiseconds = 2;

/// Interpolates linearly from `start`, at `weight` 0, to `end`, at `max_weight`.
pub fn mix_colors(start: Rgb, end: Rgb, weight: u32, max_weight: u32) -> Rgb {
    std::array::from_fn(|channel| {
        let [start, end] = [start[channel], end[channel]].map(u32::from);
        ((start * (max_weight - weight) + end * weight) / max_weight) as u8
    })
}

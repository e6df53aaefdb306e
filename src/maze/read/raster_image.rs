//! Two-color images, with one pixel for each cell.

use std::io::Cursor;

use image::codecs::png::PngDecoder;
use image::{ImageDecoder, ImageError, Limits};

use super::error::ReadError;
use crate::maze::grid::GridBuilder;
use crate::maze::{Cell, Grid, Maze};

/// The highest compression ratio of DEFLATE.
const MAX_COMPRESSION_RATIO: usize = 1032;
/// The memory that the decoder may allocate for metadata and row buffers.
const MAX_DECODER_BYTES: u64 = 64 << 20;
/// The largest value of any channel in a wall, and the smallest in a free cell.
const MAX_WALL_CHANNEL: u8 = 63;
const MIN_FREE_CHANNEL: u8 = 192;
/// The largest difference in any channel between two pixels that count as one color.
const COLOR_TOLERANCE: u8 = 8;
/// The smallest alpha value of a pixel that counts as opaque.
const MIN_OPAQUE_ALPHA: u32 = 128;

type Rgb = [u8; 3];

/// Reads a PNG in which each pixel is a cell: black is blocked, and white or transparent is free.
///
/// A third color is an error, however light or dark it is.
pub fn png(bytes: &[u8]) -> Result<Maze, ReadError> {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_DECODER_BYTES);
    let decoder = PngDecoder::with_limits(Cursor::new(bytes), limits).map_err(convert_error)?;
    let (width, height) = decoder.dimensions();
    let (rows, cols) = (height as usize, width as usize);
    Grid::check_size(rows, cols)?;
    let min_data_bytes = (rows * cols / 8).saturating_mul(get_stored_bits_per_pixel(bytes));
    if min_data_bytes / MAX_COMPRESSION_RATIO > bytes.len() {
        return Err(ReadError::new(format!(
            "the PNG is incomplete: {} bytes cannot hold {rows}x{cols} pixels",
            bytes.len()
        )));
    }
    decode_grid(decoder, rows, cols).map(Maze::from)
}

/// Returns the size of a pixel in a PNG whose header is valid. The decoder reports only the size after
/// expansion, which is up to 32 times greater.
fn get_stored_bits_per_pixel(bytes: &[u8]) -> usize {
    const BIT_DEPTH_OFFSET: usize = 24;
    const COLOR_TYPE_OFFSET: usize = 25;
    /// Indexed by the color type: gray, unused, RGB, palette, gray with alpha, unused, RGBA.
    const CHANNEL_COUNTS: [usize; 7] = [1, 0, 3, 1, 2, 0, 4];
    usize::from(bytes[BIT_DEPTH_OFFSET]) * CHANNEL_COUNTS[usize::from(bytes[COLOR_TYPE_OFFSET])]
}

/// Decodes an image of `rows` by `cols` pixels whose channels have 8 or 16 bits.
fn decode_grid(decoder: impl ImageDecoder, rows: usize, cols: usize) -> Result<Grid, ReadError> {
    let mut builder = GridBuilder::new(rows, cols)?;
    let color_type = decoder.color_type();
    let samples =
        decoder.total_bytes().try_into().ok().and_then(|len| bytemuck::try_zeroed_vec(len).ok());
    let mut samples: Vec<u8> =
        samples.ok_or_else(|| ReadError::out_of_memory("the decoded image"))?;
    decoder.read_image(&mut samples).map_err(convert_error)?;
    if color_type.bytes_per_pixel() > color_type.channel_count() {
        // Each 16-bit sample is reduced to its high byte, in the first half of the buffer.
        for index in 0..samples.len() / 2 {
            samples[index] =
                u16::from_ne_bytes([samples[2 * index], samples[2 * index + 1]]).to_be_bytes()[0];
        }
    }
    let channel_count = usize::from(color_type.channel_count());
    let (mut classifier, mut free_flags) = (PixelClassifier::default(), vec![false; cols]);
    for (row, pixels) in samples.chunks_exact(cols * channel_count).take(rows).enumerate() {
        for (col, pixel) in pixels.chunks_exact(channel_count).enumerate() {
            free_flags[col] = classifier.classify_pixel(pixel, Cell::new(row, col))?;
        }
        builder.fill_row(row, free_flags.iter().copied());
    }
    classifier.check_walls_visible()?;
    Ok(builder.build())
}

fn convert_error(error: ImageError) -> ReadError {
    ReadError::new(format!("the PNG cannot be read: {error}"))
}

/// Checks that an image has one dark and one light color.
#[derive(Default)]
struct PixelClassifier {
    /// The color and position of the first wall and of the first free cell.
    first_pixels: [Option<(Rgb, Cell)>; 2],
    has_transparent_pixel: bool,
    has_opaque_pixel: bool,
}

impl PixelClassifier {
    /// Returns whether `pixel` (gray or RGB, with optional alpha) is free, on a white background.
    fn classify_pixel(&mut self, pixel: &[u8], cell: Cell) -> Result<bool, ReadError> {
        let (channels, alpha) = pixel.split_at(if pixel.len() < 3 { 1 } else { 3 });
        let alpha = u32::from(alpha.first().copied().unwrap_or(u8::MAX));
        let blend = |channel: u8| u8::MAX - (u32::from(u8::MAX - channel) * alpha / 255) as u8;
        let color: Rgb =
            std::array::from_fn(|index| blend(channels[index.min(channels.len() - 1)]));
        self.has_transparent_pixel |= alpha < MIN_OPAQUE_ALPHA;
        self.has_opaque_pixel |= alpha >= MIN_OPAQUE_ALPHA;

        let is_free = color.iter().all(|&channel| channel >= MIN_FREE_CHANNEL);
        if !is_free && color.iter().any(|&channel| channel > MAX_WALL_CHANNEL) {
            return Err(ReadError::new(format!(
                "the pixel at {cell} ({}) is neither black nor white; draw walls in black on white",
                format_color(color)
            )));
        }
        let (first_color, first_cell) =
            *self.first_pixels[usize::from(is_free)].get_or_insert((color, cell));
        if color.iter().zip(first_color).any(|(a, b)| a.abs_diff(b) > COLOR_TOLERANCE) {
            return Err(ReadError::new(format!(
                "the pixels at {first_cell} ({}) and {cell} ({}) are different {} colors, so only \
                 one may be a wall; draw walls in black on white",
                format_color(first_color),
                format_color(color),
                if is_free { "light" } else { "dark" }
            )));
        }
        Ok(is_free)
    }

    /// Fails on white shapes on a transparent background, which would all be free cells.
    fn check_walls_visible(&self) -> Result<(), ReadError> {
        if self.first_pixels[0].is_none() && self.has_transparent_pixel && self.has_opaque_pixel {
            return Err(ReadError::new(
                "the PNG has white and transparent pixels but no black ones; draw walls in black",
            ));
        }
        Ok(())
    }
}

fn format_color([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

//! Looping GIF files in which each frame replaces a rectangle of the previous frame.

use std::io;

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::indexed_image::{IndexedImage, Palette};
use super::units::{Centiseconds, MIN_FRAME_DELAY, Size};

pub struct GifEncoder(Encoder<Vec<u8>>);

impl GifEncoder {
    /// Fails if `width` or `height` exceeds the format's 16 bits.
    pub fn new((width, height): Size, palette: &Palette) -> io::Result<Self> {
        let (Ok(width), Ok(height)) = (u16::try_from(width), u16::try_from(height)) else {
            return Err(io::Error::other(format!(
                "a GIF has at most 65,535 pixels a side, got {width}x{height}; use SVG"
            )));
        };
        let mut encoder = Encoder::new(Vec::new(), width, height, palette.entries.as_flattened())
            .map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self(encoder))
    }

    /// Appends a frame that shows `image`, with its top left corner at `(x, y)`, for `delay`.
    /// `image` must lie within the size given to [`Self::new`].
    pub fn write_frame(
        &mut self,
        image: &IndexedImage,
        (x, y): (u32, u32),
        delay: Centiseconds,
    ) -> io::Result<()> {
        let (width, height) = image.size();
        let frame = Frame {
            left: x as u16,
            top: y as u16,
            width: width as u16,
            height: height as u16,
            delay: delay.max(MIN_FRAME_DELAY) as u16,
            dispose: DisposalMethod::Keep,
            buffer: image.pixels().into(),
            ..Frame::default()
        };
        self.0.write_frame(&frame).map_err(io::Error::other)
    }

    pub fn into_bytes(self) -> io::Result<Vec<u8>> {
        self.0.into_inner().map_err(io::Error::other)
    }
}

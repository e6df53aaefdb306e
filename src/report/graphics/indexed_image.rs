//! Images with one palette index per pixel, as GIF frames require.

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use super::rasterizer::render_rows;
use super::svg::format_layer;
use super::units::{Rgb, Size, mix_colors};

/// The number of palette entries per color, for antialiased edges. It allows 16 colors.
const TINT_COUNT: u32 = 16;

/// Up to 256 colors: tints from the background, which has index 0, to each foreground color.
pub struct Palette {
    pub entries: Vec<Rgb>,
    /// Memoized results of [`Self::find_nearest_index`].
    nearest_indices: HashMap<Rgb, u8, ahash::RandomState>,
}

impl Palette {
    /// `colors` must have at most 16 elements.
    pub fn new(background: Rgb, colors: &[Rgb]) -> Self {
        let list_tints = |&color| {
            (0..TINT_COUNT).map(move |weight| mix_colors(background, color, weight, TINT_COUNT - 1))
        };
        Self {
            entries: colors.iter().flat_map(list_tints).collect(),
            nearest_indices: HashMap::default(),
        }
    }

    /// Returns the index of the entry nearest to the premultiplied `source` pixel composited over
    /// the entry at `backdrop_index`.
    fn composite_pixel(&mut self, source: [u8; 4], backdrop_index: u8) -> u8 {
        let backdrop = self.entries[usize::from(backdrop_index)];
        let backdrop = mix_colors(backdrop, [0; 3], source[3].into(), u8::MAX.into());
        self.find_nearest_index(std::array::from_fn(|c| source[c].saturating_add(backdrop[c])))
    }

    fn find_nearest_index(&mut self, color: Rgb) -> u8 {
        let compute_squared_distance = |entry: Rgb| -> u32 {
            entry.into_iter().zip(color).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
        };
        *self.nearest_indices.entry(color).or_insert_with(|| {
            let entries = (0..=u8::MAX).zip(&self.entries);
            entries.min_by_key(|&(_, &entry)| compute_squared_distance(entry)).map_or(0, |e| e.0)
        })
    }
}

/// A rectangle of palette indices in row-major order.
pub struct IndexedImage {
    width: u32,
    pixels: Vec<u8>,
}

impl IndexedImage {
    /// Returns an image filled with the background color.
    pub fn new((width, height): Size) -> Self {
        Self { width, pixels: vec![0; width as usize * height as usize] }
    }

    /// Renders each SVG fragment in `bodies` as an image of `size`. They share one SVG document,
    /// which amortizes font loading and glyph outline extraction.
    pub fn render_sprites(
        size: Size,
        bodies: impl Iterator<Item = String>,
        palette: &mut Palette,
    ) -> io::Result<Vec<Self>> {
        let (width, height) = size;
        let translate_body =
            |(index, body)| format!(r#"<g transform="translate(0 {})">{body}</g>"#, index * height);
        let groups = Vec::from_iter((0..).zip(bodies).map(translate_body));
        let sprite_count = groups.len() as u32;
        let mut sheet = Self::new((width, sprite_count * height));
        sheet.draw_svg(&groups.concat(), palette)?;
        Ok((0..sprite_count).map(|i| sheet.copy_rows(i * height..(i + 1) * height)).collect())
    }

    pub fn size(&self) -> Size {
        (self.width, (self.pixels.len() / self.width as usize) as u32)
    }

    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// Draws the SVG fragment `body` over the image. Returns the range of rows that contains every
    /// changed pixel, or `None` if no pixel changed.
    pub fn draw_svg(
        &mut self,
        body: &str,
        palette: &mut Palette,
    ) -> io::Result<Option<Range<u32>>> {
        let size = self.size();
        let mut changed_rows: Option<Range<u32>> = None;
        render_rows(&format_layer(size, body), size, |y, source_row| {
            let row = &mut self.pixels[y * source_row.len()..][..source_row.len()];
            // Runs of equal pixels are long, so the previous result usually applies.
            let (mut previous_input, mut index, mut is_changed) = (None, 0, false);
            for (pixel, &source) in row.iter_mut().zip(source_row).filter(|(_, rgba)| rgba[3] > 0) {
                if previous_input != Some((source, *pixel)) {
                    previous_input = Some((source, *pixel));
                    index = palette.composite_pixel(source, *pixel);
                    is_changed |= index != *pixel;
                }
                *pixel = index;
            }
            if is_changed {
                changed_rows.get_or_insert(y as u32..y as u32).end = y as u32 + 1;
            }
            Ok(())
        })?;
        Ok(changed_rows)
    }

    pub fn copy_rows(&self, rows: Range<u32>) -> Self {
        let [start, end] = [rows.start, rows.end].map(|y| y as usize * self.width as usize);
        Self { width: self.width, pixels: self.pixels[start..end].to_vec() }
    }

    /// Copies `source`, which must fit, with its top left corner at `(x, y)`.
    pub fn paste_image(&mut self, source: &Self, (x, y): (u32, u32)) {
        for (y, row) in (y..).zip(source.pixels.chunks(source.width as usize)) {
            self.pixels[(y * self.width + x) as usize..][..row.len()].copy_from_slice(row);
        }
    }
}

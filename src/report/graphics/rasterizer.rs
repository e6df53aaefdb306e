//! Conversion of SVG documents to pixels and to PNG, with resvg.

use std::io::{self, Write};
use std::sync::{Arc, LazyLock};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};

use super::text_metrics::find_advance_width;
use super::units::Size;

/// The maximum pixel count of a band: the rows that are rendered at once. It limits the RGBA buffer
/// to 16 MiB, whatever the image size.
const MAX_BAND_PIXELS: u32 = 1 << 22;
const PNG_CHUNK_BYTES: usize = 1 << 16;

static EMBEDDED_FONT: LazyLock<FontdbResolver> =
    LazyLock::new(|| FontdbResolver::new(load_embedded_font));

/// The embedded font is loaded first, so it takes precedence over an installed DejaVu Sans.
static EMBEDDED_AND_SYSTEM_FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut database = load_embedded_font();
        database.load_system_fonts();
        database
    })
});

fn load_embedded_font() -> Database {
    let mut database = Database::new();
    database.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())));
    database
}

/// Parses `svg` and shapes its text. System fonts are loaded only if the embedded font lacks one of
/// its characters, so all other output is identical on every machine.
fn parse_svg(svg: &str) -> io::Result<Tree> {
    let is_embedded = |c: char| c.is_ascii() || find_advance_width(c).is_some();
    let font =
        if svg.chars().all(is_embedded) { &*EMBEDDED_FONT } else { &*EMBEDDED_AND_SYSTEM_FONTS };
    let resolvers = Resolvers { font, ..Resolvers::default() };
    Tree::from_str(svg, &Options::default(), &resolvers).map_err(io::Error::other)
}

/// Renders `svg`, which has the given size, from top to bottom. Calls `on_row` with the premultiplied
/// RGBA pixels of each row.
pub fn render_rows(
    svg: &str,
    (width, height): Size,
    mut on_row: impl FnMut(usize, &[[u8; 4]]) -> io::Result<()>,
) -> io::Result<()> {
    let tree = parse_svg(svg)?;
    let band_height = (MAX_BAND_PIXELS / width).max(1);
    for top in (0..height).step_by(band_height as usize) {
        let mut band = Pixmap::new(width, band_height.min(height - top))
            .ok_or_else(|| io::Error::other(format!("invalid image size {width}x{height}")))?;
        resvg::render(&tree, Transform::from_translate(0.0, -(top as f32)), &mut band.as_mut());
        let rows = band.data().as_chunks().0.chunks(width as usize);
        (top as usize..).zip(rows).try_for_each(|(y, row)| on_row(y, row))?;
    }
    Ok(())
}

/// Converts `svg`, which has the given `size` and an opaque background, to an RGB PNG file.
pub fn convert_to_png(svg: &str, size: Size) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.0, size.1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(PNG_CHUNK_BYTES)?;
    let mut rgb_row = Vec::new();
    render_rows(svg, size, |_, row| {
        rgb_row.clear();
        rgb_row.extend(row.iter().map(|&[red, green, blue, _]| [red, green, blue]));
        stream.write_all(rgb_row.as_flattened())
    })?;
    stream.finish()?;
    writer.finish()?;
    Ok(file)
}

//! Text widths in the embedded font, DejaVu Sans, for laying out labels.

use std::sync::LazyLock;

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};

use crate::report::format::{escape_control_characters, truncate_middle};

/// The SVG `font-family`: the embedded font, then fallbacks that are no wider, so labels still fit.
pub const FONT_FAMILY: &str = "DejaVu Sans, Helvetica, Arial, sans-serif";

/// An upper bound on the number of visible characters that fit in one em.
const MAX_CHARACTERS_PER_EM: i32 = 4;

/// The character map, the glyph metrics in font units, and the number of font units per em.
static FONT: LazyLock<(Charmap, GlyphMetrics, f32)> = LazyLock::new(|| {
    let font = FontRef::new(dejavu::sans::regular()).expect("the embedded font is valid");
    let (size, location) = (Size::unscaled(), LocationRef::default());
    let units_per_em = font.metrics(size, location).units_per_em.into();
    (font.charmap(), font.glyph_metrics(size, location), units_per_em)
});

/// Returns the advance width of `character` in ems, or `None` if the embedded font lacks it.
pub fn find_advance_width(character: char) -> Option<f32> {
    let (charmap, glyph_metrics, units_per_em) = &*FONT;
    Some(glyph_metrics.advance_width(charmap.map(character)?)? / units_per_em)
}

/// Returns the width of `text` in pixels at `font_size` pixels per em, without kerning.
///
/// A character that the embedded font lacks counts as one em, the width of a CJK fallback glyph.
pub fn measure_text(text: &str, font_size: i32) -> i32 {
    let advances = text.chars().map(|character| find_advance_width(character).unwrap_or(1.0));
    (advances.sum::<f32>() * font_size as f32).ceil() as i32
}

/// Escapes the control characters of `text` and truncates its middle to fit `max_width` pixels.
pub fn fit_text(text: &str, font_size: i32, max_width: i32) -> String {
    let max_length = (MAX_CHARACTERS_PER_EM * max_width / font_size) as usize;
    let text = escape_control_characters(&truncate_middle(text, max_length)).into_owned();
    let mut candidates = (1..=max_length).rev().map(|length| truncate_middle(&text, length));
    let fitted = candidates.find(|candidate| measure_text(candidate, font_size) <= max_width);
    fitted.unwrap_or_default().into_owned()
}

//! The file formats of animations.

use std::path::Path;

/// An animated image format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// SVG with SMIL animation, which web browsers play.
    Svg,
    /// GIF, which presentation and chat programs also play. Requires the `raster` feature.
    #[cfg(feature = "raster")]
    Gif,
}

impl Format {
    /// Returns the format that the extension of `path` names, ignoring case.
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "svg" => Some(Self::Svg),
            #[cfg(feature = "raster")]
            "gif" => Some(Self::Gif),
            _ => None,
        }
    }
}

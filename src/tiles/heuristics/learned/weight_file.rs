//! The format of `data/ranking.bin`. `scripts/train_ranking` also compiles this file.
//!
//! | bytes | content |
//! |---|---|
//! | 8 | [`MAGIC`] |
//! | 4 | [`FORMAT_VERSION`] |
//! | 4 | the number of weights |
//! | 2 each | the weights, as `i16` |
//!
//! All numbers are little-endian.

const MAGIC: &[u8; 8] = b"TILERANK";
/// Increment this whenever the file layout or the meaning of a feature index changes.
const FORMAT_VERSION: u32 = 1;

/// Returns the header of a file with `weight_count` weights.
pub fn encode_header(weight_count: usize) -> Vec<u8> {
    [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &(weight_count as u32).to_le_bytes()].concat()
}

//! The valid ranges of numeric search parameters.

/// The largest weight of weighted A*.
pub const MAX_WEIGHT: f64 = 1000.0;
/// The largest width of beam search.
pub const MAX_BEAM_WIDTH: usize = 50_000_000;

/// A search parameter outside its valid range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ParameterError {
    /// The weight of weighted A* is out of range or NaN.
    #[error("weight must be from 1 to {MAX_WEIGHT}, got {0}")]
    Weight(f64),
    /// The width of beam search is out of range.
    #[error("width must be from 1 to {MAX_BEAM_WIDTH}, got {0}")]
    Width(usize),
}

/// Fails unless `weight` is from 1 to [`MAX_WEIGHT`].
pub fn validate_weight(weight: f64) -> Result<(), ParameterError> {
    if (1.0..=MAX_WEIGHT).contains(&weight) { Ok(()) } else { Err(ParameterError::Weight(weight)) }
}

/// Fails unless `width` is from 1 to [`MAX_BEAM_WIDTH`].
pub fn validate_width(width: usize) -> Result<(), ParameterError> {
    if (1..=MAX_BEAM_WIDTH).contains(&width) { Ok(()) } else { Err(ParameterError::Width(width)) }
}

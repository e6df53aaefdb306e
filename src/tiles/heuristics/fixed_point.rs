//! The fixed-point scale of fractional heuristic values.

use crate::search::Estimate;

/// The cost of one move in fixed point. Rounding each term down to this precision keeps a heuristic
/// admissible, and keeps it consistent because a move is a whole number of units.
pub(super) const FIXED_POINT_UNIT: Estimate = 1 << 16;

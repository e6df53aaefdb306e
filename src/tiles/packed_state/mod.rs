//! Compact state types for searching. The board's size selects the type once per search.

mod eight_puzzle;
mod packing;

pub(crate) use eight_puzzle::EightPuzzleState;
pub(crate) use packing::{MAX_INLINE_CELLS, PackedState, Transition};

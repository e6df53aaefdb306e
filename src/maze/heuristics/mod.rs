//! Heuristics for the cost from a cell to the target.

pub(super) mod differential;
pub(super) mod distance;
mod kind;

pub use kind::Heuristic;

//! Heuristics for sliding-tile puzzles, each updated incrementally per move.

mod custom;
mod fixed_point;
pub(super) mod learned;
mod linear_conflict;
mod tile_distance;

pub(crate) use custom::CustomHeuristic;
pub(crate) use linear_conflict::LinearConflict;
pub(crate) use tile_distance::{TileDistance, TileDistanceHeuristic, compute_manhattan_distance};

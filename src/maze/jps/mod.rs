//! Jump point search (Harabor and Grastien, 2011), with block-based scanning (Harabor and Grastien,
//! 2014).
//!
//! Among paths of equal cost it follows the canonical one, which moves in a primary direction before
//! a secondary one. Primary directions are diagonal, or vertical on a 4-connected grid. Intermediate
//! jump points are pruned: the secondary scans from a primary scan's cells are made immediately.

mod block_scan;
mod expander;
mod pruning;

pub(super) use expander::{JpsBuffers, JpsExpander, JpsNode};

//! The differential heuristic (Sturtevant, Felner, Barer, Schaeffer and Burch, 2009), which is the
//! landmark heuristic of Goldberg and Harrelson (2005) on an undirected graph.
//!
//! By the triangle inequality, `|d(L, a) - d(L, b)|` is a consistent lower bound on `d(a, b)` for
//! any landmark `L`.

use crate::maze::cell::PackedCell;
use crate::maze::grid::Grid;
use crate::util::huge_page_buffer::HugePageBuffer;

pub(in crate::maze) const LANDMARK_COUNT: usize = 8;

/// A cell's distance from each landmark. It is 0 if the cell is unreachable, and saturates at
/// `u32::MAX`. Both cases preserve consistency.
pub(super) type LandmarkDistances = [u32; LANDMARK_COUNT];

/// The distances of every cell from the landmarks.
pub(in crate::maze) struct Landmarks {
    distances: HugePageBuffer<LandmarkDistances>,
    stride: usize,
}

impl Landmarks {
    pub fn compute_bytes(grid: &Grid) -> u64 {
        ((grid.rows() + 1) * (grid.cols() + 1) * size_of::<LandmarkDistances>()) as u64
    }

    /// Returns a table of zero distances, or `None` if the allocation fails.
    pub fn new(grid: &Grid) -> Option<Self> {
        let stride = grid.cols() + 1;
        Some(Self { distances: HugePageBuffer::zeroed((grid.rows() + 1) * stride)?, stride })
    }

    /// Stores `get_distance` of every cell as its distance from landmark `index`. Returns the cell
    /// that is farthest from the landmarks up to `index`, unless every cell is at distance 0.
    pub fn store_distances(
        &mut self,
        index: usize,
        get_distance: impl Fn(PackedCell) -> u64,
    ) -> Option<PackedCell> {
        let (mut max_distance, mut farthest_cell) = (0, None);
        for (row, row_distances) in self.distances.chunks_exact_mut(self.stride).enumerate() {
            for (col, distances) in row_distances.iter_mut().enumerate() {
                let cell = PackedCell::new(row, col);
                let distance = get_distance(cell).try_into().unwrap_or(u32::MAX);
                let min_distance = distances[..index].iter().fold(distance, |a, &b| a.min(b));
                distances[index] = distance;
                if min_distance > max_distance {
                    (max_distance, farthest_cell) = (min_distance, Some(cell));
                }
            }
        }
        farthest_cell
    }

    #[inline(always)]
    pub(super) fn get_distances(&self, cell: PackedCell) -> &LandmarkDistances {
        &self.distances[cell.row() * self.stride + cell.col()]
    }

    /// Returns a lower bound on the cost from `cell` to the cell that has `target_distances`.
    #[inline(always)]
    pub(super) fn compute_lower_bound(
        &self,
        cell: PackedCell,
        target_distances: &LandmarkDistances,
    ) -> u64 {
        let pairs = self.get_distances(cell).iter().zip(target_distances);
        pairs.fold(0, |bound, (a, b)| a.abs_diff(*b).max(bound)).into()
    }
}

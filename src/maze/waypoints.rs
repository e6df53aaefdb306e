//! A path stored as a subsequence of its cells.

use super::cell::{Cell, PackedCell};
use crate::search::Status;

/// The capacity that holds a short path without reallocation.
const INITIAL_CAPACITY: usize = 64;

/// A path that joins consecutive waypoints by [`PackedCell::step_toward`]. It is never empty.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Waypoints {
    pub cells: Vec<PackedCell>,
    pub allows_diagonals: bool,
}

/// Collects `cells`, and fails with [`Status::MemoryLimit`] if the allocation fails.
pub(super) fn collect_path(
    cells: impl Iterator<Item = PackedCell>,
) -> Result<Vec<PackedCell>, Status> {
    let mut path = Vec::with_capacity(INITIAL_CAPACITY);
    for cell in cells {
        path.try_reserve(1).map_err(|_| Status::MemoryLimit)?;
        path.push(cell);
    }
    Ok(path)
}

impl Waypoints {
    /// Returns the number of straight steps and the number of diagonal steps.
    pub fn count_steps(&self) -> (u64, u64) {
        let segments = self.cells.windows(2).map(|pair| pair[0].compute_axis_distances(pair[1]));
        let (major, minor) =
            segments.fold((0, 0), |sum, segment| (sum.0 + segment.0, sum.1 + segment.1));
        if self.allows_diagonals { (major - minor, minor) } else { (major + minor, 0) }
    }

    /// Iterates over every cell of the path, including both endpoints.
    pub fn iterate_cells(&self) -> impl Iterator<Item = Cell> {
        let mut remaining = &self.cells[1..];
        let get_next_cell = move |cell: &PackedCell| {
            let next = cell.step_toward(*remaining.first()?, self.allows_diagonals);
            remaining = remaining.trim_prefix(&[next]);
            Some(next)
        };
        std::iter::successors(Some(self.cells[0]), get_next_cell).map(PackedCell::to_cell)
    }
}

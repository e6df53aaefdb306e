//! The data that is constant across the queries of a solver.

use std::sync::{Arc, OnceLock};

use crate::maze::bit_grid::BitGrid;
use crate::maze::cell::Cell;
use crate::maze::direction::Connectivity;
use crate::maze::error::MazeError;
use crate::maze::grid::Grid;
use crate::maze::rules::Rules;
use crate::maze::step_costs::StepCosts;
use crate::search::Status;
use crate::search::best_first::node_record::NodeRecord;

/// The maximum number of cells whose node records fit the CPU caches.
const MAX_CACHE_RESIDENT_CELLS: usize = 1 << 20;
/// The number of rows, and of columns, at which a grid is sampled for isolated walls.
const SAMPLES_PER_AXIS: usize = 32;
/// The number of samples that must be isolated walls for obstacles to count as scattered: 2%. An
/// isolated wall is a blocked cell whose four straight neighbors are free.
const MIN_ISOLATED_WALL_COUNT: usize = SAMPLES_PER_AXIS * SAMPLES_PER_AXIS / 50;

#[derive(Clone)]
pub(super) struct SharedGridData {
    pub grid: Grid,
    pub rules: Rules,
    pub costs: StepCosts,
    /// Whether `auto` selects jump point search rather than A*.
    pub prefers_jps: bool,
    transposed_bits: Arc<OnceLock<BitGrid>>,
}

impl SharedGridData {
    pub fn new(grid: &Grid, rules: Rules) -> Result<Self, MazeError> {
        let (costs, cell_count) =
            (StepCosts::from_rules(rules), (grid.rows() * grid.cols()) as u64);
        if costs.increase_resolution().diagonal.saturating_mul(cell_count + 1) > u64::MAX_COST {
            return Err(MazeError::CostTooLarge);
        }
        let prefers_jps = should_use_jps(grid, rules);
        Ok(Self { grid: grid.clone(), rules, costs, prefers_jps, transposed_bits: Arc::default() })
    }

    /// Returns the transposed bitmap, which is built on first use.
    pub fn get_transposed_bits(&self) -> Result<&BitGrid, Status> {
        if let Some(bits) = self.transposed_bits.get() {
            return Ok(bits);
        }
        let bits = self.grid.bits().build_transpose(self.grid.cols()).ok_or(Status::MemoryLimit)?;
        Ok(self.transposed_bits.get_or_init(|| bits))
    }
}

/// Returns whether jump point search is expected to be faster than A*. Scattered obstacles make jumps
/// short, which is slower on a 4-connected grid and on one whose records exceed the caches.
fn should_use_jps(grid: &Grid, rules: Rules) -> bool {
    let is_isolated_wall = |sample: &usize| {
        let row = sample / SAMPLES_PER_AXIS * grid.rows() / SAMPLES_PER_AXIS + 1;
        let col = sample % SAMPLES_PER_AXIS * grid.cols() / SAMPLES_PER_AXIS + 1;
        let neighbors = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)];
        !grid.is_free(Cell::new(row, col))
            && neighbors.into_iter().all(|cell| grid.is_free(cell.into()))
    };
    let has_scattered_obstacles = || {
        (0..SAMPLES_PER_AXIS * SAMPLES_PER_AXIS).filter(is_isolated_wall).count()
            >= MIN_ISOLATED_WALL_COUNT
    };
    let fits_cache = grid.rows() * grid.cols() <= MAX_CACHE_RESIDENT_CELLS;
    rules.jps_connectivity().is_some_and(|connectivity| {
        connectivity != Connectivity::Four && fits_cache || !has_scattered_obstacles()
    })
}

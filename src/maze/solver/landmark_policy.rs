//! Decides when `auto` builds landmarks: once its searches have cost about as much as the build, so
//! that a small number of queries incurs no preprocessing time.

use std::sync::Arc;

use super::algorithm_selection::ResolvedQuery;
use super::dispatch::{GridSearch, SearchBuffers, SearchInputs};
use super::shared_data::SharedGridData;
use crate::maze::cell::PackedCell;
use crate::maze::heuristics::differential::{LANDMARK_COUNT, Landmarks};
use crate::maze::query::Query;
use crate::search::best_first::node_record::NodeRecord;
use crate::search::{Algorithm, Budget, Status};

/// The maximum size of the landmark distances.
const MAX_LANDMARK_BYTES: u64 = 256 << 20;
/// The number of cells that Dijkstra's algorithm expands in the time of one jump point expansion.
const DIJKSTRA_CELLS_PER_EXPANSION: u64 = 4;

#[derive(Clone, Default)]
pub(super) struct LandmarkPolicy {
    landmarks: Option<Arc<Landmarks>>,
    /// Whether the decision to build or not to build is final.
    pub is_decided: bool,
    /// The total number of nodes that `auto` has expanded.
    pub expansion_count: u64,
    /// The `expansion_count` that takes as long as a build. It is computed on first use.
    break_even_expansion_count: Option<u64>,
    /// The expansion count and the start of the largest search. That start is the first landmark, so
    /// that the landmarks are in the connected component where they save the most.
    largest_search: (u64, PackedCell),
}

impl LandmarkPolicy {
    pub fn landmarks(&self) -> Option<&Landmarks> {
        self.landmarks.as_deref()
    }

    /// Records that the search from `start` went from `previous_count` expansions to `count`.
    pub fn record_expansions(&mut self, start: PackedCell, previous_count: u64, count: u64) {
        self.expansion_count += count - previous_count;
        if count > self.largest_search.0 {
            self.largest_search = (count, start);
        }
    }

    /// Builds the landmarks if the searches so far amortize them. Returns whether a build ran.
    pub fn build_landmarks_if_amortized(
        &mut self,
        shared: &SharedGridData,
        buffers: &mut Option<SearchBuffers>,
        budget: &Budget,
    ) -> bool {
        // A query's time limit is not spent on preprocessing for later queries.
        if self.is_decided || self.expansion_count == 0 || budget.get_remaining_time().is_some() {
            return false;
        }
        let compute_break_even_count = || {
            shared.grid.count_free_cells() * LANDMARK_COUNT as u64 / DIJKSTRA_CELLS_PER_EXPANSION
        };
        if self.expansion_count
            < *self.break_even_expansion_count.get_or_insert_with(compute_break_even_count)
        {
            return false;
        }
        self.is_decided = true;
        let bytes = Landmarks::compute_bytes(&shared.grid);
        if bytes > MAX_LANDMARK_BYTES || budget.check_memory(bytes).is_err() {
            return false;
        }
        let landmarks =
            build_landmarks(self.largest_search.1, SearchInputs::new(shared, budget), buffers);
        self.landmarks = landmarks.ok().map(Arc::new);
        true
    }
}

/// Runs Dijkstra's algorithm from `landmark`, then repeatedly from the cell that is farthest from
/// all earlier landmarks.
fn build_landmarks(
    mut landmark: PackedCell,
    inputs: SearchInputs,
    buffers: &mut Option<SearchBuffers>,
) -> Result<Landmarks, Status> {
    let mut landmarks = Landmarks::new(&inputs.shared.grid).ok_or(Status::MemoryLimit)?;
    let buffers = SearchBuffers::get_or_allocate(buffers, inputs.shared)?;
    for index in 0..LANDMARK_COUNT {
        let query =
            Query::new(landmark.to_cell(), landmark.to_cell()).with_algorithm(Algorithm::Dijkstra);
        let query = ResolvedQuery {
            target: PackedCell::NO_TARGET,
            ..ResolvedQuery::new(inputs.shared, query)
        };
        if let Err(status) =
            GridSearch::start(query, inputs, buffers).advance(inputs, buffers, u64::MAX)
            && status != Status::Unsolvable
        {
            return Err(status);
        }
        let get_distance = |cell| buffers.node_table.find_record(cell).map_or(0, NodeRecord::g);
        landmark = landmarks.store_distances(index, get_distance).unwrap_or(landmark);
    }
    Ok(landmarks)
}

//! An observer that records a search per block, so its memory is bounded for any maze size.

use std::sync::{Mutex, MutexGuard};

use super::downsampled_grid::DownsampledGrid;
use crate::maze::{Cell, Grid};
use crate::search::{NodeEvent, NodeStatus, Observer, ObserverResult};

pub(super) struct Recording {
    /// For each block, `Closed` if one of its cells was expanded, else `Open` if one was reached.
    pub statuses: Vec<Option<NodeStatus>>,
    /// For each block, the 1-based number of its first expansion, if the order was recorded.
    pub first_expansions: Vec<Option<u64>>,
    /// The number of expansions, or 0 if the order was not recorded.
    pub expansion_count: u64,
}

/// Records one search for a [`MazePicture`](super::MazePicture).
pub struct Recorder {
    blocks: DownsampledGrid,
    records_order: bool,
    recording: Mutex<Recording>,
}

impl Recorder {
    /// Returns a recorder for a search of `grid`. With `records_order`, it also records the
    /// expansion order, which an animation requires and which slows the search.
    pub fn new(grid: &Grid, records_order: bool) -> Self {
        let blocks = DownsampledGrid::new(grid);
        let recording = Recording {
            statuses: vec![None; blocks.block_count()],
            first_expansions: vec![None; blocks.block_count()],
            expansion_count: 0,
        };
        Self { blocks, records_order, recording: recording.into() }
    }

    pub(super) fn into_recording(self) -> Recording {
        self.recording.into_inner().expect("no callback panicked")
    }

    fn lock_recording(&self) -> MutexGuard<'_, Recording> {
        self.recording.lock().expect("no callback panicked")
    }
}

impl Observer<Cell> for Recorder {
    fn is_tracing_enabled(&self) -> bool {
        self.records_order
    }

    fn on_expansion(&self, node: &NodeEvent<Cell>) -> ObserverResult {
        let Recording { first_expansions, expansion_count, .. } = &mut *self.lock_recording();
        *expansion_count += 1;
        let index = self.blocks.compute_block_index(*node.state);
        first_expansions[index].get_or_insert(*expansion_count);
        Ok(())
    }

    fn on_reached_states(&self, cells: &mut dyn Iterator<Item = (Cell, NodeStatus)>) {
        let mut recording = self.lock_recording();
        for (cell, status) in cells {
            let block_status = &mut recording.statuses[self.blocks.compute_block_index(cell)];
            if *block_status != Some(NodeStatus::Closed) {
                *block_status = Some(status);
            }
        }
    }
}

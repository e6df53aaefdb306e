//! Selection of the nodes that a beam keeps, and the history from which its path is reconstructed.

use crate::search::edge::Edge;
use crate::search::{Action, Estimate};

/// The number of histogram bins into which the range of scores is divided.
const BIN_COUNT: usize = 256;
/// The number of levels between two garbage collections of a [`BeamHistory`].
const COLLECTION_INTERVAL: usize = 16;
/// A history of fewer entries is not garbage collected.
const MIN_COLLECTED_ENTRY_COUNT: usize = 1 << 16;
/// The approximate memory of a level's vector, without its entries.
const LEVEL_OVERHEAD_BYTES: usize = 48;

/// A node that the beam keeps.
#[derive(Clone, Copy, Default)]
pub(super) struct BeamEntry {
    /// Its index among all nodes generated at its depth.
    pub index: u32,
    pub edge: Edge,
}

/// Returns the `width` entries of least score, in their original order. Scores in the same
/// histogram bin count as equal.
pub(super) fn select_best_entries(
    candidates: &[(Estimate, BeamEntry)],
    width: usize,
) -> Vec<BeamEntry> {
    if candidates.len() <= width {
        return candidates.iter().map(|&(_, entry)| entry).collect();
    }
    let (min_score, max_score) = (candidates.iter())
        .fold((Estimate::MAX, 0), |(min, max), &(score, _)| (min.min(score), max.max(score)));
    let shift = (max_score - min_score).max(1).ilog2().saturating_sub(BIN_COUNT.ilog2() - 1);
    let get_bin = |score: Estimate| ((score - min_score) >> shift) as usize % BIN_COUNT;
    let mut histogram = [0; BIN_COUNT];
    candidates.iter().for_each(|&(score, _)| histogram[get_bin(score)] += 1);
    let (mut last_bin, mut last_bin_quota) = (0, width);
    while histogram[last_bin] < last_bin_quota {
        last_bin_quota -= histogram[last_bin];
        last_bin += 1;
    }
    let (mut selected, mut selected_count) = (vec![BeamEntry::default(); width + 1], 0);
    for &(score, entry) in candidates {
        let is_selected_tie = (get_bin(score) == last_bin) & (last_bin_quota > 0);
        last_bin_quota -= usize::from(is_selected_tie);
        selected[selected_count] = entry;
        selected_count += usize::from(is_selected_tie | (get_bin(score) < last_bin));
    }
    selected.truncate(selected_count);
    selected
}

/// The entries that the beam kept at each depth.
pub(super) struct BeamHistory {
    levels: Vec<Vec<BeamEntry>>,
    entry_count: usize,
}

impl BeamHistory {
    /// Creates a history that holds only the start.
    pub fn new() -> Self {
        Self { levels: vec![vec![BeamEntry::default()]], entry_count: 1 }
    }

    /// The depth of the last level.
    pub fn depth(&self) -> u32 {
        self.levels.len() as u32 - 1
    }

    pub fn last_level(&self) -> &[BeamEntry] {
        &self.levels[self.levels.len() - 1]
    }

    /// The approximate memory held.
    pub fn bytes(&self) -> usize {
        self.entry_count * size_of::<BeamEntry>() + self.levels.len() * LEVEL_OVERHEAD_BYTES
    }

    pub fn push_level(&mut self, level: Vec<BeamEntry>) {
        self.entry_count += level.len();
        self.levels.push(level);
        if self.levels.len().is_multiple_of(COLLECTION_INTERVAL)
            && self.entry_count > MIN_COLLECTED_ENTRY_COUNT
        {
            self.collect_garbage();
        }
    }

    /// Returns the actions from the start to the successor of the last level along `edge`.
    pub fn reconstruct_path(&self, mut edge: Edge) -> Vec<Action> {
        let mut path = Vec::new();
        for level in self.levels.iter().rev() {
            path.push(edge.action());
            edge =
                level[level.partition_point(|entry| (entry.index as usize) < edge.parent())].edge;
        }
        path.reverse();
        path
    }

    /// Removes the entries that have no descendant in the last level.
    fn collect_garbage(&mut self) {
        let level_count = self.levels.len();
        for depth in (1..level_count).rev() {
            let (upper_levels, lower_levels) = self.levels.split_at_mut(depth);
            let (parents, children) = (&mut upper_levels[depth - 1], &lower_levels[0]);
            let (mut child_index, mut live_count) = (0, 0);
            // Children are sorted by parent, so one merge pass finds the parents that have any.
            for parent_index in 0..parents.len() {
                let (parent, first_child_index) = (parents[parent_index], child_index);
                while children
                    .get(child_index)
                    .is_some_and(|child| child.edge.parent() == parent.index as usize)
                {
                    child_index += 1;
                }
                parents[live_count] = parent;
                live_count += usize::from(child_index > first_child_index);
            }
            // The previous collection left the levels above this one without garbage.
            if live_count == parents.len() && depth + COLLECTION_INTERVAL < level_count {
                break;
            }
            self.entry_count -= parents.len() - live_count;
            parents.truncate(live_count);
            parents.shrink_to_fit();
        }
    }
}

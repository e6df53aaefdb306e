//! A weighted sample of the tree of one IDA* iteration, by stratified sampling (Chen, 1992).

use super::catalog::{BoardState, CatalogHeuristic, Memo, get_move_index};
use crate::search::tree::{Node, TreeExpander};
use crate::search::{Domain, Search, Status};
use crate::tiles::domain::TileDomain;
use crate::tiles::move_pruning;
use crate::util::rng::SeededRng;

/// The approximate factor by which a subtree grows when its root has 2 more moves of slack.
const SLACK_GROWTH_FACTOR: f64 = 7.0;

/// A sampled node.
#[derive(Clone, Copy)]
struct SampledNode {
    parent_index: u32,
    /// The result of [`get_move_index`] for the move from the parent.
    move_index: u8,
    /// The number of nodes of the tree that it represents.
    weight: f64,
}

pub(super) struct TreeSample {
    /// The root, then each node after its parent.
    nodes: Vec<SampledNode>,
}

impl TreeSample {
    /// Samples about `width` nodes of each depth of the tree below `start` within `threshold`.
    pub fn new(
        search: &Search<TileDomain<BoardState>, CatalogHeuristic>,
        start: &BoardState,
        threshold: u32,
        width: usize,
        rng: &mut SeededRng,
    ) -> Result<Self, Status> {
        let (fsm, mut expander) = (move_pruning::select_fsm(u64::MAX), TreeExpander::new());
        let mut root = Node::<BoardState, Memo>::new_root(search.heuristic, start);
        root.reset_path::<TileDomain<BoardState>>(fsm);
        let mut nodes = vec![SampledNode { parent_index: 0, move_index: 0, weight: 1.0 }];
        let (mut level, mut successors) = (vec![root], Vec::new());
        for depth in 0..threshold {
            search.budget.check_time()?;
            successors.clear();
            expander.expand_level((search, fsm), (&level, depth), threshold, &mut successors);
            // A node is kept with a probability proportional to the size of the subtrees it represents.
            let level_start = nodes.len() - level.len();
            let get_importance = |node: &Node<BoardState, Memo>, nodes: &[SampledNode]| {
                let slack = u64::from(threshold - depth - 1) - node.h;
                nodes[level_start + node.edge.parent()].weight
                    * SLACK_GROWTH_FACTOR.powi(slack as i32 / 2)
            };
            let total_importance: f64 =
                successors.iter().map(|node| get_importance(node, &nodes)).sum();
            let mut accumulator = rng.sample_fraction();
            successors.retain(|node| {
                let probability =
                    (width as f64 * get_importance(node, &nodes) / total_importance).min(1.0);
                accumulator += probability;
                let is_kept = accumulator >= 1.0;
                if is_kept {
                    accumulator -= 1.0;
                    let (parent_index, action) =
                        (level_start + node.edge.parent(), node.edge.action());
                    let tile = search.domain.step(&level[node.edge.parent()].state, action).tile;
                    nodes.push(SampledNode {
                        parent_index: parent_index as u32,
                        move_index: get_move_index(tile, action) as u8,
                        weight: nodes[parent_index].weight / probability,
                    });
                }
                is_kept
            });
            std::mem::swap(&mut level, &mut successors);
        }
        Ok(Self { nodes })
    }

    /// Returns an unbiased estimate of the number of nodes in the tree.
    pub fn estimate_size(&self) -> f64 {
        self.nodes.iter().map(|node| node.weight).sum()
    }

    /// Draws about `count` nodes uniformly from the tree. Returns their paths as move indices, sorted.
    pub fn draw_paths(&self, count: usize, rng: &mut SeededRng) -> Vec<Vec<u8>> {
        let interval = self.estimate_size() / count as f64;
        let (mut accumulator, mut paths) = (rng.sample_fraction() * interval, Vec::new());
        for (index, node) in self.nodes.iter().enumerate() {
            accumulator += node.weight;
            while accumulator >= interval {
                accumulator -= interval;
                paths.push(self.reconstruct_path(index));
            }
        }
        paths.sort_unstable();
        paths
    }

    fn reconstruct_path(&self, mut index: usize) -> Vec<u8> {
        let mut path = Vec::new();
        while index > 0 {
            path.push(self.nodes[index].move_index);
            index = self.nodes[index].parent_index as usize;
        }
        path.reverse();
        path
    }
}

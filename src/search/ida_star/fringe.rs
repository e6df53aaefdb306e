//! Iterations that resume where the last one stopped, as in fringe search (Björnsson, Enzenberger,
//! Holte and Schaeffer, 2005). It requires unit costs.
//!
//! The tree stays in memory, with the edges whose successors exceeded the threshold. The next
//! iteration tries those edges deepest first, so no node is expanded twice and the last iteration is
//! usually short.

use std::ops::Range;

use crate::search::budget::LimitPoller;
use crate::search::edge::{Edge, EdgeBuffer};
use crate::search::heuristic::evaluate_child;
use crate::search::tree::{BatchEvaluator, NodeOf, PruningFsm};
use crate::search::{Action, Domain, FrontierNode, Heuristic, Search, Stats, Status, StepResult};

/// The number of edges that are evaluated together, so that their cache misses overlap.
const BATCH_SIZE: usize = 32;
/// The batch size while the maximum depth keeps increasing, which suggests that a goal is near.
const DESCENT_BATCH_SIZE: usize = 8;

pub(super) struct FringeSearch<D: Domain, H: Heuristic<D>> {
    pub stats: Stats,
    fsm: &'static PruningFsm,
    max_bytes: u64,
    /// All nodes so far, each after its parent.
    nodes: Vec<NodeOf<D, H>>,
    depths: Vec<u32>,
    /// The stack of the edges to evaluate in this iteration.
    current_edges: Vec<Edge>,
    /// The edges whose successors exceeded the threshold.
    deferred_edges: Vec<Edge>,
    batch_size: usize,
    /// A batch's successors, before they move to `nodes`.
    successors: Vec<NodeOf<D, H>>,
    edge_buffer: EdgeBuffer,
    evaluator: BatchEvaluator<H::Probe>,
    poller: LimitPoller,
}

impl<D: Domain, H: Heuristic<D>> FringeSearch<D, H> {
    pub fn new(mut root: NodeOf<D, H>, fsm: &'static PruningFsm, max_bytes: u64) -> Self {
        root.reset_path::<D>(fsm);
        // Unwritten capacity takes no physical memory, whereas growing would copy the tree.
        let mut nodes = Vec::with_capacity(max_bytes as usize / size_of::<NodeOf<D, H>>());
        nodes.push(root);
        Self {
            stats: Stats { enqueued: 1, ..Stats::default() },
            fsm,
            max_bytes,
            nodes,
            depths: vec![0],
            current_edges: Vec::new(),
            deferred_edges: Vec::new(),
            batch_size: BATCH_SIZE,
            successors: Vec::new(),
            edge_buffer: EdgeBuffer::new(),
            evaluator: BatchEvaluator::new(),
            poller: LimitPoller::default(),
        }
    }

    /// Returns whether an iteration has begun and not finished.
    pub fn is_in_iteration(&self) -> bool {
        !self.current_edges.is_empty()
    }

    /// Extends the tree to `threshold`, which is a lower bound, and returns a path of that length if
    /// there is one. Returns `None` at the end of the iteration or after `pause_at` expansions in all.
    /// [`Status::MemoryLimit`] means that the tree is full.
    pub fn run(&mut self, search: &Search<D, H>, threshold: u32, pause_at: u64) -> StepResult {
        if !self.is_in_iteration() {
            self.begin_iteration(search);
        }
        while self.is_in_iteration() && self.stats.expanded < pause_at {
            self.check_memory(search)?;
            self.poller.check(search.budget, self.stats.expanded, threshold.into())?;
            let new_nodes = self.evaluate_batch(search, threshold);
            let is_goal = |&index: &usize| search.domain.is_goal(&self.nodes[index].state);
            if let Some(goal_index) = new_nodes.clone().find(is_goal) {
                return Ok(Some(self.reconstruct_path(goal_index)));
            }
            // In IDA*, `max_queue` is the number of states on the deepest path.
            let previous_max_depth = self.stats.max_queue;
            self.expand(search, new_nodes);
            let is_descending = self.stats.max_queue > previous_max_depth;
            self.batch_size = if is_descending { DESCENT_BATCH_SIZE } else { BATCH_SIZE };
        }
        Ok(None)
    }

    /// Returns the successors along the edges that have yet to enter the tree.
    pub fn iterate_frontier(
        &self,
        search: &Search<D, H>,
    ) -> impl Iterator<Item = FrontierNode<D::State>> {
        let Search { domain, heuristic, .. } = *search;
        self.current_edges.iter().rev().chain(&self.deferred_edges).map(move |edge| {
            let parent = &self.nodes[edge.parent()];
            let step = domain.step(&parent.state, edge.action());
            let (h, _) =
                evaluate_child(domain, heuristic, (&parent.state, parent.h, &parent.memo), step);
            let (g, h) = ((self.depths[edge.parent()] + 1).into(), search.convert_to_cost(h));
            FrontierNode { state: domain.apply(&parent.state, step), g, h }
        })
    }

    /// Moves the deferred edges to the stack, by a counting sort that puts the deepest on top.
    fn begin_iteration(&mut self, search: &Search<D, H>) {
        self.batch_size = BATCH_SIZE;
        if self.stats.expanded == 0 {
            return self.expand(search, 0..1);
        }
        self.current_edges.resize(self.deferred_edges.len(), Edge::default());
        let (depths, stack) = (&self.depths[..], &mut self.current_edges[..]);
        let mut offsets = vec![0_u32; self.stats.max_queue as usize + 1];
        self.deferred_edges
            .iter()
            .for_each(|edge| offsets[depths[edge.parent()] as usize + 1] += 1);
        (1..offsets.len()).for_each(|depth| offsets[depth] += offsets[depth - 1]);
        for edge in self.deferred_edges.drain(..) {
            let offset = &mut offsets[depths[edge.parent()] as usize];
            stack[*offset as usize] = edge;
            *offset += 1;
        }
    }

    /// Fails unless another batch fits in memory.
    fn check_memory(&mut self, search: &Search<D, H>) -> Result<(), Status> {
        let node_bytes = size_of::<NodeOf<D, H>>() + size_of::<u32>() + search.domain.heap_bytes();
        let edge_capacity = 2 * (self.current_edges.len() + self.deferred_edges.len());
        let bytes = ((self.nodes.len() + BATCH_SIZE) * node_bytes
            + edge_capacity * size_of::<Edge>()) as u64;
        if bytes > self.max_bytes {
            return Err(Status::MemoryLimit);
        }
        search.budget.check_memory(bytes)?;
        self.stats.peak_bytes = self.stats.peak_bytes.max(bytes);
        Ok(())
    }

    /// Evaluates the edges on top of the stack, and returns the indices of the nodes that they add.
    fn evaluate_batch(&mut self, search: &Search<D, H>, threshold: u32) -> Range<usize> {
        let Self { nodes, depths, current_edges, deferred_edges, evaluator, successors, .. } = self;
        let remaining_count = current_edges.len().saturating_sub(self.batch_size);
        let edges = &current_edges[remaining_count..];

        let mut rejected_edges = [Edge::default(); BATCH_SIZE];
        // These stay in registers when they are moved into the closure.
        let (parent_depths, rejected, mut rejected_count) = (&depths[..], &mut rejected_edges, 0);
        let evaluated = evaluator.evaluate_successors(search, nodes, edges, move |index, h| {
            let is_accepted =
                h < search.compute_cutoff(parent_depths[edges[index].parent()], threshold);
            rejected[rejected_count % BATCH_SIZE] = edges[index];
            rejected_count += usize::from(!is_accepted);
            is_accepted
        });
        deferred_edges.extend_from_slice(&rejected_edges[..edges.len() - evaluated.accepted.len()]);

        let first_index = nodes.len();
        search.append_successors(nodes, edges, evaluated, self.fsm, successors);
        for successor in &*successors {
            depths.push(depths[successor.edge.parent()] + 1);
        }
        nodes.append(successors);
        self.stats.generated += edges.len() as u64;
        self.stats.enqueued += evaluated.accepted.len() as u64;
        current_edges.truncate(remaining_count);
        first_index..nodes.len()
    }

    /// Pushes the edges from the nodes in `batch` onto the stack.
    fn expand(&mut self, search: &Search<D, H>, batch: Range<usize>) {
        let Self { nodes, depths, stats, edge_buffer, .. } = self;
        stats.expanded += batch.len() as u64;
        let path_node_count = depths[batch.clone()].iter().max().map_or(0, |&depth| depth + 1);
        stats.max_queue = stats.max_queue.max(path_node_count.into());
        let edges = search.collect_edges(nodes, batch, |index| depths[index], edge_buffer);
        self.current_edges.extend_from_slice(edges);
    }

    fn reconstruct_path(&self, mut index: usize) -> Vec<Action> {
        let mut path = vec![0; self.depths[index] as usize];
        for action in path.iter_mut().rev() {
            let edge = self.nodes[index].edge;
            (*action, index) = (edge.action(), edge.parent());
        }
        path
    }
}

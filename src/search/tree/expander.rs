//! Expansion of a batch of tree nodes under a cost threshold.

use super::batch_evaluator::{BatchEvaluator, EvaluatedBatch};
use super::fsm_pruning::PruningFsm;
use super::node::NodeOf;
use crate::search::context::TracedNode;
use crate::search::domain::get_successor_mask;
use crate::search::edge::{Edge, EdgeBuffer, MAX_BATCH_SIZE};
use crate::search::{Domain, Estimate, Heuristic, Search, Stats};

/// The buffers and node counts of one thread. `P` is [`Heuristic::Probe`].
pub(crate) struct TreeExpander<P> {
    pub stats: Stats,
    /// With general costs: the least `g + h`, rounded up, that has exceeded a threshold.
    pub min_pruned_cost: u64,
    edges: EdgeBuffer,
    evaluator: BatchEvaluator<P>,
}

impl<P: Copy + Default> TreeExpander<P> {
    pub fn new() -> Self {
        let (edges, evaluator) = (EdgeBuffer::new(), BatchEvaluator::new());
        Self { stats: Stats::default(), min_pruned_cost: u64::MAX, edges, evaluator }
    }

    /// Calls [`expand`](Self::expand) on all of `level`.
    pub fn expand_level<D: Domain, H: Heuristic<D, Probe = P>>(
        &mut self,
        inputs: (&Search<D, H>, &PruningFsm),
        (level, depth): (&[NodeOf<D, H>], u32),
        threshold: u32,
        successors: &mut Vec<NodeOf<D, H>>,
    ) {
        for first_index in (0..level.len()).step_by(MAX_BATCH_SIZE) {
            let batch = first_index..level.len().min(first_index + MAX_BATCH_SIZE);
            self.expand(inputs, (level, depth), batch, threshold, successors);
        }
    }

    /// Expands the nodes of `level` whose indices are in `batch`, and appends to `successors` those
    /// whose `g + h` is at most `threshold`. `depth` is that of `level`, and `batch` has at most
    /// `MAX_BATCH_SIZE` indices.
    #[inline(never)]
    pub fn expand<D: Domain, H: Heuristic<D, Probe = P>>(
        &mut self,
        (search, fsm): (&Search<D, H>, &PruningFsm),
        (level, depth): (&[NodeOf<D, H>], u32),
        batch: impl ExactSizeIterator<Item = usize> + Clone,
        threshold: u32,
        successors: &mut Vec<NodeOf<D, H>>,
    ) {
        self.stats.expanded += batch.len() as u64;
        let edges = search.collect_edges(level, batch, |_| depth, &mut self.edges);
        let cutoff = search.compute_cutoff(depth, threshold);
        let min_pruned_cost = &mut self.min_pruned_cost;
        let evaluated =
            self.evaluator.evaluate_successors(search, level, edges, move |index, h| {
                if D::COST_MODEL.is_unit() {
                    return h < cutoff;
                }
                let (parent, action) = (&level[edges[index].parent()], edges[index].action());
                let step_cost = search.domain.cost(search.domain.step(&parent.state, action));
                let g = u64::from(parent.get_cost::<D>(depth)) + u64::from(step_cost);
                let f = g.saturating_add(h.div_ceil(search.heuristic.unit()));
                if f > threshold.into() {
                    *min_pruned_cost = f.min(*min_pruned_cost);
                }
                f <= threshold.into()
            });
        search.append_successors(level, edges, evaluated, fsm, successors);
        self.stats.generated += edges.len() as u64;
        self.stats.enqueued += evaluated.accepted.len() as u64;
    }
}

impl<D: Domain, H: Heuristic<D>> Search<'_, D, H> {
    /// With unit costs: returns the least heuristic value at which a successor of a node at `depth`
    /// exceeds `threshold`.
    #[inline(always)]
    pub(in crate::search) fn compute_cutoff(&self, depth: u32, threshold: u32) -> Estimate {
        let remaining_cost = threshold.checked_sub(depth + 1);
        remaining_cost.map_or(0, |cost| u64::from(cost) * self.heuristic.unit() + 1)
    }

    /// Returns the unpruned edges from the `nodes` whose indices are in `batch`, and traces their
    /// expansion. `get_depth` maps an index to a depth.
    #[inline(always)]
    pub(in crate::search) fn collect_edges<'a>(
        &self,
        nodes: &[NodeOf<D, H>],
        batch: impl Iterator<Item = usize> + Clone,
        get_depth: impl Fn(usize) -> u32,
        edges: &'a mut EdgeBuffer,
    ) -> &'a [Edge] {
        let get_parent_action =
            |index: usize| (get_depth(index) > 0).then(|| nodes[index].edge.action());
        let get_actions = |index: usize| {
            let allowed_actions = match D::COST_MODEL.is_unit() {
                true => nodes[index].fsm_state().allowed_actions(),
                false => get_successor_mask::<D>(get_parent_action(index)),
            };
            self.domain.actions(&nodes[index].state) & allowed_actions
        };
        if let Some(observer) = self.trace {
            std::hint::cold_path();
            for index in batch.clone() {
                let node = &nodes[index];
                let traced_node = TracedNode {
                    state: &node.state,
                    memo: &node.memo,
                    g: node.get_cost::<D>(get_depth(index)).into(),
                    h: node.h,
                    parent_action: get_parent_action(index),
                    actions: get_actions(index),
                };
                self.trace_expansion(observer, traced_node);
            }
        }
        let mut edge_count = 0;
        for index in batch {
            edge_count = edges.append(edge_count, index, get_actions(index), D::ACTIONS);
        }
        edges.get_prefix(edge_count)
    }

    /// Constructs the accepted successors of `parents` along `edges`, and appends them to `successors`.
    #[inline(always)]
    pub(in crate::search) fn append_successors(
        &self,
        parents: &[NodeOf<D, H>],
        edges: &[Edge],
        EvaluatedBatch { accepted, probes }: EvaluatedBatch<H::Probe>,
        fsm: &PruningFsm,
        successors: &mut Vec<NodeOf<D, H>>,
    ) {
        let Self { domain, heuristic, .. } = *self;
        // Copying all parents and then updating the copies is faster than constructing each node.
        let first_index = successors.len();
        successors
            .extend(accepted.iter().map(|&(index, _)| parents[edges[index].parent()].clone()));
        for (node, &(index, h)) in successors[first_index..].iter_mut().zip(accepted) {
            let edge = edges[index];
            let parent = &parents[edge.parent()].state;
            let step = domain.step(parent, edge.action());
            node.state = domain.apply(parent, step);
            heuristic.update_memo(&mut node.memo, &probes[index]);
            let path_summary = match D::COST_MODEL.is_unit() {
                true => fsm.get_next_state(node.fsm_state(), edge.action()).0,
                false => node.path_summary + domain.cost(step),
            };
            (node.h, node.edge, node.path_summary) = (h, edge, path_summary);
        }
    }
}

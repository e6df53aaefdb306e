//! Pipelined heuristic evaluation of a batch of successors.
//!
//! No stage has an unpredictable branch, and each table read is prefetched one stage ahead.

use super::node::{Node, NodeOf};
use crate::search::edge::{Edge, MAX_BATCH_EDGES};
use crate::search::heuristic::probe_child;
use crate::search::{Domain, Estimate, Heuristic, Search};

/// The index of a successor among the batch's edges, and its heuristic value.
type AcceptedSuccessor = (usize, Estimate);

/// The buffers of the evaluation stages. `P` is [`Heuristic::Probe`].
pub(in crate::search) struct BatchEvaluator<P> {
    probes: Vec<P>,
    accepted: Box<[AcceptedSuccessor; MAX_BATCH_EDGES]>,
}

/// The result of [`BatchEvaluator::evaluate_successors`].
#[derive(Clone, Copy)]
pub(in crate::search) struct EvaluatedBatch<'a, P> {
    pub accepted: &'a [AcceptedSuccessor],
    /// The probe of every successor, accepted or not.
    pub probes: &'a [P],
}

impl<P: Copy + Default> BatchEvaluator<P> {
    pub fn new() -> Self {
        Self { probes: Vec::new(), accepted: bytemuck::zeroed_box() }
    }

    /// Evaluates the successor of `parents` along each of `edges`. `is_accepted` receives the index
    /// and the heuristic value of each.
    #[inline(always)]
    pub fn evaluate_successors<D: Domain, H: Heuristic<D, Probe = P>>(
        &mut self,
        search: &Search<D, H>,
        parents: &[NodeOf<D, H>],
        edges: &[Edge],
        is_accepted: impl FnMut(usize, Estimate) -> bool,
    ) -> EvaluatedBatch<'_, P> {
        if self.probes.len() < edges.len() {
            self.probes.resize(edges.len(), P::default());
        }
        let probes = &mut self.probes[..edges.len()];
        run_probe_stage(search.domain, search.heuristic, parents, edges, probes);
        run_prefetch_stage(search.heuristic, probes);
        let accepted =
            run_estimate_stage(search.heuristic, is_accepted, probes, &mut self.accepted);
        EvaluatedBatch { accepted, probes }
    }
}

// The stages are not inlined, so that each has all registers and `noalias` on its slices.

#[inline(never)]
fn run_probe_stage<D: Domain, H: Heuristic<D>>(
    domain: &D,
    heuristic: &H,
    parents: &[NodeOf<D, H>],
    edges: &[Edge],
    probes: &mut [H::Probe],
) {
    for (probe, edge) in probes.iter_mut().zip(edges) {
        let Node { state, h, memo, .. } = &parents[edge.parent()];
        let step = domain.step(state, edge.action());
        *probe = probe_child(domain, heuristic, (state, *h, memo), step);
    }
}

#[inline(never)]
fn run_prefetch_stage<D: Domain, H: Heuristic<D>>(heuristic: &H, probes: &mut [H::Probe]) {
    probes.iter_mut().for_each(|probe| heuristic.prefetch_entries(probe));
}

#[inline(never)]
fn run_estimate_stage<'a, D: Domain, H: Heuristic<D>>(
    heuristic: &H,
    mut is_accepted: impl FnMut(usize, Estimate) -> bool,
    probes: &mut [H::Probe],
    accepted: &'a mut [AcceptedSuccessor; MAX_BATCH_EDGES],
) -> &'a [AcceptedSuccessor] {
    let mut accepted_count = 0;
    for (index, probe) in probes.iter_mut().enumerate() {
        let h = heuristic.estimate(probe);
        accepted[accepted_count % MAX_BATCH_EDGES] = (index, h);
        accepted_count += usize::from(is_accepted(index, h));
    }
    &accepted[..accepted_count]
}

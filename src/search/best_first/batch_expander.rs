//! Successor generation for best-first search of any [`Domain`]. A batch is processed in stages, so
//! that each memory read is prefetched one stage before it is needed.

use super::a_star::SuccessorGenerator;
use super::node_record::{EdgeRelaxer, ExpansionCounts, NO_ACTION, NodeRecord};
use crate::search::closed_list::ClosedList;
use crate::search::context::TracedNode;
use crate::search::domain::get_successor_mask;
use crate::search::edge::{Edge, EdgeBuffer, MAX_BATCH_EDGES, MAX_BATCH_SIZE};
use crate::search::frontier::{Frontier, FrontierEntry};
use crate::search::heuristic::probe_child;
use crate::search::{Action, Budget, Domain, Heuristic, Search, Status};

struct Successor<S, P> {
    state: S,
    probe: P,
    g: u32,
    edge: Edge,
    /// The result of [`ClosedList::locate`].
    location: usize,
}

/// Scratch memory that is reused by every batch.
pub(super) struct BatchBuffers<S, P> {
    /// For each parent action: the mask of the actions that do not undo it.
    successor_masks: [u8; NO_ACTION as usize + 1],
    /// The closed list location of each node in the batch.
    locations: [usize; MAX_BATCH_SIZE],
    edges: EdgeBuffer,
    successors: Vec<Successor<S, P>>,
    /// The indices of the successors that enter the frontier.
    accepted: [u16; MAX_BATCH_EDGES],
}

impl<S, P> BatchBuffers<S, P> {
    pub fn new<D: Domain>() -> Self {
        let get_mask = |action| {
            get_successor_mask::<D>(Some(action as Action).filter(|&action| action < D::ACTIONS))
        };
        Self {
            successor_masks: std::array::from_fn(get_mask),
            locations: [0; _],
            edges: EdgeBuffer::new(),
            successors: Vec::new(),
            accepted: [0; _],
        }
    }
}

pub(super) struct BatchExpander<'a, D: Domain, H: Heuristic<D>, C> {
    pub search: Search<'a, D, H>,
    /// Owned while the search runs, which saves an indirection in each lookup.
    pub closed_list: C,
    pub relaxer: EdgeRelaxer,
    pub buffers: &'a mut BatchBuffers<D::State, H::Probe>,
}

impl<D: Domain, H: Heuristic<D>, C: ClosedList<D::State>> SuccessorGenerator
    for BatchExpander<'_, D, H, C>
{
    type Item = (D::State, H::Memo);
    type Record = u32;
    const IS_BATCHED: bool = true;

    fn get_max_batch_size(&self) -> usize {
        // States that own heap memory are large, so they are expanded one at a time.
        if self.search.domain.heap_bytes() > 0 { 1 } else { MAX_BATCH_SIZE }
    }

    fn is_traced(&self) -> bool {
        self.search.trace.is_some()
    }

    #[inline(always)]
    fn reserve(
        &mut self,
        batch_size: usize,
        reached_count: u64,
        other_bytes: u64,
        budget: &Budget,
    ) -> Result<u64, Status> {
        let capacity = reached_count as usize + batch_size * usize::from(D::ACTIONS);
        let other_bytes = other_bytes + (capacity * self.search.domain.heap_bytes()) as u64;
        self.closed_list.reserve(capacity, other_bytes, budget)?;
        Ok(other_bytes + self.closed_list.bytes())
    }

    #[inline(always)]
    fn locate_records(&mut self, batch: &[FrontierEntry<Self::Item>]) {
        for (location, entry) in self.buffers.locations.iter_mut().zip(batch) {
            *location = self.closed_list.locate(&entry.item.0);
        }
    }

    #[inline(always)]
    fn get_record(&mut self, index: usize, (state, _): &Self::Item) -> &mut u32 {
        self.closed_list.get_or_insert(self.buffers.locations[index % MAX_BATCH_SIZE], state)
    }

    #[inline(always)]
    fn is_goal(&self, (state, _): &Self::Item) -> bool {
        self.search.domain.is_goal(state)
    }

    #[inline(always)]
    fn expand(
        &mut self,
        index: usize,
        &FrontierEntry { item: (ref state, ref memo), g, h }: &FrontierEntry<Self::Item>,
        parent_action: Action,
        _: &mut impl Frontier<Self::Item>,
        counts: &mut ExpansionCounts,
    ) {
        let Self { search, buffers, .. } = self;
        let actions =
            search.domain.actions(state) & buffers.successor_masks[usize::from(parent_action)];
        if let Some(observer) = search.trace {
            let parent_action = (parent_action != NO_ACTION).then_some(parent_action);
            search.trace_expansion(
                observer,
                TracedNode { state, memo, g, h, parent_action, actions },
            );
        }
        counts.generated =
            buffers.edges.append(counts.generated as usize, index, actions, D::ACTIONS) as u64;
    }

    #[inline(always)]
    fn finish_batch(
        &mut self,
        batch: &[FrontierEntry<Self::Item>],
        frontier: &mut impl Frontier<Self::Item>,
        counts: &mut ExpansionCounts,
    ) {
        let (Search { domain, heuristic, .. }, relaxer) = (&self.search, self.relaxer);
        let (domain, heuristic, closed_list) = (*domain, *heuristic, &mut self.closed_list);
        let BatchBuffers { edges, successors, accepted, .. } = &mut *self.buffers;
        successors.clear();
        successors.extend(edges.get_prefix(counts.generated as usize).iter().map(|&edge| {
            let FrontierEntry { item: (parent, memo), g, h } = &batch[edge.parent()];
            let step = domain.step(parent, edge.action());
            let probe = probe_child(domain, heuristic, (parent, *h, memo), step);
            let state = domain.apply(parent, step);
            let g = (g + u64::from(domain.cost(step))).min(u32::MAX_COST) as u32;
            Successor { location: closed_list.locate(&state), state, probe, g, edge }
        }));
        let successors = &mut successors[..];

        successors
            .iter_mut()
            .for_each(|successor| heuristic.prefetch_entries(&mut successor.probe));

        for (index, Successor { state, g, edge, location, .. }) in successors.iter().enumerate() {
            // Overwritten by the next successor unless this one is enqueued.
            accepted[counts.enqueued as usize % MAX_BATCH_EDGES] = index as u16;
            let record = closed_list.get_or_insert(*location, state);
            relaxer.relax_edge(record, (*g).into(), edge.action(), counts);
        }

        for &index in &accepted[..counts.enqueued as usize] {
            let Successor { state, probe, g, edge, .. } = &mut successors[usize::from(index)];
            let mut memo = batch[edge.parent()].item.1;
            let h = heuristic.estimate(probe);
            heuristic.update_memo(&mut memo, probe);
            frontier.push(FrontierEntry { item: (state.clone(), memo), g: (*g).into(), h });
        }
    }
}

//! Beam search: breadth-first search that keeps only the best-scored nodes of each depth.

mod selection;

use selection::{BeamEntry, BeamHistory, select_best_entries};

use super::budget::LimitPoller;
use super::edge::MAX_BATCH_SIZE;
use super::tree::{NodeOf, PruningFsm, TreeExpander};
use super::{
    Action, Domain, Estimate, FrontierNode, Heuristic, Outcome, ResumableSearch, Search, Stats,
    Status, StepResult,
};

/// The number of duplicate filter slots for each node in the beam.
const FILTER_SLOTS_PER_NODE: usize = 16;
const MIN_FILTER_SLOTS: usize = 1024;

/// Returns the beam width, given the depth of the parents and the number of expansions so far.
pub type WidthFn<'a> = &'a dyn Fn(u32, u64) -> usize;

/// A direct-mapped cache of state fingerprints. Evictions and rare collisions can lengthen the
/// solution, but cannot make it invalid.
struct DuplicateFilter(Vec<u32>);

impl DuplicateFilter {
    /// Returns whether `fingerprint` was absent.
    #[inline(always)]
    fn insert(&mut self, fingerprint: u64) -> bool {
        let slot = (fingerprint >> 32) as usize & (self.0.len() - 1);
        std::mem::replace(&mut self.0[slot], fingerprint as u32) != fingerprint as u32
    }
}

/// The state of a beam search.
pub(crate) struct BeamSearch<D: Domain, H: Heuristic<D>> {
    width: usize,
    max_depth: u32,
    lower_bound: u64,
    /// Set once the search has ended.
    result: Option<Result<Vec<Action>, Status>>,
    /// All nodes generated at the current depth. The last level of `history` indexes those kept.
    nodes: Vec<NodeOf<D, H>>,
    /// The number of kept nodes at the current depth that have been expanded.
    expanded_count: usize,
    successors: Vec<NodeOf<D, H>>,
    /// The score and entry of each successor that is not a duplicate.
    candidates: Vec<(Estimate, BeamEntry)>,
    history: BeamHistory,
    duplicate_filter: DuplicateFilter,
    fsm: PruningFsm,
    expander: TreeExpander<H::Probe>,
    /// The number of nodes kept so far.
    enqueued: u64,
    poller: LimitPoller,
}

impl<D: Domain, H: Heuristic<D>> Search<'_, D, H> {
    /// Runs beam search for a path of at most `max_depth` steps. `get_width` is called at each depth.
    pub fn beam(&self, start: &D::State, get_width: WidthFn, max_depth: u32) -> Outcome {
        let mut beam = BeamSearch::new(self.heuristic, start, 1, max_depth);
        let path = loop {
            if let Some(result) = beam.advance_with_width(self, get_width, u64::MAX).transpose() {
                break result;
            }
        };
        self.build_outcome(start, path, &beam)
    }

    /// Starts [`beam`](Self::beam) with a constant `width`.
    pub fn start_beam(
        &self,
        start: &D::State,
        width: usize,
        max_depth: u32,
    ) -> impl ResumableSearch<D, H> + use<D, H> {
        BeamSearch::new(self.heuristic, start, width, max_depth)
    }
}

impl<D: Domain, H: Heuristic<D>> BeamSearch<D, H> {
    pub fn new(heuristic: &H, start: &D::State, width: usize, max_depth: u32) -> Self {
        Self::from_root(heuristic, NodeOf::<D, H>::new_root(heuristic, start), width, max_depth)
    }

    pub(super) fn from_root(
        heuristic: &H,
        mut root: NodeOf<D, H>,
        width: usize,
        max_depth: u32,
    ) -> Self {
        let fsm = PruningFsm::from_inverse_pairs::<D>();
        root.reset_path::<D>(&fsm);
        Self {
            width,
            max_depth,
            lower_bound: root.h.div_ceil(heuristic.unit()),
            result: None,
            nodes: vec![root],
            expanded_count: 0,
            successors: Vec::new(),
            candidates: Vec::new(),
            history: BeamHistory::new(),
            duplicate_filter: DuplicateFilter(Vec::new()),
            fsm,
            expander: TreeExpander::new(),
            enqueued: 1,
            poller: LimitPoller::default(),
        }
    }

    fn advance_with_width(
        &mut self,
        search: &Search<D, H>,
        get_width: WidthFn,
        pause_at: u64,
    ) -> StepResult {
        if self.history.depth() == 0 && search.domain.is_goal(&self.nodes[0].state) {
            return Ok(Some(Vec::new()));
        }
        let batch_size = if search.domain.heap_bytes() > 0 { 1 } else { MAX_BATCH_SIZE };
        loop {
            let (depth, expanded) = (self.history.depth(), self.expander.stats.expanded);
            if let Some(result) = &self.result {
                return result.clone().map(Some);
            } else if depth == self.max_depth || self.history.last_level().is_empty() {
                self.result = Some(Err(Status::GaveUp));
            } else if self.expanded_count == self.history.last_level().len() {
                self.begin_next_level(get_width(depth, expanded).max(1));
            } else if expanded >= pause_at {
                return Ok(None);
            } else {
                if expanded > 0 {
                    self.poller.check(search.budget, expanded, 0)?;
                }
                if self.expanded_count == 0 {
                    self.reserve_level(search)?;
                }
                self.result = self.expand_batch(search, batch_size).map(Ok);
            }
        }
    }

    /// Fails unless the successors of the current depth fit in memory.
    fn reserve_level(&mut self, search: &Search<D, H>) -> Result<(), Status> {
        let (width, DuplicateFilter(slots)) =
            (self.history.last_level().len(), &mut self.duplicate_filter);
        let slot_count = (width * FILTER_SLOTS_PER_NODE)
            .max(MIN_FILTER_SLOTS)
            .next_power_of_two()
            .max(slots.len());
        let node_count = self.nodes.len() + width * usize::from(D::ACTIONS - 1);
        let node_bytes = size_of::<NodeOf<D, H>>()
            + search.domain.heap_bytes()
            + size_of::<(Estimate, BeamEntry)>();
        let bytes =
            (node_count * node_bytes + slot_count * size_of::<u32>() + self.history.bytes()) as u64;
        search.budget.check_memory(bytes)?;
        self.expander.stats.peak_bytes = self.expander.stats.peak_bytes.max(bytes);
        slots.resize(slot_count, 0);
        Ok(())
    }

    /// Expands up to `batch_size` nodes, and returns the path to a successor that is a goal.
    fn expand_batch(&mut self, search: &Search<D, H>, batch_size: usize) -> Option<Vec<Action>> {
        let Self { nodes, successors, candidates, history, duplicate_filter, fsm, .. } = self;
        let Search { domain, heuristic, .. } = *search;
        let unexpanded = &history.last_level()[self.expanded_count..];
        let batch = unexpanded.iter().take(batch_size).map(|entry| entry.index as usize);
        self.expanded_count += batch.len();
        let threshold = if D::COST_MODEL.is_unit() { self.max_depth } else { u32::MAX };
        let first_index = successors.len();
        self.expander.expand((search, fsm), (nodes, history.depth()), batch, threshold, successors);

        let mut candidate_count = candidates.len();
        candidates.resize(candidate_count + successors.len() - first_index, Default::default());
        for (index, node) in successors.iter().enumerate().skip(first_index) {
            if domain.is_goal(&node.state) {
                return Some(history.reconstruct_path(node.edge));
            }
            let score = heuristic.compute_beam_score(&node.state, node.h, &node.memo);
            candidates[candidate_count] =
                (score, BeamEntry { index: index as u32, edge: node.edge });
            candidate_count +=
                usize::from(duplicate_filter.insert(domain.fingerprint(&node.state)));
        }
        candidates.truncate(candidate_count);
        None
    }

    /// Keeps the best `width` candidates as the next level.
    fn begin_next_level(&mut self, width: usize) {
        let level = select_best_entries(&self.candidates, width);
        let level_size = level.len() as u64;
        self.history.push_level(level);
        // The level at `max_depth` is never expanded, so it does not count as enqueued.
        if self.history.depth() < self.max_depth {
            self.enqueued += level_size;
        }
        self.expander.stats.max_queue = self.expander.stats.max_queue.max(level_size);
        std::mem::swap(&mut self.nodes, &mut self.successors);
        self.successors.clear();
        self.candidates.clear();
        self.expanded_count = 0;
    }
}

impl<D: Domain, H: Heuristic<D>> ResumableSearch<D, H> for BeamSearch<D, H> {
    fn advance(&mut self, search: &Search<D, H>, pause_at: u64) -> StepResult {
        let width = self.width;
        self.advance_with_width(search, &|_, _| width, pause_at)
    }

    fn stats(&self) -> Stats {
        let stats = self.expander.stats;
        Stats { enqueued: self.enqueued, max_queue: stats.max_queue.max(1), ..stats }
    }

    fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    fn peek_frontier(
        &self,
        search: &Search<D, H>,
        max_count: usize,
    ) -> Vec<FrontierNode<D::State>> {
        let unexpanded = self.history.last_level()[self.expanded_count..].iter().take(max_count);
        unexpanded
            .map(|entry| {
                self.nodes[entry.index as usize].to_frontier_node(search, self.history.depth())
            })
            .collect()
    }
}

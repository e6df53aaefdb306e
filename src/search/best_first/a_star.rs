//! The main loop of A* (Hart, Nilsson and Raphael, 1968) and of every other best-first search here,
//! jump point search included. A [`Frontier`] gives the expansion order, and a
//! [`SuccessorGenerator`] gives the successors and the closed list.

use super::node_record::{ExpansionCounts, NodeRecord};
use crate::search::budget::LimitPoller;
use crate::search::frontier::{Frontier, FrontierEntry};
use crate::search::{Action, Budget, Stats, Status};

/// The batch size is at most the number of expansions so far divided by this. Small searches thus
/// expand one node at a time, and large ones expand few nodes after the goal is in the frontier.
const EXPANSIONS_PER_BATCH_SLOT: u64 = 256;
/// The number of expansions between two limit checks, if nodes are neither batched nor traced.
const LIMIT_CHECK_INTERVAL: u64 = 64;

/// The successor function and the closed list of a best-first search.
pub(crate) trait SuccessorGenerator {
    /// The part of a frontier entry that identifies the node.
    type Item: Clone;
    type Record: NodeRecord;
    /// Whether nodes of equal priority are expanded together, so that their cache misses overlap.
    const IS_BATCHED: bool = false;

    /// Returns the maximum number of nodes in a batch.
    fn get_max_batch_size(&self) -> usize {
        1
    }

    /// Returns whether an observer receives each expansion, and so may abort after any of them.
    fn is_traced(&self) -> bool;

    /// Reserves capacity for the successors of `batch_size` nodes, given `reached_count` recorded
    /// states and `other_bytes` of memory held elsewhere. Returns the total memory then held.
    fn reserve(
        &mut self,
        batch_size: usize,
        reached_count: u64,
        other_bytes: u64,
        budget: &Budget,
    ) -> Result<u64, Status>;

    /// Prepares [`get_record`](Self::get_record) for the entries of `batch`.
    fn locate_records(&mut self, _batch: &[FrontierEntry<Self::Item>]) {}

    /// Prefetches the memory that expanding `item` will read.
    fn prefetch_node(&self, _item: &Self::Item) {}

    /// Returns the record of `item`, which is at `index` in the batch.
    fn get_record(&mut self, index: usize, item: &Self::Item) -> &mut Self::Record;

    fn is_goal(&self, item: &Self::Item) -> bool;

    /// Expands `entry`, which is at `index` in the batch. The insertion of its successors may be
    /// deferred to [`finish_batch`](Self::finish_batch).
    fn expand(
        &mut self,
        index: usize,
        entry: &FrontierEntry<Self::Item>,
        parent_action: Action,
        frontier: &mut impl Frontier<Self::Item>,
        counts: &mut ExpansionCounts,
    );

    /// Inserts the successors that [`expand`](Self::expand) deferred.
    fn finish_batch(
        &mut self,
        _batch: &[FrontierEntry<Self::Item>],
        _frontier: &mut impl Frontier<Self::Item>,
        _counts: &mut ExpansionCounts,
    ) {
    }
}

/// The loop state that persists while a best-first search is paused.
pub(crate) struct BestFirstState<T> {
    /// The greatest [`Frontier::get_lower_bound`] so far.
    pub lower_bound: u64,
    pub stats: Stats,
    /// The number of distinct states reached.
    reached_count: u64,
    /// The number of distinct states in the frontier.
    open_count: u64,
    goal: Option<T>,
    poller: LimitPoller,
}

impl<T> BestFirstState<T> {
    /// Pushes `start` onto the empty `frontier`. The caller records it in the closed list.
    pub fn new(frontier: &mut impl Frontier<T>, start: FrontierEntry<T>) -> Self {
        frontier.push(start);
        let stats = Stats { enqueued: 1, max_queue: 1, ..Stats::default() };
        let poller = LimitPoller::default();
        Self { lower_bound: 0, stats, reached_count: 1, open_count: 1, goal: None, poller }
    }
}

/// Expands nodes until a goal is selected for expansion, and returns that goal. Returns `None` once
/// `pause_at` nodes have been expanded. After a pause or a limit, another call resumes the search.
#[inline(never)]
pub(crate) fn run_best_first_search<G: SuccessorGenerator>(
    generator: &mut G,
    frontier: &mut impl Frontier<G::Item>,
    state: &mut BestFirstState<G::Item>,
    budget: &Budget,
    pause_at: u64,
) -> Result<Option<G::Item>, Status> {
    let (max_batch_size, mut batch_buffer) = (generator.get_max_batch_size(), Vec::new());
    let check_interval = if generator.is_traced() { 1 } else { LIMIT_CHECK_INTERVAL };
    // Limits are checked only here, between two batches, where the search can be resumed.
    while state.goal.is_none() && state.stats.expanded < pause_at {
        let expanded = state.stats.expanded;
        if expanded > 0 {
            state.poller.check(budget, expanded, state.lower_bound)?;
        }
        let batch_size = ((expanded / EXPANSIONS_PER_BATCH_SLOT) as usize).clamp(1, max_batch_size);
        let bytes = generator.reserve(batch_size, state.reached_count, frontier.bytes(), budget)?;
        budget.check_memory(bytes)?;
        state.stats.peak_bytes = state.stats.peak_bytes.max(bytes);

        if G::IS_BATCHED {
            batch_buffer.clear();
            frontier.pop_batch(batch_size, &mut batch_buffer);
            state.goal = expand_batch(generator, frontier, &batch_buffer, state)?;
        } else {
            state.goal =
                expand_singly(generator, frontier, state, pause_at.min(expanded + check_interval))?;
        }
    }
    Ok(state.goal.clone())
}

/// Expands one node at a time until a goal is selected or `end_count` nodes have been expanded in
/// all. It is not inlined, so that the limit checks take none of its registers.
#[inline(never)]
fn expand_singly<G: SuccessorGenerator>(
    generator: &mut G,
    frontier: &mut impl Frontier<G::Item>,
    state: &mut BestFirstState<G::Item>,
    end_count: u64,
) -> Result<Option<G::Item>, Status> {
    while state.stats.expanded < end_count {
        let entry = frontier.pop().ok_or(Status::Unsolvable)?;
        if let Some(goal) = expand_batch(generator, frontier, &[entry], state)? {
            return Ok(Some(goal));
        }
    }
    Ok(None)
}

/// Expands the entries of `batch` in order, up to the first goal, which it returns.
#[inline(always)]
fn expand_batch<G: SuccessorGenerator>(
    generator: &mut G,
    frontier: &mut impl Frontier<G::Item>,
    batch: &[FrontierEntry<G::Item>],
    state: &mut BestFirstState<G::Item>,
) -> Result<Option<G::Item>, Status> {
    let BestFirstState { lower_bound, stats, reached_count, open_count, .. } = state;
    let first_entry = batch.first().ok_or(Status::Unsolvable)?;
    *lower_bound = frontier.get_lower_bound(first_entry).max(*lower_bound);
    frontier.visit_next_entries(|item| generator.prefetch_node(item));
    generator.locate_records(batch);

    let (mut counts, mut expanded) = (ExpansionCounts::default(), 0);
    for (index, entry) in batch.iter().enumerate() {
        let is_goal = generator.is_goal(&entry.item);
        let record = generator.get_record(index, &entry.item);
        if record.g() != entry.g {
            // The entry is stale: its state was reached again at a lower cost.
            continue;
        }
        if is_goal {
            stats.expanded += expanded;
            stats.generated += counts.generated;
            return Ok(Some(entry.item.clone()));
        }
        record.close();
        expanded += 1;
        let parent_action = record.parent_action();
        generator.expand(index, entry, parent_action, frontier, &mut counts);
    }
    generator.finish_batch(batch, frontier, &mut counts);

    *reached_count += counts.newly_reached;
    *open_count = *open_count + counts.newly_reached + counts.reopened - expanded;
    stats.expanded += expanded;
    stats.generated += counts.generated;
    stats.enqueued += counts.enqueued;
    stats.max_queue = stats.max_queue.max(*open_count);
    Ok(None)
}

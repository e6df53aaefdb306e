//! Iterative-deepening depth-first search (Korf, 1985), with node records kept between iterations.
//!
//! An iteration enters each cell once, by the edge that first reached it. Without the records, it
//! would follow exponentially many paths and could never prove a target unreachable.

use super::best_first::{GridStepResult, count_neighbor_visits};
use super::context::{Expander, GridNode, SearchContext};
use crate::maze::cell::PackedCell;
use crate::maze::direction::iterate_directions;
use crate::search::best_first::a_star::BestFirstState;
use crate::search::best_first::node_record::{ExpansionCounts, NodeRecord};
use crate::search::frontier::{DequeFrontier, Frontier, FrontierEntry};
use crate::search::{Action, Budget, Stats, Status};

/// The state of a search. Its context must have unit step costs.
pub(in crate::maze) struct Iddfs {
    start: PackedCell,
    /// The maximum path length in the current iteration. No shorter path to the target exists.
    pub threshold: u64,
    is_threshold_reported: bool,
    /// Whether the current iteration has reached a cell that no earlier one did.
    has_reached_new_cell: bool,
    pub frontier: DequeFrontier<GridNode>,
    iteration: BestFirstState<GridNode>,
    /// The totals of the completed iterations.
    completed_stats: Stats,
    completed_visit_count: u64,
}

impl Iddfs {
    pub fn new(context: &mut SearchContext, start: PackedCell) -> Self {
        let mut frontier = DequeFrontier::new_lifo();
        Self {
            start,
            threshold: 1,
            is_threshold_reported: false,
            has_reached_new_cell: false,
            iteration: context.start_best_first(start, &mut frontier),
            frontier,
            completed_stats: Stats::default(),
            completed_visit_count: 0,
        }
    }

    /// Expands nodes until the search ends, or pauses once all iterations have expanded `pause_at`.
    pub fn advance(
        &mut self,
        mut context: SearchContext,
        budget: &Budget,
        pause_at: u64,
    ) -> GridStepResult {
        loop {
            if !budget.is_aborted()
                && !std::mem::replace(&mut self.is_threshold_reported, true)
                && let Some(tracer) = context.tracer
            {
                tracer.trace_threshold(self.threshold);
            }
            if budget.is_aborted() {
                return Err(Status::Interrupted);
            }
            let Self { threshold, has_reached_new_cell, frontier, iteration, .. } = self;
            let expander = DepthLimitedExpander { threshold: *threshold, has_reached_new_cell };
            let pause_at = pause_at.saturating_sub(self.completed_stats.expanded);
            match context
                .reborrow()
                .advance_best_first(expander, frontier, iteration, budget, pause_at)
            {
                Err(Status::Unsolvable) if self.has_reached_new_cell => {}
                // The next iteration starts before the pause, so that the frontier shows the next node.
                Ok(None) if self.has_reached_new_cell && self.frontier.iter().next().is_none() => {}
                result => return result,
            }
            let (completed_stats, completed_visit_count) =
                (self.compute_stats(), self.count_visits());
            let threshold = self.threshold + 1;
            *self = Self {
                threshold,
                completed_stats,
                completed_visit_count,
                ..Self::new(&mut context, self.start)
            };
        }
    }

    pub fn compute_stats(&self) -> Stats {
        let mut stats = self.completed_stats;
        stats.merge_sequential(&self.iteration.stats);
        stats
    }

    pub fn count_visits(&self) -> u64 {
        self.completed_visit_count + count_neighbor_visits(&self.iteration.stats)
    }
}

struct DepthLimitedExpander<'a> {
    threshold: u64,
    has_reached_new_cell: &'a mut bool,
}

impl Expander for DepthLimitedExpander<'_> {
    type Payload = ();

    fn expand(
        &mut self,
        context: &mut SearchContext,
        &FrontierEntry { item: (cell, ()), g, .. }: &FrontierEntry<GridNode>,
        parent_action: Action,
        frontier: &mut impl Frontier<GridNode>,
        counts: &mut ExpansionCounts,
    ) {
        let (legal_mask, successor_count) =
            context.parameters.get_legal_directions(cell, parent_action);
        counts.generated += successor_count;
        for direction in iterate_directions(legal_mask) {
            let (successor, g) = (cell.offset_by(direction, 1), g + 1);
            let record = context.node_table.get_or_insert(successor);
            if context.relaxer.is_unreached(*record) {
                *record = context.relaxer.create_open_record(g, direction);
                *self.has_reached_new_cell = true;
            }
            if record.parent_action() == direction
                && (g < self.threshold || successor == context.parameters.heuristic.target)
            {
                frontier.push(FrontierEntry { item: (successor, ()), g, h: 0 });
                counts.enqueued += 1;
                // Each iteration counts its open nodes from zero, so every push counts as a reopening.
                counts.reopened += 1;
            }
        }
    }
}

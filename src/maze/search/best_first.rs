//! Runs the shared best-first loop on a grid, with any [`Expander`] and any frontier.

use super::context::{Expander, GridNode, SearchContext};
use crate::maze::cell::PackedCell;
use crate::maze::direction::Connectivity;
use crate::maze::waypoints::Waypoints;
use crate::search::best_first::a_star::{
    BestFirstState, SuccessorGenerator, run_best_first_search,
};
use crate::search::best_first::node_record::{ExpansionCounts, NO_ACTION};
use crate::search::frontier::{Frontier, FrontierEntry};
use crate::search::{Action, Budget, Stats, Status};

/// The result of advancing a search: its path, `None` if it paused, or the reason that it stopped.
pub(in crate::maze) type GridStepResult = Result<Option<Waypoints>, Status>;

/// Returns the number of neighbors examined by a search whose successors are neighbors. Every
/// expansion but the first also examines its parent, which `stats.generated` excludes.
pub(in crate::maze) fn count_neighbor_visits(stats: &Stats) -> u64 {
    stats.generated + stats.expanded.saturating_sub(1)
}

impl SearchContext<'_> {
    /// Records `start` and pushes it onto the empty `frontier`.
    pub fn start_best_first<P: Default>(
        &mut self,
        start: PackedCell,
        frontier: &mut impl Frontier<GridNode<P>>,
    ) -> BestFirstState<GridNode<P>> {
        *self.node_table.get_or_insert(start) = self.relaxer.create_open_record(0, NO_ACTION);
        let h = self.parameters.heuristic.evaluate(start);
        BestFirstState::new(frontier, FrontierEntry { item: (start, P::default()), g: 0, h })
    }

    /// Expands nodes until the search ends, or pauses once `state.stats.expanded` reaches `pause_at`.
    pub fn advance_best_first<E: Expander>(
        self,
        expander: E,
        frontier: &mut impl Frontier<GridNode<E::Payload>>,
        state: &mut BestFirstState<GridNode<E::Payload>>,
        budget: &Budget,
        pause_at: u64,
    ) -> GridStepResult {
        // The buffers outlive a query. An allocation probe for them would cost more than a short search.
        budget
            .record_allocated_bytes(self.node_table.bytes() + expander.bytes() + frontier.bytes());
        let mut generator = GridSuccessorGenerator { context: self, expander };
        let goal = run_best_first_search(&mut generator, frontier, state, budget, pause_at);
        let GridSuccessorGenerator { context, expander } = generator;
        let bytes = context.node_table.bytes() + expander.bytes() + frontier.bytes();
        state.stats.peak_bytes = state.stats.peak_bytes.max(bytes);
        let Some(goal) = goal? else { return Ok(None) };
        let mut cells = expander.collect_reversed_path(context.node_table, goal)?;
        cells.reverse();
        let allows_diagonals = context.parameters.connectivity != Connectivity::Four;
        Ok(Some(Waypoints { cells, allows_diagonals }))
    }
}

struct GridSuccessorGenerator<'a, E> {
    context: SearchContext<'a>,
    expander: E,
}

impl<E: Expander> SuccessorGenerator for GridSuccessorGenerator<'_, E> {
    type Item = GridNode<E::Payload>;
    type Record = u64;

    fn is_traced(&self) -> bool {
        self.context.tracer.is_some()
    }

    #[inline(always)]
    fn reserve(
        &mut self,
        batch_size: usize,
        _: u64,
        other_bytes: u64,
        _: &Budget,
    ) -> Result<u64, Status> {
        self.expander.reserve_expansions(batch_size)?;
        Ok(other_bytes + self.context.node_table.bytes() + self.expander.bytes())
    }

    #[inline(always)]
    fn prefetch_node(&self, node: &Self::Item) {
        self.expander.prefetch_node(&self.context, node.0);
    }

    #[inline(always)]
    fn get_record(&mut self, _: usize, node: &Self::Item) -> &mut u64 {
        self.context.node_table.get_reached_record(node.0)
    }

    #[inline(always)]
    fn is_goal(&self, node: &Self::Item) -> bool {
        node.0 == self.context.parameters.heuristic.target
    }

    #[inline(always)]
    fn expand(
        &mut self,
        _: usize,
        entry: &FrontierEntry<Self::Item>,
        parent_action: Action,
        frontier: &mut impl Frontier<Self::Item>,
        counts: &mut ExpansionCounts,
    ) {
        let Self { context, expander } = self;
        if let Some(tracer) = context.tracer {
            expander.trace_expansion(
                tracer,
                context.parameters,
                entry.item,
                entry.g,
                parent_action,
            );
        }
        expander.expand(context, entry, parent_action, frontier, counts);
    }
}

//! Reports the events of a grid search to an observer.

use super::parameters::SearchParameters;
use crate::maze::cell::{Cell, PackedCell};
use crate::search::{Budget, NodeEvent, Observer};

/// An observer that has enabled tracing, and the budget that records its aborts.
#[derive(Clone, Copy)]
pub(in crate::maze) struct Tracer<'a> {
    pub observer: &'a dyn Observer<Cell>,
    pub budget: &'a Budget<'a>,
}

impl Tracer<'_> {
    /// Reports the expansion of `cell` at cost `g`, then its successors if they are traced.
    /// `list_successors` generates them a second time, each with its edge cost, so that the search's
    /// own loop has no tracing code.
    pub fn trace_expansion(
        self,
        parameters: &SearchParameters,
        (cell, g): (PackedCell, u64),
        parent: Option<PackedCell>,
        list_successors: impl FnOnce() -> Vec<(PackedCell, u64)>,
    ) {
        let Self { observer, budget } = self;
        let SearchParameters { costs, heuristic, .. } = parameters;
        let convert_costs =
            |cell, g| (costs.convert_to_cost(g), costs.convert_to_cost(heuristic.evaluate(cell)));
        let (state, parent) = (&cell.to_cell(), parent.map(PackedCell::to_cell));
        let (node_g, h) = convert_costs(cell, g);
        let event = NodeEvent { state, parent: parent.as_ref(), g: node_g, h };
        budget.record_observer_result(observer.on_expansion(&event));
        if !observer.is_generation_tracing_enabled() {
            return;
        }
        for (successor, edge_cost) in list_successors() {
            let (g, h) = convert_costs(successor, g + edge_cost);
            let event = NodeEvent { state: &successor.to_cell(), parent: Some(state), g, h };
            budget.record_observer_result(observer.on_generation(&event));
        }
    }

    pub fn trace_threshold(self, threshold: u64) {
        self.budget.record_observer_result(self.observer.on_threshold(threshold as f64));
    }
}

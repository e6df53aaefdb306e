//! Adapts a grid to the generic hill climbing of [`crate::search`].

use std::sync::{Mutex, PoisonError};

use super::best_first::GridStepResult;
use super::context::SearchContext;
use super::parameters::SearchParameters;
use crate::maze::cell::PackedCell;
use crate::maze::direction::{Connectivity, DIRECTION_COUNT, LEGAL_DIRECTIONS, reverse_direction};
use crate::maze::grid::Grid;
use crate::maze::heuristics::distance::GridHeuristic;
use crate::maze::step_costs::StepCosts;
use crate::maze::waypoints::{Waypoints, collect_path};
use crate::search::best_first::node_record::{NO_ACTION, NodeRecord};
use crate::search::closed_list::hash_words;
use crate::search::frontier::FrontierEntry;
use crate::search::{
    Action, Budget, Domain, Estimate, Heuristic, HillClimbing, Limits, NodeEvent, Observer,
    ObserverResult, ResumableSearch, Search, Stats,
};

/// A cell and the cost of the path to it, which may exceed the range of [`Domain::cost`].
type CellWithCost = (PackedCell, u64);

/// The owned counterpart of [`SearchParameters`].
pub(in crate::maze) struct GridDomain {
    pub grid: Grid,
    pub connectivity: Connectivity,
    pub costs: StepCosts,
    pub heuristic: GridHeuristic<'static>,
}

impl Domain for GridDomain {
    type State = CellWithCost;
    type Step = Action;
    const ACTIONS: Action = DIRECTION_COUNT as Action;

    fn actions(&self, &(cell, _): &CellWithCost) -> u8 {
        LEGAL_DIRECTIONS[self.connectivity as usize][self.grid.bits().get_neighbor_mask(cell)].0
    }

    fn step(&self, _: &CellWithCost, action: Action) -> Action {
        action
    }

    fn apply(&self, &(cell, g): &CellWithCost, direction: Action) -> CellWithCost {
        (cell.offset_by(direction, 1), g + self.costs.get_step_cost(direction))
    }

    fn inverse(action: Action) -> Action {
        reverse_direction(action)
    }

    fn is_goal(&self, &(cell, _): &CellWithCost) -> bool {
        cell == self.heuristic.target
    }

    fn fingerprint(&self, &(cell, _): &CellWithCost) -> u64 {
        hash_words([cell.row() as u64, cell.col() as u64])
    }
}

impl Heuristic<Self> for GridDomain {
    type Memo = ();
    type Probe = Estimate;

    fn evaluate(&self, &(cell, _): &CellWithCost) -> (Estimate, ()) {
        (self.heuristic.evaluate(cell), ())
    }

    fn probe(
        &self,
        &(cell, _): &CellWithCost,
        _: Estimate,
        (): &(),
        direction: Action,
    ) -> Estimate {
        self.heuristic.evaluate(cell.offset_by(direction, 1))
    }

    fn estimate(&self, probe: &mut Estimate) -> Estimate {
        *probe
    }
}

/// Closes each expanded cell in the node table, and forwards the expansion to the tracer.
struct ExpansionRecorder<'a>(Mutex<SearchContext<'a>>);

impl Observer<CellWithCost> for ExpansionRecorder<'_> {
    fn on_expansion(&self, node: &NodeEvent<CellWithCost>) -> ObserverResult {
        let context = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (&(cell, g), parent) = (node.state, node.parent.map(|&(cell, _)| cell));
        let parameters: &SearchParameters = &context.parameters;
        if let Some(tracer) = context.tracer {
            tracer.trace_expansion(parameters, (cell, g), parent, || {
                parameters.list_neighbors(cell, parent)
            });
        }
        let record = context.node_table.get_or_insert(cell);
        *record = context.relaxer.create_open_record(g, NO_ACTION);
        record.close();
        Ok(())
    }
}

/// The state of a hill climbing search on a grid.
pub(in crate::maze) struct GridHillClimbing {
    domain: GridDomain,
    start: PackedCell,
    state: HillClimbing<GridDomain, GridDomain>,
}

impl GridHillClimbing {
    pub fn new(domain: GridDomain, start: PackedCell) -> Self {
        Self { state: HillClimbing::new(&domain, &(start, 0)), domain, start }
    }

    /// Expands nodes until the search ends, or pauses once it has expanded `pause_at`.
    pub fn advance(
        &mut self,
        context: SearchContext,
        budget: &Budget,
        pause_at: u64,
    ) -> GridStepResult {
        let (domain, recorder) = (&self.domain, ExpansionRecorder(context.into()));
        let search = Search { domain, heuristic: domain, budget, trace: Some(&recorder) };
        let Some(directions) = self.state.advance(&search, pause_at)? else { return Ok(None) };
        let mut directions = directions.into_iter();
        let get_next_cell = |cell: &PackedCell| Some(cell.offset_by(directions.next()?, 1));
        let cells = collect_path(std::iter::successors(Some(self.start), get_next_cell))?;
        Ok(Some(Waypoints { cells, allows_diagonals: domain.connectivity != Connectivity::Four }))
    }

    pub fn stats(&self) -> Stats {
        self.state.stats()
    }

    /// Returns the current node, unless it is a local minimum.
    pub fn get_current_entry(&self) -> Option<FrontierEntry<PackedCell>> {
        let (domain, limits) = (&self.domain, Limits::default());
        let search =
            Search { domain, heuristic: domain, budget: &Budget::start(&limits), trace: None };
        let (cell, g) = self.state.peek_frontier(&search, 1).pop()?.state;
        Some(FrontierEntry { item: cell, g, h: domain.heuristic.evaluate(cell) })
    }
}

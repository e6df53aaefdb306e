//! Starts, advances and inspects the algorithm of a resolved query.

use super::algorithm_selection::ResolvedQuery;
use super::shared_data::SharedGridData;
use crate::maze::cell::{Cell, PackedCell};
use crate::maze::direction::Connectivity;
use crate::maze::heuristics::differential::Landmarks;
use crate::maze::heuristics::distance::GridHeuristic;
use crate::maze::jps::{JpsBuffers, JpsExpander, JpsNode};
use crate::maze::search::best_first::{GridStepResult, count_neighbor_visits};
use crate::maze::search::context::{GridNode, SearchContext};
use crate::maze::search::hill_climbing::{GridDomain, GridHillClimbing};
use crate::maze::search::iddfs::Iddfs;
use crate::maze::search::neighbor_expander::NeighborExpander;
use crate::maze::search::node_table::{NodeTable, get_node_status};
use crate::maze::search::parameters::SearchParameters;
use crate::maze::search::tracer::Tracer;
use crate::search::best_first::a_star::BestFirstState;
use crate::search::best_first::node_record::NodeRecord;
use crate::search::frontier::{CalendarQueue, DequeFrontier, Frontier, FrontierEntry, QueueOrder};
use crate::search::{Algorithm, Budget, FrontierNode, ReachedNode, Stats, Status};

/// Few jumps increase `g + h` by more than this many straight steps.
const TYPICAL_MAX_JUMP_INCREASE: u64 = 256;

/// The memory that consecutive searches reuse. It holds the data of the search last started.
pub(super) struct SearchBuffers {
    pub node_table: NodeTable,
    neighbor_queue: CalendarQueue<GridNode>,
    jps_queue: CalendarQueue<JpsNode>,
    jps: JpsBuffers,
}

impl SearchBuffers {
    /// Returns the buffers in `slot`, and allocates them if it is empty.
    pub fn get_or_allocate<'a>(
        slot: &'a mut Option<Self>,
        shared: &SharedGridData,
    ) -> Result<&'a mut Self, Status> {
        Ok(match slot {
            Some(buffers) => buffers,
            None => slot.insert(Self {
                node_table: NodeTable::new(&shared.grid)?,
                neighbor_queue: CalendarQueue::new(),
                jps_queue: CalendarQueue::new(),
                jps: JpsBuffers::default(),
            }),
        })
    }
}

/// The read-only inputs of [`GridSearch::start`] and [`GridSearch::advance`].
#[derive(Clone, Copy)]
pub(super) struct SearchInputs<'a> {
    pub shared: &'a SharedGridData,
    /// The same in every call of one search.
    pub landmarks: Option<&'a Landmarks>,
    pub budget: &'a Budget<'a>,
    pub tracer: Option<Tracer<'a>>,
}

impl<'a> SearchInputs<'a> {
    /// Returns the inputs of a search that has no landmarks and is not traced.
    pub fn new(shared: &'a SharedGridData, budget: &'a Budget<'a>) -> Self {
        Self { shared, landmarks: None, budget, tracer: None }
    }

    fn create_context(
        self,
        query: &ResolvedQuery,
        node_table: &'a mut NodeTable,
    ) -> SearchContext<'a> {
        let &ResolvedQuery { connectivity, costs, .. } = query;
        let heuristic = GridHeuristic::new(query.heuristic, costs, query.target);
        let heuristic =
            self.landmarks.map_or(heuristic, |landmarks| heuristic.with_landmarks(landmarks));
        SearchContext {
            parameters: SearchParameters {
                bits: self.shared.grid.bits(),
                connectivity,
                costs,
                heuristic,
            },
            relaxer: node_table.create_relaxer(query.reopen_policy),
            node_table,
            tracer: self.tracer,
        }
    }
}

enum AlgorithmState {
    /// A*, Dijkstra's algorithm or greedy search, on [`SearchBuffers::neighbor_queue`].
    PriorityQueue(BestFirstState<GridNode>),
    /// Breadth-first or depth-first search.
    Deque(BestFirstState<GridNode>, DequeFrontier<GridNode>),
    /// Jump point search, on [`SearchBuffers::jps_queue`].
    Jps(BestFirstState<JpsNode>),
    Iddfs(Iddfs),
    HillClimbing(GridHillClimbing),
}

/// The measurements of a search so far.
#[derive(Clone, Copy, Default)]
pub(super) struct SearchMeasurements {
    pub stats: Stats,
    /// The number of neighbors examined including parents, or of jump points generated.
    pub visits: u64,
    /// In the units of [`ResolvedQuery::costs`]. It holds only if the query guarantees optimality.
    pub lower_bound: u64,
}

/// The state of one search. It is valid until another search starts on the same [`SearchBuffers`].
pub(super) struct GridSearch {
    query: ResolvedQuery,
    state: AlgorithmState,
}

impl GridSearch {
    pub fn start(query: ResolvedQuery, inputs: SearchInputs, buffers: &mut SearchBuffers) -> Self {
        let ResolvedQuery { start, target, algorithm, connectivity, costs, .. } = query;
        let SearchBuffers { node_table, neighbor_queue, jps_queue, jps } = buffers;
        node_table.start_epoch();
        let mut context = inputs.create_context(&query, node_table);
        let initial_key = context.parameters.heuristic.evaluate(start);
        let state = match algorithm {
            Algorithm::Bfs | Algorithm::Dfs => {
                let is_bfs = algorithm == Algorithm::Bfs;
                let mut frontier =
                    if is_bfs { DequeFrontier::new_fifo() } else { DequeFrontier::new_lifo() };
                AlgorithmState::Deque(context.start_best_first(start, &mut frontier), frontier)
            }
            Algorithm::Iddfs => AlgorithmState::Iddfs(Iddfs::new(&mut context, start)),
            Algorithm::HillClimbing => {
                let heuristic = GridHeuristic::new(query.heuristic, costs, target);
                let domain =
                    GridDomain { grid: inputs.shared.grid.clone(), connectivity, costs, heuristic };
                AlgorithmState::HillClimbing(GridHillClimbing::new(domain, start))
            }
            Algorithm::Jps => {
                let max_increase = TYPICAL_MAX_JUMP_INCREASE * costs.straight;
                jps_queue.reset(initial_key, QueueOrder::LeastF { max_increase });
                jps.reset(context.parameters.bits);
                AlgorithmState::Jps(context.start_best_first(start, jps_queue))
            }
            _ => {
                let order = match algorithm {
                    Algorithm::Greedy => QueueOrder::Greedy,
                    // Nodes whose `g` values differ by less than one straight step cannot improve each
                    // other, so their expansion order does not affect the distances.
                    _ if target == PackedCell::NO_TARGET => {
                        QueueOrder::Approximate { tolerance: costs.straight }
                    }
                    // One step increases `g`, and a consistent `h`, by at most `costs.diagonal` each.
                    _ => QueueOrder::LeastF { max_increase: 2 * costs.diagonal },
                };
                neighbor_queue.reset(initial_key, order);
                AlgorithmState::PriorityQueue(context.start_best_first(start, neighbor_queue))
            }
        };
        Self { query, state }
    }

    /// Expands nodes until the search ends, or pauses once it has expanded `pause_at` in total.
    pub fn advance(
        &mut self,
        inputs: SearchInputs,
        buffers: &mut SearchBuffers,
        pause_at: u64,
    ) -> GridStepResult {
        let SearchBuffers { node_table, neighbor_queue, jps_queue, jps } = buffers;
        let (context, budget) = (inputs.create_context(&self.query, node_table), inputs.budget);
        match &mut self.state {
            AlgorithmState::PriorityQueue(state) => context.advance_best_first(
                NeighborExpander,
                neighbor_queue,
                state,
                budget,
                pause_at,
            ),
            AlgorithmState::Deque(state, frontier) => {
                context.advance_best_first(NeighborExpander, frontier, state, budget, pause_at)
            }
            AlgorithmState::Iddfs(search) => search.advance(context, budget, pause_at),
            AlgorithmState::HillClimbing(search) => search.advance(context, budget, pause_at),
            AlgorithmState::Jps(state) => {
                macro_rules! advance_jps {
                    ($connectivity:ident, $transposed_bits:expr) => {{
                        const CONNECTIVITY: usize = Connectivity::$connectivity as usize;
                        let expander = JpsExpander::<CONNECTIVITY>::new(
                            &context.parameters,
                            $transposed_bits,
                            jps,
                        );
                        context.advance_best_first(expander, jps_queue, state, budget, pause_at)
                    }};
                }
                match self.query.connectivity {
                    // A 4-connected search scans only rows, so it never reads the transpose.
                    Connectivity::Four => advance_jps!(Four, context.parameters.bits),
                    Connectivity::Eight => {
                        advance_jps!(Eight, inputs.shared.get_transposed_bits()?)
                    }
                    Connectivity::EightWithCornerCutting => {
                        advance_jps!(EightWithCornerCutting, inputs.shared.get_transposed_bits()?)
                    }
                }
            }
        }
    }

    pub fn get_measurements(&self) -> SearchMeasurements {
        let (stats, visits, lower_bound) = match &self.state {
            AlgorithmState::PriorityQueue(state) | AlgorithmState::Deque(state, _) => {
                (state.stats, count_neighbor_visits(&state.stats), state.lower_bound)
            }
            AlgorithmState::Jps(state) => (state.stats, state.stats.generated, state.lower_bound),
            AlgorithmState::Iddfs(search) => {
                (search.compute_stats(), search.count_visits(), search.threshold)
            }
            AlgorithmState::HillClimbing(search) => {
                (search.stats(), count_neighbor_visits(&search.stats()), 0)
            }
        };
        SearchMeasurements { stats, visits, lower_bound }
    }

    /// Returns up to `max_count` nodes of the frontier, starting with the next to be expanded.
    pub fn peek_frontier(
        &self,
        buffers: &SearchBuffers,
        max_count: usize,
    ) -> Vec<FrontierNode<Cell>> {
        let node_table = &buffers.node_table;
        let entries = match &self.state {
            AlgorithmState::PriorityQueue(_) => {
                list_entries(&buffers.neighbor_queue, node_table, max_count)
            }
            AlgorithmState::Deque(_, frontier) => list_entries(frontier, node_table, max_count),
            AlgorithmState::Jps(_) => list_entries(&buffers.jps_queue, node_table, max_count),
            AlgorithmState::Iddfs(search) => list_entries(&search.frontier, node_table, max_count),
            AlgorithmState::HillClimbing(search) => {
                search.get_current_entry().into_iter().take(max_count).collect()
            }
        };
        let costs = self.query.costs;
        let to_node = |FrontierEntry { item, g, h }| FrontierNode {
            state: PackedCell::to_cell(item),
            g: costs.convert_to_cost(g),
            h: costs.convert_to_cost(h),
        };
        entries.into_iter().map(to_node).collect()
    }

    /// Returns the closed list entry of `cell`, which must be inside the grid.
    pub fn probe_closed_list(&self, buffers: &SearchBuffers, cell: Cell) -> Option<ReachedNode> {
        let has_closed_list =
            !matches!(self.query.algorithm, Algorithm::HillClimbing | Algorithm::Iddfs);
        let record = buffers
            .node_table
            .find_record(PackedCell::from_cell(cell))
            .filter(|_| has_closed_list)?;
        Some(ReachedNode {
            g: self.query.costs.convert_to_cost(record.g()),
            status: get_node_status(record),
        })
    }
}

/// Returns the first `max_count` entries of `frontier` that no lower-cost path has superseded.
fn list_entries<P>(
    frontier: &impl Frontier<GridNode<P>>,
    node_table: &NodeTable,
    max_count: usize,
) -> Vec<FrontierEntry<PackedCell>> {
    frontier
        .iter()
        .map(|FrontierEntry { item: (cell, _), g, h }| FrontierEntry { item: cell, g, h })
        .filter(|entry| {
            node_table.find_record(entry.item).is_some_and(|record| record.g() == entry.g)
        })
        .take(max_count)
        .collect()
}

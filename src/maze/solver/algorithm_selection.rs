//! Resolves a query to an algorithm, integer costs, a heuristic and a reopening policy.

use super::shared_data::SharedGridData;
use crate::maze::cell::PackedCell;
use crate::maze::direction::Connectivity;
use crate::maze::heuristics::Heuristic;
use crate::maze::query::Query;
use crate::maze::step_costs::StepCosts;
use crate::search::Algorithm;
use crate::search::best_first::node_record::ReopenPolicy;

#[derive(Clone, Copy)]
pub(super) struct ResolvedQuery {
    pub start: PackedCell,
    pub target: PackedCell,
    /// Never [`Algorithm::Auto`].
    pub algorithm: Algorithm,
    pub heuristic: Heuristic,
    pub connectivity: Connectivity,
    pub costs: StepCosts,
    pub reopen_policy: ReopenPolicy,
}

impl ResolvedQuery {
    pub fn new(shared: &SharedGridData, query: Query) -> Self {
        let heuristic =
            if query.algorithm.is_uninformed() { Heuristic::Constant } else { query.heuristic };
        let algorithm = match query.algorithm {
            Algorithm::Auto if query.is_automatic() && shared.prefers_jps => Algorithm::Jps,
            Algorithm::Auto => Algorithm::AStar,
            algorithm => algorithm,
        };
        let costs = match (algorithm, heuristic) {
            (Algorithm::Iddfs, _) => StepCosts::UNIT,
            (_, Heuristic::Euclidean) => shared.costs.increase_resolution(),
            _ => shared.costs,
        };
        let reopen_policy = match algorithm {
            Algorithm::Bfs | Algorithm::Dfs => ReopenPolicy::Never,
            Algorithm::Greedy => ReopenPolicy::WhileOpen,
            // A jump point's successors depend on its parent action, which must be on an optimal path.
            Algorithm::Jps => ReopenPolicy::Always,
            _ if heuristic.is_admissible(shared.rules) => ReopenPolicy::Always,
            _ => ReopenPolicy::WhileOpen,
        };
        let jps_connectivity =
            shared.rules.jps_connectivity().filter(|_| algorithm == Algorithm::Jps);
        let connectivity = jps_connectivity.unwrap_or(shared.rules.connectivity());
        let (start, target) = (PackedCell::from_cell(query.from), PackedCell::from_cell(query.to));
        Self { start, target, algorithm, heuristic, connectivity, costs, reopen_policy }
    }
}

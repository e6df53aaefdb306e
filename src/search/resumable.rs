//! Searches as values that step, pause and resume.

use super::{Action, Domain, Heuristic, NodeStatus, Outcome, Search, Stats, Status};

/// The result of advancing a search: its path, `None` if it paused, or the reason that it stopped.
pub type StepResult = Result<Option<Vec<Action>>, Status>;

/// A node in the frontier.
#[derive(Clone, Debug, PartialEq)]
pub struct FrontierNode<S> {
    /// The node's state.
    pub state: S,
    /// The cost from the start.
    pub g: f64,
    /// The heuristic value.
    pub h: f64,
}

/// The closed list's entry for a state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReachedNode {
    /// The cost of the best known path from the start.
    pub g: f64,
    /// Whether the state has been expanded.
    pub status: NodeStatus,
}

/// The state of one search. It borrows nothing, and pausing changes no count on one thread.
///
/// Each call takes a [`Search`] with the domain and heuristic that started it. The budget and the
/// observer may differ, so a search that reached a limit can continue under a new one.
pub trait ResumableSearch<D: Domain, H: Heuristic<D>> {
    /// Expands nodes until the search ends, or pauses once `stats().expanded` reaches `pause_at`.
    /// Nodes are expanded in batches, so it may pass `pause_at`. It may also pause earlier, as
    /// iterative deepening does after each iteration.
    fn advance(&mut self, search: &Search<D, H>, pause_at: u64) -> StepResult;

    /// The node counts so far.
    fn stats(&self) -> Stats;

    /// The lower bound on the optimal cost that is proven so far, if the heuristic is admissible.
    fn lower_bound(&self) -> u64;

    /// Returns up to `max_count` nodes of the frontier, starting with the next to be expanded.
    fn peek_frontier(&self, search: &Search<D, H>, max_count: usize)
    -> Vec<FrontierNode<D::State>>;

    /// Returns the entry of `state`, if it has been reached by an algorithm that has a closed list.
    fn probe_closed_list(&self, _state: &D::State) -> Option<ReachedNode> {
        None
    }

    /// Expands the next batch of nodes. Early in a search, a batch is one node.
    fn step(&mut self, search: &Search<D, H>) -> StepResult {
        self.advance(search, self.stats().expanded + 1)
    }

    /// Runs until the search ends or reaches a limit.
    fn run(&mut self, search: &Search<D, H>) -> Result<Vec<Action>, Status> {
        loop {
            if let Some(path) = self.advance(search, u64::MAX)? {
                return Ok(path);
            }
        }
    }
}

impl<D: Domain, H: Heuristic<D>> Search<'_, D, H> {
    /// Runs `algorithm`, which began at `start`, until it ends or reaches a limit.
    pub(crate) fn run_to_end(
        &self,
        start: &D::State,
        mut algorithm: impl ResumableSearch<D, H>,
    ) -> Outcome {
        let path = algorithm.run(self);
        self.build_outcome(start, path, &algorithm)
    }

    pub(super) fn build_outcome(
        &self,
        start: &D::State,
        path: Result<Vec<Action>, Status>,
        algorithm: &impl ResumableSearch<D, H>,
    ) -> Outcome {
        let cost = path.as_ref().ok().map(|path| self.compute_path_cost(start, path));
        Outcome { path, cost, lower_bound: algorithm.lower_bound(), stats: algorithm.stats() }
    }

    fn compute_path_cost(&self, start: &D::State, path: &[Action]) -> u64 {
        if D::COST_MODEL.is_unit() {
            return path.len() as u64;
        }
        let apply_action = |(state, cost): (D::State, u64), &action| {
            let step = self.domain.step(&state, action);
            (self.domain.apply(&state, step), cost + u64::from(self.domain.cost(step)))
        };
        path.iter().fold((start.clone(), 0), apply_action).1
    }
}

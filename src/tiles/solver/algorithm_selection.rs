//! Starts the generic search that implements a named [`Algorithm`].

use super::dispatch::{HeuristicInstance, HeuristicVisitor};
use super::tile_search::{IdaStarTileSearch, OwnedSearch, TileSearch};
use crate::search::best_first::BestFirstSearch;
use crate::search::best_first::node_record::ReopenPolicy;
use crate::search::frontier::{BucketHeap, DequeFrontier, Priority};
use crate::search::ida_star::{IdaStar, IdaStarConfig};
use crate::search::{Algorithm, BeamSearch, Heuristic, HillClimbing, ResumableSearch};
use crate::tiles::domain::TileDomain;
use crate::tiles::packed_state::PackedState;
use crate::tiles::{Puzzle, move_pruning};

/// The least weight that differs from 1 in the fixed-point priorities of [`BucketHeap`], rounded up.
const MIN_EFFECTIVE_WEIGHT: f64 = 1.001;

/// Starts the best-first, beam or hill-climbing search of `puzzle` with `instance` as its heuristic.
pub(super) fn start_search(puzzle: &Puzzle, instance: &HeuristicInstance) -> Box<dyn TileSearch> {
    instance.dispatch(&puzzle.goal, AlgorithmStarter { puzzle })
}

/// Starts IDA* or IDDFS, whichever `puzzle` names, from `lower_bound`.
pub(super) fn start_iterative_deepening(
    puzzle: &Puzzle,
    instance: &HeuristicInstance,
    lower_bound: u64,
) -> Box<dyn IdaStarTileSearch> {
    let has_solution_parity = instance.has_solution_parity(&puzzle.start, &puzzle.goal);
    instance.dispatch(
        &puzzle.goal,
        IterativeDeepeningStarter { puzzle, has_solution_parity, lower_bound },
    )
}

/// Returns the configuration of IDA* with move pruning, from `lower_bound`.
pub(super) fn configure_ida_star<S: PackedState>(
    puzzle: &Puzzle,
    has_solution_parity: bool,
    lower_bound: u64,
) -> IdaStarConfig<TileDomain<S>> {
    let mut config =
        IdaStarConfig::new(puzzle.cores.clone()).with_move_pruning(move_pruning::select_fsm);
    config.lower_bound = lower_bound;
    match has_solution_parity {
        true => config.with_parity_rounding(),
        false => config,
    }
}

struct AlgorithmStarter<'a> {
    puzzle: &'a Puzzle,
}

impl HeuristicVisitor for AlgorithmStarter<'_> {
    type Output = Box<dyn TileSearch>;

    fn visit<S, H>(self, heuristic: H) -> Self::Output
    where
        S: PackedState,
        H: Heuristic<TileDomain<S>> + Send + 'static,
    {
        let Self { puzzle } = self;
        let (domain, start) = (TileDomain::<S>::new(&puzzle.goal), &S::pack(&puzzle.start));
        let start_by_priority = |priority, reopen_policy| {
            let frontier = BucketHeap::new(priority, heuristic.unit());
            BestFirstSearch::<_, _, _, S::ClosedList>::new(
                &heuristic,
                start,
                frontier,
                reopen_policy,
            )
        };
        let start_by_deque = |frontier| {
            BestFirstSearch::<_, _, _, S::ClosedList>::new(
                &heuristic,
                start,
                frontier,
                ReopenPolicy::Never,
            )
        };
        match puzzle.algorithm {
            Algorithm::AStar if puzzle.weight >= MIN_EFFECTIVE_WEIGHT => {
                let priority = Priority::Weighted(puzzle.weight);
                erase_types(start_by_priority(priority, ReopenPolicy::WhileOpen), domain, heuristic)
            }
            Algorithm::AStar | Algorithm::Dijkstra => {
                let priority = Priority::Weighted(1.0);
                erase_types(start_by_priority(priority, ReopenPolicy::Always), domain, heuristic)
            }
            Algorithm::Greedy => erase_types(
                start_by_priority(Priority::Greedy, ReopenPolicy::WhileOpen),
                domain,
                heuristic,
            ),
            Algorithm::Bfs => {
                erase_types(start_by_deque(DequeFrontier::new_fifo()), domain, heuristic)
            }
            Algorithm::Dfs => {
                erase_types(start_by_deque(DequeFrontier::new_lifo()), domain, heuristic)
            }
            Algorithm::HillClimbing => {
                erase_types(HillClimbing::new(&heuristic, start), domain, heuristic)
            }
            Algorithm::Beam => {
                let beam = BeamSearch::new(
                    &heuristic,
                    start,
                    puzzle.width,
                    puzzle.compute_max_beam_depth(),
                );
                erase_types(beam, domain, heuristic)
            }
            Algorithm::Auto | Algorithm::IdaStar | Algorithm::Iddfs | Algorithm::Jps => {
                unreachable!("{} has its own entry point", puzzle.algorithm)
            }
        }
    }
}

struct IterativeDeepeningStarter<'a> {
    puzzle: &'a Puzzle,
    has_solution_parity: bool,
    lower_bound: u64,
}

impl HeuristicVisitor for IterativeDeepeningStarter<'_> {
    type Output = Box<dyn IdaStarTileSearch>;

    fn visit<S, H>(self, heuristic: H) -> Self::Output
    where
        S: PackedState,
        H: Heuristic<TileDomain<S>> + Send + 'static,
    {
        let Self { puzzle, has_solution_parity, lower_bound } = self;
        let mut config = configure_ida_star(puzzle, has_solution_parity, lower_bound);
        if puzzle.algorithm == Algorithm::Iddfs {
            config = config.with_move_pruning(|_| &move_pruning::INVERSE_PAIR_FSM);
        }
        let domain = TileDomain::new(&puzzle.goal);
        let algorithm = IdaStar::new(&domain, &heuristic, &S::pack(&puzzle.start), config);
        Box::new(OwnedSearch { domain, heuristic, algorithm })
    }
}

fn erase_types<S, H, A>(algorithm: A, domain: TileDomain<S>, heuristic: H) -> Box<dyn TileSearch>
where
    S: PackedState,
    H: Heuristic<TileDomain<S>> + Send + 'static,
    A: ResumableSearch<TileDomain<S>, H> + Send + 'static,
{
    Box::new(OwnedSearch { domain, heuristic, algorithm })
}

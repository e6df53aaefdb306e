//! Starts IDA* with every technique that suits the board and the heuristic.

use super::MAX_ALWAYS_OPTIMAL_CELLS;
use super::algorithm_selection::configure_ida_star;
use super::dispatch::{HeuristicInstance, HeuristicVisitor};
use super::learned_beam::LearnedBeamSearch;
use super::tile_search::{IdaStarTileSearch, OwnedSearch};
use crate::search::Heuristic;
use crate::search::ida_star::{BeamLookahead, IdaStar, IdaStarConfig};
use crate::tiles::domain::TileDomain;
use crate::tiles::heuristics::learned;
use crate::tiles::packed_state::{EightPuzzleState, PackedState};
use crate::tiles::pdb::{BoardState, CatalogHeuristic, CatalogScanner};
use crate::tiles::{Puzzle, State, Tier};

/// The minimum width of a level of the depth-first stack, enough to overlap cache misses.
const MIN_LEVEL_WIDTH: u64 = 64;
/// The memory for fringe search. It holds the tree of nearly every random 15-puzzle with the large
/// tier. On a larger tree, page faults cost more than the saved expansions.
const MAX_FRINGE_BYTES: u64 = 8 << 20;

/// Starts a search from `lower_bound` with `instance`. An anytime search gets no lookahead, since it
/// runs its own beam searches.
pub(super) fn start_tuned_search(
    puzzle: &Puzzle,
    instance: &HeuristicInstance,
    lower_bound: u64,
    is_anytime: bool,
) -> Box<dyn IdaStarTileSearch> {
    instance.dispatch(&puzzle.goal, IdaStarStarter { puzzle, instance, lower_bound, is_anytime })
}

/// As [`start_tuned_search`], with a catalog for the direction that `is_reversed` selects.
pub(super) fn start_catalog_search(
    puzzle: &Puzzle,
    heuristic: CatalogHeuristic,
    is_reversed: bool,
    lower_bound: u64,
    is_anytime: bool,
) -> Box<dyn IdaStarTileSearch> {
    let (start, goal) = puzzle.get_endpoints(is_reversed);
    let has_solution_parity = true;
    let config = tune_config(
        configure_ida_star(puzzle, has_solution_parity, lower_bound),
        (start, goal),
        is_anytime,
    );
    let domain = TileDomain::new(goal);
    let mut algorithm = IdaStar::new(&domain, &heuristic, &BoardState::pack(start), config);
    algorithm.set_scanner(Box::new(CatalogScanner::new(heuristic.clone(), goal)));
    Box::new(OwnedSearch { domain, heuristic, algorithm })
}

struct IdaStarStarter<'a> {
    puzzle: &'a Puzzle,
    instance: &'a HeuristicInstance,
    lower_bound: u64,
    is_anytime: bool,
}

impl HeuristicVisitor for IdaStarStarter<'_> {
    type Output = Box<dyn IdaStarTileSearch>;

    fn visit<S, H>(self, heuristic: H) -> Self::Output
    where
        S: PackedState,
        H: Heuristic<TileDomain<S>> + Send + 'static,
    {
        let Self { puzzle: puzzle @ Puzzle { start, goal, .. }, instance, lower_bound, is_anytime } =
            self;
        let config =
            configure_ida_star(puzzle, instance.has_solution_parity(start, goal), lower_bound);
        let mut config = tune_config(config, (start, goal), is_anytime);
        let is_large_tier =
            matches!(instance, HeuristicInstance::Pdb(mapping) if mapping.tier == Tier::Large);
        if is_large_tier && !is_anytime && goal.shape().cells() > EightPuzzleState::MAX_CELLS {
            config = config.with_fringe(MAX_FRINGE_BYTES);
        }
        let domain = TileDomain::new(goal);
        let algorithm = IdaStar::new(&domain, &heuristic, &S::pack(start), config);
        Box::new(OwnedSearch { domain, heuristic, algorithm })
    }
}

/// Sets the level width and the beam lookahead. The lookahead uses the learned score on boards of
/// more than [`MAX_ALWAYS_OPTIMAL_CELLS`] cells that the score supports.
fn tune_config<S: PackedState>(
    mut config: IdaStarConfig<TileDomain<S>>,
    (start, goal): (&State, &State),
    is_anytime: bool,
) -> IdaStarConfig<TileDomain<S>> {
    let cell_count = goal.shape().cells();
    // The pattern database of an 8-puzzle is exact, so its search expands only the solution path.
    if cell_count > EightPuzzleState::MAX_CELLS {
        config.min_level_width = MIN_LEVEL_WIDTH;
    }
    if is_anytime {
        return config;
    } else if !(MAX_ALWAYS_OPTIMAL_CELLS + 1..=learned::MAX_CELLS).contains(&cell_count) {
        return config.with_lookahead(BeamLookahead::SameHeuristic);
    }
    let (start, goal) = (start.clone(), goal.clone());
    config.with_lookahead(BeamLookahead::Custom(Box::new(move |budget, width, max_depth| {
        LearnedBeamSearch { start: &start, goal: &goal, max_depth }.run(&|_, _| width, budget)
    })))
}

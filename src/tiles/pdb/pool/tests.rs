//! Tests of catalogs against decoded distances, and of the scanner against the generic search.

use std::sync::{Arc, LazyLock};

use super::partition_set::{PartitionSet, find_partitions, list_placements};
use super::patterns::POOL_PATTERNS;
use super::{BoardState, CatalogHeuristic, CatalogScanner, CatalogSelection, PatternPool};
use crate::search::ida_star::{IdaStar, IdaStarConfig};
use crate::search::{Budget, Cores, Heuristic, Limits, Search};
use crate::tiles::domain::TileDomain;
use crate::tiles::packed_state::PackedState;
use crate::tiles::pdb::Tier;
use crate::tiles::pdb::canonical_goal::CanonicalGoal;
use crate::tiles::pdb::database::Database;
use crate::tiles::{
    Algorithm, Criterion, Goal, Move, Puzzle, Shape, SolveSession, State, move_pruning,
};
use crate::util::rng::SeededRng;

/// Boards that take the reference search more expansions than this are skipped.
const MAX_REFERENCE_EXPANSIONS: u64 = 2_000_000;

/// The smallest pool with partitions for a blank in a corner and in the center.
static POOL: LazyLock<Arc<PatternPool>> = LazyLock::new(|| {
    let goal = CanonicalGoal { shape: Shape::new(5, 5).unwrap(), blank: 0 };
    let mut database =
        Database::allocate_pool(goal, &[0, 3, 5].map(|index| POOL_PATTERNS[index])).unwrap();
    database.build(&Cores::new(2), &Budget::start(&Limits::default())).unwrap();
    Arc::new(PatternPool::new(Arc::new(database)).unwrap())
});

fn build_goal(goal: Goal) -> State {
    goal.board(Shape::new(5, 5).unwrap()).unwrap()
}

/// Returns the end of a random walk of at least `length` moves that stops with the blank at `blank`.
fn scramble(mut state: State, length: usize, blank: usize, seed: u64) -> State {
    let (mut rng, mut last_move, mut move_count) = (SeededRng::new(seed, 0), None, 0);
    while move_count < length || state.blank() != blank {
        let step = Move::ALL[rng.sample_below(4)];
        if Some(step.opposite()) != last_move && state.apply(step).is_some() {
            (last_move, move_count) = (Some(step), move_count + 1);
        }
    }
    state
}

#[test]
fn each_pool_tier_has_partitions_for_every_blank_cell() {
    for tier in [Tier::ExtraLarge, Tier::Huge] {
        for blank in 0..25 {
            let goal = scramble(build_goal(Goal::Standard), 0, blank, 0);
            let placements = list_placements(
                POOL_PATTERNS[..tier.get_pool_size().unwrap()].iter().copied(),
                &goal,
            );
            assert!(!find_partitions(&placements, blank).is_empty(), "{tier}, blank {blank}");
        }
    }
}

#[test]
fn scanner_and_generic_search_find_the_optimal_length() {
    let (limits, mut reversed_count, mut tested_count) = (Limits::default(), 0, 0);
    let budget = &Budget::start(&limits);
    for seed in 0..24 {
        let goal = build_goal([Goal::Standard, Goal::BlankFirst, Goal::Snail][seed % 3].clone());
        let start = scramble(goal.clone(), 20 + seed, [0, 4, 12, 20][seed % 4], seed as u64);
        let reference = Puzzle::new(start.clone(), Criterion::LinearConflict)
            .with_algorithm(Algorithm::IdaStar);
        let mut reference = SolveSession::new(reference.with_goal(goal.clone()).unwrap()).unwrap();
        let Some(expected) = reference.advance(MAX_REFERENCE_EXPANSIONS, &()).unwrap() else {
            continue;
        };
        let selection =
            CatalogSelection::new(&POOL, (&start, &goal), (expected.len() as u32, true), budget)
                .unwrap();
        reversed_count += usize::from(selection.is_reversed);
        let (start, goal) = if selection.is_reversed { (goal, start) } else { (start, goal) };
        let (domain, heuristic, packed) =
            (&TileDomain::new(&goal), &selection.heuristic, &BoardState::pack(&start));
        let search = Search { domain, heuristic, budget, trace: None };
        for (is_scanned, thread_count) in [(false, 1), (true, 1), (true, 16)] {
            let config = IdaStarConfig::new(Cores::new(thread_count))
                .with_move_pruning(move_pruning::select_fsm);
            let mut algorithm =
                IdaStar::new(domain, heuristic, packed, config.with_parity_rounding());
            if is_scanned {
                algorithm.set_scanner(Box::new(CatalogScanner::new(heuristic.clone(), &goal)));
            }
            let outcome = search.run_to_end(packed, algorithm);
            let (path, mut end) = (outcome.path.unwrap(), start.clone());
            assert!(path.iter().all(|&action| end.apply(Move::from_action(action)).is_some()));
            assert_eq!(
                (path.len(), outcome.lower_bound, end),
                (expected.len(), expected.lower_bound(), goal.clone())
            );
        }
        tested_count += 1;
    }
    assert!(
        tested_count >= 10 && (1..tested_count).contains(&reversed_count),
        "{tested_count} {reversed_count}"
    );
}

#[test]
fn incremental_values_equal_decoded_values() {
    let goal = build_goal(Goal::Standard);
    let set = PartitionSet::new(&POOL, &goal);
    let (heuristic, domain) =
        (CatalogHeuristic::new(&POOL, &set, &set.partitions), TileDomain::new(&goal));
    let (mut state, mut rng) = (BoardState::pack(&goal), SeededRng::new(1, 0));
    let (mut h, mut memo) = heuristic.evaluate(&state);
    assert_eq!((h, set.partitions.len()), (0, 2));
    for action in std::iter::repeat_with(|| rng.sample_below(4) as u8).take(3000) {
        use crate::search::Domain;
        if domain.actions(&state) >> action & 1 == 1 {
            let step = domain.step(&state, action);
            let mut probe = heuristic.probe(&state, h, &memo, step);
            heuristic.prefetch_entries(&mut probe);
            (h, state) = (heuristic.estimate(&mut probe), domain.apply(&state, step));
            heuristic.update_memo(&mut memo, &probe);
            assert_eq!(memo.sums, heuristic.evaluate(&state).1.sums);
        }
    }
    assert!(h > 60);
}

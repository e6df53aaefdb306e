//! The public interface of `State`, `Puzzle` and `Solution`.

mod common;

use std::assert_matches;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use common::{
    DEPTH_22_BOARD, INTRACTABLE_BOARD, build_goal, build_state, list_goals, list_neighbors,
    parse_state, replay_moves, shuffle_tiles,
};
use tilestar::search::PdbEvent;
use tilestar::search::{Cores, Limits, Stats, Status};
use tilestar::tiles::{Observer, StateError, Tables, Tier};
use tilestar::{Algorithm, Criterion, Goal, Move, Puzzle, Shape, SolveError, State};

const SIZES: [&str; 9] = ["1x1", "1x4", "4x1", "1x9", "2x2", "2x3", "3x3", "4x4", "7x19"];

#[test]
fn state_requires_a_permutation() {
    let new = |tiles: &[u32]| State::new(Shape::new(2, 2).unwrap(), tiles.to_vec());
    assert_matches!(new(&[1, 2, 0]), Err(StateError::WrongCount { found: 3, .. }));
    assert_eq!(new(&[1, 2, 2, 0]), Err(StateError::Repeated { tile: 2, cell: 2, missing: 3 }));
    assert_eq!(new(&[1, 2, 3, 4]), Err(StateError::OutOfRange { tile: 4, cell: 3, missing: 0 }));
    assert!(Shape::new(0, 3).is_err() && Shape::new(usize::MAX, 2).is_err());
}

#[test]
fn equality_and_hashing_depend_on_the_arrangement_alone() {
    let hasher = RandomState::new();
    let solution = Puzzle::new(parse_state(DEPTH_22_BOARD), Criterion::Manhattan).solve().unwrap();
    let reached = solution.states().last().unwrap();
    for same in [
        parse_state("123456780"),
        parse_state("1 2 3\n4 5 6\n7 8 0"),
        build_goal(&Goal::Standard, "3"),
    ] {
        assert_eq!(reached, same);
        assert_eq!(hasher.hash_one(&reached), hasher.hash_one(&same));
    }
    let shapes = ["1x6", "2x3", "3x2", "6x1"].map(|size| build_goal(&Goal::Standard, size));
    assert_eq!(HashSet::from(shapes).len(), 4);
}

#[test]
fn state_round_trips_through_both_display_forms() {
    for board in SIZES.into_iter().flat_map(list_goals) {
        assert_eq!(parse_state(&format!("{board}")), board);
        assert_eq!(parse_state(&format!("{board:#}")), board);
    }
}

#[test]
fn children_are_the_legal_moves() {
    for goal in SIZES.map(|size| build_goal(&Goal::Standard, size)) {
        for board in (0..40).map(|seed| build_state(&shuffle_tiles(goal.tiles(), seed), &goal)) {
            let expected: Vec<_> = list_neighbors(board.tiles(), board.shape().cols()).collect();
            let children: Vec<_> = board.children().map(|item| item.1.tiles().to_vec()).collect();
            assert_eq!(children, expected);
            for (step, child) in board.children() {
                assert_eq!(
                    child,
                    build_state(&replay_moves(&board, &step.letter().to_string()).0, &goal)
                );
            }
        }
    }
}

#[test]
fn named_goals_are_the_known_arrangements() {
    for (named, size, expected) in [
        (Goal::Standard, "2x3", "1 2 3/4 5 0"),
        (Goal::BlankFirst, "3x2", "0 1/2 3/4 5"),
        (Goal::Snail, "3x3", "1 2 3/8 0 4/7 6 5"),
        (Goal::Snail, "4x4", "1 2 3 4/12 13 14 5/11 0 15 6/10 9 8 7"),
        (Goal::Snail, "2x4", "1 2 3 4/0 7 6 5"),
        (Goal::Snail, "3x1", "1/2/0/"),
    ] {
        assert_eq!(build_goal(&named, size).to_string(), expected);
    }
}

#[test]
fn puzzle_rejects_goal_of_different_shape() {
    let puzzle = Puzzle::new(parse_state("1 2 3/0 4 5"), Criterion::Manhattan);
    assert!(puzzle.is_goal(&parse_state("1 2 3/4 5 0")) && !puzzle.is_goal(puzzle.start()));
    assert!(!puzzle.is_goal(&parse_state("1 2/3 4/5 0")));
    let error = puzzle.with_goal(parse_state("1 2/3 4/5 0")).unwrap_err();
    assert_eq!(error.to_string(), "the goal is 3x2 but the board is 2x3");
}

#[test]
fn a_solution_gives_moves_tiles_and_states() {
    let solution = Puzzle::new(parse_state("012453786"), Criterion::Manhattan).solve().unwrap();
    let moves = [Move::Right, Move::Right, Move::Down, Move::Down];
    assert_eq!(solution.moves().collect::<Vec<_>>(), moves);
    assert_eq!(solution.tiles().collect::<Vec<_>>(), [1, 2, 3, 6]);
    let states = ["012453786", "102453786", "120453786", "123450786", "123456780"];
    assert_eq!(solution.states().collect::<Vec<_>>(), states.map(parse_state));
}

#[test]
fn solved_board_needs_no_expansion() {
    for algorithm in Algorithm::FOR_TILES {
        for goal in SIZES.map(|size| build_goal(&Goal::Standard, size)) {
            let puzzle = Puzzle::new(goal.clone(), Criterion::Manhattan).with_algorithm(algorithm);
            let solution = puzzle.solve().unwrap();
            assert!(solution.is_empty() && solution.is_optimal());
            assert_eq!(solution.states().collect::<Vec<_>>(), [goal]);
            let Stats { expanded, generated, enqueued, max_queue, .. } = *solution.stats();
            assert_eq!([expanded, generated, enqueued, max_queue], [0, 0, 1, 1], "{algorithm}");
        }
    }
}

#[test]
fn an_unsolvable_board_is_never_searched() {
    let panicking_criterion = Criterion::custom(|_, _| -> f64 { panic!("a search began") });
    for size in ["1x4", "4x1", "2x2", "3x3", "4x4", "7x19"] {
        let goal = build_goal(&Goal::Standard, size);
        let mut tiles = goal.tiles().to_vec();
        tiles.swap(0, 1);
        for algorithm in Algorithm::FOR_TILES {
            let puzzle = Puzzle::new(build_state(&tiles, &goal), panicking_criterion.clone());
            let Err(SolveError::Unsolvable(reason)) = puzzle.with_algorithm(algorithm).solve()
            else {
                panic!("{algorithm} on {size}");
            };
            assert_matches!(reason.swap, Some((1, 2) | (2, 1)), "{reason}");
        }
    }
}

#[test]
fn inadmissible_heuristic_is_not_reported_optimal() {
    let inflated = |board: &State, _: &State| {
        5.0 * Puzzle::new(board.clone(), Criterion::Manhattan).estimate()
    };
    let solution =
        Puzzle::new(parse_state(DEPTH_22_BOARD), Criterion::custom(inflated)).solve().unwrap();
    assert!(solution.len() > 22 && !solution.is_optimal() && solution.lower_bound() <= 22);
}

#[test]
fn custom_heuristic_may_return_any_float() {
    for value in [f64::NAN, f64::NEG_INFINITY, -1.0, 0.5, 1e300, f64::INFINITY] {
        let puzzle = Puzzle::new(parse_state("012453786"), Criterion::custom(move |_, _| value));
        assert_eq!(puzzle.solve().unwrap().len(), 4, "{value}");
    }
}

/// Returns searches that cannot finish, for each packed state type.
fn build_intractable_puzzles(algorithms: &[Algorithm]) -> impl Iterator<Item = Puzzle> {
    ["4x4", "5x5", "8x8", "12x12"].into_iter().flat_map(move |size| {
        let goal = build_goal(&Goal::Standard, size);
        let mut boards = (0..).map(|seed| build_state(&shuffle_tiles(goal.tiles(), seed), &goal));
        let puzzle =
            Puzzle::new(boards.find(|item| item.can_reach(&goal)).unwrap(), Criterion::Uniform);
        algorithms.iter().map(move |&algorithm| puzzle.clone().with_algorithm(algorithm))
    })
}

const CLOSED_LIST_ALGORITHMS: [Algorithm; 4] =
    [Algorithm::AStar, Algorithm::Bfs, Algorithm::Dfs, Algorithm::Greedy];
const ITERATIVE_ALGORITHMS: [Algorithm; 2] = [Algorithm::IdaStar, Algorithm::Iddfs];

#[test]
fn a_search_stays_within_its_memory_limit() {
    for puzzle in build_intractable_puzzles(&CLOSED_LIST_ALGORITHMS) {
        for limit in [1 << 10, 1 << 18, 3 << 20] {
            let Err(SolveError::MemoryLimit(summary)) =
                puzzle.clone().with_memory_limit(limit).solve()
            else {
                panic!("{puzzle:?}");
            };
            assert!(summary.stats.peak_bytes <= limit, "{summary:?}");
            let is_limit_used = summary.stats.expanded > 0 && summary.stats.peak_bytes > limit / 4;
            assert!(is_limit_used || limit == 1 << 10, "{summary:?}");
        }
    }
}

#[test]
fn a_search_stops_at_its_time_limit_or_when_interrupted() {
    let interrupt = Some(Arc::new(AtomicBool::new(true)));
    for puzzle in build_intractable_puzzles(&CLOSED_LIST_ALGORITHMS)
        .chain(build_intractable_puzzles(&ITERATIVE_ALGORITHMS))
    {
        let error = puzzle.clone().with_time_limit(Duration::from_millis(5)).solve().unwrap_err();
        assert_matches!(error, SolveError::TimeLimit(_), "{puzzle:?}");
        let limits = Limits { interrupt: interrupt.clone(), ..Limits::default() };
        assert_eq!(puzzle.with_limits(limits).solve().unwrap_err().status(), Status::Interrupted);
    }
}

#[test]
fn stopped_search_reports_valid_lower_bound() {
    let mut bounds = HashSet::new();
    for algorithm in CLOSED_LIST_ALGORITHMS.into_iter().chain(ITERATIVE_ALGORITHMS) {
        for limit in (8..22).map(|power| 1 << power) {
            // This board is 36 moves from its goal, the maximum for its shape.
            let puzzle = Puzzle::new(parse_state("0 7 2 1/4 3 6 5"), Criterion::Misplaced);
            let puzzle = puzzle.with_algorithm(algorithm).with_memory_limit(limit);
            if let Err(error) = puzzle.with_time_limit(Duration::from_millis(5)).solve() {
                bounds.insert(error.summary().unwrap().lower_bound as u64);
            }
        }
    }
    assert!(bounds.len() > 1 && bounds.iter().all(|&bound| bound <= 36), "{bounds:?}");
}

#[test]
fn hill_climbing_gives_up_on_a_solvable_board() {
    let puzzle = Puzzle::new(parse_state(INTRACTABLE_BOARD), Criterion::Manhattan);
    let error = puzzle.with_algorithm(Algorithm::HillClimbing).solve().unwrap_err();
    assert_eq!(error.status(), Status::GaveUp);
}

#[test]
fn single_threaded_search_is_deterministic() {
    for algorithm in
        Algorithm::FOR_TILES.into_iter().filter(|&item| item != Algorithm::HillClimbing)
    {
        let puzzle = Puzzle::new(parse_state(DEPTH_22_BOARD), Criterion::Misplaced)
            .with_algorithm(algorithm);
        let [first, second] = [(); 2].map(|()| {
            let solution = puzzle.solve().unwrap();
            (solution.moves().collect::<Vec<_>>(), Stats { seconds: 0.0, ..*solution.stats() })
        });
        assert_eq!(first, second, "{algorithm}");
    }
}

#[test]
fn parallel_search_is_optimal() {
    for criterion in [Criterion::Misplaced, Criterion::Manhattan] {
        let puzzle =
            Puzzle::new(parse_state("867254301"), criterion).with_algorithm(Algorithm::IdaStar);
        let solution = puzzle.with_cores(Cores::new(4)).solve().unwrap();
        assert_eq!((solution.len(), solution.is_optimal()), (31, true));
    }
}

#[test]
fn identical_heuristics_give_identical_counts() {
    use Criterion::{Euclidean, LinearConflict, Manhattan, Misplaced};
    for criterion in [Misplaced, Manhattan, Euclidean, LinearConflict] {
        let built_in = criterion.clone();
        let custom = Criterion::admissible(move |board: &State, _: &State| {
            Puzzle::new(board.clone(), built_in.clone()).estimate()
        });
        for board in ["1 0 2/7 5 4/8 6 3", "2 5 3/7 4 6/1 8 0", "4 1 3/7 2 6/5 8 0", "0 3/2 1"] {
            for algorithm in [Algorithm::AStar, Algorithm::IdaStar, Algorithm::Greedy] {
                let [expected, actual] = [&criterion, &custom].map(|criterion| {
                    let puzzle = Puzzle::new(parse_state(board), criterion.clone());
                    let solution = puzzle.with_algorithm(algorithm).solve().unwrap();
                    (Stats { seconds: 0.0, peak_bytes: 0, ..*solution.stats() }, solution.len())
                });
                assert_eq!(actual, expected, "{algorithm} with {criterion} on {board}");
            }
        }
    }
}

#[test]
fn auto_selects_pattern_databases_within_the_memory_limit() {
    struct BuildRecorder(AtomicU64);
    impl Observer<tilestar::State> for BuildRecorder {
        fn on_pdb_event(&self, event: &PdbEvent) {
            if let PdbEvent::Building { bytes, .. } = event {
                self.0.fetch_add(*bytes, Ordering::Relaxed);
            }
        }
    }
    let start = parse_state("14 9 6 2/13 8 3 0/12 1 10 11/5 4 15 7");
    for (limit, expected_bytes) in [(200_000, 0..1), (20 << 20, 1 << 20..20 << 20)] {
        let (tables, recorder) = (Tables::default(), BuildRecorder(0.into()));
        let puzzle = Puzzle::auto(start.clone()).with_tables(tables.clone());
        // Without a limit, a batch of this size selects the large tier.
        tables.expect(puzzle.goal(), 1 << 40);
        let solution = puzzle.with_memory_limit(limit).solve_observed(&recorder).unwrap();
        assert_eq!((solution.len(), solution.is_optimal()), (50, true));
        assert!(expected_bytes.contains(&recorder.0.into_inner()), "limit {limit}");
    }
}

#[test]
fn tier_criterion_and_goal_names_are_stable() {
    for (tier, name) in Tier::ALL.into_iter().zip(["tiny", "small", "large"]) {
        assert_eq!((tier.name(), name.to_uppercase().parse()), (name, Ok(tier)));
        assert_eq!(serde_json::to_value(tier).unwrap(), name);
        assert_eq!(serde_json::from_value::<Tier>(name.into()).unwrap(), tier);
    }
    let names =
        ["uniform", "misplaced", "manhattan", "euclidean", "linear-conflict", "pdb", "learned"];
    assert_eq!(names.map(|name| name.parse::<Criterion>().unwrap().name()), names);
    assert_eq!("custom".parse::<Criterion>().unwrap_err().expected, names);
    assert_eq!(Criterion::custom(|_, _| 0).name(), "custom");
    assert_eq!(Goal::NAMED.map(|goal| goal.to_string()), ["standard", "blank-first", "snail"]);
    assert_eq!(Goal::Board(parse_state("1 2/0 3")).to_string(), "1 2/0 3");
}

//! Boards of more than 16 cells: the anytime solver and its schedule, beam search, and hints.

use std::assert_matches;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tilestar::search::{Clock, Cores, Limits};
use tilestar::tiles::SolveSession;
use tilestar::{Algorithm, Criterion, Hints, Move, Puzzle, Shape, Solution, SolveError, State};

/// Returns a linear congruential generator, so that no test board depends on the library's RNG.
fn create_rng(mut seed: u64) -> impl FnMut(usize) -> usize {
    move |bound| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % bound
    }
}

/// Returns a random start and a random goal that it can reach.
fn generate_instance(rows: usize, cols: usize, seed: u64) -> (State, State) {
    let mut sample_below = create_rng(seed);
    let mut board = || {
        let mut tiles: Vec<u32> = (0..(rows * cols) as u32).collect();
        (1..tiles.len()).for_each(|last| tiles.swap(last, sample_below(last + 1)));
        State::new(Shape::new(rows, cols).unwrap(), tiles).unwrap()
    };
    let goal = board();
    (std::iter::repeat_with(board).find(|start| start.can_reach(&goal)).unwrap(), goal)
}

fn apply_random_walk(goal: &State, steps: usize, seed: u64) -> State {
    let (mut board, mut sample_below) = (goal.clone(), create_rng(seed));
    (0..steps).for_each(|_| _ = board.apply(Move::ALL[sample_below(4)]));
    board
}

fn build_auto_puzzle((start, goal): (State, State), millis: u64) -> Puzzle {
    Puzzle::auto(start).with_goal(goal).unwrap().with_time_limit(Duration::from_millis(millis))
}

/// Returns a puzzle whose interrupt flag is already set, so that it yields its first solution.
fn build_interrupted_puzzle(boards: (State, State)) -> Puzzle {
    let interrupt = Some(Arc::new(AtomicBool::new(true)));
    build_auto_puzzle(boards, 0).with_limits(Limits { interrupt, ..Limits::default() })
}

/// Replays the solution on a grid that is independent of the library.
fn assert_solves(puzzle: &Puzzle, solution: &Solution) {
    let mut grid: Vec<Vec<u32>> = puzzle.start().rows().map(<[u32]>::to_vec).collect();
    let (mut row, mut col) =
        (puzzle.start().blank() / grid[0].len(), puzzle.start().blank() % grid[0].len());
    for (step, tile) in solution.moves().zip(solution.tiles()) {
        grid[row][col] = tile;
        match step {
            Move::Up => row -= 1,
            Move::Down => row += 1,
            Move::Left => col -= 1,
            Move::Right => col += 1,
        }
        assert_eq!(std::mem::take(&mut grid[row][col]), tile);
    }
    assert_eq!(grid.concat(), puzzle.goal().tiles());
    assert!(solution.lower_bound() <= solution.len() as u64);
}

fn compute_manhattan_distance(puzzle: &Puzzle) -> f64 {
    let manhattan_puzzle = Puzzle::new(puzzle.start().clone(), Criterion::Manhattan);
    manhattan_puzzle.with_goal(puzzle.goal().clone()).unwrap().estimate()
}

fn build_proptest_config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..<_>::default()
    }
}

fn generate_shapes() -> impl Strategy<Value = (usize, usize)> {
    prop_oneof![
        (2..3_usize, 9..30_usize),
        (9..30_usize, 2..3_usize),
        (3..11_usize, 6..11_usize),
        (6..11_usize, 3..6_usize)
    ]
}

proptest! {
    #![proptest_config(build_proptest_config(1500))]

    #[test]
    fn first_solution_is_valid_for_any_shape_and_goal((rows, cols) in generate_shapes(), seed: u64, steps in 0..400_usize) {
        let (start, goal) = generate_instance(rows, cols, seed);
        for start in [start, apply_random_walk(&goal, steps, seed)] {
            let puzzle = build_interrupted_puzzle((start, goal.clone()));
            assert_solves(&puzzle, &puzzle.solve().unwrap());
        }
    }
}

proptest! {
    #![proptest_config(build_proptest_config(24))]

    #[test]
    fn optimized_solution_is_valid_and_no_longer_than_first((rows, cols) in generate_shapes(), seed: u64, threads in 1..3_usize) {
        let boards = generate_instance(rows, cols, seed);
        let puzzle = build_auto_puzzle(boards.clone(), 60).with_cores(Cores::new(threads));
        let solution = puzzle.solve().unwrap();
        assert_solves(&puzzle, &solution);
        prop_assert!(solution.len() <= build_interrupted_puzzle(boards).solve().unwrap().len());
    }

    #[test]
    fn short_scramble_is_proven_optimal_at_astar_length(rows in 3..26_usize, cols in 6..26_usize, seed: u64) {
        let goal = generate_instance(rows, cols, seed).1;
        let start = apply_random_walk(&goal, 40, seed);
        let astar = Puzzle::new(start.clone(), Criterion::Manhattan).with_goal(goal.clone()).unwrap();
        let solution = build_auto_puzzle((start, goal), 60_000).solve().unwrap();
        prop_assert!(solution.is_optimal());
        prop_assert_eq!(solution.len(), astar.solve().unwrap().len());
    }
}

#[test]
fn one_row_or_column_is_solved_by_sliding_the_blank() {
    for (rows, cols) in [(1, 300), (300, 1)] {
        let start = State::new(Shape::new(rows, cols).unwrap(), (0..300).collect()).unwrap();
        let solution = Puzzle::auto(start).solve().unwrap();
        assert!(solution.len() == 299 && solution.is_optimal());
    }
}

#[test]
fn boards_larger_than_subproblem_stay_within_manhattan_ratio() {
    for (rows, cols) in [(40, 40), (13, 60), (90, 5)] {
        let puzzle = build_auto_puzzle(generate_instance(rows, cols, 1), 500);
        let solution = puzzle.solve().unwrap();
        assert_solves(&puzzle, &solution);
        let max_ratio = if rows == cols { 3.2 } else { 4.6 };
        assert!(
            (solution.len() as f64) < max_ratio * compute_manhattan_distance(&puzzle),
            "{rows}x{cols}: {}",
            solution.len()
        );
        assert!(!solution.is_optimal() && !solution.summary().interrupted);
    }
}

#[test]
fn interrupt_returns_incumbent_marked_as_interrupted() {
    let solution = build_interrupted_puzzle(generate_instance(6, 6, 2)).solve().unwrap();
    assert!(solution.summary().interrupted && !solution.is_optimal());
}

#[test]
fn solution_over_memory_limit_is_rejected_before_search() {
    // The solutions need 4 MB and 750 kB, respectively.
    for (rows, cols, bytes) in [(200, 200, 2_000_000), (2, 1000, 680_000)] {
        let puzzle =
            build_auto_puzzle(generate_instance(rows, cols, 3), 60_000).with_memory_limit(bytes);
        let Err(SolveError::MemoryLimit(summary)) = puzzle.solve() else { panic!("{rows}x{cols}") };
        assert_eq!(
            (summary.stats.peak_bytes, summary.lower_bound),
            (0, compute_manhattan_distance(&puzzle))
        );
    }
}

#[test]
fn optimal_only_returns_no_suboptimal_solution() {
    let result = build_auto_puzzle(generate_instance(7, 7, 4), 30).optimal_only().solve();
    assert_matches!(result, Err(SolveError::TimeLimit(_)));
}

fn build_beam_puzzle((start, goal): (State, State), criterion: Criterion, width: usize) -> Puzzle {
    let puzzle = Puzzle::new(start, criterion).with_goal(goal).unwrap();
    puzzle.with_algorithm(Algorithm::Beam).with_width(width)
}

#[test]
fn learned_beam_is_deterministic_and_within_manhattan_ratio() {
    for (rows, cols, max_ratio) in [(5, 5, 1.5), (7, 7, 1.5), (3, 9, 1.8), (10, 10, 1.6)] {
        let (mut moves, mut distance) = (0.0, 0.0);
        for seed in 0..4 {
            let puzzle =
                build_beam_puzzle(generate_instance(rows, cols, seed), Criterion::Learned, 100);
            let [solution, repeated_solution] = [(); 2].map(|()| puzzle.solve().unwrap());
            assert_solves(&puzzle, &solution);
            assert!(
                solution.moves().eq(repeated_solution.moves())
                    && solution.stats().expanded == repeated_solution.stats().expanded
            );
            assert_eq!(solution.stats().max_queue, 100);
            (moves, distance) =
                (moves + solution.len() as f64, distance + compute_manhattan_distance(&puzzle));
        }
        assert!(moves < max_ratio * distance, "{rows}x{cols}: {moves} against {distance}");
    }
}

#[test]
fn unbounded_beam_matches_astar_length() {
    for (seed, criterion) in [(1, Criterion::Learned), (2, Criterion::Uniform), (3, Criterion::Pdb)]
    {
        let puzzle = build_beam_puzzle(generate_instance(3, 3, seed), criterion, 200_000);
        let astar = puzzle.clone().with_algorithm(Algorithm::AStar);
        assert_eq!(puzzle.solve().unwrap().len(), astar.solve().unwrap().len());
    }
}

#[test]
fn uninformed_narrow_beam_gives_up() {
    let result = build_beam_puzzle(generate_instance(6, 6, 1), Criterion::Uniform, 2).solve();
    assert_matches!(result, Err(SolveError::GaveUp(_)));
}

#[test]
fn hints_reach_goal_after_player_deviates() {
    let (mut board, goal) = generate_instance(6, 7, 5);
    let (mut hints, mut sample_below) =
        (Hints::new(build_auto_puzzle((board.clone(), goal.clone()), 5)), create_rng(5));
    for _ in 0..20 {
        let hint = hints.hint(&board).unwrap().unwrap();
        assert_eq!(hints.hint(&board).unwrap(), Some(hint));
        board.apply(if sample_below(2) == 0 { hint.step } else { Move::ALL[sample_below(4)] });
    }
    let mut remaining_moves = usize::MAX;
    while let Some(hint) = hints.hint(&board).unwrap() {
        assert!(hint.moves_left < remaining_moves && (hint.is_optimal || hint.moves_left > 1));
        assert_eq!(board.apply(hint.step), Some(hint.tile));
        remaining_moves = hint.moves_left;
    }
    assert_eq!((board, remaining_moves), (goal, 1));
    assert!(hints.hint(&"1 2/0 3".parse().unwrap()).is_err());
}

#[test]
fn hint_is_marked_shortest_only_if_optimal() {
    let (mut board, goal) = generate_instance(3, 3, 6);
    let distance = |board: &State| {
        build_auto_puzzle((board.clone(), goal.clone()), 60_000).solve().unwrap().len()
    };
    let greedy =
        build_auto_puzzle((board.clone(), goal.clone()), 60_000).with_algorithm(Algorithm::Greedy);
    let (mut hints, mut unproven_count) = (Hints::new(greedy), 0);
    while let Some(hint) = hints.hint(&board).unwrap() {
        let before = distance(&board);
        board.apply(hint.step);
        assert!(!hint.is_optimal || distance(&board) + 1 == before);
        unproven_count += usize::from(!hint.is_optimal);
    }
    assert!(unproven_count > 0);
}

/// Simulated time that advances by [`Self::TICK`] at each reading, so that a search on one core is
/// deterministic.
#[derive(Default)]
struct SimulatedTime(Arc<AtomicU32>);

impl SimulatedTime {
    const TICK: Duration = Duration::from_micros(500);

    fn elapsed(&self) -> Duration {
        Self::TICK * self.0.load(Ordering::Relaxed)
    }

    fn build_limits(&self, time: Option<Duration>) -> Limits {
        let (origin, reading_count) = (Instant::now(), self.0.clone());
        let read_time = move || origin + Self::TICK * reading_count.fetch_add(1, Ordering::Relaxed);
        Limits { time, clock: Clock::from_fn(read_time), ..Limits::default() }
    }

    fn build_puzzle(&self, boards: (State, State), time: Option<Duration>) -> Puzzle {
        build_auto_puzzle(boards, 0).with_cores(Cores::new(1)).with_limits(self.build_limits(time))
    }
}

#[test]
fn schedule_uses_its_time_and_ends_by_the_deadline() {
    // The final time checks also advance the clock.
    let tolerance = 50 * SimulatedTime::TICK;
    // The sizes reach the subproblem search, window optimization and repeated reductions.
    for (side, millis) in [(6, None), (16, Some(200)), (30, Some(200))] {
        let (time, limit) = (SimulatedTime::default(), millis.map(Duration::from_millis));
        let puzzle = time.build_puzzle(generate_instance(side, side, 1), limit);
        assert_solves(&puzzle, &puzzle.solve().unwrap());
        let (elapsed, deadline) = (time.elapsed(), limit.unwrap_or(Duration::from_secs(1)));
        let expected = deadline * 3 / 4..=deadline + tolerance;
        assert!(expected.contains(&elapsed), "{side}x{side}: {elapsed:?} of {deadline:?}");
    }
}

#[test]
fn schedule_is_deterministic_under_a_simulated_clock() {
    let [first, second] = [(); 2].map(|()| {
        let puzzle = SimulatedTime::default().build_puzzle(generate_instance(7, 7, 2), None);
        let solution = puzzle.solve().unwrap();
        (Vec::from_iter(solution.moves()), solution.stats().expanded)
    });
    assert_eq!(first, second);
}

#[test]
fn optimality_proof_ends_the_schedule_early() {
    let (time, goal) = (SimulatedTime::default(), generate_instance(6, 6, 3).1);
    let boards = (apply_random_walk(&goal, 120, 3), goal);
    let puzzle = time.build_puzzle(boards, Some(Duration::from_secs(3600)));
    let solution = puzzle.solve().unwrap();
    // A length above the Manhattan distance shows that the initial bound was not sufficient.
    assert!(solution.is_optimal() && solution.len() as f64 > compute_manhattan_distance(&puzzle));
    assert!(time.elapsed() < Duration::from_secs(10), "{:?}", time.elapsed());
}

#[test]
fn later_runs_continue_from_the_incumbent_and_lower_bound() {
    for (rows, cols, long_millis) in [(6, 6, 2000), (30, 30, 300)] {
        let time = SimulatedTime::default();
        let puzzle =
            time.build_puzzle(generate_instance(rows, cols, 4), Some(Duration::from_millis(50)));
        let mut session = SolveSession::new(puzzle.clone()).unwrap();
        let mut previous = session.run(&()).unwrap();
        let first_length = previous.len();
        for millis in [0, long_millis, 0, 20] {
            session.set_limits(time.build_limits(Some(Duration::from_millis(millis))));
            let solution = session.run(&()).unwrap();
            assert_solves(&puzzle, &solution);
            assert!(solution.len() <= previous.len(), "{rows}x{cols} after {millis} ms");
            assert!(solution.lower_bound() >= previous.lower_bound());
            // Without time, a reduction from scratch would fail or give a longer solution.
            assert!(millis > 0 || solution.moves().eq(previous.moves()));
            previous = solution;
        }
        assert!(previous.len() < first_length, "{rows}x{cols}: no gain on {first_length} moves");
    }
}

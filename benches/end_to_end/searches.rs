//! The library's searches of boards.

use std::hint::black_box;

use tilestar::api::{SolverConfig, Suite, SuiteOptions};
use tilestar::search::{Cores, Limits};
use tilestar::tiles::{Tables, Tier, read};
use tilestar::{Algorithm, Criterion, Goal, Hints, Puzzle, SolveError, State};

use crate::inputs::{self, create_standard_goal, generate_random_boards, sample_boards_at_depth};
use crate::timing_table::{Result, Timing, TimingTable, measure_time};

/// The solver string, board size, solution depth (`None` for random boards) and board count.
const SOLVERS: [(&str, &str, Option<u32>, usize); 24] = [
    ("astar:uniform", "3x3", None, 5),
    ("astar:misplaced", "3x3", None, 20),
    ("astar:manhattan", "3x3", None, 300),
    ("astar:euclidean", "3x3", None, 100),
    ("astar:linear-conflict", "3x3", None, 300),
    ("astar:pdb", "3x3", None, 1000),
    ("bfs", "3x3", None, 5),
    ("dfs", "3x3", None, 5),
    ("iddfs", "3x3", None, 2),
    ("greedy", "3x3", None, 1000),
    ("hill-climbing", "3x3", None, 10_000),
    ("idastar:manhattan", "3x3", None, 500),
    ("astar:manhattan", "4x4", Some(36), 5),
    ("astar:manhattan:2", "4x4", None, 10),
    ("idastar:manhattan", "4x4", Some(40), 5),
    ("idastar:linear-conflict", "4x4", Some(40), 5),
    ("idastar:pdb", "4x4", Some(40), 20),
    ("beam:manhattan", "4x4", None, 10),
    ("beam:learned", "5x5", None, 1),
    ("greedy", "5x5", None, 5),
    ("astar:manhattan", "11x11", Some(36), 10),
    ("astar:manhattan", "12x12", Some(36), 10),
    ("idastar:manhattan", "11x11", Some(36), 10),
    ("idastar:manhattan", "12x12", Some(36), 10),
];

pub fn add_rows(table: &mut TimingTable) {
    add_solver_rows(table);
    add_closure_rows(table);
    add_goal_rows(table);
    table.add_scaling_row("read::boards, 4x4", "boards", 50_000, |count| {
        let text = inputs::format_random_boards("4x4", count)?;
        measure_time(|| Ok(read::boards(&text, None)?.len()))
    });
    table.add_scaling_row("all_shortest, 3x3", "boards", 1000, |count| {
        time_boards(&generate_random_boards(&create_standard_goal("3x3")?, count), |board| {
            black_box(Puzzle::auto(board).find_all_optimal(&())?);
            Ok(1)
        })
    });
    table.add_scaling_row("Hints, whole games, 3x3", "hints", 1000, |count| {
        time_boards(&generate_random_boards(&create_standard_goal("3x3")?, count), |mut board| {
            let (mut hints, mut hint_count) = (Hints::new(Puzzle::auto(board.clone())), 0);
            while let Some(hint) = hints.hint(&board)? {
                board.apply(hint.step);
                hint_count += 1;
            }
            Ok(hint_count)
        })
    });
    table.add_scaling_row("Solution::tiles, one big board", "moves", 1000, |cells| {
        let (_, solution) = inputs::solve_random_board(cells)?;
        measure_time(|| Ok(solution.tiles().map(black_box).count()))
    });
}

fn add_solver_rows(table: &mut TimingTable) {
    for (name, size, depth, count) in SOLVERS {
        let boards = depth.map_or("random".to_owned(), |depth| format!("depth {depth}"));
        table.add_scaling_row(
            &format!("Puzzle, {name}, {size}, {boards}"),
            "expansions",
            count,
            |count| {
                let (solver, goal): (SolverConfig, _) =
                    (SolverConfig::parse(Default::default(), name)?, create_standard_goal(size)?);
                let boards = match depth {
                    Some(depth) => sample_boards_at_depth(&goal, depth, count)?,
                    None => generate_random_boards(&goal, count),
                };
                let text = String::from_iter(boards.iter().map(|board| format!("{board}\n")));
                let cases = Suite::parse(name, &text, &SuiteOptions::default())?.instances;
                let tables = Tables::default();
                if solver.uses_precomputation() {
                    tables.load_or_build_tier(
                        &goal,
                        Tier::Small,
                        &Cores::new(1),
                        &Limits::default(),
                        &(),
                    )?;
                }
                let puzzles = cases
                    .iter()
                    .flat_map(|case| solver.create_puzzle(case))
                    .map(|puzzle| puzzle.with_tables(tables.clone()));
                measure_time(|| puzzles.clone().map(count_expansions).sum())
            },
        );
    }
}

fn add_closure_rows(table: &mut TimingTable) {
    let misplaced = Criterion::admissible(|board: &State, goal: &State| {
        let pairs = board.tiles().iter().zip(goal.tiles());
        pairs.filter(|&(&tile, &goal_tile)| tile != 0 && tile != goal_tile).count() as u32
    });
    for (algorithm, count) in [(Algorithm::AStar, 20), (Algorithm::IdaStar, 10)] {
        let name = format!("Puzzle, {algorithm}, misplaced as a closure, 3x3, random");
        table.add_scaling_row(&name, "expansions", count, |count| {
            time_boards(&generate_random_boards(&create_standard_goal("3x3")?, count), |board| {
                count_expansions(Puzzle::new(board, misplaced.clone()).with_algorithm(algorithm))
            })
        });
    }
}

/// Times `auto` without a cache, so the times include building its pattern databases.
fn add_goal_rows(table: &mut TimingTable) {
    for (size, goal, count) in [
        ("3x3", Goal::Standard, 10_000),
        ("3x3", Goal::Snail, 10_000),
        ("2x5", Goal::Standard, 1000),
        ("3x4", Goal::Standard, 1000),
        ("3x5", Goal::Standard, 10),
        ("2x7", Goal::Standard, 10),
        ("4x4", Goal::Standard, 10),
        ("4x4", Goal::BlankFirst, 10),
        ("4x4", Goal::Snail, 10),
    ] {
        table.add_scaling_row(
            &format!("Puzzle, auto, {size}, {goal} goal"),
            "boards",
            count,
            |count| {
                let goal = goal.board(size.parse()?)?;
                let boards = generate_random_boards(&goal, count);
                measure_time(|| {
                    let tables = Tables::default();
                    tables.expect(&goal, count as u64);
                    for board in &boards {
                        let puzzle = Puzzle::auto(board.clone()).with_goal(goal.clone())?;
                        black_box(puzzle.with_tables(tables.clone()).solve()?);
                    }
                    Ok(count)
                })
            },
        );
    }
}

/// Times `job` on all `boards`, and sums the units of work that it returns.
fn time_boards(boards: &[State], job: impl Fn(State) -> Result<usize>) -> Result<Timing> {
    measure_time(|| boards.iter().cloned().map(&job).sum())
}

fn count_expansions(puzzle: Puzzle) -> Result<usize> {
    let stats = match puzzle.solve() {
        Ok(solution) => *solution.stats(),
        Err(SolveError::GaveUp(summary)) if !puzzle.algorithm().is_optimal() => summary.stats,
        Err(error) => return Err(error.into()),
    };
    Ok(stats.expanded as usize)
}

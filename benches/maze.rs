//! Mazes on one thread. `cargo bench --bench maze -- JOB` runs one of the jobs:
//!
//! - `verify`: every Moving AI query by A*, jump points and `auto`, replayed and checked against
//!   its published length;
//! - `compare`: A* compared with the `pathfinding` crate;
//! - `huge`: corner to corner on 10,000 x 10,000.

#[expect(dead_code, reason = "no boards are read here")]
mod common;

use std::f64::consts::SQRT_2;
use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use tilestar::maze::read::{self, Problem};
use tilestar::maze::{Algorithm, Cell, Grid, Query, Route, Rules, Solver, generate};

/// The approximate number of queries per scenario that the `compare` job times.
const SAMPLE_SIZE: usize = 30;

fn load_scenarios() -> impl Iterator<Item = (String, Grid, Vec<Problem>)> {
    let directory =
        std::env::var_os("TILESTAR_DATA").expect("set TILESTAR_DATA: see docs/speed.md");
    let files = fs::read_dir(PathBuf::from(directory).join("mazes")).expect("a directory of mazes");
    let mut paths: Vec<_> = files.map(|file| file.expect("a file").path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "scen"));
    paths.sort();
    assert!(!paths.is_empty(), "there are no scenarios");
    paths.into_iter().map(|path| {
        let read_text = |path| fs::read_to_string(path).expect("a readable file");
        let problems = read::scenario(&read_text(path.clone())).expect("a scenario");
        let grid = read_text(problems[0].map_path(&path)).parse().expect("a map");
        (path.file_name().expect("a name").display().to_string(), grid, problems)
    })
}

fn is_legal_step(grid: &Grid, from: Cell, to: Cell) -> bool {
    let required_cells = [to, Cell::new(from.row, to.col), Cell::new(to.row, from.col)];
    required_cells.into_iter().all(|cell| grid.is_free(cell))
}

fn replay_route(grid: &Grid, query: Query, route: &Route) -> f64 {
    let path: Vec<_> = route.path().collect();
    assert_eq!((path[0], path[path.len() - 1]), (query.from, query.to));
    let cost = |step: &[Cell]| {
        let (rows, cols) = (step[0].row.abs_diff(step[1].row), step[0].col.abs_diff(step[1].col));
        assert!(
            rows.max(cols) == 1 && is_legal_step(grid, step[0], step[1]),
            "{query:?}: {step:?}"
        );
        if rows == cols { SQRT_2 } else { 1.0 }
    };
    path.windows(2).map(cost).sum()
}

fn verify_published_costs() {
    for (name, grid, problems) in load_scenarios() {
        print!("{name:32} {:6} queries", problems.len());
        for algorithm in [Algorithm::AStar, Algorithm::Jps, Algorithm::Auto] {
            let mut solver = Solver::new(&grid, Rules::OCTILE).expect("path costs do not overflow");
            let mut seconds = 0.0;
            for problem in &problems {
                let start = Instant::now();
                let route = solver.solve(problem.query.with_algorithm(algorithm)).expect("a path");
                seconds += start.elapsed().as_secs_f64();
                let costs = [route.cost(), replay_route(&grid, problem.query, &route)];
                let matches_published_cost =
                    costs.into_iter().all(|cost| problem.agrees_with(cost));
                assert!(
                    matches_published_cost && route.is_optimal(),
                    "{algorithm}: {costs:?} for {problem:?}"
                );
            }
            print!("   {algorithm} {seconds:8.4} s");
        }
        println!();
    }
}

/// Runs the `pathfinding` baseline with the same integer costs and allocation-free successors.
fn run_baseline_astar(grid: &Grid, query: Query) -> f64 {
    // The straight and diagonal step costs. Their ratio approximates the square root of 2.
    const COSTS: [u64; 2] = [470_832, 665_857];
    const STEPS: [(i16, i16); 8] =
        [(-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)];
    let pack = |cell: Cell| (cell.row as u16, cell.col as u16);
    let cell = |(row, col): (u16, u16)| Cell::new(row.into(), col.into());
    let successors = |&from: &(u16, u16)| {
        STEPS.into_iter().filter_map(move |(down, right)| {
            let to = (from.0.wrapping_add_signed(down), from.1.wrapping_add_signed(right));
            is_legal_step(grid, cell(from), cell(to))
                .then(|| (to, COSTS[usize::from(down * right != 0)]))
        })
    };
    let target = pack(query.to);
    let heuristic = |position: &(u16, u16)| {
        let (rows, cols) = (position.0.abs_diff(target.0), position.1.abs_diff(target.1));
        u64::from(rows.abs_diff(cols)) * COSTS[0] + u64::from(rows.min(cols)) * COSTS[1]
    };
    let result =
        pathfinding::prelude::astar(&pack(query.from), successors, heuristic, |&position| {
            position == target
        });
    result.expect("a path").1 as f64 / COSTS[0] as f64
}

fn compare_with_baseline() {
    let mut log_speedups = Vec::new();
    for (name, grid, problems) in load_scenarios() {
        let sample = || problems.iter().step_by(problems.len().div_ceil(SAMPLE_SIZE));
        let tilestar = || {
            let mut solver = Solver::new(&grid, Rules::OCTILE).expect("path costs do not overflow");
            for problem in sample() {
                let route = solver.solve(problem.query.with_algorithm(Algorithm::AStar));
                assert!(problem.agrees_with(route.expect("a path").cost()));
            }
        };
        let baseline = || {
            assert!(
                sample()
                    .all(|problem| problem.agrees_with(run_baseline_astar(&grid, problem.query)))
            )
        };
        let [tilestar, baseline] = common::measure_interleaved(3, [&tilestar, &baseline]);
        println!(
            "{name:32} tilestar {tilestar:8.5} s   pathfinding {baseline:8.5} s   {:.1}x",
            baseline / tilestar
        );
        log_speedups.push((baseline / tilestar).ln());
    }
    println!(
        "geometric mean {:.1}x",
        (log_speedups.iter().sum::<f64>() / log_speedups.len() as f64).exp()
    );
}

fn solve_huge_maze() {
    let grid = generate::random(10_000, 10_000, 0.2, 1).expect("a maze").grid;
    for algorithm in [Algorithm::AStar, Algorithm::Auto] {
        let query = Query::new((0, 0), (9_999, 9_999)).with_algorithm(algorithm);
        let route = Solver::new(&grid, Rules::OCTILE).and_then(|mut solver| solver.solve(query));
        let route = route.expect("a path");
        let (cost, stats) = (replay_route(&grid, query, &route), route.summary().stats);
        let (seconds, size) = (stats.seconds, stats.peak_bytes >> 20);
        println!("10,000 x 10,000 by {algorithm:5}   cost {cost:.3}   {seconds:.2} s   {size} MiB");
    }
}

fn main() {
    let jobs = [
        ("compare", compare_with_baseline as fn()),
        ("huge", solve_huge_maze),
        ("verify", verify_published_costs),
    ];
    // Cargo appends `--bench` to the arguments.
    let job_name = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
    let selected_job = job_name.map(|name| {
        jobs.iter().find(|job| job.0 == name).unwrap_or_else(|| panic!("unknown job {name:?}"))
    });
    selected_job.map_or(&jobs[..], std::slice::from_ref).iter().for_each(|job| job.1());
}

//! `bench`, `plot`, the report and animations.

use std::hint::black_box;

use tilestar::harness::{RESULTS_FILE_NAME, ResultsReader};
use tilestar::report::animation::{Format, TileAnimation};
use tilestar::report::{self, Summary};
use tilestar::{Criterion, Puzzle, Solution};

use crate::inputs::{SEED, create_standard_goal, format_random_boards, generate_random_boards};
use crate::timing_table::{Result, TimingTable, measure_time};
use crate::working_directory::WorkingDirectory;

const BENCH_COMMAND: &str = "bench input --solvers auto --out run --force";

pub fn add_rows(table: &mut TimingTable) {
    for suite in ["classic", "depths"] {
        table.add_fixed_row(&format!("`bench {suite}`, all cores"), "run", || {
            WorkingDirectory::new()?.time_command(&format!("bench {suite} --out run --force"), 1)
        });
    }
    table.add_scaling_row("`bench --solvers auto`, 3x3, all cores", "searches", 10_000, |count| {
        WorkingDirectory::with_input(format_random_boards("3x3", count)?)?
            .time_command(BENCH_COMMAND, count)
    });
    table.add_scaling_row("`plot`, one difficulty, all cores", "rows", 100_000, |count| {
        let directory = WorkingDirectory::new()?;
        directory.run_command(&format!("generate --count {count} --seed {SEED} > input"))?;
        directory.run_command(BENCH_COMMAND)?;
        directory.time_command("plot run --out drawn", count)
    });
    table.add_scaling_row(
        "`plot`, a difficulty for each board, all cores",
        "rows",
        10_000,
        |count| run_bench(count)?.time_command("plot run --out drawn", count),
    );
    table.add_scaling_row("report::write_files, all cores", "rows", 100, |count| {
        let directory = run_bench(count)?;
        let path = directory.resolve_path("run").join(RESULTS_FILE_NAME);
        let rows = ResultsReader::open(&path)?;
        let summary = rows.collect::<std::result::Result<Summary, _>>()?;
        measure_time(|| {
            Ok(report::write_files(&summary, &[], &directory.resolve_path("run"))
                .map(|()| count)?)
        })
    });
    add_animation_rows(table);
}

fn run_bench(board_count: usize) -> Result<WorkingDirectory> {
    let directory = WorkingDirectory::with_input(format_random_boards("3x3", board_count)?)?;
    directory.run_command(BENCH_COMMAND).map(|()| directory)
}

fn add_animation_rows(table: &mut TimingTable) {
    for (extension, format) in [("svg", Format::Svg), ("gif", Format::Gif)] {
        let line = format!("solve 867254301 --animate moves.{extension}");
        table.add_fixed_row(&format!("`{line}`"), "run", || {
            WorkingDirectory::new()?.time_command(&line, 1)
        });
        table.add_scaling_row(&format!("TileAnimation, {extension}, 4x4"), "moves", 1, |count| {
            let solve = |board| Puzzle::new(board, Criterion::Manhattan).with_weight(5.0).solve();
            let solutions =
                generate_random_boards(&create_standard_goal("4x4")?, count).into_iter().map(solve);
            let solutions = solutions.collect::<std::result::Result<Vec<_>, _>>()?;
            let draw = |solution: &Solution| {
                black_box(TileAnimation::new(solution)?.encode(format));
                Ok(solution.len())
            };
            measure_time(|| solutions.iter().map(draw).sum())
        });
    }
}

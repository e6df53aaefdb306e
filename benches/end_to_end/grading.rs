//! `generate`, `check` and `audit`.

use std::fs;
use std::hint::black_box;

use tilestar::State;
use tilestar::tiles::generate;
use tilestar::tiles::grade::Audit;

use crate::inputs::{self, SEED, create_standard_goal};
use crate::timing_table::{TimingTable, measure_time};
use crate::working_directory::WorkingDirectory;

/// One of the two hardest 8-puzzles.
const HARDEST: &str = "867254301";
const EIGHT_PUZZLE_STATE_COUNT: usize = 181_440;

pub fn add_rows(table: &mut TimingTable) {
    add_generate_rows(table);
    add_check_rows(table);
    add_audit_rows(table);
}

fn add_generate_rows(table: &mut TimingTable) {
    table.add_scaling_row("generate::random, 4x4", "boards", 100_000, |count| {
        let goal = create_standard_goal("4x4")?;
        measure_time(|| Ok(generate::random(&goal, SEED).take(count).map(black_box).count()))
    });
    for (options, count) in [
        ("--size 4x4", 100_000),
        ("--size 100x100", 100),
        ("--size 3x3 --depth 20", 1000),
        ("--size 4x4 --depth 40", 10),
        ("--size 5x5 --depth 40", 10),
        ("--size 6x6 --depth 40", 10),
        ("--size 12x12 --depth 40", 10),
    ] {
        table.add_scaling_row(&format!("`generate {options}`"), "boards", count, |count| {
            WorkingDirectory::new()?
                .time_command(&format!("generate {options} --count {count} --seed {SEED}"), count)
        });
    }
    table.add_fixed_row("`generate --all`", "boards", || {
        WorkingDirectory::new()?.time_command("generate --all", EIGHT_PUZZLE_STATE_COUNT)
    });
}

fn add_check_rows(table: &mut TimingTable) {
    for heuristic in ["uniform", "manhattan"] {
        let line = format!("check {HARDEST} --heuristic {heuristic}");
        table.add_fixed_row(&format!("`{line}`"), "run", || {
            WorkingDirectory::new()?.time_command(&line, 1)
        });
    }
    // The time limit excludes the search for a shorter solution from the measurement.
    table.add_scaling_row("`check --solution-file`, one big board", "moves", 1000, |cells| {
        let (board, solution) = inputs::solve_random_board(cells)?;
        let directory = WorkingDirectory::with_input(board.to_string())?;
        fs::write(
            directory.resolve_path("moves"),
            String::from_iter(solution.moves().map(|step| step.letter())),
        )?;
        directory.time_command("check input --solution-file moves --time-limit 1ms", solution.len())
    });
}

fn add_audit_rows(table: &mut TimingTable) {
    table.add_scaling_row("`audit`, 3x3", "boards", EIGHT_PUZZLE_STATE_COUNT / 10, |count| {
        let boards = generate::all(&create_standard_goal("3x3")?)?.take(count);
        let rows = String::from_iter(boards.map(|(board, depth)| format!("{board},{depth}\n")));
        WorkingDirectory::with_input(format!("board,h\n{rows}"))?.time_command("audit input", count)
    });
    table.add_scaling_row("`audit`, 4x4, depth 30", "boards", 100, |count| {
        let boards = inputs::sample_boards_at_depth(&create_standard_goal("4x4")?, 30, count)?;
        let rows = String::from_iter(boards.iter().map(|board| format!("{board},30\n")));
        WorkingDirectory::with_input(format!("board,h\n{rows}"))?.time_command("audit input", count)
    });
    table.add_fixed_row("Audit::of_function, 3x3", "boards", || {
        let (goal, heuristic) =
            (create_standard_goal("3x3")?, |a: &State, b: &State| u32::from(a != b));
        measure_time(|| Ok(Audit::of_function(&goal, heuristic)?.board_count as usize))
    });
}

//! `solve` and `tables`.

use std::cell::LazyCell;

use crate::inputs::{format_random_boards, format_square_size};
use crate::timing_table::{Result, TimingTable, measure_time};
use crate::working_directory::WorkingDirectory;

const STARTUP_COMMANDS: [&str; 3] =
    ["--version", "solve 123456708", "solve 1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15"];

/// The board size, the number of random boards on standard input, and the options.
const BATCHES: [(&str, usize, &str); 9] = [
    ("3x3", 100_000, "--format csv --threads 1"),
    ("3x3", 100_000, "--format csv --threads 2"),
    ("3x3", 10_000, "--format json --threads 1"),
    ("3x3", 10_000, "--format text --threads 1"),
    ("3x3", 1000, "--heuristic manhattan --threads 1"),
    ("3x3", 30, "--trace"),
    ("4x4", 30, "--threads 1"),
    ("4x4", 30, "--threads 2"),
    ("5x5", 2, "--time-limit 100ms --threads 1"),
];

pub fn add_rows(table: &mut TimingTable) {
    for line in STARTUP_COMMANDS {
        table.add_fixed_row(&format!("start-up, `{line}`"), "run", || {
            WorkingDirectory::new()?.time_command(line, 1)
        });
    }
    for (size, count, options) in BATCHES {
        table.add_scaling_row(&format!("`solve {options}`, {size}"), "boards", count, |count| {
            WorkingDirectory::with_input(format_random_boards(size, count)?)?
                .time_command(&format!("solve {options} < input"), count)
        });
    }
    for format in ["text", "json"] {
        let name =
            format!("`solve --format {format}`, one big board, with its second of improving");
        table.add_scaling_row(&name, "cells", 10_000, |cells| {
            let line = format!("solve input --format {format} --threads 1");
            WorkingDirectory::with_input(format_random_boards(&format_square_size(cells), 1)?)?
                .time_command(&line, cells.isqrt().pow(2))
        });
    }
    add_large_tier_rows(table);
}

fn add_large_tier_rows(table: &mut TimingTable) {
    const BUILD_COMMAND: &str = "tables build --size 4x4";
    let shared = LazyCell::new(WorkingDirectory::with_persistent_cache);
    let get_directory =
        || -> Result<&WorkingDirectory> { Ok(shared.as_ref().map_err(ToString::to_string)?) };
    // `tables build` skips valid cache files, so only the first row that runs builds them.
    let build_pdbs = || {
        get_directory()
            .and_then(|directory| directory.run_command(BUILD_COMMAND).map(|()| directory))
    };
    table.add_fixed_row(&format!("large tables, `{BUILD_COMMAND}`, all cores"), "run", || {
        measure_time(|| build_pdbs().map(|_| 1))
    });
    for line in STARTUP_COMMANDS[1..].iter().chain(&["tables verify"]) {
        let kind = if line.starts_with("solve") { "start-up with large" } else { "large" };
        table.add_fixed_row(&format!("{kind} tables, `{line}`"), "run", || {
            build_pdbs()?.time_command(line, 1)
        });
    }
    table.add_scaling_row("large tables, `solve --threads 1`, 4x4", "boards", 100, |count| {
        std::fs::write(build_pdbs()?.resolve_path("input"), format_random_boards("4x4", count)?)?;
        get_directory()?.time_command("solve input --threads 1", count)
    });
}

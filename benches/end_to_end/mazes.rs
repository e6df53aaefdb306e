//! Generating, parsing, solving and drawing mazes.

use std::hint::black_box;

use tilestar::maze::{Algorithm, Cell, Grid, Maze, MazeError, Query, Rules, Solver};
use tilestar::maze::{generate, read};
use tilestar::search::Status;

use crate::inputs::{SEED, format_square_size};
use crate::timing_table::{Result, TimingTable, measure_time};
use crate::working_directory::WorkingDirectory;

const CELL_COUNT: usize = 400_000;

pub fn add_rows(table: &mut TimingTable) {
    add_search_rows(table);
    add_parser_rows(table);
    for kind in ["--density 0.2", "--perfect"] {
        table.add_scaling_row(&format!("`maze generate {kind}`"), "cells", CELL_COUNT, |cells| {
            let line =
                format!("maze generate --size {} --seed {SEED} {kind}", format_square_size(cells));
            WorkingDirectory::new()?.time_command(&line, cells.isqrt().pow(2))
        });
    }
    for options in ["--format text", "--format json", "--image maze.png", "--image maze.svg"] {
        table.add_scaling_row(
            &format!("`maze solve {options}`, perfect"),
            "cells",
            CELL_COUNT / 4,
            |cells| {
                let maze = generate_perfect_maze(cells)?;
                let line = format!("maze solve input {options}");
                WorkingDirectory::with_input(maze.to_string())?
                    .time_command(&line, count_cells(&maze.grid))
            },
        );
    }
}

fn generate_perfect_maze(cells: usize) -> Result<Maze> {
    Ok(generate::perfect(cells.isqrt(), cells.isqrt(), SEED)?)
}

/// Generates a maze with 20% of its cells blocked. The 8x8 corners are cleared, because the start or
/// the target would often be enclosed.
fn generate_scattered_maze(cells: usize) -> Result<Maze> {
    let side = cells.isqrt();
    let mut maze = generate::random(side, side, 0.2, SEED)?;
    for (row, col) in (0..64).map(|index| (index / 8, index % 8)) {
        maze.grid.set_free(Cell::new(row, col), true)?;
        maze.grid.set_free(Cell::new(side - 1 - row, side - 1 - col), true)?;
    }
    Ok(maze)
}

fn count_cells(grid: &Grid) -> usize {
    grid.rows() * grid.cols()
}

fn add_search_rows(table: &mut TimingTable) {
    let kinds = [
        ("perfect, 4 neighbours", generate_perfect_maze as fn(_) -> _, Rules::FOUR),
        ("scattered, 8 neighbours", generate_scattered_maze, Rules::OCTILE),
    ];
    for (kind, generate_maze, rules) in kinds {
        let is_supported =
            |algorithm: &Algorithm| *algorithm != Algorithm::Jps || rules == Rules::OCTILE;
        for algorithm in Algorithm::FOR_MAZES.into_iter().filter(is_supported) {
            // IDDFS runs one iteration per step of the path.
            let cells = if algorithm == Algorithm::Iddfs { 1000 } else { CELL_COUNT };
            table.add_scaling_row(
                &format!("maze::Solver, {algorithm}, {kind}"),
                "cells",
                cells,
                |cells| {
                    let Maze { grid, start, target, .. } = generate_maze(cells)?;
                    let (from, to) =
                        start.zip(target).ok_or("the maze has no start or no target")?;
                    let query = Query::new(from, to).with_algorithm(algorithm);
                    measure_time(|| match black_box(Solver::new(&grid, rules)?.solve(query)) {
                        Ok(_) => Ok(count_cells(&grid)),
                        Err(MazeError::Unsolved { status: Status::GaveUp, .. })
                            if algorithm == Algorithm::HillClimbing =>
                        {
                            Ok(count_cells(&grid))
                        }
                        Err(error) => Err(error.into()),
                    })
                },
            );
        }
    }
}

fn add_parser_rows(table: &mut TimingTable) {
    for (format_name, free, blocked) in
        [("drawing", ".", "#"), ("digits", "0 ", "1 "), ("map", ".", "@")]
    {
        table.add_scaling_row(
            &format!("maze::read, {format_name}"),
            "cells",
            CELL_COUNT,
            |cells| {
                let (grid, side) = (generate_scattered_maze(cells)?.grid, cells.isqrt());
                let mut text = match format_name {
                    "map" => format!("type octile\nheight {side}\nwidth {side}\nmap\n"),
                    _ => String::new(),
                };
                for row in 0..side {
                    text.extend(map_row_cells(&grid, row, free, blocked).chain(["\n"]));
                }
                measure_time(|| Ok(count_cells(&read::text(&text)?.grid)))
            },
        );
    }
    table.add_scaling_row("maze::read, png", "cells", CELL_COUNT, |cells| {
        let (grid, side, mut file) =
            (generate_scattered_maze(cells)?.grid, cells.isqrt(), Vec::new());
        let gray_pixels =
            Vec::from_iter((0..side).flat_map(|row| map_row_cells(&grid, row, u8::MAX, 0)));
        let mut writer = png::Encoder::new(&mut file, side as u32, side as u32).write_header()?;
        writer.write_image_data(&gray_pixels)?;
        writer.finish()?;
        measure_time(|| Ok(count_cells(&read::png(&file)?.grid)))
    });
}

fn map_row_cells<T: Copy>(grid: &Grid, row: usize, free: T, blocked: T) -> impl Iterator<Item = T> {
    (0..grid.cols()).map(move |col| if grid.is_free(Cell::new(row, col)) { free } else { blocked })
}

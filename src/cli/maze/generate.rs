//! `tilestar maze generate`.

use std::io::Write;

use anyhow::Result;
use tilestar::maze::generate;

use crate::exit_code::ExitStatus;
use crate::output::record::create_buffered_stdout;

/// Write a seeded maze with a path from S to T, identical on every machine
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tilestar maze generate --size 20x60 --density 0.3 --seed 7 > obstacles.txt
  tilestar maze generate --perfect | tilestar maze solve -")]
pub struct Args {
    /// Rows and columns, or one number for a square
    #[arg(long, value_name = "RxC", default_value = "21x41", value_parser = parse_size)]
    size: (usize, usize),

    /// The seed of the random number generator
    #[arg(long, value_name = "S", default_value = "0", allow_negative_numbers = true)]
    seed: u64,

    /// The probability that a cell is blocked, from 0 to 1. Walls are removed if there is no path
    #[arg(long, value_name = "P", default_value = "0.2", allow_negative_numbers = true)]
    density: f64,

    /// Generate a perfect maze, with exactly one path between any two cells
    #[arg(long, conflicts_with = "density")]
    perfect: bool,
}

fn parse_size(text: &str) -> Result<(usize, usize), &'static str> {
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let size = rows.trim().parse().ok().zip(cols.trim().parse().ok());
    size.ok_or("expected rows and columns, such as 20x60")
}

pub fn run(&Args { size: (rows, cols), seed, density, perfect }: &Args) -> Result<ExitStatus> {
    let maze = match perfect {
        true => generate::perfect(rows, cols, seed)?,
        false => generate::passable(rows, cols, density, seed)?,
    };
    let mut writer = create_buffered_stdout();
    write!(writer, "{maze}").and_then(|()| writer.flush())?;
    Ok(ExitStatus::Success)
}

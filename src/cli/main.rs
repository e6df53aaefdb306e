//! The `tilestar` command.

mod advice;
mod audit;
mod bench;
mod cache;
mod check;
mod completions;
mod exit_code;
mod generate;
mod input;
mod man;
mod maze;
mod options;
mod output;
mod plot;
mod signal;
mod solve;
mod tables;
mod threads;
mod units;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Solve sliding-tile puzzles and mazes, and compare the searches that solve them.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
#[command(after_help = "Examples:
  tilestar solve 871602543
  tilestar bench
  tilestar help solve

Exit status: 0 success, 1 unsolvable or a failed check, 2 invalid input or usage, 3 a limit was
reached or the search gave up, 130 interrupted.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Bench(bench::Args),
    Plot(plot::Args),
    Generate(generate::Args),
    Check(check::Args),
    Audit(audit::Args),
    Tables(tables::Args),
    Maze(maze::Args),
    Completions(completions::Args),
    Man(man::Args),
}

fn main() -> ExitCode {
    signal::ignore_file_size_signal();
    signal::exit_on_abort(exit_code::ExitStatus::LimitReached as i32);
    exit_code::report_result(match Cli::parse().command {
        Command::Solve(args) => solve::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Plot(args) => plot::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Check(args) => check::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Tables(args) => tables::run(args),
        Command::Maze(args) => maze::run(args),
        Command::Completions(args) => completions::run(&args, Cli::command()),
        Command::Man(args) => man::run(&args, Cli::command()),
    })
}

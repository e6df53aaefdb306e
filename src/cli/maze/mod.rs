//! `tilestar maze`.

mod generate;
mod image_output;
mod observer;
mod solve;
mod text_output;

use anyhow::Result;

use crate::exit_code::ExitStatus;

/// Solve or generate a maze
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tilestar maze generate --perfect > maze.txt
  tilestar maze solve maze.txt --image maze.png")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Solve(solve::Args),
    Generate(generate::Args),
}

pub fn run(args: Args) -> Result<ExitStatus> {
    match args.command {
        Command::Solve(args) => solve::run(&args),
        Command::Generate(args) => generate::run(&args),
    }
}

//! `tilestar completions`.

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use tilestar::tiles::Tier;
use tilestar::{Algorithm, Criterion, Goal, maze};

use crate::exit_code::ExitStatus;
use crate::output::stdio::Stdout;

/// Write a script that completes tilestar's commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(tilestar completions bash)")]
pub struct Args {
    /// The target shell
    shell: Shell,
}

pub fn run(args: &Args, command: clap::Command) -> Result<ExitStatus> {
    let mut command = add_possible_values(command, false);
    clap_complete::generate(args.shell, &mut command, "tilestar", &mut Stdout);
    Ok(ExitStatus::Success)
}

/// Adds the names to complete to each option. Some options also accept other values, such as a
/// file for `--goal`, so their parsers do not list these names.
fn add_possible_values(command: clap::Command, for_mazes: bool) -> clap::Command {
    let for_mazes = for_mazes || command.get_name() == "maze";
    command.mut_subcommands(|subcommand| add_possible_values(subcommand, for_mazes)).mut_args(
        |arg| {
            let names: PossibleValuesParser = match (arg.get_long(), for_mazes) {
                (Some("algorithm"), false) => Algorithm::FOR_TILES.map(Algorithm::name).into(),
                (Some("algorithm"), true) => Algorithm::FOR_MAZES.map(Algorithm::name).into(),
                (Some("heuristic"), false) => {
                    Criterion::NAMED.map(|criterion| criterion.name()).into()
                }
                (Some("heuristic"), true) => maze::Heuristic::ALL.map(maze::Heuristic::name).into(),
                (Some("tier"), _) => Tier::ALL.map(Tier::name).into(),
                (Some("goal"), _) => Goal::NAMED.map(|goal| goal.to_string()).into(),
                _ => return arg,
            };
            arg.value_parser(names)
        },
    )
}

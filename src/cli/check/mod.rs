//! `tilestar check`.

mod text_output;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, bail};
use tilestar::Criterion;
use tilestar::api::{CheckOptions, SearchResources, check_solution};
use tilestar::search::Cores;

use crate::exit_code::ExitStatus;
use crate::options::{BoardOptions, LimitOptions, MovesArgument, ThreadOptions};
use crate::output::progress::ProgressReporter;
use crate::output::record::{Format, print_result};
use crate::{cache, input, signal};

/// Grade a solution or a node count
#[derive(clap::Args)]
#[command(
    after_help = "Each search stops after 60s, or 5s above 16 cells, unless --time-limit is given.

Examples:
  tilestar check 012453786 --solution \"right, right, down, down\"
  tilestar check 871602543 --heuristic manhattan --expanded 480"
)]
pub struct Args {
    /// A board, or a file that contains one
    #[arg(value_name = "BOARD | FILE", required = true, allow_negative_numbers = true)]
    inputs: Vec<OsString>,

    #[command(flatten)]
    board: BoardOptions,

    /// The moves to grade: letters, words, arrows, tile numbers, boards, or a program's output
    #[arg(long, value_name = "MOVES")]
    solution: Option<String>,

    /// A file that contains the moves; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "solution")]
    solution_file: Option<PathBuf>,

    /// Fail a valid solution unless it is optimal. --heuristic implies it
    #[arg(long)]
    optimal: bool,

    /// The meaning of the solution's directions
    #[arg(long, default_value = "blank")]
    moves: MovesArgument,

    /// The heuristic of the A* search to grade: uniform, misplaced, manhattan, euclidean, linear-conflict
    /// or pdb
    #[arg(long, visible_alias = "criterion")]
    heuristic: Option<Criterion>,

    /// The number of expansions that the A* search reported
    #[arg(long, value_name = "N", requires = "heuristic", value_parser = parse_count)]
    expanded: Option<u64>,

    #[command(flatten)]
    limits: LimitOptions,

    #[command(flatten)]
    threads: ThreadOptions,

    /// The output format
    #[arg(long, default_value = "text")]
    format: Format,
}

/// Parses an integer with optional thousands separators.
fn parse_count(text: &str) -> Result<u64, &'static str> {
    let groups: Vec<_> = text.trim().split([',', '_', ' ']).collect();
    let has_valid_groups = groups[1..].iter().all(|group| group.len() == 3);
    (groups.concat().parse().ok().filter(|_| has_valid_groups))
        .ok_or("expected an integer, such as 5749 or 5,749")
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let instances = input::read_instances(&args.inputs, &args.board.to_suite_options())?;
    let [instance] = &instances[..] else {
        bail!("check takes one board, not {}", instances.len())
    };
    let solution_from_file = args.solution_file.as_deref().map(input::read_file).transpose()?;
    let options = CheckOptions {
        solution: args.solution.or(solution_from_file),
        move_convention: args.moves.into(),
        optimal: args.optimal,
        heuristic: args.heuristic,
        expanded: args.expanded,
    };
    let resources = SearchResources {
        limits: args.limits.create_limits(),
        cores: Cores::new(args.threads.select_thread_count()),
        tables: cache::create_tables(),
    };
    let result = check_solution(instance, &options, &resources, &ProgressReporter::default())?;
    print_result(
        args.format,
        &result,
        &text_output::format_result(&result, options.move_convention),
    )?;
    Ok(if signal::is_received() { ExitStatus::Interrupted } else { result.verdict().into() })
}

//! `tilestar audit`.

mod text_output;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use tilestar::api::{AuditOptions, SearchResources, audit_heuristic};
use tilestar::tiles::grade::Audit;

use crate::exit_code::ExitStatus;
use crate::options::BoardOptions;
use crate::output::progress::ProgressReporter;
use crate::output::record::{Format, print_result};
use crate::units::parse_duration;
use crate::{cache, input};

/// Test a heuristic's values for admissibility and consistency
#[derive(clap::Args)]
#[command(after_help = "Example:
  tilestar generate --all > boards.csv     # then add a column h, and
  tilestar audit boards.csv")]
pub struct Args {
    /// A table with the columns board and h; - is standard input
    file: PathBuf,

    #[command(flatten)]
    board: BoardOptions,

    /// The maximum overestimate that is treated as rounding error
    #[arg(long, value_name = "X", default_value_t = Audit::DEFAULT_TOLERANCE, allow_negative_numbers = true)]
    tolerance: f64,

    /// The total time to compute the distances of boards of more than 10 cells
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_duration)]
    time_limit: Duration,

    /// The output format
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let Args { tolerance, time_limit, .. } = args;
    let options = AuditOptions { suite: args.board.to_suite_options(), tolerance, time_limit };
    options.validate().context("--tolerance")?;
    let table = input::read_file(&args.file)?;
    let resources = SearchResources { tables: cache::create_tables(), ..Default::default() };
    let result = audit_heuristic(&table, &options, &resources, &ProgressReporter::default())
        .with_context(|| args.file.display().to_string())?;
    print_result(args.format, &result, &text_output::format_result(&result))?;
    Ok(result.verdict().into())
}

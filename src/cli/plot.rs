//! `tilestar plot`: merges results files and writes their report.

use std::path::PathBuf;

use anyhow::Result;
use tilestar::harness::{MergeOptions, MergeOutcome, RunEvent, merge_results};
use tilestar::report::format::{escape_control_characters, format_thousands};
use tilestar::report::{StandardReport, Summary};

use crate::bench::advice::explain_run_error;
use crate::bench::progress::EventPrinter;
use crate::bench::summary::print_results;
use crate::exit_code::ExitStatus;
use crate::output::text::print_message;
use crate::threads::{build_thread_pool, select_thread_count};

/// Redraw the charts and report of a run from its results, merging its shards
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tilestar plot run/results.csv --out redrawn
  tilestar plot shard-1 shard-2 --out merged")]
pub struct Args {
    /// results.csv files, or the directories that contain them
    #[arg(value_name = "RESULTS", required = true)]
    input_paths: Vec<PathBuf>,

    /// The directory for the charts, the report and the merged results.csv
    #[arg(long = "out", value_name = "DIR")]
    output_directory: PathBuf,

    /// Replace report files that were edited or not written by tilestar
    #[arg(long)]
    force: bool,
}

pub fn run(Args { input_paths, output_directory, force }: Args) -> Result<ExitStatus> {
    let options = MergeOptions { input_paths, output_directory, force };
    let printer = EventPrinter::new();
    let on_event = |event: RunEvent| printer.handle_event(event);
    let outcome = build_thread_pool(select_thread_count(None))?
        .install(|| merge_results(&options, &StandardReport, &on_event))
        .map_err(explain_run_error)?;
    let exit_status = print_results(&outcome.summary, &outcome.contradictions)?;
    print_missing_rows(&outcome);
    print_message(format_args!(
        "{} of {} searches drawn. Results are in {}",
        format_thousands(outcome.row_count as u64),
        format_thousands(outcome.search_count as u64),
        escape_control_characters(&options.output_directory.to_string_lossy()),
    ));
    Ok(exit_status)
}

fn print_missing_rows(outcome: &MergeOutcome<Summary>) {
    for path in &outcome.truncated_paths {
        print_message(escape_control_characters(&format!(
            "The last row of {} is truncated, and was skipped.",
            path.display()
        )));
    }
    let mut shard_names = Vec::from_iter(outcome.missing_shards.iter().map(usize::to_string));
    shard_names.extend(outcome.has_more_missing_shards.then(|| "and more".to_owned()));
    match &shard_names[..] {
        [] if outcome.row_count < outcome.search_count => {
            print_message(
                "Some searches are missing. `bench --resume` finishes an interrupted run.",
            );
        }
        [] => {}
        [name] => print_message(format_args!("Shard {name} is missing.")),
        names => print_message(format_args!("Shards {} are missing.", names.join(", "))),
    }
}

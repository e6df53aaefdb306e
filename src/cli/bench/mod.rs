//! `tilestar bench`: runs solvers over suites and writes the report.

pub mod advice;
pub mod progress;
pub mod summary;

use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::Result;
use tilestar::harness::{
    DEFAULT_SUITE, ExperimentConfig, RunError, RunEvent, RunOptions, RunOutcome, Shard,
    run_experiment,
};
use tilestar::report::format::{
    escape_control_characters, format_count, format_duration, format_thousands,
};
use tilestar::report::{StandardReport, Summary};
use tilestar::search::Cores;
use tilestar::tiles::{TableError, Tier};

use self::progress::EventPrinter;
use crate::cache;
use crate::exit_code::ExitStatus;
use crate::options::{BoardOptions, LimitOptions, ThreadOptions};
use crate::output::text::print_message;
use crate::threads::build_thread_pool;

/// Run solvers over suites of boards or mazes; write CSVs and charts
#[derive(clap::Args)]
#[command(after_help = "The default --time-limit is 60s for each search.

Examples:
  tilestar bench
  tilestar bench boards.txt --solvers manhattan,idastar:pdb --time-limit 10s
  tilestar bench fifteen --solvers auto --out fifteen --resume")]
pub struct Args {
    /// Built-in suites (classic, depths, fifteen) or files of boards; - is standard input. For mazes:
    /// lesson, or Moving AI .scen files
    #[arg(value_name = "SUITE", default_value = DEFAULT_SUITE)]
    suites: Vec<PathBuf>,

    /// The solvers to compare, each HEURISTIC (with A*), ALGORITHM, ALGORITHM:HEURISTIC or
    /// astar:HEURISTIC:WEIGHT [default: uniform,misplaced,manhattan,euclidean; for scenarios,
    /// dijkstra,astar,jps; for lesson, bfs,constant,manhattan,astar]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    solvers: Vec<String>,

    /// The width of every beam search among the solvers. To compare widths, write beam:100,beam:1000
    #[arg(long, value_name = "N")]
    width: Option<usize>,

    /// The size of the pattern databases for pdb and auto: tiny, small, large, extra-large or huge
    /// [default: small up to 16 cells, large above]
    #[arg(long, value_name = "NAME")]
    tier: Option<Tier>,

    /// The output directory [default: a new directory in reports/, named after the start time]
    #[arg(long = "out", value_name = "DIR")]
    output_directory: Option<PathBuf>,

    /// Replace existing results in the directory. With --resume, replace only edited report files
    #[arg(long)]
    force: bool,

    /// Finish the run in the directory, or start one if there is none. The suites and settings must
    /// be unchanged
    #[arg(long, requires = "output_directory")]
    resume: bool,

    /// Time each search N times, and record the median, minimum and maximum
    #[arg(long = "repeat", value_name = "N", default_value = "1", value_parser = parse_repeat_count)]
    repeat_count: NonZeroU32,

    /// Run every Nth instance, starting with the Kth. `tilestar plot` merges the shards' directories
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    board: BoardOptions,

    #[command(flatten)]
    limits: LimitOptions,

    #[command(flatten)]
    threads: ThreadOptions,
}

fn parse_repeat_count(text: &str) -> Result<NonZeroU32, &'static str> {
    text.parse().map_err(|_| "expected an integer from 1 to 4294967295")
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let config = ExperimentConfig {
        suites: args.suites,
        solvers: args.solvers,
        suite_options: args.board.to_suite_options(),
        width: args.width,
        tier: args.tier,
        tables: cache::create_tables(),
    };
    let experiment = (config.load_experiment().map_err(advice::explain_experiment_error)?)
        .with_input_paths(args.board.goal_path().map(PathBuf::from))
        .with_shard(args.shard.unwrap_or_default())
        .with_repeat_count(args.repeat_count);
    let arguments = std::env::args_os().skip(1).map(|argument| argument.display().to_string());
    let options = RunOptions {
        limits: args.limits.create_limits(),
        output_directory: args.output_directory,
        resume: args.resume,
        force: args.force,
        pdb_cores: Cores::new(args.threads.select_thread_count()),
        command: std::iter::once("tilestar".to_owned()).chain(arguments).collect(),
    };
    let pool =
        build_thread_pool(args.threads.select_thread_count().min(experiment.count_searches()))?;
    let printer = EventPrinter::new();
    let on_event = |event: RunEvent| printer.handle_event(event);
    match pool.install(|| run_experiment(&experiment, &options, &StandardReport, &on_event)) {
        Ok(outcome) => print_outcome(&outcome, pool.current_num_threads()),
        Err(RunError::Interrupted) => Ok(ExitStatus::Interrupted),
        Err(RunError::Pdb(error @ TableError::Stopped(status))) => {
            print_message(error);
            Ok(status.into())
        }
        Err(error) => Err(advice::explain_run_error(error)),
    }
}

fn print_outcome(outcome: &RunOutcome<Summary>, thread_count: usize) -> Result<ExitStatus> {
    let &RunOutcome { search_count, row_count, resumed_count, .. } = outcome;
    let exit_status = match &outcome.summary {
        Some(summary) => summary::print_results(summary, &outcome.contradictions)?,
        None => ExitStatus::Success,
    };
    let directory = outcome.directory.to_string_lossy();
    let directory = escape_control_characters(&directory);
    let resumed_clause = match resumed_count {
        0 => String::new(),
        _ => format!(", and {} before", format_thousands(resumed_count as u64)),
    };
    print_message(format_args!(
        "{} of {} searches done in {} on {}{resumed_clause}. Results are in {directory}",
        format_thousands((row_count - resumed_count) as u64),
        format_thousands(search_count as u64),
        format_duration(outcome.elapsed.as_secs_f64()),
        format_count(thread_count as u64, "thread"),
    ));
    if row_count < search_count {
        print_message(format_args!(
            "To finish, repeat the command with --resume --out {directory}"
        ));
        return Ok(ExitStatus::Interrupted);
    }
    Ok(exit_status)
}

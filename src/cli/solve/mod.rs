//! `tilestar solve`.

mod advice;
mod animation;
mod printer;
mod prompt;
mod stream;
mod text_output;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tilestar::api::{
    Batch, DomainKind, Instance, SearchRecord, SearchResources, SolverConfig, SolverOptions,
};
use tilestar::search::{Cores, Status};
use tilestar::tiles::Tier;
use tilestar::{Algorithm, Criterion};

use self::animation::AnimationOutput;
use self::printer::RecordPrinter;
use self::prompt::Prompt;
use self::text_output::TextOptions;
use crate::exit_code::ExitStatus;
use crate::options::{
    BoardOptions, LimitOptions, MovesArgument, ThreadOptions, create_name_parser,
};
use crate::output::record::Format;
use crate::output::stdio::{Stderr, Stdout};
use crate::output::trace::TraceOptions;
use crate::{cache, input};

/// Solve one board, or every board in the files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tilestar solve 871602543
  tilestar solve \"8 7 1/6 0 2/5 4 3\" --heuristic manhattan
  tilestar solve boards.txt --goal snail --format csv")]
pub struct Args {
    /// A board, or files of boards; - reads standard input. If omitted on a terminal, prompts for a board
    #[arg(value_name = "BOARD | FILE", allow_negative_numbers = true)]
    inputs: Vec<OsString>,

    #[command(flatten)]
    board: BoardOptions,

    /// The search algorithm
    #[arg(long, default_value = "auto", ignore_case = true)]
    #[arg(value_parser = create_name_parser::<Algorithm>(Algorithm::FOR_TILES.map(Algorithm::name)))]
    algorithm: Algorithm,

    /// The heuristic. Without --algorithm, linear-conflict and pdb imply IDA*, learned implies beam
    /// search, and the others imply A*
    #[arg(long, visible_alias = "criterion", ignore_case = true)]
    #[arg(value_parser = create_name_parser::<Criterion>(Criterion::NAMED.map(|criterion| criterion.name())))]
    heuristic: Option<Criterion>,

    /// Run weighted A*, whose solution is at most W times the optimal length
    #[arg(long, value_name = "W", allow_negative_numbers = true)]
    weight: Option<f64>,

    /// Run beam search, keeping N nodes at each depth [default: 1000]
    #[arg(long, value_name = "N")]
    width: Option<usize>,

    /// Accept only a proven optimal solution
    #[arg(long)]
    optimal: bool,

    /// List every optimal solution
    #[arg(long)]
    all: bool,

    /// Save the progress of an optimal search to FILE, and resume from FILE if it exists
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "trace"])]
    checkpoint: Option<PathBuf>,

    /// Answer each line of standard input as it arrives. An invalid line gets an error record
    #[arg(long, conflicts_with_all = ["all", "trace", "animate", "checkpoint"])]
    stream: bool,

    /// The size of the pattern databases [default: auto selects a tier from the estimated search
    /// time; pdb uses small up to 16 cells and large above]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = create_name_parser::<Tier>(Tier::ALL.map(Tier::name)))]
    tier: Option<Tier>,

    #[command(flatten)]
    limits: LimitOptions,

    #[command(flatten)]
    threads: ThreadOptions,

    /// The output format
    #[arg(long, default_value = "text")]
    format: Format,

    /// The meaning of the letters U, D, L and R
    #[arg(long, default_value = "blank")]
    moves: MovesArgument,

    /// Print each expanded board with g(n) and h(n), on one thread. It implies A* with manhattan
    /// unless another search is selected. With json or csv, the trace goes to standard error
    #[arg(long, conflicts_with = "all")]
    trace: bool,

    /// Write the solution as an animated .svg or .gif
    #[arg(long, value_name = "FILE")]
    animate: Option<PathBuf>,
}

impl Args {
    /// Prompts for a board, and for a heuristic unless the options select the search.
    fn prompt_for_instance(&mut self) -> io::Result<Instance> {
        let mut prompt = Prompt { input: io::stdin().lock(), output: Stderr };
        let instance = prompt.read_instance(&self.board.to_suite_options())?;
        if self.heuristic.is_none() && self.algorithm == Algorithm::Auto && self.tier.is_none() {
            self.heuristic = prompt.read_criterion()?;
        }
        Ok(instance)
    }

    fn create_resources(&self) -> SearchResources {
        SearchResources {
            limits: self.limits.create_limits(),
            cores: Cores::new(if self.trace { 1 } else { self.threads.select_thread_count() }),
            tables: cache::create_tables(),
        }
    }

    fn create_config(&self) -> Result<SolverConfig> {
        Ok(SolverConfig::new(&SolverOptions {
            domain: DomainKind::Tiles,
            algorithm: self.algorithm,
            heuristic: self.heuristic.as_ref().map(Criterion::to_string),
            weight: self.weight,
            width: self.width,
            tier: self.tier.map(|tier| tier.name().to_owned()),
            optimal: self.optimal || self.all || self.checkpoint.is_some(),
            trace: self.trace,
        })?)
    }
}

fn run_stream(args: &Args, config: &SolverConfig) -> Result<ExitStatus> {
    ensure!(
        args.inputs.is_empty() || args.inputs == ["-"],
        "--stream reads standard input; remove the other inputs"
    );
    let text = TextOptions { convention: args.moves.into(), has_titles: true, lists_all: false };
    let printer = RecordPrinter::new(args.format, text, None, config.algorithm(), false);
    if args.format == Format::Csv {
        SearchRecord::write_domain_csv_header(DomainKind::Tiles, &mut Stdout)?;
    }
    let (options, resources) = (args.board.to_suite_options(), args.create_resources());
    let exit_status =
        stream::solve_stream((&options, config), &resources, (args.format, &printer))?;
    Ok(exit_status.max(printer.finish().0?))
}

pub fn run(mut args: Args) -> Result<ExitStatus> {
    // Reject conflicting options before blocking on input.
    let config = args.create_config()?;
    if args.stream {
        return run_stream(&args, &config);
    }
    let instances = if args.inputs.is_empty() && io::stdin().is_terminal() {
        match args.prompt_for_instance() {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                return Ok(ExitStatus::Success);
            }
            result => vec![result.context("cannot use the terminal")?],
        }
    } else {
        input::read_instances(&args.inputs, &args.board.to_suite_options())?
    };
    let config = args.create_config()?;
    let batch = Batch::new(&instances, &config)?;
    let batch = if args.all { batch.enumerate_optimal()? } else { batch };
    let option_paths = args.board.goal_path().into_iter().chain(args.checkpoint.as_deref());
    let input_paths = Vec::from_iter(args.inputs.iter().map(Path::new).chain(option_paths));
    let create_animation_output = |path| AnimationOutput::new(path, &instances, &input_paths);
    let animation = args.animate.as_deref().map(create_animation_output).transpose()?;
    let resources = args.create_resources();

    let (format, has_titles, has_output_file) =
        (args.format, instances.len() > 1, animation.is_some());
    let trace = args.trace.then_some(TraceOptions { format, has_titles, has_output_file });
    let text = TextOptions { convention: args.moves.into(), has_titles, lists_all: args.all };
    let printer = RecordPrinter::new(format, text, trace, config.algorithm(), has_output_file);
    if format == Format::Csv {
        SearchRecord::write_domain_csv_header(DomainKind::Tiles, &mut Stdout)?;
    }
    let searched_count = match (trace, &args.checkpoint) {
        (Some(trace), _) => {
            trace.print_header(DomainKind::Tiles);
            batch.run_sequentially(&resources, &printer)
        }
        (None, Some(path)) => batch.run_with_checkpoint(path, &resources, &printer)?,
        (None, None) => batch.run(&resources, &printer),
    };
    let (result, solution) = printer.finish();
    let animation_status =
        animation.map(|output| output.write_solution(solution.as_ref())).transpose()?;

    let mut exit_status =
        result.context("cannot write the trace")?.max(animation_status.unwrap_or_default());
    if searched_count < instances.len() {
        exit_status = exit_status.max(Status::Interrupted.into());
    }
    // A closed standard output skips the remaining boards, but solvability needs no search.
    if Stdout::has_failed() && batch.has_unsolvable_instance() {
        exit_status = exit_status.max(ExitStatus::NegativeResult);
    }
    Ok(exit_status)
}

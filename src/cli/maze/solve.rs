//! `tilestar maze solve`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tilestar::api::{DomainKind, MazeOptions, MazeProblem, SearchRecord, SolverConfig, read_maze};
use tilestar::maze::{Algorithm, Cell, Heuristic, Maze, Rules};
use tilestar::report::maze::{MazePicture, Recorder};

use super::image_output::ImageOutput;
use super::observer::MazeObserver;
use super::text_output::{format_caption, get_search_advice, write_result};
use crate::exit_code::{ExitStatus, is_out_of_memory};
use crate::options::{LimitOptions, create_name_parser};
use crate::output::progress::ProgressReporter;
use crate::output::record::{
    Format, create_buffered_stdout, escape_name_for_terminal, write_record,
};
use crate::output::stdio::Stdout;
use crate::output::text::{format_search_name, print_message};
use crate::output::trace::{Trace, TraceOptions};

/// Find an optimal path through a maze
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tilestar maze solve \"S.#./..#T/....\"
  tilestar maze solve arena.map --from 3,4 --to 40,41 --format json
  tilestar maze solve maze.txt --algorithm dijkstra,astar --image both.png")]
pub struct Args {
    /// An ASCII grid of # and ., a grid of 0 and 1, a Moving AI .map or a black-and-white PNG; - reads
    /// standard input. A small grid may be given inline, with / between its rows
    file: PathBuf,

    /// The start's row and column, from 0 [default: the S in the file]
    #[arg(long, value_name = "R,C", value_parser = parse_cell, allow_hyphen_values = true)]
    from: Option<Cell>,

    /// The target's row and column [default: the T, G or E in the file]
    #[arg(long, value_name = "R,C", value_parser = parse_cell, allow_hyphen_values = true)]
    to: Option<Cell>,

    /// A diagonal step's cost: none, sqrt2 or a number from 1 [default: none; sqrt2 for a .map]
    #[arg(long, value_name = "COST", allow_negative_numbers = true)]
    diagonal: Option<Rules>,

    /// Let a diagonal step pass blocked neighbors
    #[arg(long)]
    cut_corners: bool,

    /// auto, astar, dijkstra, bfs, dfs, iddfs, greedy, hill-climbing or jps. A list runs each in turn,
    /// and draws them side by side. Each may be written ALGORITHM:HEURISTIC
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "auto")]
    #[arg(value_parser = |text: &str| SolverConfig::parse(DomainKind::Maze, text))]
    algorithm: Vec<SolverConfig>,

    /// The heuristic. It implies A* unless --algorithm is given [default: open-grid]
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = create_name_parser::<Heuristic>(Heuristic::ALL.map(Heuristic::name)))]
    heuristic: Option<Heuristic>,

    #[command(flatten)]
    limits: LimitOptions,

    /// The output format
    #[arg(long, default_value = "text")]
    format: Format,

    /// Print each expanded cell with g(n) and h(n). The default algorithm becomes A*. With json or csv, the trace
    /// goes to standard error
    #[arg(long)]
    trace: bool,

    /// Draw the walls, the cells reached and the path, as .svg or .png. The default algorithm becomes A*
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,

    /// Animate the expansions, as .svg or .gif. The default algorithm becomes A*
    #[arg(long, value_name = "FILE")]
    animate: Option<PathBuf>,
}

fn parse_cell(text: &str) -> Result<Cell, &'static str> {
    let parts = text.trim().trim_matches(['(', ')', '[', ']']).split_once(',');
    let cell = parts.and_then(|(row, col)| row.trim().parse().ok().zip(col.trim().parse().ok()));
    cell.map(Cell::from).ok_or("expected a row and a column, counted from 0, such as 14,0")
}

/// Returns the name for the records, and the maze. `file` is a path, `-` or an inline maze.
fn load_maze(file: &Path) -> (String, Result<Maze>) {
    let argument = file.to_string_lossy();
    if argument == "-" {
        return ("stdin".into(), read_maze(io::stdin().lock()).context("standard input"));
    } else if !file.exists() && argument.chars().all(|letter| "#. /STGE01".contains(letter)) {
        return ("maze".into(), argument.parse().map_err(Into::into));
    }
    let maze = File::open(file).and_then(read_maze).with_context(|| argument.into_owned());
    (file.file_stem().unwrap_or_default().to_string_lossy().into_owned(), maze)
}

/// Prints a JSON or CSV record for each of `configs`, for a maze that does not fit in memory.
fn print_unloaded_records(format: Format, name: &str, configs: &[SolverConfig]) -> Result<()> {
    let mut writer = create_buffered_stdout();
    write_header(&mut writer, format)?;
    for config in configs {
        let query = config.create_query(Cell::new(0, 0), Cell::new(0, 0))?;
        let mut record = SearchRecord::from_unloaded_maze(name, query);
        escape_name_for_terminal(&mut record);
        write_record(&mut writer, format, &record, |_| Ok(()))?;
    }
    Ok(writer.flush()?)
}

fn write_header(writer: &mut impl Write, format: Format) -> io::Result<()> {
    match format {
        Format::Csv => SearchRecord::write_domain_csv_header(DomainKind::Maze, writer),
        Format::Text | Format::Json => Ok(()),
    }
}

pub fn run(args: &Args) -> Result<ExitStatus> {
    let images = ImageOutput::new(args.image.as_deref(), args.animate.as_deref(), &args.file)?;
    let (format, has_output_file) = (args.format, images.is_requested());
    let configs = SolverConfig::apply_maze_options(
        &args.algorithm,
        args.heuristic,
        args.trace || has_output_file,
    )?;
    let (name, maze) = load_maze(&args.file);
    if maze.as_ref().is_err_and(is_out_of_memory) {
        print_unloaded_records(format, &name, &configs)?;
    }
    let maze = maze?;
    let options = MazeOptions {
        start: args.from,
        target: args.to,
        rules: args.diagonal,
        cut_corners: args.cut_corners,
    };
    let mut problem = MazeProblem::new(&name, &maze, options)?;
    problem.validate_configs(&configs)?;
    if has_output_file {
        MazePicture::check_search_count(configs.len())?;
    }
    let mut picture =
        has_output_file.then(|| MazePicture::new(&maze.grid, problem.start(), problem.target()));
    let (limits, has_titles) = (args.limits.create_limits(), configs.len() > 1);
    let trace_options = args.trace.then_some(TraceOptions { format, has_titles, has_output_file });

    let mut writer = create_buffered_stdout();
    write_header(&mut writer, format)?;
    trace_options.iter().for_each(|options| options.print_header(DomainKind::Maze));
    let (mut exit_status, mut trace_result) = (ExitStatus::Success, Ok(()));
    for config in &configs {
        let title = has_titles.then(|| config.to_string());
        let is_best_first =
            !config.algorithm().is_uninformed() || config.algorithm() == Algorithm::Dijkstra;
        let observer = MazeObserver {
            trace: trace_options
                .map(|options| Trace::new(title.as_ref().unwrap_or(&name), options, is_best_first)),
            recorder: has_output_file.then(|| Recorder::new(&maze.grid, args.animate.is_some())),
            progress: ProgressReporter::new(title.as_deref()),
        };
        let mut record = problem.solve(config, &limits, &observer)?;
        let MazeObserver { trace, recorder, progress } = observer;
        drop(progress);
        trace_result = trace_result.and(trace.map_or(Ok(()), Trace::finish));

        escape_name_for_terminal(&mut record);
        write_record(&mut writer, format, &record, |writer| {
            write_result(writer, &problem, &record, title.as_deref())
        })?;
        writer.flush()?;
        if let Some(advice) = get_search_advice(record.status) {
            print_message(format_args!("{}: {advice}", record.algorithm));
        }
        if let Some((picture, recorder)) = picture.as_mut().zip(recorder) {
            picture.add_search(
                &format_search_name(&record),
                &format_caption(&record),
                recorder,
                record.route(),
            );
        }
        exit_status = exit_status.max(record.status.into());
        if exit_status == ExitStatus::Interrupted {
            if has_output_file {
                print_message("No image was written, because the search was interrupted.");
            }
            return Ok(exit_status);
        } else if Stdout::has_failed() && !has_output_file {
            break;
        }
    }
    picture.map_or(Ok(()), |picture| images.write_files(&picture))?;
    trace_result.context("cannot write the trace")?;
    Ok(exit_status)
}

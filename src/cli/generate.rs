//! `tilestar generate`.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use tilestar::tiles::generate::{self, DepthError, Sampler};
use tilestar::{Goal, Shape, State};

use crate::exit_code::ExitStatus;
use crate::options::{GoalArgument, create_goal_board};
use crate::output::record::create_buffered_stdout;
use crate::output::stdio::Stdout;
use crate::output::text::print_message;
use crate::units::parse_duration;

const DEFAULT_SIDE: usize = 3;

/// Write seeded boards as a suite, identical on every machine
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tilestar generate --size 4x4 --count 100 --seed 7 > random.csv
  tilestar generate --depth 2..20 --count 5 > graded.csv
  tilestar generate --all > every-8-puzzle.csv")]
pub struct Args {
    /// The boards' rows and columns [default: the goal's, else 3x3]
    #[arg(long, value_name = "RxC")]
    size: Option<Shape>,

    /// standard (blank last), blank-first, snail, a board, or a file that contains one
    #[arg(long, default_value = "standard", value_parser = GoalArgument::load)]
    goal: GoalArgument,

    /// The number of boards; with --depth, the number at each depth
    #[arg(long, value_name = "N", default_value = "10", allow_negative_numbers = true)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=u32::MAX.into()))]
    count: usize,

    /// The optimal solution length: 20, an inclusive range such as 2..20, or a list such as 4,8,12
    /// [default: uniformly random solvable boards]
    #[arg(long, value_name = "D", value_parser = parse_depth_range, value_delimiter = ',')]
    #[arg(allow_negative_numbers = true)]
    depth: Vec<RangeInclusive<u32>>,

    /// The seed of the random number generator
    #[arg(long, value_name = "S", default_value = "0", allow_negative_numbers = true)]
    seed: u64,

    /// List every solvable board of a small shape, in order of optimal length
    #[arg(long, conflicts_with_all = ["count", "depth", "seed"])]
    all: bool,

    /// The time limit to find and verify each board at a --depth [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration, requires = "depth")]
    time_limit: Option<Duration>,
}

fn parse_depth_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(_), Ok(_)) => Err("the smaller depth comes first"),
        _ => Err("expected a number of moves, such as 20, or a range, such as 2..20"),
    }
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let goal = args.goal.parse_goal(args.size)?;
    let goal_board = create_goal_board(&goal, args.size, DEFAULT_SIDE)?;
    let all_boards = args.all.then(|| generate::all(&goal_board)).transpose()?;
    let mut suite_writer = SuiteWriter::new(&goal)?;
    let mut exit_status = ExitStatus::Success;
    if let Some(all_boards) = all_boards {
        for (board, depth) in all_boards.take_while(|_| !Stdout::has_failed()) {
            suite_writer.write_with_depth(&board, depth)?;
        }
    } else if args.depth.is_empty() {
        let boards = generate::random(&goal_board, args.seed).take_while(|_| !Stdout::has_failed());
        for (number, board) in (1..=args.count).zip(boards) {
            suite_writer.write_row(number, "random", &board, "")?;
        }
    } else {
        exit_status = write_boards_by_depth(&args, &goal_board, &mut suite_writer)?;
    }
    suite_writer.writer.flush()?;
    Ok(exit_status)
}

fn write_boards_by_depth(
    args: &Args,
    goal: &State,
    suite_writer: &mut SuiteWriter,
) -> io::Result<ExitStatus> {
    let mut sampler = Sampler::new(goal, args.count, args.seed)
        .with_clock(tilestar::search::Clock::excluding_suspension())
        .with_time_limit(args.time_limit.unwrap_or(Sampler::TIME_LIMIT));
    let mut ranges = args.depth.clone();
    ranges.sort_by_key(|range| *range.start());
    let mut previous_depth = None;
    for depth in ranges.into_iter().flatten() {
        if previous_depth >= Some(depth) {
            continue;
        }
        previous_depth = Some(depth);
        for board in sampler.at_depth(depth) {
            match board {
                Ok(board) => suite_writer.write_with_depth(&board, depth)?,
                Err(error @ DepthError::Exhausted { .. }) => {
                    print_message(format_args!("{error}, fewer than the {} requested", args.count));
                }
                Err(error @ DepthError::TooDeep { .. }) => {
                    print_message(error);
                    return Ok(ExitStatus::NegativeResult);
                }
                Err(error) => {
                    print_message(format_args!(
                        "{error}; try a smaller --depth or a longer --time-limit"
                    ));
                    return Ok(ExitStatus::LimitReached);
                }
            }
            // The next board may take seconds to generate.
            suite_writer.writer.flush()?;
            if Stdout::has_failed() {
                return Ok(ExitStatus::Success);
            }
        }
    }
    Ok(ExitStatus::Success)
}

/// Writes the suite as CSV. No cell needs quoting.
struct SuiteWriter {
    writer: BufWriter<Stdout>,
    goal: String,
    /// The depth of the last board with a known depth, and its number within that depth.
    last_depth_and_number: (u32, usize),
}

impl SuiteWriter {
    /// Writes the header.
    fn new(goal: &Goal) -> io::Result<Self> {
        let mut writer = create_buffered_stdout();
        writeln!(writer, "name,difficulty,board,goal,length")?;
        Ok(Self { writer, goal: goal.to_string(), last_depth_and_number: (0, 0) })
    }

    fn write_with_depth(&mut self, board: &State, depth: u32) -> io::Result<()> {
        let number = if self.last_depth_and_number.0 == depth {
            self.last_depth_and_number.1 + 1
        } else {
            1
        };
        self.last_depth_and_number = (depth, number);
        // A spreadsheet would turn a bare `4-1` into a date.
        self.write_row(format_args!("d{depth}-{number}"), depth, board, depth)
    }

    fn write_row(
        &mut self,
        name: impl Display,
        difficulty: impl Display,
        board: &State,
        length: impl Display,
    ) -> io::Result<()> {
        writeln!(self.writer, "{name},{difficulty},{board},{},{length}", self.goal)
    }
}

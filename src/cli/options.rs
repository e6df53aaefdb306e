//! Options that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use tilestar::api::SuiteOptions;
use tilestar::search::{Clock, Limits, UnknownName};
use tilestar::tiles::grade::MoveConvention;
use tilestar::tiles::read;
use tilestar::{Goal, Shape, State};

use crate::units::{parse_duration, parse_memory_size};
use crate::{input, signal, threads};

const MAX_THREAD_COUNT: u64 = 1024;

#[derive(clap::Args)]
pub struct BoardOptions {
    /// The number of rows and columns [default: from the input's rows, else square]
    #[arg(long, value_name = "RxC")]
    pub size: Option<Shape>,

    /// standard (blank last), blank-first, snail, a board, or a file that contains one [default: standard]
    #[arg(long, value_parser = GoalArgument::load)]
    pub goal: Option<GoalArgument>,
}

impl BoardOptions {
    pub fn to_suite_options(&self) -> SuiteOptions {
        SuiteOptions { size: self.size, goal: self.goal.as_ref().map(|goal| goal.text.clone()) }
    }

    /// The file from which the goal was read. No output may replace it.
    pub fn goal_path(&self) -> Option<&Path> {
        self.goal.as_ref()?.path.as_deref()
    }
}

/// The value of `--goal`.
#[derive(Clone)]
pub struct GoalArgument {
    /// A goal name or a board.
    text: String,
    /// The file that contained `text`, if the argument names one.
    path: Option<PathBuf>,
}

impl GoalArgument {
    /// Reads the file that `argument` names, or else takes `argument` as the goal.
    pub fn load(argument: &str) -> Result<Self, String> {
        let path = Path::new(argument);
        let is_goal_name = Goal::NAMED.iter().any(|goal| goal.to_string() == argument);
        if !is_goal_name && path.exists() && !path.is_dir() {
            let text = input::read_file(path).map_err(|error| format!("{error:#}"))?;
            Ok(Self { text, path: Some(path.to_owned()) })
        } else if path.extension().is_some() && input::is_path_like(argument) {
            Err("no such file; expected standard, blank-first, snail, a board or a file".to_owned())
        } else {
            Ok(Self { text: argument.to_owned(), path: None })
        }
    }

    /// Parses the goal, for a command that has no board.
    pub fn parse_goal(&self, size: Option<Shape>) -> Result<Goal> {
        read::goal(&self.text, size).map_err(|error| anyhow!("--goal: {}", error.reason()))
    }
}

/// Returns the board of `goal`. Its shape is `size`, the goal's own, or a square of `default_side`.
pub fn create_goal_board(goal: &Goal, size: Option<Shape>, default_side: usize) -> Result<State> {
    let shape = match (size, goal) {
        (Some(shape), _) => shape,
        (None, Goal::Board(board)) => board.shape(),
        (None, _) => Shape::new(default_side, default_side)?,
    };
    Ok(goal.board(shape)?)
}

#[derive(clap::Args)]
pub struct LimitOptions {
    /// The time limit of each search: 500ms, 10s, 5m, 2h, or a number of seconds
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,

    /// The memory limit of each search, including the pattern databases that auto selects: 512M, 4G
    /// [default: a share of the free memory]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory_size, allow_negative_numbers = true)]
    pub memory_limit: Option<u64>,
}

impl LimitOptions {
    /// Returns the limits, and installs the signal handlers that interrupt the searches.
    pub fn create_limits(&self) -> Limits {
        Limits {
            time: self.time_limit,
            memory: self.memory_limit,
            interrupt: Some(signal::get_interrupt_flag()),
            clock: Clock::excluding_suspension(),
            ..Limits::default()
        }
    }
}

#[derive(clap::Args)]
pub struct ThreadOptions {
    /// The number of threads [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_THREAD_COUNT))]
    threads: Option<usize>,
}

impl ThreadOptions {
    pub fn select_thread_count(&self) -> usize {
        threads::select_thread_count(self.threads)
    }
}

/// The value of `--moves`.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum MovesArgument {
    /// The direction of the blank
    Blank,
    /// The direction of the tile
    Tile,
}

impl From<MovesArgument> for MoveConvention {
    fn from(argument: MovesArgument) -> Self {
        match argument {
            MovesArgument::Blank => Self::Blank,
            MovesArgument::Tile => Self::Tile,
        }
    }
}

/// Creates the parser of an option that takes one of `names`, which its help then lists.
pub fn create_name_parser<T>(
    names: impl Into<PossibleValuesParser>,
) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = UnknownName> + Clone + Send + Sync + 'static,
{
    names.into().try_map(|name| name.parse::<T>())
}

//! Named lists of boards, each with its goal.

use std::collections::{HashMap, HashSet, hash_map};
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::text_input::read_text;
use crate::tiles::read::{self, Entry, ReadError};
use crate::tiles::{Goal, Shape, State};

const BUILT_IN_SUITES: [(&str, &str); 3] = [
    ("classic", include_str!("../../data/classic.csv")),
    ("depths", include_str!("../../data/depths.csv")),
    ("fifteen", include_str!("../../data/fifteen.csv")),
];

/// Boards to solve, in the order of their source.
///
/// ```
/// use tilestar::api::{Suite, SuiteOptions};
///
/// let suite = Suite::parse("mine", "name,board\noh boy,871602543", &SuiteOptions::default())?;
/// assert_eq!(suite.instances[0].name, "oh boy");
/// # Ok::<(), tilestar::api::SuiteError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suite {
    /// A built-in name, a file's name without its extension, or the caller's name for a text.
    pub name: String,
    /// The instances, of which there is at least one.
    pub instances: Vec<Instance>,
}

/// One board of a [`Suite`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    /// The name in the source. It defaults to the suite's name for a single board, and otherwise to
    /// the board's number, from 1.
    pub name: String,
    /// The difficulty in the source. It defaults to `length`, or else to `name`.
    pub difficulty: String,
    /// The board.
    pub board: State,
    /// The goal, which must have the board's shape.
    pub goal: Goal,
    /// The optimal length, if the source gives it.
    pub length: Option<u64>,
}

/// Options that apply to every board of a suite.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SuiteOptions {
    /// The shape that every board must have.
    pub size: Option<Shape>,
    /// A goal name or board, for the rows without a goal. Other rows must have an equal goal.
    pub goal: Option<String>,
}

/// The reason that a suite could not be read.
#[derive(Debug)]
pub struct SuiteError {
    /// The path or name of the source, with control characters replaced.
    pub source_name: String,
    /// The cause.
    pub kind: Box<SuiteErrorKind>,
}

/// The cause of a [`SuiteError`]. Line numbers start at 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SuiteErrorKind {
    /// The source could not be read, is binary, or exceeds a size limit.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// The text could not be parsed.
    #[error("{0}")]
    Read(#[from] ReadError),
    /// [`SuiteOptions::goal`] is not a goal for a board.
    #[error("line {line}: the requested goal is invalid for this board: {}", error.reason())]
    InvalidGoal {
        /// The line of the board.
        line: usize,
        /// The error of parsing the goal for the board's shape.
        error: ReadError,
    },
    /// A board's own goal differs from [`SuiteOptions::goal`].
    #[error(
        "line {line}: this board's goal is {found:.60}, but the requested goal is {requested:.60}"
    )]
    ConflictingGoals {
        /// The line of the board.
        line: usize,
        /// The board's goal.
        found: String,
        /// The goal in the options.
        requested: String,
    },
    /// Replacing invalid UTF-8 may have made two names equal.
    #[error(
        "line {line}: {name:?} is not UTF-8, and cannot be distinguished from another name; \
         save the file as UTF-8"
    )]
    AmbiguousEncoding {
        /// The line of the name.
        line: usize,
        /// The name after decoding.
        name: String,
    },
}

impl Suite {
    /// Reads the file at `path`.
    pub fn open(path: &Path, options: &SuiteOptions) -> Result<Self, SuiteError> {
        let name = path.file_stem().unwrap_or(path.as_os_str()).to_string_lossy();
        let suite = File::open(path)
            .map_err(SuiteErrorKind::Io)
            .and_then(|file| load_suite(&name, file, options));
        suite.map_err(|cause| SuiteError::new(&path.to_string_lossy(), cause))
    }

    /// Reads `source` to its end.
    pub fn read(
        name: &str,
        source: impl io::Read,
        options: &SuiteOptions,
    ) -> Result<Self, SuiteError> {
        load_suite(name, source, options).map_err(|cause| SuiteError::new(name, cause))
    }

    /// Parses `text`.
    pub fn parse(name: &str, text: &str, options: &SuiteOptions) -> Result<Self, SuiteError> {
        build_suite(name, text, options).map_err(|cause| SuiteError::new(name, cause))
    }

    /// Returns the built-in suite that has `name`.
    pub fn built_in(name: &str) -> Option<Self> {
        Self::built_in_with(name, &SuiteOptions::default())?.ok()
    }

    /// As [`built_in`](Self::built_in), with `options` applied as to a file.
    pub fn built_in_with(name: &str, options: &SuiteOptions) -> Option<Result<Self, SuiteError>> {
        let (name, text) = BUILT_IN_SUITES.iter().find(|(suite_name, _)| *suite_name == name)?;
        Some(Self::parse(name, text, options))
    }

    /// The names of the built-in suites.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN_SUITES.iter().map(|(name, _)| *name)
    }
}

fn load_suite(
    name: &str,
    source: impl Read,
    options: &SuiteOptions,
) -> Result<Suite, SuiteErrorKind> {
    build_suite(name, &read_text(source, read::MAX_BYTES)?, options)
}

fn build_suite(name: &str, text: &str, options: &SuiteOptions) -> Result<Suite, SuiteErrorKind> {
    let requested = options.goal.as_deref();
    let entries = read::parse_instances(text, options.size, requested)?;
    if text.contains(char::REPLACEMENT_CHARACTER) {
        check_lossy_names(&entries)?;
    }
    let is_single = entries.len() == 1;
    let mut goals = HashMap::new();
    let instances = entries.into_iter().enumerate().map(|(index, mut entry)| {
        let goal = match requested {
            Some(requested) => resolve_goal(&entry, requested, &mut goals)?,
            None => entry.goal.take().unwrap_or_default(),
        };
        let Entry { name: entry_name, difficulty, board, length, .. } = entry;
        let name = entry_name
            .unwrap_or_else(|| if is_single { name.to_owned() } else { (index + 1).to_string() });
        let difficulty = difficulty.or_else(|| length.map(|length| length.to_string()));
        Ok(Instance {
            difficulty: difficulty.unwrap_or_else(|| name.clone()),
            name,
            board,
            goal,
            length,
        })
    });
    Ok(Suite {
        instances: instances.collect::<Result<_, SuiteErrorKind>>()?,
        name: name.to_owned(),
    })
}

/// Rejects names that decoding may have made equal: a repeated name with a replacement character,
/// or a difficulty in which replacement characters make up a whole word.
fn check_lossy_names(entries: &[Entry]) -> Result<(), SuiteErrorKind> {
    let is_lossy = |text: &&str| text.contains(char::REPLACEMENT_CHARACTER);
    let is_fully_replaced =
        |word: &str| is_lossy(&word) && !word.contains(|c: char| c.is_ascii_alphabetic());
    let mut names = HashSet::new();
    for Entry { name, difficulty, line, .. } in entries {
        let repeated = name.as_deref().filter(is_lossy).filter(|name| !names.insert(*name));
        let replaced =
            difficulty.as_deref().filter(|difficulty| difficulty.split(' ').any(is_fully_replaced));
        if let Some(name) = repeated.or(replaced) {
            return Err(SuiteErrorKind::AmbiguousEncoding { line: *line, name: name.to_owned() });
        }
    }
    Ok(())
}

/// Returns the `requested` goal, parsed once for each shape. The entry's own goal must be equal to it.
fn resolve_goal(
    entry: &Entry,
    requested: &str,
    goals: &mut HashMap<Shape, Goal>,
) -> Result<Goal, SuiteErrorKind> {
    let (shape, line) = (entry.board.shape(), entry.line);
    if let hash_map::Entry::Vacant(slot) = goals.entry(shape) {
        let goal = read::parse_goal_for_shape(requested, shape);
        slot.insert(goal.map_err(|error| SuiteErrorKind::InvalidGoal { line, error })?);
    }
    let requested = &goals[&shape];
    match &entry.goal {
        Some(found) if found != requested && found.board(shape) != requested.board(shape) => {
            Err(SuiteErrorKind::ConflictingGoals {
                line,
                found: found.to_string(),
                requested: requested.to_string(),
            })
        }
        found => Ok(found.as_ref().unwrap_or(requested).clone()),
    }
}

impl SuiteError {
    fn new(source: &str, cause: SuiteErrorKind) -> Self {
        Self { source_name: source.replace(char::is_control, "\u{fffd}"), kind: Box::new(cause) }
    }

    /// Returns whether the text could not be read because an allocation failed.
    pub fn is_out_of_memory(&self) -> bool {
        matches!(&*self.kind, SuiteErrorKind::Io(error) if error.kind() == io::ErrorKind::OutOfMemory)
    }

    /// The number of the invalid line, from 1, if the error has one.
    pub fn line(&self) -> Option<usize> {
        match &*self.kind {
            SuiteErrorKind::Io(_) => None,
            SuiteErrorKind::Read(error) => error.line(),
            SuiteErrorKind::InvalidGoal { line, .. }
            | SuiteErrorKind::ConflictingGoals { line, .. }
            | SuiteErrorKind::AmbiguousEncoding { line, .. } => Some(*line),
        }
    }
}

impl fmt::Display for SuiteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.source_name, self.kind)
    }
}

impl std::error::Error for SuiteError {}

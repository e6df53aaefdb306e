//! `tilestar tables list`, `verify` and `remove`.

use std::io::{self, Write};

use anyhow::{Context, Result};
use indicatif::DecimalBytes;
use tilestar::tiles::{Cache, CachedFile, Tier};
use tilestar::{Goal, Shape};

use crate::exit_code::ExitStatus;
use crate::options::GoalArgument;
use crate::output::stdio::Stdout;
use crate::output::text::{escape_control_characters, format_count, print_message};

#[derive(clap::Args)]
pub struct Filter {
    /// Select the files for boards of this size, or its transpose
    #[arg(long, value_name = "RxC")]
    size: Option<Shape>,

    /// Select the files for this goal: standard, blank-first, snail, a board, or a file that contains one
    #[arg(long, value_parser = GoalArgument::load)]
    goal: Option<GoalArgument>,

    /// Select the files of this tier: small, large, extra-large or huge
    #[arg(long, value_name = "NAME")]
    tier: Option<Tier>,
}

impl Filter {
    /// Returns the matching files, and prints a message if there are none.
    fn select_files(&self, cache: &Cache) -> Result<Vec<CachedFile>> {
        let goal = self.goal.as_ref().map(|goal| goal.parse_goal(self.size)).transpose()?;
        let mut files = read_cache_directory(cache)?;
        let qualifier = if files.is_empty() { "" } else { "matching " };
        files.retain(|file| self.matches_file(file, goal.as_ref()));
        if files.is_empty() {
            let directory = cache.directory().to_string_lossy();
            print_message(format_args!(
                "There are no {qualifier}pattern databases in {}",
                escape_control_characters(&directory)
            ));
        }
        Ok(files)
    }

    fn matches_file(&self, file: &CachedFile, goal: Option<&Goal>) -> bool {
        let matches_shape = |shape: Shape| {
            self.size.is_none_or(|size| size == shape)
                && goal
                    .is_none_or(|goal| goal.board(shape).is_ok_and(|goal| file.matches_goal(&goal)))
        };
        let transposed = Shape::new(file.shape.cols(), file.shape.rows());
        (matches_shape(file.shape) || transposed.is_ok_and(matches_shape))
            && self.tier.is_none_or(|tier| file.matches_tier(tier))
    }
}

pub fn read_cache_directory(cache: &Cache) -> Result<Vec<CachedFile>> {
    cache
        .list_files()
        .with_context(|| format!("cannot read the directory {}", cache.directory().display()))
}

pub fn list_files(filter: &Filter, cache: &Cache) -> Result<ExitStatus> {
    let files = filter.select_files(cache)?;
    print_files(&files)?;
    if files.len() > 1 {
        let size = DecimalBytes(files.iter().map(|file| file.bytes).sum());
        print_line(&format!("{size} in {}", format_count(files.len() as u64, "file")))?;
    }
    Ok(ExitStatus::Success)
}

pub fn print_files(files: &[CachedFile]) -> Result<()> {
    if !files.is_empty() {
        print_line("size   blank  tier           on disk  path")?;
    }
    files.iter().try_for_each(|file| {
        let (row, col) = file.blank();
        let (shape, blank) = (file.shape.to_string(), format!("{row},{col}"));
        let (tier, size) = (file.tier, DecimalBytes(file.bytes).to_string());
        print_line(&format!("{shape:5}  {blank:5}  {tier:11}  {size:>9}  {}", file.path.display()))
    })
}

pub fn verify_files(filter: &Filter, cache: &Cache) -> Result<ExitStatus> {
    let mut exit_status = ExitStatus::Success;
    for file in filter.select_files(cache)? {
        let verdict = match file.verify() {
            Ok(()) => "ok".to_owned(),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                exit_status = ExitStatus::NegativeResult;
                error.to_string()
            }
            Err(error) => {
                return Err(error).context(format!("cannot read {}", file.path.display()));
            }
        };
        print_line(&format!("{}: {verdict}", describe_file(&file)))?;
    }
    if exit_status == ExitStatus::NegativeResult {
        print_message(
            "Searches never use a damaged file. It is rebuilt when needed, and can be removed.",
        );
    }
    Ok(exit_status)
}

pub fn remove_files(filter: &Filter, cache: &Cache) -> Result<ExitStatus> {
    for file in filter.select_files(cache)? {
        std::fs::remove_file(&file.path)
            .with_context(|| format!("cannot remove {}", file.path.display()))?;
        print_line(&format!("Removed {}", describe_file(&file)))?;
    }
    Ok(ExitStatus::Success)
}

fn describe_file(file: &CachedFile) -> String {
    format!("{} ({})", file.path.display(), DecimalBytes(file.bytes))
}

fn print_line(line: &str) -> Result<()> {
    Ok(writeln!(Stdout, "{}", escape_control_characters(line))?)
}

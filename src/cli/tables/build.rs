//! `tilestar tables build`.

use anyhow::{Context, Result, ensure};
use tilestar::Shape;
use tilestar::search::PdbEvent;
use tilestar::search::{Cores, Limits};
use tilestar::tiles::{Cache, Observer, TableError, Tables, Tier};

use super::files;
use crate::exit_code::ExitStatus;
use crate::options::{GoalArgument, ThreadOptions, create_goal_board};
use crate::output::progress::ProgressReporter;
use crate::output::text::print_message;
use crate::signal;

const DEFAULT_SIDE: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// The boards' rows and columns [default: the goal's, else 4x4]
    #[arg(long, value_name = "RxC")]
    size: Option<Shape>,

    /// standard (blank last), blank-first, snail, a board, or a file that contains one
    #[arg(long, default_value = "standard", value_parser = GoalArgument::load)]
    goal: GoalArgument,

    /// The size of the pattern databases: small, large, extra-large or huge
    #[arg(long, value_name = "NAME", default_value = "large")]
    tier: Tier,

    #[command(flatten)]
    threads: ThreadOptions,
}

/// Omits cache write errors, since the command retries the write and reports that error itself.
struct BuildReporter(ProgressReporter<'static>);

impl Observer<tilestar::State> for BuildReporter {
    fn on_pdb_event(&self, event: &PdbEvent) {
        if !matches!(event, PdbEvent::NotCached(_)) {
            self.0.on_pdb_event(event);
        }
    }
}

pub fn run(args: &Args, cache: Cache) -> Result<ExitStatus> {
    let goal = create_goal_board(&args.goal.parse_goal(args.size)?, args.size, DEFAULT_SIDE)?;
    ensure!(goal.shape().has_tables(), TableError::TooLarge(goal.shape()));
    ensure!(args.tier > Tier::Tiny, "the tiny tier is never cached; choose a larger tier");
    std::fs::create_dir_all(cache.directory())
        .with_context(|| format!("cannot create the directory {}", cache.directory().display()))?;

    let (tables, cores) =
        (Tables::cached(cache.clone()), Cores::new(args.threads.select_thread_count()));
    let limits = Limits { interrupt: Some(signal::get_interrupt_flag()), ..Limits::default() };
    let load_result = tables.load_or_build_tier(
        &goal,
        args.tier,
        &cores,
        &limits,
        &BuildReporter(ProgressReporter::default()),
    );
    if let Err(error @ TableError::Stopped(status)) = &load_result {
        print_message(error);
        return Ok((*status).into());
    }
    let path = load_result.and_then(|_| tables.persist_tier(&goal, args.tier))?;
    let mut built_files = files::read_cache_directory(&cache)?;
    built_files.retain(|file| Some(&file.path) == path.as_ref());
    files::print_files(&built_files)?;
    Ok(ExitStatus::Success)
}

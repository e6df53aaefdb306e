//! `tilestar man`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::exit_code::ExitStatus;
use crate::{output, signal};

/// Write a manual page for tilestar and for each of its commands
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tilestar man ~/.local/share/man/man1")]
pub struct Args {
    /// The directory for the pages
    #[arg(value_name = "DIR")]
    directory: PathBuf,
}

pub fn run(Args { directory }: &Args, command: clap::Command) -> Result<ExitStatus> {
    fs::create_dir_all(directory)
        .with_context(|| format!("cannot write the pages in {directory:?}"))?;
    let mut command = command.disable_help_subcommand(true);
    command.build();
    // Defers a termination signal, which would leave a temporary file.
    signal::get_interrupt_flag();
    write_pages(&command, directory)?;
    Ok(ExitStatus::Success)
}

/// Writes the pages of `command` and, recursively, of its subcommands.
fn write_pages(command: &clap::Command, directory: &Path) -> Result<()> {
    let (page, mut contents) = (clap_mangen::Man::new(command.clone()), Vec::new());
    page.render(&mut contents)?;
    output::write_file(&directory.join(page.get_filename()), &contents)?;
    command.get_subcommands().try_for_each(|subcommand| write_pages(subcommand, directory))
}

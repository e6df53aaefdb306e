//! `--animate`: writes the solution as an animated image.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use tilestar::Solution;
use tilestar::api::Instance;
use tilestar::report::animation::{Format, TileAnimation};

use crate::exit_code::ExitStatus;
use crate::output;
use crate::output::text::{escape_control_characters, print_message};

/// An output file that has been checked. It is not modified unless there is a solution.
pub struct AnimationOutput {
    path: PathBuf,
    format: Format,
}

impl AnimationOutput {
    /// Validates that `instances` is one board that can be animated, and that `path` can be written.
    pub fn new(path: &Path, instances: &[Instance], input_paths: &[&Path]) -> Result<Self> {
        let format = output::get_animation_format(path)?;
        let [instance] = instances else {
            bail!("--animate takes one board, not {}", instances.len())
        };
        TileAnimation::check_shape(instance.board.shape())?;
        output::check_writable(path, input_paths)?;
        Ok(Self { path: path.to_owned(), format })
    }

    pub fn write_solution(&self, solution: Option<&Solution>) -> Result<ExitStatus> {
        let (reason, exit_status) = match solution.map(TileAnimation::new) {
            Some(Ok(animation)) => {
                output::write_file(&self.path, &animation.encode(self.format))?;
                return Ok(ExitStatus::Success);
            }
            Some(Err(error)) => (error.to_string(), ExitStatus::LimitReached),
            None => ("there is no solution to show".to_owned(), ExitStatus::Success),
        };
        print_message(format_args!(
            "{} was not written: {reason}",
            escape_control_characters(&self.path.to_string_lossy())
        ));
        Ok(exit_status)
    }
}

//! `--image` and `--animate`: writes the searches of a maze as image files.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use tilestar::report::animation::Format;
use tilestar::report::maze::MazePicture;

use crate::output;

/// Output files that have been checked, and are not modified until the searches finish.
pub struct ImageOutput<'a> {
    /// The path, and whether its format is PNG instead of SVG.
    image: Option<(&'a Path, bool)>,
    animation: Option<(&'a Path, Format)>,
}

impl<'a> ImageOutput<'a> {
    /// Validates the extensions of `image` and `animation`, and that both can be written.
    pub fn new(
        image: Option<&'a Path>,
        animation: Option<&'a Path>,
        maze_path: &Path,
    ) -> Result<Self> {
        let is_png = |path: &Path| match path
            .extension()
            .map(|extension| extension.to_ascii_lowercase())
        {
            Some(extension) if extension == "png" || extension == "svg" => Ok(extension == "png"),
            _ => bail!("--image needs a name that ends in .svg or .png"),
        };
        let image_output = Self {
            image: image.zip(image.map(is_png).transpose()?),
            animation: animation.zip(animation.map(output::get_animation_format).transpose()?),
        };
        for path in image.into_iter().chain(animation) {
            output::check_writable(path, &[maze_path])?;
        }
        if let Some((image, animation)) = image.zip(animation) {
            ensure!(
                !output::is_same_destination(image, animation),
                "--image and --animate need different files"
            );
        }
        Ok(image_output)
    }

    pub fn is_requested(&self) -> bool {
        self.image.is_some() || self.animation.is_some()
    }

    pub fn write_files(&self, picture: &MazePicture) -> Result<()> {
        if let Some((path, is_png)) = self.image {
            output::write_file(
                path,
                &if is_png { picture.render_png()? } else { picture.render_svg() },
            )?;
        }
        let Some((path, format)) = self.animation else { return Ok(()) };
        output::write_file(path, &picture.render_animation(format)?)
    }
}

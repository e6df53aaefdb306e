//! Checks of whether two paths refer to the same file.

use std::path::{Path, PathBuf};

use same_file::Handle;

/// Writing an output file would destroy another file that the process uses.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the documentation of each variant names its fields")]
pub enum InputConflict {
    /// `output_path` is the same file as `input_path`.
    #[error(
        "{} would replace the input {}; choose another output path",
        output_path.display(),
        input_path.display()
    )]
    File { output_path: PathBuf, input_path: PathBuf },
    /// The standard `stream` (`input`, `output` or `error`) is redirected to `output_path`.
    #[error(
        "{} would replace the file that is standard {stream}; choose another output path",
        output_path.display()
    )]
    Stream { output_path: PathBuf, stream: &'static str },
}

/// Fails if `path` is the same file as one of `input_paths` or as a redirected standard stream.
pub fn check_not_input(path: &Path, input_paths: &[impl AsRef<Path>]) -> Result<(), InputConflict> {
    let Some(handle) = open_regular_file(path) else { return Ok(()) };
    let output_path = path.to_owned();
    if let Some(input_path) = input_paths.iter().find(|input| is_same_file(input.as_ref(), path)) {
        return Err(InputConflict::File { output_path, input_path: input_path.as_ref().into() });
    }
    for (stream, stream_handle) in
        [("input", Handle::stdin()), ("output", Handle::stdout()), ("error", Handle::stderr())]
    {
        if stream_handle.is_ok_and(|stream_handle| stream_handle == handle) {
            return Err(InputConflict::Stream { output_path, stream });
        }
    }
    Ok(())
}

/// Returns whether both paths are one existing regular file, possibly through links.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    open_regular_file(first).is_some_and(|handle| Some(handle) == open_regular_file(second))
}

fn open_regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

//! The error of reading or writing a file of a run.

use std::io;
use std::path::{Path, PathBuf};

/// An I/O operation on a file failed.
#[derive(Debug, thiserror::Error)]
#[error("cannot {operation} {}", path.display())]
pub struct FileError {
    /// `read` or `write`.
    operation: &'static str,
    /// The path of the file.
    pub path: PathBuf,
    /// The cause.
    pub source: io::Error,
}

impl FileError {
    /// Creates the error of reading `path`.
    pub fn reading(path: &Path, source: impl Into<io::Error>) -> Self {
        Self { operation: "read", path: path.to_owned(), source: source.into() }
    }

    /// Creates the error of writing `path`.
    pub fn writing(path: &Path, source: impl Into<io::Error>) -> Self {
        Self { operation: "write", path: path.to_owned(), source: source.into() }
    }
}

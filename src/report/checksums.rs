//! Checksums of a report's files, which distinguish generated files from a user's own or edited ones.

use std::path::{Path, PathBuf};
use std::{fs, io};

use xxhash_rust::xxh3::xxh3_128;

use crate::harness::FileError;
use crate::util::atomic_file::AtomicFile;

const FILE_NAME: &str = ".tilestar.checksums";

/// The checksums recorded in a report's directory, stored as one `CHECKSUM  NAME` line per file.
#[derive(Debug)]
pub struct Checksums {
    directory: PathBuf,
    lines: Vec<String>,
}

impl Checksums {
    /// Reads the checksums in `directory`. There are none if their file is missing.
    pub fn read(directory: &Path) -> Result<Self, FileError> {
        let path = directory.join(FILE_NAME);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            result => result.map_err(|error| FileError::reading(&path, error))?,
        };
        let lines = String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect();
        Ok(Self { directory: directory.to_owned(), lines })
    }

    /// Whether no checksum is recorded.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether the file `name` exists, and is not a regular file with a recorded checksum.
    pub fn is_modified(&self, name: &str) -> bool {
        self.directory.join(name).symlink_metadata().is_ok() && self.find_line(name).is_none()
    }

    /// Returns the recorded line that matches the current contents of the file `name`.
    fn find_line(&self, name: &str) -> Option<String> {
        let path = self.directory.join(name);
        path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        Some(format_line(name, &fs::read(path).ok()?)).filter(|line| self.lines.contains(line))
    }

    /// Records `files`, as names and contents, before they are written. The checksums of the files
    /// that they replace stay valid, in case the process is killed between two renames.
    pub(super) fn record_files(&self, files: &[(String, Vec<u8>)]) -> Result<(), FileError> {
        let mut lines = Vec::new();
        for (name, contents) in files {
            lines.extend(self.find_line(name));
            lines.push(format_line(name, contents));
        }
        lines.dedup();
        let path = self.directory.join(FILE_NAME);
        AtomicFile::create(&path)
            .and_then(|file| file.with_contents((lines.join("\n") + "\n").as_bytes())?.commit())
            .map(drop)
            .map_err(|error| FileError::writing(&path, error))
    }
}

fn format_line(name: &str, contents: &[u8]) -> String {
    format!("{:032x}  {name}", xxh3_128(contents))
}

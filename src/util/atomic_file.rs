//! Atomic file replacement: write a temporary file, then rename it over the destination.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Extension of a temporary file, whose full name is `DESTINATION.RANDOM.tilestar-partial`.
pub const TEMPORARY_EXTENSION: &str = "tilestar-partial";
/// Maximum length in bytes of `DESTINATION` in that name, which must fit in 255 bytes.
const MAX_PREFIX_LENGTH: usize = 128;

/// A file that replaces its destination on [`commit`](Self::commit). Dropping it deletes the
/// temporary file and leaves the destination unchanged.
#[derive(Debug)]
pub struct AtomicFile {
    file: File,
    /// `None` if `file` is the destination itself, a device or a pipe.
    temporary_path: Option<TempPath>,
    destination: PathBuf,
}

impl AtomicFile {
    /// Prepares to replace the directory entry `path`. A symbolic link is replaced, not followed.
    ///
    /// A regular file keeps its permissions; a new file gets the process's default permissions.
    pub fn create(path: &Path) -> io::Result<Self> {
        let name = path.file_name().ok_or(ErrorKind::InvalidFilename)?.to_string_lossy();
        let prefix = format!("{}.", &name[..name.floor_char_boundary(MAX_PREFIX_LENGTH)]);
        // `tempfile_in` would use mode 0600 and put the temporary path in error messages.
        let (file, temporary_path) = tempfile::Builder::new()
            .prefix(&prefix)
            .suffix(&format!(".{TEMPORARY_EXTENSION}"))
            .make_in(path.with_file_name(""), |path| File::create_new(path))?
            .into_parts();
        if let Some(metadata) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            // Errors are ignored: changing the owner needs privileges, and FAT has no permissions.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&file, Some(metadata.uid()), Some(metadata.gid()))
                    .or_else(|_| fchown(&file, None, Some(metadata.gid())));
            }
            let _ = file.set_permissions(metadata.permissions());
        }
        Ok(Self { file, temporary_path: Some(temporary_path), destination: path.to_owned() })
    }

    /// As [`create`](Self::create), but resolves `path` as [`File::create`] does: symbolic links
    /// are followed, a read-only file is an error, and a device or a pipe is written directly.
    pub fn create_following_links(path: &Path) -> io::Result<Self> {
        match File::options().write(true).open(path) {
            Ok(file) if !file.metadata()?.is_file() => {
                Ok(Self { file, temporary_path: None, destination: path.to_owned() })
            }
            Ok(_) => Self::create(&path.canonicalize()?),
            Err(error) if error.kind() == ErrorKind::NotFound => match fs::read_link(path) {
                // A dangling link. A cycle of links is a different error, so the recursion ends.
                Ok(target) => Self::create_following_links(&path.with_file_name(target)),
                Err(_) => Self::create(path),
            },
            Err(error) => Err(error),
        }
    }

    /// The open temporary file.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Writes `bytes` to the temporary file.
    pub fn with_contents(mut self, bytes: &[u8]) -> io::Result<Self> {
        self.file.write_all(bytes).map(|()| self)
    }

    /// Waits until the contents are on disk, so that a power failure cannot truncate the file.
    pub fn sync_data(self) -> io::Result<Self> {
        if self.temporary_path.is_some() {
            self.file.sync_data()?;
        }
        Ok(self)
    }

    /// Renames the temporary file to the destination, and returns it still open.
    pub fn commit(self) -> io::Result<File> {
        if let Some(temporary_path) = self.temporary_path {
            temporary_path.persist(&self.destination)?;
        }
        Ok(self.file)
    }
}

/// Deletes the temporary files that killed processes left in `directory`, as far as permissions
/// allow. The caller must hold the directory's lock.
pub fn remove_temporary_files(directory: &Path) {
    for path in fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.extension().is_some_and(|extension| extension == TEMPORARY_EXTENSION) {
            let _ = fs::remove_file(path);
        }
    }
}

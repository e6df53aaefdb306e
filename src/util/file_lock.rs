//! Advisory locks between processes.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// An exclusive lock. The operating system releases it when it is dropped or the process ends.
#[derive(Debug)]
pub struct FileLock {
    _file: File,
}

impl FileLock {
    /// Locks the file `path`, creating it if necessary. Returns `None` if it is already locked.
    ///
    /// On a file system without locks this always succeeds, and excludes no other process.
    pub fn try_acquire(path: &Path) -> io::Result<Option<Self>> {
        // Windows cannot lock a file that is open only for appending.
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        Ok((!is_contended(&file.try_lock())).then_some(Self { _file: file }))
    }
}

/// File systems without locks report ENOLCK, ENOSYS or EOPNOTSUPP, none of which is contention.
fn is_contended(result: &Result<(), TryLockError>) -> bool {
    matches!(result, Err(TryLockError::WouldBlock))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lock_is_exclusive_until_dropped() {
        let directory = tempfile::tempdir().unwrap();
        let acquire_lock = || FileLock::try_acquire(&directory.path().join("lock")).unwrap();
        let lock = acquire_lock();
        assert!(lock.is_some() && acquire_lock().is_none());
        drop(lock);
        assert!(acquire_lock().is_some());
    }

    #[test]
    fn unsupported_locking_is_not_contention() {
        assert!(!is_contended(&Err(TryLockError::Error(io::ErrorKind::Unsupported.into()))));
    }
}

//! Keeps a second run out of an output folder. The system releases the lock however its holder ends.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use same_file::Handle;
use setwise_report::{Error, Result};

use super::unwritable;

/// A locked file in the folder, which is deleted on release.
pub struct Lock {
    path: PathBuf,
    _file: Handle,
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Self> {
        let path = folder.join(".setwise-lock");
        let file = File::options().create(true).append(true).read(true).open(&path).and_then(Handle::from_file);
        let file = file.map_err(|error| unwritable(folder, &error))?;
        // Any other error comes from a file system without locks, as some clusters have. A run there goes ahead.
        let is_held = matches!(file.as_file().try_lock(), Err(TryLockError::WouldBlock));
        // The holder may have deleted the file after it was opened here.
        if is_held || !Handle::from_path(&path).is_ok_and(|current| current == file) {
            let remedy = "Wait for it to finish, or choose another folder with --out.";
            return Err(Error::new("Another run is writing to this folder.", remedy).in_file(&folder.to_string_lossy()));
        }
        Ok(Self { path, _file: file })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

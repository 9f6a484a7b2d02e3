//! The output folder. Files are written aside and moved in together, and only Setwise's own are ever replaced.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use setwise_report::{Error, Result};
use tempfile::TempDir;

/// Lists the files of the last run, one a line.
const MANIFEST: &str = ".setwise-files";

/// A folder that is about to receive a result.
pub struct Folder {
    path: PathBuf,
    /// The last run's files, less any that this run reads.
    replaceable: BTreeSet<String>,
    written: BTreeSet<String>,
    staging: Option<TempDir>,
    created: bool,
}

impl Folder {
    /// Makes the folder if need be, so that one that cannot be written is refused before the work and not after.
    pub fn open(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let created = !path.exists();
        let path =
            fs::create_dir_all(path).and_then(|()| path.canonicalize()).map_err(|error| unwritable(path, &error))?;
        tempfile::tempfile_in(&path).map_err(|error| unwritable(&path, &error))?;
        let inputs: BTreeSet<PathBuf> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        let manifest = fs::read_to_string(path.join(MANIFEST)).unwrap_or_default();
        let is_ours =
            |name: &&str| Path::new(name).file_name() == Some(name.as_ref()) && !inputs.contains(&path.join(name));
        let replaceable = manifest.lines().filter(is_ours).map(String::from).collect();
        Ok(Self { path, replaceable, written: BTreeSet::new(), staging: None, created })
    }

    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether writing this name would destroy nothing of the user's.
    pub fn may_write(&self, name: &str) -> bool {
        self.replaceable.contains(name) || self.path.join(name).symlink_metadata().is_err()
    }

    /// Writes a file, which appears on [`Folder::commit`].
    pub fn write(&mut self, name: &str, fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
        if !self.may_write(name) {
            let cause = "A result would replace this file, which is an input or was not written by Setwise.";
            return Err(
                Error::new(cause, "Choose another folder with --out.").in_file(&self.path.join(name).to_string_lossy())
            );
        }
        self.stage(name, fill).map_err(|error| unwritable(&self.path.join(name), &error))?;
        self.written.insert(name.into());
        Ok(())
    }

    fn stage(&mut self, name: &str, fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> io::Result<PathBuf> {
        let staging = match &self.staging {
            Some(staging) => staging,
            None => self.staging.insert(TempDir::with_prefix_in(".setwise-", &self.path)?),
        };
        let path = staging.path().join(name);
        let mut file = BufWriter::with_capacity(1 << 16, File::create(&path)?);
        fill(&mut file)?;
        file.flush()?;
        Ok(path)
    }

    /// Puts the new result in the place of the last.
    pub fn commit(mut self) -> Result<()> {
        self.swap().map_err(|error| unwritable(&self.path, &error))
    }

    fn swap(&mut self) -> io::Result<()> {
        for name in self.replaceable.iter().filter(|name| self.path.join(name).is_file()) {
            fs::remove_file(self.path.join(name))?;
        }
        let manifest: String = self.written.iter().flat_map(|name| [name, "\n"]).collect();
        let staged = self.stage(MANIFEST, |file| file.write_all(manifest.as_bytes()))?;
        let mut names = [MANIFEST].into_iter().chain(self.written.iter().map(String::as_str));
        names.try_for_each(|name| fs::rename(staged.with_file_name(name), self.path.join(name)))
    }
}

impl Drop for Folder {
    /// A run that was refused leaves nothing behind: removing a folder fails unless it is empty.
    fn drop(&mut self) {
        self.staging = None;
        if self.created {
            let _ = fs::remove_dir(&self.path);
        }
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    let remedy = "Check its permissions and the free space, or choose another folder with --out.";
    Error::new(format!("The results cannot be written here: {error}."), remedy).in_file(&path.to_string_lossy())
}

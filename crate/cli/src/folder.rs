//! The output folder. One run at a time writes to it. Files are staged and then moved in together, and only those that
//! Setwise wrote, and that nobody has edited, are ever replaced.

mod lock;
mod manifest;
#[cfg(unix)]
mod signals;

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use setwise_report::{Error, Result};
use tempfile::TempDir;

use self::{lock::Lock, manifest::Manifest};

/// The completed recipe. The user's own, or an edited one, may have this name too.
pub const RECIPE: &str = "recipe.json";

/// A folder that is about to receive a result.
pub struct Folder {
    path: PathBuf,
    /// The last run's files, less any that this run reads.
    replaceable: Manifest,
    written: Manifest,
    scaffold: Arc<Mutex<Scaffold>>,
}

/// What a run must take away again, however it ends. While this is locked, an interruption waits.
struct Scaffold {
    /// Where files are written.
    staging: Option<TempDir>,
    lock: Option<Lock>,
    /// The output folder, if this run made it.
    created: Option<PathBuf>,
}

impl Scaffold {
    fn lock(shared: &Mutex<Self>) -> MutexGuard<'_, Self> {
        shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A folder that holds a result stays: removing one fails unless it is empty.
    fn clear(&mut self) {
        self.staging = None;
        self.lock = None;
        if let Some(folder) = self.created.take() {
            let _ = fs::remove_dir(folder);
        }
    }
}

impl Folder {
    /// Makes the folder if need be, so that one that cannot be written is refused before the work and not after.
    pub fn open(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let created = !path.exists();
        let path =
            fs::create_dir_all(path).and_then(|()| path.canonicalize()).map_err(|error| unwritable(path, &error))?;
        let lock = Lock::take(&path)?;
        let inputs: BTreeSet<PathBuf> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        let mut replaceable = Manifest::read(&path);
        let is_recipe_edited = replaceable.is_edited(&path, RECIPE);
        replaceable.forget(|name| inputs.contains(&path.join(name)) || (name == RECIPE && is_recipe_edited));
        let scaffold = Scaffold { staging: None, lock: Some(lock), created: created.then(|| path.clone()) };
        let folder = Self { path, replaceable, written: Manifest::default(), scaffold: Arc::new(Mutex::new(scaffold)) };
        folder.refuse_edited()?;
        Ok(folder)
    }

    fn refuse_edited(&self) -> Result<()> {
        let Some(name) = self.replaceable.names().find(|name| self.replaceable.is_edited(&self.path, name)) else {
            return Ok(());
        };
        let cause = "This file of the last result has been edited, and a new result would replace it.";
        let remedy = "Rename or delete the file, or choose another folder with --out.";
        Err(Error::new(cause, remedy).in_file(&self.path.join(name).to_string_lossy()))
    }

    /// Has Ctrl-C, a closed terminal or a scheduler's request to stop leave one whole result: the last or the new.
    #[cfg(unix)]
    pub fn tidy_on_interruption(&self) -> Result<()> {
        let mut signals = signals::that_stop_a_run().map_err(Error::internal)?;
        let scaffold = Arc::clone(&self.scaffold);
        std::thread::spawn(move || {
            for signal in signals.forever() {
                let mut scaffold = Scaffold::lock(&scaffold);
                scaffold.clear();
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
        Ok(())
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
        let staged = self.stage(name, fill).and_then(|staged| self.written.add(name, &staged));
        staged.map_err(|error| unwritable(&self.path.join(name), &error))
    }

    fn stage(&self, name: &str, fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> io::Result<PathBuf> {
        let mut scaffold = Scaffold::lock(&self.scaffold);
        let staging = match &scaffold.staging {
            Some(staging) => staging,
            None => scaffold.staging.insert(TempDir::with_prefix_in(".setwise-", &self.path)?),
        };
        let path = staging.path().join(name);
        let mut file = BufWriter::with_capacity(1 << 16, File::create(&path)?);
        drop(scaffold);
        fill(&mut file)?;
        file.flush()?;
        Ok(path)
    }

    /// Replaces the last result with the new one.
    pub fn commit(self) -> Result<()> {
        // A run can be long enough for a file to be edited meanwhile.
        self.refuse_edited()?;
        self.swap().map_err(|error| unwritable(&self.path, &error))
    }

    fn swap(&self) -> io::Result<()> {
        let staged = self.stage(Manifest::NAME, |file| self.written.write(file))?;
        // Nothing more is written from here on, so a full disk cannot cost the last result.
        let _uninterrupted = Scaffold::lock(&self.scaffold);
        for name in self.replaceable.names().filter(|name| self.path.join(name).is_file()) {
            fs::remove_file(self.path.join(name))?;
        }
        let mut names = [Manifest::NAME].into_iter().chain(self.written.names());
        names.try_for_each(|name| fs::rename(staged.with_file_name(name), self.path.join(name)))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        Scaffold::lock(&self.scaffold).clear();
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    let remedy = "Check its permissions and the free space, or choose another folder with --out.";
    Error::new(format!("The results cannot be written here: {error}."), remedy).in_file(&path.to_string_lossy())
}

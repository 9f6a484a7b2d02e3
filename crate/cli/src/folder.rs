//! The output folder. Files are written aside and moved in together, and only Setwise's own are ever replaced.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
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
    scaffold: Arc<Mutex<Scaffold>>,
}

/// What a run must take away again, however it ends. While this is locked, an interruption waits.
struct Scaffold {
    /// Where files are written.
    staging: Option<TempDir>,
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
        tempfile::tempfile_in(&path).map_err(|error| unwritable(&path, &error))?;
        let inputs: BTreeSet<PathBuf> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        let manifest = fs::read_to_string(path.join(MANIFEST)).unwrap_or_default();
        let is_ours =
            |name: &&str| Path::new(name).file_name() == Some(name.as_ref()) && !inputs.contains(&path.join(name));
        let replaceable = manifest.lines().filter(is_ours).map(String::from).collect();
        let scaffold = Arc::new(Mutex::new(Scaffold { staging: None, created: created.then(|| path.clone()) }));
        Ok(Self { path, replaceable, written: BTreeSet::new(), scaffold })
    }

    /// Has Ctrl-C, or a scheduler's request to stop, leave the folder with one whole result: the last or the new.
    #[cfg(unix)]
    pub fn tidy_on_interruption(&self) -> Result<()> {
        use signal_hook::{
            consts::{SIGINT, SIGTERM},
            iterator::Signals,
            low_level::emulate_default_handler,
        };

        let mut signals = Signals::new([SIGINT, SIGTERM]).map_err(Error::internal)?;
        let scaffold = Arc::clone(&self.scaffold);
        std::thread::spawn(move || {
            for signal in signals.forever() {
                let mut scaffold = Scaffold::lock(&scaffold);
                scaffold.clear();
                let _ = emulate_default_handler(signal);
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
        self.stage(name, fill).map_err(|error| unwritable(&self.path.join(name), &error))?;
        self.written.insert(name.into());
        Ok(())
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

    /// Puts the new result in the place of the last.
    pub fn commit(self) -> Result<()> {
        self.swap().map_err(|error| unwritable(&self.path, &error))
    }

    fn swap(&self) -> io::Result<()> {
        let manifest: String = self.written.iter().flat_map(|name| [name, "\n"]).collect();
        let staged = self.stage(MANIFEST, |file| file.write_all(manifest.as_bytes()))?;
        // Nothing more is written from here on, so a full disk cannot cost the last result.
        let _uninterrupted = Scaffold::lock(&self.scaffold);
        for name in self.replaceable.iter().filter(|name| self.path.join(name).is_file()) {
            fs::remove_file(self.path.join(name))?;
        }
        let mut names = [MANIFEST].into_iter().chain(self.written.iter().map(String::as_str));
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

//! The terminal as the engine's host.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use indicatif::{ProgressBar, ProgressStyle};
use setwise_data::{Decoded, Selection, Source};
use setwise_engine::{Executor, Host, LocalFuture, Progress, exec::Threads};
use setwise_report::{Error, Result};

use crate::unreadable;

/// Files beside a recipe, native threads, and a progress bar that shows only on a terminal.
pub struct Terminal {
    base: PathBuf,
    threads: Threads,
    bar: ProgressBar,
}

impl Terminal {
    pub fn new(base: &Path, threads: usize) -> Result<Self> {
        let style = ProgressStyle::with_template("{msg:40} {bar:30} {percent:>3}%").map_err(Error::internal)?;
        Ok(Self { base: base.into(), threads: Threads::new(threads)?, bar: ProgressBar::new(1).with_style(style) })
    }

    /// Where a file that the recipe names is.
    pub fn path(&self, name: &str) -> PathBuf {
        self.base.join(name)
    }

    pub fn threads(&self) -> &Threads {
        &self.threads
    }

    /// Takes the progress bar away.
    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}

impl Host for Terminal {
    fn file(&self, name: &str) -> Result<Source> {
        source(name, self.path(name))
    }

    fn version(&self, _name: &str) -> u64 {
        0
    }

    fn asset(&self, name: &str) -> LocalFuture<'_, Vec<u8>> {
        let bytes = setwise_data::bundled(name).ok_or_else(|| Error::internal(format!("{name} is not in this build")));
        Box::pin(async { Ok(bytes?.to_vec()) })
    }

    fn decode<'a>(&'a self, source: &'a Source, selection: &'a Selection) -> LocalFuture<'a, Decoded> {
        Box::pin(async { setwise_binary::decode(source, selection) })
    }

    fn executor(&self) -> Executor<'_> {
        Executor::Threads(&self.threads)
    }

    fn progress(&self, Progress { stage, done, total }: Progress) {
        if done == 0 {
            self.bar.set_message(stage.to_owned());
        }
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
    }
}

/// The file at `path`, under the name that the recipe gives it.
pub fn source(name: &str, path: PathBuf) -> Result<Source> {
    let regular = |file: fs::Metadata| {
        if file.is_file() { Ok(file.len()) } else { Err(io::Error::other("it is a folder or a pipe")) }
    };
    let size = fs::metadata(&path).and_then(regular).map_err(|error| unreadable(&path, &error))?;
    Ok(Source::new(name, size, move || File::open(&path)))
}

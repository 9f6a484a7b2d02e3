//! The list of a result's files: on each line a name, a tab and the file's CRC-32.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    path::Path,
};

/// Each file's checksum. Release 0.1.0 listed the names alone.
#[derive(Default)]
pub struct Manifest(BTreeMap<String, Option<String>>);

impl Manifest {
    pub const NAME: &str = ".setwise-files";

    /// The list in `folder`, if it has one, less any name that leads out of the folder.
    pub fn read(folder: &Path) -> Self {
        let text = fs::read_to_string(folder.join(Self::NAME)).unwrap_or_default();
        let entries =
            text.lines().map(|line| line.rsplit_once('\t').map_or((line, None), |(name, sum)| (name, Some(sum))));
        let inside = entries.filter(|(name, _)| Path::new(name).file_name() == Some(name.as_ref()));
        Self(inside.map(|(name, sum)| (name.into(), sum.map(String::from))).collect())
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        self.0.iter().try_for_each(|(name, sum)| writeln!(out, "{name}\t{}", sum.as_deref().unwrap_or_default()))
    }

    /// Lists the file at `path` under this name.
    pub fn add(&mut self, name: &str, path: &Path) -> io::Result<()> {
        self.0.insert(name.into(), Some(checksum(path)?));
        Ok(())
    }

    pub fn forget(&mut self, is_chosen: impl Fn(&str) -> bool) {
        self.0.retain(|name, _| !is_chosen(name));
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Whether the file is still in `folder`, but no longer as it was listed.
    pub fn is_edited(&self, folder: &Path, name: &str) -> bool {
        let Some(Some(listed)) = self.0.get(name) else { return false };
        let path = folder.join(name);
        path.is_file() && !checksum(&path).is_ok_and(|sum| sum == *listed)
    }
}

fn checksum(path: &Path) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut hasher = crc32fast::Hasher::new();
    while let bytes @ [_, ..] = reader.fill_buf()? {
        let length = bytes.len();
        hasher.update(bytes);
        reader.consume(length);
    }
    Ok(format!("{:08x}", hasher.finalize()))
}

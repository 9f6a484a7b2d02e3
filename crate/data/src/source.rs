//! A user's file, wherever it is kept.

use std::{
    fmt,
    io::{self, BufReader, Cursor, Read, Seek},
    rc::Rc,
};

use setwise_report::{Error, Result};

use crate::{Decoded, limits, text::gzip};

/// An open file.
pub trait Stream: Read + Seek {}

impl<T: Read + Seek> Stream for T {}

/// A named file that can be opened any number of times. Cloning it is cheap.
///
/// Readers ask for large pieces, so a stream whose every call is costly needs no buffer of its own.
#[derive(Clone)]
pub struct Source {
    name: Rc<str>,
    size: u64,
    open: Rc<dyn Fn() -> io::Result<Box<dyn Stream>>>,
    decoded: Option<Rc<Decoded>>,
}

impl Source {
    /// A file of `size` bytes that `open` opens at its start.
    pub fn new<S: Stream + 'static>(name: &str, size: u64, open: impl Fn() -> io::Result<S> + 'static) -> Self {
        Self { name: name.into(), size, open: Rc::new(move || Ok(Box::new(open()?))), decoded: None }
    }

    /// A file held in memory.
    pub fn from_bytes(name: &str, bytes: impl Into<Rc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self::new(name, bytes.len() as u64, move || Ok(Cursor::new(Rc::clone(&bytes))))
    }

    /// The name, as the recipe gives it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The size in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Opens the file at its start.
    pub fn open(&self) -> Result<Box<dyn Stream>> {
        (self.open)().map_err(|error| self.unreadable(&error))
    }

    /// Whether this is a binary file, gzipped or not, that has yet to go through `setwise-binary`.
    pub fn needs_decoding(&self) -> Result<bool> {
        if self.decoded.is_some() {
            return Ok(false);
        }
        Ok(Self::starts_binary(&self.signature()?))
    }

    /// The first bytes, or those of its content if it is gzipped.
    pub fn signature(&self) -> Result<Vec<u8>> {
        const LENGTH: u64 = 10;
        let mut start = self.first_bytes(LENGTH)?;
        if gzip::is_gzip(&start) {
            start.clear();
            // The reader of text explains a damaged file.
            _ = gzip::Members::new(BufReader::new(self.open()?)).take(LENGTH).read_to_end(&mut start);
        }
        Ok(start)
    }

    /// Whether bytes start as a workbook, a zip archive, an HDF5 file or one of R's files does.
    pub fn starts_binary(bytes: &[u8]) -> bool {
        let signatures = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0", b"\x89HDF"];
        signatures.iter().any(|signature| bytes.starts_with(*signature)) || Self::starts_as_r(bytes)
    }

    /// Whether bytes start as one of R's files does. Only R's files come compressed by bzip2 or xz.
    pub fn starts_as_r(bytes: &[u8]) -> bool {
        let is_bzip2 = bytes.starts_with(b"BZh") && bytes.get(4..10) == Some(b"1AY&SY");
        is_bzip2 || [b"X\n\0\0\0", b"RDX2\n", b"RDX3\n", b"\xFD7zXZ"].iter().any(|start| bytes.starts_with(*start))
    }

    /// The whole file, as it is stored.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        limits::BINARY_FILE.check(self.size).map_err(|error| error.in_file(&self.name))?;
        self.first_bytes(self.size)
    }

    /// The same file, to be read through what `setwise-binary` made of it.
    #[must_use]
    pub fn with_decoded(self, decoded: Decoded) -> Self {
        match decoded {
            Decoded::Unzipped(text) => Self::from_bytes(&self.name, text),
            decoded => Self { decoded: Some(Rc::new(decoded)), ..self },
        }
    }

    /// Whether it holds what `setwise-binary` made of it.
    pub fn is_decoded(&self) -> bool {
        self.decoded.is_some()
    }

    /// What `setwise-binary` made of it.
    pub fn decoded(&self) -> Option<&Decoded> {
        self.decoded.as_deref()
    }

    /// Takes that away, and leaves the plain file.
    pub fn take_decoded(&mut self) -> Option<Decoded> {
        self.decoded.take().map(Rc::unwrap_or_clone)
    }

    /// At most so many bytes from the start, as they are stored.
    pub fn first_bytes(&self, count: u64) -> Result<Vec<u8>> {
        let mut bytes = vec![0; count.min(self.size) as usize];
        self.open()?.read_exact(&mut bytes).map_err(|error| self.unreadable(&error))?;
        Ok(bytes)
    }

    /// The refusal for a read that failed.
    pub fn unreadable(&self, error: &io::Error) -> Error {
        Error::new(format!("The file cannot be read: {error}."), "Check that it is still there, and choose it again.")
            .in_file(&self.name)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} bytes)", self.name, self.size)
    }
}

/// A path without its folders.
pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The last extension of a file's name other than `.gz` or `.zip`, in lower case.
pub(crate) fn extension(path: &str) -> String {
    let name = base_name(path).to_lowercase();
    name.trim_end_matches(".zip")
        .trim_end_matches(".gz")
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
        .to_owned()
}

/// A file's name without its folders and without the endings that programs add: `bam/A1.sorted.bam` gives `A1`.
pub(crate) fn stem(path: &str) -> &str {
    const ENDINGS: &str = "gz zip txt tsv csv tab xls xlsx grp bam sam cram fastq fq cel sf out sorted sort dedup markdup \
        sortedbycoord aligned readspergene results genes isoforms rsem htseq count counts featurecounts quant abundance \
        rna_seq augmented_star_gene_counts";
    let mut name = base_name(path);
    let shorter = |name: &str, ending: &str| {
        let (start, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        let joined_by_star = end == "Aligned" || end == "ReadsPerGene";
        let start = start.strip_suffix(['.', '_', '-']).or(joined_by_star.then_some(start))?;
        (end.eq_ignore_ascii_case(ending) && !start.is_empty()).then_some(start.len())
    };
    while let Some(length) = ENDINGS.split(' ').filter_map(|ending| shorter(name, ending)).min() {
        name = &name[..length];
    }
    name
}

/// A file's name without its folders and the extensions of tables: `grade_genes` for `lab/grade_genes.tsv.gz`.
pub(crate) fn without_extensions(path: &str) -> &str {
    let is_known =
        |end: &str| "gz zip txt tsv csv tab xls xlsx ods".split(' ').any(|own| end.eq_ignore_ascii_case(own));
    let mut name = base_name(path);
    while let Some((start, _)) = name.rsplit_once('.').filter(|(start, end)| !start.is_empty() && is_known(end)) {
        name = start;
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_lose_folders_and_the_endings_of_programs() {
        let paths =
            ["bam/A1.sorted.bam", "C:\\x\\A1Aligned.sortedByCoord.out.bam", "A1.genes.results", "A1_counts.txt.gz"];
        assert_eq!(paths.map(stem), ["A1"; 4]);
        assert_eq!([stem("day.1.tsv"), stem("counts.tsv"), &extension("a/b.GMT.gz")], ["day.1", "counts", "gmt"]);
    }
}

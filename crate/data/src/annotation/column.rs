//! One column of the annotation: a line for each gene, with its values separated by tabs.

use std::{cell::OnceCell, io::Read};

use flate2::bufread::ZlibDecoder;
use hashbrown::HashTable;

use super::Gene;
use crate::Reading;

pub(super) struct Column {
    packed: Vec<u8>,
    lines: OnceCell<Lines>,
    index: OnceCell<HashTable<Entry>>,
}

struct Lines {
    text: String,
    /// Where each line starts, and where one after the last would.
    starts: Vec<u32>,
}

/// A value's index in the text, and its gene.
struct Entry {
    start: u32,
    end: u32,
    gene: Gene,
}

/// The columns of a file that `tools/derive/annotation.R` describes, still compressed.
pub(super) struct ColumnFile<'a>(Vec<(&'a str, &'a [u8])>);

impl<'a> ColumnFile<'a> {
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let (header, mut rest) = bytes.split_at(memchr::memchr(b'\n', bytes)? + 1);
        let mut packed = Vec::new();
        for entry in str::from_utf8(header).ok()?.split_whitespace() {
            let (name, size) = entry.split_once(':')?;
            packed.push((name, rest.split_off(..size.parse().ok()?)?));
        }
        Some(Self(packed))
    }

    pub fn column(&self, wanted: &str) -> Option<Column> {
        self.0.iter().find(|(name, _)| *name == wanted).map(|(_, bytes)| Column::new(bytes))
    }
}

/// Whether letter case matters in a look-up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Case {
    Exact,
    Any,
}

/// FNV-1a of a text in any letter case, with its low bits spread upward for tables that use only 32.
fn hash(text: &[u8]) -> u64 {
    let step = |hash: u32, byte: &u8| (hash ^ u32::from(byte | 0x20)).wrapping_mul(0x0100_0193);
    u64::from(text.iter().fold(0x811c_9dc5, step)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// A function of its own, since a browser optimises a function only between its calls.
#[inline(never)]
fn index_line(index: &mut HashTable<Entry>, text: &[u8], mut start: u32, gene: Gene) {
    let hash_of = |entry: &Entry| hash(&text[entry.start as usize..entry.end as usize]);
    loop {
        let end = start + text[start as usize..].iter().take_while(|&&byte| byte > b'\n').count() as u32;
        let entry = Entry { start, end, gene };
        index.insert_unique(hash_of(&entry), entry, hash_of);
        if text.get(end as usize) != Some(&b'\t') {
            return;
        }
        start = end + 1;
    }
}

impl Column {
    fn new(packed: &[u8]) -> Self {
        Self { packed: packed.to_vec(), lines: OnceCell::new(), index: OnceCell::new() }
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| {
            let mut text = String::with_capacity(4 * self.packed.len());
            if ZlibDecoder::new(&self.packed[..]).read_to_string(&mut text).is_err() {
                text.clear();
            }
            let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
            Lines { starts: [0].into_iter().chain(ends.map(|end| end as u32 + 1)).collect(), text }
        })
    }

    /// A gene's values.
    pub fn cell(&self, gene: Gene) -> &str {
        let Lines { text, starts } = self.lines();
        starts.get(gene as usize..gene as usize + 2).map_or("", |line| &text[line[0] as usize..line[1] as usize - 1])
    }

    fn value(&self, entry: &Entry) -> &[u8] {
        &self.lines().text.as_bytes()[entry.start as usize..entry.end as usize]
    }

    fn index(&self) -> &HashTable<Entry> {
        self.index.get_or_init(|| {
            let Lines { text, starts } = self.lines();
            let tabs = memchr::memchr_iter(b'\t', text.as_bytes()).count();
            let mut index = HashTable::with_capacity(starts.len() + tabs);
            for (gene, line) in (0..).zip(starts.windows(2)).filter(|(_, line)| line[1] - line[0] > 1) {
                index_line(&mut index, text.as_bytes(), line[0], gene);
            }
            index
        })
    }

    /// The gene that has this value.
    pub fn find(&self, value: &str, case: Case) -> Reading<Gene> {
        Reading::of(self.find_all(value, case))
    }

    /// The genes that have this value, in no particular order.
    pub fn find_all(&self, value: &str, case: Case) -> impl Iterator<Item = Gene> {
        let value = value.as_bytes();
        let equal = move |entry: &&Entry| match case {
            Case::Exact => self.value(entry) == value,
            Case::Any => self.value(entry).eq_ignore_ascii_case(value),
        };
        self.index().iter_hash(hash(value)).filter(equal).map(|entry| entry.gene)
    }
}

//! Numbers distinct names in the order in which they are first seen.

use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Interner {
    names: Vec<String>,
    /// Nearly every symbol fits in a word, which is hashed and compared without following a pointer.
    short: FxHashMap<u64, u32>,
    long: FxHashMap<String, u32>,
}

/// A name of up to eight bytes as a number, padded with a byte that UTF-8 never has.
fn word(name: &str) -> Option<u64> {
    (name.len() <= 8).then(|| name.bytes().fold(u64::MAX, |word, byte| word << 8 | u64::from(byte)))
}

impl Interner {
    /// The number of a name that has been seen.
    #[inline]
    pub fn get(&self, name: &str) -> Option<u32> {
        word(name).map_or_else(|| self.long.get(name), |word| self.short.get(&word)).copied()
    }

    pub fn index(&mut self, name: &str) -> u32 {
        self.get(name).unwrap_or_else(|| {
            let index = self.names.len() as u32;
            match word(name) {
                Some(word) => self.short.insert(word, index),
                None => self.long.insert(name.to_owned(), index),
            };
            self.names.push(name.to_owned());
            index
        })
    }

    pub fn into_names(self) -> Vec<String> {
        self.names
    }
}

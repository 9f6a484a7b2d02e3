//! Numbers distinct names in the order in which they are first seen.

use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Interner {
    names: Vec<String>,
    /// Nearly every symbol fits in a word, which is hashed and compared without following a pointer.
    short: FxHashMap<u64, u32>,
    long: FxHashMap<String, u32>,
}

impl Interner {
    pub fn place(&mut self, name: &str) -> u32 {
        let next = self.names.len() as u32;
        let place = if name.len() <= 8 {
            // The padding is a byte that UTF-8 never has.
            let word = name.bytes().fold(u64::MAX, |word, byte| word << 8 | u64::from(byte));
            *self.short.entry(word).or_insert(next)
        } else {
            self.long.get(name).copied().unwrap_or_else(|| *self.long.entry(name.to_owned()).or_insert(next))
        };
        if place == next {
            self.names.push(name.to_owned());
        }
        place
    }

    pub fn into_names(self) -> Vec<String> {
        self.names
    }
}

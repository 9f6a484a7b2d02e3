//! What is kept between runs, so that changing an option repeats only the work that depends on it.

use std::{
    any::Any,
    cell::{Cell, RefCell},
    collections::BTreeMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    rc::Rc,
};

use serde::{Serialize, Serializer};
use setwise_data::{Selection, Source};
use setwise_report::{Notes, Table};

/// One value for each named slot. Memory is therefore bounded, however many runs there are.
#[derive(Default)]
pub(crate) struct Cache {
    keys_made: Cell<u64>,
    slots: RefCell<BTreeMap<String, Rc<Entry>>>,
    /// The last binary file that was looked at, with its version and part. It is decoded for that, and mostly read next.
    inspected: RefCell<Option<(Source, (u64, Selection))>>,
}

/// A value, with all that making it added to its job.
pub(crate) struct Entry {
    pub key: String,
    /// What identifies the gene sets, if they were read.
    pub sets: Option<String>,
    pub value: Rc<dyn Any>,
    pub notes: Notes,
    pub input_tables: Vec<Table>,
    pub memory_needed: u64,
}

/// A short stand-in for a long part of a key.
pub(crate) fn digest(part: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(part)
}

/// A long input of a step, which enters the key as its hash.
pub(crate) struct Hashed<'a, T: ?Sized>(pub &'a T);

impl<T: Hash + ?Sized> Serialize for Hashed<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(digest(&self.0))
    }
}

/// A kept value with a key of its own, by which it can be the input of a later step.
#[derive(Serialize)]
pub(crate) struct Keyed<T> {
    key: String,
    #[serde(skip)]
    pub value: T,
}

impl Cache {
    /// A key that nothing else has had, for a value that has just been made.
    pub fn new_key(&self) -> String {
        self.keys_made.set(self.keys_made.get() + 1);
        format!("result {}", self.keys_made.get())
    }

    pub fn keyed<T>(&self, value: T) -> Keyed<T> {
        Keyed { key: self.new_key(), value }
    }

    /// The slot's entry, if it is valid. Any other is dropped here, before its successor needs the room.
    pub fn get(&self, slot: &str, is_valid: &dyn Fn(&Entry) -> bool) -> Option<Rc<Entry>> {
        let entry = self.slots.borrow_mut().remove(slot).filter(|entry| is_valid(entry))?;
        Some(self.put(slot, entry))
    }

    pub fn holds(&self, slot: &str) -> bool {
        self.slots.borrow().contains_key(slot)
    }

    pub fn put(&self, slot: &str, entry: Rc<Entry>) -> Rc<Entry> {
        self.slots.borrow_mut().insert(slot.into(), Rc::clone(&entry));
        entry
    }

    pub fn remove(&self, slot: &str) {
        self.slots.borrow_mut().remove(slot);
    }

    pub fn keep_inspected(&self, source: Source, version: (u64, Selection)) {
        if source.is_decoded() {
            self.inspected.replace(Some((source, version)));
        }
    }

    pub fn take_inspected(&self, name: &str, version: &(u64, Selection)) -> Option<Source> {
        let kept = self.inspected.borrow_mut().take_if(|(source, known)| source.name() == name && known == version);
        kept.map(|(source, _)| source)
    }

    pub fn forget_inspected_unless(&self, is_wanted: impl Fn(&str) -> bool) {
        self.inspected.borrow_mut().take_if(|(source, _)| !is_wanted(source.name()));
    }

    pub fn clear(&self) {
        self.slots.borrow_mut().clear();
    }
}

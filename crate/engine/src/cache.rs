//! What is kept between runs, so that changing an option repeats only the work that depends on it.

use std::{
    any::Any,
    cell::RefCell,
    collections::BTreeMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    rc::Rc,
};

use setwise_report::{Notes, Table};

/// One value for each named slot. Memory is therefore bounded, however many runs there are.
#[derive(Default)]
pub(crate) struct Cache(RefCell<BTreeMap<String, Rc<Entry>>>);

/// A value, with all that making it added to its job.
pub(crate) struct Entry {
    pub key: String,
    pub value: Rc<dyn Any>,
    pub notes: Notes,
    pub input_tables: Vec<Table>,
    pub memory_needed: u64,
}

/// A short stand-in for a long part of a key.
pub(crate) fn digest(part: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(part)
}

impl Cache {
    /// The slot's entry, if it holds a `T` made for `key`. Any other is dropped here, before its successor needs the room.
    pub fn get<T: 'static>(&self, slot: &str, key: &str) -> Option<Rc<Entry>> {
        let entry = self.0.borrow_mut().remove(slot).filter(|entry| entry.key == key && entry.value.is::<T>())?;
        Some(self.put(slot, entry))
    }

    pub fn holds(&self, slot: &str) -> bool {
        self.0.borrow().contains_key(slot)
    }

    pub fn put(&self, slot: &str, entry: Rc<Entry>) -> Rc<Entry> {
        self.0.borrow_mut().insert(slot.into(), Rc::clone(&entry));
        entry
    }

    pub fn remove(&self, slot: &str) {
        self.0.borrow_mut().remove(slot);
    }

    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }
}

//! Values derived from the state.

use std::{any::Any, marker::PhantomData, sync::Arc};

use leptos::prelude::*;

type Erased = Arc<dyn Any + Send + Sync>;
type Compute = Box<dyn Fn(Option<&Erased>) -> Erased + Send + Sync>;

/// A [`Memo`] whose workings are compiled once, where Leptos's are compiled for each type that they hold.
pub struct Cached<T>(Memo<Erased>, PhantomData<fn() -> T>);

impl<T> Clone for Cached<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Cached<T> {}

impl<T: PartialEq + Send + Sync + 'static> Cached<T> {
    /// `compute` is given the last value. It runs again when what it read has changed, but readers are told only if it
    /// then gives another value.
    pub fn new(compute: impl Fn(Option<&T>) -> T + Send + Sync + 'static) -> Self {
        fn boxed(compute: Compute) -> Memo<Erased> {
            Memo::new_with_compare(compute, |old, new| !old.zip(new).is_some_and(|(old, new)| Arc::ptr_eq(old, new)))
        }
        let compute = move |kept: Option<&Erased>| {
            let last = kept.and_then(|kept| kept.downcast_ref());
            let new = compute(last);
            kept.filter(|_| last == Some(&new)).cloned().unwrap_or_else(|| Arc::new(new))
        };
        Self(boxed(Box::new(compute)), PhantomData)
    }

    /// The value, shared. The current view or effect follows it from now on.
    pub fn read(self) -> Arc<T> {
        Self::typed(self.0.get())
    }

    /// The same, without following it.
    pub fn read_untracked(self) -> Arc<T> {
        Self::typed(self.0.get_untracked())
    }

    /// A copy of the value.
    pub fn get(self) -> T
    where
        T: Clone,
    {
        T::clone(&self.read())
    }

    fn typed(value: Erased) -> Arc<T> {
        value.downcast().expect("only `new` puts a value in")
    }
}

#![no_main]

use setwise_data::Source;
use setwise_engine::{Executor, Host, LocalFuture, Recipe, Session};
use setwise_report::{Error, Result};

/// A method checks its options when it runs, so the recipe is run until it asks for a file.
struct NoFiles;

impl Host for NoFiles {
    fn file(&self, _name: &str) -> Result<Source> {
        Err(Error::new("There is no such file.", "Add it."))
    }

    fn version(&self, _name: &str) -> u64 {
        0
    }

    fn asset(&self, name: &str) -> LocalFuture<'_, Vec<u8>> {
        Box::pin(std::future::ready(Err(Error::internal(name))))
    }

    fn executor(&self) -> Executor<'_> {
        Executor::Serial
    }

    /// A simulation asks for no file.
    fn is_cancelled(&self) -> bool {
        true
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let run = |recipe| pollster::block_on(Session::default().run(&NoFiles, recipe));
    if let Err(error) = Recipe::from_json(text).and_then(run) {
        assert!(!error.cause.is_empty());
    }
});

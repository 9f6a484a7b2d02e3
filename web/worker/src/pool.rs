//! The two ends of the worker pool: the coordinator's handle on it, and the stage that each of its workers holds.

use setwise_engine::{
    LocalFuture,
    exec::{Loader, Pool, Work},
};
use wasm_bindgen::prelude::*;

use crate::host::{Call, bytes_of};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = sendOutput)]
    fn send_output(bytes: &[u8]);
}

impl Pool for Call {
    fn workers(&self) -> usize {
        self.pool_size()
    }

    fn begin(&self, loader: Loader, task: Vec<u8>) {
        self.begin_stage(loader as usize, &task);
    }

    fn submit(&self, block: Vec<u8>) -> LocalFuture<'static, Vec<u8>> {
        bytes_of(self.submit_block(&block))
    }

    fn pause(&self) -> LocalFuture<'_, ()> {
        Box::pin(async {
            setwise_blobs::read_ahead(|piece| self.read_blob(piece)).await;
            Ok(())
        })
    }
}

/// A task that is ready for its blocks.
#[wasm_bindgen]
pub struct Stage(Work);

#[wasm_bindgen]
impl Stage {
    /// Loads the task that a coordinator sent.
    #[wasm_bindgen(constructor)]
    pub fn new(loader: usize, task: &[u8]) -> Result<Self, JsError> {
        // SAFETY: the number came from `Pool::begin` in another instance of this very module. In WebAssembly a function
        // pointer is an index into the module's table, the same in every instance, and a call through it is type-checked.
        #[allow(unsafe_code)]
        let loader = unsafe { std::mem::transmute::<*const (), Loader>(loader as *const ()) };
        Ok(Self(loader(task)?))
    }

    /// Works on one block, and sends its output.
    pub fn run(&self, block: &[u8]) -> Result<(), JsError> {
        send_output(&self.0(block)?);
        Ok(())
    }
}

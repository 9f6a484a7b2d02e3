//! The browser as the engine's host.

use js_sys::{Promise, Uint8Array};
use setwise_data::{Decoded, Selection, Source};
use setwise_engine::{Executor, Host, LocalFuture, Progress};
use setwise_report::{Error, Result};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

/// A worker's memory ends at 4 GiB, some of which goes on blocks in transit and on gaps between allocations.
const MEMORY_LIMIT: u64 = 3_700_000_000;

#[wasm_bindgen]
extern "C" {
    /// One request under way, as `worker.js` presents it.
    pub type Call;

    #[wasm_bindgen(method)]
    fn blob(this: &Call, name: &str) -> Option<Blob>;
    #[wasm_bindgen(method, js_name = version)]
    fn blob_version(this: &Call, name: &str) -> u32;
    #[wasm_bindgen(method, js_name = asset)]
    fn fetch_asset(this: &Call, name: &str) -> Promise;
    #[wasm_bindgen(method, js_name = prefetch)]
    fn prefetch_asset(this: &Call, name: &str);
    #[wasm_bindgen(method, js_name = decode)]
    fn decode_blob(this: &Call, name: &str, request: &[u8]) -> Promise;
    #[wasm_bindgen(method, js_name = read)]
    pub(crate) fn read_blob(this: &Call, blob: &Blob) -> Promise;
    #[wasm_bindgen(method, js_name = progress)]
    fn send_progress(this: &Call, stage: &str, done: usize, total: usize);
    #[wasm_bindgen(method, getter)]
    fn cancelled(this: &Call) -> bool;
    #[wasm_bindgen(method, getter = workers)]
    pub(crate) fn pool_size(this: &Call) -> usize;
    #[wasm_bindgen(method, js_name = begin)]
    pub(crate) fn begin_stage(this: &Call, loader: usize, task: &[u8]);
    #[wasm_bindgen(method, js_name = submit)]
    pub(crate) fn submit_block(this: &Call, block: &[u8]) -> Promise;

    /// Gives a message's buffer back, to carry another.
    fn recycle(bytes: Uint8Array);

    /// Why something that the page was asked for failed.
    type Refusal;

    #[wasm_bindgen(method, getter)]
    fn cause(this: &Refusal) -> String;
    #[wasm_bindgen(method, getter)]
    fn remedy(this: &Refusal) -> String;
}

impl Host for Call {
    fn file(&self, name: &str) -> Result<Source> {
        let blob = self.blob(name).ok_or_else(|| {
            Error::new("The recipe names this file, but it was not given.", "Add it to the files, under that name.")
                .in_file(name)
        })?;
        Ok(setwise_blobs::source(name, blob))
    }

    fn version(&self, name: &str) -> u64 {
        self.blob_version(name).into()
    }

    fn asset(&self, name: &str) -> LocalFuture<'_, Vec<u8>> {
        bytes_of(self.fetch_asset(name))
    }

    fn prefetch(&self, asset: &str) {
        self.prefetch_asset(asset);
    }

    fn decode<'a>(&'a self, source: &'a Source, selection: &'a Selection) -> LocalFuture<'a, Decoded> {
        let reply = bytes_of(self.decode_blob(source.name(), &setwise_protocol::encode(selection)));
        Box::pin(async { setwise_protocol::decode(&reply.await?)? })
    }

    fn executor(&self) -> Executor<'_> {
        Executor::Remote(self)
    }

    fn progress(&self, progress: Progress) {
        self.send_progress(progress.stage, progress.done, progress.total);
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled()
    }

    fn memory_limit(&self) -> Option<u64> {
        Some(MEMORY_LIMIT)
    }
}

/// The bytes that the page promised, or its refusal.
pub(crate) fn bytes_of(promise: Promise) -> LocalFuture<'static, Vec<u8>> {
    let answer = JsFuture::from(promise);
    Box::pin(async move {
        let refused = |refusal: Refusal| Error::new(refusal.cause(), refusal.remedy());
        let answer: Uint8Array = answer.await.map_err(|refusal| refused(refusal.unchecked_into()))?.unchecked_into();
        let bytes = answer.to_vec();
        recycle(answer);
        Ok(bytes)
    })
}

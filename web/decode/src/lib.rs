//! `setwise-binary` as a Web Worker. It is driven by `web/js/runtime/extras-worker.js`, as the exports' module is.

use js_sys::Uint8Array;
use postcard::ser_flavors::{Flavor, Size};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

/// One file and an encoded `Selection` in; an encoded `Result<Decoded>` out.
#[wasm_bindgen]
pub fn answer(request: &[u8], names: Vec<String>, mut blobs: Vec<Blob>) -> Uint8Array {
    let selection = postcard::from_bytes(request).expect("the engine encoded it");
    let decoded = setwise_binary::decode(&setwise_blobs::source(&names[0], blobs.remove(0)), &selection);
    let size: usize = postcard::serialize_with_flavor(&decoded, Size::default()).expect("content is plain data");
    let output = Outside { bytes: Uint8Array::new_with_length(size as u32), written: 0 };
    postcard::serialize_with_flavor(&decoded, output).expect("content is plain data")
}

/// Writes straight into JavaScript's memory, since a large matrix does not fit twice in this module's.
struct Outside {
    bytes: Uint8Array,
    written: u32,
}

impl Flavor for Outside {
    type Output = Uint8Array;

    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        let end = self.written + bytes.len() as u32;
        self.bytes.subarray(self.written, end).copy_from(bytes);
        self.written = end;
        Ok(())
    }

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.bytes.set_index(self.written, byte);
        self.written += 1;
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Uint8Array> {
        Ok(self.bytes)
    }
}

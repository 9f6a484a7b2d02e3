#![no_main]

use std::io::{Cursor, sink};

use setwise_export::project::Reader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok((mut reader, _)) = Reader::open(Cursor::new(bytes)) {
        for index in 0..reader.input_names().len() {
            let _ = reader.extract(index, sink());
        }
    }
});

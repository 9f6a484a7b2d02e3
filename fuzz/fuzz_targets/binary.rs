#![no_main]

mod archive;

use setwise_data::{Corrections, Source, read};
use setwise_report::Notes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let bytes = archive::pack(bytes);
    if let Ok(decoded) = setwise_binary::decode(bytes.clone()) {
        let source = Source::from_bytes("file", bytes).with_decoded(decoded);
        if let Ok(file) = read::expression(&[source], &Corrections::default(), &mut Notes::default()) {
            assert_eq!(file.expression.row(0).len(), file.expression.samples.len());
        }
    }
});

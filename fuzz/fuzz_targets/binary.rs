#![no_main]

mod archive;

use setwise_data::{Corrections, Selection, Source, read};
use setwise_report::Notes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::from_bytes("file", archive::pack(bytes));
    if let Ok(decoded) = setwise_binary::decode(&source, &Selection::default()) {
        let source = source.with_decoded(decoded);
        if let Ok(file) = read::expression(&[source], &Corrections::default(), &mut Notes::default()) {
            assert_eq!(file.expression.row(0).len(), file.expression.samples.len());
        }
    }
});

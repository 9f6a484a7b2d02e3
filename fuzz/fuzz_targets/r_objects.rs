#![no_main]

use setwise_data::{Corrections, Selection, Source, read};
use setwise_report::Notes;

// Every input starts as a plain .rds or .RData file does, so all of them reach the parser of R's objects.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let start: &[u8] = if bytes.starts_with(b"RDX") { b"RDX3\n" } else { b"X\n\0\0\0" };
    let source = Source::from_bytes("file", [start, bytes.get(start.len()..).unwrap_or_default()].concat());
    if let Ok(decoded) = setwise_binary::decode(&source, &Selection::default()) {
        let source = source.with_decoded(decoded);
        if let Ok(file) = read::expression(&[source], &Corrections::default(), &mut Notes::default()) {
            let columns = file.expression.samples.len();
            assert_eq!(file.expression.row(0).len(), columns);
            assert!(file.sheet.iter().flat_map(|sheet| &sheet.columns).all(|column| column.values.len() == columns));
            assert!(file.embedding.is_none_or(|embedding| embedding.x.len() == columns));
        }
    }
});

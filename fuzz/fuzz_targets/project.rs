#![no_main]

mod archive;

use std::io::{Cursor, sink};

use setwise_export::project::Reader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok((mut reader, project)) = Reader::open(Cursor::new(archive::pack(bytes))) {
        for index in 0..reader.input_names().len() {
            let _ = reader.extract(index, sink());
        }
        for table in project.runs.iter().flat_map(|(_, report)| &report.tables) {
            assert!(table.rows() == 0 || !table.to_tsv().is_empty());
        }
    }
});

#![no_main]

#[path = "../../crate/data/tests/support/every_reader.rs"]
mod every_reader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| every_reader::check(bytes, bytes.len() as u8));

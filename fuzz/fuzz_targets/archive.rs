//! Zip files from plain bytes. Checksums and compression would keep a fuzzer from ever changing what is inside one.

use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

const MARK: &[u8] = b"\n====";

/// Packs bytes whose every part is a line `====PATH` and then its content. Other bytes are left as they are.
pub fn pack(bytes: &[u8]) -> Vec<u8> {
    if !bytes.starts_with(MARK) {
        return bytes.to_vec();
    }
    let starts: Vec<usize> = memchr::memmem::find_iter(bytes, MARK).chain([bytes.len()]).collect();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for part in starts.windows(2).map(|ends| &bytes[ends[0] + MARK.len()..ends[1]]) {
        let mut pieces = part.splitn(2, |&byte| byte == b'\n');
        let path = String::from_utf8_lossy(pieces.next().unwrap_or_default());
        if zip.start_file(path, stored).is_ok() {
            zip.write_all(pieces.next().unwrap_or_default()).unwrap();
        }
    }
    zip.finish().map(Cursor::into_inner).unwrap_or_default()
}

//! What identifies an input file.

use std::io::{self, Read, Write};

use setwise_data::Source;
use setwise_report::Result;
use sha2::{Digest, Sha256};

/// A file's name, size and digest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checksum {
    /// The name, as the recipe gives it.
    pub name: String,
    /// The size in bytes.
    pub bytes: u64,
    /// The SHA-256 digest of the file as it is stored, as `sha256sum` prints it.
    pub sha256: String,
}

impl Checksum {
    /// Reads a file to its end.
    pub fn of(file: &Source) -> Result<Self> {
        Self::copying(file.name(), file.open()?, io::sink()).map_err(|error| file.unreadable(&error))
    }

    /// Reads a file to its end, and writes it to `out` on the way.
    pub(crate) fn copying(name: &str, mut file: impl Read, mut out: impl Write) -> io::Result<Self> {
        // A read from a browser's file is slow to start, so the pieces are large.
        const PIECE: usize = 4 << 20;
        let (mut digest, mut bytes, mut piece) = (Sha256::new(), 0, vec![0; PIECE]);
        loop {
            let length = file.read(&mut piece)?;
            if length == 0 {
                return Ok(Self { name: name.into(), bytes, sha256: hex(&digest.finalize()) });
            }
            digest.update(&piece[..length]);
            out.write_all(&piece[..length])?;
            bytes += length as u64;
        }
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_published_example() {
        let Checksum { bytes, sha256, .. } = Checksum::of(&Source::from_bytes("a", *b"abc")).unwrap();
        assert_eq!((bytes, &*sha256), (3, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"));
    }
}

//! Gzip files of any number of members.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;
use setwise_report::{Error, Result};

use crate::limits;

pub(crate) fn is_gzip(start: &[u8]) -> bool {
    start.starts_with(b"\x1f\x8b")
}

pub(super) fn damaged() -> Error {
    Error::new("The gzip file is damaged or incomplete.", "Download or copy it again.")
}

/// The members one after the other. As in `gzip -d`, zeros after a member are padding, which flate2's reader refuses.
pub(crate) struct Members<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Members<R> {
    pub fn new(file: R) -> Self {
        Self(Some(GzDecoder::new(file)))
    }
}

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let is_last = skip_zeros(member.get_mut())?;
            self.0 = self.0.take().filter(|_| !is_last).map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// Returns whether the file has ended.
fn skip_zeros(file: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let rest = file.fill_buf()?;
        match rest.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(rest.is_empty()),
            zeros => file.consume(zeros),
        }
    }
}

/// The content of a binary file, unpacked if it is gzipped.
pub fn gunzipped(bytes: Vec<u8>) -> Result<Vec<u8>> {
    if is_gzip(&bytes) {
        limits::unpack(Members::new(&bytes[..]), bytes.len() as u64, |_| damaged())
    } else {
        Ok(bytes)
    }
}

//! The sizes past which a file is refused. A browser's worker has 4 GiB, and at most 2 GiB in one piece.

use std::io::{self, Read};

use setwise_report::{Error, Result};

const IN_BROWSER: bool = cfg!(target_pointer_width = "32");
const MILLION: u64 = 1_000_000;

/// A bound on one measure of a file, in millions.
pub struct Limit {
    unit: &'static str,
    browser: u64,
    native: u64,
}

/// The values of a dense matrix.
pub const DENSE_VALUES: Limit = Limit { unit: "million values", browser: 250, native: 2_000 };
/// The values of a sparse matrix that are not zero.
pub const SPARSE_VALUES: Limit = Limit { unit: "million non-zero values", browser: 150, native: 2_000 };
/// The rows of any table.
pub const ROWS: Limit = Limit { unit: "million rows", browser: 5, native: 5 };
/// The cells of a table that is not an expression matrix, or of a workbook.
pub const CELLS: Limit = Limit { unit: "million cells", browser: 25, native: 50 };
/// The text of an expression matrix, after decompression.
pub(crate) const MATRIX_TEXT: Limit = Limit { unit: "MB of text", browser: 6_000, native: 50_000 };
/// The text of any other file, after decompression.
pub(crate) const OTHER_TEXT: Limit = Limit { unit: "MB of text", browser: 250, native: 250 };
/// One row of a table.
pub const LINE: Limit = Limit { unit: "MB in one row", browser: 32, native: 32 };
/// A workbook or a compressed HDF5 file, as stored.
pub(crate) const BINARY_FILE: Limit = Limit { unit: "MB", browser: 1_500, native: 16_000 };
/// One of R's files, after decompression.
pub const R_FILE: Limit = Limit { unit: "MB once unpacked", browser: 2_500, native: 32_000 };
/// The parts of a workbook, after decompression.
pub const WORKBOOK: Limit = Limit { unit: "MB once unpacked", browser: 1_000, native: 2_000 };

impl Limit {
    /// The largest amount allowed here.
    pub fn most(&self) -> u64 {
        MILLION * if IN_BROWSER { self.browser } else { self.native }
    }

    /// Refuses an amount past the limit.
    pub fn check(&self, amount: u64) -> Result<()> {
        if amount <= self.most() {
            return Ok(());
        }
        let cause = format!("The file is too large: it holds more than {} {}.", self.most() / MILLION, self.unit);
        Err(Error::new(cause, if amount <= MILLION * self.native { USE_COMMAND_LINE } else { REDUCE }))
    }
}

const USE_COMMAND_LINE: &str = "Save the recipe and run it on the command line: setwise run recipe.json --out results";
const REDUCE: &str = "Check that it is the right file, or split it into smaller ones.";

/// Refuses many megabytes that came from very few. No real table shrinks 400-fold; deflate's best is about 1,000.
pub fn check_expansion(packed: u64, unpacked: u64) -> Result<()> {
    const MOST: u64 = 400;
    if unpacked > LINE.most() && unpacked / MOST > packed {
        let cause = format!("The file expands to over {MOST} times its size, which no real table does.");
        return Err(Error::new(cause, "Check that it is the right file."));
    }
    Ok(())
}

/// Reads all that `packed` bytes unpack to, within the limits of a binary file.
pub fn unpack(mut content: impl Read, packed: u64, damaged: impl Fn(io::Error) -> Error) -> Result<Vec<u8>> {
    const STEP: usize = 1 << 22;
    let mut bytes = Vec::new();
    loop {
        if bytes.capacity() - bytes.len() < STEP {
            let more = STEP.max(bytes.len() / 4);
            reserve(&mut bytes, more)?;
        }
        let count = content.by_ref().take(STEP as u64).read_to_end(&mut bytes).map_err(&damaged)?;
        BINARY_FILE.check(bytes.len() as u64).and(check_expansion(packed, bytes.len() as u64))?;
        if count < STEP {
            return Ok(bytes);
        }
    }
}

/// Makes room for `more` items, or refuses if memory has run out.
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    let remedy = if IN_BROWSER { USE_COMMAND_LINE } else { REDUCE };
    items.try_reserve_exact(more).map_err(|_| Error::new("There is not enough memory to hold this file.", remedy))
}

/// So many zeros, unless memory has run out.
pub fn zeros<T: Clone + Default>(count: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    reserve(&mut items, count)?;
    items.resize(count, T::default());
    Ok(items)
}

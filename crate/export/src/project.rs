//! The project file: a zip of the inputs, the recipes and the results. `docs/exports.md` describes its format.
//!
//! Files stream through in pieces, so memory does not grow with their size.

mod format;
mod read;
mod write;

pub use read::Reader;
pub use setwise_report::Project;
pub use write::{write, write_recipe};

/// The newest format, which is the one written.
const FORMAT: u64 = 1;
const MANIFEST: &str = "setwise/manifest.json";

// What is written can always be read: both sides hold to these limits.
/// The most bytes in all the input files together.
const MOST_INPUT_BYTES: u64 = 16 << 30;
/// The most bytes in everything else together, uncompressed.
const MOST_RESULT_BYTES: u64 = 2 << 30;
/// The most bytes in one piece of JSON: the manifest, a recipe or a column.
const MOST_PIECE_BYTES: u64 = 128 << 20;
/// The most cells in all the tables together.
const MOST_CELLS: u64 = 100_000_000;

/// What is left of the limits.
struct Allowance {
    bytes: u64,
    cells: u64,
}

impl Allowance {
    const WHOLE: Self = Self { bytes: MOST_RESULT_BYTES, cells: MOST_CELLS };

    /// Counts one piece of JSON, and says whether all is still within the limits.
    fn spend(&mut self, bytes: usize, cells: usize) -> bool {
        let (bytes, cells) = (bytes as u64, cells as u64);
        let Some(left) = self.bytes.checked_sub(bytes).zip(self.cells.checked_sub(cells)) else { return false };
        (self.bytes, self.cells) = left;
        bytes <= MOST_PIECE_BYTES
    }
}

fn too_large(remedy: &str) -> setwise_report::Error {
    let limits = format!(
        "{} GiB of inputs, and {} GiB or {} million cells of results",
        MOST_INPUT_BYTES >> 30,
        MOST_RESULT_BYTES >> 30,
        MOST_CELLS / 1_000_000
    );
    setwise_report::Error::new(format!("The project is larger than a project file may be: {limits}."), remedy)
}

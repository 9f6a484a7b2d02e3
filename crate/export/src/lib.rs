//! Results as files to keep and share. The same input always gives the same bytes. `docs/exports.md` has the formats.
//!
//! The light text formats (TSV, GCT, RNK, GMT) are in `setwise-report`, and SVG is in `setwise-figures`.

mod checksum;
#[cfg(any(feature = "pdf", feature = "png"))]
mod fonts;
mod graphml;
pub mod html;
#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "png")]
mod png;
#[cfg(feature = "project")]
pub mod project;
#[cfg(feature = "xlsx")]
mod xlsx;

#[cfg(feature = "png")]
pub use self::png::png;
pub use checksum::Checksum;
pub use graphml::graphml;
#[cfg(feature = "pdf")]
pub use pdf::pdf;
#[cfg(feature = "xlsx")]
pub use xlsx::xlsx;

/// The release that is writing.
const VERSION: &str = env!("CARGO_PKG_VERSION");

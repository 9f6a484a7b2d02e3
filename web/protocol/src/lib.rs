//! The messages between the page and the engine's worker.
//!
//! Every request is complete in itself, and comes with the files that it names. The worker keeps what it can to answer
//! quickly, but one that has just replaced a crashed worker gives the same answer.

mod drawing;
pub mod extras;
pub mod painter;
pub mod pieces;

pub use drawing::{Drawing, Sealed};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use setwise_data::{Found, Preview, SetCard, Survey};
use setwise_report::{Error, Fingerprint, Report, Result, Settings, Table};

/// What the page asks. Recipes are JSON text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// The methods and the schemas of their options.
    Catalog,
    /// Run a recipe.
    Run {
        /// The recipe.
        recipe: String,
    },
    /// Describe one figure of a recipe's outcome, running the recipe again if that is no longer kept.
    Draw {
        /// The recipe, as it was given to [`Request::Run`].
        recipe: String,
        /// The figure's name.
        figure: String,
        /// The reader's choices.
        settings: Settings,
        /// The tables of a run that was saved. If the recipe gives others now, no figure is drawn.
        saved: Option<Fingerprint>,
    },
    /// Tell what each of the user's files is.
    Inspect {
        /// A list of [`setwise_data::Offer`]s, as JSON text.
        offers: String,
    },
    /// Read a recipe's inputs and describe them.
    Survey {
        /// The recipe, whose analysis is ignored.
        recipe: String,
    },
    /// One gene's value in each sample of a recipe's matrix.
    GeneValues {
        /// The recipe.
        recipe: String,
        /// The gene.
        gene: String,
    },
    /// A gene's symbol, and the recipe's sets that hold it.
    LookUp {
        /// The recipe.
        recipe: String,
        /// The gene.
        gene: String,
    },
    /// One of a recipe's sets.
    SetCard {
        /// The recipe.
        recipe: String,
        /// The set's name.
        set: String,
    },
    /// A recipe's results, as [`Request::SideBySide`] takes them.
    Comparable {
        /// As in [`Request::Draw`].
        recipe: String,
        /// As in [`Request::Draw`].
        saved: Option<Fingerprint>,
    },
    /// The report that joins several runs, each with its label.
    SideBySide(Vec<(String, Table)>),
    /// Describe one figure of such a report.
    DrawSideBySide {
        /// The report's tables.
        tables: Vec<Table>,
        /// The figure's name.
        figure: String,
        /// The reader's choices.
        settings: Settings,
    },
}

/// What the worker answers, inside a [`Result`] and cut into [`pieces`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply<'a> {
    /// The catalogue, as JSON text.
    Catalog(String),
    /// The result of a run.
    Report(std::borrow::Cow<'a, Report>),
    /// A figure with its controls.
    Drawn(Drawing),
    /// How each file is understood.
    Previews(Vec<Preview>),
    /// An account of the inputs.
    Survey(Box<Survey>),
    /// A value for each sample.
    Values(Vec<f64>),
    /// What is known of a gene.
    Found(Found),
    /// A set's description and members.
    SetCard(SetCard),
    /// A run's results.
    Comparable(Table),
}

/// A message as bytes.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    // A report can take up much of a worker's memory, leaving no room for a buffer that grows by doubling.
    write(Vec::with_capacity(size_of(message)), message)
}

/// `to_extend` would copy byte by byte in a module that is built for size.
fn write(bytes: Vec<u8>, message: &impl Serialize) -> Vec<u8> {
    postcard::to_io(message, bytes).expect("messages are plain data")
}

/// How many bytes a message takes.
pub fn size_of(message: &impl Serialize) -> usize {
    postcard::serialize_with_flavor(message, postcard::ser_flavors::Size::default()).expect("messages are plain data")
}

/// The message in `bytes`.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(Error::internal)
}

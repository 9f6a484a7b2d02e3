//! The messages between the page and the engine's worker.
//!
//! Every request is complete in itself, and comes with the files that it names. The worker keeps what it can to answer
//! quickly, but one that has just replaced a crashed worker gives the same answer.

pub mod extras;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use setwise_report::{Drawn, Error, Report, Result, Settings};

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
    },
}

/// What the worker answers, inside a [`Result`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply<'a> {
    /// The catalogue, as JSON text.
    Catalog(String),
    /// The result of a run.
    Report(std::borrow::Cow<'a, Report>),
    /// A figure with its controls.
    Drawn(Box<Drawn>),
}

/// A message as bytes.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("messages are plain data")
}

/// The message in `bytes`.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(Error::internal)
}

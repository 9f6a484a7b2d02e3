//! The messages between the page and the worker that lays figures out and paints them.
//!
//! `setwiseEngine.paint(request)` resolves to `{ reply, image }`: an encoded `Result<Reply>`, and the `ImageBitmap` that
//! goes with [`Reply::Painted`]. The worker keeps the last figure that it was sent.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use setwise_figures::{Hit, Point, Style, Viewport};

use crate::Sealed;

/// What the page asks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request<'a> {
    /// Tells the figure from all others.
    pub number: u32,
    /// The figure, which is left out until the worker has answered [`Reply::Unknown`].
    pub figure: Option<Cow<'a, Sealed>>,
    /// How it is shown.
    pub style: Cow<'a, Style>,
    /// What to do with it.
    pub task: Task,
}

/// What can be done with a figure.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Task {
    /// Paint it for a screen of this pixel ratio, or less sharply if it is very tall.
    Show(f64),
    /// Paint it at exactly so many pixels to an inch.
    Print(f64),
    /// Say what lies at this point.
    Hit(Point),
}

/// What the worker answers, inside a `Result`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    /// It does not hold that figure.
    Unknown,
    /// It has painted it.
    Painted(Painted),
    /// What lies there, if anything.
    Hit(Option<Hit>),
}

/// The shape of a painted figure.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Painted {
    /// The width and height in CSS pixels.
    pub size: Point,
    /// The part that can be zoomed and panned, if any.
    pub viewport: Option<Viewport>,
}

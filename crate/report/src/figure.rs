//! Descriptions of figures: what to show, with nothing about pixels.
//!
//! A [`Figure`] holds one of: [`Chart`]s made of [`Layer`]s, a [`Heatmap`], a [`Network`], a [`Venn`] diagram, or the
//! reason why there is nothing to show. Statistics (quantiles, densities, bins, trees) are computed beforehand. Ranges,
//! ticks, legends, label placement and thinning are the renderer's business. NaN is a missing value and is not drawn.
//!
//! ```
//! use setwise_report::figure::{Chart, Colours, Figure, Layer, Names, Paint};
//!
//! let calls = Colours::levels("", [("not called", Paint::MUTED), ("up", Paint::UP)], [0, 1]);
//! let genes = Layer::points([0.1, 2.3], [0.4, 9.0]).colours(calls).names(Names::genes(["ACTB", "KLK3"])).named([1]);
//! let volcano = Chart::new("log2 fold change", "−log10 p").layer(genes).layer(Layer::horizontal(2.0).dashed());
//! let figure = Figure::new("Volcano plot", "Each point is a gene.", volcano);
//! ```

mod chart;
mod colour;
mod heatmap;
mod labels;
mod layer;
mod names;
mod network;
mod venn;

pub use chart::{Arrangement, Axis, AxisKind, Chart, Charts};
pub use colour::{ColourScale, Colours, Gradient, Hue, Level, Paint, Ramp, Symbol};
pub use heatmap::{Heatmap, Merge, Side};
pub use layer::{Dash, Ends, Layer, Mark, Shapes, Sizes, Summary};
pub use names::Names;
pub use network::{Edge, Network, Node};
use serde::{Deserialize, Serialize};
pub use venn::Venn;

/// One figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The title, which is drawn.
    pub title: String,
    /// How to read it. This is shown beside the drawing, and is also its text alternative.
    pub caption: String,
    /// What is drawn.
    pub body: Body,
}

/// The kinds of figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Body {
    /// Nothing, for this reason.
    Empty(String),
    /// One or several panels with axes.
    Charts(Charts),
    /// A coloured matrix.
    Heatmap(Box<Heatmap>),
    /// Nodes and edges.
    Network(Box<Network>),
    /// What several lists share.
    Venn(Venn),
}

impl Figure {
    /// A figure of a [`Chart`], [`Charts`], a [`Heatmap`], a [`Network`] or a [`Venn`].
    pub fn new(title: impl Into<String>, caption: impl Into<String>, body: impl Into<Body>) -> Self {
        Self { title: title.into(), caption: caption.into(), body: body.into() }
    }

    /// A figure that says, in a sentence or two, why there is nothing to draw.
    pub fn empty(title: impl Into<String>, why: impl Into<String>) -> Self {
        let why = why.into();
        Self::new(title, why.clone(), Body::Empty(why))
    }
}

impl From<Chart> for Body {
    fn from(chart: Chart) -> Self {
        Self::Charts(Charts::grid(1, [chart]))
    }
}

impl From<Charts> for Body {
    fn from(charts: Charts) -> Self {
        Self::Charts(charts)
    }
}

impl From<Heatmap> for Body {
    fn from(heatmap: Heatmap) -> Self {
        Self::Heatmap(Box::new(heatmap))
    }
}

impl From<Network> for Body {
    fn from(network: Network) -> Self {
        Self::Network(Box::new(network))
    }
}

impl From<Venn> for Body {
    fn from(venn: Venn) -> Self {
        Self::Venn(venn)
    }
}

fn strings(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    texts.into_iter().map(|text| text.as_ref().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn figures_survive_the_trip_to_the_page() {
        let groups = Colours::groups("tissue", [Some("liver"), None]);
        let chart = Chart::new("x", Axis::categories(Names::sets(["A", "B"]))).layer(Layer::bars([1.0, -2.0]));
        let columns = Side::new(Names::samples(["a", "b"])).bar(groups).tree([(1, 0, 0.5)]);
        let heatmap =
            Heatmap::new(array![[1.0, f64::NAN]].view(), Names::genes(["G"]), columns, ColourScale::diverging("z"));
        let network = Network::new([Node::set("A"), Node::gene("G")], [Edge::new(0, 1)]);
        let venn = Venn::new([("a", vec![1, 2]), ("b", vec![2])]);
        for body in [chart.into(), heatmap.into(), network.into(), Body::from(venn)] {
            let figure = Figure::new("Title", "Caption", body);
            let received: Figure = postcard::from_bytes(&postcard::to_stdvec(&figure).unwrap()).unwrap();
            assert_eq!(format!("{received:?}"), format!("{figure:?}"));
        }
    }
}

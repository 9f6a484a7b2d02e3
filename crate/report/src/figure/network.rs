//! Nodes and edges. The renderer lays them out.

use serde::{Deserialize, Serialize};

use super::{Colours, Paint, Symbol};

/// An undirected graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    /// The nodes.
    pub nodes: Vec<Node>,
    /// The edges.
    pub edges: Vec<Edge>,
    /// The nodes' colours.
    pub colours: Colours,
    /// The edges' colours.
    pub edge_colours: Colours,
    /// What a node's size measures, for the legend.
    pub size_label: String,
    /// What an edge's weight measures, for the legend.
    pub weight_label: String,
    /// The two settings that a click on an edge gives the names of its ends.
    pub edge_settings: Option<[String; 2]>,
    /// The seed of the layout.
    pub seed: u64,
}

/// A node. As many are labelled as there is room for: the stressed first, then the largest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// Its identifier.
    pub name: String,
    /// What is written beside it.
    pub label: String,
    /// The setting to which a click gives its identifier, if any.
    pub setting: Option<String>,
    /// What its area shows, or NaN for a small node.
    pub size: f64,
    /// Its shape.
    pub symbol: Symbol,
    /// Whether it stands out, as a hub does.
    pub stressed: bool,
    /// More to say on hover.
    pub detail: String,
}

/// An edge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    /// The indices of its two nodes.
    pub ends: [usize; 2],
    /// Its width shows the absolute value of this.
    pub weight: f64,
    /// Whether it stands out, as on a shortest path.
    pub stressed: bool,
}

impl Network {
    /// A network in plain colours.
    pub fn new(nodes: impl IntoIterator<Item = Node>, edges: impl IntoIterator<Item = Edge>) -> Self {
        Self {
            nodes: nodes.into_iter().collect(),
            edges: edges.into_iter().collect(),
            colours: Paint::ACCENT.into(),
            edge_colours: Paint::MUTED.into(),
            size_label: String::new(),
            weight_label: String::new(),
            edge_settings: None,
            seed: 1,
        }
    }

    /// Colours the nodes.
    #[must_use]
    pub fn colours(self, colours: impl Into<Colours>) -> Self {
        Self { colours: colours.into(), ..self }
    }

    /// Colours the edges by the sign of their weights.
    #[must_use]
    pub fn signed(self) -> Self {
        let signs = self.edges.iter().map(|edge| usize::from(edge.weight < 0.0));
        Self {
            edge_colours: Colours::levels("Sign", [("positive", Paint::UP), ("negative", Paint::DOWN)], signs),
            ..self
        }
    }

    /// Says what the nodes' sizes measure.
    #[must_use]
    pub fn size_label(self, label: impl Into<String>) -> Self {
        Self { size_label: label.into(), ..self }
    }

    /// Says what the edges' weights measure.
    #[must_use]
    pub fn weight_label(self, label: impl Into<String>) -> Self {
        Self { weight_label: label.into(), ..self }
    }

    /// Lets a click on an edge give the names of its ends to these two settings.
    #[must_use]
    pub fn edges_choose(self, first: &str, second: &str) -> Self {
        Self { edge_settings: Some([first.into(), second.into()]), ..self }
    }

    /// Sets the seed of the layout.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl Node {
    fn new(setting: &str, name: &str) -> Self {
        Self {
            name: name.into(),
            label: name.into(),
            setting: Some(setting.into()),
            size: f64::NAN,
            symbol: Symbol::Circle,
            stressed: false,
            detail: String::new(),
        }
    }

    /// A gene set.
    pub fn set(name: impl AsRef<str>) -> Self {
        Self::new("set", name.as_ref())
    }

    /// A gene.
    pub fn gene(name: impl AsRef<str>) -> Self {
        Self::new("gene", name.as_ref())
    }

    /// Sets what its area shows.
    #[must_use]
    pub fn size(self, size: f64) -> Self {
        Self { size, ..self }
    }

    /// Sets its shape.
    #[must_use]
    pub fn symbol(self, symbol: Symbol) -> Self {
        Self { symbol, ..self }
    }

    /// Makes it stand out, if `stressed`.
    #[must_use]
    pub fn stressed(self, stressed: bool) -> Self {
        Self { stressed, ..self }
    }

    /// Adds to what it says on hover.
    #[must_use]
    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }
}

impl Edge {
    /// An edge of weight 1 between the nodes with these indices.
    pub fn new(from: usize, to: usize) -> Self {
        Self { ends: [from, to], weight: 1.0, stressed: false }
    }

    /// Sets the weight.
    #[must_use]
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// Makes it stand out, if `stressed`.
    #[must_use]
    pub fn stressed(self, stressed: bool) -> Self {
        Self { stressed, ..self }
    }
}

//! Networks as GraphML, for Cytoscape, Gephi, igraph and NetworkX.

use setwise_figures::escaped;
use setwise_report::figure::{Body, ColourScale, Colours, Figure, Network};

/// Each key's identifier, owner and type. Its identifier is also its name.
const KEYS: [(&str, &str, &str); 13] = [
    ("title", "graph", "string"),
    ("size_is", "graph", "string"),
    ("weight_is", "graph", "string"),
    ("colour_is", "graph", "string"),
    ("name", "node", "string"),
    ("kind", "node", "string"),
    ("size", "node", "double"),
    ("value", "node", "double"),
    ("group", "node", "string"),
    ("detail", "node", "string"),
    ("stressed_node", "node", "boolean"),
    ("weight", "edge", "double"),
    ("stressed_edge", "edge", "boolean"),
];

/// The figure's nodes and edges with their attributes, if it is a network.
pub fn graphml(figure: &Figure) -> Option<String> {
    let Body::Network(network) = &figure.body else { return None };
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
    for (name, owner, kind) in KEYS {
        xml += &format!("<key id=\"{name}\" for=\"{owner}\" attr.name=\"{name}\" attr.type=\"{kind}\"/>\n");
    }
    let colour = if let Colours::Scaled(_, scale) = &network.colours { scale.label() } else { "" };
    let about = [
        ("title", &*figure.title),
        ("size_is", &network.size_label),
        ("weight_is", &network.weight_label),
        ("colour_is", colour),
    ];
    xml += &format!("<graph edgedefault=\"undirected\">{}\n", about.map(|(key, text)| data(key, text)).concat());
    for (index, node) in network.nodes.iter().enumerate() {
        let attributes = [
            data("name", &node.name),
            data("kind", node.setting.as_deref().unwrap_or_default()),
            number("size", node.size),
            colour_data(network, index).unwrap_or_default(),
            data("detail", &node.detail),
            data("stressed_node", &node.stressed.to_string()),
        ];
        xml += &format!("<node id=\"n{index}\">{}</node>\n", attributes.concat());
    }
    for edge in &network.edges {
        let ([from, to], weight) = (edge.ends, number("weight", edge.weight));
        let stressed = data("stressed_edge", &edge.stressed.to_string());
        xml += &format!("<edge source=\"n{from}\" target=\"n{to}\">{weight}{stressed}</edge>\n");
    }
    Some(xml + "</graph>\n</graphml>\n")
}

fn colour_data(network: &Network, node: usize) -> Option<String> {
    let Colours::Scaled(values, scale) = &network.colours else { return None };
    let value = *values.get(node).filter(|value| !value.is_nan())?;
    Some(match scale {
        ColourScale::Gradient(_) => number("value", value),
        ColourScale::Levels { levels, .. } => data("group", &levels.get(value as usize)?.label),
    })
}

fn data(key: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<data key=\"{key}\">{}</data>", escaped(text)) }
}

fn number(key: &str, value: f64) -> String {
    if value.is_finite() { data(key, &format!("{value:?}")) } else { String::new() }
}

#[cfg(test)]
mod tests {
    use setwise_report::figure::{Edge, Node};

    use super::*;

    #[test]
    fn names_and_weights_read_back() {
        let network =
            Network::new([Node::set("A & <B>").size(3.0), Node::gene("TP53")], [Edge::new(0, 1).weight(-0.25)]);
        let xml = graphml(&Figure::new("", "", network)).unwrap();
        let document = roxmltree::Document::parse(&xml).unwrap();
        let values = |key| -> Vec<&str> {
            document
                .descendants()
                .filter(|node| node.attribute("key") == Some(key))
                .filter_map(|node| node.text())
                .collect()
        };
        assert_eq!(
            [values("name"), values("size"), values("weight")],
            [&["A & <B>", "TP53"][..], &["3.0"], &["-0.25"]]
        );
    }
}

//! The enrichment map (Merico et al. 2010): sets as nodes, joined where they share many genes.

use setwise_report::figure::{Colours, Edge, Figure, Network, Node};
use setwise_stats::overlap::{Overlap, Overlaps};

use crate::{run::picker::Picker, study::sets::Sets};

const TITLE: &str = "Enrichment map";
const USUAL_SETS: usize = 100;
const MAX_SETS: usize = 500;

/// The map of the first few of `leading`, which are indices in `sets` with the most important first.
///
/// `which` names them (`the sets of least p`), and `colours` is given the indices of those that are shown.
pub(crate) fn enrichment_map(
    sets: &Sets,
    leading: &[usize],
    which: &str,
    colours: impl FnOnce(&[usize]) -> Colours,
    picker: &mut Picker,
) -> Figure {
    if leading.is_empty() {
        return Figure::empty(TITLE, format!("The map shows {which}, and there are none."));
    }
    let shown = &leading[..picker.count("sets", "Sets shown", leading.len().min(MAX_SETS), USUAL_SETS)];
    let cutoff = picker.number("similarity", "Least similarity", 0.0..=1.0, 0.025, 0.375);
    let sets = sets.select(shown);
    let nodes = sets.names.iter().zip(sets.sizes()).map(|(name, size)| Node::set(name).size(size as f64));
    let overlaps = Overlaps::new(&sets.members);
    let edge = |overlap: Overlap| Edge::new(overlap.pair[0], overlap.pair[1]).weight(overlap.combined());
    let edges = overlaps.iter().map(edge).filter(|edge| edge.weight >= cutoff - 1e-12);
    let network = Network::new(nodes, edges).colours(colours(shown)).size_label("Genes").weight_label("Similarity");
    let caption = format!(
        "Nodes are {which} ({} shown). Two are joined if the mean of their Jaccard index and overlap coefficient is at \
         least {cutoff}, so a cluster is largely one group of genes under several names.",
        shown.len()
    );
    Figure::new(TITLE, caption, network)
}

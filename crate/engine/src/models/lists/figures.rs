//! The figures of over-representation.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use setwise_report::{
    Scope,
    figure::{Axis, Chart, Charts, ColourScale, Colours, Edge, Figure, Layer, Names, Network, Node, Paint, Symbol},
    words::rounded,
};

use super::{Enriched, Hit, Side, source::Listed};
use crate::{
    models::differential::{Call, figures::marked_volcano},
    plots::enrichment_map::enrichment_map,
    run::{outcome::Outcome, picker::Picker},
};

const NOTHING: &str = "No set contains a gene of the list.";

type Draw = fn(&Enriched, &mut Picker) -> Figure;

/// Adds the figures that `ora` and `goseq` share. `enriched` finds the tests in `data`.
pub(crate) fn add_figures<D: 'static>(
    outcome: &mut Outcome,
    listed: Listed,
    data: &Rc<D>,
    enriched: fn(&D) -> &Enriched,
) {
    let figures: [(_, Draw); 4] = [
        (("dots", "Dot plot", Scope::Overview), dots),
        (("bars", "Bar plot", Scope::Overview), bars),
        (("network", "Sets and their genes", Scope::Overview), network),
        (("enrichment_map", "Enrichment map", Scope::Overview), map),
    ];
    for (entry, draw) in figures {
        outcome.figure(entry, data, move |data, picker| draw(enriched(data), picker));
    }
    if let Some(tested) = listed.tested.as_ref().filter(|_| !listed.universe.calls.is_empty()) {
        let (rule, label) = (listed.selecting.describe(), listed.effect_label);
        outcome.figure(("volcano", "Volcano", Scope::Overview), tested, move |tested, picker| {
            marked_volcano(tested, (&tested.p_adjusted, &rule), Axis::linear(&label).symmetric(), picker)
        });
    }
}

impl Side {
    fn paint(self) -> Paint {
        [Paint::UP, Paint::DOWN, Paint::ACCENT][self as usize]
    }
}

/// The best hits that have any gene, for each of the lists that the reader picks. No list is empty.
fn leading<'e>(enriched: &'e Enriched, picker: &mut Picker, usual: usize) -> Vec<Vec<&'e Hit>> {
    let views = [("up and down", &[Side::Up, Side::Down][..]), ("all", &[Side::All])];
    let views = views.into_iter().filter(|(_, sides)| enriched.hits.iter().any(|hit| sides.contains(&hit.side)));
    let (names, sides): (Vec<&str>, Vec<&[Side]>) = views.unzip();
    let sides = sides[picker.choice("list", "List", &names, 0)];
    let each = picker.count("top", "Sets in each list", 50, usual / sides.len());
    let best = |&side: &Side| {
        enriched.ranked().filter(|hit| hit.side == side && hit.overlap > 0).take(each).collect::<Vec<_>>()
    };
    sides.iter().map(best).filter(|hits| !hits.is_empty()).collect()
}

/// A panel for each list, one above the other.
fn panels(enriched: &Enriched, lists: &[Vec<&Hit>], across: &Axis, layer: impl Fn(&[&Hit]) -> Layer) -> Charts {
    Charts::stack(lists.iter().map(|hits| {
        let details = hits
            .iter()
            .map(|hit| format!("{} of {} genes, adjusted p {}", hit.overlap, hit.urn.marked, rounded(hit.p_adjusted)));
        let title = format!("In {}", hits[0].side.describe(enriched.universe.contrast.as_ref()));
        Chart::new(across.clone(), Names::sets(hits.iter().map(|hit| enriched.name(hit))))
            .title(if hits[0].side == Side::All { String::new() } else { title })
            .layer(layer(hits).details(details))
            .weight(hits.len() as f64)
    }))
}

fn dots(enriched: &Enriched, picker: &mut Picker) -> Figure {
    const TITLE: &str = "Most over-represented sets";
    let lists = leading(enriched, picker, 20);
    if lists.is_empty() {
        return Figure::empty(TITLE, NOTHING);
    }
    let adjusted = |hit: &&Hit| hit.p_adjusted.max(1e-300);
    let scale =
        ColourScale::p_values("Adjusted p").range(lists.iter().flatten().map(adjusted).fold(0.01, f64::min), 1.0);
    let layer = |hits: &[&Hit]| {
        Layer::points(hits.iter().map(|hit| hit.fold()), (0..hits.len()).map(|row| row as f64))
            .sizes("Genes in the list", hits.iter().map(|hit| hit.overlap as f64))
            .colours(Colours::scaled(hits.iter().map(adjusted), scale.clone()))
    };
    let caption = "The sets with the smallest p, from the top down. Fold enrichment is the number of a set's genes in \
         the list, divided by the number expected in a random list of the same length.";
    Figure::new(TITLE, caption, panels(enriched, &lists, &Axis::linear("Fold enrichment").including(1.0), layer))
}

fn bars(enriched: &Enriched, picker: &mut Picker) -> Figure {
    const TITLE: &str = "Evidence for each set";
    let lists = leading(enriched, picker, 20);
    if lists.is_empty() {
        return Figure::empty(TITLE, NOTHING);
    }
    let paint = |hit: &&Hit| {
        hit.side.paint().pale(if hit.p_adjusted <= crate::models::differential::USUAL_FDR { 1.0 } else { 0.35 })
    };
    let layer = |hits: &[&Hit]| {
        Layer::bars(hits.iter().map(|hit| -hit.log10_p())).colours(Colours::each(hits.iter().map(paint)))
    };
    let caption = "The sets with the smallest p. Pale bars are not significant at a false discovery rate of 5%.";
    Figure::new(TITLE, caption, panels(enriched, &lists, &Axis::linear("−log10 p"), layer))
}

fn network(enriched: &Enriched, picker: &mut Picker) -> Figure {
    const TITLE: &str = "Sets and their genes";
    const MAX_GENES: usize = 40;
    let (hits, universe) = (leading(enriched, picker, 6).concat(), &enriched.universe);
    if hits.is_empty() {
        return Figure::empty(TITLE, NOTHING);
    }
    let set_node = |hit: &&Hit| Node::set(enriched.name(hit)).size(hit.overlap as f64).stressed(true);
    let (mut nodes, mut kinds): (Vec<Node>, _) = (hits.iter().map(set_node).collect(), vec![0; hits.len()]);
    let mut sets_holding: FxHashMap<usize, usize> = FxHashMap::default();
    hits.iter()
        .flat_map(|hit| universe.shared(hit.side, hit.set))
        .for_each(|gene| *sets_holding.entry(gene).or_default() += 1);
    let (mut indices, mut edges) = (FxHashMap::default(), Vec::new());
    for (index, hit) in hits.iter().enumerate() {
        let mut genes: Vec<usize> = universe.shared(hit.side, hit.set).collect();
        genes.sort_unstable_by_key(|gene| (std::cmp::Reverse(sets_holding[gene]), *gene));
        for gene in genes.into_iter().take(MAX_GENES) {
            let node = indices.entry(gene).or_insert_with(|| {
                nodes.push(Node::gene(&universe.genes[gene]));
                kinds.push(1 + universe.calls.get(gene).map_or(Call::No, |&call| call) as usize);
                nodes.len() - 1
            });
            edges.push(Edge::new(index, *node));
        }
    }
    let levels = [("set", Paint::ACCENT), ("gene", Paint::MUTED), ("gene, up", Paint::UP), ("gene, down", Paint::DOWN)];
    let levels = (0..)
        .zip(levels)
        .map(|(kind, (name, paint))| (if kinds.contains(&kind) { name } else { "" }, paint, Symbol::Circle));
    let network =
        Network::new(nodes, edges).colours(Colours::levels("", levels, kinds.clone())).size_label("Genes in the list");
    let caption = format!(
        "The sets with the smallest p, each joined to its genes in the list (at most {MAX_GENES}, the shared ones \
         first). Sets that share many genes are not separate findings."
    );
    Figure::new(TITLE, caption, network)
}

fn map(enriched: &Enriched, picker: &mut Picker) -> Figure {
    // A set that is enriched in one direction takes that colour, even if the whole list gives it a smaller p.
    let (mut sides, mut leading) = (FxHashMap::default(), Vec::new());
    for hit in enriched.ranked().filter(|hit| hit.p_adjusted <= crate::models::differential::USUAL_FDR) {
        let side = sides.entry(hit.set).or_insert_with(|| {
            leading.push(hit.set);
            hit.side
        });
        *side = if *side == Side::All { hit.side } else { *side };
    }
    let colours = |shown: &[usize]| {
        let levels = [Side::Up, Side::Down, Side::All]
            .map(|side| (if shown.iter().any(|set| sides[set] == side) { side.name() } else { "" }, side.paint()));
        Colours::levels("List", levels, shown.iter().map(|set| sides[set] as usize))
    };
    enrichment_map(&enriched.universe.sets, &leading, "the sets with an adjusted p up to 0.05", colours, picker)
}

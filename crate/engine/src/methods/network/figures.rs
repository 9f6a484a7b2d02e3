//! The figures of `network`.

use std::rc::Rc;

use setwise_report::{
    Scope,
    figure::{Axis, Chart, Charts, Edge, Figure, Layer, Names, Network, Node, Paint},
    words::{count, listed, rounded},
};

use super::{Found, Link};
use crate::{
    plots::samples::pick_colours,
    run::{outcome::Outcome, picker::Picker},
};

const NO_EDGE: &str = "No edge is kept. The summary says which filter removed them.";
const HOW_TO_READ: &str =
    "A node's area shows its number of edges; an edge's width and colour show its partial correlation.";

pub(super) fn add(outcome: &mut Outcome, found: &Rc<Found>, seed: u64) {
    outcome.figure(("network", "Network", Scope::Overview), found, move |found, _| {
        let caption = format!(
            "Sets that move together directly, with {}.{} {HOW_TO_READ}",
            count(found.kept_links().count(), "edge"),
            found.chance()
        );
        network("Cross-talk between sets", caption, found, seed, |_| true, |_| false)
    });
    outcome.figure(("hubs", "Hub network", Scope::Overview), found, move |found, _| {
        let caption = format!(
            "The hubs and the shortest paths between them, both highlighted, with the hubs' neighbours. {HOW_TO_READ}"
        );
        let on_a_path = |link: &Link| found.structure.paths.iter().any(|path| path.holds_edge(link.ends));
        network("Hub network", caption, found, seed, |set| found.structure.in_hub_network[set], on_a_path)
    });
    outcome.figure(("pair", "Two sets' scores", Scope::Set), found, |found, picker| pair(found, picker));
    outcome.figure(("neighbours", "Genes and neighbours", Scope::Set), found, move |found, picker| {
        neighbourhood(found, seed, picker)
    });
    if found.search.is_some() {
        outcome.figure(("boundary", "Boundary curve", Scope::Overview), found, |found, _| boundary(found));
    }
    outcome.figure(("components", "Components and degrees", Scope::Overview), found, |found, _| components(found));
}

fn genes(found: &Found, set: usize) -> Vec<&str> {
    let members = found.activity.members.iter();
    members.flat_map(|(genes, sets)| sets.members.get(set).iter().map(|&gene| &*genes[gene as usize])).collect()
}

/// The kept edges among the sets that are `shown`.
fn network(
    title: &str,
    caption: String,
    found: &Found,
    seed: u64,
    shown: impl Fn(usize) -> bool,
    stressed: impl Fn(&Link) -> bool,
) -> Figure {
    let (names, structure) = (&found.activity.names, &found.structure);
    let sets: Vec<usize> = (0..names.len()).filter(|&set| structure.degrees[set] > 0 && shown(set)).collect();
    if sets.is_empty() {
        return Figure::empty(
            title,
            if structure.components.is_empty() { NO_EDGE } else { "No set to be shown has a kept edge." },
        );
    }
    let node = |&set: &usize| {
        let node = Node::set(&names[set]).size(structure.degrees[set] as f64).stressed(structure.hubs.contains(&set));
        node.detail(listed(genes(found, set)))
    };
    let edge = |link: &Link| {
        let [a, b] = link.ends.map(|set| sets.binary_search(&set).ok());
        Some(Edge::new(a?, b?).weight(link.partial).stressed(stressed(link)))
    };
    let network = Network::new(sets.iter().map(node), found.kept_links().filter_map(edge))
        .signed()
        .size_label("Edges")
        .weight_label("Partial correlation")
        .edges_choose("set", "other")
        .seed(seed);
    Figure::new(title, caption, network)
}

/// The chosen set, starting at the first hub.
fn pick_set(found: &Found, picker: &mut Picker) -> usize {
    let first = found.structure.hubs.first().or(found.links.first().map(|link| &link.ends[0]));
    picker.set(&found.activity.names, first.copied().unwrap_or(0))
}

/// Those of `links` that end at `set`, each with its other end.
fn leaving<'f>(links: impl Iterator<Item = &'f Link>, set: usize) -> Vec<(usize, &'f Link)> {
    links.filter(|link| link.ends.contains(&set)).map(|link| (link.ends[0] + link.ends[1] - set, link)).collect()
}

fn neighbourhood(found: &Found, seed: u64, picker: &mut Picker) -> Figure {
    let (names, set) = (&found.activity.names, pick_set(found, picker));
    let neighbours: Vec<usize> = leaving(found.kept_links(), set).into_iter().map(|entry| entry.0).collect();
    let lists =
        [("Neighbours", neighbours.iter().map(|&other| &*names[other]).collect()), ("Genes", genes(found, set))];
    let lists =
        lists.iter().filter(|list| !list.1.is_empty()).map(|(label, names)| format!(" {label}: {}.", names.join(", ")));
    let caption = format!("The set and the sets that it is joined to.{}", lists.collect::<String>());
    let shown = |other| other == set || neighbours.contains(&other);
    Figure { caption, ..network(&names[set], String::new(), found, seed, shown, |link| link.ends.contains(&set)) }
}

fn pair(found: &Found, picker: &mut Picker) -> Figure {
    let (activity, set) = (&found.activity, pick_set(found, picker));
    let mut links = leaving(found.links.iter(), set);
    if links.is_empty() {
        return Figure::empty(&activity.names[set], "This set has no edge in the graph.");
    }
    links.sort_by(|a, b| a.1.p.total_cmp(&b.1.p));
    let others: Vec<&String> = links.iter().map(|entry| &activity.names[entry.0]).collect();
    let (other, link) = links[picker.choice("other", "Against", &others, 0)];
    let points = Layer::points(activity.values.row(set).to_vec(), activity.values.row(other).to_vec())
        .colours(pick_colours(&activity.cohort, picker))
        .names(Names::samples(&activity.cohort.sheet.samples));
    let note = format!("Correlation {}, partial correlation {}", rounded(link.correlation), rounded(link.partial));
    let chart = Chart::new(activity.names[set].clone(), activity.names[other].clone()).note(note).layer(points);
    Figure::new("Scores of two joined sets", "Each point is a sample. A real link shows within each group too.", chart)
}

fn boundary(found: &Found) -> Figure {
    const TITLE: &str = "Choice of the cut-off";
    let Some(search) = &found.search else { return Figure::empty(TITLE, "The graph was given.") };
    let (limit, grid) = (found.bounds.boundary as f64, &search.grid);
    let (cutoffs, most): (Vec<f64>, Vec<f64>) =
        grid.iter().map(|point| (point.cutoff, point.max_boundary as f64)).unzip();
    let densities = grid.iter().map(|point| format!("{}%", rounded(100.0 * found.density(point.edges))));
    let points = Layer::points(cutoffs.clone(), most.clone())
        .names(Names::choosing("option:cutoff", cutoffs.iter().map(f64::to_string)))
        .details(grid.iter().map(|point| count(point.edges, "edge")))
        .labels(densities.enumerate().rev().filter(|&(step, _)| grid[step].edges > 0));
    let chart = Chart::new(
        "Cut-off on the non-rejection rate",
        Axis::counts("Most neighbours of a set").including(0.0).including(limit),
    )
    .layer(Layer::horizontal(limit).dashed().legend("limit"))
    .layer(Layer::vertical(search.cutoff).colours(Paint::INK).legend("cut-off used"))
    .layer(Layer::line(cutoffs, most))
    .layer(points);
    let caption =
        "Each point is a graph, labelled with its share of all pairs. Only those under the limit can be fitted.";
    Figure::new(TITLE, caption, chart)
}

fn components(found: &Found) -> Figure {
    const TITLE: &str = "Components and degrees";
    let structure = &found.structure;
    let Some(largest) = structure.components.first() else { return Figure::empty(TITLE, NO_EDGE) };
    let from_one = |heights: Vec<f64>| Layer::bars(heights.clone()).at((1..=heights.len()).map(|index| index as f64));
    let sizes = from_one(structure.components.iter().map(|sets| sets.len() as f64).collect());
    let mut degrees = vec![0.0; largest.iter().map(|&set| structure.degrees[set]).max().unwrap_or(0)];
    largest.iter().for_each(|&set| degrees[structure.degrees[set] - 1] += 1.0);
    let panels = [
        Chart::new(Axis::counts("Component"), Axis::counts("Sets")).layer(sizes),
        Chart::new(Axis::counts("Edges of a set in component 1"), Axis::counts("Sets")).layer(from_one(degrees)),
    ];
    Figure::new(
        TITLE,
        "The sizes of the network's connected components, and the degrees in the largest.",
        Charts::grid(2, panels),
    )
}

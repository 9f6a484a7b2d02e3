//! The shape of the network of kept edges: its components, its hubs and the paths between them.

use petgraph::{algo::dijkstra, graph::UnGraph};
use setwise_report::{Notes, words::listed};

use super::partials::{degrees, parts};

/// The shortest paths between two hubs.
pub(super) struct Path {
    pub ends: [usize; 2],
    pub length: usize,
    /// Every set on any of them, with its distance from the first end, by that distance.
    pub sets: Vec<(usize, usize)>,
}

impl Path {
    pub fn holds_edge(&self, ends: [usize; 2]) -> bool {
        let [a, b] = ends.map(|end| self.sets.iter().find(|&&(set, _)| set == end));
        a.zip(b).is_some_and(|(a, b)| a.1.abs_diff(b.1) == 1)
    }
}

pub(super) struct Structure {
    pub degrees: Vec<usize>,
    /// The sets of each component, the largest first.
    pub components: Vec<Vec<usize>>,
    /// By decreasing degree.
    pub hubs: Vec<usize>,
    pub paths: Vec<Path>,
    pub in_hub_network: Vec<bool>,
}

impl Structure {
    pub fn new(names: &[String], kept: impl Iterator<Item = [usize; 2]>, hubs: usize, notes: &mut Notes) -> Self {
        let edges: Vec<[usize; 2]> = kept.collect();
        let degrees = degrees(names.len(), edges.iter().copied());
        let components: Vec<Vec<usize>> = parts(names.len(), &edges).into_iter().map(|part| part.sets).collect();
        let mut ranked = components.first().cloned().unwrap_or_default();
        ranked.sort_by_key(|&set| std::cmp::Reverse(degrees[set]));
        let (hubs, others) = ranked.split_at(hubs.min(ranked.len()));
        let tied = others.iter().take_while(|&&set| hubs.last().is_some_and(|&last| degrees[last] == degrees[set]));
        let tied = listed(tied.map(|&set| &names[set]));
        if !tied.is_empty() {
            notes.info(format!("The last hub was chosen by input order, having no more edges than {tied}."));
        }

        let paths = paths(names, &edges, hubs);
        let mut in_hub_network = vec![false; names.len()];
        let near = edges.iter().filter(|ends| ends.iter().any(|end| hubs.contains(end))).flatten().copied();
        near.chain(paths.iter().flat_map(|path| &path.sets).map(|entry| entry.0))
            .for_each(|set| in_hub_network[set] = true);
        Self { degrees, components, hubs: hubs.to_vec(), paths, in_hub_network }
    }
}

fn paths(names: &[String], edges: &[[usize; 2]], hubs: &[usize]) -> Vec<Path> {
    let graph = UnGraph::<(), (), usize>::from_edges(edges.iter().map(|&[a, b]| (a, b)));
    let mut hubs: Vec<_> = hubs.iter().map(|&hub| (hub, dijkstra(&graph, hub.into(), None, |_| 1_usize))).collect();
    hubs.sort_by_key(|hub| &names[hub.0]);
    let mut paths = Vec::new();
    for (index, (first, from_first)) in hubs.iter().enumerate() {
        for (second, from_second) in &hubs[index + 1..] {
            let length = from_first[&petgraph::graph::NodeIndex::new(*second)];
            let between = from_first.iter().filter(|&(set, distance)| distance + from_second[set] == length);
            let mut sets: Vec<(usize, usize)> = between.map(|(set, &distance)| (set.index(), distance)).collect();
            sets.sort_by_key(|&(set, distance)| (distance, set));
            paths.push(Path { ends: [*first, *second], length, sets });
        }
    }
    paths
}

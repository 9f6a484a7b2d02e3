//! A finished network as tables and words.

use std::rc::Rc;

use ndarray::Array2;
use setwise_report::{
    Notes, Table,
    words::{count, grouped, listed, rounded},
};
use setwise_stats::rank;

use super::{
    Activity, Network, Structure,
    cutoff::GridPoint,
    partials::{Bounds, Link, degrees},
};
use crate::run::{
    citations::{Citation, FDR, GSVA},
    outcome::Outcome,
};

const CASTELO: Citation = Citation {
    short: "Castelo and Roverato 2006",
    reference: "Castelo R, Roverato A (2006). A robust procedure for Gaussian graphical model search from microarray data \
                with p larger than n. Journal of Machine Learning Research 7, 2621-2650.",
};
const ROVERATO: Citation = Citation {
    short: "Roverato and Whittaker 1996",
    reference: "Roverato A, Whittaker J (1996). Standard errors for the parameters of graphical Gaussian models. \
                Statistics and Computing 6, 297-302.",
};

/// How the graph was found, if it was not given.
pub(super) struct Search {
    /// Each group's q.
    pub orders: Vec<usize>,
    pub rates: Rc<Array2<f64>>,
    pub grid: Vec<GridPoint>,
    pub cutoff: f64,
    pub kept_by_chance: f64,
}

pub(super) struct Found {
    pub activity: Activity,
    pub bounds: Bounds,
    pub search: Option<Search>,
    pub links: Rc<Vec<Link>>,
    /// Whether each link passes the filters.
    pub kept: Vec<bool>,
    pub structure: Structure,
}

impl Found {
    pub fn kept_links(&self) -> impl Iterator<Item = &Link> {
        self.links.iter().zip(&self.kept).filter(|pair| *pair.1).map(|pair| pair.0)
    }

    /// A graph's share of all the pairs.
    pub fn density(&self, edges: usize) -> f64 {
        let sets = self.activity.names.len() as f64;
        edges as f64 / (sets * (sets - 1.0) / 2.0)
    }

    /// A sentence on the edges that chance keeps, after a space, if that was measured.
    pub fn chance(&self) -> String {
        let kept = self.search.as_ref().map(|search| search.kept_by_chance).filter(|kept| !kept.is_nan());
        kept.map(|kept| format!(" Shuffled scores keep {} on average.", rounded(kept))).unwrap_or_default()
    }

    pub fn summary(&self, options: &Network, notes: &mut Notes) -> String {
        let (names, edges) = (&self.activity.names, count(self.links.len(), "edge"));
        let Some(strongest) = self.kept_links().min_by(|a, b| a.p.total_cmp(&b.p)) else {
            let significant = self.links.iter().filter(|link| link.p_adjusted < options.fdr).count();
            let why = match (self.links.len(), significant) {
                (0, _) => "the graph has no edge".into(),
                (_, 0) => format!("of the graph's {edges}, none passes fdr {}", options.fdr),
                _ => format!(
                    "of the graph's {edges}, fdr leaves {}, and min_correlation {} removes those",
                    grouped(significant),
                    options.min_correlation
                ),
            };
            let summary = format!("No two of {} are joined: {why}.", count(names.len(), "set"));
            notes.info(&summary);
            return summary;
        };
        if self.search.is_some() {
            notes.info(
                "The edges were selected and tested on the same data, so their p-values are too small, and p_adjusted \
                 is not the network's false discovery rate. kept_by_chance estimates the number of false edges.",
            );
        }
        let [a, b] = strongest.ends.map(|set| &names[set]);
        format!(
            "Direct links join {} of {}, with {}.{} The most significant is between {a} and {b}, which move {} \
             (correlation {}).",
            grouped(self.structure.components.iter().map(Vec::len).sum()),
            count(names.len(), "set"),
            count(self.kept_links().count(), "edge"),
            self.chance(),
            if strongest.correlation < 0.0 { "in opposite ways" } else { "together" },
            rounded(strongest.correlation),
        )
    }

    pub fn add_tables(&self, outcome: &mut Outcome) {
        let (names, groups) = (&self.activity.names, &self.activity.groups);
        [self.edges(), self.nodes(), self.paths(), self.counts()].into_iter().for_each(|table| outcome.table(table));
        if let Some(Search { orders, rates, grid, .. }) = &self.search {
            let table = Table::new("groups", "The groups of samples")
                .text("group", groups.iter().map(|group| &group.name))
                .counts("samples", groups.iter().map(|group| group.samples.len()))
                .counts("q", orders.iter().copied());
            outcome.table(table);
            let table = Table::new("boundary", "The graph at each cut-off")
                .counts("step", 0..grid.len())
                .numbers("cutoff", grid.iter().map(|point| point.cutoff))
                .counts("edges", grid.iter().map(|point| point.edges))
                .numbers("density", grid.iter().map(|point| self.density(point.edges)))
                .counts("max_boundary", grid.iter().map(|point| point.max_boundary));
            outcome.table(table);
            outcome.table(
                Table::new("rates", "Each pair's non-rejection rate").text("set", names).matrix(names, rates.t()),
            );
        }
        self.activity.scored.iter().for_each(|scored| outcome.table(scored.table("scores")));
    }

    fn edges(&self) -> Table {
        let column = |value: fn(&Link) -> f64| self.links.iter().map(value);
        let names = || self.links.iter().map(|link| link.ends.map(|set| &self.activity.names[set]));
        Table::new("edges", "Each edge of the graph")
            .text("set", names().map(|[a, b]| a.min(b)))
            .text("other", names().map(|[a, b]| a.max(b)))
            .numbers(
                "rate",
                self.links.iter().map(|link| self.search.as_ref().map_or(f64::NAN, |search| search.rates[link.ends])),
            )
            .numbers("correlation", column(|link| link.correlation))
            .numbers("partial", column(|link| link.partial))
            .numbers("statistic", column(|link| link.statistic))
            .numbers("p", column(|link| link.p))
            .numbers("p_adjusted", column(|link| link.p_adjusted))
            .counts("kept", self.kept.iter().map(|&kept| kept.into()))
            .select(&rank::order(&column(|link| -link.statistic).collect::<Vec<_>>()))
    }

    fn nodes(&self) -> Table {
        let (names, structure) = (&self.activity.names, &self.structure);
        let mut components = vec![f64::NAN; names.len()];
        for (number, sets) in (1..).zip(&structure.components) {
            sets.iter().for_each(|&set| components[set] = f64::from(number));
        }
        Table::new("nodes", "Each set's place in the network")
            .text("set", names)
            .counts("boundary", degrees(names.len(), self.links.iter().map(|link| link.ends)))
            .counts("degree", structure.degrees.iter().copied())
            .numbers("component", components)
            .counts("hub", (0..names.len()).map(|set| structure.hubs.contains(&set).into()))
            .counts("in_hub_network", structure.in_hub_network.iter().map(|&within| within.into()))
    }

    fn paths(&self) -> Table {
        let (names, paths) = (&self.activity.names, &self.structure.paths);
        Table::new("paths", "The shortest paths between hubs")
            .text("set", paths.iter().map(|path| &names[path.ends[0]]))
            .text("other", paths.iter().map(|path| &names[path.ends[1]]))
            .counts("length", paths.iter().map(|path| path.length))
            .text(
                "sets",
                paths.iter().map(|path| path.sets.iter().map(|entry| &*names[entry.0]).collect::<Vec<_>>().join(",")),
            )
    }

    fn counts(&self) -> Table {
        let searched = |value: fn(&Search) -> f64| self.search.as_ref().map_or(f64::NAN, value);
        let rows = [
            ("sets", self.activity.values.nrows() as f64),
            ("samples", self.activity.values.ncols() as f64),
            ("pairs", searched(|search| (search.rates.iter().filter(|rate| !rate.is_nan()).count() / 2) as f64)),
            ("boundary_limit", self.bounds.boundary as f64),
            ("cutoff", searched(|search| search.cutoff)),
            ("edges", self.links.len() as f64),
            ("kept", self.kept_links().count() as f64),
            ("kept_by_chance", searched(|search| search.kept_by_chance)),
            ("components", self.structure.components.len() as f64),
        ];
        Table::new("summary", "The network in numbers")
            .text("name", rows.map(|row| row.0))
            .numbers("value", rows.map(|row| row.1))
    }

    /// Adds the methods paragraph.
    pub fn describe(&self, options: &Network, outcome: &mut Outcome) {
        self.activity.scored.iter().for_each(|scored| outcome.methods(&scored.methods.0, &[scored.methods.1]));
        if let Some(search) = &self.search {
            let masked =
                self.activity.members.as_ref().map(|_| format!(" and an overlap of at most {}", options.max_overlap));
            let sentences = format!(
                "Following {GSVA}, each pair's non-rejection rate ({CASTELO}) was estimated from {} at level {} in each \
                 of {} (q = {}). Pairs with a rate of at most {}{} formed the graph.",
                count(options.draws, "test"),
                options.alpha,
                count(search.orders.len(), "group"),
                listed(search.orders.iter().map(usize::to_string)),
                rounded(search.cutoff),
                masked.unwrap_or_default(),
            );
            outcome.methods(sentences, &[GSVA, CASTELO]);
        }
        let sentences = format!(
            "A Gaussian graphical model with {} was fitted to {}{} by maximum likelihood. Edges were kept if the p of \
             their partial correlation ({ROVERATO}) was below {} after adjustment ({FDR}) and their absolute \
             correlation was above {}.{}",
            count(self.links.len(), "edge"),
            count(self.activity.values.ncols(), "sample"),
            if options.center_groups && self.activity.groups.len() > 1 { ", centred by group," } else { "" },
            options.fdr,
            options.min_correlation,
            self.chance(),
        );
        outcome.methods(sentences, &[ROVERATO, FDR]);
    }
}

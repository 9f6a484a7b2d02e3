//! The figures of `gsea` that show several sets.

use std::rc::Rc;

use ndarray::Array2;
use rustc_hash::FxHashMap;
use setwise_report::{
    Scope,
    figure::{Axis, Chart, Charts, ColourScale, Colours, Figure, Heatmap, Layer, Names, Paint},
    words::{count, rounded},
};
use setwise_stats::{enrichment::weights, walk::path};

use crate::{
    models::{
        differential::figures::p_histogram,
        enrichment::{Enriched, Row},
    },
    plots::{
        enrichment_map::enrichment_map,
        walk::{rank_axis, sum_line},
    },
    run::{outcome::Outcome, picker::Picker},
};

/// The most sets that a figure names.
const MAX_SETS: usize = 100;

struct View {
    enriched: Enriched,
    /// The sets from the clearest.
    order: Vec<usize>,
    alpha: f64,
}

pub(super) fn add(outcome: &mut Outcome, enriched: Enriched, order: Vec<usize>, alpha: f64) {
    let view = &Rc::new(View { enriched, order, alpha });
    outcome.figure(("top_sets", "Top sets", Scope::Overview), view, |view, picker| view.top_sets(picker));
    outcome.figure(("set_ticks", "Top sets in the ranking", Scope::Overview), view, |view, picker| view.ticks(picker));
    outcome.figure(("running_sums", "Several sets in one plot", Scope::Overview), view, |view, picker| {
        view.several(picker)
    });
    outcome.figure(("leading_edges", "Shared leading edges", Scope::Overview), view, |view, picker| view.edges(picker));
    outcome.figure(("enrichment_map", "Enrichment map", Scope::Overview), view, |view, picker| view.map(picker));
    outcome.figure(("p_histogram", "Histogram of p", Scope::Overview), view, |view, _| {
        p_histogram(&view.enriched.runs[0].p_values())
    });
    outcome.figure(("enrichment", "Enrichment plot", Scope::Set), view, |view, picker| {
        view.enriched.enrichment_plot(view.pick(picker))
    });
    outcome.figure(("null", "Null distribution", Scope::Set), view, |view, picker| {
        view.enriched.null_histogram(view.pick(picker))
    });
    if view.enriched.ranked.experiment().is_some() {
        outcome.figure(("leading_edge", "Leading edge by sample", Scope::Set), view, |view, picker| {
            view.enriched.leading_edge_heatmap(view.pick(picker), picker)
        });
    }
    outcome.figure(("gene_sets", "Sets that contain a gene", Scope::Gene), view, |view, picker| view.holders(picker));
}

impl View {
    fn row(&self, set: usize) -> &Row {
        &self.enriched.runs[0].rows[set]
    }

    fn names(&self, sets: &[usize]) -> Names {
        Names::sets(sets.iter().map(|&set| &self.enriched.sets.names[set]))
    }

    fn pick(&self, picker: &mut Picker) -> usize {
        picker.set(&self.enriched.sets.names, self.order[0])
    }

    fn by_nes(&self, mut sets: Vec<usize>) -> Vec<usize> {
        sets.retain(|&set| !self.row(set).nes.is_nan());
        sets.sort_by(|&a, &b| self.row(b).nes.total_cmp(&self.row(a).nes));
        sets
    }

    /// The clearest few on each side, by decreasing nes.
    fn both_ends(&self, picker: &mut Picker) -> Vec<usize> {
        let each = picker.count("sets", "Sets on each side", self.order.len().min(MAX_SETS / 2), 10);
        let end = |sign: f64| self.order.iter().copied().filter(move |&set| sign * self.row(set).nes > 0.0).take(each);
        self.by_nes(end(1.0).chain(end(-1.0)).collect())
    }

    fn nes_chart(&self, sets: &[usize]) -> Chart {
        let across = Axis::linear("Normalised enrichment score (NES)").including(0.0);
        Chart::new(across, self.names(sets)).layer(Layer::vertical(0.0))
    }

    fn top_sets(&self, picker: &mut Picker) -> Figure {
        const TITLE: &str = "The clearest sets";
        let (enriched, sets) = (&self.enriched, self.both_ends(picker));
        if sets.is_empty() {
            return Figure::empty(TITLE, "No set has a normalised enrichment score other than 0.");
        }
        let nes = sets.iter().map(|&set| self.row(set).nes);
        let layer = if picker.choice("style", "Draw as", &["bars", "dots"], 0) == 0 {
            let passing =
                |sign: f64| format!("{}, {} ≤ {}", enriched.ranked.way(sign), enriched.fdr_name(), self.alpha);
            let levels =
                [(passing(1.0), Paint::UP), (passing(-1.0), Paint::DOWN), ("not significant".into(), Paint::MUTED)];
            let level =
                |&set: &usize| if enriched.fdr(set) <= self.alpha { usize::from(self.row(set).nes < 0.0) } else { 2 };
            Layer::bars(nes).colours(Colours::levels("", levels, sets.iter().map(level)))
        } else {
            let least = 1.0 / enriched.plan.draws as f64;
            let rates = sets.iter().map(|&set| enriched.fdr(set)).map(|rate| if rate == 0.0 { least } else { rate });
            Layer::points(nes, (0..sets.len()).map(|row| row as f64))
                .sizes("Genes", sets.iter().map(|&set| enriched.sets.members.get(set).len() as f64))
                .colours(Colours::scaled(rates, ColourScale::p_values(enriched.fdr_name())))
        };
        let layer = layer.details(sets.iter().map(|&set| enriched.small_print(set)));
        let caption = format!(
            "The sets with the smallest p on each side. A set with a positive score is {}.",
            enriched.ranked.direction(1.0)
        );
        Figure::new(TITLE, caption, self.nes_chart(&sets).layer(layer))
    }

    fn rank_axis(&self) -> Axis {
        rank_axis(self.enriched.ranked.genes.len())
    }

    fn ticks_of(&self, row: usize, set: usize) -> Layer {
        let ranks = self.enriched.sets.members.get(set);
        let genes = Names::genes(ranks.iter().map(|&rank| self.enriched.ranked.gene(rank)));
        Layer::ticks_in_row(row, ranks.iter().map(|&rank| f64::from(rank + 1))).names(genes)
    }

    fn ticks(&self, picker: &mut Picker) -> Figure {
        const TITLE: &str = "The clearest sets in the ranking";
        let sets = self.both_ends(picker);
        if sets.is_empty() {
            return Figure::empty(TITLE, "No set has a normalised enrichment score other than 0.");
        }
        let rows =
            sets.iter().enumerate().map(|(row, &set)| self.ticks_of(row, set).colours(Paint::sign(self.row(set).nes)));
        let column = |title: &str, text: &dyn Fn(usize) -> String| {
            let texts = sets.iter().enumerate().map(|(row, &set)| (0.0, row as f64, text(set)));
            Chart::new(Axis::hidden().range(-1.0, 1.0), self.names(&sets)).title(title).layer(Layer::text(texts))
        };
        let panels = [
            Chart::new(self.rank_axis(), self.names(&sets)).layers(rows).weight(3.6),
            column("NES", &|set| format!("{:.2}", self.row(set).nes)).weight(0.7),
            column("p", &|set| self.row(set).p_text()),
            column("FDR", &|set| self.enriched.fdr_text(set)),
        ];
        let caption = format!("Each tick is a member of the set. FDR is the {}.", self.enriched.fdr_name());
        Figure::new(TITLE, caption, Charts::row(panels))
    }

    fn several(&self, picker: &mut Picker) -> Figure {
        const TITLE: &str = "Running sums";
        let Enriched { ranked, sets, runs, .. } = &self.enriched;
        let mut chosen = picker.choices("compared", "Sets", &sets.names, &self.order[..self.order.len().min(4)]);
        chosen.truncate(10);
        if chosen.is_empty() {
            return Figure::empty(TITLE, "Choose up to ten sets to draw.");
        }
        let weights = weights(&ranked.scores, runs[0].weight);
        let line = |(number, &set): (usize, &usize)| {
            sum_line(&path(sets.members.get(set), &weights)).colours(Paint::group(number)).names(self.names(&[set]))
        };
        let ticks = chosen.iter().enumerate().map(|(row, &set)| self.ticks_of(row, set).colours(Paint::group(row)));
        let panels = [
            Chart::new(self.rank_axis(), "Running sum")
                .layer(Layer::horizontal(0.0))
                .layers(chosen.iter().enumerate().map(line)),
            Chart::new(self.rank_axis(), self.names(&chosen)).layers(ticks).weight(0.1 * chosen.len() as f64),
        ];
        Figure::new(TITLE, "Each set's running sum, above its members in the same colour.", Charts::stack(panels))
    }

    fn edges(&self, picker: &mut Picker) -> Figure {
        const TITLE: &str = "Leading edges";
        let sets =
            self.by_nes(self.order[..picker.count("sets", "Sets shown", self.order.len().min(MAX_SETS), 15)].to_vec());
        let mut holders: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
        for (row, &set) in sets.iter().enumerate() {
            self.enriched.leading_edge(0, set).into_iter().for_each(|rank| holders.entry(rank).or_default().push(row));
        }
        if holders.is_empty() {
            return Figure::empty(TITLE, "None of these sets has a leading edge.");
        }
        let (scores, mut genes) = (&self.enriched.ranked.scores, holders.into_iter().collect::<Vec<_>>());
        let key = |(rank, rows): &(u32, Vec<usize>)| (rows.len(), scores[*rank as usize].abs(), *rank);
        genes.sort_by(|a, b| key(b).partial_cmp(&key(a)).expect("scores are finite"));
        let all = genes.len();
        genes.truncate(picker.count("genes", "Genes shown", all, 40));
        genes.sort_by(|a, b| (&a.1, a.0).cmp(&(&b.1, b.0)));
        let values = Array2::from_shape_fn((sets.len(), genes.len()), |(row, gene)| {
            if genes[gene].1.contains(&row) { scores[genes[gene].0 as usize] } else { 0.0 }
        });
        let names = Names::genes(genes.iter().map(|gene| self.enriched.ranked.gene(gene.0)));
        let caption = format!(
            "A cell is coloured if the gene is in the set's leading edge. Of {}, the {} in most of these are shown; sets \
             that share columns are one finding.",
            count(all, "such gene"),
            genes.len()
        );
        Figure::new(
            TITLE,
            caption,
            Heatmap::new(values.view(), self.names(&sets), names, ColourScale::diverging("Gene's score")),
        )
    }

    fn map(&self, picker: &mut Picker) -> Figure {
        let called: Vec<usize> =
            self.order.iter().copied().filter(|&set| self.enriched.fdr(set) <= self.alpha).collect();
        let which = format!("the sets with {} ≤ {}", self.enriched.fdr_name(), self.alpha);
        let colours = |shown: &[usize]| {
            Colours::scaled(shown.iter().map(|&set| self.row(set).nes), ColourScale::diverging("NES"))
        };
        enrichment_map(&self.enriched.sets, &called, &which, colours, picker)
    }

    fn holders(&self, picker: &mut Picker) -> Figure {
        let Enriched { ranked, sets, .. } = &self.enriched;
        let usual = self.enriched.leading_edge(0, self.order[0]).first().copied().unwrap_or(0);
        let rank = picker.gene(&ranked.genes, usual as usize) as u32;
        let title = format!("Sets that hold {}", ranked.gene(rank));
        let holds = |set: &usize| sets.members.get(*set).binary_search(&rank).is_ok();
        let holders: Vec<usize> = self.order.iter().copied().filter(holds).collect();
        if holders.is_empty() {
            return Figure::empty(title, "No tested set contains this gene.");
        }
        let shown =
            self.by_nes(holders[..picker.count("sets", "Sets shown", holders.len().min(MAX_SETS), 20)].to_vec());
        let leads = |&set: &usize| usize::from(!self.enriched.leading_edge(0, set).contains(&rank));
        let levels = [("in the leading edge", Paint::ACCENT), ("a member only", Paint::MUTED)];
        let bars = Layer::bars(shown.iter().map(|&set| self.row(set).nes))
            .colours(Colours::levels("", levels, shown.iter().map(leads)))
            .details(shown.iter().map(|&set| self.enriched.small_print(set)));
        let note = format!("Rank {}, score {}", rank + 1, rounded(ranked.scores[rank as usize]));
        let caption =
            format!("The gene is in {}; those with the smallest p are shown.", count(holders.len(), "tested set"));
        Figure::new(title, caption, self.nes_chart(&shown).layer(bars).note(note))
    }
}

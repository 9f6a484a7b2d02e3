//! The report of `camera` and of `fry`: the finding, the table and the figures.

use std::rc::Rc;

use setwise_report::{
    Scope, Table,
    figure::{Axis, Chart, Charts, ColourScale, Colours, Figure, Layer, Names, Paint},
    words::{count, grouped, none_of, rounded},
};
use setwise_stats::{adjust::benjamini_hochberg, rank::Sorter};

use super::GeneEffects;
use crate::{
    models::differential::{USUAL_FDR, figures::p_histogram, signed_finding},
    plots::{
        enrichment_map::enrichment_map,
        walk::{RankedHalf, score_panel, ticks_of_halves},
    },
    run::{
        calls::Calls,
        citations::{Citation, FDR},
        outcome::Outcome,
        picker::Picker,
    },
    study::{design::Contrast, sets::Sets},
};

/// Half the width of the window of local enrichment, as a share of all genes.
const REACH: f64 = 0.225;

/// A signed statistic and a p-value for each set.
pub(crate) struct SetTests {
    pub statistic: Vec<f64>,
    pub p: Vec<f64>,
}

struct View {
    sets: Sets,
    tests: SetTests,
    adjusted: Vec<f64>,
    /// The sets by p.
    order: Vec<usize>,
    genes: Vec<String>,
    gene_statistics: Vec<f64>,
    contrast: Contrast,
}

impl GeneEffects {
    /// The whole outcome. `columns` is given the table up to `statistic` and a function that adds `p` and `p_adjusted`.
    /// `test` says what was tested, as the end of a sentence that cites `citation`.
    pub fn outcome(
        self,
        sets: Sets,
        tests: SetTests,
        (test, citation): (&str, Citation),
        columns: impl FnOnce(Table, &dyn Fn(Table) -> Table) -> Table,
    ) -> Outcome {
        let adjusted = benjamini_hochberg(&tests.p);
        let order = sets.by_significance(&tests.p, &tests.statistic);
        let contrast = self.design.contrast.clone().unwrap_or_default();
        let table = Table::new("sets", &format!("Test of each set: {}", contrast.label()))
            .text("set", &sets.names)
            .counts("size", sets.sizes())
            .text("direction", tests.statistic.iter().map(|&statistic| if statistic < 0.0 { "down" } else { "up" }))
            .numbers("statistic", tests.statistic.clone());
        let table =
            columns(table, &|table| table.numbers("p", tests.p.clone()).numbers("p_adjusted", adjusted.clone()));
        let view = &Rc::new(View {
            sets,
            tests,
            adjusted,
            order,
            genes: self.genes,
            gene_statistics: self.statistics,
            contrast,
        });

        let mut outcome = Outcome::new(view.summary());
        outcome.calls = Some(Calls {
            noun: "set",
            names: view.sets.names.clone(),
            effects: Some(("Statistic".into(), view.tests.statistic.clone())),
            p: view.tests.p.clone(),
            p_adjusted: view.adjusted.clone(),
            is_called: view.adjusted.iter().map(|&p| p <= USUAL_FDR).collect(),
        });
        outcome.table(table.select(&view.order));
        self.model.describe(&mut outcome, &self.design);
        let sets = count(view.sets.len(), "gene set");
        outcome.methods(
            format!("Each of {sets} was then tested {test}; p-values were adjusted ({FDR})."),
            &[citation, FDR],
        );
        outcome.figure(("top_sets", "Top sets", Scope::Overview), view, |view, picker| view.top_sets(picker));
        outcome.figure(("enrichment_map", "Enrichment map", Scope::Overview), view, |view, picker| view.map(picker));
        outcome.figure(("p_histogram", "Histogram of p", Scope::Overview), view, |view, _| p_histogram(&view.tests.p));
        outcome.figure(("barcode", "Barcode plot", Scope::Set), view, |view, picker| view.barcode(picker));
        outcome
    }
}

impl View {
    fn called(&self) -> Vec<usize> {
        self.order.iter().copied().filter(|&set| self.adjusted[set] <= USUAL_FDR).collect()
    }

    fn small_print(&self, set: usize) -> String {
        let [statistic, p, adjusted] =
            [&self.tests.statistic, &self.tests.p, &self.adjusted].map(|all| rounded(all[set]));
        format!("T {statistic}, p {p}, adjusted p {adjusted}")
    }

    fn summary(&self) -> String {
        let found: Vec<_> =
            self.called().iter().map(|&set| (&*self.sets.names[set], self.tests.statistic[set])).collect();
        let rate = format!("at a false discovery rate of {}%", 100.0 * USUAL_FDR);
        let tested = count(self.sets.len(), "set");
        signed_finding(&tested, &found, |sign| self.contrast.words(sign), &rate)
            .unwrap_or_else(|| format!("{} differs ({}) {rate}.", none_of(&tested), self.contrast.label()))
    }

    fn top_sets(&self, picker: &mut Picker) -> Figure {
        let statistic = &self.tests.statistic;
        let mut shown = self.order[..picker.count("sets", "Sets shown", self.order.len().min(100), 20)].to_vec();
        shown.sort_by(|&a, &b| statistic[b].total_cmp(&statistic[a]));
        let passing = |way: &str| format!("{way}, adjusted p ≤ {USUAL_FDR}");
        let levels =
            [(passing("higher"), Paint::UP), (passing("lower"), Paint::DOWN), ("not significant".into(), Paint::MUTED)];
        let level = |&set: &usize| if self.adjusted[set] <= USUAL_FDR { usize::from(statistic[set] < 0.0) } else { 2 };
        let bars = Layer::bars(shown.iter().map(|&set| statistic[set]))
            .colours(Colours::levels("", levels, shown.iter().map(level)))
            .details(shown.iter().map(|&set| self.small_print(set)));
        let across = Axis::linear(format!("Statistic, {}", self.contrast.label())).including(0.0);
        let chart = Chart::new(across, Names::sets(shown.iter().map(|&set| &self.sets.names[set])));
        let caption =
            format!("The sets with the smallest p. One with a positive statistic is {}.", self.contrast.direction(1.0));
        Figure::new("The clearest sets", caption, chart.layer(Layer::vertical(0.0)).layer(bars))
    }

    fn map(&self, picker: &mut Picker) -> Figure {
        let colours = |shown: &[usize]| {
            Colours::scaled(shown.iter().map(|&set| self.tests.statistic[set]), ColourScale::diverging("Statistic"))
        };
        enrichment_map(&self.sets, &self.called(), &format!("the sets with adjusted p ≤ {USUAL_FDR}"), colours, picker)
    }

    fn barcode(&self, picker: &mut Picker) -> Figure {
        let set = picker.set(&self.sets.names, self.order[0]);
        let order = Sorter::default().descending(&self.gene_statistics).to_vec();
        let genes = order.len() as f64;
        let along = || (0..=200).map(|step| f64::from(step) / 200.0);
        let halves = RankedHalf::all(&order, &self.sets.members, set);
        let curve = |half: &RankedHalf| {
            let shares: Vec<f64> = half.ranks.iter().map(|&rank| (f64::from(rank) + 0.5) / genes).collect();
            half.style(Layer::line(along().map(|at| at * genes), along().map(|at| local_enrichment(&shares, at))))
        };
        let curve = Chart::new(Axis::hidden(), Axis::linear("Local enrichment").including(0.0))
            .layer(Layer::horizontal(1.0).dashed())
            .layers(halves.iter().map(curve))
            .note(self.small_print(set));
        let sorted: Vec<f64> = order.iter().map(|&gene| self.gene_statistics[gene as usize]).collect();
        let panels = [
            curve.weight(4.0),
            ticks_of_halves(&order, &halves, &self.genes).weight(1.5),
            score_panel(&sorted, "Moderated t"),
        ];
        let caption = format!(
            "Genes are ordered by moderated t, with those {} on the left. Bars mark the set's {} members, and the curve is \
             their density relative to an even spread.",
            self.contrast.direction(1.0),
            grouped(self.sets.members.get(set).len())
        );
        Figure::new(&self.sets.names[set], caption, Charts::stack(panels))
    }
}

/// The density at `at` of `members`, which lie between 0 and 1: a tricube kernel, cut off at the two ends.
fn local_enrichment(members: &[f64], at: f64) -> f64 {
    let kernel = |rank: f64| (1.0 - ((rank - at).abs() / REACH).min(1.0).powi(3)).powi(3);
    let even = (0..500).map(|step| kernel((f64::from(step) + 0.5) / 500.0)).sum::<f64>() / 500.0;
    members.iter().map(|&rank| kernel(rank)).sum::<f64>() / members.len() as f64 / even
}

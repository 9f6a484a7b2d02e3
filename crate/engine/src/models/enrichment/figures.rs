//! The figures of one enriched set, which several methods draw.

use setwise_report::{
    figure::{Axis, Chart, Charts, ColourScale, Figure, Heatmap, Layer, Names, Paint, Side},
    words::{count, rounded},
};
use setwise_stats::{describe::standardized, enrichment::weights, rank, walk::path};

use super::{Enriched, Permute, Row};
use crate::{
    plots::{
        samples::{Groups, pick_bars},
        walk::{score_panel, sum_panel, tick_panel},
    },
    run::picker::Picker,
    study::cohort::sheet_column,
};

/// The most genes in a heatmap of a leading edge, unless more are asked for.
const USUAL_GENES: usize = 50;

impl Row {
    /// Its p for a person: `< 1e-50` if that is only a bound.
    pub fn p_text(&self) -> String {
        format!("{}{}", if self.log2_error.is_nan() && self.p > 0.0 { "< " } else { "" }, rounded(self.p))
    }
}

impl Enriched {
    /// The name of the false discovery rate that leads: GSEA's own if p-values stop at one in the number of draws.
    pub fn fdr_name(&self) -> &'static str {
        if self.plan.permute == Permute::Samples { "FDR q" } else { "adjusted p" }
    }

    /// That rate for one set in the first run.
    pub fn fdr(&self, set: usize) -> f64 {
        let row = &self.runs[0].rows[set];
        if self.plan.permute == Permute::Samples { row.fdr_q } else { row.p_adjusted }
    }

    /// That rate for a person. A q of 0 is below one in the number of draws.
    pub fn fdr_text(&self, set: usize) -> String {
        match self.fdr(set) {
            0.0 => format!("< {}", rounded(1.0 / self.plan.draws as f64)),
            rate => rounded(rate),
        }
    }

    /// A set's numbers in the first run, as a line of small print.
    pub fn small_print(&self, set: usize) -> String {
        let row = &self.runs[0].rows[set];
        format!("NES {}, p {}, {} {}", rounded(row.nes), row.p_text(), self.fdr_name(), self.fdr_text(set))
    }

    /// The running sum of a set in the first run, a tick for each member, and the scores beneath.
    pub fn enrichment_plot(&self, set: usize) -> Figure {
        self.enrichment_plot_with(set, self.small_print(set))
    }

    /// The same with other small print.
    pub fn enrichment_plot_with(&self, set: usize, small_print: String) -> Figure {
        let (ranked, positions, run) = (&self.ranked, self.sets.members.get(set), &self.runs[0]);
        let line = sum_panel(&path(positions, &weights(&ranked.scores, run.weight)));
        let ticks = tick_panel(&(0..ranked.genes.len() as u32).collect::<Vec<_>>(), positions, &ranked.genes);
        let peak = run.rows[set].peak;
        let (x, y) = (peak.rank(positions).map_or(f64::NAN, f64::from), peak.score);
        let drop = Layer::segments([((x, 0.0), (x, y))]).colours(Paint::sign(y)).dashed();
        let mark = Layer::points([x], [y]).colours(Paint::sign(y)).labels([(0, format!("ES {}", rounded(y)))]);
        let caption = format!(
            "Going down the ranking, the sum rises at each of the set's {} (ticks) and falls at the others. A peak above 0 \
             means that the set is {}. The leading edge is the {} between the peak and its end of the ranking.",
            count(positions.len(), "gene"),
            ranked.direction(1.0),
            count(peak.leading_edge(positions).len(), "gene"),
        );
        let line = line.layer(drop).layer(mark).note(small_print);
        Figure::new(
            &self.sets.names[set],
            caption,
            Charts::stack([line, ticks, score_panel(&ranked.scores, &ranked.label)]),
        )
    }

    /// A set's null scores in the first run, with its own marked.
    pub fn null_histogram(&self, set: usize) -> Figure {
        let (counts, score) = (self.runs[0].histogram(set), self.runs[0].rows[set].peak.score);
        let first = counts.iter().position(|&count| count > 0).unwrap_or(0);
        let end = counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1);
        let edges = (first..=end).map(|edge| 2.0 * edge as f64 / counts.len() as f64 - 1.0);
        let bars = Layer::histogram(edges, counts[first..end].iter().map(|&count| count.into())).colours(Paint::MUTED);
        let mark = Layer::vertical(score).colours(Paint::sign(score)).weight(2.0).labels([(0, "observed")]);
        let chart = Chart::new(Axis::linear("Enrichment score").including(1.1 * score), Axis::counts("Null draws"));
        let caption = format!("The set's enrichment score (line) against those from {}.", self.plan.describe_draws());
        Figure::new(&self.sets.names[set], caption, chart.layer(bars).layer(mark).note(self.small_print(set)))
    }

    /// A set's leading edge in the first run, by sample.
    pub fn leading_edge_heatmap(&self, set: usize, picker: &mut Picker) -> Figure {
        let (title, edge) = (&self.sets.names[set], self.leading_edge(0, set));
        let Some(experiment) = self.ranked.experiment().filter(|_| !edge.is_empty()) else {
            return Figure::empty(title, "The set has no leading edge.");
        };
        let shown = &edge[..picker.count("genes", "Genes shown", edge.len(), USUAL_GENES)];
        let (cohort, design) = (experiment.log_values(), &experiment.design);
        // A model of counts gives only the fitted samples.
        let is_whole = cohort.sheet.samples.len() == experiment.cohort.sheet.samples.len();
        let samples: Vec<usize> = if is_whole { design.samples.clone() } else { (0..design.samples.len()).collect() };
        let rows: Vec<usize> = shown.iter().map(|&position| self.ranked.rows[position as usize]).collect();
        let values = standardized(cohort.expression.block(&rows, &samples).view());
        let has_groups = design.contrast.as_ref().is_some_and(|contrast| contrast.levels.is_some());
        let variable =
            design.contrast.as_ref().and_then(|contrast| sheet_column(&cohort.sheet, &contrast.variable).ok());
        let mut positions = design.variable().to_vec();
        if let Some(variable) = variable.filter(|_| has_groups) {
            let groups = Groups::pick(&cohort, variable, picker).of_sample;
            positions = samples.iter().map(|&sample| groups[sample].map_or(f64::NAN, |group| group as f64)).collect();
        }
        let order = rank::order(&positions);
        let divide = (1..order.len()).find(|&index| has_groups && positions[order[index]] != positions[order[0]]);
        let columns = Side::new(Names::samples(samples.iter().map(|&sample| &cohort.sheet.samples[sample])))
            .bars(pick_bars(&cohort, &samples, picker))
            .order(order)
            .breaks(divide);
        let genes = Names::genes(shown.iter().map(|&position| self.ranked.gene(position)));
        let caption = format!(
            "{} of the leading edge's {}, the most extreme first, each standardised over the fitted samples.",
            shown.len(),
            count(edge.len(), "gene")
        );
        let scale = ColourScale::diverging("Row z-score").range(-3.0, 3.0);
        Figure::new(title, caption, Heatmap::new(values.view(), genes, columns, scale))
    }
}

//! The figures of `compare_groups`.

use std::rc::Rc;

use setwise_report::{
    Scope,
    figure::{Axis, Chart, Charts, Colours, Figure, Layer, Level, Names, Paint, Symbol},
    set_name::readable,
    words::{count, grouped, listed, rounded},
};

use super::{
    Comparison,
    evidence::{Evidence, Test},
    hinges,
};
use crate::{
    models::{
        differential::{
            Tested,
            figures::{gene_by_group, volcano},
        },
        scores::split,
        verdict::Verdict,
    },
    plots::{heatmap::Clustered, profiles::by_design},
    run::{outcome::Outcome, picker::Picker},
    study::cohort::Cohort,
};

/// The most sets in the evidence grid and the plot of effects.
const MAX_SETS: usize = 200;
const USUAL_SETS: usize = 20;
/// Sets with no verdict are shown only to make up this many.
const FEW_SETS: usize = 8;
/// The most themes that get a colour.
const MAX_THEMES: usize = 6;

/// Each test's heading.
const TESTS: [&str; 3] = ["Other samples", "Other genes", "camera"];
const SCORE: &str = "Score (log2, relative to all genes)";

pub(super) fn add(outcome: &mut Outcome, comparison: Comparison, genes: Tested, cohort: Cohort) {
    let view = &Rc::new(comparison);
    let is_joint = view.design.is_joint();
    if !is_joint {
        outcome.figure(("effects", "Effects by theme", Scope::Overview), view, |view, picker| view.effects(picker));
    }
    outcome.figure(("evidence", "Evidence", Scope::Overview), view, |view, picker| view.grid(picker));
    outcome.figure(("heatmap", "Heatmap", Scope::Overview), view, |view, picker| {
        Clustered::pick_sets(&view.scored.expression, &view.tested.called(), picker).figure(
            &view.scored,
            "Set scores",
            picker,
        )
    });
    let genes = &Rc::new((genes, cohort));
    if !is_joint {
        outcome
            .figure(("volcano", "Volcano of genes", Scope::Overview), genes, |genes, picker| volcano(&genes.0, picker));
    }
    outcome.figure(("set_by_group", "Scores by group", Scope::Set), view, |view, picker| view.scores_by_group(picker));
    outcome.figure(("enrichment", "Enrichment plot", Scope::Set), view, |view, picker| {
        let set = view.pick(picker);
        let mut figure = view.enriched.enrichment_plot_with(set, view.small_print(set));
        if view.sets.members.is_signed(set) {
            let half = super::larger_half(&view.sets, set).name();
            figure.caption += &format!(" The set is signed, and only its {half} genes are shown.");
        }
        figure
    });
    outcome.figure(("leading_edge", "Leading edge by sample", Scope::Set), view, |view, picker| {
        view.enriched.leading_edge_heatmap(view.pick(picker), picker)
    });
    outcome.figure(("gene_by_group", "Expression by group", Scope::Gene), genes, |genes, picker| {
        gene_by_group(&genes.0, &genes.1, picker)
    });
}

impl Comparison {
    /// Every set: the supported, then the suggestive, then the rest, each by p.
    fn by_verdict(&self) -> Vec<usize> {
        [Verdict::Supported, Verdict::Suggestive, Verdict::None].map(|verdict| self.with_verdict(verdict)).concat()
    }

    fn leading(&self, picker: &mut Picker) -> Vec<usize> {
        let mut sets = self.by_verdict();
        let usual = (sets.len() - self.with_verdict(Verdict::None).len()).clamp(FEW_SETS, USUAL_SETS);
        sets.truncate(picker.count("sets", "Sets shown", sets.len().min(MAX_SETS), usual));
        sets
    }

    fn pick(&self, picker: &mut Picker) -> usize {
        picker.set(&self.tested.names, self.by_verdict()[0])
    }

    fn names(&self, sets: &[usize]) -> Names {
        Names::sets(sets.iter().map(|&set| &self.tested.names[set]))
    }

    /// The verdict on a set with what qualifies it, and its colour.
    fn reading(&self, evidence: &Evidence) -> (String, Paint) {
        match (evidence.verdict, evidence.hinges.as_deref().unwrap_or_default()) {
            (Verdict::Supported, []) => ("supported".into(), Paint::INK),
            (Verdict::Supported, [only]) if only.chars().count() <= 9 => (format!("depends on {only}"), Paint::ACCENT),
            (Verdict::Supported, all) => {
                (format!("depends on {}", count(all.len(), hinges::unit(&self.design))), Paint::ACCENT)
            }
            (verdict, _) => (verdict.name().into(), Paint::INK.pale(0.65)),
        }
    }

    fn grid(&self, picker: &mut Picker) -> Figure {
        let sets = self.leading(picker);
        let evidence = || sets.iter().map(|&set| &self.evidence[set]);
        let changes =
            (1..sets.len()).filter(|&row| self.evidence[sets[row]].verdict != self.evidence[sets[row - 1]].verdict);
        let rules = || changes.clone().map(|row| Layer::horizontal(row as f64 - 0.5).dotted());

        let tests = |own: &Evidence| [own.samples, own.genes, own.camera];
        let made = if evidence().all(|own| own.camera.p.is_nan()) { &TESTS[..2] } else { &TESTS[..] };
        let of_row =
            |(row, own)| (0..).zip(tests(own)).map(move |(column, test)| (f64::from(column), f64::from(row), test));
        let cells: Vec<(f64, f64, Test)> =
            (0..).zip(evidence()).flat_map(of_row).filter(|cell| !cell.2.p.is_nan()).collect();
        let levels: [Level; 3] = [
            (self.tested.contrast.direction(1.0), Paint::UP).into(),
            (self.tested.contrast.direction(-1.0), Paint::DOWN).into(),
            ("not significant", Paint::MUTED, Symbol::Ring).into(),
        ];
        let neither = levels[2].clone();
        let levels =
            if self.design.is_joint() { vec![("significant", Paint::ACCENT).into(), neither] } else { levels.to_vec() };
        let last = levels.len() - 1;
        let level = |test: Test| {
            if test.p_adjusted <= self.alpha() { usize::from(test.statistic < 0.0 && last > 1) } else { last }
        };
        let dots = Layer::points(cells.iter().map(|cell| cell.0), cells.iter().map(|cell| cell.1))
            .colours(Colours::levels("", levels, cells.iter().map(|cell| level(cell.2))))
            .details(cells.iter().map(|cell| format!("adjusted p {}", rounded(cell.2.p_adjusted))))
            .weight(1.5);
        let tests = Chart::new(Names::plain(made), self.names(&sets));

        let (readings, paints): (Vec<String>, Vec<Paint>) = evidence().map(|own| self.reading(own)).unzip();
        let readings = Layer::text((0..).zip(readings).map(|(row, text)| (0.0, f64::from(row), text)));
        let verdicts = Chart::new(Axis::hidden().range(-1.0, 1.0), self.names(&sets)).title("Verdict");
        let panels = [
            tests.title("Tests").layers(rules()).layer(dots).weight(2.0),
            verdicts.layers(rules()).layer(readings.colours(Colours::each(paints))),
        ];
        let caption = format!(
            "A filled dot is a test with adjusted p ≤ {}. A set is supported if it passes both the test on samples \
             and the test against other genes{}. {} of {} are supported.",
            self.alpha(),
            if made.len() == TESTS.len() { "; camera does not affect the verdict" } else { "" },
            grouped(self.with_verdict(Verdict::Supported).len()),
            count(self.evidence.len(), "set"),
        );
        Figure::new(format!("The evidence, {}", self.tested.contrast.label()), caption, Charts::row(panels))
    }

    fn effects(&self, picker: &mut Picker) -> Figure {
        let (effects, leading) = (&self.tested.effects, self.leading(picker));
        let theme = |set: usize| self.evidence[set].theme.unwrap_or(set);
        let mut sets = leading.clone();
        sets.sort_by_key(|&set| leading.iter().position(|&other| theme(other) == theme(set)));
        let runs = || sets.chunk_by(|&a, &b| theme(a) == theme(b));
        let themes: Vec<usize> = runs().filter(|run| run.len() > 1).map(|run| theme(run[0])).take(MAX_THEMES).collect();
        let levels =
            themes.iter().enumerate().map(|(number, &best)| (readable(&self.tested.names[best]), Paint::group(number)));
        let levels = levels.chain([(if themes.is_empty() { "" } else { "other" }.into(), Paint::INK)]);
        let level = |&set: &usize| themes.iter().position(|&best| best == theme(set)).unwrap_or(themes.len());
        let colours = Colours::levels("Theme", levels, sets.iter().map(level));

        let intervals = Layer::intervals(sets.iter().map(|&set| effects.interval(set)));
        let points = |supported: bool| {
            let is_shown = |set: usize| (self.evidence[set].verdict == Verdict::Supported) == supported;
            let across = sets.iter().map(|&set| if is_shown(set) { effects.effect[set] } else { f64::NAN });
            Layer::points(across, (0..sets.len()).map(|row| row as f64))
                .colours(colours.clone())
                .symbol(if supported { Symbol::Circle } else { Symbol::Ring })
                .details(sets.iter().map(|&set| self.small_print(set)))
                .weight(1.2)
        };
        let across = Axis::linear(format!("log2 fold change relative to all genes, {}", self.tested.contrast.label()))
            .including(0.0);
        let chart = Chart::new(across, self.names(&sets))
            .layer(Layer::vertical(0.0))
            .layer(intervals.colours(colours.clone()))
            .layers([points(true), points(false)]);
        let shared = " Sets of one theme share much of their leading edges, and so are largely one finding.";
        let caption = format!(
            "Each set's effect with its 95% interval. A filled point is a supported set, and a ring is any other.{}",
            if themes.is_empty() { "" } else { shared }
        );
        Figure::new("Effects by theme", caption, chart)
    }

    fn small_print(&self, set: usize) -> String {
        let [effect, p] = [&self.tested.effects.effect, &self.tested.p_adjusted].map(|all| rounded(all[set]));
        let start = if self.design.is_joint() { "Adjusted".into() } else { format!("Effect {effect}, adjusted") };
        format!("{start} p {p}, verdict {}", self.evidence[set].verdict.name())
    }

    fn scores_by_group(&self, picker: &mut Picker) -> Figure {
        let set = self.pick(picker);
        let (chart, key) = by_design(&self.scored, &self.scored.expression.row(set), SCORE, picker);
        split::pick_offer(&self.scored, set, "mean centred value", picker);
        let chart = chart.note(self.small_print(set));
        let hinges = match self.evidence[set].hinges.as_deref() {
            None | Some([]) => String::new(),
            Some([only]) => format!(" The finding depends on {only}."),
            Some(names) => format!(" The finding depends on each of {}.", listed(names)),
        };
        Figure::new(readable(&self.tested.names[set]), format!("The set's score in each sample. {key}{hinges}"), chart)
    }
}

//! The figures of `survival`.

use std::rc::Rc;

use setwise_data::SheetColumn;
use setwise_report::{
    Scope,
    figure::{Axis, Chart, Charts, Colours, Figure, Layer, Level, Names, Paint, Symbol},
    words::{count, rounded},
};
use setwise_stats::{
    describe::Moments,
    survival::{Estimate, log_rank},
};

use super::Prognosis;
use crate::{
    models::{
        scores::split::{self, Split},
        verdict::Verdict,
    },
    plots::{
        kaplan_meier::{Group, kaplan_meier},
        samples::{Groups, pick_paints},
    },
    run::{outcome::Outcome, picker::Picker},
    study::design::follow_up::offered,
};

const MAX_SETS: usize = 100;
const USUAL_SETS: usize = 15;
const MAX_CURVES: usize = 8;
const BINS: usize = 40;

pub(super) fn add(outcome: &mut Outcome, prognosis: &Rc<Prognosis>) {
    outcome.figure(("kaplan_meier", "Kaplan-Meier curves", Scope::Set), prognosis, |view, picker| {
        view.curves_figure(picker)
    });
    outcome.figure(("forest", "Forest plot", Scope::Overview), prognosis, |view, picker| view.forest(picker));
    if !prognosis.grouping_columns().is_empty() {
        outcome.figure(("curves_by_column", "Curves by a column", Scope::Overview), prognosis, |view, picker| {
            view.curves_by_column(picker)
        });
    }
    outcome
        .figure(("random_sets", "Against random sets", Scope::Set), prognosis, |view, picker| view.among_twins(picker));
}

impl Prognosis {
    /// Every set: the supported, then the generic, then the rest, each by p.
    fn by_verdict(&self) -> Vec<usize> {
        [Verdict::Supported, Verdict::Generic, Verdict::None].map(|verdict| self.with_verdict(verdict)).concat()
    }

    fn pick(&self, picker: &mut Picker) -> usize {
        picker.set(self.names(), self.by_verdict()[0])
    }

    fn forest(&self, picker: &mut Picker) -> Figure {
        const TITLE: &str = "Hazard ratios";
        let estimated = |set: usize| Some((set, self.fits[set].estimate()?)).filter(|own| own.1.se < 10.0);
        let mut rows: Vec<(usize, Estimate)> = self.by_verdict().into_iter().filter_map(estimated).collect();
        if rows.is_empty() {
            return Figure::empty(TITLE, "No set has a finite hazard ratio.");
        }
        rows.truncate(picker.count("sets", "Sets shown", rows.len().min(MAX_SETS), USUAL_SETS));
        rows.sort_by(|a, b| b.1.effect.total_cmp(&a.1.effect));
        let levels: [Level; 3] = [
            ("supported", Paint::ACCENT, Symbol::Square).into(),
            ("no better than random sets", Paint::INK, Symbol::Circle).into(),
            ("not significant", Paint::MUTED, Symbol::Ring).into(),
        ];
        let level = |set: usize| {
            [Verdict::Supported, Verdict::Generic].iter().position(|&own| own == self.verdict(set)).unwrap_or(2)
        };
        let ratios = || rows.iter().map(|row| row.1.hazard_ratio());
        let intervals = Layer::intervals(ratios().map(|[_, lower, upper]| (lower, upper)))
            .colours(Colours::each(rows.iter().map(|row| levels[level(row.0)].paint)));
        let details = |set: usize| {
            let [adjusted, random] = [self.p_adjusted[set], self.p_random(set)].map(rounded);
            format!(
                "{}, adjusted p {adjusted}, p against random sets {random}",
                self.hazard_ratio(set).unwrap_or_default()
            )
        };
        let points = Layer::points(ratios().map(|ratio| ratio[0]), (0..rows.len()).map(|row| row as f64))
            .colours(Colours::levels("", levels, rows.iter().map(|row| level(row.0))))
            .details(rows.iter().map(|row| details(row.0)))
            .weight(1.2);
        let names = Names::sets(rows.iter().map(|row| &self.names()[row.0]));
        let chart = Chart::new(Axis::log("Hazard ratio per SD of the score").including(1.0), names);
        let caption = format!(
            "The {} of {} with the best evidence, each with its 95% interval, from Cox models of {} in {}{}. Above 1, a \
             high score goes with a worse outcome.",
            rows.len(),
            count(self.names().len(), "set"),
            self.patients.outcome.time,
            self.cohort_size(),
            self.patients.adjustment(),
        );
        Figure::new(TITLE, caption, chart.layers([Layer::vertical(1.0), intervals, points]))
    }

    fn curves_figure(&self, picker: &mut Picker) -> Figure {
        let set = self.pick(picker);
        let title = &self.names()[set];
        let split = Split::BOTH[picker.choice("split", "Split at", &Split::BOTH.map(Split::name), self.split as usize)];
        let groups = self.groups(set, split);
        // The column has the groups of the curves, so a sample that is not fitted is in none.
        let mut fitted = vec![f64::NAN; self.scored.sheet.samples.len()];
        self.patients
            .design
            .samples
            .iter()
            .for_each(|&sample| fitted[sample] = self.scored.expression.row(set)[sample]);
        split::offer(&self.scored, title, &self.scores.label, &fitted, Some(split), picker);
        let group = |(index, curve)| {
            let name = split.names()[index];
            let paint = match name {
                "low" => Paint::DOWN,
                "high" => Paint::UP,
                _ => Paint::INK,
            };
            Group { name: format!("{name} score"), paint, curve }
        };
        let curves: Vec<Group> = self.curves(&groups, split.names().len()).into_iter().map(group).collect();
        if curves.is_empty() {
            return Figure::empty(title, "No fitted sample has a score for this set.");
        }
        let p = self.log_rank(&groups, split.names().len());
        let ratio = self.hazard_ratio(set).map_or_else(String::new, |ratio| format!("; HR per SD {ratio}"));
        let ([chart, at_risk], key) = kaplan_meier(&curves, &self.patients.outcome.time, picker);
        let caption = format!(
            "Kaplan-Meier curves of {}, split at the {} of the {}. {key} The hazard ratio (HR) is from a Cox model of the \
             continuous score{}, with adjusted p = {} over {}, and p = {} against random sets.",
            self.patients.outcome.time,
            split.name(),
            self.scores.label,
            self.patients.adjustment(),
            rounded(self.p_adjusted[set]),
            count(self.names().len(), "set"),
            rounded(self.p_random(set)),
        );
        Figure::new(title, caption, Charts::stack([chart.note(format!("Log-rank p = {}{ratio}", rounded(p))), at_risk]))
    }

    /// The p of the log-rank test between the first `count` of the fitted samples' `groups`.
    fn log_rank(&self, groups: &[usize], count: usize) -> f64 {
        let (samples, groups): (Vec<usize>, Vec<usize>) =
            groups.iter().copied().enumerate().filter(|own| own.1 < count).unzip();
        log_rank(&self.patients.follow_up.select(&samples), &groups)
    }

    /// The sheet's columns of a few groups, other than those of outcomes.
    fn grouping_columns(&self) -> Vec<&SheetColumn> {
        let sheet = &self.scored.sheet;
        let events: Vec<String> = offered(sheet).into_iter().filter_map(|pair| pair.1).collect();
        let is_grouping = |column: &&SheetColumn| {
            (2..=MAX_CURVES).contains(&column.levels().len())
                && !events.contains(&column.name)
                && ![&self.patients.outcome.time, &self.patients.outcome.event].contains(&&column.name)
        };
        sheet.columns.iter().filter(is_grouping).collect()
    }

    fn curves_by_column(&self, picker: &mut Picker) -> Figure {
        let columns = self.grouping_columns();
        let names: Vec<&String> = columns.iter().map(|column| &column.name).collect();
        // A column that was just added from a result is the last.
        let column = columns[picker.choice("column", "Group by", &names, names.len() - 1)];
        let title = format!("Survival by {}", column.name);
        let Groups { levels, of_sample } = Groups::new(&self.scored, column);
        let groups: Vec<usize> =
            self.patients.design.samples.iter().map(|&sample| of_sample[sample].unwrap_or(levels.len())).collect();
        let paints = pick_paints(&self.scored, &column.name, &levels, picker);
        let group = |(index, curve): (usize, _)| Group { name: levels[index].into(), paint: paints[index], curve };
        let curves: Vec<Group> = self.curves(&groups, levels.len()).into_iter().map(group).collect();
        if curves.is_empty() {
            return Figure::empty(title, "No fitted sample has a value in this column.");
        }
        let time = &self.patients.outcome.time;
        let ([chart, at_risk], key) = kaplan_meier(&curves, time, picker);
        let chart = chart.note(format!("Log-rank p = {}", rounded(self.log_rank(&groups, levels.len()))));
        let strata =
            self.patients.design.blocking().map_or_else(String::new, |own| format!(", and is stratified by {own}"));
        let caption =
            format!("Kaplan-Meier curves of {time} by {}. {key} The test has no covariates{strata}.", column.name);
        Figure::new(title, caption, Charts::stack([chart, at_risk]))
    }

    fn among_twins(&self, picker: &mut Picker) -> Figure {
        let set = self.pick(picker);
        let title = &self.names()[set];
        let own = self.chance.statistics[set];
        let twins: Vec<f64> = self.chance.twins(set).into_iter().filter(|twin| twin.is_finite()).collect();
        if twins.is_empty() || !own.is_finite() {
            return Figure::empty(title, "The set's genes do not vary among the fitted samples.");
        }
        let Moments { min, max, .. } = Moments::of(&twins);
        let reach = max.max(-min).max(1.0) * 1.001;
        let width = 2.0 * reach / BINS as f64;
        let mut heights = [0.0; BINS];
        twins.iter().for_each(|twin| heights[((twin + reach) / width) as usize] += 1.0);
        let bars = Layer::histogram((0..=BINS).map(|edge| edge as f64 * width - reach), heights).colours(Paint::MUTED);
        let chart =
            Chart::new(Axis::linear("Score test statistic").including(own).symmetric(), Axis::counts("Random sets"))
                .layers([bars, Layer::vertical(own).colours(Paint::ACCENT).weight(2.0).labels([(0, "this set")])])
                .note(format!("p = {} against random sets", rounded(self.p_random(set))));
        let caption = format!(
            "The sum of the set's standardised genes, and those of {} of its size. A positive statistic goes with a worse \
             outcome. {:.0}% of the random sets have p ≤ {}.",
            count(twins.len(), "random set"),
            100.0 * self.chance.share[set],
            self.alpha
        );
        Figure::new(title, caption, chart)
    }
}

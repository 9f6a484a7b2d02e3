//! Effects of the design's variable on many rows, genes or sets alike: what the models share in their results.

pub(crate) mod deseq2;
pub(crate) mod detection;
pub(crate) mod figures;
pub(crate) mod limma;
pub(crate) mod means;
pub(crate) mod model;
pub(crate) mod voom;

use std::rc::Rc;

use detection::Detection;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Table,
    words::{count, grouped, none_of},
};
use setwise_stats::{
    adjust::{benjamini_hochberg, bonferroni},
    rank,
};

use crate::{
    plots::Unit,
    run::{calls::Calls, citations::FDR},
    study::{
        cohort::Cohort,
        design::{Contrast, Design},
    },
};

/// What a model finds for each row, in the rows' own order. NaN is a value that could not be estimated.
#[derive(Clone, Debug, Default)]
pub(crate) struct Effects {
    pub effect: Vec<f64>,
    pub se: Vec<f64>,
    pub mean: Vec<f64>,
    pub statistic: Vec<f64>,
    /// The degrees of freedom of a t statistic; `None` for a normal one.
    pub df: Option<Vec<f64>>,
    pub p: Vec<f64>,
    /// For a joint test, how many columns it tests. Its statistic is F or a likelihood ratio, and it has no effect.
    pub df_tested: Option<Vec<f64>>,
}

impl Effects {
    /// The 95% confidence interval of one row's effect.
    pub fn interval(&self, row: usize) -> (f64, f64) {
        let df = self.df.as_ref().map_or(f64::INFINITY, |df| df[row]);
        let reach = self.se[row] * setwise_stats::distribution::t_critical(0.05, df);
        (self.effect[row] - reach, self.effect[row] + reach)
    }

    /// The rows by increasing p, and among equals by decreasing magnitude of the statistic, or else of the effect.
    pub fn order(&self) -> Vec<usize> {
        let statistics = if self.statistic.is_empty() { &self.effect } else { &self.statistic };
        rank::by_significance(&(0..self.p.len()).collect::<Vec<_>>(), &self.p, statistics)
    }
}

pub(crate) use crate::run::calls::USUAL_FDR;

/// When an effect is called.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Calling {
    /// The false discovery rate: a result is significant if its adjusted p is at most this.
    #[schemars(range(min = 0, max = 1))]
    pub alpha: f64,
    /// A result is significant only if its effect is at least this large. This does not change the p-values.
    #[schemars(range(min = 0))]
    pub min_effect: f64,
}

impl Default for Calling {
    fn default() -> Self {
        Self { alpha: USUAL_FDR, min_effect: 0.0 }
    }
}

/// The verdict on one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Call {
    No,
    Up,
    Down,
    /// Of a joint test, which has no direction.
    Yes,
}

impl Call {
    pub fn name(self) -> &'static str {
        ["no", "up", "down", "yes"][self as usize]
    }
}

impl Calling {
    /// At this false discovery rate, for an effect of any size.
    pub fn at(alpha: f64) -> Self {
        Self { alpha, min_effect: 0.0 }
    }

    pub fn call(self, effect: f64, p_adjusted: f64) -> Call {
        match effect {
            _ if !(p_adjusted <= self.alpha && effect.abs() >= self.min_effect) => Call::No,
            _ if effect > 0.0 => Call::Up,
            _ if effect < 0.0 => Call::Down,
            _ => Call::No,
        }
    }

    /// For a sentence: `at a false discovery rate of 5%`.
    pub fn describe(self) -> String {
        let effect = if self.min_effect > 0.0 {
            format!(" and an effect of at least {}", self.min_effect)
        } else {
            String::new()
        };
        format!("at a false discovery rate of {}%{effect}", setwise_report::words::rounded(100.0 * self.alpha))
    }

    /// A sentence for a methods paragraph, which cites [`FDR`].
    pub fn methods(self) -> String {
        format!("P-values were adjusted for multiple testing ({FDR}), and effects were called {}.", self.describe())
    }
}

/// Effects with their names, adjustments and calls: all that a table or a figure needs.
#[derive(Clone, Debug)]
pub(crate) struct Tested {
    pub unit: Unit,
    pub names: Vec<String>,
    pub contrast: Contrast,
    pub effects: Effects,
    pub p_adjusted: Vec<f64>,
    pub calling: Calling,
    /// The rows by increasing p, with NA last and ties by their statistics.
    pub order: Vec<usize>,
    /// Where each row was seen, if the rows are proteins.
    pub detection: Option<Rc<Detection>>,
}

impl Tested {
    /// Adjusts over every row that has a p-value.
    pub fn new(unit: Unit, names: Vec<String>, design: &Design, effects: Effects, calling: Calling) -> Self {
        let contrast = design.contrast.clone().unwrap_or_default();
        let p_adjusted = benjamini_hochberg(&effects.p);
        let order = effects.order();
        Self { unit, names, contrast, effects, p_adjusted, calling, order, detection: None }
    }

    /// For the rows of `cohort`. Proteins that were seen in one group only come first among those with no p.
    pub fn of_genes(cohort: &Cohort, design: &Design, effects: Effects, calling: Calling) -> Self {
        let mut tested = Self::new(Unit::Gene, cohort.expression.genes.clone(), design, effects, calling);
        tested.detection = Detection::of(cohort, design);
        if let Some(detection) = &tested.detection {
            tested.order.sort_by_key(|&row| {
                tested.effects.p[row].is_nan().then(|| detection.only(&tested.names[row]).is_none())
            });
        }
        tested
    }

    /// What one row is called in a sentence.
    pub fn noun(&self) -> &'static str {
        if self.detection.is_some() { "protein" } else { self.unit.noun() }
    }

    pub fn is_joint(&self) -> bool {
        self.effects.df_tested.is_some()
    }

    /// For a grid of several comparisons.
    pub fn calls(&self) -> Calls {
        let label = if self.unit == Unit::Set { "Effect" } else { "log2 fold change" };
        Calls {
            noun: self.unit.noun(),
            names: self.names.clone(),
            effects: (!self.is_joint()).then(|| (label.into(), self.effects.effect.clone())),
            p: self.effects.p.clone(),
            p_adjusted: self.p_adjusted.clone(),
            is_called: (0..self.names.len()).map(|row| self.call(row) != Call::No).collect(),
        }
    }

    pub fn call(&self, row: usize) -> Call {
        if self.is_joint() {
            return if self.p_adjusted[row] <= self.calling.alpha { Call::Yes } else { Call::No };
        }
        self.calling.call(self.effects.effect[row], self.p_adjusted[row])
    }

    /// The side of a protein that was seen in one group only.
    pub fn only_in_one_group(&self, row: usize) -> Option<Call> {
        self.detection.as_ref()?.only(&self.names[row])
    }

    /// The called rows, by increasing p.
    pub fn called(&self) -> Vec<usize> {
        self.order.iter().copied().filter(|&row| self.call(row) != Call::No).collect()
    }

    /// The table `genes` or `sets`, sorted by p. `extra` adds columns after the key, in the rows' own order.
    pub fn table(&self, extra: impl FnOnce(Table) -> Table) -> Table {
        let (noun, effects) = (self.unit.noun(), &self.effects);
        let title = format!("Effect on each {}: {}", self.noun(), self.contrast.label());
        let mut table = extra(Table::new(&format!("{noun}s"), &title).text(noun, &self.names));
        let columns = [
            ("effect", Some(&effects.effect)),
            ("se", Some(&effects.se)),
            ("mean", Some(&effects.mean)),
            ("statistic", Some(&effects.statistic)),
            ("df_tested", effects.df_tested.as_ref()),
            ("df", effects.df.as_ref()),
            ("p", Some(&effects.p)),
            ("p_adjusted", Some(&self.p_adjusted)),
            ("p_bonferroni", Some(&bonferroni(&effects.p))),
        ];
        for (name, values) in columns.into_iter().filter_map(|(name, values)| Some((name, values?))) {
            table = table.numbers(name, values.iter().copied());
        }
        let call = |row: usize| match &self.detection {
            Some(detection) if effects.p[row].is_nan() => detection.call_without_p(&self.names[row]),
            _ => self.call(row).name(),
        };
        table = table.text("call", (0..self.names.len()).map(call));
        if let Some(detection) = &self.detection {
            table = detection.add_counts(table, &self.names);
        }
        table.select(&self.order)
    }

    /// The finding in words.
    pub fn summary(&self) -> String {
        let tested = match self.detection {
            Some(_) => count(self.effects.p.iter().filter(|p| !p.is_nan()).count(), "tested protein"),
            None => count(self.names.len(), self.noun()),
        };
        let rate = self.calling.describe();
        let found: Vec<_> = self.called().iter().map(|&row| (&*self.names[row], self.effects.effect[row])).collect();
        signed_finding(&tested, &found, |effect| self.contrast.words(effect), &rate)
            .unwrap_or_else(|| format!("{} differs ({}) {rate}.", none_of(&tested), self.contrast.label()))
    }
}

/// Two sentences on the rows `found` among those `tested`, each with its sign and the clearest first; `None` if there are
/// none. `words` gives a sign's meaning in full and in short.
pub(crate) fn signed_finding(
    tested: &str,
    found: &[(&str, f64)],
    words: impl Fn(f64) -> (String, &'static str),
    criterion: &str,
) -> Option<String> {
    let (&(best, sign), up) = (found.first()?, found.iter().filter(|row| row.1 > 0.0).count());
    let are = |number: usize| format!("{} {}", grouped(number), if number == 1 { "is" } else { "are" });
    let counted = match found.len() - up {
        down if up == 0 || down == 0 => format!("{} {}", are(found.len()), words(sign).0),
        down => format!("{} {} and {} {}", are(up), words(1.0).0, are(down), words(-1.0).1),
    };
    let which = match words(sign).1 {
        _ if found.len() == 1 => format!("It is {best}"),
        "" => format!("The clearest is {best}"),
        sense => format!("The clearest is {best} ({sense})"),
    };
    Some(format!("Of {tested}, {counted}, {criterion}. {which}."))
}

//! Whether a sample stands out by itself, or only as its group does.

use setwise_data::{SampleSheet, SheetColumn};
use setwise_stats::{
    describe::{Moments, mad, median},
    rank,
};

use crate::{
    plots::samples::{as_scale, is_grouping},
    study::cohort::{Cohort, sheet_column},
};

/// With fewer samples than this, none can be called unusual.
pub(crate) const FEWEST_SAMPLES: usize = 4;
/// A sample must lie this many robust standard deviations out, on a log scale,
const DEVIATIONS: f64 = 3.0;
/// but a wide spread raises the ratio that is asked for only to this power.
const MOST_WIDENED: f64 = 1.5;
/// Among the first so many columns, every two may be the factors of one experiment.
const MOST_CROSSED: usize = 4;

/// The ways in which the samples are expected to differ.
pub(crate) struct Peers {
    groupings: Vec<SheetColumn>,
    /// The design's columns of numbers.
    scales: Vec<(String, Vec<f64>)>,
}

impl Peers {
    pub fn new(cohort: &Cohort) -> Self {
        let design = design_columns(cohort);
        let scales = design.iter().filter_map(|column| Some((column.name.clone(), as_scale(column)?))).collect();
        let design: Vec<&SheetColumn> = design.into_iter().filter(|column| as_scale(column).is_none()).collect();
        let columns: Vec<&SheetColumn> = cohort.sheet.columns.iter().filter(|column| is_grouping(column)).collect();
        let mut groupings: Vec<SheetColumn> = design.iter().chain(&columns).map(|&column| column.clone()).collect();
        for (index, &first) in columns.iter().enumerate().take(MOST_CROSSED) {
            let crossings = columns[..index].iter().map(|&second| crossed(&[second, first], &cohort.sheet));
            groupings.extend(crossings.filter(is_grouping));
        }
        // A pair has one sample in each group, so crossing it would leave every sample alone.
        let pair = cohort.spec.as_ref().and_then(|spec| spec.pair.as_ref());
        let factors: Vec<&SheetColumn> = design
            .into_iter()
            .filter(|column| pair.is_none_or(|pair| !pair.eq_ignore_ascii_case(&column.name)))
            .collect();
        groupings.extend((factors.len() > 1).then(|| crossed(&factors, &cohort.sheet)));
        Self { groupings, scales }
    }

    /// The samples whose positive value is `ratio` times the usual one, in the whole study and in each of their groups.
    /// Each comes with that factor.
    pub fn far_above(&self, values: &[f64], ratio: f64) -> Vec<(usize, f64)> {
        if values.len() < FEWEST_SAMPLES {
            return Vec::new();
        }
        let logs: Vec<f64> = values.iter().map(|&value| libm::log(value)).collect();
        let step = libm::log(ratio);
        let bound =
            |logs: &[f64]| median(logs.iter().copied()) + step.max(DEVIATIONS * mad(logs)).min(MOST_WIDENED * step);
        let usual = median(logs.iter().copied());
        let overall = bound(&logs);
        let is_like = |sample: usize, peers: Vec<usize>| {
            logs[sample] <= bound(&peers.iter().map(|&peer| logs[peer]).collect::<Vec<_>>())
        };
        let stands_out =
            |&sample: &usize| logs[sample] > overall && !self.peers(sample).any(|peers| is_like(sample, peers));
        let by_size = rank::order(&logs).into_iter().rev();
        by_size.filter(stands_out).map(|sample| (sample, libm::exp(logs[sample] - usual))).collect()
    }

    /// If no other sample shares some part of this one's design, a clause that says which.
    pub fn sets_apart(&self, sample: usize) -> Option<String> {
        let alone = self.groupings.iter().find_map(|column| {
            let level = column.values[sample].as_ref().filter(|_| same_level(column, sample).is_empty())?;
            Some(format!("it is the only one with {} {level}", column.name))
        });
        alone.or_else(|| {
            let is_extreme = |numbers: &[f64]| {
                let Moments { min, max, .. } = Moments::of(numbers);
                [min, max].contains(&numbers[sample])
            };
            let (name, _) = self.scales.iter().find(|(_, numbers)| is_extreme(numbers))?;
            Some(format!("it lies at one end of the range of {name}"))
        })
    }

    /// For each way of grouping, the others in the sample's group. On a scale, they are its two nearest.
    fn peers(&self, sample: usize) -> impl Iterator<Item = Vec<usize>> {
        let nearest = move |(_, numbers): &(String, Vec<f64>)| {
            let gaps: Vec<f64> = numbers.iter().map(|number| (number - numbers[sample]).abs()).collect();
            rank::order(&gaps).into_iter().filter(|&other| other != sample && !gaps[other].is_nan()).take(2).collect()
        };
        self.groupings.iter().map(move |column| same_level(column, sample)).chain(self.scales.iter().map(nearest))
    }
}

/// The columns that the design names.
pub(crate) fn design_columns(cohort: &Cohort) -> Vec<&SheetColumn> {
    let Some(spec) = &cohort.spec else { return Vec::new() };
    let differs_by = spec.differs_by.as_ref().map(|other| &other.column);
    let terms = spec.variable.iter().chain(differs_by).chain(&spec.covariates).chain(&spec.pair).chain(&spec.for_each);
    let names =
        terms.flat_map(|term| std::iter::once(term.as_str()).chain(term.split(':').filter(move |part| part != term)));
    names.filter_map(|name| sheet_column(&cohort.sheet, name).ok()).collect()
}

fn same_level(column: &SheetColumn, sample: usize) -> Vec<usize> {
    let own = &column.values[sample];
    (0..column.values.len()).filter(|&other| other != sample && own.is_some() && column.values[other] == *own).collect()
}

/// The column whose levels are the combinations of theirs.
fn crossed(columns: &[&SheetColumn], sheet: &SampleSheet) -> SheetColumn {
    let level = |sample: usize| {
        Some(columns.iter().map(|column| column.values[sample].as_deref()).collect::<Option<Vec<_>>>()?.join(" and "))
    };
    let name = columns.iter().map(|column| &*column.name).collect::<Vec<_>>().join(" and ");
    SheetColumn { name, values: (0..sheet.samples.len()).map(level).collect() }
}

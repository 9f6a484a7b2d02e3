//! Samples of one subject are not independent. Those in the same group are pooled, and the rest are blocked by subject.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use setwise_data::{SampleSheet, Scale, SheetColumn};
use setwise_report::{
    Notes, Result,
    words::{count, listed},
};
use setwise_stats::describe::mean;

use super::{DesignSpec, hypothesis::Hypothesis, terms::Terms};
use crate::study::{
    cohort::{Cohort, sheet_column},
    derived::Provenance,
};

/// The fitted samples that agree in their subject and in all that the design compares.
struct Pool<'s> {
    subject: &'s str,
    /// Its levels of the variable, of the column of `differs_by`, and of `pair`.
    levels: Vec<&'s Option<String>>,
    samples: Vec<usize>,
}

/// How the fitted samples, or cells, fall into pools.
pub(crate) struct Pooling {
    /// The columns in which a pool's samples agree, the subject first.
    pub columns: Vec<String>,
    /// The samples of each pool.
    pub members: Vec<Vec<usize>>,
    /// A row for each pool.
    pub sheet: SampleSheet,
    /// Whether at least half of the pools are of subjects that have another.
    is_within_subjects: bool,
    /// Whether there are more subjects than it takes to show each group once.
    pub has_replicates: bool,
}

impl Pooling {
    /// By the column `subject`, for a settled design.
    pub fn new(sheet: &SampleSheet, spec: &DesignSpec, subject: &str, notes: &mut Notes) -> Result<Self> {
        let subject = sheet_column(sheet, subject)?;
        let terms = Terms::new(sheet, spec)?;
        let fitted = terms.fitted_samples(sheet, notes)?;
        let compared: Vec<&SheetColumn> =
            terms.hypothesis.iter().flat_map(Hypothesis::factors).map(|factor| factor.column).collect();
        // In a survival analysis `pair` gives the strata, and a subject counts once in all of them.
        let is_pairing = |pair: &&SheetColumn| pair.name != subject.name && spec.outcome.is_none();
        let columns = [&compared[..], terms.pair.filter(is_pairing).as_slice()].concat();
        let pools = pools(subject, &columns, &fitted);
        pools
            .iter()
            .try_for_each(|pool| super::follow_up::check_subject(&terms.outcome, pool.subject, &pool.samples))?;
        let mut by_subject: FxHashMap<&str, Vec<&Pool>> = FxHashMap::default();
        pools.iter().for_each(|pool| by_subject.entry(pool.subject).or_default().push(pool));

        let mut taken = FxHashSet::default();
        let name_of = |pool: &Pool| {
            let tells_apart = |index: &usize| {
                by_subject[pool.subject].iter().any(|other| other.levels[*index] != pool.levels[*index])
            };
            let levels = (0..pool.levels.len()).filter(tells_apart).filter_map(|index| pool.levels[index].as_deref());
            let mut name = [pool.subject].into_iter().chain(levels).collect::<Vec<_>>().join("_");
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            name
        };
        let groups: FxHashSet<_> = pools.iter().map(|pool| &pool.levels[..compared.len()]).collect();
        let is_slope = spec.test.is_none() && spec.levels.is_none();
        Ok(Self {
            columns: [subject].iter().chain(&columns).map(|column| column.name.clone()).collect(),
            sheet: pooled_sheet(sheet, &terms, &pools, pools.iter().map(name_of).collect()),
            is_within_subjects: 2 * pools.iter().filter(|pool| by_subject[pool.subject].len() > 1).count()
                >= pools.len(),
            has_replicates: by_subject.len() > 1 && pools.len() > if is_slope { 2 } else { groups.len() },
            members: pools.iter().map(|pool| pool.samples.clone()).collect(),
        })
    }

    /// `spec` as it can be fitted to the pools.
    pub fn fitting(&self, mut spec: DesignSpec, notes: &mut Notes) -> DesignSpec {
        drop_mixed_covariates(&mut spec, &self.sheet, notes);
        spec
    }
}

/// The cohort of pools, with the design that fits them, if its settled design has subjects.
pub(crate) fn pool_subjects(cohort: Cohort, notes: &mut Notes) -> Result<Cohort> {
    let Some(mut spec) = cohort.spec.clone().filter(|spec| spec.variable.is_some() || spec.outcome.is_some()) else {
        return Ok(cohort);
    };
    let Some(name) = spec.subject.clone().filter(|name| !["auto", "none"].contains(&name.as_str())) else {
        return Ok(cohort);
    };
    let sheet = with_every_subject(&cohort.sheet, &name)?;
    let pooling = Pooling::new(&sheet, &spec, &name, notes)?;
    if spec.pair.is_none() && pooling.is_within_subjects {
        notes.info(format!(
            "Most samples come from a {name} that was seen more than once, so the samples are paired by {name}."
        ));
        spec.pair = Some(pooling.columns[0].clone());
    }
    if pooling.members.iter().all(|samples| samples.len() == 1) {
        return Ok(Cohort { sheet: Rc::new(sheet), spec: Some(spec), ..cohort });
    }

    let mut targets = vec![None; sheet.samples.len()];
    for (index, samples) in pooling.members.iter().enumerate() {
        samples.iter().for_each(|&sample| targets[sample] = Some(index));
    }
    notes.info(format!(
        "The {} were {} into {}, one for each {name} in each group, since samples of one subject are not independent.",
        count(targets.iter().flatten().count(), "sample"),
        if cohort.expression.scale == Scale::Counts { "summed" } else { "averaged" },
        count(pooling.members.len(), "pool"),
    ));
    let spec = pooling.fitting(spec, notes);
    let how = format!("pools {:x}", crate::run::cache::digest(&targets));
    let cohort = cohort.with_values(cohort.expression.merge_columns(&targets, pooling.sheet.samples.clone()), &how);
    let pool_of =
        |(sample, target): (&String, &Option<usize>)| Some((sample.clone(), pooling.sheet.samples[(*target)?].clone()));
    let pools = Some(sheet.samples.iter().zip(&targets).filter_map(pool_of).collect());
    let provenance = Rc::new(Provenance { files: cohort.provenance.files.clone(), pools });
    Ok(Cohort { sheet: Rc::new(pooling.sheet), spec: Some(spec), provenance, ..cohort })
}

/// The sheet, in which a sample with no subject is a subject by itself.
fn with_every_subject(sheet: &SampleSheet, subject: &str) -> Result<SampleSheet> {
    let name = &sheet_column(sheet, subject)?.name;
    let mut sheet = sheet.clone();
    for column in sheet.columns.iter_mut().filter(|column| column.name == *name) {
        let named = |(value, sample): (&Option<String>, &String)| value.as_ref().or(Some(sample)).cloned();
        column.values = column.values.iter().zip(&sheet.samples).map(named).collect();
    }
    Ok(sheet)
}

/// In the order of their first samples.
fn pools<'s>(subject: &'s SheetColumn, columns: &[&'s SheetColumn], samples: &[usize]) -> Vec<Pool<'s>> {
    let mut indices = FxHashMap::default();
    let mut pools: Vec<Pool> = Vec::new();
    let mut codes = Vec::new();
    for &sample in samples {
        codes.clear();
        codes.extend([subject].iter().chain(columns).map(|column| column.values.code(sample)));
        let index = indices.get(&codes).copied().unwrap_or_else(|| {
            let subject = subject.values[sample].as_deref().unwrap_or_default();
            let levels = columns.iter().map(|column| &column.values[sample]).collect();
            indices.insert(codes.clone(), pools.len());
            pools.push(Pool { subject, levels, samples: Vec::new() });
            pools.len() - 1
        });
        pools[index].samples.push(sample);
    }
    pools
}

/// A pool has the value that its samples share, or else the mean of a covariate's numbers, or else none.
fn pooled_sheet(sheet: &SampleSheet, terms: &Terms, pools: &[Pool], samples: Vec<String>) -> SampleSheet {
    let pooled = |column: &SheetColumn| {
        let numbers = terms.covariates.contains(&column).then(|| terms.numbers(column)).flatten();
        let value = |Pool { samples, .. }: &Pool| match &column.values[samples[0]] {
            first if samples.iter().all(|&sample| column.values[sample] == *first) => first.clone(),
            _ => numbers.as_ref().map(|numbers| mean(samples.iter().map(|&sample| numbers[sample])).to_string()),
        };
        SheetColumn { name: column.name.clone(), values: pools.iter().map(value).collect() }
    };
    SampleSheet { samples, columns: sheet.columns.iter().map(pooled).collect() }
}

/// Takes out the covariates that some pool has no value of.
fn drop_mixed_covariates(spec: &mut DesignSpec, pooled: &SampleSheet, notes: &mut Notes) {
    let is_mixed = |name: &str| sheet_column(pooled, name).is_ok_and(|column| column.values.contains(&None));
    let mixed: Vec<String> =
        spec.covariates.extract_if(.., |term| is_mixed(term) || term.split(':').any(is_mixed)).collect();
    if !mixed.is_empty() {
        notes.info(format!("Dropped from the model, as it varies within pools: {}.", listed(mixed)));
    }
}

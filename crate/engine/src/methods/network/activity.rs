//! What a network is made from: each set's scores, the groups of samples, and the sets' genes.

use std::{collections::BTreeSet, rc::Rc};

use ndarray::{Array2, Axis};
use rustc_hash::{FxHashMap, FxHashSet};
use setwise_data::read;
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, listed},
};
use setwise_stats::{
    describe::{Moments, mean},
    linalg::unit_rows,
    overlap::Overlaps,
};

use crate::{
    models::scores::{Gsva, Scorer, Scores, score},
    recipe::schema::unknown,
    run::job::Job,
    study::signs::WeightUse,
    study::{
        cohort::{Cohort, sheet_column},
        inputs::Study,
        prepare::Takes,
        sets::Sets,
    },
};

const MAX_SETS: usize = 10_000;

/// The samples at one level of the variable.
pub(super) struct Group {
    pub name: String,
    /// Columns of [`Activity::values`].
    pub samples: Vec<usize>,
}

/// The sets that can take part, in input order.
pub(super) struct Activity {
    pub names: Vec<String>,
    /// Sets by the samples used.
    pub values: Array2<f64>,
    /// The sheet of those samples.
    pub cohort: Cohort,
    pub groups: Vec<Group>,
    /// Genes, and each set's members among them, if those are known.
    pub members: Option<(Vec<String>, Sets)>,
    /// The scores, if they were made here.
    pub scored: Option<Rc<Scores>>,
    /// Every set before any was dropped.
    all_names: Vec<String>,
    /// What identifies all this, for a cache.
    key: String,
}

/// As the input of a cached step.
impl serde::Serialize for Activity {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.key.serialize(serializer)
    }
}

impl Activity {
    pub async fn new(job: &mut Job<'_>, gsva: &mut Gsva) -> Result<Self> {
        if job.recipe.design.as_ref().is_some_and(|spec| !spec.covariates.is_empty() || spec.pair.is_some()) {
            return Err(Error::new("A network cannot adjust for covariates or pairs.", "Take them out of the design."));
        }
        let (all, scored) = scores(job, gsva).await?;
        let (samples, groups) = groups(&all, &mut job.notes)?;
        let all_names = all.expression.genes.clone();
        let values = all.expression.block(&(0..all_names.len()).collect::<Vec<_>>(), &samples);
        let rows = usable_rows(&all_names, &values, &groups, &mut job.notes)?;
        job.reserve(4.0 * (rows.len() as f64).powi(2) + 4.0 * values.len() as f64)?;
        if samples.len() < 30 {
            job.notes.warn(format!(
                "With only {}, partial correlations are very uncertain.",
                count(samples.len(), "sample")
            ));
        }
        let members = match &scored {
            Some(scored) => Some((scored.genes.clone(), scored.sets.clone())),
            None if job.recipe.inputs.sets.is_empty() || !job.recipe.inputs.edges.is_empty() => None,
            None => Some(members(job, &all_names, gsva).await?),
        };
        Ok(Self {
            names: rows.iter().map(|&row| all_names[row].clone()).collect(),
            values: values.select(Axis(0), &rows),
            key: job.key(&(&all.key, &job.recipe.design)),
            cohort: Cohort { spec: job.recipe.design.clone(), ..all.select(&[], &samples) },
            members: members.map(|(genes, sets)| (genes, sets.select(&rows))),
            groups,
            scored,
            all_names,
        })
    }

    /// The rows of `values` with length 1 and mean 0, in each group if `by_group`: their products are correlations.
    pub fn centred(&self, values: &Array2<f64>, by_group: bool) -> Array2<f64> {
        let mut centred = values.clone();
        for group in self.groups.iter().filter(|_| by_group) {
            for mut row in centred.rows_mut() {
                let centre = mean(group.samples.iter().map(|&sample| row[sample]));
                group.samples.iter().for_each(|&sample| row[sample] -= centre);
            }
        }
        unit_rows(centred.view())
    }

    /// The pairs that share too many genes to be joined.
    pub fn masked(&self, max_overlap: f64, notes: &mut Notes) -> Vec<[usize; 2]> {
        let Some((_, sets)) = &self.members else {
            notes.warn("No sets were given with the scores, so an edge may only reflect genes that two sets share.");
            return Vec::new();
        };
        Overlaps::new(&sets.members)
            .iter()
            .filter(|overlap| overlap.coefficient() > max_overlap)
            .map(|overlap| overlap.pair)
            .collect()
    }

    /// The distinct edges of the input `edges`, less those of dropped sets.
    pub async fn given_edges(&self, job: &mut Job<'_>) -> Result<Vec<[usize; 2]>> {
        let files = job.recipe.inputs.edges.clone();
        let ends = job
            .read("edges", &files, |source, fixes, notes| read::columns(source, fixes, &["set", "other"], notes))
            .await?;
        let mut indices: FxHashMap<&String, Option<usize>> = self.all_names.iter().map(|name| (name, None)).collect();
        indices.extend(self.names.iter().zip((0..).map(Some)));
        let find = |name: &String| {
            let refuse = || unknown("set among those with scores", name, self.names.iter().map(String::as_str));
            indices.get(name).copied().ok_or_else(|| refuse().in_file(&files.names()[0]))
        };
        let mut edges = BTreeSet::new();
        for (set, other) in ends[0].iter().zip(&ends[1]) {
            if set == other {
                return Err(Error::new(format!("An edge joins {set} to itself."), "Remove that row.")
                    .in_file(&files.names()[0]));
            }
            edges.extend(find(set)?.zip(find(other)?).map(|(a, b)| [a.min(b), a.max(b)]));
        }
        Ok(edges.into_iter().collect())
    }
}

/// The scores as a cohort's values, and their making if they were not given.
async fn scores(job: &mut Job<'_>, gsva: &mut Gsva) -> Result<(Cohort, Option<Rc<Scores>>)> {
    let check = |sets: usize| {
        let cause = format!("There are {}, and a network can have at most {}.", count(sets, "set"), grouped(MAX_SETS));
        (sets <= MAX_SETS)
            .then_some(())
            .ok_or_else(|| Error::new(cause, "Give one collection, or narrow min_size and max_size."))
    };
    if !job.recipe.inputs.scores.is_empty() {
        let study = Study { input: "scores", expression: job.recipe.inputs.scores.clone(), ..job.study() };
        let cohort = job.cohort_of(&study, &[], Takes::Any).await?;
        check(cohort.expression.genes.len())?;
        return Ok((cohort, None));
    }
    let cohort = job.cohort(gsva.takes()).await?;
    let signs = gsva.common().joining.with(Gsva::WEIGHTS);
    check(job.fork().signed_sets(&cohort.expression.genes, gsva.common().limits(), signs).await?.len())?;
    let scored = score(gsva, job, &cohort).await?;
    Ok((Cohort { spec: cohort.spec, ..scored.cohort.clone() }, Some(scored)))
}

/// The samples used, and their groups in byte order.
fn groups(cohort: &Cohort, notes: &mut Notes) -> Result<(Vec<usize>, Vec<Group>)> {
    let spec = cohort.spec.clone().unwrap_or_default();
    let column = spec.variable.as_ref().map(|name| sheet_column(&cohort.sheet, name)).transpose()?;
    let samples = match column {
        Some(column) if spec.test.is_none() && spec.reference.is_none() => {
            let (known, unknown): (Vec<usize>, Vec<usize>) =
                (0..column.values.len()).partition(|&sample| column.values[sample].is_some());
            if !unknown.is_empty() {
                let names = listed(unknown.iter().map(|&sample| &cohort.sheet.samples[sample]));
                notes.info(format!(
                    "Left out, with {} missing: {} ({names}).",
                    column.name,
                    count(unknown.len(), "sample")
                ));
            }
            known
        }
        _ => cohort.any_design(notes)?.samples,
    };
    let mut by_level = std::collections::BTreeMap::<&str, Vec<usize>>::new();
    for (used, &sample) in samples.iter().enumerate() {
        by_level
            .entry(column.and_then(|column| column.values[sample].as_deref()).unwrap_or("all"))
            .or_default()
            .push(used);
    }
    if let Some((level, _)) = by_level.iter().find(|(_, samples)| samples.len() < 2) {
        let remedy = "Choose a column with larger groups, or name the two to use as test and reference.";
        return Err(Error::new(format!("The group {level:?} has a single sample, so it has no correlations."), remedy));
    } else if samples.is_empty() {
        return Err(Error::new("No sample has a value of the variable.", "Choose another column, or none."));
    }
    Ok((samples, by_level.into_iter().map(|(name, samples)| Group { name: name.into(), samples }).collect()))
}

fn usable_rows(names: &[String], values: &Array2<f64>, groups: &[Group], notes: &mut Notes) -> Result<Vec<usize>> {
    let mut rows: Vec<usize> = (0..names.len()).collect();
    let mut drop = |why: &str, is_unfit: &mut dyn FnMut(&[f64]) -> bool| {
        let dropped: Vec<usize> =
            rows.extract_if(.., |&mut row| is_unfit(values.row(row).to_slice().expect("row-major"))).collect();
        if !dropped.is_empty() {
            notes.info(format!(
                "Dropped {} {why}: {}.",
                count(dropped.len(), "set"),
                listed(dropped.iter().map(|&row| &names[row]))
            ));
        }
    };
    drop("with a missing score", &mut |row| row.iter().any(|value| value.is_nan()));
    drop("whose scores are constant within a group", &mut |row| {
        let within = |group: &Group| Moments::of(&group.samples.iter().map(|&sample| row[sample]).collect::<Vec<_>>());
        groups.iter().map(within).any(|moments| !(moments.varies() && moments.variance.is_normal()))
    });
    let mut seen = FxHashSet::default();
    drop("with the very same scores as an earlier one", &mut |row| {
        !seen.insert(row.iter().map(|value| (value + 0.0).to_bits()).collect::<Vec<_>>())
    });
    if rows.len() < 3 {
        return Err(Error::new(
            format!("Only {} can be used, and a network needs three.", count(rows.len(), "set")),
            "Give more sets.",
        ));
    }
    Ok(rows)
}

/// The recipe's sets of these names, cut to the genes of the expression matrix if there is one.
async fn members(job: &mut Job<'_>, names: &[String], gsva: &Gsva) -> Result<(Vec<String>, Sets)> {
    let inputs = job.recipe.inputs.clone();
    let signs = gsva.common().joining.with(WeightUse::Weights);
    let measured =
        if inputs.expression.is_empty() { None } else { Some(job.cohort(Takes::Any).await?.expression.genes.clone()) };
    let written =
        job.gene_sets_down_to(gsva.min_size(), "sets", &inputs.sets, measured.as_deref().unwrap_or_default()).await?;
    let genes = measured.unwrap_or_else(|| written.genes.clone());
    let sets = job.match_signed(&written, &genes, signs).await?;
    Ok((genes, sets.select(&sets.find("set in the rows of scores", names)?)))
}

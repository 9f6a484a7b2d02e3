//! Where a list and its universe come from: a given list, a differential table, or a model of the matrix.

mod table;

use std::rc::Rc;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::Scale;
use setwise_report::{
    Error, Notes, Result, Table,
    words::{count, grouped, listed, rounded},
};
use setwise_stats::rank;

use super::{Selecting, Universe};
use crate::{
    Outcome,
    cohort::Cohort,
    design::{Contrast, Design, Tests},
    differential::{
        Call, Effects, Tested, Unit,
        model::{Model, ModelOptions},
    },
    job::Job,
    options::SizeOptions,
    prepare::{Step, Takes, filter::FilterCounts},
    sets::Limits,
};

/// The options that `ora` and `goseq` share.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct ListOptions {
    #[serde(flatten)]
    model: ModelOptions,
    /// What a ranking of two columns holds. Genes can be selected from it only if that is `signed_p`.
    score: Score,
    #[serde(flatten)]
    selecting: Selecting,
    /// After selection, drop the genes that are in no set, as goseq and clusterProfiler do.
    annotated_only: bool,
    #[serde(flatten)]
    sizes: SizeOptions<15, 500>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Score {
    /// A statistic, or any other score that gives no p-value.
    #[default]
    Statistic,
    /// -log10 p, with the sign of the effect.
    SignedP,
}

/// A universe, with an account of how its list was made.
pub(crate) struct Listed {
    pub universe: Rc<Universe>,
    /// The evidence on each of its genes, unless the list was given.
    pub tested: Option<Rc<Tested>>,
    pub selecting: Selecting,
    /// What an effect is, for an axis.
    pub effect_label: String,
    /// What the universe is: `all that have a p-value`.
    origin: String,
    model: Option<(Model, Design)>,
}

/// Genes with their effects and p-values, before selection.
struct Evidence {
    rows: Vec<(String, f64, f64)>,
    effect_label: String,
    model: Option<(Model, Design)>,
}

impl ListOptions {
    pub async fn list(&mut self, job: &mut Job<'_>) -> Result<Listed> {
        let inputs = job.recipe.inputs.clone();
        let (genes, selected, origin, tested, effect_label, model);
        if !inputs.genes.is_empty() {
            let list = job.gene_list("genes", &inputs.genes).await?;
            (genes, origin) = universe_of_list(job, &list).await?;
            selected = mark_given(&list, &genes, &mut job.notes)?;
            (tested, effect_label, model) = (None, String::new(), None);
        } else {
            let mut evidence = self.evidence(job).await?;
            origin = restrict(job, &mut evidence.rows).await?;
            (effect_label, model) = (evidence.effect_label, evidence.model);
            let contrast = model.as_ref().and_then(|(_, design)| design.contrast.clone());
            let (found, chosen) = self.select(evidence.rows, contrast, &mut job.notes);
            (genes, selected, tested) = (found.names.clone(), chosen, Some(Rc::new(found)));
        }
        let has_directions = |tested: &&Tested| tested.effects.effect.iter().any(|effect| !effect.is_nan());
        let calls = tested
            .as_deref()
            .filter(has_directions)
            .map(|tested| (0..genes.len()).map(|gene| tested.call(gene)).collect());
        let mut universe = Universe::new(job, genes, (self.sizes.limits(), self.annotated_only)).await?;
        (universe.selected, universe.calls) = (selected, calls.unwrap_or_default());
        universe.contrast = model.as_ref().and_then(|(_, design)| design.contrast.clone());
        let origin = if self.annotated_only { format!("{origin} and that are in some set") } else { origin.into() };
        job.notes.info(format!("The universe is the {} {origin}.", count(universe.size(), "gene")));
        Ok(Listed { universe: Rc::new(universe), tested, selecting: self.selecting, effect_label, origin, model })
    }

    async fn evidence(&mut self, job: &mut Job<'_>) -> Result<Evidence> {
        let inputs = job.recipe.inputs.clone();
        if !inputs.ranks.is_empty() {
            let ranks = job.ranks("ranks", &inputs.ranks).await?;
            return self.read_table(&ranks, &mut job.notes).map_err(|error| error.in_file(&inputs.ranks.names()[0]));
        }
        if inputs.expression.is_empty() {
            return Err(Error::new(
                "Over-representation needs a list of genes.",
                "Give the input \"genes\", a differential table as \"ranks\", or \"expression\" with \"samples\" and a design.",
            ));
        }
        let cohort = job.cohort(self.model.takes()).await?;
        let (design, model) =
            (cohort.design_for(Tests::Signed, &mut job.notes)?, self.model.settle(&cohort.expression)?);
        let effects = &model.fit(job, &cohort, &design).await?.effects;
        if matches!(model, Model::Deseq2(_)) {
            job.notes.info("P-values were adjusted over the whole universe, without DESeq2's independent filtering.");
        }
        let tested = (0..effects.p.len()).filter(|&gene| !effects.p[gene].is_nan());
        let rows =
            tested.map(|gene| (cohort.expression.genes[gene].clone(), effects.effect[gene], effects.p[gene])).collect();
        let effect_label =
            format!("log2 fold change, {}", design.contrast.as_ref().map(Contrast::label).unwrap_or_default());
        Ok(Evidence { rows, effect_label, model: Some((model, design)) })
    }

    fn select(
        &self,
        rows: Vec<(String, f64, f64)>,
        contrast: Option<Contrast>,
        notes: &mut Notes,
    ) -> (Tested, Vec<bool>) {
        let (names, effect, p): (Vec<String>, Vec<f64>, Vec<f64>) = rows.into_iter().collect();
        let selection = self.selecting.select(&effect, &p);
        notes.info(selection.describe(self.selecting));
        let effects = Effects { effect, p, ..Effects::default() };
        let order = effects.order();
        let (contrast, calling, p_adjusted) =
            (contrast.unwrap_or_default(), self.selecting.calling(), selection.p_adjusted);
        (Tested { unit: Unit::Gene, names, contrast, effects, p_adjusted, calling, order }, selection.selected)
    }
}

impl super::Selection {
    /// How many genes were selected or, if none was, how near the best came.
    pub fn describe(&self, rule: Selecting) -> String {
        let [up, down] =
            [Call::Up, Call::Down].map(|call| grouped(self.calls.iter().filter(|&&own| own == call).count()));
        match self.selected.iter().filter(|&&selected| selected).count() {
            0 => format!(
                "No gene is selected {}, so no set can be enriched; the least adjusted p is {}. The method gsea needs no threshold.",
                rule.describe(),
                rounded(self.p_adjusted.iter().copied().fold(1.0, f64::min))
            ),
            genes => format!("Selected {} ({up} up and {down} down) {}.", count(genes, "gene"), rule.describe()),
        }
    }
}

impl Universe {
    /// These genes, none yet selected, with the recipe's sets within the limits; and perhaps only the genes of any set.
    pub async fn new(job: &mut Job<'_>, genes: Vec<String>, (limits, annotated_only): (Limits, bool)) -> Result<Self> {
        let library = job.gene_sets_down_to(limits.min, "sets", &job.recipe.inputs.sets.clone(), &genes).await?;
        let all = job.match_sets(&library, &genes).await?;
        let mut counted = vec![!annotated_only; genes.len()];
        all.members.iter().flatten().for_each(|&gene| counted[gene as usize] = true);
        let (sets, selected) = (all.within(limits, &mut job.notes)?, vec![false; genes.len()]);
        Ok(Self { genes, counted, selected, calls: Vec::new(), contrast: None, sets })
    }
}

/// The genes from which a given list was drawn, and what they are.
async fn universe_of_list(job: &mut Job<'_>, list: &[String]) -> Result<(Vec<String>, &'static str)> {
    let inputs = job.recipe.inputs.clone();
    if !inputs.universe.is_empty() {
        return Ok((job.gene_list("universe", &inputs.universe).await?, "that were given as such"));
    }
    if !inputs.expression.is_empty() {
        return expressed_genes(&job.cohort(Takes::Any).await?, list);
    }
    if !inputs.ranks.is_empty() {
        let (ranks, mut seen) = (job.ranks("ranks", &inputs.ranks).await?, FxHashSet::default());
        let genes = ranks.genes.iter().filter(|&gene| !gene.is_empty() && seen.insert(gene));
        return Ok((genes.cloned().collect(), "that are in the ranking"));
    }
    job.notes.warn(
        "No universe was given, so every gene of the sets stands for it. Genes that your experiment could not have found \
         then inflate significance: give all the measured genes as a background gene list.",
    );
    Ok((job.gene_sets("sets", &inputs.sets, &[]).await?.genes.clone(), "that the sets hold"))
}

/// The genes of a matrix that could have been in `list`, and what they are.
fn expressed_genes(cohort: &Cohort, list: &[String]) -> Result<(Vec<String>, &'static str)> {
    let matrix = &cohort.expression;
    let is_detected = |gene: usize| matrix.row(gene).iter().any(|value| value.abs() > 0.0);
    let (expressed, origin) = if cohort.steps.iter().any(Step::filters_genes) {
        (vec![true; matrix.genes.len()], "that are in the expression matrix")
    } else if matrix.scale == Scale::Counts && !matrix.is_sparse() && !matrix.has_gaps() {
        let passing = FilterCounts::default().passing(cohort, &mut Notes::default())?;
        (passing, "that have enough reads to test in the expression matrix, or are in the list")
    } else {
        (
            (0..matrix.genes.len()).map(is_detected).collect(),
            "that are detected in the expression matrix, or are in the list",
        )
    };
    let list: FxHashSet<&String> = list.iter().collect();
    let kept = matrix.genes.iter().zip(expressed).filter(|&(gene, expressed)| expressed || list.contains(gene));
    Ok((kept.map(|(gene, _)| gene.clone()).collect(), origin))
}

/// Whether each gene of the universe is in `list`, with a note on the listed genes that are not in it.
fn mark_given(list: &[String], universe: &[String], notes: &mut Notes) -> Result<Vec<bool>> {
    let mut missing: FxHashSet<&String> = list.iter().collect();
    let selected: Vec<bool> = universe.iter().map(|gene| missing.remove(gene)).collect();
    if !list.is_empty() && !selected.contains(&true) {
        return Err(Error::new(
            format!(
                "No gene of the list is in the universe: the list has {}; the universe has {}.",
                listed(list),
                listed(universe)
            ),
            "Use the same kind of identifier, and the same species, in both.",
        ));
    }
    if !missing.is_empty() {
        let (dropped, names) = (grouped(missing.len()), listed(list.iter().filter(|gene| missing.contains(gene))));
        let note = format!(
            "Dropped {dropped} of the list's {} for not being in the universe: {names}.",
            count(list.len(), "gene")
        );
        if 2 * missing.len() > list.len() { notes.warn(note) } else { notes.info(note) }
    }
    Ok(selected)
}

/// Keeps the rows that are in the recipe's `universe`, if it has one, and says what the rows then are.
async fn restrict(job: &mut Job<'_>, rows: &mut Vec<(String, f64, f64)>) -> Result<&'static str> {
    let (files, mut origin) = (job.recipe.inputs.universe.clone(), "that have a p-value");
    if !files.is_empty() {
        let allowed: FxHashSet<String> = job.gene_list("universe", &files).await?.into_iter().collect();
        rows.retain(|row| allowed.contains(&row.0));
        origin = "that were given as such and have a p-value";
    }
    if rows.is_empty() {
        let cause = format!("The universe is empty: there are no genes {origin}.");
        return Err(Error::new(cause, "Check that the inputs hold p-values, and use the same kind of identifier."));
    }
    Ok(origin)
}

impl Listed {
    /// The table `genes`: the listed ones first, or by p.
    pub fn table(&self) -> Table {
        let universe = &self.universe;
        let mut table = Table::new("genes", "The universe, and which of its genes are in the list")
            .text("gene", &universe.genes)
            .counts("selected", universe.selected.iter().map(|&selected| usize::from(selected)));
        let mut order =
            rank::order(&universe.selected.iter().map(|&selected| f64::from(!selected)).collect::<Vec<_>>());
        if let Some(tested) = &self.tested {
            let Effects { effect, p, .. } = tested.effects.clone();
            table = table.numbers("effect", effect).numbers("p", p).numbers("p_adjusted", tested.p_adjusted.clone());
            order.clone_from(&tested.order);
        }
        order.retain(|&gene| universe.counted[gene]);
        table.select(&order)
    }

    /// Adds the list and the universe to the methods paragraph.
    pub fn describe(&self, outcome: &mut Outcome) {
        if let Some((model, design)) = &self.model {
            model.describe(outcome, design);
        }
        if self.tested.is_some() {
            outcome.methods(format!("Genes were selected {}.", self.selecting.describe()), &[]);
        }
        outcome.methods(format!("The universe was the {} {}.", count(self.universe.size(), "gene"), self.origin), &[]);
    }
}

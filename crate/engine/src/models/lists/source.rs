//! Where a list and its universe come from: a given list, a differential table, or a model of the matrix.

mod table;
mod universe;

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Error, Notes, Result, Table,
    words::{count, grouped, rounded},
};
use setwise_stats::rank;

use super::{Selecting, Universe};
use crate::{
    models::{
        differential::{
            Call, Effects, Tested,
            detection::Detection,
            model::{GeneModel, ModelOptions},
        },
        options::SizeOptions,
    },
    plots::Unit,
    run::{job::Job, outcome::Outcome},
    study::{
        design::{Contrast, Design, Tests},
        sets::Limits,
    },
};

/// The options that `ora` and `goseq` share.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct ListOptions {
    #[serde(flatten)]
    model: ModelOptions,
    /// What the scores of a two-column ranking are. Genes can be selected from it only if that is `signed_p`.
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
    model: Option<(GeneModel, Design)>,
}

/// Genes with their effects and p-values, before selection.
struct Evidence {
    rows: Vec<Row>,
    effect_label: String,
    model: Option<(GeneModel, Design)>,
    /// Whether the rows are only the significant ones of a table.
    is_filtered: bool,
    detection: Option<Rc<Detection>>,
}

struct Row {
    gene: String,
    effect: f64,
    /// What orders genes of equal p.
    statistic: f64,
    p: f64,
}

impl ListOptions {
    pub async fn list(&mut self, job: &mut Job<'_>) -> Result<Listed> {
        let inputs = job.recipe.inputs.clone();
        let (genes, selected, origin, tested, effect_label, model);
        if !inputs.genes.is_empty() {
            let list = job.gene_list("genes", &inputs.genes).await?;
            (genes, origin) = universe::of_list(job, &list).await?;
            selected = universe::mark_given(&list, &genes, &mut job.notes)?;
            (tested, effect_label, model) = (None, String::new(), None);
        } else {
            let mut evidence = self.evidence(job).await?;
            origin = if evidence.is_filtered {
                universe::complete(job, &mut evidence.rows).await?
            } else {
                universe::restrict(job, &mut evidence.rows).await?
            };
            (effect_label, model) = (evidence.effect_label, evidence.model);
            let contrast = model.as_ref().and_then(|(_, design)| design.contrast.clone());
            let (found, chosen) = self.select(evidence.rows, contrast, evidence.detection, &mut job.notes);
            (genes, selected, tested) = (found.names.clone(), chosen, Some(Rc::new(found)));
        }
        let has_directions = |tested: &&Tested| tested.effects.effect.iter().any(|effect| !effect.is_nan());
        let calls = tested.as_deref().filter(has_directions).map(|tested| {
            (0..genes.len()).map(|gene| tested.only_in_one_group(gene).unwrap_or(tested.call(gene))).collect()
        });
        let mut universe = Universe::new(job, genes, (self.sizes.limits(), self.annotated_only)).await?;
        (universe.selected, universe.calls) = (selected, calls.unwrap_or_default());
        universe.contrast = model.as_ref().and_then(|(_, design)| design.contrast.clone());
        let has_proteins = tested.as_ref().is_some_and(|tested| tested.detection.is_some());
        universe.noun = if has_proteins { "protein" } else { "gene" };
        let origin = if has_proteins { format!("{origin} or were seen in one group only") } else { origin.into() };
        let origin = if self.annotated_only { format!("{origin} and that are in some set") } else { origin };
        job.notes.info(format!("The universe is the {} {origin}.", count(universe.size(), universe.noun)));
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
        if matches!(model, GeneModel::Deseq2(_)) {
            job.notes.info("P-values were adjusted over the whole universe, without DESeq2's independent filtering.");
        }
        let detection = Detection::of(&cohort, &design);
        let is_in_one_group =
            |gene: usize| detection.as_ref().is_some_and(|seen| seen.only(&cohort.expression.genes[gene]).is_some());
        let tested = (0..effects.p.len()).filter(|&gene| !effects.p[gene].is_nan() || is_in_one_group(gene));
        let row = |gene: usize| Row {
            gene: cohort.expression.genes[gene].clone(),
            effect: effects.effect[gene],
            statistic: effects.statistic[gene],
            p: effects.p[gene],
        };
        let rows = tested.map(row).collect();
        let effect_label =
            format!("log2 fold change, {}", design.contrast.as_ref().map(Contrast::label).unwrap_or_default());
        Ok(Evidence { rows, effect_label, model: Some((model, design)), is_filtered: false, detection })
    }

    fn select(
        &self,
        rows: Vec<Row>,
        contrast: Option<Contrast>,
        detection: Option<Rc<Detection>>,
        notes: &mut Notes,
    ) -> (Tested, Vec<bool>) {
        let (names, effect, statistic, p): (Vec<String>, Vec<f64>, Vec<f64>, Vec<f64>) =
            rows.into_iter().map(|row| (row.gene, row.effect, row.statistic, row.p)).collect();
        let mut selection = self.selecting.select(&effect, &p);
        let only = names.iter().enumerate().filter_map(|(gene, name)| Some((gene, detection.as_ref()?.only(name)?)));
        for (gene, call) in only {
            selection.selected[gene] = true;
            selection.calls[gene] = call;
            notes.info("Proteins that were seen in one group only were selected too, as higher in that group.");
        }
        notes.info(selection.describe(self.selecting));
        let effects = Effects { effect, statistic, p, ..Effects::default() };
        let order = effects.order();
        let (contrast, calling, p_adjusted) =
            (contrast.unwrap_or_default(), self.selecting.calling(), selection.p_adjusted);
        (
            Tested { unit: Unit::Gene, names, contrast, effects, p_adjusted, calling, order, detection },
            selection.selected,
        )
    }
}

impl super::Selection {
    /// How many genes were selected or, if none was, how near the best came.
    pub fn describe(&self, rule: Selecting) -> String {
        let [up, down] =
            [Call::Up, Call::Down].map(|call| grouped(self.calls.iter().filter(|&&own| own == call).count()));
        match self.selected.iter().filter(|&&selected| selected).count() {
            0 => format!(
                "No gene is selected {}, so no set can be enriched; the smallest adjusted p is {}. The method gsea \
                 needs no threshold.",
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
        let all = job.match_signed(&library, &genes, crate::study::signs::Signs::SPLIT).await?;
        let mut counted = vec![!annotated_only; genes.len()];
        all.members.iter().flatten().for_each(|&gene| counted[gene as usize] = true);
        let (sets, selected) = (all.within(limits, &mut job.notes)?, vec![false; genes.len()]);
        Ok(Self { genes, counted, selected, calls: Vec::new(), contrast: None, sets, noun: "gene" })
    }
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
            if let Some(detection) = &tested.detection {
                table = detection.add_counts(table, &universe.genes);
            }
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
        outcome.methods(
            format!("The universe was the {} {}.", count(self.universe.size(), self.universe.noun), self.origin),
            &[],
        );
    }
}

//! The method `compare_groups`: which sets differ between groups, and whether that holds.
//!
//! It answers with a test that keeps its error rate when genes are correlated (limma on GSVA scores), and shows beside
//! it what GSEA and camera say, and which findings hinge on one sample. It only combines other methods.

mod evidence;
mod figures;
mod hinges;
mod scale;
mod words;

use std::rc::Rc;

use evidence::{Evidence, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};
use setwise_report::{Error, Notes, Result, Table, words::count};

use super::camera::Camera;
use crate::{
    Outcome,
    cohort::Cohort,
    design::Design,
    differential::{
        Calling, Tested, Unit, limma,
        model::{Fitted, Model},
    },
    enrichment::{self, Detail, Enriched, Permute, Plan, Ranked, Source, ranking::Rule},
    job::Job,
    method::{About, Method, Need},
    options::{Auto, SizeOptions},
    reflected::Reflected,
    scores::{Gsva, Scores, score},
    sets::{Sets, places_among},
};

/// With fewer distinct relabellings than this, samples are not permuted.
const FEW_RELABELLINGS: f64 = 100.0;

/// Finds the sets that differ between groups with a test that keeps its error rate, and shows the other evidence.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct CompareGroups {
    #[serde(flatten)]
    sizes: SizeOptions<15, 500>,
    /// The false discovery rate at which a set counts as supported.
    #[schemars(range(min = 0, max = 1))]
    alpha: f64,
    /// The number of null draws for GSEA.
    #[schemars(range(min = 1, max = 1_000_000))]
    permutations: usize,
}

impl Default for CompareGroups {
    fn default() -> Self {
        Self { sizes: SizeOptions::default(), alpha: 0.05, permutations: 1000 }
    }
}

/// All that was found. The sets are those of `scores`.
struct Comparison {
    /// The fitted samples.
    design: Design,
    scores: Rc<Scores>,
    /// The scores with this run's design, which those kept from an earlier run may lack.
    scored: Cohort,
    tested: Tested,
    /// GSEA, permuting genes.
    enriched: Enriched,
    /// The null of GSEA permuting samples, if that was run.
    sample_plan: Option<Plan>,
    evidence: Vec<Evidence>,
    alpha: f64,
}

impl Method for CompareGroups {
    const ABOUT: About = About {
        name: "compare_groups",
        title: "Comparison of groups",
        question: "Which pathways differ between groups?",
        needs: &[&[Need::Expression, Need::Variable, Need::Sets]],
        uses: &[],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let (cohort, were_counts) = scale::logged_cohort(job).await?;
        let cohort = fitted_only(cohort, &mut job.notes)?;
        let design = cohort.design(&mut job.notes)?;
        let scores = score(&mut Gsva::with_sizes(self.sizes.min_size, self.sizes.max_size), job, &cohort).await?;
        let scored = cohort.with_values(Rc::clone(&scores.cohort.expression), "scores");
        let effects = limma::test(&scored.expression, &design, false, &mut Notes::default())?;
        let calling = Calling { alpha: self.alpha, min_effect: 0.0 };
        let tested = Tested::new(Unit::Set, scores.sets.names.clone(), &design, effects, calling);

        let mut options = enrichment::Options {
            ranking: Auto::Given(enrichment::RankingName::Limma),
            ranking_options: Map::from_iter([("trend".into(), json!(were_counts))]),
            permutations: self.permutations,
            ..enrichment::Options::default()
        };
        let ranked = Ranked::new(job, Source::Expression("expression", cohort.clone()), &mut options).await?;
        let sets = same_sets(job, &scores.sets, &ranked.genes).await?;
        if sets.names.is_empty() {
            let remedy = "Leave out the samples that lack most values, or fill those in.";
            return Err(Error::new("No gene of any set has enough values in both groups to be tested.", remedy));
        }
        let enriched = gsea(job, &ranked, &sets, &mut options, Permute::Genes).await?;
        let by_samples = if ranked.arrangements() >= FEW_RELABELLINGS {
            Some(gsea(job, &ranked, &sets, &mut options, Permute::Samples).await?)
        } else {
            let ways = count(ranked.arrangements() as usize, "way");
            job.notes
                .info(format!("The samples can be labelled in only {ways}, too few to permute, so p_samples is NA."));
            None
        };
        let (model, fitted) = gene_model(&ranked);
        let camera = camera(job, &cohort, &design, model, &scores.sets).await?;

        let mut evidence = evidence::gather(&tested, &enriched, by_samples.as_ref(), &camera);
        hinges::find(&mut evidence, &scored, &design, self.alpha, &mut job.notes);
        evidence::group_into_themes(&mut evidence, &tested.order, &enriched);
        let genes = Tested::new(Unit::Gene, cohort.expression.genes.clone(), &design, fitted.effects.clone(), calling);
        let sample_plan = by_samples.map(|enriched| enriched.plan);
        let comparison =
            Comparison { design, scores, scored, tested, enriched, sample_plan, evidence, alpha: self.alpha };

        let mut outcome = words::outcome(&comparison);
        outcome.table(comparison.table());
        outcome.table(comparison.scores.table("scores"));
        outcome.table(genes.table(|table| table));
        figures::add(&mut outcome, comparison, genes, cohort);
        Ok(outcome)
    }
}

/// The cohort without the samples that the design leaves out, since each sample's score depends on the others.
fn fitted_only(cohort: Cohort, notes: &mut Notes) -> Result<Cohort> {
    let samples = cohort.design(notes)?.samples;
    let genes: Vec<usize> = (0..cohort.expression.genes.len()).collect();
    Ok(if samples.len() < cohort.sheet.samples.len() { cohort.select(&genes, &samples) } else { cohort })
}

fn gene_model(ranked: &Ranked) -> (Model, &Fitted) {
    match ranked.experiment().map(|experiment| &experiment.rule) {
        Some(Rule::Model(model, fitted, _)) => (*model, fitted),
        _ => unreachable!("the genes were ranked by limma"),
    }
}

/// Those of the `scored` sets that have some but not all of `genes`, as places among them.
async fn same_sets(job: &mut Job<'_>, scored: &Sets, genes: &[String]) -> Result<Sets> {
    // The match has been reported once already, on nearly the same genes.
    let (job, smallest) = (&mut job.aside(), scored.sizes().min().unwrap_or(0));
    let written = job.gene_sets_down_to(smallest, "sets", &job.recipe.inputs.sets.clone(), genes).await?;
    let all = job.match_sets(&written, genes).await?;
    let same = all.select(&places_in(&scored.names, &all).into_iter().flatten().collect::<Vec<_>>());
    same.within(crate::sets::Limits::new(1, usize::MAX).short_of(genes.len()), &mut job.notes)
}

/// Where each of `names` stands among `sets`.
fn places_in(names: &[String], sets: &Sets) -> Vec<Option<usize>> {
    places_among(&sets.names, names).collect()
}

async fn gsea(
    job: &mut Job<'_>,
    ranked: &Rc<Ranked>,
    sets: &Sets,
    options: &mut enrichment::Options,
    permute: Permute,
) -> Result<Enriched> {
    // Its notes speak of options and columns that this method does not have.
    let job = &mut job.aside();
    let plan = Plan::new(job, ranked, options, permute, &mut Auto::Auto)?;
    enrichment::test(job, ranked, sets, plan, &[1.0], Detail::PValues).await
}

/// camera's statistic and p for each of the `scored` sets; NaN where too many values are missing.
async fn camera(
    job: &mut Job<'_>,
    cohort: &Cohort,
    design: &Design,
    model: Model,
    scored: &Sets,
) -> Result<Vec<(f64, f64)>> {
    let (expression, unknown) = (&cohort.expression, (f64::NAN, f64::NAN));
    let is_complete = |gene: usize| !expression.row(gene).iter().any(|value| value.is_nan());
    if 2 * (0..expression.genes.len()).filter(|&gene| is_complete(gene)).count() < expression.genes.len().max(6) {
        job.notes.info("Most genes lack a value in some sample, and camera needs them all, so p_camera is NA.");
        return Ok(vec![unknown; scored.len()]);
    }
    let reflected = Reflected::new(job, cohort, design.clone(), model).await?;
    let sets = same_sets(job, scored, &reflected.genes).await?;
    let (tests, _) = Camera::default().test(&reflected, &sets.members);
    let found = |place: Option<usize>| place.map_or(unknown, |set| (tests.statistic[set], tests.p[set]));
    Ok(places_in(&scored.names, &sets).into_iter().map(found).collect())
}

impl Comparison {
    /// The sets with this verdict, by p.
    fn with_verdict(&self, verdict: Verdict) -> Vec<usize> {
        self.tested.order.iter().copied().filter(|&set| self.evidence[set].verdict == verdict).collect()
    }

    fn table(&self) -> Table {
        let (sets, effects, evidence) = (&self.scores.sets, &self.tested.effects, || self.evidence.iter());
        Table::new("sets", &format!("The evidence on each set: {}", self.tested.contrast.label()))
            .text("set", &sets.names)
            .counts("size", sets.sizes())
            .text("verdict", evidence().map(|own| own.verdict.name()))
            .numbers("effect", effects.effect.clone())
            .numbers("p", effects.p.clone())
            .numbers("p_adjusted", self.tested.p_adjusted.clone())
            .numbers("nes", evidence().map(|own| own.genes.sign))
            .numbers("p_genes_adjusted", evidence().map(|own| own.genes.p))
            .numbers("p_samples", evidence().map(|own| own.samples.p))
            .numbers("p_camera", evidence().map(|own| own.camera.p))
            .optional_text("hinges_on", evidence().map(|own| own.hinges.as_ref().map(|names| names.join(","))))
            .optional_text("theme", evidence().map(|own| own.theme.map(|set| &sets.names[set])))
            .optional_text(
                "leading_edge",
                evidence().map(|own| own.in_gsea.map(|set| self.enriched.leading_genes(set))),
            )
            .select(&sets.by_p(&effects.p))
    }
}

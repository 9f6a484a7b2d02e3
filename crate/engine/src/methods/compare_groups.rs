//! The method `compare_groups`: which sets differ between groups, and whether that holds.
//!
//! A finding must pass two tests, since there are two ways to be wrong. Rotating the samples asks whether it would hold
//! in other samples; random sets of genes ask whether the set stands out from the other genes.

mod by_genes;
mod by_samples;
mod evidence;
mod figures;
mod hinges;
mod scores;
mod words;

use std::rc::Rc;

use evidence::{Evidence, Test};
use schemars::JsonSchema;
use scores::Centred;
use serde::{Deserialize, Serialize};
use setwise_data::{Columns, Expression};
use setwise_report::{Notes, Result, Table, words::count};
use setwise_stats::membership::Half;

use super::{
    camera::Camera,
    cell_scores::{CellScores, Ucell},
};
use crate::{
    methods::method::Method,
    models::{
        differential::{Calling, Tested, USUAL_FDR, limma::LimmaOptions, means, model::GeneModel},
        enrichment::{
            self, Detail, Enriched, PMethod, Permute, Plan, Ranked, Score, SideName,
            ranking::{Experiment, Rule},
        },
        gene_effects::{GeneEffects, Residuals},
        options::{Auto, SizeOptions},
        verdict::Verdict,
    },
    run::{
        about::{About, Need},
        calls::Calls,
        job::Job,
        outcome::Outcome,
    },
    study::{
        cohort::Cohort,
        design::{Design, Tests},
        prepare::Takes,
        sets::{Sets, indices_among},
        signs::{Joining, WeightUse},
    },
};

/// Finds the sets whose difference between groups is larger than the variation between samples, and larger than the
/// change in other genes.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct CompareGroups {
    #[serde(flatten)]
    sizes: SizeOptions<15, 500>,
    /// The false discovery rate at which a set counts as supported.
    #[schemars(range(min = 0, max = 1))]
    alpha: f64,
    /// The number of null draws.
    #[schemars(range(min = 1, max = 1_000_000))]
    permutations: usize,
    #[serde(flatten)]
    joining: Joining,
}

impl Default for CompareGroups {
    fn default() -> Self {
        Self { sizes: SizeOptions::default(), alpha: USUAL_FDR, permutations: 1000, joining: Joining::default() }
    }
}

/// All that was found.
struct Comparison {
    /// Every sample is fitted.
    design: Design,
    /// Sets by samples.
    scored: Cohort,
    /// The effect on each set's score, with the larger p of the two tests.
    tested: Rc<Tested>,
    /// Their members are ranks, with signs.
    sets: Rc<Sets>,
    /// GSEA of each set's larger half against random sets of genes, for the normalised scores and the leading edges.
    enriched: Enriched,
    evidence: Vec<Evidence>,
}

impl Method for CompareGroups {
    const ABOUT: About = About {
        name: "compare_groups",
        title: "Comparison of groups",
        question: "Which pathways differ between groups?",
        needs: &[&[Need::LogExpression, Need::Variable, Need::Sets]],
        uses: &[],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        if job.lacks_replicates().await? {
            return self.ucell().run(job).await;
        }
        let cohort = testable(job.cohort(Takes::Log).await?, &mut job.notes)?;
        let design = cohort.design_for(Tests::Joint, &mut job.notes)?;
        let model = GeneModel::Limma(LimmaOptions { trend: cohort.needs_trend() });
        let fitted = model.fit(job, &cohort, &design).await?;
        let rule = Rule::Model(model, Rc::clone(&fitted), Score::Statistic);
        let (sets, enriched) =
            self.gsea(job, Experiment { cohort: cohort.clone(), design: design.clone(), rule }).await?;
        let ranked = &enriched.ranked;

        let (of_samples, statistics) =
            &*by_samples::test(job, &cohort, &design, ranked, &sets.members, self.permutations).await?;
        let of_genes = by_genes::test(statistics.view(), &sets.members);
        let mut camera = camera(job, &cohort, &design, model, &enriched).await?;
        camera.iter_mut().enumerate().for_each(|(set, test)| test.statistic *= larger_half(&sets, set).sign());

        job.reserve(3.0 * (ranked.rows.len() + sets.len()) as f64 * design.samples.len() as f64)?;
        let centred = Centred::new(&cohort.expression, &ranked.rows);
        let scores = Expression::new(sets.names.clone(), cohort.sheet.samples.clone(), centred.scores(&sets.members));
        let effects = scores::effects(&scores, &design);
        let mut evidence = evidence::gather(of_samples, &of_genes, &camera, &effects.effect, self.alpha);
        if cohort.columns == Columns::Cells {
            evidence.iter_mut().for_each(Evidence::for_cells);
        }
        let tested = Rc::new(evidence::tested(&evidence, &sets, &design, effects, self.alpha));
        let errors: Vec<f64> = ranked.rows.iter().map(|&row| fitted.effects.se[row]).collect();
        hinges::find(
            &mut evidence,
            centred.standardized(&errors),
            &sets,
            (&cohort, &design),
            self.alpha,
            &mut job.notes,
        );
        evidence::group_into_themes(&mut evidence, &tested.order, &enriched);

        let genes = Tested::of_genes(&cohort, &design, fitted.effects.clone(), Calling::at(self.alpha));
        let comparison =
            Comparison { design, scored: cohort.with_values(scores, "scores"), tested, sets, enriched, evidence };
        let mut outcome = words::outcome(&comparison);
        outcome.table(comparison.table());
        outcome.table(crate::models::scores::table("scores", &comparison.scored.expression));
        outcome.table(genes.table(|table| table));
        let Comparison { tested, design, scored, evidence, .. } = &comparison;
        let is_called = evidence.iter().map(|own| own.verdict == Verdict::Supported).collect();
        outcome.calls = Some(Calls { is_called, ..tested.calls() });
        means::add(&mut outcome, tested, comparison.with_verdict(Verdict::Supported), design, &scored.expression);
        figures::add(&mut outcome, comparison, genes, cohort);
        Ok(outcome)
    }

    async fn finish(&mut self, job: &mut Job<'_>, outcome: &mut Outcome) -> Result<()> {
        if outcome.is_descriptive {
            self.ucell().finish(job, outcome).await
        } else if job.metadata(&job.study()).await?.0.columns == Columns::Cells {
            self.ucell().illustrate(job, outcome).await
        } else {
            Ok(())
        }
    }
}

impl CompareGroups {
    fn ucell(&self) -> CellScores<Ucell> {
        CellScores::like(self.sizes.limits(), self.alpha, self.joining)
    }

    /// Ranks the genes by their moderated statistic, and finds each set's enrichment in that ranking.
    async fn gsea(&self, job: &mut Job<'_>, experiment: Experiment) -> Result<(Rc<Sets>, Enriched)> {
        let side = Auto::Given(if experiment.design.is_joint() { SideName::Up } else { SideName::Both });
        let mut options =
            enrichment::Options { side, permutations: self.permutations, sizes: self.sizes, ..Default::default() };
        let ranked = Ranked::of_experiment(job, "expression", experiment)?;
        let limits = self.sizes.limits().short_of(ranked.genes.len());
        let sets = job.signed_sets(&ranked.genes, limits, self.joining.with(WeightUse::Signs)).await?;
        let halves = sets.members.has_weights().then(|| {
            job.notes.info("For a signed set, nes, the leading edge and p_camera come from its larger half.");
            let members = (0..sets.len()).map(|set| sets.members.half(set, larger_half(&sets, set))).collect();
            Sets { members, ..sets.clone() }
        });
        // Its notes speak of options and columns that this method does not have.
        let job = &mut job.fork();
        let plan = Plan::new(job, &ranked, &mut options, Permute::Genes, &mut Auto::Given(PMethod::SameSign))?;
        let tested = halves.as_ref().unwrap_or(&sets);
        let enriched = enrichment::test(job, &ranked, tested, plan, &[1.0], Detail::PValues).await?;
        Ok((if halves.is_some() { Rc::new(sets) } else { Rc::clone(&enriched.sets) }, enriched))
    }
}

/// The half that stands for a set where signs cannot be used.
fn larger_half(sets: &Sets, set: usize) -> Half {
    let [up, down] = sets.members.half_sizes(set);
    if up >= down { Half::Up } else { Half::Down }
}

/// The fitted samples, and the genes that vary among them. Constant genes would spoil the prior and the ranks of the rest.
fn testable(cohort: Cohort, notes: &mut Notes) -> Result<Cohort> {
    let design = cohort.design_for(Tests::Joint, notes)?;
    let matrix = &cohort.expression;
    let varies = |&gene: &usize| {
        let row = matrix.row(gene);
        let mut observed = design.samples.iter().map(|&sample| row[sample]).filter(|value| !value.is_nan());
        observed.next().is_some_and(|first| observed.any(|value| value != first))
    };
    let genes: Vec<usize> = (0..matrix.genes.len()).filter(varies).collect();
    if genes.len() < matrix.genes.len() {
        let constant = count(matrix.genes.len() - genes.len(), cohort.row_noun());
        let reason = if cohort.has_proteins { "fewer than two different values in" } else { "the same value in all" };
        notes.info(format!("Dropped {constant} with {reason} the samples that are compared."));
    }
    let is_whole = genes.len() == matrix.genes.len() && design.samples.len() == matrix.samples.len();
    Ok(if is_whole { cohort } else { cohort.select(&genes, &design.samples) })
}

/// camera's test of each set; NaN for a joint test, or where too many values are missing.
async fn camera(
    job: &mut Job<'_>,
    cohort: &Cohort,
    design: &Design,
    model: GeneModel,
    enriched: &Enriched,
) -> Result<Vec<Test>> {
    let Enriched { ranked, sets, .. } = enriched;
    let matrix = &cohort.expression;
    let is_complete = |&gene: &usize| !matrix.row(gene).iter().any(|value| value.is_nan());
    if design.is_joint() {
        return Ok(vec![Test::UNKNOWN; sets.len()]);
    } else if 2 * (0..matrix.genes.len()).filter(is_complete).count() < matrix.genes.len().max(6) {
        job.notes.info("Most genes lack a value in some sample, and camera needs them all, so p_camera is NA.");
        return Ok(vec![Test::UNKNOWN; sets.len()]);
    }
    let effects = GeneEffects::new(job, cohort, design.clone(), model, Residuals::AnyBasis).await?;
    let rows: Vec<Option<usize>> = indices_among(&effects.genes, &ranked.genes).collect();
    let in_camera =
        |members: &[u32]| members.iter().filter_map(|&rank| Some(rows[rank as usize]? as u32)).collect::<Vec<_>>();
    let (tests, _) = Camera::default().test(&effects, &sets.members.iter().map(in_camera).collect());
    Ok(Test::adjusted(&tests.statistic, &tests.p))
}

impl Comparison {
    fn sets(&self) -> &Sets {
        &self.sets
    }

    fn alpha(&self) -> f64 {
        self.tested.calling.alpha
    }

    /// The sets with this verdict, by p.
    fn with_verdict(&self, verdict: Verdict) -> Vec<usize> {
        self.tested.order.iter().copied().filter(|&set| self.evidence[set].verdict == verdict).collect()
    }

    fn table(&self) -> Table {
        let sets = self.sets();
        let evidence = || self.evidence.iter();
        let intervals: Vec<(f64, f64)> = (0..sets.len()).map(|set| self.tested.effects.interval(set)).collect();
        Table::new("sets", &format!("The evidence on each set: {}", self.tested.contrast.label()))
            .text("set", &sets.names)
            .counts("size", sets.sizes())
            .text("verdict", evidence().map(|own| own.verdict.name()))
            .numbers("effect", self.tested.effects.effect.clone())
            .numbers("p", self.tested.effects.p.clone())
            .numbers("p_adjusted", self.tested.p_adjusted.clone())
            .optional_text("why", evidence().map(|own| own.why))
            .numbers("effect_low", intervals.iter().map(|interval| interval.0))
            .numbers("effect_high", intervals.iter().map(|interval| interval.1))
            .numbers("p_samples", evidence().map(|own| own.samples.p))
            .numbers("p_samples_adjusted", evidence().map(|own| own.samples.p_adjusted))
            .numbers("p_genes", evidence().map(|own| own.genes.p))
            .numbers("p_genes_adjusted", evidence().map(|own| own.genes.p_adjusted))
            .numbers(
                "nes",
                self.enriched.runs[0].rows.iter().enumerate().map(|(set, row)| row.nes * larger_half(sets, set).sign()),
            )
            .numbers("p_camera", evidence().map(|own| own.camera.p))
            .optional_text("hinges_on", evidence().map(|own| own.hinges.as_ref().map(|names| names.join(","))))
            .optional_text("theme", evidence().map(|own| own.theme.map(|set| &sets.names[set])))
            .text("leading_edge", (0..sets.len()).map(|set| self.enriched.leading_genes(set)))
            .select(&self.tested.order)
    }
}

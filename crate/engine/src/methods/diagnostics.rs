//! The method `diagnostics`: which samples the model fits badly or leans on, and which column of the sample sheet it
//! may be missing (Oron, Jiang and Gentleman 2008).
//!
//! It is linear in the matrix, but for the clustering, which is quadratic in the samples.

mod associations;
mod figures;
mod findings;
mod measures;

use std::rc::Rc;

use associations::Association;
use measures::{Measures, Residual};
use ndarray::{ArrayView2, Axis};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{Error, Notes, Result, Table, words::count};
use setwise_stats::cluster::{Linkage, Tree, pearson_distances};

use crate::{
    methods::method::Method,
    models::options::{ANY_SIZE, SizeOptions},
    plots::Unit,
    recipe::Files,
    run::{
        about::{About, Need},
        citations::ORON,
        job::Job,
        outcome::Outcome,
    },
    study::{bands::BandLibrary, cohort::Cohort, design::Design, prepare::Takes},
};

/// Finds each sample's residuals and influence, over all genes and set by set.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Diagnostics {
    /// The kind of residual in every table and figure.
    residual: Residual,
    /// How many groups to cut the samples' tree into.
    #[schemars(range(min = 2))]
    clusters: usize,
    /// Also write the residuals, Cook's distances, DFFITS and DFBETAS of every gene.
    gene_tables: bool,
    #[serde(flatten)]
    sizes: SizeOptions<5, ANY_SIZE>,
}

impl Default for Diagnostics {
    fn default() -> Self {
        Self { residual: Residual::External, clusters: 2, gene_tables: false, sizes: SizeOptions::default() }
    }
}

/// The samples that have residuals, joined by the likeness of their set residuals.
struct Clustering {
    samples: Vec<usize>,
    tree: Tree,
    /// The cluster of each of `samples`, from 0.
    clusters: Vec<usize>,
}

/// All that was found. Samples are numbered as the fitted ones.
struct Diagnosis {
    /// The sheet of the fitted samples.
    cohort: Cohort,
    measures: Rc<Measures>,
    clustering: Option<Clustering>,
    /// By increasing p.
    associations: Vec<Association>,
}

impl Method for Diagnostics {
    const ABOUT: About = About {
        name: "diagnostics",
        title: "Residual diagnostics",
        question: "Which samples fit badly, and is my design missing something?",
        needs: &[&[Need::LogExpression]],
        uses: &[Need::Samples, Need::Variable, Need::Sets, Need::Cytobands],
    };

    const TAKES_EVERY_GROUP: bool = true;
    const TESTS_VARIABLE: bool = false;

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        if job.recipe.inputs.sets.is_empty() {
            let mut part = job.fork();
            part.recipe.inputs.sets = Files::Several(vec![format!("builtin:{}", BandLibrary::Leaves.name())]);
            let genes = part.cohort(Takes::Any).await?.expression.genes.clone();
            if part.knows_bands(&genes).await? {
                job.recipe.inputs.sets = part.recipe.inputs.sets;
            }
        }
        let mut cohort = job.cohort(Takes::UnnormalizedLog).await?;
        cohort.spec = Some(cohort.spec_of_every_group());
        let design = cohort.optional_design(&mut job.notes)?;
        let samples = design.samples.len() as f64;
        job.reserve(
            samples * (samples + if self.gene_tables { 10.0 } else { 3.0 } * cohort.expression.genes.len() as f64),
        )?;
        let inputs = (&cohort, &design, self.residual, self.sizes.limits());
        let measures = job.computed("residuals", inputs, async |job, (cohort, design, residual, limits)| {
            Measures::new(job, cohort, design, residual, limits).await
        });
        let measures = measures.await?;

        let cohort = cohort.select(&[], &design.samples);
        let clustering = self.cluster(&measures, &mut job.notes)?;
        let tested = |clustering| associations::test(&cohort.sheet, &design, clustering, &mut job.notes);
        let associations = clustering.as_ref().map(tested).unwrap_or_default();
        let diagnosis = Rc::new(Diagnosis { cohort, measures, clustering, associations });

        let mut outcome = findings::outcome(&diagnosis, job);
        diagnosis.add_tables(&mut outcome);
        if self.gene_tables {
            diagnosis
                .measures
                .gene_tables(&design, diagnosis.samples())
                .into_iter()
                .for_each(|table| outcome.table(table));
        }
        figures::add(&mut outcome, &diagnosis);
        self.describe(&mut outcome, &diagnosis, &design);
        Ok(outcome)
    }
}

impl Diagnostics {
    fn cluster(&self, measures: &Measures, notes: &mut Notes) -> Result<Option<Clustering>> {
        if measures.sets.len() < 3 {
            notes.info("With fewer than three sets, the samples cannot be clustered.");
            return Ok(None);
        }
        let samples = measures.samples_with_residuals();
        if self.clusters >= samples.len() {
            return Err(Error::new(
                format!("{} cannot be cut into {}.", count(samples.len(), "sample"), count(self.clusters, "cluster")),
                format!("Set clusters to at most {}.", samples.len() - 1),
            ));
        }
        let distances = pearson_distances(measures.set_residuals.select(Axis(1), &samples).t());
        let tree = Tree::new(distances, Linkage::Complete);
        Ok(Some(Clustering { clusters: tree.cut(self.clusters), samples, tree }))
    }

    fn describe(&self, outcome: &mut Outcome, diagnosis: &Diagnosis, design: &Design) {
        let measures = &diagnosis.measures;
        let sentences = format!(
            "A linear model ({}) was fitted to each of {} in {}. The {} residuals and Cook's distances were aggregated \
             over {} ({ORON}).",
            design.describe(),
            count(measures.genes().len(), "gene"),
            count(design.samples.len(), "sample"),
            self.residual.words(),
            match measures.unit {
                Unit::Set => count(measures.sets.len(), "gene set"),
                Unit::Gene => format!("the {} of greatest residual variance", count(measures.sets.len(), "gene")),
            },
        );
        outcome.methods(sentences, &[ORON]);
        if diagnosis.clustering.is_some() {
            let sentence = format!(
                "Samples were clustered by complete linkage on the correlation of their set residuals, and the {} \
                 clusters were compared with each unused annotation by Pearson's chi-squared or the Kruskal-Wallis test.",
                self.clusters
            );
            outcome.methods(sentence, &[]);
        }
    }
}

impl Diagnosis {
    fn samples(&self) -> &[String] {
        &self.cohort.sheet.samples
    }

    fn add_tables(&self, outcome: &mut Outcome) {
        let measures = &self.measures;
        let mut clusters = vec![f64::NAN; self.samples().len()];
        for (&sample, &cluster) in self.clustering.iter().flat_map(|found| found.samples.iter().zip(&found.clusters)) {
            clusters[sample] = (cluster + 1) as f64;
        }
        let quartile = |quartile: usize| measures.boxes.iter().map(move |five| five[quartile]);
        let samples = Table::new("samples", "Each sample's residuals and influence")
            .text("sample", self.samples())
            .numbers("leverage", measures.leverages().iter().copied())
            .numbers("residual_mean", measures.means.iter().copied())
            .numbers("residual_q1", quartile(1))
            .numbers("residual_median", quartile(2))
            .numbers("residual_q3", quartile(3))
            .numbers("influence", measures.influence())
            .numbers("cluster", clusters);
        outcome.table(samples);
        let greatest = measures.set_cooks.rows().into_iter().map(|row| row.fold(0.0, |most, &cook| cook.max(most)));
        let named = |name: &str, title: &str| Table::new(name, title).text("set", &measures.sets.names);
        let sets =
            named("sets", "The greatest influence of a sample on each set").counts("size", measures.sets.sizes());
        outcome.table(sets.numbers("max_influence", greatest));
        let wide = |name, title, values: ArrayView2<f64>| named(name, title).matrix(self.samples(), values);
        outcome.table(wide("set_residuals", "Each set's residual in each sample", measures.set_residuals.view()));
        outcome.table(wide("set_cooks", "Each sample's Cook's distance for each set", measures.set_cooks.view()));
        outcome.table(associations::table(&self.associations));
    }
}

//! The method `set_pca`: which sets' genes vary together, so that a few principal components describe them (Jiang and
//! Gentleman 2007).
//!
//! A set of m genes in n samples costs O(m·n·min(m, n)). The random sets cost at most that for each draw and size.

mod figures;
mod stages;

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Error, Result, Table,
    words::{count, grouped, rounded},
};
use setwise_stats::{
    adjust::benjamini_hochberg,
    describe::{mad, mean},
    linear::{Basis, LinearModel},
    spectrum::{components_before_isotropy, components_reaching},
};
use stages::{Analysed, LEADING};

use crate::{
    methods::method::Method,
    models::{
        differential::USUAL_FDR,
        options::{ANY_SIZE, SizeOptions},
    },
    run::{
        about::{About, Need},
        citations::{Citation, FDR, JIANG},
        job::Job,
        outcome::Outcome,
    },
    study::{cohort::Cohort, design::Design, prepare::Takes, responses::Responses, sets::Sets},
};

/// About the memory that a row of `loadings` or `coordinates` takes with its two names, counted in numbers.
const NUMBERS_PER_ROW: f64 = 30.0;

const MARDIA: Citation = Citation {
    short: "Mardia et al. 1979",
    reference: "Mardia KV, Kent JT, Bibby JM (1979). Multivariate Analysis. Academic Press.",
};

/// Counts the principal components that each set needs, and compares the count with those of random sets.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct SetPca {
    /// The share of a set's variance that its components must reach.
    #[schemars(range(min = 0, max = 1))]
    variance_share: f64,
    /// The level of the test that the remaining components are equal.
    #[schemars(range(min = 0, max = 1))]
    alpha: f64,
    /// How many random sets of each size to compare with. With 0 there are no p-values.
    #[schemars(range(max = 1_000_000))]
    permutations: usize,
    #[serde(flatten)]
    sizes: SizeOptions<10, ANY_SIZE>,
}

impl Default for SetPca {
    fn default() -> Self {
        Self { variance_share: 0.7, alpha: 0.05, permutations: 1000, sizes: SizeOptions::default() }
    }
}

/// The components of every set.
struct Found {
    genes: Vec<String>,
    sets: Sets,
    analysed: Vec<Analysed>,
    /// How many components each set needs.
    components: Vec<usize>,
    variance_share: f64,
    p: Vec<f64>,
}

impl Method for SetPca {
    const ABOUT: About = About {
        name: "set_pca",
        title: "Principal components of each set",
        question: "Do these genes move together?",
        needs: &[&[Need::LogExpression, Need::Sets]],
        uses: &[Need::Samples, Need::Variable, Need::Cytobands],
    };

    const TESTS_VARIABLE: bool = false;

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let cohort = job.cohort(Takes::Log).await?;
        let design = cohort.any_design(&mut job.notes)?;
        let df = Basis::new(&LinearModel { variable: None, ..design.model.clone() }).df();
        if df < 3 {
            return Err(Error::new(
                format!(
                    "After adjustment, {} leave {df} degrees of freedom, and 3 are needed.",
                    count(design.samples.len(), "sample")
                ),
                "Add samples, or adjust for fewer covariates.",
            ));
        }
        let inputs = (&*self, &cohort, &design);
        let found = job
            .computed("set components", inputs, async |job, (options, cohort, design)| {
                options.find(job, cohort, design).await
            })
            .await?;
        let cohort = cohort.select(&[], &design.samples);

        let mut outcome = Outcome::new(found.summary());
        outcome.table(found.table(df, self.alpha));
        outcome.table(found.loadings());
        outcome.table(found.coordinates(&cohort.sheet.samples));
        figures::add(&mut outcome, &(Rc::clone(&found), cohort));
        self.describe(&mut outcome, &found, &design);
        Ok(outcome)
    }
}

impl SetPca {
    async fn find(&self, job: &mut Job<'_>, cohort: &Cohort, design: &Design) -> Result<Found> {
        let mut responses = Responses::new(job, cohort, &design.samples, 3.0)?;
        responses.adjust(&design.model, &mut job.notes)?;
        responses.retain("whose median absolute deviation is 0", &mut job.notes, |row| {
            let (centre, spread) = (mean(row.iter().copied()), mad(row));
            row.iter_mut().for_each(|value| *value = (*value - centre) / spread);
            spread >= 1e-10
        })?;
        let sets = job.sets(&responses.genes, self.sizes.limits()).await?;
        let rows = sets.members.total_size() as f64 + sets.len() as f64 * design.samples.len() as f64;
        job.reserve(3.0 * responses.values.len() as f64 + NUMBERS_PER_ROW * rows)?;

        let analysed = stages::analyse(job.runner(), &responses, &sets).await?;
        let components: Vec<usize> =
            analysed.iter().map(|set| components_reaching(&set.variances, self.variance_share)).collect();
        let needs: Vec<[usize; 2]> = sets.sizes().zip(&components).map(|(size, &needed)| [size, needed]).collect();
        let p = match self.permutations {
            0 => vec![f64::NAN; sets.len()],
            draws => stages::compare(job, responses.values, &needs, self.variance_share, draws).await?,
        };
        Ok(Found { genes: responses.genes, sets, analysed, components, variance_share: self.variance_share, p })
    }

    fn describe(&self, outcome: &mut Outcome, found: &Found, design: &Design) {
        let terms = design.terms();
        let adjusted = if terms.is_empty() { String::new() } else { format!("adjusted for {} and ", terms.join(", ")) };
        let sentences = format!(
            "Genes were {adjusted}scaled by their median absolute deviation over {}. For each of {}, the principal \
             components needed to reach {} of the variance were counted ({JIANG}), as were those kept by the isotropy \
             test at level {} ({MARDIA}).",
            count(design.samples.len(), "sample"),
            count(found.sets.len(), "gene set"),
            found.share(),
            self.alpha,
        );
        outcome.methods(sentences, &[JIANG, MARDIA]);
        if self.permutations > 0 {
            let draws = count(self.permutations, "random set");
            let sentence = format!(
                "P-values came from {draws} of each size and were adjusted for the false discovery rate ({FDR})."
            );
            outcome.methods(sentence, &[FDR]);
        }
    }
}

impl Found {
    fn share(&self) -> String {
        format!("{}%", rounded(100.0 * self.variance_share))
    }

    fn ratio(&self, set: usize) -> f64 {
        self.components[set] as f64 / self.sets.members.get(set).len() as f64
    }

    /// The set of least p, and of fewest components for its size among equals.
    fn leading(&self) -> usize {
        let order =
            |&a: &usize, &b: &usize| self.p[a].total_cmp(&self.p[b]).then(self.ratio(a).total_cmp(&self.ratio(b)));
        (0..self.sets.len()).min_by(order).unwrap_or(0)
    }

    fn summary(&self) -> String {
        let first = self.leading();
        let leading = format!(
            "{} needs {} to reach {} of the variance of its {}",
            self.sets.names[first],
            count(self.components[first], "component"),
            self.share(),
            count(self.sets.members.get(first).len(), "gene")
        );
        let all = count(self.sets.len(), "set");
        if self.p[first].is_nan() {
            return format!("{leading}, the fewest for its size among {all}.");
        }
        let notable = grouped(benjamini_hochberg(&self.p).iter().filter(|&&p| p <= USUAL_FDR).count());
        format!(
            "In {notable} of {all}, the genes move together more than random ones do, at a false discovery rate of \
             {}%. {leading} (p {}).",
            100.0 * USUAL_FDR,
            rounded(self.p[first])
        )
    }

    fn table(&self, df: usize, alpha: f64) -> Table {
        let isotropy =
            |(set, size): (&Analysed, usize)| components_before_isotropy(&set.variances, size.max(df), alpha);
        let table = Table::new("sets", "The components that each set needs")
            .text("set", &self.sets.names)
            .counts("size", self.sets.sizes())
            .counts("components", self.components.iter().copied())
            .numbers("ratio", (0..self.sets.len()).map(|set| self.ratio(set)))
            .counts("isotropy_components", self.analysed.iter().zip(self.sets.sizes()).map(isotropy));
        self.by_component(table, |set, component| vec![set.share(component)])
            .numbers("p", self.p.iter().copied())
            .numbers("p_adjusted", benjamini_hochberg(&self.p))
            .select(
                &self.sets.by_significance(&self.p, &self.analysed.iter().map(|set| set.share(0)).collect::<Vec<_>>()),
            )
    }

    fn loadings(&self) -> Table {
        let table = Table::new("loadings", "Each member's loadings")
            .text(
                "set",
                self.sets.names.iter().zip(self.sets.sizes()).flat_map(|(name, size)| std::iter::repeat_n(name, size)),
            )
            .text("gene", self.sets.members.iter().flatten().map(|&gene| &self.genes[gene as usize]));
        self.by_component(table, |set, component| set.loadings.row(component).to_vec())
    }

    fn coordinates(&self, samples: &[String]) -> Table {
        let table = Table::new("coordinates", "Each sample's position on each set's components")
            .text("set", self.sets.names.iter().flat_map(|name| std::iter::repeat_n(name, samples.len())))
            .text("sample", self.sets.names.iter().flat_map(|_| samples));
        self.by_component(table, |set, component| set.scores.row(component).to_vec())
    }

    /// Adds the columns `pc1` and so on, with the rows that `values` gives for each set.
    fn by_component(&self, table: Table, values: fn(&Analysed, usize) -> Vec<f64>) -> Table {
        (0..LEADING).fold(table, |table, component| {
            table.numbers(&format!("pc{}", component + 1), self.analysed.iter().flat_map(|set| values(set, component)))
        })
    }
}

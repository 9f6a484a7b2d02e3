//! The method `gsepd` (Stamm 2019): from counts to changed genes, the sets enriched in them, and every sample's
//! projection on the significant ones.

mod comparison;
mod figures;
mod pairs;
mod tables;

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use setwise_report::{Result, words::rounded};

use crate::{
    methods::method::Method,
    models::{
        differential::{
            Calling,
            model::{GeneModel, ModelName},
        },
        lists::length::Bias,
        options::SizeOptions,
        projection::Clustering,
    },
    run::calls::Calls,
    run::{
        about::{About, Need},
        job::Job,
        outcome::Outcome,
    },
    study::prepare::vst::VST,
};

/// Runs DESeq2, then GOseq on the changed genes, then projects every sample on the significant sets.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Gsepd {
    /// The minimum mean normalised count of a gene that is included.
    #[schemars(range(min = 0))]
    min_mean: f64,
    /// A gene is changed if its adjusted p is at most this.
    #[schemars(range(min = 0, max = 1))]
    alpha: f64,
    /// A gene is changed only if its log2 fold change is at least this large.
    #[schemars(range(min = 0))]
    min_effect: f64,
    #[serde(flatten)]
    sizes: SizeOptions<2, 500>,
    /// A set is significant if its adjusted p is at most this in any of the three lists.
    #[schemars(range(min = 0, max = 1))]
    set_alpha: f64,
    /// The largest significant set to project.
    max_projected_size: usize,
    /// Sets to project whether or not they are significant, and whatever their size.
    always_project: Vec<String>,
    /// Compare every pair of the variable's levels. The design then names no test and no reference.
    all_pairs: bool,
    /// The options of deseq2.
    ranking_options: Map<String, Value>,
    /// What the enrichment test corrects for.
    bias: Bias,
    /// In the enrichment test, drop the genes that are in no set.
    annotated_only: bool,
    #[serde(flatten)]
    clustering: Clustering,
}

impl Default for Gsepd {
    fn default() -> Self {
        Self {
            min_mean: 20.0,
            alpha: 0.05,
            min_effect: 1.0,
            sizes: SizeOptions::default(),
            set_alpha: 0.05,
            max_projected_size: 500,
            always_project: Vec::new(),
            all_pairs: false,
            ranking_options: Map::new(),
            bias: Bias::default(),
            annotated_only: false,
            clustering: Clustering::default(),
        }
    }
}

impl Method for Gsepd {
    const ABOUT: About = About {
        name: "gsepd",
        title: "GSEPD",
        question: "Which gene sets changed, and where does every sample fall in them?",
        needs: &[&[Need::Counts, Need::TwoGroups, Need::Sets]],
        uses: &[Need::Lengths],
    };

    /// It filters by its own rule.
    fn advised_for_counts() -> Vec<crate::recipe::steps::Step> {
        Vec::new()
    }

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let model = GeneModel::named(ModelName::Deseq2, &mut self.ranking_options)?;
        let comparisons = if self.all_pairs {
            self.compare_all(job, model).await?
        } else {
            let fit = comparison::fit(job, model).await?;
            vec![self.compare(job, fit).await?]
        };

        let mut outcome =
            Outcome::new(if self.all_pairs { pairs::summary(&comparisons) } else { comparisons[0].summary() });
        tables::all(&comparisons, self.all_pairs).into_iter().for_each(|table| outcome.table(table));
        outcome.calls =
            outcome.report.table("enrichment").filter(|_| !self.all_pairs).map(|table| Calls::of_sets(table, None));
        model.describe(&mut outcome, &comparisons[0].design);
        self.describe(&mut outcome);
        figures::add(&mut outcome, &Rc::new(comparisons), self.all_pairs);
        Ok(outcome)
    }
}

impl Gsepd {
    fn calling(&self) -> Calling {
        Calling { alpha: self.alpha, min_effect: self.min_effect }
    }

    fn describe(&self, outcome: &mut Outcome) {
        if self.all_pairs {
            outcome.methods("Every other pair of levels was analysed in the same way, on its own.", &[]);
        }
        let genes = format!(
            "The universe was the genes with a p-value and a mean normalised count of at least {}. Among them, changed \
             genes were called {}, and listed as up, down and all.",
            self.min_mean,
            self.calling().describe()
        );
        outcome.methods(genes, &[]);
        self.bias.describe(outcome);
        let projected = format!(
            "Sets of up to {} genes that were enriched at a false discovery rate of {}% were projected, on \
             variance-stabilised counts ({VST}).",
            self.max_projected_size,
            rounded(100.0 * self.set_alpha)
        );
        outcome.methods(projected, &[VST]);
        self.clustering.describe(outcome);
    }
}

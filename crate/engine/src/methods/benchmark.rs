//! The method `benchmark`: how well each variant of GSEA and of over-representation tells sets that should be enriched
//! from sets that should not (Candia and Ferrucci 2024).

mod controls;
mod figures;
mod variants;

use controls::Controls;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Error, Result, Table,
    words::{count, rounded},
};
use setwise_stats::roc::Roc;
use variants::{Family, Variant};

use crate::{
    methods::method::Method,
    models::{
        enrichment::{self, Detail, Options, PMethod, Permute, Plan, RankingSource, Weights},
        options::Auto,
    },
    run::{
        about::{About, Need},
        citations::{CANDIA, Citation},
        job::Job,
        outcome::Outcome,
    },
};

const DELONG: Citation = Citation {
    short: "DeLong et al. 1988",
    reference: "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or more correlated receiver \
                operating characteristic curves: a nonparametric approach. Biometrics 44, 837-845.",
};

/// With `filter_positives`, a positive needs a p below this in some variant of GSEA.
const FILTER_LEVEL: f64 = 0.05;

/// Measures how well variants of GSEA and over-representation tell the given sets from negative controls.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Benchmark {
    /// The exponents of a gene's score in its weight: GSEA is run once with each.
    weights: Weights,
    /// The nulls to try.
    #[schemars(length(min = 1, max = 3))]
    permute: Vec<Permute>,
    /// How GSEA finds p. Multilevel applies to permuting genes alone.
    p_method: PMethod,
    /// How many random sets serve as negative controls, if the input negative_sets is not given.
    #[schemars(range(min = 1, max = 100_000))]
    negatives: usize,
    /// Over-representation selects the genes whose adjusted p is at most this.
    #[schemars(range(min = 0, max = 1))]
    alpha: f64,
    /// Keep only the positives with p < 0.05 in some variant of GSEA. That is circular, and inflates the AUC.
    filter_positives: bool,
    #[serde(flatten)]
    options: Options,
}

impl Default for Benchmark {
    fn default() -> Self {
        Self {
            weights: Weights::default(),
            permute: vec![Permute::Genes],
            p_method: PMethod::SameSign,
            negatives: 1000,
            alpha: 0.05,
            filter_positives: false,
            options: Options::default(),
        }
    }
}

/// Every variant's values on the controls, and how well they part them.
struct Scored {
    controls: Controls,
    variants: Vec<Variant>,
    /// One for each variant.
    curves: Vec<Roc>,
}

impl Method for Benchmark {
    const ABOUT: About = About {
        name: "benchmark",
        title: "Benchmark of enrichment methods",
        question: "Which variant of GSEA or ORA best finds sets known to be enriched?",
        needs: &[&[Need::Ranks, Need::Sets], &[Need::Expression, Need::Variable, Need::Sets]],
        uses: &[Need::NegativeSets],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let weights = self.weights.distinct()?.to_vec();
        let source = RankingSource::of(job, &self.options).await?;
        // One ranking serves every null, so it must be one that can be rotated if any is a rotation.
        let strictest = if self.permute.contains(&Permute::Rotations) { Permute::Rotations } else { Permute::Genes };
        let (ranked, _) = enrichment::rank_for(job, source, &mut self.options, &mut Auto::Given(strictest)).await?;
        let mut controls = Controls::new(job, &ranked, &self.options, self.negatives).await?;
        let (mut plans, mut variants) = (Vec::new(), Vec::new());
        for permute in [Permute::Genes, Permute::Samples, Permute::Rotations]
            .into_iter()
            .filter(|permute| self.permute.contains(permute))
        {
            let is_unsuited = permute != Permute::Genes && self.p_method == PMethod::Multilevel;
            let mut p_method = if is_unsuited { Auto::Auto } else { Auto::Given(self.p_method) };
            plans.push(Plan::new(job, &ranked, &mut self.options, permute, &mut p_method)?);
        }
        for &plan in &plans {
            let enriched = enrichment::test(job, &ranked, &controls.sets, plan, &weights, Detail::PValues).await?;
            variants.extend(variants::of_gsea(&enriched, &self.weights));
        }
        variants.extend(variants::of_ora(&ranked, self.options.score, &controls.sets, self.alpha, &mut job.notes));
        if self.filter_positives {
            filter_positives(job, &mut controls, &mut variants)?;
        }
        job.notes.info(
            "Random sets are exactly the null of gene permutation and of ORA. They lack the correlation of real sets, so a \
             benchmark on them favours those methods and cannot show their false positives on co-expressed sets. They are \
             also larger than most real sets, which can put ORA's AUC under 0.5 when few genes are selected.",
        );

        let curve =
            |variant: &Variant| Roc::new(&variant.values[..controls.positives], &variant.values[controls.positives..]);
        let scored = Scored { curves: variants.iter().map(curve).collect(), controls, variants };
        let mut outcome = Outcome::new(scored.summary());
        scored.tables().into_iter().for_each(|table| outcome.table(table));
        ranked.describe(&mut outcome);
        plans.iter().for_each(|plan| plan.describe(&mut outcome, scored.controls.sets.len(), &self.weights.describe()));
        self.describe(&mut outcome, &scored);
        figures::add(&mut outcome, scored);
        Ok(outcome)
    }
}

impl Benchmark {
    fn describe(&self, outcome: &mut Outcome, scored: &Scored) {
        if scored.variants.iter().any(|variant| !variant.family.is_gsea()) {
            let selected = format!("the genes with an adjusted p of at most {}", self.alpha);
            outcome.methods(format!("Over-representation among {selected} was tested by Fisher's exact test."), &[]);
        }
        if self.filter_positives {
            outcome.methods(
                format!("Only positive controls with p < {FILTER_LEVEL} in some variant of GSEA were kept."),
                &[],
            );
        }
        let sentence = format!(
            "Following {CANDIA}, each variant was judged by the area under the ROC curve of its p-values for {}, with a 95% \
             interval ({DELONG}).",
            scored.controls.describe()
        );
        outcome.methods(sentence, &[CANDIA, DELONG]);
    }
}

fn filter_positives(job: &mut Job, controls: &mut Controls, variants: &mut [Variant]) -> Result<()> {
    let is_found =
        |set: usize| variants.iter().any(|variant| variant.family.is_gsea() && variant.values[set] < FILTER_LEVEL);
    let kept: Vec<usize> = (0..controls.sets.len()).filter(|&set| set >= controls.positives || is_found(set)).collect();
    let (before, after) = (count(controls.positives, "positive control"), kept.len() - controls.negatives());
    if after == 0 {
        let cause = format!(
            "None of the {before} has p < {FILTER_LEVEL} in any variant of GSEA, so filter_positives leaves none."
        );
        return Err(Error::new(cause, "Turn filter_positives off."));
    }
    job.notes.warn(format!(
        "filter_positives kept {after} of {before}. Choosing them by the methods that are judged is circular, and inflates \
         the AUC."
    ));
    (controls.sets, controls.positives) = (controls.sets.select(&kept), after);
    variants.iter_mut().for_each(|variant| variant.values = kept.iter().map(|&set| variant.values[set]).collect());
    Ok(())
}

impl Scored {
    /// A variant's area and its interval, for a person: `0.91 (0.85 to 0.97)`.
    fn area_text(&self, variant: usize) -> String {
        let [area, lower, upper] = self.curves[variant].area();
        let interval = if lower.is_nan() { String::new() } else { format!(" ({lower:.2} to {upper:.2})") };
        format!("{area:.2}{interval}")
    }

    fn summary(&self) -> String {
        let areas: Vec<f64> = self.curves.iter().map(|curve| curve.area()[0]).collect();
        let order = setwise_stats::rank::order(&areas.iter().map(|area| -area).collect::<Vec<_>>());
        let (best, worst) = (order[0], order[order.len() - 1]);
        let rest = match &self.variants[worst] {
            _ if best == worst => String::new(),
            Variant { name, .. } => {
                format!(" The lowest of the {} is {}, for {name}.", areas.len(), rounded(areas[worst]))
            }
        };
        let (controls, name) = (self.controls.describe(), &self.variants[best].name);
        format!("For {controls}, the highest AUC is {}, for {name}.{rest}", self.area_text(best))
    }

    fn tables(&self) -> [Table; 3] {
        let (Controls { sets, positives, .. }, variants) = (&self.controls, &self.variants);
        let auc = Table::new("auc", "How well each variant separates the controls")
            .text("variant", variants.iter().map(|variant| &variant.name))
            .counts("positives", vec![*positives; variants.len()])
            .counts("negatives", vec![self.controls.negatives(); variants.len()]);
        let areas: Vec<[f64; 3]> = self.curves.iter().map(Roc::area).collect();
        let points = variants.iter().zip(&self.curves).flat_map(|(variant, curve)| {
            (1..).zip(curve.curve()).map(|(number, point)| (&variant.name, number, point))
        });
        let (names, numbers, points): (Vec<_>, Vec<usize>, Vec<[f64; 3]>) = points.collect();
        let roc = Table::new("roc", "The points of each ROC curve").text("variant", names).counts("point", numbers);
        let of_sets = Table::new("sets", "Each control's p in each variant")
            .text("set", &sets.names)
            .text("control", (0..sets.len()).map(|set| if set < *positives { "positive" } else { "negative" }))
            .counts("size", sets.sizes());
        [
            auc.matrix(["auc", "lower", "upper"], ndarray::aview2(&areas)),
            roc.matrix(["threshold", "false_positive_rate", "true_positive_rate"], ndarray::aview2(&points)),
            variants.iter().fold(of_sets, |table, variant| table.numbers(&variant.name, variant.values.clone())),
        ]
    }

    /// The indices of one family's variants.
    fn family(&self, family: Family) -> Vec<usize> {
        (0..self.variants.len()).filter(|&variant| self.variants[variant].family == family).collect()
    }
}

//! Each set's count of changed genes against its expectation, and the verdict on it.

use setwise_report::{
    Table,
    set_name::readable,
    words::{count, grouped, none_of, rounded},
};
use setwise_stats::{adjust::benjamini_hochberg, describe::mean};

use super::{Background, Genes, Posterior};
use crate::{
    models::{differential::Calling, verdict::Verdict},
    study::{design::Contrast, sets::Sets},
};

/// Every set against one estimate of the rate of change.
pub(super) struct Comparison {
    pub expected: Vec<f64>,
    p: Vec<f64>,
    p_adjusted: Vec<f64>,
}

pub(super) struct Counts {
    pub sets: Sets,
    pub contrast: Contrast,
    pub observed: Vec<f64>,
    pub by_gene: Comparison,
    by_set: Comparison,
    p_samples: Vec<f64>,
    pub verdicts: Vec<Verdict>,
    pub up: Vec<usize>,
    pub down: Vec<usize>,
    /// The sets by p.
    pub order: Vec<usize>,
}

impl Posterior {
    pub(super) fn count(&self, sets: Sets, genes: &Genes, contrast: Contrast, p_samples: Vec<f64>) -> Counts {
        let q = &genes.fit.posteriors;
        let members = || sets.members.iter().map(|members| members.iter().map(|&gene| gene as usize));
        let observed = genes.sums(&sets);
        let sizes = || sets.sizes().map(|size| size as f64);
        let against = |rate: f64| {
            let p: Vec<f64> = observed.iter().zip(sizes()).map(|(&seen, size)| self.tail.p(seen, size, rate)).collect();
            Comparison { expected: sizes().map(|size| size * rate).collect(), p_adjusted: benjamini_hochberg(&p), p }
        };
        let by_gene = against(match self.background {
            Background::All => mean(q.iter().copied()),
            Background::Sets => mean(sets.members.compact().0.into_iter().map(|gene| q[gene])),
        });
        let by_set = against(mean(observed.iter().zip(sizes()).map(|(seen, size)| seen / size)));
        let [up, down] = [1.0, -1.0].map(|sign| {
            let counts = |&gene: &usize| q[gene] >= self.min_posterior && sign * genes.effects[gene] > 0.0;
            members().map(|members| members.filter(counts).count()).collect()
        });
        let verdict = |(&of_genes, of_samples): (&f64, f64)| match (of_genes <= self.alpha, of_samples <= self.alpha) {
            (true, true) => Verdict::Supported,
            (true, false) => Verdict::Suggestive,
            (false, _) => Verdict::None,
        };
        let verdicts = by_gene.p_adjusted.iter().zip(benjamini_hochberg(&p_samples)).map(verdict).collect();
        let excess =
            observed.iter().zip(&by_gene.expected).map(|(seen, expected)| (seen - expected).max(0.0) / expected.sqrt());
        let order = sets.by_significance(&by_gene.p, &excess.collect::<Vec<_>>());
        Counts { order, sets, contrast, observed, by_gene, by_set, p_samples, verdicts, up, down }
    }
}

impl Counts {
    pub fn summary(&self, alpha: f64) -> String {
        let supported: Vec<usize> =
            self.order.iter().copied().filter(|&set| self.verdicts[set] == Verdict::Supported).collect();
        let sets = count(self.sets.len(), "set");
        let more =
            format!("more changed genes than expected ({}), {}", self.contrast.label(), Calling::at(alpha).describe());
        let Some(&first) = supported.first() else { return format!("{} is shown to contain {more}.", none_of(&sets)) };
        format!(
            "Of {sets}, {} contain{} {more}. The clearest is {}, with {} changed where {} would be expected ({} \
             higher, {} lower).",
            grouped(supported.len()),
            if supported.len() == 1 { "s" } else { "" },
            readable(&self.sets.names[first]),
            rounded(self.observed[first]),
            rounded(self.by_gene.expected[first]),
            self.up[first],
            self.down[first],
        )
    }

    pub fn table(&self) -> Table {
        Table::new("sets", "Each set's count of changed genes")
            .text("set", &self.sets.names)
            .counts("size", self.sets.sizes())
            .text("verdict", self.verdicts.iter().map(|verdict| verdict.name()))
            .numbers("observed", self.observed.clone())
            .numbers("expected", self.by_gene.expected.clone())
            .numbers("p", self.by_gene.p.clone())
            .numbers("p_adjusted", self.by_gene.p_adjusted.clone())
            .numbers("expected_by_set", self.by_set.expected.clone())
            .numbers("p_by_set", self.by_set.p.clone())
            .numbers("p_by_set_adjusted", self.by_set.p_adjusted.clone())
            .counts("up", self.up.clone())
            .counts("down", self.down.clone())
            .numbers("p_samples", self.p_samples.clone())
            .select(&self.order)
    }
}

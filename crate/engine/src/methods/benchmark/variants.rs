//! The variants that a benchmark judges, each with its p for every control.

use setwise_report::Notes;

use crate::{
    models::{
        differential::Call,
        enrichment::{Enriched, Permute, Ranked, Score, Weights},
        lists::{Hit, Selecting, fisher},
        options::Adjust,
    },
    study::sets::Sets,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Genes,
    Samples,
    Rotations,
    Signed,
    Unsigned,
}

impl Family {
    pub const ALL: [Self; 5] = [Self::Genes, Self::Samples, Self::Rotations, Self::Signed, Self::Unsigned];

    pub fn is_gsea(self) -> bool {
        matches!(self, Self::Genes | Self::Samples | Self::Rotations)
    }

    pub fn title(self) -> &'static str {
        ["GSEA, permuting genes", "GSEA, permuting samples", "GSEA, rotating samples", "Signed ORA", "Unsigned ORA"]
            [self as usize]
    }
}

pub(super) struct Variant {
    pub family: Family,
    /// Its name in the tables.
    pub name: String,
    /// What tells it from the rest of its family, for a legend.
    pub label: String,
    /// For each control; smaller is more enriched.
    pub values: Vec<f64>,
}

impl Variant {
    fn new(family: Family, suffix: &str, label: String, p: impl IntoIterator<Item = f64>) -> Self {
        let prefix = ["gsea_genes", "gsea_samples", "gsea_rotations", "ora_signed", "ora_unsigned"][family as usize];
        // Ten digits, so that p-values which differ only by rounding tie.
        let value = |p: f64| if p.is_nan() { 1.0 } else { format!("{p:.9e}").parse().unwrap_or(p) };
        Self { family, name: format!("{prefix}_{suffix}"), label, values: p.into_iter().map(value).collect() }
    }
}

pub(super) fn of_gsea(enriched: &Enriched, weights: &Weights) -> Vec<Variant> {
    let family = match enriched.plan.permute {
        Permute::Genes => Family::Genes,
        Permute::Samples => Family::Samples,
        Permute::Rotations => Family::Rotations,
    };
    let runs = enriched.runs.iter().zip(weights.names());
    runs.map(|(run, weight)| Variant::new(family, &weight, format!("weight {weight}"), run.p_values())).collect()
}

/// The four variants of over-representation among the ranked genes, if those have p-values.
pub(super) fn of_ora(ranked: &Ranked, score: Score, sets: &Sets, alpha: f64, notes: &mut Notes) -> Vec<Variant> {
    let Some((effects, p)) = ranked.effects_and_p(score) else {
        notes.info(
            "The genes have no p-values, so over-representation was left out. If the scores are signed -log10 p, set score \
             to \"signed_p\".",
        );
        return Vec::new();
    };
    let mut variants = Vec::new();
    for (adjust, suffix, label) in [(Adjust::Bonferroni, "bonferroni", "Bonferroni"), (Adjust::Bh, "bh", "BH")] {
        let selection = Selecting { adjust, alpha, min_effect: 0.0 }.select(&effects, &p);
        let in_list = |is_in: &dyn Fn(usize) -> bool| {
            let list: Vec<bool> = (0..p.len()).map(is_in).collect();
            fisher::test(&sets.members, &list).iter().map(Hit::p).collect::<Vec<f64>>()
        };
        let [up, down] = [Call::Up, Call::Down].map(|call| in_list(&|gene| selection.calls[gene] == call));
        variants.push(Variant::new(
            Family::Signed,
            suffix,
            label.into(),
            up.iter().zip(down).map(|(up, down)| up.min(down)),
        ));
        variants.push(Variant::new(Family::Unsigned, suffix, label.into(), in_list(&|gene| selection.selected[gene])));
    }
    variants.sort_by_key(|variant| variant.family as usize);
    variants
}

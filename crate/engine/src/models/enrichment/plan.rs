//! The null of one analysis, with every automatic choice made.

use std::rc::Rc;

use serde::Serialize;
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped},
};
use setwise_stats::enrichment::Side;

use super::{FGSEA, GSEA, Options, PMethod, Permute, Ranked, RankingName, RankingSource, options::SideName};
use crate::{
    models::{options::Auto, rotation::ROAST},
    run::{job::Job, outcome::Outcome},
    study::{
        design::{Design, Tests},
        prepare::Takes,
    },
};

/// From this many distinct relabellings on, `auto` permutes samples.
const ENOUGH_RELABELLINGS: f64 = 1000.0;

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Plan {
    pub side: Side,
    pub permute: Permute,
    pub p_method: PMethod,
    /// The number of draws to make.
    pub draws: usize,
    /// Whether the draws are all the relabellings that there are.
    pub exhaustive: bool,
    pub share_null: bool,
    pub min_p: f64,
    pub seed: u64,
}

/// Settles `permute`, and ranks the genes in a way that this null can repeat.
pub(crate) async fn rank_for(
    job: &mut Job<'_>,
    source: RankingSource,
    options: &mut Options,
    permute: &mut Auto<Permute>,
) -> Result<(Rc<Ranked>, Permute)> {
    let RankingSource::Expression(input, mut cohort) = source else {
        return Ok((Ranked::new(job, source, options).await?, permute.settle(|| Permute::Genes)));
    };
    let design = Design::new(&cohort.sheet, &cohort.spec.clone().unwrap_or_default(), &mut job.notes)?;
    design.check_hypothesis(Tests::Signed)?;
    if !design.is_plain() && permute.given() == Some(Permute::Samples) {
        return Err(Error::new(
            "An interaction cannot be tested by permuting the samples.",
            "Set permute to \"auto\", which rotates them.",
        ));
    }
    let arrangements = if design.is_plain() { design.relabellings(0, 0).arrangements() } else { 0.0 };
    let is_automatic = permute.given().is_none();
    let permute =
        permute.settle(|| if arrangements >= ENOUGH_RELABELLINGS { Permute::Samples } else { Permute::Rotations });
    if permute == Permute::Rotations {
        design.check_effect()?;
        if crate::models::rotation::groups_of_subjects(&design).is_some() {
            let cause =
                "This method takes the samples as the replicates, but here the slopes of whole subjects are compared.";
            return Err(Error::new(cause, "Use compare_groups, which rotates whole subjects."));
        }
        let few = match design.is_plain() {
            true => format!("The samples can be labelled in only {}", count(arrangements as usize, "way")),
            false => "The samples of an interaction cannot be permuted".into(),
        };
        match options.ranking.given() {
            Some(RankingName::Limma) => {}
            Some(_) => {
                let start =
                    if is_automatic { format!("{few}, so they must be rotated, but only") } else { "Only".into() };
                return Err(Error::new(
                    format!("{start} a ranking by limma can be rotated."),
                    "Set ranking to \"auto\". To keep this ranking, set permute to \"samples\", which gives coarse p-values, \
                     or to \"genes\", which gives many false positives.",
                ));
            }
            None => {
                cohort = job.rescaled(input, cohort, Takes::Log).await?;
                options.ranking_options.entry("trend").or_insert(cohort.needs_trend().into());
            }
        }
        if is_automatic {
            job.notes.info(format!("{few}, so they were rotated instead."));
        }
    }
    Ok((Ranked::new(job, RankingSource::Expression(input, cohort), options).await?, permute))
}

impl Permute {
    /// What is done for the null, to follow a rate: `permuting genes`.
    pub fn describe(self) -> &'static str {
        ["permuting genes", "permuting samples", "rotating samples"][self as usize]
    }
}

impl Plan {
    /// Settles `side` and `p_method`, and refuses a null that the inputs do not allow.
    pub fn new(
        job: &mut Job,
        ranked: &Ranked,
        options: &mut Options,
        permute: Permute,
        p_method: &mut Auto<PMethod>,
    ) -> Result<Self> {
        let side = match options.side.settle(|| suited_side(ranked, &mut job.notes)) {
            SideName::Both => Side::Both,
            SideName::Up => Side::Up,
            SideName::Down => Side::Down,
        };
        let by_samples = permute == Permute::Samples;
        let p_method = p_method.settle(|| match permute {
            Permute::Genes => PMethod::Multilevel,
            Permute::Samples => PMethod::SameSign,
            Permute::Rotations => PMethod::Pooled,
        });
        if permute != Permute::Genes {
            check_samples(ranked, permute, p_method)?;
        }
        let exhaustive = by_samples && ranked.arrangements() <= options.permutations as f64;
        Ok(Self {
            side,
            permute,
            p_method,
            draws: if exhaustive { ranked.arrangements() as usize } else { options.permutations },
            exhaustive,
            share_null: options.share_null || permute != Permute::Genes,
            min_p: options.min_p,
            seed: job.recipe.seed,
        })
    }

    /// Whether all sets of one size have the same null scores.
    pub(super) fn is_by_size(self) -> bool {
        self.permute == Permute::Genes && self.share_null
    }

    /// What a count of null scores gains for the observed labelling: nothing if that is among the draws.
    pub(super) fn extra(self) -> f64 {
        f64::from(!self.exhaustive)
    }

    /// Says what a null of random genes cannot show.
    pub fn warn_of_correlation(self, notes: &mut Notes) {
        if self.permute == Permute::Genes {
            notes.warn(
                "Permuting genes treats them as independent, so sets whose genes are co-expressed get p-values that \
                 are too small. To learn whether a finding would replicate in other samples, give the expression \
                 matrix and leave permute at \"auto\".",
            );
        }
    }

    /// What ends a finding's main sentence: the limit of a null of random genes, or nothing.
    pub fn scope(self, ranked: &Ranked) -> String {
        if self.permute == Permute::Genes {
            format!("; this describes only the ranking{}, and may not replicate in other samples", ranked.limitation())
        } else {
            String::new()
        }
    }

    /// The draws, for a sentence: `1,000 random gene sets of each size`.
    pub fn describe_draws(self) -> String {
        match self.permute {
            Permute::Genes if self.share_null => format!("{} of each size", count(self.draws, "random gene set")),
            Permute::Genes => format!("{} for each set", count(self.draws, "random gene set")),
            Permute::Samples if self.exhaustive => format!("all {} permutations of the samples", grouped(self.draws)),
            Permute::Samples => format!("{} of the samples", count(self.draws, "random permutation")),
            Permute::Rotations => format!("{} of the samples ({ROAST})", count(self.draws, "random rotation")),
        }
    }

    /// Adds the test of `sets` sets to the methods paragraph. `weights` is `weight 1`, or the like.
    pub fn describe(self, outcome: &mut Outcome, sets: usize, weights: &str) {
        let end = match self.side {
            Side::Both => "either end",
            Side::Up => "the top",
            Side::Down => "the bottom",
        };
        let redone = match self.permute {
            Permute::Genes | Permute::Rotations => "",
            Permute::Samples => " (within any pairs and strata, ranking the genes again each time)",
        };
        let tested = format!("Enrichment of {} at {end} of the ranking", count(sets, "gene set"));
        let draws = self.describe_draws();
        let cited: &[_] = if self.permute == Permute::Rotations { &[GSEA, ROAST] } else { &[GSEA] };
        outcome
            .methods(format!("{tested} was tested by GSEA ({GSEA}) with {weights}, against {draws}{redone}."), cited);
        match self.p_method {
            PMethod::Multilevel => {
                let how = "by importance sampling or, where that was imprecise, by multilevel splitting";
                outcome.methods(format!("Small p-values were estimated {how} ({FGSEA})."), &[FGSEA]);
            }
            PMethod::SameSign => outcome.methods("P-values counted the null scores of the same sign.", &[]),
            PMethod::Absolute => outcome.methods("P-values counted the null scores of either sign.", &[]),
            PMethod::Pooled => outcome
                .methods("P-values counted the normalised null scores of the same sign, of all sets together.", &[]),
        }
    }
}

fn suited_side(ranked: &Ranked, notes: &mut Notes) -> SideName {
    let (side, absent, end) = match (ranked.scores[0], ranked.scores[ranked.scores.len() - 1]) {
        _ if ranked.experiment().is_some() => return SideName::Both,
        (_, 0.0..) => (SideName::Up, "negative", "top"),
        (..=0.0, _) => (SideName::Down, "positive", "bottom"),
        _ => return SideName::Both,
    };
    notes.info(format!(
        "The ranking has no {absent} score, so it was taken as one-sided and only its {end} was tested. Set side to \
         \"both\" to test its other end too."
    ));
    side
}

fn check_samples(ranked: &Ranked, permute: Permute, p_method: PMethod) -> Result<()> {
    if ranked.experiment().is_none() {
        Err(Error::new(
            "Samples cannot be permuted or rotated when the genes come already ranked.",
            "Set permute to \"genes\", or give expression, samples and a design in place of the ranks.",
        ))
    } else if p_method == PMethod::Multilevel {
        Err(Error::new(
            "Multilevel p-values are based on random sets of genes, but the null of this analysis comes from its \
             samples.",
            "Set p_method to \"auto\", or set permute to \"genes\".",
        ))
    } else if permute == Permute::Samples && ranked.arrangements() < 2.0 {
        Err(Error::new(
            "The samples can be labelled in only one way: no pair, and no level of the covariates, contains two \
             values of the variable.",
            "Take the pair or covariate that fixes the variable out of the design, or set permute to \"rotations\".",
        ))
    } else {
        Ok(())
    }
}

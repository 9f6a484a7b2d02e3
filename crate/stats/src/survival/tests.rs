//! The one-pass kernels against their definitions.

use libm::{exp, log};
use proptest::prelude::*;

use super::{concordance::concordance, risk_sets::RiskSets, *};
use crate::{
    linalg::dot,
    testing::{assert_close, seeded},
};

/// Efron's log-likelihood, with its first derivative and its information along `values`.
fn plain(FollowUp { times, events, strata }: &FollowUp, predictors: &[f64], values: &[f64]) -> [f64; 3] {
    let mut sums = [0.0; 3];
    for own in (0..times.len()).filter(|&sample| events[sample]) {
        let at_risk = (0..times.len()).filter(|&other| strata[other] == strata[own] && times[other] >= times[own]);
        let tied: Vec<usize> = at_risk.clone().filter(|&other| events[other] && times[other] == times[own]).collect();
        let gone = tied.iter().filter(|&&other| other < own).count() as f64 / tied.len() as f64;
        let weight = |other: usize| exp(predictors[other]) * if tied.contains(&other) { 1.0 - gone } else { 1.0 };
        let [total, first, second] =
            [0, 1, 2].map(|power| at_risk.clone().map(|other| weight(other) * values[other].powi(power)).sum::<f64>());
        sums[0] += predictors[own] - log(total);
        sums[1] += values[own] - first / total;
        sums[2] += second / total - (first / total).powi(2);
    }
    sums
}

fn cohorts() -> impl Strategy<Value = (FollowUp, Vec<f64>, Vec<f64>)> {
    prop::collection::vec((0..12_u8, any::<bool>(), 0..3_usize, -6..6_i8, -2.0..2.0), 5..150).prop_map(|rows| {
        let follow_up = FollowUp {
            times: rows.iter().map(|row| row.0.into()).collect(),
            events: rows.iter().map(|row| row.1).collect(),
            strata: rows.iter().map(|row| row.2).collect(),
        };
        (follow_up, rows.iter().map(|row| f64::from(row.3) / 2.0).collect(), rows.iter().map(|row| row.4).collect())
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_likelihood_and_its_derivatives_match_sums_over_risk_sets((follow_up, predictors, values) in cohorts()) {
        let risks = RiskSets::new(&follow_up);
        let (log_likelihood, merges) = risks.likelihood(&gather(&predictors, &risks.order));
        let derivatives = risks.derivatives(&merges, |_| 1.0);
        let arranged = gather(&values, &risks.order);
        let squares: Vec<f64> = risks.contrasts(&merges, &arranged).iter().map(|contrast| contrast * contrast).collect();
        let got = [log_likelihood, dot(&arranged, &derivatives.residuals), dot(&squares, &derivatives.weights)];
        got.iter().zip(plain(&follow_up, &predictors, &values)).for_each(|(&got, wanted)| assert_close(got, wanted, 1e-9));
    }

    #[test]
    fn concordance_matches_a_count_of_pairs((follow_up, predictors, _) in cohorts()) {
        let FollowUp { times, events, strata } = &follow_up;
        let all = (0..times.len()).flat_map(|first| (0..times.len()).map(move |second| (first, second)));
        let is_known = |&(a, b): &(usize, usize)| {
            events[a] && strata[a] == strata[b] && (times[a] < times[b] || (times[a] == times[b] && !events[b]))
        };
        let credit = |(a, b): (usize, usize)| 0.5 * (f64::from(predictors[a] > predictors[b]) + f64::from(predictors[a] >= predictors[b]));
        let credits: Vec<f64> = all.filter(is_known).map(credit).collect();
        prop_assume!(!credits.is_empty());
        let risks = RiskSets::new(&follow_up);
        let got = concordance(&risks, &gather(&predictors, &risks.order));
        assert_close(got, credits.iter().sum::<f64>() / credits.len() as f64, 1e-12);
    }
}

#[test]
fn a_predictor_that_orders_every_event_is_infinite_and_keeps_its_test() {
    let follow_up = FollowUp { times: (1..=20).map(f64::from).collect(), events: vec![true; 20], strata: vec![0; 20] };
    // One narrow gap needs a coefficient so large that the weights would overflow.
    let mut values: Vec<f64> = follow_up.times.iter().map(|time| -time).collect();
    values[10] = values[9] - 0.001;
    let fit = Cox::new(&follow_up, &[]).fit(&values).unwrap();
    let ratio = 2.0 * (1..=20).map(|at_risk| log(f64::from(at_risk))).sum::<f64>();
    assert!(fit.estimate.is_none() && fit.raises_hazard);
    assert_close(fit.p / crate::distribution::chi_square_upper(ratio, 1.0), 1.0, 1e-6);
}

#[test]
fn a_predictor_that_covariates_or_strata_account_for_is_not_fitted() {
    let ages: Vec<f64> = (0..12).map(|sample| f64::from(sample * 5 % 7)).collect();
    let strata: Vec<usize> = (0..12).map(|sample| sample % 2).collect();
    let by_stratum: Vec<f64> = strata.iter().map(|&stratum| stratum as f64).collect();
    let follow_up = FollowUp { times: (1..=12).map(f64::from).collect(), events: vec![true; 12], strata };
    let cox = Cox::new(&follow_up, &[ages.clone(), ages.clone()]);
    assert!([ages, by_stratum, vec![1.0; 12]].iter().all(|values| cox.fit(values).is_none()));
}

#[test]
fn groups_keep_ties_together() {
    assert_eq!(quantile_groups(&[5.0, 1.0, f64::NAN, 3.0, 3.0, 9.0], 2), [1, 0, 2, 0, 0, 1]);
    assert_eq!(quantile_groups(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 3), [0, 0, 1, 1, 2, 2]);
}

//! Kaplan-Meier curves, and the log-rank test between groups.

use super::{FollowUp, Z_95, cholesky::Cholesky, risk_sets::RiskSets};
use crate::{
    distribution::chi_square_upper,
    linalg::dot,
    rank::{Sorter, ties},
};

/// A curve at one time at which some sample's observation ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    /// The time.
    pub time: f64,
    /// How many samples are observed for at least so long.
    pub at_risk: usize,
    /// How many have the event at this time.
    pub events: usize,
    /// How many are censored at this time.
    pub censored: usize,
    /// The estimated share without an event, just after it.
    pub survival: f64,
    /// Greenwood's 95% interval on the log scale, at most 1; NaN where the curve is 0.
    pub interval: [f64; 2],
}

/// The curve of all the samples, whatever their strata (Kaplan and Meier 1958).
pub fn kaplan_meier(FollowUp { times, events, .. }: &FollowUp) -> Vec<CurvePoint> {
    let mut survival = 1.0;
    let mut variance = 0.0;
    let point = |(earlier, run): (usize, &[u32])| {
        let at_risk = times.len() - earlier;
        let events = run.iter().filter(|&&sample| events[sample as usize]).count();
        let left = (at_risk - events) as f64;
        survival *= left / at_risk as f64;
        variance += events as f64 / (at_risk as f64 * left);
        let end = |z: f64| if left > 0.0 { (survival * libm::exp(z * variance.sqrt())).min(1.0) } else { f64::NAN };
        let time = times[run[0] as usize];
        CurvePoint { time, at_risk, events, censored: run.len() - events, survival, interval: [-Z_95, Z_95].map(end) }
    };
    ties(times, Sorter::default().ascending(times)).map(point).collect()
}

/// Cuts `values` into so many `groups` of about equal size, from 0 for the lowest. Equal values stay together, and a
/// missing one gets `groups`.
#[inline(never)]
pub fn quantile_groups(values: &[f64], groups: usize) -> Vec<usize> {
    let mut of_sample = vec![groups; values.len()];
    let mut sorter = Sorter::default();
    let order = sorter.ascending(values);
    for (below, run) in ties(values, order) {
        let twice_rank = 2 * below + run.len() + 1;
        let group = (groups * twice_rank).div_ceil(2 * (order.len() + 1)) - 1;
        run.iter().for_each(|&sample| of_sample[sample as usize] = group);
    }
    of_sample
}

/// The p of the stratified log-rank test between `groups`, which are numbered from 0; NaN if there is only one.
pub fn log_rank(follow_up: &FollowUp, groups: &[usize]) -> f64 {
    log_rank_in_order(&RiskSets::new(follow_up), groups)
}

#[inline(never)]
pub(super) fn log_rank_in_order(risks: &RiskSets, groups: &[usize]) -> f64 {
    // The last group follows from the others.
    let side = groups.iter().copied().max().unwrap_or(0);
    let mut at_risk = vec![0.0; side + 1];
    let mut excess = vec![0.0; side + 1];
    let mut covariance = vec![0.0; side * side];
    let mut total = 0.0;
    for entry in &risks.entries {
        if entry.opens_stratum {
            at_risk.fill(0.0);
            total = 0.0;
        }
        for &sample in &risks.order[entry.start..entry.end] {
            at_risk[groups[sample]] += 1.0;
            excess[groups[sample]] += f64::from(entry.is_event);
            total += 1.0;
        }
        if !entry.is_event {
            continue;
        }
        let events = (entry.end - entry.start) as f64;
        let rate = events / total;
        let spread = rate * (total - events) / (total * f64::max(total - 1.0, 1.0));
        for row in 0..side {
            excess[row] -= rate * at_risk[row];
            for column in 0..=row {
                let own = if row == column { total } else { 0.0 };
                covariance[row * side + column] += spread * at_risk[row] * (own - at_risk[column]);
            }
        }
    }
    let factor = Cholesky::new(side, |row, column| covariance[row * side + column]);
    let standardized = factor.forward(&excess);
    match (0..side).filter(|&group| factor.pivot(group) > 0.0).count() {
        0 => f64::NAN,
        df => chi_square_upper(dot(&standardized, &standardized), df as f64),
    }
}

//! The partial likelihood with Efron's ties, and its derivatives, in one pass over the samples each.
//!
//! Going back in time, samples join the risk set one by one. A sample's **contrast** is its value less the weighted mean
//! of those before it. The variance in any risk set is a weighted sum of squared contrasts, as in Welford's algorithm, so
//! the whole information is one such sum too. Tied events are first merged with each other, and then join as one.
//!
//! Only the shares of weights are kept, so nothing overflows or cancels even when a coefficient runs off to infinity.

use libm::{exp, log};

use super::FollowUp;

/// One censored sample, or all the events at one time in one stratum.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub start: usize,
    pub end: usize,
    pub is_event: bool,
    pub opens_stratum: bool,
}

/// Every list of values that its methods take is in its `order`.
pub(super) struct RiskSets {
    /// The samples by stratum and decreasing time, with the censored before the events of the same time.
    pub order: Vec<usize>,
    pub entries: Vec<Entry>,
}

/// The shares of the total weight, once something has joined.
#[derive(Clone, Copy)]
pub(super) struct Merge {
    new: f64,
    old: f64,
}

impl Merge {
    #[inline]
    fn of(new: f64, old: f64) -> Self {
        let sum = new + old;
        let scale = 1.0 / sum;
        if sum >= f64::MIN_POSITIVE { Self { new: new * scale, old: old * scale } } else { Self { new: 0.0, old: 1.0 } }
    }
}

/// The derivatives of the log-likelihood for any predictor.
pub(super) struct Derivatives {
    /// The martingale residuals. The score is their product with the values.
    pub residuals: Vec<f64>,
    /// The information is the sum of these times the squared contrasts.
    pub weights: Vec<f64>,
}

impl RiskSets {
    pub fn new(FollowUp { times, events, strata }: &FollowUp) -> Self {
        let mut order: Vec<usize> = (0..times.len()).collect();
        order.sort_by(|&a, &b| {
            strata[a].cmp(&strata[b]).then(times[b].total_cmp(&times[a])).then(events[a].cmp(&events[b]))
        });
        let are_tied =
            |&a: &usize, &b: &usize| events[a] && events[b] && times[a] == times[b] && strata[a] == strata[b];
        let mut entries = Vec::new();
        let mut start = 0;
        for run in order.chunk_by(are_tied) {
            let opens_stratum = start == 0 || strata[order[start - 1]] != strata[run[0]];
            entries.push(Entry { start, end: start + run.len(), is_event: events[run[0]], opens_stratum });
            start += run.len();
        }
        Self { order, entries }
    }

    /// The log-likelihood of these linear `predictors`, and each sample's merge. An entry's first is that of the whole entry.
    #[inline(never)]
    pub fn likelihood(&self, predictors: &[f64]) -> (f64, Vec<Merge>) {
        let mut merges = vec![Merge { new: 0.0, old: 1.0 }; predictors.len()];
        let mut log_likelihood = 0.0;
        // Denominators are multiplied, and the logarithm is taken only now and then.
        let mut product = 1.0;
        // The weights are relative to the greatest so far, whose predictor is `top`.
        let mut top = 0.0;
        let mut total = 0.0;
        for &Entry { start, end, is_event, opens_stratum } in &self.entries {
            let own = &predictors[start..end];
            let greatest =
                own[1..].iter().fold(own[0], |greatest, &value| if value > greatest { value } else { greatest });
            if opens_stratum || greatest > top {
                total = if opens_stratum { 0.0 } else { total * exp(top - greatest) };
                top = greatest;
            }
            let mut joining = exp(own[0] - top);
            for (merge, predictor) in merges[start..end].iter_mut().zip(own).skip(1) {
                let weight = exp(predictor - top);
                *merge = Merge::of(weight, joining);
                joining += weight;
            }
            merges[start] = Merge::of(joining, total);
            if is_event {
                let each = if own.len() > 1 { joining / own.len() as f64 } else { joining };
                for (left, predictor) in (1_u32..).zip(own) {
                    log_likelihood += predictor - top;
                    product *= total + each * f64::from(left);
                    if !(1e-200..1e200).contains(&product) {
                        log_likelihood -= log(std::mem::replace(&mut product, 1.0));
                    }
                }
            }
            total += joining;
        }
        (log_likelihood - log(product), merges)
    }

    /// Each sample's contrast.
    #[inline(never)]
    pub fn contrasts(&self, merges: &[Merge], values: &[f64]) -> Vec<f64> {
        let mut contrasts = values.to_vec();
        let mut mean = 0.0;
        for &Entry { start, end, .. } in &self.entries {
            let mut joining = values[start];
            for sample in start + 1..end {
                contrasts[sample] -= joining;
                joining += merges[sample].new * contrasts[sample];
            }
            contrasts[start] = joining - mean;
            mean = merges[start].old * mean + merges[start].new * joining;
        }
        contrasts
    }

    /// The derivatives, with each entry's events counted so many `times`.
    #[inline(never)]
    pub fn derivatives(&self, merges: &[Merge], times: impl Fn(usize) -> f64) -> Derivatives {
        let [mut residuals, mut weights] = [(); 2].map(|()| vec![0.0; merges.len()]);
        // The expected events so far, among this entry and all that are observed for longer.
        let mut expected = 0.0;
        for (index, &Entry { start, end, is_event, .. }) in self.entries.iter().enumerate().rev() {
            let Merge { new, old } = merges[start];
            let count = if is_event { times(index) } else { 0.0 };
            let [for_others, for_own, between] =
                if end - start > 1 { efron_sums(merges[start], end - start) } else { [1.0; 3] };
            weights[start] = new * old * (expected + count * between);
            let mut own = new * (expected + count * for_own);
            for sample in (start + 1..end).rev() {
                weights[sample] = merges[sample].new * merges[sample].old * own;
                residuals[sample] = count - merges[sample].new * own;
                own *= merges[sample].old;
            }
            residuals[start] = count - own;
            expected = old * (expected + count * for_others);
        }
        Derivatives { residuals, weights }
    }
}

/// Over the risk sets of so many `tied` events, in which these keep the fraction f of their weight and the whole keeps t:
/// the sums of 1/t, f/t and f/t².
fn efron_sums(Merge { new, old }: Merge, tied: usize) -> [f64; 3] {
    (1..=tied).fold([0.0; 3], |[first, second, third], left| {
        let fraction = left as f64 / tied as f64;
        let scale = 1.0 / (old + fraction * new);
        [first + scale, second + fraction * scale, third + fraction * scale * scale]
    })
}

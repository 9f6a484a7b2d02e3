//! The choice of smoothness, in a penalised logistic model.
//!
//! The deviance is 2·Σ ln(1 + e^f) - 2·Σ y·f. The second sum is linear in the parameters. The first is smooth in z, so
//! each short run of points is replaced by the two nodes of Gauss's rule for it, which is exact for cubics.

use libm::{exp, exp10, log1p};
use ndarray::{Array1, Array2};

use super::{KNOTS, Spline, cross_products};
use crate::linalg::{add_scaled, dot, inverse_positive_definite};

/// A run has at most this many points, and covers at most this share of an interval between knots.
const RUN_POINTS: usize = 256;
const RUN_SHARE: f64 = 1.0 / 24.0;

/// The multiple of the spline's roughness that gives the least deviance plus twice the degrees of freedom. That has
/// several minima, so its logarithm is scanned from 8 down to -4, and the best is refined by golden section.
pub(super) fn smoothness(spline: &Spline, points: &[(f64, bool)], events: &Array1<f64>) -> f64 {
    const STEP: f64 = 0.25;
    let model = Logistic { nodes: nodes(spline, points), events, roughness: &spline.roughness };
    let mut fit = model.at(Array1::zeros(KNOTS));
    let mut best = (f64::INFINITY, 8.0, fit.clone());
    for power in (0..=48).map(|step| 8.0 - STEP * f64::from(step)) {
        let score = model.score(power, &mut fit);
        if score < best.0 {
            best = (score, power, fit.clone());
        }
    }
    let (mut low, mut high, mut fit) = ((best.1 - STEP).max(-4.0), (best.1 + STEP).min(8.0), best.2);
    let (mut least, mut power) = (best.0, best.1);
    for _ in 0..14 {
        let far = if high - power > power - low { high } else { low };
        let probe = power + 0.382 * (far - power);
        let (score, mut worse) = (model.score(probe, &mut fit), probe);
        if score < least {
            (least, worse, power) = (score, power, probe);
        }
        if worse > power { high = worse } else { low = worse }
    }
    exp10(power)
}

/// Each node's row of the spline, and the number of points that it stands for.
fn nodes(spline: &Spline, mut points: &[(f64, bool)]) -> Vec<([f64; KNOTS], f64)> {
    let mut nodes = Vec::new();
    while let Some(&(first, _)) = points.first() {
        let interval = spline.interval(first);
        let (from, to) = (spline.knots[interval], spline.knots[interval + 1]);
        let end = to.min(first + RUN_SHARE * (to - from));
        let run;
        (run, points) = points.split_at(points.partition_point(|point| point.0 <= end).clamp(1, RUN_POINTS));
        let count = run.len() as f64;
        let moment =
            |centre: f64, power: i32| run.iter().map(|point| (point.0 - centre).powi(power)).sum::<f64>() / count;
        if run[run.len() - 1].0 == first {
            nodes.push((spline.row(first), count));
            continue;
        }
        let mean = first + moment(first, 1);
        let (variance, lean) = (moment(mean, 2), 0.5 * moment(mean, 3) / moment(mean, 2));
        let half = (lean * lean + variance).sqrt();
        nodes.extend([-half, half].map(|side| (spline.row(mean + lean + side), 0.5 * count * (1.0 - lean / side))));
    }
    nodes
}

struct Logistic<'a> {
    nodes: Vec<([f64; KNOTS], f64)>,
    /// The sum of the rows of the points at which the event happened.
    events: &'a Array1<f64>,
    roughness: &'a Array2<f64>,
}

/// The likelihood at some parameters. None of it depends on the penalty, so each fit starts from the last.
#[derive(Clone)]
struct Fit {
    parameters: Array1<f64>,
    deviance: f64,
    gradient: Array1<f64>,
    information: Array2<f64>,
}

impl Logistic<'_> {
    #[inline(never)]
    fn at(&self, parameters: Array1<f64>) -> Fit {
        let (values, mut sum, mut expected) = (parameters.to_vec(), 0.0, vec![0.0; KNOTS]);
        let information = cross_products(self.nodes.iter().map(|(row, count)| {
            let logit = dot(row, &values);
            let small = exp(-logit.abs());
            sum += count * (logit.max(0.0) + log1p(small));
            add_scaled(&mut expected, count * if logit > 0.0 { 1.0 } else { small } / (1.0 + small), row);
            (row, count * small / (1.0 + small).powi(2))
        }));
        let deviance = 2.0 * (sum - self.events.dot(&parameters));
        Fit { parameters, deviance, gradient: self.events - Array1::from(expected), information }
    }

    /// The criterion at a penalty of 10^`power`, moving `fit` to the optimum by Newton's steps, halved until they gain.
    fn score(&self, power: f64, fit: &mut Fit) -> f64 {
        let penalty = self.roughness * exp10(power);
        let objective = |fit: &Fit| fit.deviance + fit.parameters.dot(&penalty.dot(&fit.parameters));
        let mut score = f64::INFINITY;
        for _ in 0..50 {
            let Some(inverse) = inverse_positive_definite((&fit.information + &penalty).view()) else { break };
            let gradient = &fit.gradient - penalty.dot(&fit.parameters);
            let step = inverse.dot(&gradient);
            score = fit.deviance + 2.0 * (&inverse * &fit.information).sum();
            if step.dot(&gradient) < 1e-11 {
                break;
            }
            let mut tries = (0..12).map(|halvings| self.at(&fit.parameters + &step * 0.5_f64.powi(halvings)));
            let Some(next) = tries.find(|next| objective(next) <= objective(fit) + 1e-7) else { break };
            *fit = next;
        }
        score
    }
}

//! Cox's proportional hazards model (Cox 1972), for adding one predictor after another to the same covariates.
//!
//! With n samples and k coefficients, a Newton step costs O(n·k²).

use super::{
    FollowUp, Z_95,
    cholesky::Cholesky,
    concordance::concordance,
    curves::{kaplan_meier, log_rank_in_order},
    gather,
    risk_sets::{Merge, RiskSets},
};
use crate::{
    describe::{Moments, standardize},
    distribution::chi_square_upper,
    linalg::{add_scaled, dot, normalize, project_out},
};

const MAX_STEPS: usize = 100;
const MAX_HALVINGS: usize = 40;
/// The iteration ends with a step that gains less than this, relative to the log-likelihood.
const LEAST_GAIN: f64 = 1e-10;
/// A relative loss that is only rounding.
const ROUNDING: f64 = 1e-13;
/// A coefficient is infinite if another step would still change it by this much, relative to its size.
const STILL_MOVING: f64 = 1e-3;
/// A standardised predictor with less information than this does not vary within any risk set.
const NO_INFORMATION: f64 = 1e-9;

/// The model of the covariates alone.
pub struct Cox {
    risks: RiskSets,
    /// Standardised and in the order of `risks`, without those that the others account for.
    covariates: Vec<Vec<f64>>,
    /// At each entry of `risks`, the pooled Kaplan-Meier curve just before its time, less the mean over the events.
    curve: Vec<f64>,
    null: Point,
    /// Whether a coefficient of `null` is infinite.
    is_unbounded: bool,
}

/// The result of adding one predictor.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Fit {
    /// Whether higher values go with a higher hazard.
    pub raises_hazard: bool,
    /// The p of the likelihood ratio test against the covariates alone.
    pub p: f64,
    /// `None` if the predictor's coefficient is infinite.
    pub estimate: Option<Estimate>,
    /// Whether a covariate's coefficient is infinite.
    pub has_infinite_covariate: bool,
}

/// A finite coefficient.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Estimate {
    /// The log hazard ratio for one standard deviation.
    pub effect: f64,
    /// Its standard error.
    pub se: f64,
    /// Harrell's C of the whole model, within strata.
    pub concordance: f64,
    /// The p of the score test that the effect changes with time (Grambsch and Therneau 1994).
    pub p_proportional: f64,
}

impl Estimate {
    /// The hazard ratio, and the ends of its 95% interval.
    pub fn hazard_ratio(&self) -> [f64; 3] {
        [0.0, -Z_95, Z_95].map(|z| libm::exp(self.effect + z * self.se))
    }
}

/// Some coefficients, and what follows from them.
#[derive(Clone)]
struct Point {
    coefficients: Vec<f64>,
    predictors: Vec<f64>,
    log_likelihood: f64,
    merges: Vec<Merge>,
}

/// The derivatives at a point.
struct Slope {
    contrasts: Vec<Vec<f64>>,
    information: Cholesky,
    /// Newton's next step.
    step: Vec<f64>,
}

impl Point {
    fn new(risks: &RiskSets, columns: &[&[f64]], coefficients: Vec<f64>) -> Self {
        let mut predictors = vec![0.0; risks.order.len()];
        columns.iter().zip(&coefficients).for_each(|(column, &factor)| add_scaled(&mut predictors, factor, column));
        let (log_likelihood, merges) = risks.likelihood(&predictors);
        Self { coefficients, predictors, log_likelihood, merges }
    }

    #[inline(never)]
    fn slope(&self, risks: &RiskSets, columns: &[&[f64]]) -> Slope {
        let derivatives = risks.derivatives(&self.merges, |_| 1.0);
        let contrasts: Vec<Vec<f64>> = columns.iter().map(|column| risks.contrasts(&self.merges, column)).collect();
        let weighted: Vec<Vec<f64>> = contrasts.iter().map(|own| times(own, &derivatives.weights)).collect();
        let information = Cholesky::new(columns.len(), |row, column| dot(&weighted[row], &contrasts[column]));
        let score: Vec<f64> = columns.iter().map(|column| dot(column, &derivatives.residuals)).collect();
        Slope { contrasts, step: information.solve(&score), information }
    }

    /// Takes Newton's steps from here, where the slope is `slope`, halving any that lowers the likelihood.
    fn maximize(mut self, mut slope: Slope, risks: &RiskSets, columns: &[&[f64]]) -> (Self, Slope) {
        for _ in 0..MAX_STEPS {
            let scale = 1.0 + self.log_likelihood.abs();
            let try_length = |length: f64| {
                let mut coefficients = self.coefficients.clone();
                add_scaled(&mut coefficients, length, &slope.step);
                Some(Self::new(risks, columns, coefficients))
                    .filter(|next| next.log_likelihood >= self.log_likelihood - ROUNDING * scale)
            };
            let lengths = std::iter::successors(Some(1.0), |length| Some(0.5 * length));
            let Some(next) = lengths.take(MAX_HALVINGS).find_map(try_length) else { break };
            let gain = next.log_likelihood - self.log_likelihood;
            self = next;
            slope = self.slope(risks, columns);
            if gain < LEAST_GAIN * (1.0 + self.log_likelihood.abs()) {
                break;
            }
        }
        (self, slope)
    }

    fn is_infinite(&self, slope: &Slope, column: usize) -> bool {
        slope.information.pivot(column) == 0.0
            || slope.step[column].abs() > STILL_MOVING * (1.0 + self.coefficients[column].abs())
    }
}

impl Slope {
    fn is_informative(&self, column: usize) -> bool {
        self.information.pivot(column).powi(2) > NO_INFORMATION
    }
}

#[inline(never)]
fn times(values: &[f64], factors: &[f64]) -> Vec<f64> {
    values.iter().zip(factors).map(|(value, factor)| value * factor).collect()
}

/// The values in the order of `risks`, standardised; `None` if they are constant.
fn arranged(risks: &RiskSets, values: &[f64]) -> Option<Vec<f64>> {
    let mut values = Moments::of(values).varies().then(|| gather(values, &risks.order))?;
    standardize(&mut values);
    Some(values)
}

impl Cox {
    /// Fits `covariates`, each of which has a value for every sample.
    pub fn new(follow_up: &FollowUp, covariates: &[Vec<f64>]) -> Self {
        let risks = RiskSets::new(follow_up);
        let all: Vec<Vec<f64>> = covariates.iter().filter_map(|column| arranged(&risks, column)).collect();
        let origin = Point::new(&risks, &[], Vec::new());
        let slope = origin.slope(&risks, &all.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let covariates: Vec<Vec<f64>> = all
            .into_iter()
            .enumerate()
            .filter(|column| slope.is_informative(column.0))
            .map(|column| column.1)
            .collect();

        let columns: Vec<&[f64]> = covariates.iter().map(Vec::as_slice).collect();
        let origin = Point { coefficients: vec![0.0; columns.len()], ..origin };
        let slope = origin.slope(&risks, &columns);
        let (null, slope) = origin.maximize(slope, &risks, &columns);
        let is_unbounded = (0..columns.len()).any(|column| null.is_infinite(&slope, column));
        Self { curve: curve_before_events(follow_up, &risks), risks, covariates, null, is_unbounded }
    }

    /// Adds a predictor that has a value for every sample; `None` if the covariates and strata account for it.
    pub fn fit(&self, values: &[f64]) -> Option<Fit> {
        let risks = &self.risks;
        let values = arranged(risks, values)?;
        let columns: Vec<&[f64]> = self.covariates.iter().chain([&values]).map(Vec::as_slice).collect();
        let own = self.covariates.len();
        // The covariates' own fit is nearer to the answer than 0 is, unless it has run off.
        let mut start = if self.is_unbounded { Point::new(risks, &[], Vec::new()) } else { self.null.clone() };
        start.coefficients.resize(columns.len(), 0.0);
        let slope = Some(start.slope(risks, &columns)).filter(|slope| slope.is_informative(own))?;
        let (point, slope) = start.maximize(slope, risks, &columns);

        let has_infinite_covariate = (0..own).any(|column| point.is_infinite(&slope, column));
        let effect = point.coefficients[own];
        let estimate = (!point.is_infinite(&slope, own)).then(|| Estimate {
            effect,
            se: 1.0 / slope.information.pivot(own),
            concordance: concordance(risks, &point.predictors),
            p_proportional: self.p_proportional(&point, slope, &values),
        });
        let ratio = 2.0 * (point.log_likelihood - self.null.log_likelihood).max(0.0);
        Some(Fit { raises_hazard: effect > 0.0, p: chi_square_upper(ratio, 1.0), estimate, has_infinite_covariate })
    }

    /// The score test for adding the last predictor, whose `values` these are, times the Kaplan-Meier curve.
    fn p_proportional(&self, point: &Point, Slope { contrasts, mut information, .. }: Slope, values: &[f64]) -> f64 {
        let once = self.risks.derivatives(&point.merges, |entry| self.curve[entry]);
        let twice = self.risks.derivatives(&point.merges, |entry| self.curve[entry].powi(2));
        let own = &contrasts[contrasts.len() - 1];
        let weighted = times(own, &once.weights);
        let mut products: Vec<f64> = contrasts.iter().map(|other| dot(&weighted, other)).collect();
        products.push(dot(&times(own, &twice.weights), own));
        information.push(&products);
        match information.pivot(contrasts.len()) {
            pivot if pivot > 1e-10 => chi_square_upper((dot(values, &once.residuals) / pivot).powi(2), 1.0),
            _ => f64::NAN,
        }
    }

    /// As [`super::log_rank`], without sorting the samples again.
    pub fn log_rank(&self, groups: &[usize]) -> f64 {
        log_rank_in_order(&self.risks, groups)
    }

    /// The score test for adding any predictor to the covariates.
    pub fn score_test(&self) -> ScoreTest<'_> {
        let derivatives = self.risks.derivatives(&self.null.merges, |_| 1.0);
        let scales = derivatives.weights.iter().map(|weight| weight.sqrt()).collect();
        let mut test = ScoreTest { cox: self, residuals: derivatives.residuals, scales, basis: Vec::new() };
        for covariate in &self.covariates {
            let mut unit = test.coordinates(covariate);
            if normalize(&mut unit) > 0.0 {
                test.basis.extend(unit);
            }
        }
        test
    }
}

fn curve_before_events(follow_up: &FollowUp, risks: &RiskSets) -> Vec<f64> {
    let curve = kaplan_meier(follow_up);
    let before = |sample: usize| {
        let earlier = curve.partition_point(|point| point.time < follow_up.times[sample]);
        earlier.checked_sub(1).map_or(1.0, |last| curve[last].survival)
    };
    let events = (0..follow_up.times.len()).filter(|&sample| follow_up.events[sample]);
    let centre = crate::describe::mean(events.map(before));
    risks.entries.iter().map(|entry| before(risks.order[entry.start]) - centre).collect()
}

/// Turns a predictor into its score, and a vector whose length is the score's standard error given the covariates.
///
/// Both are linear in the predictor. So the statistic of a sum of predictors comes from the sums of these.
pub struct ScoreTest<'c> {
    cox: &'c Cox,
    residuals: Vec<f64>,
    scales: Vec<f64>,
    /// The covariates' vectors, made orthonormal.
    basis: Vec<f64>,
}

impl ScoreTest<'_> {
    /// The samples in the order in which [`ScoreTest::of`] takes their values.
    pub fn order(&self) -> &[usize] {
        &self.cox.risks.order
    }

    /// The score and the vector.
    pub fn of(&self, values: &[f64]) -> (f64, Vec<f64>) {
        (dot(values, &self.residuals), self.coordinates(values))
    }

    #[inline(never)]
    fn coordinates(&self, values: &[f64]) -> Vec<f64> {
        let mut vector = self.cox.risks.contrasts(&self.cox.null.merges, values);
        vector.iter_mut().zip(&self.scales).for_each(|(contrast, scale)| *contrast *= scale);
        project_out(&mut vector, &self.basis);
        vector
    }
}

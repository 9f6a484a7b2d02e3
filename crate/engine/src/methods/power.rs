//! The method `power`: how often each score detects one changed set, by the simulation of the GSVA vignette.

use std::rc::Rc;

use ndarray::Array2;
use rand::RngExt;
use rand_distr::StandardNormal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::Expression;
use setwise_report::{
    Error, Result, Scope, Table,
    figure::{Axis, Chart, Charts, Figure, Layer, Paint},
    words::count,
};
use setwise_stats::{
    describe::{Moments, median},
    distribution::welch_p,
    membership::Membership,
    random::stream,
};

use crate::{
    methods::method::Method,
    models::scores::{Gsva, Plage, Scorer, Ssgsea, Zscore, row_moments, score_inline},
    run::{
        about::About,
        citations::GSVA,
        exec::{Task, block_size, ranges},
        job::Job,
        outcome::Outcome,
    },
};

/// The most values simulated in one run: some hours of work.
const MAX_VALUES: f64 = 1e11;

const CAUTION: &str = "This simulation favours GSVA. The changed genes also have a different variance in the cases, \
     which GSVA detects even with a signal of 0. The other scores lose power mainly because of the samples' offsets, \
     which normalisation would remove. With the option center, the four methods have similar power.";

/// Estimates by simulation how often each score detects one changed set. It takes no data.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Power {
    /// The number of genes.
    #[schemars(range(min = 2, max = 50_000))]
    genes: usize,
    /// The number of genes in the set.
    #[schemars(range(min = 1))]
    set_size: usize,
    /// The total numbers of samples to try, each even. Half are cases.
    #[schemars(length(min = 1, max = 50), inner(range(min = 4, max = 1000)))]
    samples: Vec<usize>,
    /// The mean shifts of the changed genes to try.
    #[schemars(length(min = 1, max = 10), inner(range(min = -100, max = 100)))]
    signal: Vec<f64>,
    /// The shares of the set's genes that change.
    #[schemars(length(min = 1, max = 10), inner(range(min = 0, max = 1)))]
    fraction: Vec<f64>,
    /// The scores to compare, each with its defaults.
    #[schemars(length(min = 1, max = 4))]
    methods: Vec<Score>,
    /// The number of simulated studies in each scenario.
    #[schemars(range(min = 1, max = 100_000))]
    replicates: usize,
    /// The level of the t-test on the scores.
    #[schemars(range(min = 0, max = 1))]
    alpha: f64,
    /// Subtract each sample's median before scoring, as normalisation would.
    center: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Score {
    Gsva,
    Ssgsea,
    Zscore,
    Plage,
}

impl Score {
    fn about(self) -> About {
        match self {
            Self::Gsva => Gsva::ABOUT,
            Self::Ssgsea => Ssgsea::ABOUT,
            Self::Zscore => Zscore::ABOUT,
            Self::Plage => Plage::ABOUT,
        }
    }

    fn apply(self, expression: &Rc<Expression>, moments: &[Moments], set: &Membership) -> Result<Array2<f64>> {
        match self {
            Self::Gsva => score_inline::<Gsva>(expression, moments, set),
            Self::Ssgsea => score_inline::<Ssgsea>(expression, moments, set),
            Self::Zscore => score_inline::<Zscore>(expression, moments, set),
            Self::Plage => score_inline::<Plage>(expression, moments, set),
        }
    }
}

impl Default for Power {
    fn default() -> Self {
        Self {
            genes: 1000,
            set_size: 30,
            samples: vec![10, 20, 40, 60],
            signal: vec![0.2, 1.0],
            fraction: vec![0.5, 0.8],
            methods: vec![Score::Gsva, Score::Ssgsea, Score::Zscore, Score::Plage],
            replicates: 200,
            alpha: 0.05,
            center: false,
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Scenario {
    signal: f64,
    fraction: f64,
    samples: usize,
}

impl Method for Power {
    const ABOUT: About = About {
        name: "power",
        title: "Power simulation",
        question: "How many samples does each score need to detect a change?",
        needs: &[&[]],
        uses: &[],
    };

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let scenarios = self.scenarios()?;
        let widest = self.samples.iter().max().copied().unwrap_or(0);
        let size = block_size(self.replicates, 80.0 * (self.genes * widest) as f64);
        let blocks: Vec<_> =
            (0..scenarios.len()).flat_map(|at| ranges(self.replicates, size).map(move |range| (at, range))).collect();
        let task = Simulation { options: self.clone(), scenarios: scenarios.clone(), seed: job.recipe.seed };
        let detected = job.runner().map("Simulating studies", &task, blocks.iter().cloned()).await?;
        let mut power = Array2::<f64>::zeros((self.methods.len(), scenarios.len()));
        for ((scenario, _), detected) in blocks.iter().zip(detected) {
            power.column_mut(*scenario).iter_mut().zip(detected?).for_each(|(total, more)| *total += more);
        }
        power /= self.replicates as f64;

        let averages = self.methods.iter().zip(power.rows());
        let averages = averages
            .map(|(score, power)| format!("{} {:.0}%", score.about().title, 100.0 * power.mean().unwrap_or(0.0)));
        let averages = averages.collect::<Vec<_>>().join(", ");
        let mut outcome = Outcome::new(format!(
            "Averaged over {}, the change was detected by {averages}.",
            count(scenarios.len(), "scenario")
        ));
        if !self.center {
            job.notes.warn(CAUTION);
        }
        outcome.table(self.table(&scenarios, &power));
        outcome.methods(
            format!(
                "Power was estimated from {} in each scenario, with {} and one set of {} ({GSVA}), as the share in \
                 which Welch's t-test on the scores gave p <= {}.",
                count(self.replicates, "simulated data set"),
                count(self.genes, "gene"),
                self.set_size,
                self.alpha
            ),
            &[GSVA],
        );
        outcome.figure(("power", "Power", Scope::Overview), &Rc::new(task), move |task, _| task.figure(&power));
        Ok(outcome)
    }
}

impl Power {
    /// Every combination, the numbers of samples varying fastest.
    fn scenarios(&self) -> Result<Vec<Scenario>> {
        if let Some(odd) = self.samples.iter().find(|&samples| samples % 2 == 1) {
            return Err(Error::new(
                format!("{odd} samples cannot be split into two equal groups."),
                "Give even numbers in samples.",
            ));
        } else if self.set_size >= self.genes {
            return Err(Error::new("The set would contain every gene.", "Make set_size smaller than genes."));
        }
        let mut scenarios = Vec::new();
        for &signal in &self.signal {
            for &fraction in &self.fraction {
                scenarios.extend(self.samples.iter().map(|&samples| Scenario { signal, fraction, samples }));
            }
        }
        let values = scenarios.iter().map(|scenario| scenario.samples as f64).sum::<f64>()
            * self.genes as f64
            * self.replicates as f64;
        if values > MAX_VALUES {
            let cause = format!("This would simulate {values:.0e} values, and the limit is {MAX_VALUES:.0e}.");
            return Err(Error::new(cause, "Use fewer replicates, genes or scenarios."));
        }
        Ok(scenarios)
    }

    fn table(&self, scenarios: &[Scenario], power: &Array2<f64>) -> Table {
        let rows = || power.indexed_iter().map(|((method, scenario), _)| (self.methods[method], scenarios[scenario]));
        Table::new("power", "The share of studies in which the change was detected")
            .text("method", rows().map(|(score, _)| score.about().name))
            .counts("samples", rows().map(|(_, scenario)| scenario.samples))
            .numbers("signal", rows().map(|(_, scenario)| scenario.signal))
            .numbers("fraction", rows().map(|(_, scenario)| scenario.fraction))
            .numbers("power", power.iter().copied())
            .numbers("se", power.iter().map(|power| (power * (1.0 - power) / self.replicates as f64).sqrt()))
    }
}

#[derive(Serialize, Deserialize)]
struct Simulation {
    options: Power,
    scenarios: Vec<Scenario>,
    seed: u64,
}

impl Task for Simulation {
    /// A scenario's number, and some of its replicates.
    type Block = (usize, std::ops::Range<usize>);
    /// How many of them each method detected.
    type Output = Result<Vec<f64>>;

    fn run(&self, (scenario, replicates): Self::Block) -> Self::Output {
        let (options, scenario) = (&self.options, self.scenarios[scenario]);
        let set = Membership::from_iter(std::iter::once(0..options.set_size as u32));
        let mut detected = vec![0.0; options.methods.len()];
        for replicate in replicates {
            let study = Rc::new(self.draw(scenario, replicate));
            let moments = row_moments(&study);
            for (score, detected) in options.methods.iter().zip(&mut detected) {
                let scores = score.apply(&study, &moments, &set)?.row(0).to_vec();
                let (cases, controls) = scores.split_at(scenario.samples / 2);
                *detected += f64::from(welch_p(cases, controls) <= options.alpha);
            }
        }
        Ok(detected)
    }
}

impl Simulation {
    /// One study: a gene effect, a sample effect and noise, the changed genes of a case having a sample effect of their own.
    fn draw(&self, Scenario { signal, fraction, samples }: Scenario, replicate: usize) -> Expression {
        let genes = self.options.genes;
        let mut random =
            stream(self.seed, "power", &[signal.to_bits(), fraction.to_bits(), samples as u64, replicate as u64]);
        let mut normal = move || random.sample::<f64, _>(StandardNormal);
        let changed = (fraction * self.options.set_size as f64).round_ties_even() as usize;
        let of_gene: Vec<f64> = (0..genes).map(|_| normal()).collect();
        let of_sample: Vec<f64> = (0..samples).map(|_| normal()).collect();
        let of_case: Vec<f64> = (0..samples / 2).map(|_| signal + 0.5 * normal()).collect();
        let mut values = Array2::from_shape_fn((genes, samples), |(gene, sample)| {
            of_gene[gene]
                + of_case.get(sample).filter(|_| gene < changed).unwrap_or(&of_sample[sample])
                + 0.1 * normal()
        });
        for mut column in values.columns_mut().into_iter().filter(|_| self.options.center) {
            column -= median(column.iter().copied());
        }
        Expression::new(vec![String::new(); genes], vec![String::new(); samples], values)
    }

    fn figure(&self, power: &Array2<f64>) -> Figure {
        let options = &self.options;
        let samples: Vec<f64> = options.samples.iter().map(|&samples| samples as f64).collect();
        let order = setwise_stats::rank::order(&samples);
        let panel = |first: usize| {
            let Scenario { signal, fraction, .. } = self.scenarios[first];
            let chart = Chart::new(Axis::counts("Samples"), Axis::linear("Power").including(0.0).including(1.0))
                .title(format!("Signal {signal} in {:.0}% of the set", 100.0 * fraction))
                .layer(Layer::horizontal(options.alpha).dashed());
            options.methods.iter().enumerate().fold(chart, |chart, (method, score)| {
                let (x, y): (Vec<f64>, Vec<f64>) =
                    order.iter().map(|&at| (samples[at], power[[method, first + at]])).unzip();
                let line = Layer::line(x.clone(), y.clone()).colours(Paint::group(method)).legend(score.about().title);
                chart.layer(line).layer(Layer::points(x, y).colours(Paint::group(method)))
            })
        };
        let panels =
            Charts::facets(options.fraction.len(), (0..self.scenarios.len()).step_by(samples.len()).map(panel));
        Figure::new(
            "Power to detect one changed set",
            format!("The dashed line is the test's level. {CAUTION}"),
            panels,
        )
    }
}

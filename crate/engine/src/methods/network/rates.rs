//! Non-rejection rates: for each pair of sets, the share of tests in which other sets explain its correlation away.

use std::{collections::BTreeMap, ops::Range};

use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};
use setwise_report::{Error, Notes, Result, packed, words::count};
use setwise_stats::{
    random::stream,
    rejection::{MAX_FAILURES, PairTests, pair_index},
};

use super::{Activity, Network, Order, activity::Group};
use crate::{
    models::options::Auto,
    recipe::schema::unknown,
    run::{
        exec::{Task, block_size, ranges},
        job::Job,
    },
    study::cohort::find_name,
};

/// Sending and adding a block's counts costs as much as several draws, so a block has at least this many cheap ones.
const LEAST_DRAWS: usize = 25;

/// The tests that make the rates.
#[derive(Serialize)]
pub(super) struct Tests {
    /// Each group's name, samples and q.
    groups: Vec<(String, Vec<usize>, usize)>,
    draws: usize,
    alpha: f64,
}

impl Tests {
    /// Settles each group's q, and records it in `options`.
    pub fn new(options: &mut Network, activity: &Activity, notes: &mut Notes) -> Result<Self> {
        let (mut groups, most) = (Vec::new(), activity.names.len() - 2);
        for (Group { name, samples }, wanted) in
            activity.groups.iter().zip(wanted_orders(&options.q, &activity.groups)?)
        {
            let q = wanted.or(samples.len().checked_sub(5));
            if let Some(q) = q.filter(|&q| q > most) {
                notes.info(format!(
                    "Lowered q from {q} to {most} in the group {name}, since there are only {} sets.",
                    most + 2
                ));
            }
            let Some(q) = q.map(|q| q.min(most)).filter(|q| q + 3 <= samples.len()) else {
                let remedy =
                    samples.len().checked_sub(3).map(|most| format!("Set q to at most {most}, or use larger groups."));
                return Err(Error::new(
                    format!("The group {name} has {}, too few for this q.", count(samples.len(), "sample")),
                    remedy.unwrap_or_else(|| "Use groups of at least three samples.".into()),
                ));
            };
            groups.push((name.clone(), samples.clone(), q));
        }
        options.q.settle(|| match &groups[..] {
            [(.., q)] => Order::Same(*q),
            _ => Order::ByGroup(groups.iter().map(|(name, _, q)| (name.clone(), *q)).collect::<BTreeMap<_, _>>()),
        });
        Ok(Self { groups, draws: options.draws, alpha: options.alpha })
    }

    /// Each group's q.
    pub fn orders(&self) -> Vec<usize> {
        self.groups.iter().map(|group| group.2).collect()
    }

    /// The rates of `values`, sets by sets, with NaN on the diagonal and where masked. Each `round` has its own draws.
    pub async fn rates(
        &self,
        job: &Job<'_>,
        values: &Array2<f64>,
        masked: &[[usize; 2]],
        round: usize,
    ) -> Result<Array2<f64>> {
        let sets = values.nrows();
        // Each rejection counts as many times as its group has samples.
        let mut rejections = vec![0.0; pair_index(0, sets)];
        for (number, (name, samples, q)) in self.groups.iter().enumerate() {
            let tests = PairTests::new(values.select(Axis(1), samples).view(), *q, self.alpha);
            let size = block_size(self.draws, tests.cost()).max(LEAST_DRAWS.min((2e8 / tests.cost()) as usize));
            let task = Draws { tests, seed: job.recipe.seed, position: [round as u64, number as u64] };
            let mut merge = |counts: Option<Rejections>| {
                let cause = format!(
                    "In the group {name}, {MAX_FAILURES} random choices of {} sets in a row were collinear.",
                    q + 2
                );
                let Rejections(counts) = counts.ok_or_else(|| Error::new(cause, "Use a smaller q."))?;
                rejections
                    .iter_mut()
                    .zip(counts)
                    .for_each(|(all, some)| *all += f64::from(some) * samples.len() as f64);
                Ok(())
            };
            let (blocks, stage) =
                (ranges(self.draws, size), if round == 0 { "Testing pairs" } else { "Testing shuffled pairs" });
            job.runner().stream(stage, &task, blocks.len(), &mut blocks.map(Ok), &mut merge).await?;
        }
        let tests = self.draws as f64 * values.ncols() as f64;
        let mut rates = Array2::from_shape_fn((sets, sets), |(a, b)| {
            if a == b { f64::NAN } else { (tests - rejections[pair_index(a.min(b), a.max(b))]) / tests }
        });
        masked.iter().for_each(|&[a, b]| (rates[[a, b]], rates[[b, a]]) = (f64::NAN, f64::NAN));
        Ok(rates)
    }
}

/// The q that the options give each group, if they give one.
fn wanted_orders(q: &Auto<Order>, groups: &[Group]) -> Result<Vec<Option<usize>>> {
    let mut wanted = vec![None; groups.len()];
    match q {
        Auto::Auto => {}
        Auto::Given(Order::Same(q)) => wanted.fill(Some(*q)),
        Auto::Given(Order::ByGroup(orders)) => {
            let names: Vec<&str> = groups.iter().map(|group| &*group.name).collect();
            for (name, &q) in orders {
                wanted[find_name(&names, name).ok_or_else(|| unknown("group in q", name, names.clone()))?] = Some(q);
            }
        }
    }
    Ok(wanted)
}

#[derive(Serialize, Deserialize)]
struct Draws {
    tests: PairTests,
    seed: u64,
    /// The round and the group.
    position: [u64; 2],
}

#[derive(Serialize, Deserialize)]
struct Rejections(#[serde(with = "packed")] Vec<u32>);

impl Task for Draws {
    type Block = Range<usize>;
    type Output = Option<Rejections>;

    fn run(&self, draws: Range<usize>) -> Option<Rejections> {
        let ([round, group], mut counts) = (self.position, vec![0; self.tests.pairs()]);
        for draw in draws {
            self.tests.draw(&mut stream(self.seed, "conditioning sets", &[round, group, draw as u64]), &mut counts)?;
        }
        Some(Rejections(counts))
    }
}

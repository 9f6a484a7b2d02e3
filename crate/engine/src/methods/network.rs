//! The method `network`: pairs of sets whose activity moves together directly, and not through shared genes or a third
//! set. It is the meta-pathway analysis of Hänzelmann, Castelo and Guinney (2013), a Gaussian graphical model.
//!
//! [`rates`] scores every pair, in time quadratic in the sets; [`cutoff`] makes a sparse graph of the best;
//! [`partials`] tests its edges, in time cubic in the sets plus edges; [`structure`] describes those that are kept.

mod activity;
mod chance;
mod cutoff;
mod figures;
mod partials;
mod rates;
mod results;
mod structure;

use std::{collections::BTreeMap, rc::Rc};

use activity::Activity;
use partials::{Bounds, Link};
use results::{Found, Search};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::Result;
use structure::Structure;

use crate::{
    methods::method::Method,
    models::{options::Auto, scores::Gsva},
    run::cache::Hashed,
    run::{
        about::{About, Need},
        job::Job,
        outcome::Outcome,
    },
};

/// Joins the sets whose scores stay correlated whichever other sets are taken into account.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Network {
    /// How many other sets each test takes into account: one number, or one for each group. Auto is the group's size
    /// minus 5.
    q: Auto<Order>,
    /// Tests of each pair in each group. Too few give false edges, so use 1,000 for a final result.
    #[schemars(range(min = 1, max = 100_000))]
    draws: usize,
    /// The level of each of those tests.
    #[schemars(range(min = 1e-9, max = 0.99))]
    alpha: f64,
    /// Never join two sets that share more than this fraction of the smaller one's genes.
    #[schemars(range(min = 0, max = 1))]
    max_overlap: f64,
    /// The greatest non-rejection rate of an edge. Auto is the greatest whose graph can be fitted.
    #[schemars(range(min = 0, max = 1))]
    cutoff: Auto<f64>,
    /// How many cut-offs auto tries.
    #[schemars(range(min = 1, max = 1000))]
    cutoff_steps: usize,
    /// The maximum number of edges to fit. The time grows with the cube of their number.
    #[schemars(range(max = 20_000))]
    max_edges: usize,
    /// Subtract the group means, so that a difference between groups does not look like cross-talk.
    center_groups: bool,
    /// Keep the edges whose adjusted p is below this.
    #[schemars(range(min = 0, max = 1))]
    fdr: f64,
    /// Keep the edges whose absolute correlation is above this.
    #[schemars(range(min = 0, max = 1))]
    min_correlation: f64,
    /// How many of the best-connected sets to call hubs.
    #[schemars(range(max = 100))]
    hubs: usize,
    /// How many times to repeat the analysis on shuffled scores, to estimate the number of false edges.
    #[schemars(range(max = 1000))]
    shuffles: usize,
    #[serde(flatten)]
    gsva: Gsva,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Order {
    Same(usize),
    ByGroup(BTreeMap<String, usize>),
}

impl Default for Network {
    fn default() -> Self {
        Self {
            q: Auto::Auto,
            draws: 100,
            alpha: 0.05,
            max_overlap: 0.05,
            cutoff: Auto::Auto,
            cutoff_steps: 20,
            max_edges: 5000,
            center_groups: true,
            fdr: 0.1,
            min_correlation: 0.7,
            hubs: 4,
            shuffles: 3,
            gsva: Gsva::default(),
        }
    }
}

impl Method for Network {
    const ABOUT: About = About {
        name: "network",
        title: "Pathway cross-talk network",
        question: "Which pathways move together?",
        needs: &[&[Need::Expression, Need::Sets], &[Need::Scores]],
        uses: &[Need::Samples, Need::Variable, Need::Sets, Need::Edges],
    };

    const ADJUSTS: bool = false;

    fn advised_for_counts() -> Vec<crate::recipe::steps::Step> {
        <Gsva as crate::models::scores::Scorer>::advised_for_counts()
    }

    const TESTS_VARIABLE: bool = false;

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let activity = Activity::new(job, &mut self.gsva).await?;
        let means = if self.center_groups { activity.groups.len() } else { 1 };
        let bounds = Bounds { boundary: activity.values.ncols() - means, edges: self.max_edges };
        let (search, links) = if job.recipe.inputs.edges.is_empty() {
            let (search, links) = self.search(job, &activity, bounds).await?;
            (Some(search), links)
        } else {
            (None, self.fit_given(job, &activity, bounds).await?)
        };
        let kept: Vec<bool> = links.iter().map(|link| self.keeps(link)).collect();
        let ends = links.iter().zip(&kept).filter(|pair| *pair.1).map(|pair| pair.0.ends);
        let structure = Structure::new(&activity.names, ends, self.hubs, &mut job.notes);
        let found = Rc::new(Found { activity, bounds, search, links, kept, structure });

        let mut outcome = Outcome::new(found.summary(self, &mut job.notes));
        found.add_tables(&mut outcome);
        figures::add(&mut outcome, &found, job.recipe.seed);
        found.describe(self, &mut outcome);
        Ok(outcome)
    }

    fn presets() -> Vec<(&'static str, serde_json::Value)> {
        vec![("Steadier, with 1,000 draws", serde_json::json!({ "draws": 1000 }))]
    }
}

impl Network {
    fn keeps(&self, link: &Link) -> bool {
        link.p_adjusted < self.fdr && link.correlation.abs() > self.min_correlation
    }

    /// Finds the graph from the data, and fits it.
    async fn search(
        &mut self,
        job: &mut Job<'_>,
        activity: &Activity,
        bounds: Bounds,
    ) -> Result<(Search, Rc<Vec<Link>>)> {
        let tests = rates::Tests::new(self, activity, &mut job.notes)?;
        let masked = activity.masked(self.max_overlap, &mut job.notes);
        let make =
            async |job: &mut Job<'_>, (activity, tests, Hashed(masked)): (&Activity, &rates::Tests, Hashed<[_]>)| {
                Ok(job.cache.keyed(tests.rates(job, &activity.values, masked, 0).await.map(Rc::new)?))
            };
        let rates = job.computed("rates", (activity, &tests, Hashed(&masked[..])), make).await?;

        let inputs = (activity, &*rates, self.cutoff_steps, self.center_groups, bounds, self.cutoff);
        let chosen = job.computed("graph", inputs, async |job, (activity, rates, steps, by_group, bounds, wanted)| {
            let centred = activity.centred(&activity.values, by_group);
            cutoff::choose(job, &rates.value, &centred, &cutoff::grid(&rates.value, steps), bounds, wanted)
        });
        let (found, links) = Rc::unwrap_or_clone(chosen.await?);
        let cutoff = self.cutoff.settle(|| found);

        let repeat = chance::Repeat { options: self, activity, tests: &tests, masked: &masked, cutoff, bounds };
        let kept_by_chance = *job.computed("chance", repeat, async |job, repeat| repeat.mean_kept(job).await).await?;
        let grid = cutoff::grid(&rates.value, self.cutoff_steps);
        let rates = Rc::clone(&rates.value);
        Ok((Search { orders: tests.orders(), rates, grid, cutoff, kept_by_chance }, links))
    }

    async fn fit_given(&self, job: &mut Job<'_>, activity: &Activity, bounds: Bounds) -> Result<Rc<Vec<Link>>> {
        let edges = activity.given_edges(job).await?;
        const REMEDY: &str = "Give fewer edges.";
        bounds.check(&edges, REMEDY)?;
        job.computed("given graph", (activity, edges, self.center_groups), async |job, (activity, edges, by_group)| {
            let links = partials::fit(job, &activity.centred(&activity.values, by_group), &edges)?;
            links.ok_or_else(|| partials::cannot_fit(REMEDY))
        })
        .await
    }
}

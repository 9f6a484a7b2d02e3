//! The method `activity`: a score for each sample as the other scores give it, or one t for each set from a ranking.

use std::rc::Rc;

use ndarray::{Array1, Axis as Dimension};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Result, Scope, Table,
    figure::{Axis, Chart, Colours, Figure, Layer, Names, Paint},
    words::{count, grouped, none_of, rounded},
};
use setwise_stats::{adjust::benjamini_hochberg, distribution::t_two_sided, rank};

use super::scoring::Scoring;
use crate::{
    methods::method::Method,
    models::{
        differential::signed_finding,
        enrichment::{self, Ranked, RankingSource, Score},
        scores::{Activity, Scorer},
    },
    run::{about::About, citations::FDR, job::Job, outcome::Outcome, picker::Picker},
    study::sets::Sets,
};

/// So many targets are named in a set's figure.
const NAMED: usize = 12;

/// Infers the activity of each pathway or regulator from its targets and their weights.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct InferActivity {
    #[serde(flatten)]
    scoring: Scoring<Activity>,
    /// What to take for each gene from a differential table that is given as ranks.
    score: Score,
}

impl Default for InferActivity {
    fn default() -> Self {
        Self { scoring: Scoring::default(), score: Score::Statistic }
    }
}

/// The activities in one ranking. Each list has an entry for each set.
struct Activities {
    ranked: Rc<Ranked>,
    sets: Sets,
    statistics: Vec<f64>,
    p_adjusted: Vec<f64>,
    /// The sets by p.
    order: Vec<usize>,
    alpha: f64,
}

impl Method for InferActivity {
    const ABOUT: About = Activity::ABOUT;
    const DESCRIBES_DERIVED_GROUPS: bool = true;

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        if job.recipe.inputs.ranks.is_empty() {
            return self.scoring.run(job).await;
        }
        let mut options = enrichment::Options { score: self.score, ..Default::default() };
        let source = RankingSource::of(job, &options).await?;
        let ranked = Ranked::new(job, source, &mut options).await?;
        let scorer = &self.scoring.scorer;
        let genes = ranked.genes.len();
        let signs = scorer.common().joining.with(Activity::WEIGHTS);
        let sets = job.signed_sets(&ranked.genes, scorer.common().limits().short_of(genes), signs).await?;
        let regression = scorer.regression(&sets.members, &sets.names, genes)?;
        let statistics = regression.t(Array1::from(ranked.scores.clone()).insert_axis(Dimension(1))).column(0).to_vec();
        let p: Vec<f64> = statistics.iter().map(|&t| t_two_sided(t, regression.df)).collect();
        job.notes.warn(
            "These p-values treat genes as independent, so they are too small for most sets. To test between groups, give \
             the expression matrix and a design in place of the ranking.",
        );

        let order = sets.by_significance(&p, &statistics);
        let alpha = self.scoring.calling.alpha;
        let view = &Rc::new(Activities { ranked, sets, statistics, p_adjusted: benjamini_hochberg(&p), order, alpha });
        let mut outcome = Outcome::new(view.summary());
        let table = Table::new("sets", "Each set's activity")
            .text("set", &view.sets.names)
            .counts("size", view.sets.sizes())
            .numbers("statistic", view.statistics.clone())
            .numbers("p", p)
            .numbers("p_adjusted", view.p_adjusted.clone());
        outcome.table_of_tests(table.select(&view.order), Some(("Activity", "statistic")));
        let sentence = format!(
            "The activities of {} were inferred from {}, ranked by {} ({}){}; p-values were adjusted ({FDR}).",
            count(view.sets.len(), "gene set"),
            count(genes, "gene"),
            view.ranked.label,
            Activity::CITATION,
            scorer.describe()
        );
        outcome.methods(sentence, &[Activity::CITATION, FDR]);
        outcome.figure(("activities", "Activities", Scope::Overview), view, |view, picker| view.bars(picker));
        outcome.figure(("targets", "Targets", Scope::Set), view, |view, picker| view.targets(picker));
        Ok(outcome)
    }
}

impl Activities {
    fn is_called(&self, set: usize) -> bool {
        self.p_adjusted[set] <= self.alpha
    }

    fn summary(&self) -> String {
        let called = self.order.iter().filter(|&&set| self.is_called(set));
        let found: Vec<_> = called.map(|&set| (&*self.sets.names[set], self.statistics[set])).collect();
        let words = |sign: f64| {
            let way = if sign > 0.0 { "more active" } else { "less active" };
            (way.to_owned(), way)
        };
        let tested = count(self.sets.len(), "set");
        let criterion = format!("at adjusted p ≤ {}", self.alpha);
        signed_finding(&tested, &found, words, &criterion)
            .unwrap_or_else(|| format!("{} changes its activity {criterion}.", none_of(&tested)))
    }

    fn small_print(&self, set: usize) -> String {
        format!("t {}, adjusted p {}", rounded(self.statistics[set]), rounded(self.p_adjusted[set]))
    }

    fn bars(&self, picker: &mut Picker) -> Figure {
        let mut shown = self.order[..picker.count("sets", "Sets shown", self.order.len().min(100), 20)].to_vec();
        shown.sort_by(|&a, &b| self.statistics[b].total_cmp(&self.statistics[a]));
        let levels = [("more active", Paint::UP), ("less active", Paint::DOWN), ("not significant", Paint::MUTED)];
        let level = |&set: &usize| if self.is_called(set) { usize::from(self.statistics[set] < 0.0) } else { 2 };
        let bars = Layer::bars(shown.iter().map(|&set| self.statistics[set]))
            .colours(Colours::levels("", levels, shown.iter().map(level)))
            .details(shown.iter().map(|&set| self.small_print(set)));
        let names = Names::sets(shown.iter().map(|&set| &self.sets.names[set]));
        let chart = Chart::new(Axis::linear("Activity (t)").including(0.0), names).layers([Layer::vertical(0.0), bars]);
        let caption = format!(
            "The sets with the smallest p. A positive t means that the targets' scores agree with their weights. \
             Colour marks adjusted p ≤ {}.",
            self.alpha
        );
        Figure::new("Inferred activities", caption, chart)
    }

    fn targets(&self, picker: &mut Picker) -> Figure {
        let set = picker.set(&self.sets.names, self.order[0]);
        let (ranks, weights): (Vec<u32>, Vec<f64>) = self.sets.members.entries(set).unzip();
        let scores: Vec<f64> = ranks.iter().map(|&rank| self.ranked.scores[rank as usize]).collect();
        let products: Vec<f64> = weights.iter().zip(&scores).map(|(weight, score)| weight * score).collect();
        let strongest = rank::order(&products.iter().map(|product| -product.abs()).collect::<Vec<_>>());
        let levels = [("raises the activity", Paint::UP), ("lowers the activity", Paint::DOWN)];
        let points = Layer::points(weights, scores)
            .colours(Colours::levels("", levels, products.iter().map(|&product| usize::from(product < 0.0))))
            .names(Names::genes(ranks.iter().map(|&rank| self.ranked.gene(rank))))
            .named(strongest.into_iter().take(NAMED));
        let chart =
            Chart::new(Axis::linear("Weight in the set").including(0.0), Axis::linear("Gene's score").including(0.0))
                .layers([Layer::horizontal(0.0), Layer::vertical(0.0), points])
                .note(self.small_print(set));
        let caption = format!(
            "The set's {} targets, each scored by {}. Those that contribute most to the result are named.",
            grouped(ranks.len()),
            self.ranked.label
        );
        Figure::new(&self.sets.names[set], caption, chart)
    }
}

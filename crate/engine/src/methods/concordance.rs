//! The method `concordance`: do two measurements of the same samples agree as well by set as by gene?

use std::rc::Rc;

use ndarray::Axis as Along;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::Expression;
use setwise_report::{
    Error, Result, Scope, Table,
    figure::{Axis, Chart, Charts, Figure, Layer, Names, Paint},
    words::{count, listed, rounded},
};
use setwise_stats::describe::{Moments, median, paired, pearson, spearman};

use crate::{
    methods::method::Method,
    models::scores::{AnyScorer, Gsva},
    plots::{histogram, samples},
    recipe::steps::Step,
    run::{
        about::{About, Need},
        job::Job,
        outcome::Outcome,
        picker::Picker,
    },
    study::{cohort::Cohort, inputs::Study, prepare::Takes, sets::indices_among},
};

/// Correlates two measurements of the same samples, such as microarray and RNA-seq, gene by gene and set by set.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Concordance {
    /// Steps applied to the second matrix, as prepare is to the first.
    second_prepare: Vec<Step>,
    /// The score, with its options. Each matrix is scored by itself.
    score: AnyScorer,
}

impl Default for Concordance {
    fn default() -> Self {
        Self { second_prepare: Vec::new(), score: AnyScorer::Gsva(Gsva::default()) }
    }
}

impl Method for Concordance {
    const ABOUT: About = About {
        name: "concordance",
        title: "Concordance",
        question: "Do two measurements of the same samples agree?",
        needs: &[&[Need::Expression, Need::SecondExpression, Need::Sets]],
        uses: &[Need::Samples],
    };

    const TESTS_VARIABLE: bool = false;

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let first = job.cohort(Takes::Any).await?;
        let study = Study {
            input: "second_expression",
            expression: job.recipe.inputs.second_expression.clone(),
            samples: Default::default(),
            labels: Default::default(),
            spec: None,
            is_outline: false,
        };
        let second = job.cohort_of(&study, &self.second_prepare, Takes::Any).await?;
        self.second_prepare = second.steps.to_vec();
        let (a, b) = (&first.expression, &second.expression);
        let (genes, samples) = (shared(&a.genes, &b.genes), shared(&a.samples, &b.samples));
        for (what, found, least, names) in
            [("sample", &samples, 3, [&a.samples, &b.samples]), ("gene", &genes, 2, [&a.genes, &b.genes])]
        {
            if found[0].len() < least {
                let [first, second] = names.map(listed);
                let cause = format!(
                    "The two matrices share {} by name, and at least {least} are needed.",
                    count(found[0].len(), what)
                );
                return Err(Error::new(
                    cause,
                    format!("Use the same names in both. The first has {first}; the second has {second}."),
                ));
            }
        }
        let first_cut = first.select(&genes[0], &samples[0]);
        let second_cut = first_cut.with_values(b.select(&genes[1], &samples[1]), &second.key);
        let second_cut = Cohort { steps: Rc::clone(&second.steps), ..second_cut };
        let gene_level =
            [(a, 0, &first_cut), (b, 1, &second_cut)].map(|(whole, side, cut)| log_scale(whole, &samples[side], cut));
        let by_gene = Agreement::new(&gene_level[0], &gene_level[1]);

        // Each is scored from the options as given, since `auto` may choose differently for the two.
        let scores =
            [self.score.clone().score(job, &first_cut).await?, self.score.clone().score(job, &second_cut).await?];
        let by_set = Agreement::new(&scores[0].cohort.expression, &scores[1].cohort.expression);

        let mut outcome = Outcome::new(format!(
            "Across {}, the two measurements correlate at a median of {} by set and {} by gene.",
            count(samples[0].len(), "sample"),
            rounded(median(by_set.pearson.clone())),
            rounded(median(by_gene.pearson.clone())),
        ));
        outcome.table(by_set.table("set"));
        outcome.table(by_gene.table("gene"));
        for (scores, name) in scores.iter().zip(["scores", "second_scores"]) {
            outcome.table(scores.table(name));
            outcome.methods(
                format!("In the {} matrix, {}", if name == "scores" { "first" } else { "second" }, scores.methods.0),
                &[scores.methods.1],
            );
        }
        outcome.methods("The two were correlated across their shared samples, for each gene and for each set.", &[]);
        let agreements = Rc::new([by_gene, by_set]);
        outcome.figure(("correlations", "Correlations", Scope::Overview), &agreements, |both, picker| {
            histograms(both, picker)
        });
        let matrices = scores.map(|scores| Rc::clone(&scores.cohort.expression));
        outcome.figure(("set_scatter", "Score against score", Scope::Set), &agreements, move |both, picker| {
            scatter(&both[1], &matrices, &first_cut, picker)
        });
        Ok(outcome)
    }
}

/// The indices in each list of the names that both hold, in the first's order.
fn shared(first: &[String], second: &[String]) -> [Vec<usize>; 2] {
    let both = indices_among(second, first).enumerate().filter_map(|(index, other)| Some((index, other?)));
    <(Vec<_>, Vec<_>)>::from_iter(both).into()
}

/// The cut matrix, as log2(CPM + 0.1) if it is counts. Library sizes are those of the whole.
fn log_scale(whole: &Expression, samples: &[usize], cut: &Cohort) -> Rc<Expression> {
    if whole.scale != setwise_data::Scale::Counts {
        return Rc::clone(&cut.expression);
    }
    let sizes = ndarray::Array1::from(whole.column_sums()).select(Along(0), samples);
    let values = (&cut.expression.dense() / &sizes).mapv(|share| libm::log2(1e6 * share + 0.1));
    Rc::new(Expression::new(cut.expression.genes.clone(), cut.expression.samples.clone(), values))
}

/// The correlations of the rows that two matrices share.
struct Agreement {
    names: Vec<String>,
    rows: [Vec<usize>; 2],
    pearson: Vec<f64>,
    spearman: Vec<f64>,
}

impl Agreement {
    fn new(first: &Expression, second: &Expression) -> Self {
        let rows = shared(&first.genes, &second.genes);
        let correlate = |(&a, &b): (&usize, &usize)| match paired(&first.row(a), &second.row(b)) {
            (x, _) if x.len() < 3 => (f64::NAN, f64::NAN),
            (x, y) => (pearson(&x, &y), spearman(&x, &y)),
        };
        let (pearson, spearman) = rows[0].iter().zip(&rows[1]).map(correlate).unzip();
        Self { names: rows[0].iter().map(|&row| first.genes[row].clone()).collect(), rows, pearson, spearman }
    }

    fn table(&self, key: &str) -> Table {
        let table =
            Table::new(&format!("{key}s"), &format!("Each {key}'s correlation between the two")).text(key, &self.names);
        table.numbers("pearson", self.pearson.clone()).numbers("spearman", self.spearman.clone())
    }
}

fn histograms(both: &[Agreement; 2], picker: &mut Picker) -> Figure {
    let kinds = ["Pearson", "Spearman"];
    let kind = picker.choice("correlation", "Correlation", &kinds, 0);
    let panel = |(agreement, what): (&Agreement, &str)| {
        let values = [&agreement.pearson, &agreement.spearman][kind];
        let middle = median(values.clone());
        Chart::new(Axis::linear(format!("{} correlation", kinds[kind])).range(-1.0, 1.0), Axis::counts(what))
            .note(format!("Median {}", rounded(middle)))
            .layer(histogram(values.clone(), -1.0, 1.0, 40))
            .layer(Layer::vertical(middle).colours(Paint::INK).dashed())
    };
    let charts = Charts::grid(2, both.iter().zip(["Genes", "Sets"]).map(panel));
    Figure::new("Agreement by gene and by set", "Correlations between the two measurements, across samples.", charts)
}

fn scatter(sets: &Agreement, scores: &[Rc<Expression>; 2], cohort: &Cohort, picker: &mut Picker) -> Figure {
    if sets.names.is_empty() {
        return Figure::empty("Score against score", "No set could be scored in both matrices.");
    }
    let set = picker.set(&sets.names, 0);
    let [x, y] = [0, 1].map(|side| scores[side].row(sets.rows[side][set]).into_owned());
    let (of_x, of_y) = <[_; 2]>::from(paired(&x, &y)).map(|values| Moments::of(&values)).into();
    let ends = [of_x.min, of_x.max];
    let line = Layer::line(ends, ends.map(|x| of_y.mean + sets.pearson[set] * of_y.sd() * of_x.standardize(x)));
    let points = Layer::points(x, y).names(Names::samples(&cohort.sheet.samples));
    let chart = Chart::new("Score in the first measurement", "Score in the second measurement")
        .note(format!("Pearson {}, Spearman {}", rounded(sets.pearson[set]), rounded(sets.spearman[set])))
        .layer(line.colours(Paint::MUTED))
        .layer(points.colours(samples::pick_colours(cohort, picker)));
    Figure::new(&sets.names[set], "Each point is a sample. The line is the least-squares fit.", chart)
}

//! Scores of single cells: on the file's own embedding, and by cell type.

use std::rc::Rc;

use setwise_data::{Embedding, SheetColumn};
use setwise_report::{
    Scope,
    figure::{Axis, Chart, Charts, ColourScale, Colours, Figure, Layer, Names, Paint},
    words::{count, grouped},
};
use setwise_stats::{
    describe::{Moments, mean, median},
    rank,
};

use crate::{
    plots::samples::{Groups, as_scale},
    run::{outcome::Outcome, picker::Picker},
    study::cohort::{Cohort, find_name},
};

/// Of more cells than this, an embedding shows an evenly spaced choice.
const MOST_POINTS: usize = 40_000;
const MOST_PANELS: usize = 8;
const MOST_TYPES: usize = 60;

/// What the figures show.
pub(crate) struct ScoredCells {
    /// Sets by cells.
    pub scores: Cohort,
    pub embedding: Option<Embedding>,
    /// What a score is called, such as `UCell score`.
    pub label: String,
    /// The sets, the most notable first.
    pub order: Vec<usize>,
    /// The column of cell types, if one is known.
    pub cell_type: Option<String>,
}

impl ScoredCells {
    pub fn add_figures(self, outcome: &mut Outcome) {
        let cells = Rc::new(self);
        if !cells.groupings(MOST_TYPES).is_empty() {
            outcome.figure(("dot_plot", "Scores by cell type", Scope::Overview), &cells, |cells, picker| {
                cells.dots(picker)
            });
        }
        if let Some(embedding) = &cells.embedding {
            let label = format!("Scores on the {}", embedding.name);
            outcome.figure(("embedding", &label, Scope::Set), &cells, |cells, picker| cells.on_embedding(picker));
        }
    }

    /// The columns that put the cells in at most so many groups.
    fn groupings(&self, most: usize) -> Vec<&SheetColumn> {
        let is_grouping = |column: &&SheetColumn| {
            (2..=most).contains(&column.values.distinct().iter().flatten().take(most + 1).count())
        };
        self.scores.sheet.columns.iter().filter(is_grouping).collect()
    }

    /// Offers the columns with at most so many groups, or none of them.
    fn pick(
        &self,
        picker: &mut Picker,
        (name, label): (&str, &str),
        most: usize,
        usual: Option<&str>,
    ) -> Option<Groups<'_>> {
        let columns = self.groupings(most);
        let options: Vec<&str> = columns.iter().map(|column| column.name.as_str()).chain(["Nothing"]).collect();
        let usual = usual.and_then(|usual| find_name(&options, usual)).unwrap_or(columns.len());
        columns
            .get(picker.choice(name, label, &options, usual))
            .map(|column| Groups::pick(&self.scores, column, picker))
    }

    fn pick_types(&self, picker: &mut Picker, label: &str) -> Option<Groups<'_>> {
        self.pick(picker, ("cell_type", label), MOST_TYPES, self.cell_type.as_deref())
    }

    /// The title and the cells of each panel.
    fn pick_panels(&self, picker: &mut Picker) -> Vec<(&str, Vec<usize>)> {
        let variable = self.scores.spec.as_ref().and_then(|spec| spec.variable.as_deref());
        let is_numeric =
            |name: &&str| self.scores.sheet.columns.iter().any(|it| it.name == *name && as_scale(it).is_some());
        match self.pick(picker, ("panels", "Panels by"), MOST_PANELS, variable.filter(|name| !is_numeric(name))) {
            Some(groups) => groups.levels.iter().copied().zip(groups.members()).collect(),
            None => vec![("", (0..self.scores.sheet.samples.len()).collect())],
        }
    }

    fn on_embedding(&self, picker: &mut Picker) -> Figure {
        let Embedding { name, x, y } = self.embedding.as_ref().expect("the figure is offered only with an embedding");
        let matrix = &self.scores.expression;
        let set = picker.set(&matrix.genes, self.order[0]);
        if picker.asks_for_another("set", &matrix.genes[set]) {
            let why = format!(
                "Only the {} were scored in each cell. UCell scores them all.",
                count(matrix.genes.len(), "leading set")
            );
            return Figure::empty(format!("Scores on the {name}"), why);
        }
        let scores = matrix.row(set);
        let step = scores.len().div_ceil(MOST_POINTS);
        // A few extreme cells would leave the others all one colour.
        let mut sorted: Vec<f64> = scores.iter().copied().step_by(step).collect();
        sorted.sort_by(f64::total_cmp);
        let [low, high] = [sorted.len() / 100, sorted.len() - 1 - sorted.len() / 100].map(|index| sorted[index]);
        let scale = ColourScale::sequential(&self.label);
        let scale = if high > low { scale.range(low, high) } else { scale };
        let types = self.pick_types(picker, "Label by");
        let panels = self.pick_panels(picker);
        let weight = (18.0 / ((sorted.len() / panels.len()).max(1) as f64).sqrt()).clamp(0.35, 1.0);

        let panel = |(title, cells): &(&str, Vec<usize>)| {
            let shown: Vec<usize> =
                cells.iter().copied().step_by(step).filter(|&cell| (x[cell] + y[cell]).is_finite()).collect();
            let [across, up] = [x, y].map(|axis| shown.iter().map(|&cell| f64::from(axis[cell])));
            let colours = Colours::scaled(shown.iter().map(|&cell| scores[cell]), scale.clone());
            let points = Layer::points(across, up).colours(colours).weight(weight);
            let chart = Chart::new(format!("{name} 1"), format!("{name} 2")).title(*title).equal();
            chart.layer(points).layers(types.as_ref().map(|types| centres(types, &shown, [x, y])))
        };
        let shown = if step > 1 { format!("One in {} of the", grouped(step)) } else { "Each of the".into() };
        let caption = format!(
            "{shown} {}, on the {name} that the file holds. The colours end at the 1st and 99th percentiles.",
            count(scores.len(), "cell")
        );
        let columns = if panels.len() > 4 { 3 } else { panels.len().min(2) };
        Figure::new(&matrix.genes[set], caption, Charts::facets(columns, panels.iter().map(panel)))
    }

    fn dots(&self, picker: &mut Picker) -> Figure {
        const TITLE: &str = "Scores by cell type";
        let matrix = &self.scores.expression;
        let types = self.pick_types(picker, "Group by");
        let types = types
            .unwrap_or_else(|| Groups { levels: vec!["all cells"], of_sample: vec![Some(0); matrix.samples.len()] });
        let panels = self.pick_panels(picker);
        let sets = &self.order[..picker.count("sets", "Sets", self.order.len().min(60), 15)];
        let is_scaled = picker.toggle("scaled", "Scale each set", true);
        let overall: Vec<Moments> = sets.iter().map(|&set| Moments::of(&matrix.row(set))).collect();

        // Each dot is its column, its row, its mean and its percentage.
        let dots_of = |cells: &[usize]| {
            let members = members_among(&types, cells);
            let mut dots: Vec<[f64; 4]> = Vec::new();
            for (row, (&set, overall)) in sets.iter().zip(&overall).enumerate() {
                let scores = matrix.row(set);
                for (column, cells) in members.iter().enumerate().filter(|(_, cells)| !cells.is_empty()) {
                    let own = mean(cells.iter().map(|&cell| scores[cell]));
                    let above = cells.iter().filter(|&&cell| scores[cell] > overall.mean).count();
                    let own = if is_scaled { overall.standardize(own) } else { own };
                    dots.push([column as f64, row as f64, own, 100.0 * above as f64 / cells.len() as f64]);
                }
            }
            dots
        };
        let scale = match is_scaled {
            true => ColourScale::diverging("Mean z-score"),
            false => ColourScale::sequential(format!("Mean {}", self.label)),
        };
        let dots: Vec<Vec<[f64; 4]>> = panels.iter().map(|(_, cells)| dots_of(cells)).collect();
        let means = Moments::of(&dots.iter().flatten().map(|dot| dot[2]).collect::<Vec<_>>());
        let reach = means.max.max(-means.min);
        let scale = if reach > 0.0 { scale.range(if is_scaled { -reach } else { 0.0 }, reach) } else { scale };
        let panel = |((title, _), dots): (&(&str, Vec<usize>), &Vec<[f64; 4]>)| {
            let part = |index: usize| dots.iter().map(move |dot| dot[index]);
            let points = Layer::points(part(0), part(1)).colours(Colours::scaled(part(2), scale.clone()));
            let rows = Axis::categories(Names::sets(sets.iter().map(|&set| &matrix.genes[set])));
            Chart::new(Names::plain(&types.levels), rows).title(*title).layer(points.sizes("% of cells above", part(3)))
        };
        let unit = if is_scaled { ", in standard deviations of the set's score over all cells" } else { "" };
        let caption = format!(
            "Colour is the mean {}{unit}. Area is the share of cells that score above the set's overall mean.",
            self.label
        );
        Figure::new(TITLE, caption, Charts::row(panels.iter().zip(&dots).map(panel)))
    }
}

/// A labelled point in the middle of each type's `cells`.
fn centres(types: &Groups, cells: &[usize], axes: [&Vec<f32>; 2]) -> Layer {
    let mut groups: Vec<_> = types.levels.iter().zip(members_among(types, cells)).collect();
    groups.retain(|(_, cells)| !cells.is_empty());
    let [x, y] =
        axes.map(|axis| groups.iter().map(|(_, cells)| median(cells.iter().map(|&cell| f64::from(axis[cell])))));
    Layer::points(x, y).colours(Paint::INK).weight(0.5).labels(groups.iter().map(|(level, _)| **level).enumerate())
}

/// Those of `cells` that have each type.
fn members_among(types: &Groups, cells: &[usize]) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); types.levels.len()];
    cells.iter().for_each(|&cell| types.of_sample[cell].iter().for_each(|&group| members[group].push(cell)));
    members
}

/// The sets by how much of their variance lies between the cell types, or else by their variance.
pub(crate) fn most_distinctive(scores: &Cohort, cell_type: Option<&SheetColumn>) -> Vec<usize> {
    let groups = cell_type.map(|column| Groups::new(scores, column).members());
    let merit = |set: usize| {
        let row = scores.expression.row(set);
        let overall = Moments::of(&row);
        let between = |cells: &Vec<usize>| {
            cells.len() as f64 * overall.standardize(mean(cells.iter().map(|&cell| row[cell]))).powi(2)
        };
        -groups.as_ref().map_or(overall.variance, |groups| groups.iter().map(between).sum())
    };
    rank::order(&(0..scores.expression.genes.len()).map(merit).collect::<Vec<_>>())
}

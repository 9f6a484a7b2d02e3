//! The clustered heatmap of chosen rows, genes or sets, over all samples.

use ndarray::{Array2, ArrayView2};
use setwise_data::{Expression, SheetColumn};
use setwise_report::{
    Table,
    figure::{ColourScale, Colours, Figure, Heatmap, Names, Paint, Side},
    words::{count, grouped},
};
use setwise_stats::{
    cluster::{Linkage, Tree, euclidean_distances, pearson_distances, spearman_distances},
    describe::{Moments, mean, quantile_in_place, standardized},
    rank,
};

use super::samples::{Groups, pick_bars, usual_grouping};
use crate::{plots::Unit, run::picker::Picker, study::cohort::Cohort};

/// More samples than this are not clustered: the time would grow with their square, and no tree that wide can be read.
const MAX_CLUSTERED: usize = 3000;
/// The most sets that a heatmap of scores clusters.
const MAX_SETS: usize = 500;
/// The most clusters that the tree of samples is cut into.
const MAX_CLUSTERS: usize = 8;
/// About how many columns a heatmap has room for.
const PIXELS: usize = 500;

/// A heatmap's side in the order of a tree, with the tree drawn.
pub(crate) fn with_tree(side: Side, tree: &Tree) -> Side {
    side.tree(tree.merges.iter().map(|merge| (merge.left, merge.right, merge.height)))
}

/// A heatmap's side with the tree of complete linkage on the Euclidean distances between `rows`, unless they are too many.
pub(crate) fn by_distance(side: Side, rows: ArrayView2<f64>) -> Side {
    if rows.nrows() > MAX_CLUSTERED {
        return side;
    }
    with_tree(side, &Tree::new(euclidean_distances(rows), Linkage::Complete))
}

/// Some rows of a matrix, with the trees of those rows and of the samples.
pub(crate) struct Clustered {
    unit: Unit,
    names: Vec<String>,
    /// Which rows these are, as the start of a sentence.
    which: String,
    values: Array2<f64>,
    /// For each row, whether a test called it; empty if that is not shown.
    calls: Vec<bool>,
    rows: Tree,
    columns: Option<Tree>,
}

impl Clustered {
    /// The called rows (the 100 of least p); with fewer than two, or no test, the 50 of greatest variance.
    pub fn leading(matrix: &Expression, unit: Unit, called: &[usize]) -> Self {
        let mut rows: Vec<usize> = called.iter().copied().filter(|&row| varies(matrix, row)).take(100).collect();
        let mut which = if rows.len() < called.len() { "with the smallest p" } else { "that differ" };
        if rows.len() < 2 {
            rows = most_variable(matrix, 50);
            which = "of greatest variance";
        }
        rows.sort_unstable();
        Self::new(matrix, unit, &rows, format!("The {} {which}", count(rows.len(), unit.noun())))
    }

    /// The same rows, called by another noun.
    pub fn of(self, noun: &str) -> Self {
        Self { which: self.which.replacen(self.unit.noun(), noun, 1), ..self }
    }

    /// As many sets as the reader wants, at first 50 or all that were `called`, up to 100: those, and then the others of
    /// greatest variance. So a test adds to what is shown without one, and hides nothing of a small library.
    pub fn pick_sets(scores: &Expression, called: &[usize], picker: &mut Picker) -> Self {
        let variable = most_variable(scores, MAX_SETS);
        let called: Vec<usize> = called.iter().copied().filter(|&set| variance(scores, set).is_some()).collect();
        let others = variable.iter().filter(|set| !called.contains(set));
        let shown = picker.count("sets", "Sets shown", variable.len(), called.len().clamp(50, 100));
        let mut rows: Vec<usize> = called.iter().chain(others).copied().take(shown).collect();
        rows.sort_unstable();
        let sets = count(shown, "set");
        let which = match called.len() {
            _ if shown == scores.genes.len() => format!("The scores of all {sets}"),
            0 => format!("The scores of the {sets} of greatest variance"),
            some if some >= shown => format!("The scores of the {sets} with the smallest p"),
            some => format!("The scores of {sets}, the {some} that differ and the others of greatest variance"),
        };
        let is_mixed = (1..shown).contains(&called.len());
        let calls = rows.iter().filter(|_| is_mixed).map(|set| called.contains(set)).collect();
        Self { calls, ..Self::new(scores, Unit::Set, &rows, which) }
    }

    /// The given rows, less any that is constant. `which` names them, as the start of a sentence.
    pub fn new(matrix: &Expression, unit: Unit, rows: &[usize], which: String) -> Self {
        let rows: Vec<usize> = rows.iter().copied().filter(|&row| varies(matrix, row)).collect();
        let values = matrix.span(&rows, 0..matrix.samples.len());
        // A gap is shown as one. For the trees alone, it counts as its row's mean.
        let mut filled = values.clone();
        for mut row in filled.rows_mut() {
            let usual = mean(row.iter().copied());
            row.mapv_inplace(|value| if value.is_nan() { usual } else { value });
        }
        let columns = (!rows.is_empty() && values.ncols() <= MAX_CLUSTERED)
            .then(|| Tree::new(spearman_distances(filled.t()), Linkage::Complete));
        let names = rows.iter().map(|&row| matrix.genes[row].clone()).collect();
        Self {
            unit,
            names,
            which,
            calls: Vec::new(),
            rows: Tree::new(pearson_distances(filled.view()), Linkage::Complete),
            columns,
            values,
        }
    }

    /// The table `tree`: the height of each merge.
    pub fn table(&self) -> Table {
        let trees = [("rows", Some(&self.rows)), ("columns", self.columns.as_ref())];
        let merges = trees.into_iter().flat_map(|(axis, tree)| {
            (1..)
                .zip(tree.map_or(&[][..], |tree| &tree.merges))
                .map(move |(number, merge)| (axis, number, merge.height))
        });
        let (axes, numbers, heights): (Vec<_>, Vec<_>, Vec<_>) = merges.collect();
        Table::new("tree", "The trees of the leading sets and of the samples")
            .text("axis", axes)
            .counts("merge", numbers)
            .numbers("height", heights)
    }

    /// The clusters into which the reader cuts the tree of samples, if any. They are offered as a column of the sheet.
    fn pick_clusters(&self, cohort: &Cohort, picker: &mut Picker) -> Option<Colours> {
        let tree = self.columns.as_ref().filter(|_| cohort.can_add_columns() && self.values.ncols() > 3)?;
        let wanted = picker.count("clusters", "Cut into clusters", MAX_CLUSTERS.min(self.values.ncols() / 2), 1);
        if wanted < 2 {
            return None;
        }
        let names: Vec<String> = tree.cut(wanted).iter().map(|cluster| format!("cluster {}", cluster + 1)).collect();
        let origin = format!(
            "a cut into {wanted} clusters of the samples' tree (complete linkage on Spearman's correlation over {})",
            count(self.names.len(), self.unit.noun())
        );
        picker.column = cohort.new_column(format!("{wanted} clusters"), origin, names.iter().cloned().map(Some));
        Some(Colours::groups("Clusters", names.iter().map(Some)))
    }

    /// The heatmap, over the samples of `cohort`.
    pub fn figure(&self, cohort: &Cohort, title: &str, picker: &mut Picker) -> Figure {
        if self.names.is_empty() {
            return Figure::empty(title, format!("No {} varies and has a value in every sample.", self.unit.noun()));
        }
        let scaled = standardized(self.values.view());
        let names = if self.unit == Unit::Set { Names::sets(&self.names) } else { Names::genes(&self.names) };
        let samples: Vec<usize> = (0..scaled.ncols()).collect();
        let bars = pick_bars(cohort, &samples, picker);
        let clusters = self.pick_clusters(cohort, picker);
        let cut = clusters.as_ref().map_or("", |_| " Any tree can be cut into clusters, so they need not be subtypes.");
        let side = Side::new(Names::samples(&cohort.sheet.samples)).bars(bars.into_iter().chain(clusters));

        let first = if self.columns.is_some() { "(similarity)" } else { "(input order)" };
        let orders: Vec<&str> =
            [first].into_iter().chain(cohort.sheet.columns.iter().map(|column| &*column.name)).collect();
        // So many samples are drawn several to a pixel, and in no order they would average to nothing.
        let usual = self.columns.is_none().then(|| usual_grouping(cohort)).flatten().map_or(0, |column| column + 1);
        let grouping = picker.choice("order", "Order samples by", &orders, usual).checked_sub(1);
        let (side, arranged) = match (grouping.map(|column| &cohort.sheet.columns[column]), &self.columns) {
            (Some(column), _) => {
                (grouped_side(side, cohort, column, picker), format!("are grouped by {}", column.name))
            }
            (None, Some(tree)) => (with_tree(side, tree), "are clustered in the same way on Spearman's".into()),
            (None, None) => (side, format!("are left in input order, as there are over {}", grouped(MAX_CLUSTERED))),
        };
        let reach = reach_of_means(scaled.view(), if side.order.is_empty() { &samples } else { &side.order });
        let caption = format!(
            "{}, each standardised over the samples. Rows are clustered by complete linkage on Pearson's correlation; \
             samples {arranged}.{}{cut}",
            self.which,
            reach.map_or("", |_| " Neighbouring samples are averaged to fit, and the colours span those means."),
        );
        let reach = reach.unwrap_or(3.0);
        let scale = ColourScale::diverging("Row z-score").range(-reach, reach);
        let verdicts = [("differs", Paint::INK), ("not significant", Paint::MUTED.pale(0.3))];
        let calls = Colours::levels("Test", verdicts, self.calls.iter().map(|&is_called| usize::from(!is_called)));
        let rows = with_tree(Side::new(names), &self.rows).bars((!self.calls.is_empty()).then_some(calls));
        Figure::new(title, caption, Heatmap::new(scaled.view(), rows, side, scale))
    }
}

/// If the samples are drawn several to a pixel: how far from 0 their means go, as 3 is for single z-scores.
fn reach_of_means(scaled: ArrayView2<f64>, order: &[usize]) -> Option<f64> {
    let each = Some(order.len() / PIXELS).filter(|&each| each > 1)?;
    let mut means = Vec::new();
    for row in scaled.rows() {
        means.extend(order.chunks_exact(each).map(|run| mean(run.iter().map(|&sample| row[sample])).abs()));
    }
    Some(((2.0 * quantile_in_place(&mut means, 0.997)).ceil() / 2.0).clamp(0.5, 3.0))
}

/// Up to `wanted` rows that vary and have no missing value, from the greatest variance down.
pub(crate) fn most_variable(matrix: &Expression, wanted: usize) -> Vec<usize> {
    let spreads: Vec<f64> = (0..matrix.genes.len()).map(|row| -variance(matrix, row).unwrap_or(f64::NAN)).collect();
    rank::order(&spreads).into_iter().filter(|&row| !spreads[row].is_nan()).take(wanted).collect()
}

fn varies(matrix: &Expression, row: usize) -> bool {
    Moments::of(&matrix.row(row)).varies()
}

/// The variance of a row that varies and has no gap.
fn variance(matrix: &Expression, row: usize) -> Option<f64> {
    let moments = Moments::of(&matrix.row(row));
    (moments.varies() && moments.count == matrix.samples.len()).then_some(moments.variance)
}

fn grouped_side(side: Side, cohort: &Cohort, column: &SheetColumn, picker: &mut Picker) -> Side {
    let groups = Groups::pick(cohort, column, picker).of_sample;
    let order =
        rank::order(&groups.iter().map(|group| group.map_or(f64::NAN, |group| group as f64)).collect::<Vec<_>>());
    let breaks: Vec<usize> =
        (1..order.len()).filter(|&index| groups[order[index - 1]] != groups[order[index]]).collect();
    let few = breaks.len() <= order.len() / 4;
    side.order(order).breaks(breaks.into_iter().filter(|_| few))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_span_the_means_of_the_samples_that_share_a_pixel() {
        let scaled = Array2::from_shape_fn((2, 2000), |(_, sample)| [2.0, -0.4][sample % 2]);
        let mut order: Vec<usize> = (0..2000).collect();
        assert_eq!(reach_of_means(scaled.view(), &order[..999]), None);
        assert_eq!(reach_of_means(scaled.view(), &order), Some(1.0));
        order.sort_by_key(|sample| sample % 2);
        assert_eq!(reach_of_means(scaled.view(), &order), Some(2.0));
    }
}

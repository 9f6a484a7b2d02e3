//! Scores summarised by a column of the sheet, which is how thousands of cells are read: by cluster.

use ndarray::Array2;
use setwise_data::{Expression, SheetColumn};
use setwise_report::{
    Error, Result, Table,
    figure::{ColourScale, Figure, Heatmap, Names, Side},
    words::{count, grouped},
};
use setwise_stats::{
    cluster::{Linkage, Tree, pearson_distances},
    describe::{Moments, mean},
    rank,
};

use crate::{
    plots::{
        heatmap::with_tree,
        samples::{Groups, pick_column_from},
    },
    run::picker::Picker,
    study::cohort::Cohort,
};

const MAX_GROUPS: usize = 1000;
const TITLE: &str = "Mean scores by group";

/// Each set's mean score at each level of a column.
fn means(matrix: &Expression, column: &SheetColumn, groups: &Groups) -> Result<Expression> {
    if !(1..=MAX_GROUPS).contains(&groups.levels.len()) {
        let (name, levels) = (&column.name, count(groups.levels.len(), "distinct value"));
        let cause = format!("{name} has {levels}, and a summary needs from 1 to {}.", grouped(MAX_GROUPS));
        return Err(Error::new(cause, "Choose a column that puts the samples in groups, such as their cluster."));
    }
    let members = groups.members();
    let values = Array2::from_shape_fn((matrix.genes.len(), members.len()), |(set, group)| {
        let row = matrix.row(set);
        mean(members[group].iter().map(|&sample| row[sample]))
    });
    Ok(Expression::new(matrix.genes.clone(), groups.levels.iter().map(|&level| level.into()).collect(), values))
}

/// The table `group_means`.
pub(crate) fn table(scores: &Cohort, column: &SheetColumn) -> Result<Table> {
    let means = means(&scores.expression, column, &Groups::new(scores, column))?;
    let table = Table::new("group_means", &format!("Each set's mean score by {}", column.name));
    Ok(table.text("set", &means.genes).matrix(&means.samples, means.dense().view()))
}

/// The sets whose means differ most between the levels of a column that the reader picks.
pub(super) fn figure(scores: &Cohort, first: Option<&str>, picker: &mut Picker) -> Figure {
    let Some(column) = pick_column_from(scores, first, picker, "Group by") else {
        return Figure::empty(TITLE, "There is no sample sheet.");
    };
    let groups = Groups::pick(scores, column, picker);
    let mut means = match means(&scores.expression, column, &groups) {
        Ok(means) => means.dense().into_owned(),
        Err(refusal) => return Figure::empty(TITLE, refusal.to_string()),
    };
    for (set, mut row) in means.rows_mut().into_iter().enumerate() {
        let over_samples = Moments::of(&scores.expression.row(set));
        row.mapv_inplace(|mean| over_samples.standardize(mean));
    }
    let spreads: Vec<f64> = means.rows().into_iter().map(|row| -row.dot(&row)).collect();
    let mut sets: Vec<usize> = rank::order(&spreads).into_iter().filter(|&set| spreads[set].is_finite()).collect();
    if sets.is_empty() {
        return Figure::empty(TITLE, "No set varies and has a score in every group.");
    }
    sets.truncate(picker.count("sets", "Sets", sets.len().min(500), 40));
    let values = means.select(ndarray::Axis(0), &sets);
    let rows = Side::new(Names::sets(sets.iter().map(|&set| &scores.expression.genes[set])));
    // Any two profiles over two groups correlate perfectly, which would make a tree of nothing.
    let rows = match values.ncols() {
        ..3 => rows.order(rank::order(&values.column(0).to_vec())),
        _ => with_tree(rows, &Tree::new(pearson_distances(values.view()), Linkage::Complete)),
    };
    let columns = Side::new(Names::plain(groups.levels)).label(&column.name);
    let caption = format!(
        "The {} whose means differ most by {}, in standard deviations of the set's score over all samples.",
        count(sets.len(), "set"),
        column.name
    );
    Figure::new(TITLE, caption, Heatmap::new(values.view(), rows, columns, ColourScale::diverging("Mean z-score")))
}

//! Coloured matrices. Everything is given in the matrix's own order; each [`Side`] says in what order to show it.

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use super::{ColourScale, Colours, Names};

/// A coloured matrix. A click on a cell chooses both its row and its column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heatmap {
    /// The values, row by row, with NaN for a missing one.
    #[serde(with = "crate::packed")]
    pub values: Vec<f32>,
    /// The rows.
    pub rows: Side,
    /// The columns.
    pub columns: Side,
    /// How values become colours.
    pub scale: ColourScale,
    /// Empty, or for each cell, row by row: 0 for no dot, 1 for a small one, 2 for a large one.
    pub dots: Vec<u8>,
    /// What a small and a large dot mean.
    pub dot_labels: [String; 2],
    /// Empty, or a number to print in each cell, row by row, where there is room.
    pub printed: Vec<f64>,
    /// Whether names and trees are left out.
    pub compact: bool,
}

impl Heatmap {
    /// A heatmap of `values`. Plain [`Names`] stand for a side with no tree or bars.
    pub fn new(
        values: ArrayView2<f64>,
        rows: impl Into<Side>,
        columns: impl Into<Side>,
        scale: impl Into<ColourScale>,
    ) -> Self {
        Self {
            values: values.iter().map(|&value| value as f32).collect(),
            rows: rows.into(),
            columns: columns.into(),
            scale: scale.into(),
            dots: Vec::new(),
            dot_labels: Default::default(),
            printed: Vec::new(),
            compact: false,
        }
    }

    /// Marks cells, row by row, with no dot (0), a small one (1) or a large one (2), and says what the two mean.
    #[must_use]
    pub fn dots(self, dots: impl IntoIterator<Item = u8>, small: &str, large: &str) -> Self {
        Self { dots: dots.into_iter().collect(), dot_labels: [small.into(), large.into()], ..self }
    }

    /// Prints these numbers in the cells, row by row, where there is room.
    #[must_use]
    pub fn printed(self, values: impl IntoIterator<Item = f64>) -> Self {
        Self { printed: values.into_iter().collect(), ..self }
    }

    /// Leaves out names and trees, if `compact`.
    #[must_use]
    pub fn compact(self, compact: bool) -> Self {
        Self { compact, ..self }
    }
}

/// The rows or the columns of a heatmap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Side {
    /// Their names.
    pub names: Names,
    /// A title for them all.
    pub label: String,
    /// Which comes first, second and so on. Empty for the matrix's own order.
    pub order: Vec<usize>,
    /// The tree that joins them, if any.
    pub tree: Vec<Merge>,
    /// Annotation bars, each titled by its scale's label.
    pub bars: Vec<Colours>,
    /// Positions in the order shown before which a line is drawn.
    pub breaks: Vec<usize>,
}

/// One step of a tree over n items: 0 to n - 1 are the items, and n + k is what step k made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Merge {
    /// The branch shown first.
    pub first: usize,
    /// The branch shown second.
    pub second: usize,
    /// The distance at which they join.
    pub height: f64,
}

impl From<(usize, usize, f64)> for Merge {
    fn from((first, second, height): (usize, usize, f64)) -> Self {
        Self { first, second, height }
    }
}

impl Side {
    /// Rows or columns in the matrix's own order.
    pub fn new(names: Names) -> Self {
        Self { names, ..Self::default() }
    }

    /// Sets the title.
    #[must_use]
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    /// Shows them in this order, with no tree.
    #[must_use]
    pub fn order(self, order: impl IntoIterator<Item = usize>) -> Self {
        Self { order: order.into_iter().collect(), tree: Vec::new(), ..self }
    }

    /// Draws this tree, each step a [`Merge`] or `(first, second, height)`, and orders them by its leaves.
    #[must_use]
    pub fn tree(self, merges: impl IntoIterator<Item = impl Into<Merge>>) -> Self {
        let tree: Vec<Merge> = merges.into_iter().map(Into::into).collect();
        let items = tree.len() + 1;
        let mut order = Vec::new();
        let mut pending = if tree.is_empty() { Vec::new() } else { vec![2 * items - 2] };
        while let Some(node) = pending.pop() {
            match node.checked_sub(items) {
                Some(step) => pending.extend([tree[step].second, tree[step].first].into_iter().filter(|&n| n < node)),
                None => order.push(node),
            }
        }
        Self { order, tree, ..self }
    }

    /// Adds an annotation bar, of groups or of numbers.
    #[must_use]
    pub fn bar(self, colours: Colours) -> Self {
        self.bars([colours])
    }

    /// Adds several annotation bars, or an optional one.
    #[must_use]
    pub fn bars(mut self, bars: impl IntoIterator<Item = Colours>) -> Self {
        self.bars.extend(bars);
        self
    }

    /// Draws a line before each of these positions in the order shown.
    #[must_use]
    pub fn breaks(self, positions: impl IntoIterator<Item = usize>) -> Self {
        Self { breaks: positions.into_iter().collect(), ..self }
    }
}

impl From<Names> for Side {
    fn from(names: Names) -> Self {
        Self::new(names)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_orders_its_leaves() {
        let side = Side::new(Names::plain(["a", "b", "c", "d"])).tree([(0, 3, 0.1), (2, 4, 0.2), (1, 5, 0.9)]);
        assert_eq!(side.order, [1, 2, 0, 3]);
    }
}

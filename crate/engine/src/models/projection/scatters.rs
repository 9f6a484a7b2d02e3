//! The samples of one set: on two of its genes, on its principal components, and against another set.

use ndarray::Array2;
use setwise_report::{
    figure::{Axis, Chart, Charts, ColourScale, Colours, Dash, Figure, Layer, Names, Paint},
    words::{count, rounded},
};
use setwise_stats::{axis::Coordinates, describe::standardized, linalg::Components, rank};

use super::{Projected, view::View};
use crate::{plots::components, run::picker::Picker};

/// The most genes whose pairs are all drawn at once.
const MAX_GRID: usize = 10;

/// The chosen set, with its genes standardised and in order of how far they part the groups.
struct Chosen<'a> {
    projected: &'a Projected,
    set: usize,
    genes: Vec<&'a str>,
    z: Array2<f64>,
    /// The colours of the two groups, and of every sample.
    paints: [Paint; 2],
    roles: Colours,
}

impl<'a> Chosen<'a> {
    fn new(projected: &'a Projected, picker: &mut Picker) -> Self {
        let (set, values) = (picker.set(&projected.sets.names, projected.order[0]), &projected.cohort.expression);
        let rows: Vec<usize> = projected.sets.members.get(set).iter().map(|&gene| gene as usize).collect();
        let z = standardized(values.span(&rows, 0..values.samples.len()).view());
        let gaps = z.rows().into_iter().map(|row| projected.groups.means(&row.to_vec()));
        let order = rank::order(&gaps.map(|[from, to]| -(to - from).abs()).collect::<Vec<_>>());
        let genes = order.iter().map(|&gene| &*values.genes[rows[gene]]).collect();
        Self {
            projected,
            set,
            genes,
            z: z.select(ndarray::Axis(0), &order),
            paints: projected.pick_paints(picker),
            roles: projected.all_roles(picker),
        }
    }

    fn name(&self) -> &'a str {
        &self.projected.sets.names[self.set]
    }

    /// The samples on two genes, each joined to its foot on the axis. `finish` is given the layer of samples.
    fn pair(&self, genes: [usize; 2], finish: impl FnOnce(Layer) -> Layer) -> Chart {
        let Coordinates { alpha, beta_z, .. } = &self.projected.results[self.set].placement;
        let [x, y] = genes.map(|gene| self.z.row(gene).to_vec());
        let ([x0, x1], [y0, y1]) = (self.projected.groups.means(&x), self.projected.groups.means(&y));
        let foot = |alpha: f64| (x0 + alpha * (x1 - x0), y0 + alpha * (y1 - y0));
        let colours = |alphas: Vec<f64>| Colours::scaled(alphas, ColourScale::between("Alpha", self.paints));
        let dash = |z: f64| [Dash::Solid, Dash::Dashed, Dash::Dotted][usize::from(z > 2.0) + usize::from(z > 3.0)];
        let joins = [Dash::Solid, Dash::Dashed, Dash::Dotted].map(|pattern| {
            let samples = (0..x.len()).filter(|&sample| dash(beta_z[sample]) == pattern);
            let lines = Layer::segments(samples.clone().map(|sample| ((x[sample], y[sample]), foot(alpha[sample]))));
            Layer { dash: pattern, ..lines.colours(colours(samples.map(|sample| alpha[sample]).collect())) }
        });
        let (feet_x, feet_y): (Vec<f64>, Vec<f64>) = alpha.iter().map(|&alpha| foot(alpha)).unzip();
        let [across, up] = genes.map(|gene| format!("{} (z)", self.genes[gene]));
        Chart::new(across, up)
            .layer(Layer::segments([(foot(0.0), foot(1.0))]).colours(Paint::INK).weight(2.5))
            .layers(joins.into_iter().filter(|lines| !lines.x.is_empty()))
            .layer(Layer::points(feet_x, feet_y).colours(colours(alpha.clone())).weight(0.5))
            .layer(finish(Layer::points(x, y).colours(self.roles.clone())))
    }
}

pub(super) fn gene_pairs(View { projected, .. }: &View, picker: &mut Picker) -> Figure {
    let chosen = Chosen::new(projected, picker);
    let (genes, [reference, test]) = (chosen.genes.len(), projected.levels());
    if genes < 2 {
        return Figure::empty(chosen.name(), "This set has fewer than two genes.");
    }
    let caption = format!(
        "The thick line runs from the centroid of {reference} to that of {test}, and each sample is joined to its \
         position on it. These lines are perpendicular in the space of all the set's genes, not on the page. They are \
         dashed if beta z is above 2, and dotted if above 3."
    );
    if (3..=MAX_GRID).contains(&genes) && picker.toggle("all_pairs", "All pairs", false) {
        let pairs = (0..genes).flat_map(|first| (first + 1..genes).map(move |second| [first, second]));
        let panels =
            pairs.map(|pair| chosen.pair(pair, |points| points.names(Names::samples(&projected.cohort.sheet.samples))));
        return Figure::new(chosen.name(), caption, Charts::facets(genes.min(5), panels));
    }
    let first = (2 * (picker.count("page", "Pair of genes", genes.div_ceil(2), 1) - 1)).min(genes - 2);
    let pair = [
        picker.choice("gene_x", "Gene across", &chosen.genes, first),
        picker.choice("gene_y", "Gene up", &chosen.genes, first + 1),
    ];
    Figure::new(chosen.name(), caption, chosen.pair(pair, |points| projected.label(points, picker)).equal())
}

pub(super) fn set_pca(View { projected, .. }: &View, picker: &mut Picker) -> Figure {
    let chosen = Chosen::new(projected, picker);
    let (found, separation) = (Components::of(chosen.z.view(), 2), &projected.results[chosen.set].separation);
    let points = projected
        .label(components::points(&found, &projected.cohort.sheet.samples, projected.all_roles(picker)), picker);
    let caption = format!(
        "The samples on the set's {}, standardised. V-measure {}, p {}. Each axis names the genes with the largest \
         loadings.",
        count(chosen.genes.len(), "gene"),
        rounded(separation.v_measure),
        rounded(separation.p)
    );
    Figure::new(chosen.name(), caption, components::chart(&found, &chosen.genes, points))
}

pub(super) fn set_against_set(View { projected, .. }: &View, picker: &mut Picker) -> Figure {
    let (names, [reference, test]) = (&projected.sets.names, projected.levels());
    let first = picker.set(names, projected.order[0]);
    let next = projected.order.iter().copied().find(|&set| set != first).unwrap_or(first);
    let sets = [first, picker.choice("other_set", "Against", names, next)];
    let [x, y] = sets.map(|set| projected.results[set].placement.alpha.clone());
    let [across, up] = sets.map(|set| Axis::linear(format!("Alpha\n{}", names[set])).including(0.0).including(1.0));
    let points = projected.label(Layer::points(x, y).colours(projected.all_roles(picker)), picker);
    let caption = format!(
        "Each sample's position from {reference} (0) to {test} (1) in two sets. A sample off the diagonal is further \
         along in one than in the other."
    );
    Figure::new(
        "Set against set",
        caption,
        Chart::new(across, up).layer(Layer::diagonal().dashed()).layer(points).equal(),
    )
}

//! Samples on two of their principal components.

use setwise_report::{
    figure::{Chart, Colours, Layer, Names},
    words::rounded,
};
use setwise_stats::{linalg::Components, rank};

/// With more samples than this, only hovering names them.
pub(crate) const MAX_NAMED: usize = 24;

/// The samples' scores on a component; 0 where the data have no such component.
pub(crate) fn scores(components: &Components, component: usize, samples: usize) -> Vec<f64> {
    if component < components.scores.nrows() { components.scores.row(component).to_vec() } else { vec![0.0; samples] }
}

/// The samples as points, for [`chart`].
pub(crate) fn points(components: &Components, samples: &[String], colours: Colours) -> Layer {
    points_on([0, 1], components, samples, colours)
}

/// As [`points`], on any two components.
pub(crate) fn points_on(axes: [usize; 2], components: &Components, samples: &[String], colours: Colours) -> Layer {
    let [x, y] = axes.map(|component| scores(components, component, samples.len()));
    Layer::points(x, y).colours(colours).names(Names::samples(samples))
}

/// The panel. Each axis gives its share of the variance and, if `genes` are given, the five of greatest loading.
pub(crate) fn chart(components: &Components, genes: &[impl AsRef<str>], points: Layer) -> Chart {
    chart_on([0, 1], components, genes, points)
}

/// As [`chart`], on any two components.
pub(crate) fn chart_on(axes: [usize; 2], components: &Components, genes: &[impl AsRef<str>], points: Layer) -> Chart {
    let [x, y] = axes.map(|component| {
        let name = format!("PC{}", component + 1);
        if component >= components.loadings.nrows() {
            return format!("{name} (no variance)");
        }
        let sizes: Vec<f64> = components.loadings.row(component).iter().map(|loading| -loading.abs()).collect();
        let leading: Vec<&str> =
            rank::order(&sizes).iter().take(5).filter_map(|&gene| Some(genes.get(gene)?.as_ref())).collect();
        let label =
            format!("{name} ({}% of variance)\n{}", rounded(100.0 * components.share(component)), leading.join(", "));
        label.trim_end().into()
    });
    Chart::new(x, y).layer(points)
}

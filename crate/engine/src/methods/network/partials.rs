//! The partial correlation and the p-value of each edge of a graph.

use std::collections::BTreeMap;

use ndarray::{Array2, Axis};
use petgraph::unionfind::UnionFind;
use setwise_report::{
    Error, Result,
    words::{count, grouped},
};
use setwise_stats::{
    adjust::benjamini_hochberg,
    distribution::chi_square_upper,
    graphical::{self, EdgeFit, Step},
    linalg::gram,
};

use crate::run::job::Job;

/// One edge, as fitted.
pub(super) struct Link {
    pub ends: [usize; 2],
    pub correlation: f64,
    pub partial: f64,
    pub statistic: f64,
    pub p: f64,
    pub p_adjusted: f64,
}

/// The most neighbours of a set, and the most edges, that a graph may have.
#[derive(Clone, Copy, serde::Serialize)]
pub(super) struct Bounds {
    pub boundary: usize,
    pub edges: usize,
}

impl Bounds {
    pub fn allow(self, edges: usize, max_boundary: usize) -> bool {
        edges <= self.edges && max_boundary <= self.boundary
    }

    pub fn check(self, edges: &[[usize; 2]], remedy: &str) -> Result<()> {
        let sets = edges.iter().flatten().max().map_or(0, |last| last + 1);
        let most = degrees(sets, edges.iter().copied()).into_iter().max().unwrap_or(0);
        if most > self.boundary {
            let cause =
                format!("One set has {}, and these samples allow at most {}.", count(most, "neighbour"), self.boundary);
            return Err(Error::new(cause, remedy));
        } else if edges.len() > self.edges {
            let cause =
                format!("The graph has {}, and max_edges is {}.", count(edges.len(), "edge"), grouped(self.edges));
            return Err(Error::new(cause, format!("{remedy} Or raise max_edges.")));
        }
        Ok(())
    }
}

/// How many of `edges` each set has.
pub(super) fn degrees(sets: usize, edges: impl Iterator<Item = [usize; 2]>) -> Vec<usize> {
    let mut degrees = vec![0; sets];
    edges.flatten().for_each(|set| degrees[set] += 1);
    degrees
}

/// A connected part of a graph.
#[derive(Default)]
pub(super) struct Part {
    /// Its sets, in increasing order.
    pub sets: Vec<usize>,
    /// Its edges, as indices in the graph's list.
    edges: Vec<usize>,
}

/// The parts that have an edge: the largest first, and among equals the one with the earliest set.
pub(super) fn parts(sets: usize, edges: &[[usize; 2]]) -> Vec<Part> {
    let mut joined = UnionFind::new(sets);
    for &[a, b] in edges {
        joined.union(a, b);
    }
    let (roots, mut parts) = (joined.into_labeling(), BTreeMap::<usize, Part>::new());
    (0..sets).for_each(|set| parts.entry(roots[set]).or_default().sets.push(set));
    (0..edges.len()).for_each(|edge| parts.entry(roots[edges[edge][0]]).or_default().edges.push(edge));
    let mut parts: Vec<Part> = parts.into_values().filter(|part| !part.edges.is_empty()).collect();
    parts.sort_by_key(|part| (std::cmp::Reverse(part.sets.len()), part.sets[0]));
    parts
}

/// Fits the graph to sets whose rows have mean 0 and length 1; `None` if the model has no fit.
pub(super) fn fit(job: &mut Job<'_>, centred: &Array2<f64>, edges: &[[usize; 2]]) -> Result<Option<Vec<Link>>> {
    let (runner, mut fits) = (job.runner(), vec![EdgeFit::default(); edges.len()]);
    for (number, part) in parts(centred.nrows(), edges).into_iter().enumerate() {
        let square = |side: usize| (side as f64).powi(2);
        job.reserve(
            square(part.sets.len() + part.edges.len()) + 4.0 * square(part.sets.len()) + square(centred.nrows()),
        )?;
        // The largest part is nearly all the work.
        let watch = |step, done, total| match step {
            _ if number > 0 => Ok(()),
            Step::Sweeping => runner.report("Fitting the graph", done, total),
            Step::Inverting => runner.report("Testing its edges", done, total),
        };
        let local = |&edge: &usize| edges[edge].map(|set| part.sets.partition_point(|&other| other < set));
        let correlations = gram(centred.select(Axis(0), &part.sets).view());
        let Some(found) =
            graphical::fit(correlations.view(), &part.edges.iter().map(local).collect::<Vec<_>>(), &watch)?
        else {
            return Ok(None);
        };
        part.edges.iter().zip(found).for_each(|(&edge, fit)| fits[edge] = fit);
    }
    let link = |(&ends, fit): (&[usize; 2], EdgeFit)| {
        let (correlation, statistic) = (correlation(centred, ends), centred.ncols() as f64 * fit.statistic);
        Link {
            ends,
            correlation,
            partial: fit.partial,
            statistic,
            p: chi_square_upper(statistic, 1.0),
            p_adjusted: f64::NAN,
        }
    };
    let mut links: Vec<Link> = edges.iter().zip(fits).map(link).collect();
    let adjusted = benjamini_hochberg(&links.iter().map(|link| link.p).collect::<Vec<_>>());
    links.iter_mut().zip(adjusted).for_each(|(link, adjusted)| link.p_adjusted = adjusted);
    Ok(Some(links))
}

pub(super) fn correlation(centred: &Array2<f64>, [a, b]: [usize; 2]) -> f64 {
    centred.row(a).dot(&centred.row(b))
}

pub(super) fn cannot_fit(remedy: &str) -> Error {
    Error::new("The graph is too dense for so few samples: the model has no fit.", remedy)
}

//! From the rates to a graph that is sparse enough to fit.

use std::rc::Rc;

use ndarray::Array2;
use setwise_report::{
    Error, Result,
    words::{grouped, rounded},
};

use super::partials::{self, Bounds, Link};
use crate::{models::options::Auto, run::job::Job};

/// Rates are sums of fractions, so one that equals a cut-off may lie just above it.
const SLACK: f64 = 1e-9;

/// The graph at one cut-off.
#[derive(Clone, Copy)]
pub(super) struct GridPoint {
    pub cutoff: f64,
    pub edges: usize,
    pub max_boundary: usize,
}

/// The pairs whose rate is at most `cutoff`.
pub(super) fn edges_at(rates: &Array2<f64>, cutoff: f64) -> Vec<[usize; 2]> {
    rates.indexed_iter().filter(|&((a, b), &rate)| a < b && rate <= cutoff + SLACK).map(|((a, b), _)| [a, b]).collect()
}

/// The graphs at 0, 1/steps and so on, short of 1.
pub(super) fn grid(rates: &Array2<f64>, steps: usize) -> Vec<GridPoint> {
    let mut grid: Vec<_> =
        (0..steps).map(|step| GridPoint { cutoff: step as f64 / steps as f64, edges: 0, max_boundary: 0 }).collect();
    for row in rates.rows() {
        let mut joining = vec![0; steps + 1];
        row.iter()
            .filter(|rate| !rate.is_nan())
            .for_each(|rate| joining[((rate - SLACK) * steps as f64).ceil() as usize] += 1);
        let mut boundary = 0;
        for (point, joining) in grid.iter_mut().zip(joining) {
            boundary += joining;
            (point.edges, point.max_boundary) = (point.edges + boundary, point.max_boundary.max(boundary));
        }
    }
    grid.iter_mut().for_each(|point| point.edges /= 2);
    grid
}

/// The cut-off that is `wanted`, or else the greatest of the grid that can be fitted, with its graph's fit.
pub(super) fn choose(
    job: &mut Job<'_>,
    rates: &Array2<f64>,
    centred: &Array2<f64>,
    grid: &[GridPoint],
    bounds: Bounds,
    wanted: Auto<f64>,
) -> Result<(f64, Rc<Vec<Link>>)> {
    if let Auto::Given(cutoff) = wanted {
        let (edges, remedy) = (edges_at(rates, cutoff), "Lower cutoff, or leave it at auto.");
        bounds.check(&edges, remedy)?;
        return Ok((
            cutoff,
            Rc::new(partials::fit(job, centred, &edges)?.ok_or_else(|| partials::cannot_fit(remedy))?),
        ));
    }
    let mut sparse: Vec<&GridPoint> =
        grid.iter().rev().filter(|point| bounds.allow(point.edges, point.max_boundary)).collect();
    sparse.dedup_by_key(|point| point.edges);
    for point in sparse {
        let cutoff = rounded(point.cutoff);
        let Some(links) = partials::fit(job, centred, &edges_at(rates, point.cutoff))? else {
            job.notes.info(format!("The model has no fit at cut-off {cutoff}, so the next one down was tried."));
            continue;
        };
        if 5 * point.max_boundary >= 4 * bounds.boundary {
            job.notes.info(format!(
                "At cut-off {cutoff} one set has {} neighbours, near the limit of {}: another seed may move the choice by a step.",
                point.max_boundary, bounds.boundary
            ));
        }
        return Ok((point.cutoff, Rc::new(links)));
    }
    Err(Error::new(
        format!(
            "No cut-off gives a graph that can be fitted: even 0 leaves {} edges, and {} at one set, where the limits are {} and {}.",
            grouped(grid[0].edges),
            grid[0].max_boundary,
            grouped(bounds.edges),
            bounds.boundary
        ),
        "Raise q, draws or max_edges, lower alpha or max_overlap, or use fewer sets.",
    ))
}

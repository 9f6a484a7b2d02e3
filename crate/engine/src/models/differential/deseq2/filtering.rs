//! Independent filtering (Bourgon 2010): genes with too few reads ever to be called need not count as tests.

use setwise_stats::{
    describe::{mean, quantile, sorted},
    lowess::Lowess,
    rank::Sorter,
};

use crate::run::citations::Citation;

pub(crate) const FILTERING: Citation = Citation {
    short: "Bourgon et al. 2010",
    reference: "Bourgon R, Gentleman R, Huber W (2010). Independent filtering increases detection power for \
                high-throughput experiments. Proceedings of the National Academy of Sciences 107, 9546-9551.",
};

const CUTS: u8 = 50;

/// The least mean that takes part in the adjustment: the lowest cut that calls about as many genes as any does.
pub(crate) fn least_mean(means: &[f64], p: &[f64], alpha: f64) -> f64 {
    let low = mean(means.iter().map(|&mean| f64::from(mean == 0.0)));
    let high = if low < 0.95 { 0.95 } else { 1.0 };
    let shares: Vec<f64> = (0..CUTS).map(|cut| low + f64::from(cut) * ((high - low) / f64::from(CUTS - 1))).collect();
    let ordered = sorted(means.iter().copied());
    let by_p: Vec<(f64, f64)> =
        Sorter::default().ascending(p).iter().map(|&gene| (p[gene as usize], means[gene as usize])).collect();
    let called: Vec<f64> = shares.iter().map(|&share| called(&by_p, quantile(&ordered, share), alpha)).collect();

    let mut smooth = shares.clone();
    Lowess::new(&shares, 0.2).smooth(&called).read(&mut smooth);
    let noise =
        mean(called.iter().zip(&smooth).filter(|pair| *pair.0 > 0.0).map(|(seen, fit)| (seen - fit).powi(2))).sqrt();
    let enough = smooth.iter().copied().fold(f64::NEG_INFINITY, f64::max) - noise;
    let chosen = called.iter().position(|&genes| genes > enough).filter(|_| called.iter().any(|&genes| genes > 10.0));
    quantile(&ordered, shares[chosen.unwrap_or(0)])
}

/// How many of the genes whose mean reaches `cut` have an adjusted p below `alpha`. They come as (p, mean), by p.
fn called(by_p: &[(f64, f64)], cut: f64, alpha: f64) -> f64 {
    let tests = by_p.iter().filter(|gene| gene.1 >= cut).count() as f64;
    let candidates = by_p.iter().take_while(|gene| gene.0 < alpha).filter(|gene| gene.1 >= cut);
    let ranked = candidates.zip((1..).map(f64::from));
    ranked.filter(|(gene, rank)| tests / rank * gene.0 < alpha).last().map_or(0.0, |(_, rank)| rank)
}

//! What the steps and models for read counts share: the check of their input, library sizes and TMM factors.

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};
use setwise_data::{Expression, Scale};
use setwise_report::{
    Error, Notes, Result, packed,
    words::{listed, rounded},
};
use setwise_stats::{
    describe::{mean, median, quantile_in_place},
    normalize::trimmed_mean_of_ratios,
    rank,
};

use super::automatic::not_counts;
use crate::{
    recipe::steps::Scaling,
    run::{
        citations::Citation,
        exec::{Matrix, Runner, Task, block_size, ranges},
    },
};

/// Beyond this, a 64-bit number cannot tell one count from the next.
const MAX_COUNT: f64 = 9e15;

pub(crate) const TMM: Citation = Citation {
    short: "Robinson and Oshlack 2010",
    reference: "Robinson MD, Oshlack A (2010). A scaling normalization method for differential expression analysis of \
                RNA-seq data. Genome Biology 11, R25.",
};

/// The library sizes of a matrix that can be taken for counts. `user` names what needs them, to start a sentence.
pub(crate) fn library_sizes(counts: &Expression, user: &str, notes: &mut Notes) -> Result<Vec<f64>> {
    if matches!(counts.scale, Scale::Log | Scale::Intensity) {
        return Err(not_counts(user, counts.scale));
    }
    if !counts.stored().iter().fold(true, |possible, value| possible & (0.0..=MAX_COUNT).contains(value)) {
        return Err(impossible_count(counts, user));
    }
    let sizes = counts.column_sums();
    if sizes.contains(&0.0) {
        let empty = listed(counts.samples.iter().zip(&sizes).filter(|pair| *pair.1 == 0.0).map(|pair| pair.0));
        return Err(Error::new(
            format!("{user} needs reads in every sample, but there are none in {empty}."),
            "Leave such samples out with the step keep_samples (names, exclude).",
        ));
    }
    if counts.has_fractions() {
        notes.info(format!("{user} treated the fractional values as estimated counts."));
    }
    Ok(sizes)
}

/// The refusal of the first value that no count can have.
fn impossible_count(counts: &Expression, user: &str) -> Error {
    let impossible = |gene: usize| {
        let row = counts.row(gene);
        row.iter().position(|value| !(0.0..=MAX_COUNT).contains(value)).map(|sample| (gene, sample, row[sample]))
    };
    let (gene, sample, value) = (0..counts.genes.len()).find_map(impossible).unwrap_or_default();
    let (found, remedy) = match value {
        ..0.0 => (
            format!("is {}: the values look logged or centred", rounded(value)),
            "Give the raw counts. For values on a log scale, use limma, and no step that expects counts.",
        ),
        0.0.. => (format!("is {}, more than any count", rounded(value)), "Give the raw counts."),
        _ => (
            "is missing".into(),
            "If it means no reads, write 0. Otherwise drop such genes with the step drop_genes (max_missing 0).",
        ),
    };
    Error::new(
        format!("{user} needs read counts, but {} in {} {found}.", counts.genes[gene], counts.samples[sample]),
        remedy,
    )
}

impl Scaling {
    /// The factor by which to multiply each library size. Their geometric mean is 1.
    pub async fn factors(self, runner: Runner<'_>, counts: &Expression, sizes: &[f64]) -> Result<Vec<f64>> {
        if self == Self::None || sizes.len() == 1 {
            return Ok(vec![1.0; sizes.len()]);
        }
        let has_reads = |&gene: &usize| counts.row(gene).iter().any(|&count| count > 0.0);
        let genes: Vec<usize> = (0..counts.genes.len()).filter(has_reads).collect();
        let samples = ranges(sizes.len(), block_size(sizes.len(), 30.0 * genes.len() as f64).next_multiple_of(8));
        let mut spreads = Vec::new();
        for block in samples.clone() {
            spreads.extend(counts.span(&genes, block).columns().into_iter().map(Spread::of));
        }
        let reference = reference_sample(&spreads, sizes);
        let task = Ratios {
            reference: counts.span(&genes, reference..reference + 1).into_iter().collect(),
            size: sizes[reference],
        };
        let blocks = samples.map(|samples| (Matrix(counts.span(&genes, samples.clone())), sizes[samples].to_vec()));
        let factors = runner.map("Normalising the libraries", &task, blocks).await?.concat();
        let centre = libm::exp(mean(factors.iter().copied().map(libm::log)));
        Ok(factors.iter().map(|factor| factor / centre).collect())
    }
}

/// The sample whose upper quartile is most typical or, where most of those are 0, whose reads are most spread.
fn reference_sample(spreads: &[Spread], sizes: &[f64]) -> usize {
    let quartiles: Vec<f64> = spreads.iter().zip(sizes).map(|(spread, size)| spread.upper_quartile / size).collect();
    let typical = mean(quartiles.iter().copied());
    let gaps: Vec<f64> = if median(quartiles.iter().copied()) < 1e-20 {
        spreads.iter().map(|spread| -spread.sum_of_roots).collect()
    } else {
        quartiles.iter().map(|quartile| (quartile - typical).abs()).collect()
    };
    rank::order(&gaps)[0]
}

/// How one sample's reads lie among the genes.
struct Spread {
    upper_quartile: f64,
    sum_of_roots: f64,
}

impl Spread {
    #[inline(never)]
    fn of(counts: ArrayView1<f64>) -> Self {
        let mut counts = counts.to_vec();
        let sum_of_roots = counts.iter().map(|count| count.sqrt()).sum();
        Self { upper_quartile: quantile_in_place(&mut counts, 0.75), sum_of_roots }
    }
}

#[derive(Serialize, Deserialize)]
struct Ratios {
    #[serde(with = "packed")]
    reference: Vec<f64>,
    size: f64,
}

impl Task for Ratios {
    /// Genes by some samples, and those samples' library sizes.
    type Block = (Matrix, Vec<f64>);
    type Output = Vec<f64>;

    fn run(&self, (Matrix(counts), sizes): Self::Block) -> Vec<f64> {
        let samples = counts.columns().into_iter().zip(sizes);
        samples
            .map(|(column, size)| trimmed_mean_of_ratios((&column.to_vec(), size), (&self.reference, self.size)))
            .collect()
    }
}

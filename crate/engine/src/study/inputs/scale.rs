//! The one judgement of a matrix's scale.
//!
//! It rests on each sample's quantiles, so a gap, a few negative values or a placeholder such as 9999 cannot change it.
//! It reads a bounded number of evenly spaced rows, and then makes one pass over the values.

use std::rc::Rc;

use setwise_data::{Expression, Scale, Setting};
use setwise_report::{
    Error, Notes, Result,
    words::{count, listed, rounded},
};
use setwise_stats::describe::{Moments, median, median_in_place};

use crate::study::cohort::Cohort;

/// Logged expression seldom exceeds this. Logged protein intensities do, but all of them are then large.
const USUAL_LOG: f64 = 30.0;
/// No logged measurement reaches this, and placeholders such as -99 and 9999 do.
const BEYOND_LOG: f64 = 99.0;
/// Estimated counts are whole wherever no read is ambiguous. Values rounded to one decimal are whole a tenth of the time.
const WHOLE_SHARE: f64 = 0.2;
/// Samples whose totals differ by more than this factor have not been scaled to a common depth.
const UNEVEN: f64 = 1.25;
/// Totals of TPM and CPM are a million at most, and those of FPKM are seldom more.
const LIBRARY: f64 = 1.5e6;
/// A table with few genes is part of a library. Its totals are reads if it has zeros and a gene's mean is above this.
const READS_OF_A_GENE: f64 = 1000.0;
/// The share of values that may break a rule without changing the judgement.
const STRAY: f64 = 0.01;

/// What a matrix's values look like.
#[derive(Clone, Debug)]
pub(crate) struct Judgement {
    pub scale: Scale,
    /// The samples that are plainly on another scale than the rest.
    odd_samples: Vec<String>,
    /// Whether some value is one that the scale cannot hold.
    has_impossible: bool,
    /// Whether the reader knew the table for one of proteins, and made its zeros missing.
    has_proteins: bool,
}

/// One sample's values that are neither missing nor zero.
struct Profile {
    values: usize,
    /// The 99th percentile of their magnitudes, and never one of the three largest.
    top: f64,
    median: f64,
    whole_share: f64,
}

impl Profile {
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut sizes: Vec<f64> = values.map(f64::abs).filter(|&size| size > 0.0).collect();
        let largest = sizes.iter().copied().reduce(f64::max)?;
        let whole_share = share(&sizes, is_whole);
        let median = median_in_place(&mut sizes);
        // A placeholder may stand in many cells.
        sizes.retain(|&size| size < largest);
        let above = (sizes.len() / 100).max(2).min(sizes.len() / 2);
        let top = match sizes.len() {
            0 => largest,
            _ => *sizes.select_nth_unstable_by(above, |a, b| b.total_cmp(a)).1,
        };
        Some(Self { values: sizes.len(), top, median, whole_share })
    }

    fn is_unlogged(&self) -> bool {
        self.top > BEYOND_LOG || (self.top > USUAL_LOG && self.top > 4.0 * self.median)
    }

    /// A shallow library has small values too, but they are whole.
    fn is_plainly_logged(&self) -> bool {
        self.values >= 20 && !self.is_unlogged() && self.whole_share < 0.5
    }
}

fn is_whole(value: f64) -> bool {
    value == value.floor()
}

fn share(values: &[f64], test: impl Fn(f64) -> bool) -> f64 {
    values.iter().filter(|&&value| test(value)).count() as f64 / values.len().max(1) as f64
}

/// At most about `most` of the stored values, evenly spaced, without the missing ones and the zeros.
pub(crate) fn some_values(matrix: &Expression, most: usize) -> Vec<f64> {
    let mut step = matrix.stored().len().div_ceil(most).max(1);
    // A step that shares no factor with the number of samples visits all of them.
    while (2..=step).any(|factor| step.is_multiple_of(factor) && matrix.samples.len().is_multiple_of(factor)) {
        step += 1;
    }
    matrix.stored().iter().step_by(step).copied().filter(|value| value.abs() > 0.0).collect()
}

/// The profile of each sample. Single cells have too few values each, so a sparse matrix has one for all.
fn profiles(matrix: &Expression, values: &[f64]) -> Vec<Option<Profile>> {
    if matrix.is_sparse() {
        return vec![Profile::of(values.iter().copied())];
    }
    let (genes, samples) = (matrix.genes.len(), matrix.samples.len());
    let step = genes.div_ceil((200_000 / samples.max(1)).clamp(200, 2000)).max(1);
    let block = matrix.span(&(0..genes).step_by(step).collect::<Vec<_>>(), 0..samples);
    block.columns().into_iter().map(|column| Profile::of(column.iter().copied())).collect()
}

impl Judgement {
    pub fn of(matrix: &Expression) -> Self {
        let values = some_values(matrix, 50_000);
        let profiles = profiles(matrix, &values);
        let known = || profiles.iter().flatten();
        let is_unlogged = 2 * known().filter(|profile| profile.is_unlogged()).count() > known().count();
        let usual_top = median(known().filter(|profile| profile.is_unlogged() == is_unlogged).map(|own| own.top));
        let is_odd = |profile: &Profile| match is_unlogged {
            true => profile.is_plainly_logged() && usual_top > (10.0 * profile.top).max(BEYOND_LOG),
            false => profile.top > (10.0 * usual_top).max(BEYOND_LOG),
        };
        let scale = scale_of(matrix, &values, is_unlogged);
        // Among whole counts, a sample of larger values is only a deeper library.
        let can_differ = !matrix.is_sparse() && (is_unlogged || scale == Scale::Log);
        let odd = profiles.iter().zip(&matrix.samples).filter(|pair| can_differ && pair.0.as_ref().is_some_and(is_odd));
        let odd_samples = odd.map(|pair| pair.1.clone()).collect();
        Self { scale, odd_samples, has_impossible: has_impossible(matrix.stored(), scale), has_proteins: false }
    }

    /// For a protein table, whose reader knows the scale.
    pub fn of_proteins(matrix: &Expression) -> Self {
        let has_impossible = has_impossible(matrix.stored(), matrix.scale);
        Self { scale: matrix.scale, odd_samples: Vec::new(), has_impossible, has_proteins: true }
    }

    /// The matrix on the scale that is in force. If that is the one judged, values that it cannot hold become missing.
    pub fn apply(&self, mut matrix: Rc<Expression>, scale: Scale, notes: &mut Notes) -> Rc<Expression> {
        if scale == Scale::Intensity && self.scale != scale {
            return self.as_intensities(matrix, notes);
        } else if scale != self.scale {
            if self.has_proteins && scale != Scale::Log {
                notes.info("Missing intensities were taken as 0.");
                Rc::make_mut(&mut matrix)
                    .stored_mut()
                    .iter_mut()
                    .filter(|value| value.is_nan())
                    .for_each(|value| *value = 0.0);
            }
            notes.warn(format!(
                "The matrix was taken as {}, as {} says, although it looks like {}.",
                scale.describe(),
                Setting::Scale,
                self.scale.describe()
            ));
            Rc::make_mut(&mut matrix).scale = scale;
        } else if self.has_impossible {
            let is_odd: Vec<bool> = matrix.samples.iter().map(|name| self.odd_samples.contains(name)).collect();
            let is_stray = |&index: &usize| !holds(scale, matrix.stored()[index]) && !is_odd[matrix.cell_of(index).1];
            let strays: Vec<usize> = (0..matrix.stored().len()).filter(is_stray).collect();
            if strays.is_empty() {
                return matrix;
            }
            let describe = |&index: &usize| {
                let (gene, sample) = matrix.cell_of(index);
                format!("{} in {} ({})", matrix.genes[gene], matrix.samples[sample], rounded(matrix.stored()[index]))
            };
            notes.warn(format!(
                "Took {} as missing, because {} cannot be {}: {}.",
                count(strays.len(), "value"),
                scale.describe(),
                if scale == Scale::Log { "so far from 0" } else { "negative" },
                listed(strays.iter().map(describe)),
            ));
            let values = Rc::make_mut(&mut matrix).stored_mut();
            strays.into_iter().for_each(|index| values[index] = f64::NAN);
        }
        matrix
    }

    /// A matrix that the user says holds protein intensities.
    fn as_intensities(&self, matrix: Rc<Expression>, notes: &mut Notes) -> Rc<Expression> {
        if self.has_proteins {
            return matrix;
        }
        let scale = Scale::of_intensities(matrix.stored());
        let is_absent = |value: f64| value == 0.0 || (value < 0.0 && scale == Scale::Intensity);
        let values = matrix.dense().mapv(|value| if is_absent(value) { f64::NAN } else { value });
        notes.info(format!(
            "The values were taken as {}protein intensities, as {} says, and zeros as missing.",
            if scale == Scale::Log { "logged " } else { "" },
            Setting::Scale
        ));
        Rc::new(Expression { scale, ..Expression::new(matrix.genes.clone(), matrix.samples.clone(), values) })
    }

    /// Refuses if any of the samples that are `kept` is on another scale than the rest.
    pub fn check_samples(&self, kept: impl FnOnce() -> Result<Cohort>) -> Result<()> {
        if self.odd_samples.is_empty() {
            return Ok(());
        }
        let samples = &kept()?.sheet.samples;
        let odd: Vec<&String> = self.odd_samples.iter().filter(|&name| samples.contains(name)).collect();
        if odd.is_empty() {
            return Ok(());
        }
        let (theirs, others) = if self.scale == Scale::Log { ("not logged", "are") } else { ("logged", "are not") };
        Err(Error::new(
            format!("The values of {} look {theirs}, while those of the other samples {others}.", listed(odd)),
            "Put every sample of the table on the same scale, or leave these samples out.",
        ))
    }
}

/// `values` are some of the matrix's, none of them zero.
fn scale_of(matrix: &Expression, values: &[f64], is_unlogged: bool) -> Scale {
    let can_be_counts = share(values, |value| value < 0.0) <= STRAY;
    let are_whole = share(values, is_whole) >= 1.0 - STRAY;
    if !is_unlogged {
        return if can_be_counts && are_whole { Scale::Counts } else { Scale::Log };
    }
    let totals = Moments::of(&matrix.column_sums());
    let sum_to_a_million = totals.count > 1 && totals.min > 0.99e6 && totals.max < 1.001e6;
    // Large values are often rounded to whole numbers whatever they measure.
    let small: Vec<f64> = values.iter().copied().filter(|&value| value < USUAL_LOG).collect();
    let are_estimated = share(&small, is_whole) > WHOLE_SHARE;
    // Intensities have uneven totals too, but either no small values or some below zero.
    let is_part = || totals.max > READS_OF_A_GENE * matrix.genes.len() as f64 && matrix.stored().contains(&0.0);
    let is_raw_depth = (totals.max > LIBRARY || is_part()) && totals.max > UNEVEN * totals.min;
    let are_expected = is_raw_depth && !small.is_empty() && small.iter().all(|&value| value > 0.0);
    if can_be_counts && !sum_to_a_million && (are_whole || are_estimated || are_expected) {
        Scale::Counts
    } else {
        Scale::Linear
    }
}

/// The least value that a scale can hold, and the first beyond it.
fn bounds(scale: Scale) -> [f64; 2] {
    match scale {
        Scale::Counts | Scale::Intensity => [0.0, f64::INFINITY],
        Scale::Linear => [f64::NEG_INFINITY, f64::INFINITY],
        Scale::Log => [(-BEYOND_LOG).next_up(), BEYOND_LOG],
    }
}

fn holds(scale: Scale, value: f64) -> bool {
    !has_impossible(&[value], scale)
}

#[inline(never)]
fn has_impossible(values: &[f64], scale: Scale) -> bool {
    let [least, beyond] = bounds(scale);
    values.iter().fold(false, |any, &value| any | (value < least) | (value >= beyond))
}

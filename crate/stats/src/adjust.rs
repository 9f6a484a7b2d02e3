//! Adjustment for multiple testing. Only the p-values that are not missing count as tests.

use crate::rank::Sorter;

/// Benjamini and Hochberg's (1995) adjusted p-values, which control the false discovery rate.
pub fn benjamini_hochberg(p: &[f64]) -> Vec<f64> {
    let mut sorter = Sorter::default();
    let order = sorter.ascending(p);
    let mut adjusted = vec![f64::NAN; p.len()];
    let mut least = 1.0_f64;
    for (below, &test) in order.iter().enumerate().rev() {
        least = least.min(order.len() as f64 / (below + 1) as f64 * p[test as usize]);
        adjusted[test as usize] = least;
    }
    adjusted
}

/// Bonferroni's adjusted p-values, which control the chance of any false call.
pub fn bonferroni(p: &[f64]) -> Vec<f64> {
    let tests = p.iter().filter(|p| !p.is_nan()).count() as f64;
    p.iter().map(|p| (p * tests).clamp(0.0, 1.0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_values_are_not_tests() {
        let p = [0.5, f64::NAN, 0.0625, 0.25, 0.28125];
        assert_eq!(format!("{:?}", benjamini_hochberg(&p)), "[0.5, NaN, 0.25, 0.375, 0.375]");
        assert_eq!(format!("{:?}", bonferroni(&p)), "[1.0, NaN, 0.25, 1.0, 1.0]");
    }
}

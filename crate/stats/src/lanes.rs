//! Logarithms four at a time, for loops that do little else.
//!
//! They are good to about one ULP, and use only operations that round alike on every machine, which `wide`'s own
//! logarithm does not: it fuses multiplications and additions where it can.
//!
//! This saves 28% of the `deseq2` workload: 0.49 s against 0.68 s with `libm` (CPU time of a whole run in Chromium, the
//! median of five alternating runs).

use std::f64::consts::FRAC_1_SQRT_2;

use bytemuck::cast;
use wide::{f64x4, u64x4};

/// The natural logarithm of positive, finite, normal numbers.
///
/// With x = 2^k·(1 + f) and s = f/(2 + f), ln(1 + f) = 2·atanh s, by the minimax polynomial of Sun's fdlibm.
#[inline(always)]
pub(crate) fn ln(x: f64x4) -> f64x4 {
    const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
    const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
    const TWO_TO_52: f64 = 4_503_599_627_370_496.0;
    let least = FRAC_1_SQRT_2.to_bits();
    let shifted = cast::<_, u64x4>(x) + u64x4::splat(1_f64.to_bits() - least);
    let k = cast::<_, f64x4>((shifted >> 52_u32) | u64x4::splat(TWO_TO_52.to_bits())) - (TWO_TO_52 + 1023.0);
    let f = cast::<_, f64x4>((shifted & u64x4::splat((1 << 52) - 1)) + u64x4::splat(least)) - 1.0;
    let s = f / (f + 2.0);
    let z = s * s;
    let w = z * z;
    let even = w * (w * (w * 0.153_138_376_992_093_73 + 0.222_221_984_321_497_84) + 0.399_999_999_994_094_2);
    let odd = w * (w * (w * 0.147_981_986_051_165_86 + 0.181_835_721_616_180_5) + 0.285_714_287_436_623_9);
    let half_square = f * f * 0.5;
    s * (half_square + even + z * (odd + 0.666_666_666_666_673_5)) + k * LN_2_LOW - half_square + f + k * LN_2_HIGH
}

/// ln(1 + x) and 1/(1 + x), for x > -1.
#[inline(always)]
pub(crate) fn ln_1p_and_inverse(x: f64x4) -> (f64x4, f64x4) {
    let sum = x + 1.0;
    let inverse = f64x4::ONE / sum;
    (ln(sum) + (x - (sum - 1.0)) * inverse, inverse)
}

/// The sum of the lanes, in an order that is the same on every machine.
#[inline(always)]
pub(crate) fn total(lanes: f64x4) -> f64 {
    let [a, b, c, d] = lanes.to_array();
    (a + c) + (b + d)
}

/// The values four at a time, without the last few if their number is not a multiple of four.
#[inline(always)]
pub(crate) fn quads(values: &[f64]) -> impl Iterator<Item = f64x4> {
    values.as_chunks::<4>().0.iter().map(|&quad| f64x4::from(quad))
}

/// The values that [`quads`] leaves, filled up with zeros.
#[inline(always)]
pub(crate) fn last_few(values: &[f64]) -> f64x4 {
    let rest = values.as_chunks::<4>().1;
    f64x4::from([0, 1, 2, 3].map(|lane| rest.get(lane).copied().unwrap_or(0.0)))
}

/// Replaces each value by `factor` times its natural logarithm.
#[inline(never)]
pub fn take_logs(values: &mut [f64], factor: f64) {
    let ordinary = values.iter().fold(true, |all, &value| all & (f64::MIN_POSITIVE..=f64::MAX).contains(&value));
    let (quads, rest) = if ordinary { values.as_chunks_mut::<4>() } else { (&mut [][..], values) };
    quads.iter_mut().for_each(|quad| *quad = (ln(f64x4::from(*quad)) * factor).to_array());
    // The same arithmetic for the last few, so that equal values have equal logarithms wherever they stand.
    let alone = |x: f64| if x.is_normal() && x > 0.0 { ln(f64x4::splat(x)).to_array()[0] } else { libm::log(x) };
    rest.iter_mut().for_each(|value| *value = alone(*value) * factor);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{assert_close, seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn logarithms_match_the_scalar_ones(powers in prop::collection::vec(prop_oneof![-700.0..700.0, -1.0..1.0], 0..99)) {
            let values: Vec<f64> = powers.into_iter().map(libm::exp).collect();
            let mut logs = values.clone();
            take_logs(&mut logs, 1.0);
            for (&value, log) in values.iter().zip(logs) {
                assert_close(log / libm::log(value), 1.0, 5e-16);
                assert_close(ln_1p_and_inverse(f64x4::splat(value)).0.to_array()[0] / libm::log1p(value), 1.0, 5e-16);
            }
        }
    }

    #[test]
    fn values_outside_the_domain_keep_their_meaning() {
        let mut values = [0.0, 1.0, f64::NAN, -1.0, f64::INFINITY];
        take_logs(&mut values, 1.0);
        assert_eq!(format!("{values:?}"), "[-inf, 0.0, NaN, NaN, inf]");
    }
}

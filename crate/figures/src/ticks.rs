//! Round values to mark on an axis or a colour bar.

use setwise_report::words::{grouped, rounded};

/// A position and its label.
pub(crate) type Tick = (f64, String);

/// A range that can be divided: one too narrow for that is widened about its middle.
pub(crate) fn divisible((low, high): (f64, f64)) -> (f64, f64) {
    let (low, high) = (low.clamp(-1e300, 1e300), high.clamp(-1e300, 1e300));
    let size = low.abs().max(high.abs());
    if high - low > (1e-9 * size).max(1e-300) {
        return (low, high);
    }
    let reach = if size > 1e-290 { size / 2.0 } else { 1.0 };
    (low - reach, low + reach)
}

/// At most `most` (4 or more) multiples of 1, 2 or 5 times a power of ten, at least `least_step` apart.
pub(crate) fn linear((low, high): (f64, f64), most: usize, least_step: f64) -> Vec<Tick> {
    let rough = ((high - low) / most as f64).max(least_step);
    let power = libm::log10(rough).floor() as i32;
    let multiples = |step: f64| (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
    let steps = [(1, power), (2, power), (5, power), (1, power + 1), (2, power + 1)];
    let size = |(digit, power): (i64, i32)| digit as f64 * libm::pow(10.0, power.into());
    let suits = |&step: &(i64, i32)| size(step) >= least_step && multiples(size(step)).count() <= most;
    let step = steps.into_iter().find(suits).unwrap_or(steps[4]);
    multiples(size(step)).map(|multiple| (multiple as f64 * size(step), decimal(multiple * step.0, step.1))).collect()
}

/// The multiples of `step`, or the first 50 of them.
pub(crate) fn stepped((low, high): (f64, f64), step: f64) -> Vec<Tick> {
    let multiples = ((low / step).ceil() as i64..=(high / step).floor() as i64).take(50);
    multiples.map(|multiple| multiple as f64 * step).map(|value| (value, rounded(value))).collect()
}

/// Ticks for a logarithmic axis. The range and the positions are logarithms to base 10.
pub(crate) fn logarithmic((low, high): (f64, f64), most: usize) -> Vec<Tick> {
    if high - low < 0.8 {
        let values = linear(divisible((libm::pow(10.0, low), libm::pow(10.0, high))), most, 0.0);
        let ticks = values.into_iter().map(|(value, label)| (libm::log10(value), label));
        return ticks.filter(|(position, _)| (low..=high).contains(position)).collect();
    }
    let plain = low > -4.5 && high < 5.5;
    if plain && high - low < 2.5 {
        let digits: &[i64] = if 3.0 * (high - low) < most as f64 { &[1, 2, 5] } else { &[1, 3] };
        let values = (-5..6).flat_map(|power| digits.iter().map(move |&digit| (digit, power)));
        let ticks = values.map(|(digit, power)| (libm::log10(digit as f64) + f64::from(power), decimal(digit, power)));
        return ticks.filter(|(position, _)| (low..=high).contains(position)).collect();
    }
    let label = |power: i32| if plain || power == 0 { decimal(1, power) } else { power_of_ten(power) };
    linear((low, high), most, 1.0).into_iter().map(|(power, _)| (power, label(power as i32))).collect()
}

/// `digits` times ten to the `power`, with as many decimals as the power implies.
fn decimal(digits: i64, power: i32) -> String {
    let sign = if digits < 0 { "−" } else { "" };
    let size = digits.unsigned_abs();
    let whole = |zeros: i32| usize::try_from(size * 10_u64.pow(zeros as u32)).map(grouped).unwrap_or_default();
    match power {
        _ if digits == 0 => "0".into(),
        0..=5 if size < 10_000 => format!("{sign}{}", whole(power)),
        6..=9 if size < 10_000 => format!("{sign}{}M", whole(power - 6)),
        0 => format!("{sign}{size}"),
        -5..=-1 => {
            let decimals = power.unsigned_abs() as usize;
            let unit = 10_u64.pow(power.unsigned_abs());
            format!("{sign}{}.{:0decimals$}", size / unit, size % unit)
        }
        _ => format!("{sign}{size}×{}", power_of_ten(power)),
    }
}

fn power_of_ten(power: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |digit: char| digit.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    "10".chars().chain(power.to_string().chars().map(raise)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ticks: Vec<Tick>) -> Vec<String> {
        ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn linear_ticks_are_round_and_reach_the_ends() {
        assert_eq!(labels(linear((-0.3, 0.3), 7, 0.0)), ["−0.3", "−0.2", "−0.1", "0", "0.1", "0.2", "0.3"]);
        assert_eq!(labels(linear((0.0, 2.2), 8, 1.0)), ["0", "1", "2"]);
        assert_eq!(labels(linear((0.0, 4.1e7), 4, 0.0)), ["0", "20M", "40M"]);
    }

    #[test]
    fn logarithmic_ticks_suit_the_span() {
        assert_eq!(labels(logarithmic((-0.1, 1.1), 6)), ["1", "2", "5", "10"]);
        assert_eq!(labels(logarithmic((-21.0, 0.0), 4)), ["10⁻²⁰", "10⁻¹⁰", "1"]);
    }
}

//! The fast path: finds a cell's end and its value in one pass over the bytes.

const POWERS_OF_TEN: [f64; 19] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18];

/// Adds the digits at `index` to `value`, and returns the offset after them.
#[inline(always)]
pub(super) fn digits(text: &[u8], mut index: usize, value: &mut u64) -> usize {
    while let Some(digit @ 0..10) = text.get(index).map(|byte| byte.wrapping_sub(b'0')) {
        *value = value.wrapping_mul(10).wrapping_add(u64::from(digit));
        index += 1;
    }
    index
}

/// Reads a number such as `-12.345` at `start`, and returns it with the offset after it.
///
/// When the digits and the power of ten are both exact as `f64`, their quotient is the correctly rounded value
/// (Clinger 1990). Longer numbers and exponents go to `fast_float2`.
#[inline(always)]
pub(super) fn number(text: &[u8], start: usize, mark: u8) -> Option<(f64, usize)> {
    let negative = text.get(start) == Some(&b'-');
    let (first, mut mantissa) = (start + usize::from(negative), 0);
    let point = digits(text, first, &mut mantissa);
    let (mut end, mut decimals) = (point, 0);
    if text.get(point) == Some(&mark) {
        end = digits(text, point + 1, &mut mantissa);
        decimals = end - point - 1;
    }
    if point == first {
        return None;
    }
    if end - first > 19 || mantissa >= 1 << 53 || text.get(end).is_some_and(|byte| byte | 0x20 == b'e') {
        return long_number(text, start, mark);
    }
    let value = mantissa as i64 as f64 / POWERS_OF_TEN[decimals];
    Some((if negative { -value } else { value }, end))
}

#[inline(never)]
fn long_number(text: &[u8], start: usize, mark: u8) -> Option<(f64, usize)> {
    let (value, length) = fast_float2::parse_partial::<f64, _>(&text[start..]).ok()?;
    (mark == b'.' && value.is_finite()).then_some((value, start + length))
}

/// The cell at `start` and the offset after it, unless it needs the csv crate's handling of quotation marks.
pub(super) fn cell(text: &str, start: usize, delimiter: u8) -> Option<(&str, usize)> {
    let rest = text.get(start..)?;
    if let Some(inside) = rest.strip_prefix('"') {
        let length = memchr::memchr3(b'"', b'\n', b'\r', inside.as_bytes())?;
        return inside[length..].starts_with('"').then(|| (&inside[..length], start + length + 2));
    }
    let length =
        rest.bytes().position(|byte| byte == delimiter || byte == b'\n' || byte == b'\r').unwrap_or(rest.len());
    (length > 0 || delimiter != b' ').then(|| (&rest[..length], start + length))
}

/// The start of the next line, if the line ends at `index`.
#[inline]
pub(super) fn next_line(text: &[u8], index: usize) -> Option<usize> {
    match text[index..] {
        [b'\r', b'\n', ..] => Some(index + 2),
        [b'\r' | b'\n', ..] => Some(index + 1),
        [] => Some(index),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 4000, ..Default::default() })]

        #[test]
        fn numbers_have_the_bits_that_the_standard_library_gives(text in "-?[0-9]{1,12}(\\.[0-9]{0,14})?([eE]-?[0-9]{1,2})?") {
            let (value, end) = super::number(format!("{text}\t1").as_bytes(), 0, b'.').unwrap();
            prop_assert_eq!((value.to_bits(), end), (text.parse::<f64>().unwrap().to_bits(), text.len()));
        }
    }
}

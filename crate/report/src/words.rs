//! Numbers and names as they read in a sentence.

/// A whole number with thousands separators: `20,112`.
pub fn grouped(number: usize) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A count with its noun, which must take a plain `s`: `1 gene`, `1,200 genes`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// The subject of a sentence that denies something of all that [`count`] gave: `None of the 50 sets`, or `No set`.
pub fn none_of(counted: &str) -> String {
    counted.strip_prefix("1 ").map_or_else(|| format!("None of the {counted}"), |noun| format!("No {noun}"))
}

/// The first five names, and how many more there are: `a, b, c, d, e and 7 more`.
#[inline(never)]
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<String> = names.by_ref().take(5).map(|name| name.as_ref().to_owned()).collect();
    let last = match names.count() {
        0 => shown.pop().unwrap_or_default(),
        more => format!("{} more", grouped(more)),
    };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}

/// A number to three significant digits, for people: `0.0123`, `1,234`, `2.5e-9`, `NA`.
pub fn rounded(value: f64) -> String {
    let size = value.abs();
    if value.is_nan() {
        "NA".into()
    } else if value.is_infinite() {
        if value > 0.0 { "Inf" } else { "-Inf" }.into()
    } else if (size > 0.0 && size < 1e-3) || size >= 1e9 {
        format!("{value:.1e}")
    } else if size >= 100.0 {
        format!("{}{}", if value < 0.0 { "-" } else { "" }, grouped(size.round() as usize))
    } else {
        let decimals = 1 + [10.0, 1.0, 0.1, 0.01].iter().filter(|&&bound| size < bound).count();
        format!("{:.decimals$}", value + 0.0).trim_end_matches('0').trim_end_matches('.').into()
    }
}

/// A share as a whole percentage that reads 0% or 100% only when it is exactly that.
pub fn percent(part: usize, whole: usize) -> String {
    let share = (100.0 * part as f64 / whole.max(1) as f64).round();
    format!("{}%", if part == 0 || part == whole { share } else { share.clamp(1.0, 99.0) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_lists_read_as_english() {
        assert_eq!([count(1, "gene"), count(1_234_567, "gene")], ["1 gene", "1,234,567 genes"]);
        assert_eq!([listed(["a"]), listed(["a", "b", "c"])], ["a", "a, b and c"]);
        assert_eq!(listed(["a", "b", "c", "d", "e", "f", "g"]), "a, b, c, d, e and 2 more");
        assert_eq!([percent(999, 1000), percent(0, 0), percent(1, 2)], ["99%", "0%", "50%"]);
    }

    #[test]
    fn rounds_to_three_digits() {
        let values = [0.012345, -1.5, 10.0, 1234.5, 2.54e-9, -0.0, f64::NAN];
        assert_eq!(values.map(rounded), ["0.0123", "-1.5", "10", "1,235", "2.5e-9", "0", "NA"]);
    }
}

//! Recognises what separates a table's cells.

use super::{Records, commonest, is_comment, mostly, number::is_number};
use crate::text::{self, Text};

const SAMPLED_LINES: usize = 60;

/// A tab if most lines have one. Otherwise the separator that gives the most rows of one width.
pub(crate) fn recognise(text: &Text) -> u8 {
    let lines = text::lines(&text.text).filter(|line| !line.trim().is_empty() && !is_comment(line));
    let lines: Vec<&str> = lines.take(SAMPLED_LINES).collect();
    // Titles come first, so the later lines are the surer guide.
    let common = |delimiter: u8| mostly(&lines[lines.len() / 3..], |line| line.as_bytes().contains(&delimiter));
    if text.worksheet.is_some() || common(b'\t') {
        return b'\t';
    }
    // In `TP53 1,5` the comma is a decimal mark.
    let is_plain =
        |word: &str| !word.contains(',') || (is_number(word) && !word.starts_with(',') && !word.ends_with(','));
    if common(b' ') && common(b',') && lines.iter().flat_map(|line| line.split(' ')).all(is_plain) {
        return b' ';
    }
    // In `P53;Targets of p53, curated;MDM2;BAX` the comma is part of a sentence, however regularly it comes.
    let has_prose = |line: &&str| {
        line.find([',', ';']) == line.find(';')
            && line.matches(';').count() > 2
            && line.split(',').skip(1).all(|rest| rest.starts_with(' '))
    };
    if mostly(&lines, has_prose) {
        return b';';
    }
    let sample = lines.join("\n");
    let best = |candidates: [u8; 2]| {
        candidates.into_iter().filter(|&candidate| common(candidate)).max_by_key(|&candidate| fit(&sample, candidate))
    };
    // The later candidate wins a tie: a decimal comma may come as regularly as the semicolon beside it.
    best(*b",;").or_else(|| best(*b"| ")).unwrap_or(b'\t')
}

/// The number of rows of the commonest width, or a cell short of it as R's header is.
fn fit(sample: &str, delimiter: u8) -> usize {
    let (mut records, mut widths) = (Records::new(sample, delimiter, 1), Vec::new());
    while records.advance().unwrap_or(false) {
        widths.push(records.cells().count());
    }
    let Some(usual) = commonest(widths.iter().copied().filter(|&width| width > 1)) else { return 0 };
    widths.iter().filter(|&&width| width == usual).count() + usize::from(widths[0] + 1 == usual)
}

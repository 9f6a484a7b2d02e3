//! Measuring, shortening and wrapping text, with the widths that Arial, Helvetica and their clones share.

use std::collections::BTreeMap;

use crate::scene::Font;

// The widths of the printable ASCII characters, in thousandths of the font's size.
const REGULAR: [u16; 95] = [
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556, 556, 556,
    556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833,
    722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556,
    556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334,
    260, 334, 584,
];
const BOLD: [u16; 95] = [
    278, 333, 474, 556, 556, 889, 722, 238, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556, 556, 556,
    556, 556, 556, 333, 333, 584, 584, 584, 611, 975, 722, 722, 722, 722, 667, 611, 778, 722, 278, 556, 722, 611, 833,
    722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 333, 278, 333, 584, 556, 333, 556, 611, 556, 611,
    556, 333, 611, 611, 278, 278, 556, 278, 889, 611, 611, 611, 611, 389, 556, 333, 611, 556, 778, 556, 556, 500, 389,
    280, 389, 584,
];

/// The width of a character: exact for ASCII, and a little generous for the rest.
fn advance(character: char, font: Font) -> f64 {
    let thousandths = match printable(character) {
        ascii @ ' '..='~' => (if font.bold { BOLD } else { REGULAR })[ascii as usize - 32],
        '\u{300}'..='\u{36f}' => 0,
        '²' | '³' | '¹' | '·' | '\u{2070}'..='\u{208e}' => 400,
        '…' | '—' | '\u{2e80}'.. => 1000,
        other if other.is_uppercase() => 780,
        _ => 620,
    };
    f64::from(thousandths) * font.size / 1000.0
}

/// A space in place of a character that XML forbids, or that would break the line or reverse its neighbours.
pub(crate) fn printable(character: char) -> char {
    let layout = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
    if layout || character.is_control() { ' ' } else { character }
}

/// Text as it must be written between the tags, or in an attribute, of XML or HTML.
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            '\n' => safe.push('\n'),
            other => safe.push(printable(other)),
        }
    }
    safe
}

pub(crate) fn width(text: &str, font: Font) -> f64 {
    text.chars().map(|character| advance(character, font)).sum()
}

pub(crate) fn widest(lines: &[String], font: Font) -> f64 {
    lines.iter().map(|line| width(line, font)).fold(0.0, f64::max)
}

/// How many bytes of `characters` fit in `room`.
fn fitting(characters: impl Iterator<Item = char>, font: Font, mut room: f64) -> usize {
    let fits = |character: &char| {
        room -= advance(*character, font);
        room > -1e-6
    };
    characters.take_while(fits).map(char::len_utf8).sum()
}

/// The text, with its middle left out if it is too long: names often differ only at the end (`_UP`, `_rep2`).
pub(crate) fn shorten(text: &str, font: Font, room: f64) -> String {
    if fitting(text.chars(), font, room) == text.len() {
        return text.into();
    }
    let room = room - advance('…', font);
    let tail = &text[text.len() - fitting(text.chars().rev(), font, 0.3 * room)..];
    let head = &text[..fitting(text.chars(), font, room - width(tail, font))];
    if room < 0.0 { String::new() } else { [head, "…", tail].concat() }
}

/// The text in at most `most` lines, broken after spaces, underscores and the like. Empty text has no lines.
pub(crate) fn wrap(text: &str, font: Font, room: f64, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() && lines.len() + 1 < most {
        let fits = &rest[..fitting(rest.chars(), font, room)];
        let whole = fits.len() == rest.len() || rest[fits.len()..].starts_with(' ');
        let soft = if whole { None } else { fits.rfind([' ', '_', '-', '/']) };
        let end = fits.find('\n').or(soft).map_or(fits.len(), |offset| offset + 1);
        lines.push(rest[..end].trim_end().to_owned());
        rest = rest[end..].trim_start();
    }
    if !rest.is_empty() {
        lines.push(shorten(rest, font, room));
    }
    lines
}

/// Each name as [`wrap`] gives it, except that different names never come out alike: those that would show the part in
/// which they differ, and are numbered if even that fails.
pub(crate) fn wrap_all(names: &[&str], font: Font, room: f64, most: usize) -> Vec<Vec<String>> {
    let mut labels: Vec<Vec<String>> = names.iter().map(|name| wrap(name, font, room, most)).collect();
    for alike in collisions(names, &labels) {
        for &index in &alike {
            let name = names[index];
            let others = alike.iter().map(|&other| names[other]).filter(|&other| other != name);
            let shared = others.map(|other| shared_start(name, other)).max().unwrap_or(0);
            labels[index] = wrap(&around(name, shared, font, room * (0.3 + 0.7 * most as f64)), font, room, most);
        }
    }
    for alike in collisions(names, &labels) {
        for (number, index) in (1..).zip(alike) {
            labels[index] = wrap(&format!("{number}: {}", names[index]), font, room, most);
        }
    }
    labels
}

/// The groups of indices that have one shortened label, though their names differ.
fn collisions(names: &[&str], labels: &[Vec<String>]) -> Vec<Vec<usize>> {
    let mut by_label: BTreeMap<&[String], Vec<usize>> = BTreeMap::new();
    for (index, label) in labels.iter().enumerate().filter(|(_, label)| label.iter().any(|line| line.contains('…'))) {
        by_label.entry(label).or_default().push(index);
    }
    by_label.into_values().filter(|alike| alike.iter().any(|&index| names[index] != names[alike[0]])).collect()
}

/// How many bytes two texts share at their start.
fn shared_start(first: &str, second: &str) -> usize {
    first.chars().zip(second.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

/// The start of a name, and then as much as fits in `room` from the word that holds the byte `at`.
fn around(name: &str, at: usize, font: Font, room: f64) -> String {
    let word = name[..at].rfind([' ', '_', '-', '/']).map_or(0, |separator| separator + 1);
    let from = word.max(at - fitting(name[..at].chars().rev(), font, 0.25 * room));
    let room = room - 2.0 * advance('…', font);
    let rest = &name[from..];
    let head = &name[..fitting(name[..from].chars(), font, (room - width(rest, font)).max(0.3 * room))];
    let kept = &rest[..fitting(rest.chars(), font, room - width(head, font))];
    let gap = |is_cut: bool| if is_cut { "…" } else { "" };
    [head, gap(head.len() < from), kept, gap(kept.len() < rest.len())].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Colour;

    const FONT: Font = Font { size: 10.0, bold: false, colour: Colour::WHITE };

    #[test]
    fn shortening_keeps_both_ends() {
        let short = shorten("VERHAAK_GLIOBLASTOMA_MESENCHYMAL_UP", FONT, 120.0);
        assert!(short.starts_with("VERHAAK") && short.ends_with("_UP") && width(&short, FONT) <= 120.0, "{short}");
        assert_eq!(shorten("TP53", FONT, 120.0), "TP53");
    }

    #[test]
    fn different_names_never_get_one_label() {
        let names = ["POSITIVE", "NEGATIVE", "NEGATIVE_FEEDBACK", "NEGATIVE_FEEDFORWARD"].map(|word| {
            format!("GOBP_ANTIGEN_PROCESSING_AND_PRESENTATION_WITH_{word}_REGULATION_OF_THE_IMMUNE_RESPONSE")
        });
        let names = names.each_ref().map(String::as_str);
        for (room, most) in [(40.0, 1), (90.0, 1), (170.0, 1), (90.0, 2), (60.0, 3)] {
            let labels = wrap_all(&names, FONT, room, most);
            assert!((1..4).all(|index| !labels[..index].contains(&labels[index])), "{labels:?}");
            assert!(labels.iter().all(|lines| lines.len() <= most && widest(lines, FONT) <= room), "{labels:?}");
        }
        assert!(wrap_all(&names, FONT, 170.0, 1)[0][0].contains("POSITIVE"));
    }

    #[test]
    fn wraps_at_separators_and_line_breaks() {
        assert_eq!(wrap("CELL_CYCLE_CHECKPOINTS", FONT, 90.0, 3), ["CELL_CYCLE_", "CHECKPOINTS"]);
        assert_eq!(wrap("PC1\nKLK3", FONT, 90.0, 3), ["PC1", "KLK3"]);
    }
}

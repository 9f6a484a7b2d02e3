//! Colour by meaning. The renderer chooses the actual colours, for a light or a dark page.

use serde::{Deserialize, Serialize};

/// A colour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paint {
    /// What it means.
    pub hue: Hue,
    /// 1 is the full colour, and 0 the background.
    pub strength: f32,
}

/// The meanings of colours: see the constants of [`Paint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is described at its constant")]
pub enum Hue {
    Ink,
    Muted,
    Accent,
    Up,
    Down,
    Missing,
    Group(usize),
    Chosen([u8; 3]),
}

impl Paint {
    /// The colour of text.
    pub const INK: Self = Self::of(Hue::Ink);
    /// Grey, for what is not of interest.
    pub const MUTED: Self = Self::of(Hue::Muted);
    /// The one colour of a plain figure.
    pub const ACCENT: Self = Self::of(Hue::Accent);
    /// Higher, positive, gained: red.
    pub const UP: Self = Self::of(Hue::Up);
    /// Lower, negative, lost: blue.
    pub const DOWN: Self = Self::of(Hue::Down);
    /// The grey of a missing value.
    pub const MISSING: Self = Self::of(Hue::Missing);

    const fn of(hue: Hue) -> Self {
        Self { hue, strength: 1.0 }
    }

    /// The colour of a group or series, counted from 0.
    pub const fn group(index: usize) -> Self {
        Self::of(Hue::Group(index))
    }

    /// The reader's own colour, written `#rrggbb`. It is the same on a light and a dark page.
    pub fn chosen(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'))?;
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        Some(Self::of(Hue::Chosen([red, green, blue])))
    }

    /// [`Paint::DOWN`] for a negative value, else [`Paint::UP`].
    pub fn sign(value: f64) -> Self {
        if value < 0.0 { Self::DOWN } else { Self::UP }
    }

    /// A paler shade: 0.35 is light and 0.65 medium.
    #[must_use]
    pub const fn pale(self, strength: f32) -> Self {
        Self { strength, ..self }
    }
}

/// The shape of a point or node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "shapes")]
pub enum Symbol {
    #[default]
    Circle,
    Triangle,
    Square,
    Diamond,
    Ring,
}

impl Symbol {
    /// Every shape, in the order in which groups take them.
    pub const ALL: [Self; 5] = [Self::Circle, Self::Triangle, Self::Square, Self::Diamond, Self::Ring];
}

/// One entry of a legend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// Its text. A level with none is left out of the legend.
    pub label: String,
    /// Its colour.
    pub paint: Paint,
    /// The shape of its points, in place of the layer's.
    pub symbol: Option<Symbol>,
}

impl<S: AsRef<str>> From<(S, Paint)> for Level {
    fn from((label, paint): (S, Paint)) -> Self {
        Self { label: label.as_ref().into(), paint, symbol: None }
    }
}

impl<S: AsRef<str>> From<(S, Paint, Symbol)> for Level {
    fn from((label, paint, symbol): (S, Paint, Symbol)) -> Self {
        Self { label: label.as_ref().into(), paint, symbol: Some(symbol) }
    }
}

/// A run of colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ramp {
    /// Blue through a neutral colour at 0 to red.
    Diverging,
    /// Faint to strong.
    Sequential,
    /// Pale to deep shades of one colour.
    Shades(Hue),
    /// One colour through grey to another.
    Between(Hue, Hue),
}

/// A continuous colour scale. Make one with [`ColourScale::diverging`] and its siblings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gradient {
    /// The title of the colour bar.
    pub label: String,
    /// The colours.
    pub ramp: Ramp,
    /// The values at its two ends, beyond which values are clipped. By default, those of the data.
    pub range: Option<(f64, f64)>,
    /// The width of a band of one colour, if it goes in steps.
    pub step: Option<f64>,
    /// Whether colour follows the logarithm, with the least value strongest.
    pub p_values: bool,
}

impl Gradient {
    /// Fixes the two ends.
    #[must_use]
    pub fn range(self, min: f64, max: f64) -> Self {
        Self { range: Some((min, max)), ..self }
    }

    /// Goes in bands of this width.
    #[must_use]
    pub fn stepped(self, step: f64) -> Self {
        Self { step: Some(step), ..self }
    }
}

/// How numbers become colours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ColourScale {
    /// Along a colour bar.
    Gradient(Gradient),
    /// Each number is the index of a level.
    Levels {
        /// The title of the legend.
        label: String,
        /// Its entries.
        levels: Vec<Level>,
    },
}

impl ColourScale {
    fn gradient(label: impl Into<String>, ramp: Ramp) -> Gradient {
        Gradient { label: label.into(), ramp, range: None, step: None, p_values: false }
    }

    /// Blue to red, symmetric about 0 unless given a range.
    pub fn diverging(label: impl Into<String>) -> Gradient {
        Self::gradient(label, Ramp::Diverging)
    }

    /// Faint to strong.
    pub fn sequential(label: impl Into<String>) -> Gradient {
        Self::gradient(label, Ramp::Sequential)
    }

    /// For p-values as they are: the smaller, the stronger, on a log scale.
    pub fn p_values(label: impl Into<String>) -> Gradient {
        Gradient { p_values: true, ..Self::sequential(label) }
    }

    /// Pale to deep shades of one colour.
    pub fn shades(label: impl Into<String>, paint: Paint) -> Gradient {
        Self::gradient(label, Ramp::Shades(paint.hue))
    }

    /// From one group's colour at 0 through grey to another's at 1.
    pub fn between(label: impl Into<String>, [from, to]: [Paint; 2]) -> Gradient {
        Self::gradient(label, Ramp::Between(from.hue, to.hue)).range(0.0, 1.0)
    }

    /// Categories, each `(label, paint)` or `(label, paint, symbol)`.
    pub fn levels(label: impl Into<String>, levels: impl IntoIterator<Item = impl Into<Level>>) -> Self {
        Self::Levels { label: label.into(), levels: levels.into_iter().map(Into::into).collect() }
    }

    /// The title of its legend.
    pub fn label(&self) -> &str {
        match self {
            Self::Gradient(Gradient { label, .. }) | Self::Levels { label, .. } => label,
        }
    }
}

impl From<Gradient> for ColourScale {
    fn from(gradient: Gradient) -> Self {
        Self::Gradient(gradient)
    }
}

/// The colours of a run of items.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Colours {
    /// The same for all.
    One(Paint),
    /// One each, with no legend.
    Each(Vec<Paint>),
    /// By a value each (NaN if missing), with a legend.
    Scaled(#[serde(with = "crate::packed")] Vec<f64>, ColourScale),
}

impl Colours {
    /// One colour each, with no legend.
    pub fn each(paints: impl IntoIterator<Item = Paint>) -> Self {
        Self::Each(paints.into_iter().collect())
    }

    /// By a number each.
    pub fn scaled(values: impl IntoIterator<Item = f64>, scale: impl Into<ColourScale>) -> Self {
        Self::Scaled(values.into_iter().collect(), scale.into())
    }

    /// By each item's index among `levels` (see [`ColourScale::levels`]). An index past the last means missing.
    pub fn levels(
        label: impl Into<String>,
        levels: impl IntoIterator<Item = impl Into<Level>>,
        indices: impl IntoIterator<Item = usize>,
    ) -> Self {
        Self::scaled(indices.into_iter().map(|index| index as f64), ColourScale::levels(label, levels))
    }

    /// By the name of each item's group. Groups take their colours in order of first appearance.
    pub fn groups<S: AsRef<str>>(label: impl Into<String>, groups: impl IntoIterator<Item = Option<S>>) -> Self {
        let mut levels: Vec<Level> = Vec::new();
        let mut known = std::collections::BTreeMap::new();
        let mut index = |name: &str| {
            *known.entry(name.to_owned()).or_insert_with(|| {
                levels.push((name, Paint::group(levels.len())).into());
                (levels.len() - 1) as f64
            })
        };
        let values = groups.into_iter().map(|group| group.map_or(f64::NAN, |name| index(name.as_ref()))).collect();
        Self::Scaled(values, ColourScale::Levels { label: label.into(), levels })
    }

    /// Gives each level a shape of its own as well.
    #[must_use]
    pub fn with_symbols(mut self) -> Self {
        if let Self::Scaled(_, ColourScale::Levels { levels, .. }) = &mut self {
            levels.iter_mut().zip(Symbol::ALL.iter().cycle()).for_each(|(level, &symbol)| level.symbol = Some(symbol));
        }
        self
    }
}

impl From<Paint> for Colours {
    fn from(paint: Paint) -> Self {
        Self::One(paint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chosen_colour_is_six_hexadecimal_digits() {
        assert_eq!(Paint::chosen("#0A80ff").map(|paint| paint.hue), Some(Hue::Chosen([10, 128, 255])));
        assert!(["red", "#fff", "#+12345", "#gggggg", ""].iter().all(|text| Paint::chosen(text).is_none()));
    }
}

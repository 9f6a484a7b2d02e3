//! From a description's colours to actual ones, and to the legend that explains them.

use setwise_report::{
    figure::{ColourScale, Colours, Gradient, Hue, Level, Ramp, Symbol},
    words::rounded,
};

use crate::{
    Colour,
    geometry::extent,
    legend::{Glyph, Guide, Key},
    palette::Palette,
    ticks,
};

/// A scale, fitted to the values that it colours.
pub(crate) struct Mapping<'a> {
    scale: &'a ColourScale,
    palette: &'static Palette,
    /// The ends of a gradient, as logarithms for p-values.
    range: (f64, f64),
    /// The colours of the levels, or of evenly spaced values in the range.
    table: Vec<Colour>,
}

impl<'a> Mapping<'a> {
    pub fn new(scale: &'a ColourScale, values: impl Iterator<Item = f64>, palette: &'static Palette) -> Self {
        match scale {
            ColourScale::Levels { levels, .. } => {
                let table = levels.iter().map(|level| palette.paint(level.paint)).collect();
                Self { scale, palette, range: (0.0, 1.0), table }
            }
            ColourScale::Gradient(gradient) => {
                let position = |value| position(gradient, value);
                let given = gradient.range.and_then(|(low, high)| extent([position(low), position(high)]));
                let range = given.or_else(|| extent(values.map(position)).map(|data| natural_range(gradient, data)));
                let range = ticks::divisible(range.unwrap_or((0.0, 1.0)));
                Self { scale, palette, range, table: table(gradient, range, palette) }
            }
        }
    }

    /// The colour of a value, unless it is missing.
    pub fn colour(&self, value: f64) -> Option<Colour> {
        let index = match self.scale {
            ColourScale::Levels { .. } => value,
            ColourScale::Gradient(gradient) => {
                let share = (position(gradient, value) - self.range.0) / (self.range.1 - self.range.0);
                (share * self.table.len() as f64).clamp(0.0, self.table.len() as f64 - 1.0)
            }
        };
        self.table.get(index as usize).copied().filter(|_| index >= 0.0)
    }

    pub fn is_continuous(&self) -> bool {
        matches!(self.scale, ColourScale::Gradient(_))
    }

    /// The legend, in which `glyph` stands for a level of this colour and symbol.
    pub fn guide(&self, glyph: &dyn Fn(Colour, Option<Symbol>) -> Glyph) -> Guide {
        match self.scale {
            ColourScale::Levels { label, levels } => {
                let key = |level: &Level| Key::new(&level.label, glyph(self.palette.paint(level.paint), level.symbol));
                Guide::keys(label, levels.iter().filter(|level| !level.label.is_empty()).map(key).collect())
            }
            ColourScale::Gradient(gradient) => {
                let (low, high) = self.range;
                let ticks = if gradient.p_values {
                    ticks::logarithmic(self.range, 4)
                } else {
                    ticks::linear(self.range, 5, 0.0)
                };
                let ticks =
                    ticks.into_iter().map(|(position, label)| ((position - low) / (high - low), label)).collect();
                Guide::keys(&gradient.label, vec![Key::new("", Glyph::Bar(self.table.clone(), ticks))])
            }
        }
    }
}

fn position(gradient: &Gradient, value: f64) -> f64 {
    if gradient.p_values { libm::log10(value) } else { value }
}

fn natural_range(gradient: &Gradient, (low, high): (f64, f64)) -> (f64, f64) {
    let reach = low.abs().max(high.abs());
    match (gradient.ramp, gradient.step) {
        _ if gradient.p_values => (low.min(high.ceil() - 1.0), high.ceil()),
        (Ramp::Diverging, Some(step)) if step > reach / 64.0 && step < 1e300 => {
            (-(reach / step).ceil() * step, (reach / step).ceil() * step)
        }
        (Ramp::Diverging, _) => (-reach, reach),
        _ => (low, high),
    }
}

/// One colour for each step, or enough of them to look continuous.
fn table(gradient: &Gradient, (low, high): (f64, f64), palette: &Palette) -> Vec<Colour> {
    let steps = gradient.step.map(|step| ((high - low) / step).round()).filter(|steps| (2.0..=128.0).contains(steps));
    let count = steps.unwrap_or(127.0);
    let colour = |index: usize| {
        let share = index as f64 / (count - 1.0);
        let share = match gradient.ramp {
            Ramp::Diverging => 0.5 + 0.5 * (low + share * (high - low)) / low.abs().max(high.abs()),
            _ if gradient.p_values => 1.0 - 0.85 * share,
            _ => share,
        };
        palette.ramp(gradient.ramp, share)
    };
    (0..count as usize).map(colour).collect()
}

/// The colours of a run of items.
pub(crate) struct Colouring<'a> {
    colours: &'a Colours,
    palette: &'static Palette,
    pub mapping: Option<Mapping<'a>>,
}

impl<'a> Colouring<'a> {
    pub fn new(colours: &'a Colours, palette: &'static Palette) -> Self {
        let mapping = match colours {
            Colours::Scaled(values, scale) => Some(Mapping::new(scale, values.iter().copied(), palette)),
            _ => None,
        };
        Self { colours, palette, mapping }
    }

    /// An item's colour, unless its value is missing.
    fn known(&self, item: usize) -> Option<Colour> {
        match self.colours {
            Colours::One(paint) => Some(self.palette.paint(*paint)),
            Colours::Each(paints) => paints.get(item).map(|paint| self.palette.paint(*paint)),
            Colours::Scaled(values, _) => self.mapping.as_ref()?.colour(*values.get(item)?),
        }
    }

    pub fn of(&self, item: usize) -> Colour {
        self.known(item).unwrap_or(self.palette.missing)
    }

    pub fn symbol(&self, item: usize) -> Option<Symbol> {
        level(self.colours, item)?.symbol
    }

    /// Whether an item is grey, and so belongs behind the others.
    pub fn is_muted(&self, item: usize) -> bool {
        let paint = match self.colours {
            Colours::One(paint) => Some(paint),
            Colours::Each(paints) => paints.get(item),
            Colours::Scaled(..) => level(self.colours, item).map(|level| &level.paint),
        };
        paint.is_some_and(|paint| paint.hue == Hue::Muted)
    }

    /// The legend, with a key for missing values if there are any.
    pub fn guide(&self, glyph: &dyn Fn(Colour, Option<Symbol>) -> Glyph) -> Option<Guide> {
        let (Colours::Scaled(values, _), Some(mapping)) = (self.colours, &self.mapping) else { return None };
        let lacks_some = values.iter().any(|&value| mapping.colour(value).is_none());
        Some(mapping.guide(glyph).with(lacks_some.then(|| Key::new("missing", glyph(self.palette.missing, None)))))
    }
}

fn level(colours: &Colours, item: usize) -> Option<&Level> {
    let Colours::Scaled(values, ColourScale::Levels { levels, .. }) = colours else { return None };
    levels.get(*values.get(item).filter(|index| **index >= 0.0)? as usize)
}

/// What a value means, for hovering: `tissue: liver`.
pub(crate) fn describe(scale: &ColourScale, value: f64) -> String {
    let meaning = match scale {
        ColourScale::Gradient(_) => rounded(value),
        ColourScale::Levels { levels, .. } => {
            levels.get(value as usize).filter(|_| value >= 0.0).map_or("missing", |level| &level.label).to_owned()
        }
    };
    if scale.label().is_empty() || meaning.is_empty() { meaning } else { format!("{}: {meaning}", scale.label()) }
}

/// What an item's colour means, if anything.
pub(crate) fn describe_item(colours: &Colours, item: usize) -> Option<String> {
    let Colours::Scaled(values, scale) = colours else { return None };
    Some(describe(scale, *values.get(item)?))
}

//! The actual colours. Groups follow Okabe and Ito (2008), then Tol's muted scheme and twelve more; ramps follow ColorBrewer.

use std::fmt;

use serde::{Deserialize, Serialize};
use setwise_report::figure::{Hue, Paint, Ramp};

/// The page that a figure sits on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    /// White, as paper is.
    #[default]
    Light,
    /// Nearly black.
    Dark,
}

/// An sRGB colour. It prints as `#rrggbb`, without its opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour {
    /// Red, green and blue.
    pub rgb: [u8; 3],
    /// Opacity, from 0 to 255.
    pub alpha: u8,
}

impl Colour {
    pub(crate) const WHITE: Self = hex(0xffffff);
    const BLACK: Self = hex(0x111111);

    /// Opacity, from 0 to 1.
    pub fn opacity(self) -> f64 {
        f64::from(self.alpha) / 255.0
    }

    pub(crate) fn faded(self, opacity: f64) -> Self {
        Self { alpha: (f64::from(self.alpha) * opacity).round() as u8, ..self }
    }

    pub(crate) fn towards(self, other: Self, share: f64) -> Self {
        let mix = |from: u8, to: u8| (f64::from(from) + share * (f64::from(to) - f64::from(from)) + 0.5) as u8;
        Self { rgb: [0, 1, 2].map(|channel| mix(self.rgb[channel], other.rgb[channel])), ..self }
    }

    /// Black or white, whichever reads better on this colour.
    pub(crate) fn contrasting(self) -> Self {
        let [red, green, blue] = self.rgb.map(f64::from);
        if 0.299 * red + 0.587 * green + 0.114 * blue > 135.0 { Self::BLACK } else { Self::WHITE }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", u32::from_be_bytes([0, self.rgb[0], self.rgb[1], self.rgb[2]]))
    }
}

const fn hex(code: u32) -> Colour {
    let [_, red, green, blue] = code.to_be_bytes();
    Colour { rgb: [red, green, blue], alpha: 255 }
}

/// The sRGB colour nearest to a lightness, a chroma and a hue angle in Oklab (Ottosson 2020).
fn oklab(lightness: f64, chroma: f64, angle: f64) -> Colour {
    const TO_CONES: [[f64; 2]; 3] = [[0.3963, 0.2158], [-0.1056, -0.0639], [-0.0895, -1.2915]];
    const TO_RGB: [[f64; 3]; 3] = [[4.0767, -3.3077, 0.2310], [-1.2684, 2.6098, -0.3413], [-0.0042, -0.7034, 1.7076]];
    let (sine, cosine) = libm::sincos(angle);
    let [long, medium, short] = TO_CONES.map(|[a, b]| (lightness + chroma * (a * cosine + b * sine)).powi(3));
    let linear = TO_RGB.map(|row| (row[0] * long + row[1] * medium + row[2] * short).clamp(0.0, 1.0));
    Colour { rgb: linear.map(|channel| (255.0 * libm::pow(channel, 1.0 / 2.2)).round() as u8), alpha: 255 }
}

/// The colours of one theme.
#[derive(Debug, PartialEq)]
pub(crate) struct Palette {
    pub background: Colour,
    pub ink: Colour,
    /// Axes, ticks and small print.
    pub soft_ink: Colour,
    pub grid: Colour,
    pub muted: Colour,
    pub missing: Colour,
    pub accent: Colour,
    up: Colour,
    down: Colour,
    groups: [u32; 24],
    diverging: [u32; 7],
    sequential: [u32; 7],
    /// The lightnesses, in Oklab, that further groups take in turn.
    further: [f64; 3],
}

const LIGHT: Palette = Palette {
    background: Colour::WHITE,
    ink: hex(0x1b2229),
    soft_ink: hex(0x4a545e),
    grid: hex(0xeceff1),
    muted: hex(0x9aa3ab),
    missing: hex(0xb9bec3),
    accent: hex(0x14708a),
    up: hex(0xc23b30),
    down: hex(0x2569b0),
    groups: [
        0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x332288, 0x999933, 0x882255, 0x44aa99, 0xddcc77,
        0x555555, 0x8e44c8, 0x9ccc65, 0x8c510a, 0xfb9a99, 0x004d40, 0xe6d200, 0xd81b60, 0xa6b8ff, 0x2e7d12, 0xe0a8f0,
        0x00305c, 0x55dde0,
    ],
    diverging: [0x17508f, 0x4393c3, 0xabd0e5, 0xf7f7f7, 0xf8bda0, 0xd6604d, 0x9c1127],
    sequential: [0xf7faef, 0xcdebc0, 0x7fcdbb, 0x41b6c4, 0x1d91c0, 0x225ea8, 0x14256e],
    further: [0.48, 0.78, 0.63],
};

const DARK: Palette = Palette {
    background: hex(0x171b20),
    ink: hex(0xe6eaee),
    soft_ink: hex(0xaab3bc),
    grid: hex(0x272d34),
    muted: hex(0x737d87),
    missing: hex(0x666d75),
    accent: hex(0x56bcd6),
    up: hex(0xf2796b),
    down: hex(0x62a8ee),
    groups: [
        0x3d9be0, 0xf0ad24, 0x22bd90, 0xdb8fba, 0x9bd7f7, 0xee7733, 0x9484e8, 0xb8b84a, 0xc9588f, 0x6fd0bf, 0xe8dc9a,
        0xdddddd, 0xb45cf0, 0xb2df8a, 0xa8702c, 0xfbb4b0, 0x2f8075, 0xf0e442, 0xf0386e, 0xc4ceff, 0x58b838, 0xecc4f7,
        0x5068b0, 0x7ff0f0,
    ],
    diverging: [0x9ad0ff, 0x4a94db, 0x2c5682, 0x24282e, 0x803c35, 0xd9604c, 0xffb199],
    sequential: [0x1f2a44, 0x27477d, 0x2272a8, 0x2b9fb8, 0x62c4b4, 0xb0e2ac, 0xf4f9c6],
    further: [0.56, 0.86, 0.71],
};

impl Theme {
    /// The colour that a paint has on this page.
    pub fn colour(self, paint: Paint) -> Colour {
        self.palette().paint(paint)
    }

    pub(crate) fn palette(self) -> &'static Palette {
        match self {
            Self::Light => &LIGHT,
            Self::Dark => &DARK,
        }
    }
}

impl Palette {
    pub fn paint(&self, paint: Paint) -> Colour {
        self.background.towards(self.hue(paint.hue), f64::from(paint.strength))
    }

    fn hue(&self, hue: Hue) -> Colour {
        match hue {
            Hue::Ink => self.ink,
            Hue::Muted => self.muted,
            Hue::Accent => self.accent,
            Hue::Up => self.up,
            Hue::Down => self.down,
            Hue::Missing => self.missing,
            Hue::Group(index) => self.group(index),
            Hue::Chosen(rgb) => Colour { rgb, alpha: 255 },
        }
    }

    /// Past the listed colours, the hue turns by the golden angle, which never comes back to where it was.
    fn group(&self, index: usize) -> Colour {
        const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
        match self.groups.get(index) {
            Some(&code) => hex(code),
            None => oklab(self.further[index % 3], 0.13, GOLDEN_ANGLE * index as f64),
        }
    }

    /// The colour at `share` (0 to 1) of the way along a ramp.
    pub fn ramp(&self, ramp: Ramp, share: f64) -> Colour {
        let between = |stops: &[Colour]| {
            let position = share * (stops.len() - 1) as f64;
            let index = (position as usize).min(stops.len() - 2);
            stops[index].towards(stops[index + 1], position - index as f64)
        };
        match ramp {
            Ramp::Diverging => between(&self.diverging.map(hex)),
            Ramp::Sequential => between(&self.sequential.map(hex)),
            Ramp::Shades(hue) => {
                let full = self.hue(hue);
                between(&[self.background.towards(full, 0.15), full, full.towards(self.ink, 0.6)])
            }
            Ramp::Between(from, to) => between(&[self.hue(from), self.paint(Paint::MUTED.pale(0.6)), self.hue(to)]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_groups_have_one_colour_and_neighbours_differ_plainly() {
        for palette in [&LIGHT, &DARK] {
            let colours: Vec<[u8; 3]> = (0..150).map(|index| palette.group(index).rgb).collect();
            assert!((1..colours.len()).all(|index| !colours[..index].contains(&colours[index])));
            let gap = |two: &[[u8; 3]]| (0..3).map(|channel| two[0][channel].abs_diff(two[1][channel])).max();
            assert!(colours.windows(2).all(|two| gap(two) > Some(50)));
        }
    }
}

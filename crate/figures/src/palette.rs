//! The actual colours. Groups follow Okabe and Ito (2008), then Tol's muted scheme; ramps follow ColorBrewer.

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
    groups: [u32; 12],
    diverging: [u32; 7],
    sequential: [u32; 7],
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
        0x555555,
    ],
    diverging: [0x17508f, 0x4393c3, 0xabd0e5, 0xf7f7f7, 0xf8bda0, 0xd6604d, 0x9c1127],
    sequential: [0xf7faef, 0xcdebc0, 0x7fcdbb, 0x41b6c4, 0x1d91c0, 0x225ea8, 0x14256e],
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
        0xbbbbbb,
    ],
    diverging: [0x9ad0ff, 0x4a94db, 0x2c5682, 0x24282e, 0x803c35, 0xd9604c, 0xffb199],
    sequential: [0x1f2a44, 0x27477d, 0x2272a8, 0x2b9fb8, 0x62c4b4, 0xb0e2ac, 0xf4f9c6],
};

impl Theme {
    pub(crate) fn palette(self) -> &'static Palette {
        match self {
            Self::Light => &LIGHT,
            Self::Dark => &DARK,
        }
    }
}

impl Palette {
    pub fn paint(&self, paint: Paint) -> Colour {
        let full = match paint.hue {
            Hue::Ink => self.ink,
            Hue::Muted => self.muted,
            Hue::Accent => self.accent,
            Hue::Up => self.up,
            Hue::Down => self.down,
            Hue::Group(index) => self.group(index),
        };
        self.background.towards(full, f64::from(paint.strength))
    }

    /// Past the twelfth group, the colours come again paler, and then darker.
    fn group(&self, index: usize) -> Colour {
        let colour = hex(self.groups[index % self.groups.len()]);
        match index / self.groups.len() % 3 {
            0 => colour,
            1 => colour.towards(self.background, 0.5),
            _ => colour.towards(self.ink, 0.45),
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
            Ramp::ReferenceToTest => between(&[self.group(0), self.paint(Paint::MUTED.pale(0.6)), self.group(1)]),
        }
    }
}

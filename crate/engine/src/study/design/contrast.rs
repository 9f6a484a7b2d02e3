//! What a design tests, in the words of its sheet.

use serde::{Deserialize, Serialize};

/// The hypothesis, under its names in the sheet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contrast {
    pub variable: String,
    /// The test and the reference level; `None` if the variable is numeric, or the test is joint.
    pub levels: Option<(String, String)>,
    pub joint: Option<Joint>,
    /// The column's name, with its test and reference level, if the variable's effect is compared between those.
    pub differs_by: Option<[String; 3]>,
    /// Where the effect is taken, if a covariate interacts with the variable: `sex F`.
    pub at: Option<String>,
}

/// A test of several columns together, which has no direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Joint {
    AnyLevel,
    /// A natural spline with so many degrees of freedom.
    Curve(usize),
}

/// A level that can stand alone in a sentence: `KO`, but `symptoms yes` and `hours 60`.
fn named(column: &str, level: &str) -> String {
    let is_bare =
        level.parse::<f64>().is_ok() || ["yes", "no", "true", "false", "y", "n"].contains(&&*level.to_lowercase());
    if is_bare { format!("{column} {level}") } else { level.into() }
}

impl Contrast {
    /// The test and the reference level between which the effect is compared, as they read in a sentence.
    pub fn groups(&self) -> Option<[String; 2]> {
        self.differs_by.as_ref().map(|[column, test, reference]| [test, reference].map(|level| named(column, level)))
    }

    /// The variable's own effect, to follow "change": `from mock to IR`, `with age`.
    fn change(&self) -> String {
        match (&self.levels, self.joint) {
            (Some((test, reference)), _) => {
                format!("from {} to {}", named(&self.variable, reference), named(&self.variable, test))
            }
            (None, Some(Joint::AnyLevel)) => format!("among the levels of {}", self.variable),
            (None, Some(Joint::Curve(_))) => format!("over {}", self.variable),
            (None, None) => format!("with {}", self.variable),
        }
    }

    fn at(&self) -> String {
        self.at.as_ref().map(|level| format!(" at {level}")).unwrap_or_default()
    }

    /// What a positive or negative effect means: `higher in tumour than in normal`, `lower with greater age`.
    pub fn direction(&self, effect: f64) -> String {
        let sense = sense(effect);
        let direction = match (self.groups(), &self.levels) {
            _ if self.joint.is_some() => format!("different {}", self.between()),
            (Some([test, reference]), _) => {
                format!("{sense} in {test} than in {reference} in the change {}", self.change())
            }
            (None, Some((test, reference))) => format!("{sense} in {test} than in {reference}"),
            (None, None) => format!("{sense} with greater {}", self.variable),
        };
        direction + &self.at()
    }

    /// [`Contrast::direction`], and the same in one word.
    pub fn words(&self, effect: f64) -> (String, &'static str) {
        (self.direction(effect), if self.joint.is_some() { "" } else { sense(effect) })
    }

    /// To follow "a difference": `between tumour and normal`, `with age`.
    pub fn between(&self) -> String {
        match (self.groups(), &self.levels) {
            (Some([test, reference]), _) => format!("between {test} and {reference} in the change {}", self.change()),
            (None, Some((test, reference))) => format!("between {test} and {reference}{}", self.at()),
            (None, None) => self.change() + &self.at(),
        }
    }

    /// For titles and axes: `tumour vs normal`, `per unit of age`.
    pub fn label(&self) -> String {
        let own = match (&self.levels, self.joint) {
            (Some((test, reference)), _) => format!("{test} vs {reference}"),
            (None, Some(Joint::AnyLevel)) => format!("any level of {}", self.variable),
            (None, Some(Joint::Curve(_))) => format!("curve over {}", self.variable),
            (None, None) => format!("per unit of {}", self.variable),
        };
        match self.groups() {
            Some([test, reference]) if self.joint.is_some() => format!("{own}, {test} vs {reference}"),
            Some([test, reference]) => format!("{own}, in {test} minus in {reference}"),
            None => own + &self.at(),
        }
    }
}

fn sense(effect: f64) -> &'static str {
    if effect < 0.0 { "lower" } else { "higher" }
}

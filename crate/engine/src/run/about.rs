//! How a method is offered to a user, and what it needs.

use serde::Serialize;

/// How a method is offered to a user.
#[derive(Serialize)]
pub(crate) struct About {
    /// The value of `method` in a recipe.
    pub name: &'static str,
    /// Its name in the literature.
    pub title: &'static str,
    /// The question that it answers, in a biologist's words.
    pub question: &'static str,
    /// Any one of these lists is enough to run it.
    pub needs: &'static [&'static [Need]],
    /// What else it uses, if given.
    pub uses: &'static [Need],
}

impl About {
    /// Whether it has a use for the design's variable.
    pub fn takes_variable(&self) -> bool {
        self.needs
            .iter()
            .copied()
            .flatten()
            .chain(self.uses)
            .any(|need| matches!(need, Need::Variable | Need::TwoGroups))
    }
}

macro_rules! needs {
    ($($(#[$help:meta])* $name:ident, $variant:ident, $role:ident, $label:expr;)*) => {
        /// Something that a method works from: an input of the recipe, or a condition on the matrix or the design.
        #[derive(Clone, Copy, PartialEq, Serialize)]
        #[serde(rename_all = "snake_case")]
        #[allow(dead_code, reason = "some inputs serve every method, so that none names them")]
        pub(crate) enum Need {
            /// Expression as read counts.
            Counts,
            /// Expression on any scale, which is brought to a log scale.
            LogExpression,
            /// Expression of single cells. A recipe may give samples instead.
            Cells,
            /// A sample sheet and a design whose variable is two groups or numbers.
            Variable,
            /// A sample sheet and a design with `test` and `reference`.
            TwoGroups,
            /// A sample sheet and a design with `outcome`.
            Outcome,
            $($(#[$help])* $variant,)*
        }
    };
}

setwise_data::with_inputs!(needs);

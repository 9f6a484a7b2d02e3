//! Makes the data's identifiers meet the sets', and gives an account of it.
//!
//! Identifiers that are the same as written always meet. With an [`Annotation`], [`Renaming`] first gives the data's
//! other rows their current human symbols, and [`Located`] then finds the sets' other members among them. Nothing that
//! has two readings is translated. The rows of another species keep their names, and meet the members through the
//! identifiers in its table of [`Orthologs`](crate::Orthologs).

mod diagnosis;
mod locate;
mod rename;
mod transcripts;

pub use diagnosis::{OWN_ANNOTATION, kind_of_identifiers};
pub use locate::Located;
pub use rename::Renaming;
use setwise_report::words::{grouped, listed};
pub use transcripts::check_transcripts;

use crate::{
    Annotation, Route,
    annotation::{Identifier, has_rodent_case},
    table::mostly,
};

/// What two lists of identifiers already have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Agreement {
    /// Under half of the shorter list.
    Little,
    HumanSymbols,
    HumanAccessions,
    /// Genes of another species, or things that are not genes. Going through human genes could only confuse them.
    Foreign,
}

impl Agreement {
    /// `shared` are the identifiers in both `lists`.
    ///
    /// Two lists of rodent symbols agree however few they share: a panel may measure little of a collection.
    fn of<'a>(shared: impl Iterator<Item = &'a String>, lists: [&[String]; 2], annotation: &Annotation) -> Self {
        const SAMPLED: usize = 200;
        let shared: Vec<&String> = shared.collect();
        let is_rodent = |ids: &[String]| mostly(ids.iter().step_by(1 + ids.len() / SAMPLED), |id| has_rodent_case(id));
        if !shared.is_empty() && lists.into_iter().all(is_rodent) {
            return Self::Foreign;
        }
        if shared.is_empty() || 2 * shared.len() < lists[0].len().min(lists[1].len()) {
            return Self::Little;
        }
        let sample: Vec<String> = shared.iter().step_by(shared.len().div_ceil(SAMPLED)).map(|&id| id.clone()).collect();
        let identifier = Identifier::new(annotation, &sample);
        let route = |id: &String| identifier.identify(id).one().map(|found| found.route);
        if mostly(&sample, |id| route(id).is_some_and(Route::is_symbol)) {
            Self::HumanSymbols
        } else if mostly(&sample, |id| route(id).is_some_and(|route| !route.is_ortholog())) {
            Self::HumanAccessions
        } else {
            Self::Foreign
        }
    }
}

/// Counts translations by route, with an example of each: `3 by Entrez ID (7157 is TP53) and 1 by alias (P53 is TP53)`.
#[inline(never)]
fn by_route<'a>(translations: impl Iterator<Item = (Route, &'a str, &'a str)>) -> String {
    let mut routes = std::collections::BTreeMap::new();
    for (route, id, name) in translations {
        routes.entry(route).or_insert((0, id, name)).0 += 1;
    }
    let phrases: Vec<String> = routes
        .into_iter()
        .map(|(route, (count, id, name))| format!("{} by {} ({id} is {name})", grouped(count), route.name()))
        .collect();
    if phrases.len() > 5 { phrases.join(", ") } else { listed(phrases) }
}

#[cfg(test)]
mod tests;

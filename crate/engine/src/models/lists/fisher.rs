//! Fisher's one-sided exact test of each set against a list, or against the lists of rising and of falling genes.

use std::{f64::consts::LN_2, rc::Rc};

use setwise_report::Table;
use setwise_stats::membership::Membership;

use super::{Enriched, Hit, Side, Universe, adjust, overlaps};

/// Each set's test, in the sets' own order.
pub(crate) struct Fisher {
    pub enriched: Enriched,
    /// If it is signed, each set's p in the up and in the down list.
    pub both: Option<Vec<[f64; 2]>>,
}

impl Hit {
    fn tested(self) -> Self {
        Self { ln_p: self.urn.ln_upper(self.overlap), ..self }
    }
}

/// The better of a set's two directions, with its p doubled as it had two tries; and the p of each.
fn better((up, down): (Hit, Hit)) -> (Hit, [f64; 2]) {
    let (up, down) = (up.tested(), down.tested());
    let best = if up.ln_p <= down.ln_p { up } else { down };
    (Hit { ln_p: (best.ln_p + LN_2).min(0.0), ..best }, [up.p(), down.p()])
}

/// Each set's unadjusted test against a list, given as a flag for every gene of the universe.
pub(crate) fn test(sets: &Membership, list: &[bool]) -> Vec<Hit> {
    overlaps(sets, (Side::All, list), list.len()).into_iter().map(Hit::tested).collect()
}

impl Fisher {
    /// Tests all the selected genes as one list.
    pub fn unsigned(universe: &Rc<Universe>) -> Self {
        Self::new(universe, universe.hits(Side::All).into_iter().map(Hit::tested).collect(), None)
    }

    /// Tests the two directions apart.
    pub fn signed(universe: &Rc<Universe>) -> Self {
        let (hits, both) = universe.hits(Side::Up).into_iter().zip(universe.hits(Side::Down)).map(better).unzip();
        Self::new(universe, hits, Some(both))
    }

    fn new(universe: &Rc<Universe>, mut hits: Vec<Hit>, both: Option<Vec<[f64; 2]>>) -> Self {
        adjust(&mut hits);
        Self { enriched: Enriched::new(universe, hits), both }
    }

    /// The table `sets`.
    pub fn table(&self) -> Table {
        let enriched = &self.enriched;
        let column = |value: fn(&Hit) -> f64| enriched.ranked().map(value);
        let mut table = enriched
            .counts(Table::new("sets", "Over-representation of each set"))
            .numbers("expected", column(|hit| hit.urn.expected()))
            .numbers("fold", column(Hit::fold))
            .numbers("p", column(Hit::p))
            .numbers("log10_p", column(Hit::log10_p))
            .numbers("p_adjusted", column(|hit| hit.p_adjusted));
        if let Some(both) = &self.both {
            let column = |value: fn([f64; 2]) -> f64| enriched.ranked().map(move |hit| value(both[hit.set]));
            table = table
                .text("direction", enriched.ranked().map(|hit| hit.side.name()))
                .numbers("p_up", column(|[up, _]| up))
                .numbers("p_down", column(|[_, down]| down))
                .numbers("p_min", column(|[up, down]| up.min(down)));
        }
        enriched.shared_genes(table)
    }
}

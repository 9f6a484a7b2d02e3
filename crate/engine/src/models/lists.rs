//! Lists of genes within a universe, and whether sets hold more of them than chance would give.

pub(crate) mod figures;
pub(crate) mod fisher;
pub(crate) mod length;
pub(crate) mod source;

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Table,
    words::{count, grouped, none_of, rounded},
};
use setwise_stats::{adjust::benjamini_hochberg, hypergeometric::Urn, membership::Membership, rank::reorder};

use crate::{
    models::{
        differential::{Call, Calling, USUAL_FDR},
        options::Adjust,
    },
    study::{design::Contrast, sets::Sets},
};

/// The rule by which genes are selected from their p-values.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Selecting {
    /// How the genes' p-values are adjusted before they are compared with `alpha`.
    pub adjust: Adjust,
    /// A gene is selected if its adjusted p is at most this.
    #[schemars(range(min = 0, max = 1))]
    pub alpha: f64,
    /// A gene is selected only if its effect is at least this large.
    #[schemars(range(min = 0))]
    pub min_effect: f64,
}

impl Default for Selecting {
    fn default() -> Self {
        Self { adjust: Adjust::Bh, alpha: USUAL_FDR, min_effect: 0.0 }
    }
}

/// The verdict on each gene. One whose effect is 0 or unknown can be selected, but is neither up nor down.
pub(crate) struct Selection {
    pub p_adjusted: Vec<f64>,
    pub selected: Vec<bool>,
    pub calls: Vec<Call>,
}

impl Selecting {
    /// Adjusts over the genes that have a p-value.
    pub fn select(self, effect: &[f64], p: &[f64]) -> Selection {
        let p_adjusted = self.adjust.apply(p);
        let genes = || effect.iter().zip(&p_adjusted);
        let selected =
            genes().map(|(effect, &p)| p <= self.alpha && effect.abs().max(0.0) >= self.min_effect).collect();
        let calls = genes().map(|(&effect, &p)| self.calling().call(effect, p)).collect();
        Selection { p_adjusted, selected, calls }
    }

    pub fn calling(self) -> Calling {
        Calling { alpha: self.alpha, min_effect: self.min_effect }
    }

    /// For a sentence: `at a false discovery rate of 5%`.
    pub fn describe(self) -> String {
        let effect = if self.min_effect > 0.0 {
            format!(" and an effect of at least {}", self.min_effect)
        } else {
            String::new()
        };
        match self.adjust {
            Adjust::Bh => self.calling().describe(),
            Adjust::Bonferroni => format!("at a Bonferroni-adjusted p of {}{effect}", self.alpha),
            Adjust::None => format!("at an unadjusted p of {}{effect}", self.alpha),
        }
    }
}

/// Which of the selected genes a list holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Up,
    Down,
    All,
}

impl Side {
    pub fn name(self) -> &'static str {
        ["up", "down", "all"][self as usize]
    }

    /// For a sentence: `the genes that are higher in tumour than in normal`.
    pub fn describe(self, contrast: Option<&Contrast>) -> String {
        match (self, contrast) {
            (Self::All, _) => "the whole list".into(),
            (_, None) => format!("the genes that go {}", self.name()),
            (_, Some(contrast)) => {
                format!("the genes that are {}", contrast.direction(if self == Self::Up { 1.0 } else { -1.0 }))
            }
        }
    }
}

/// The genes that could have been listed, those that were, and the sets to test.
pub(crate) struct Universe {
    pub genes: Vec<String>,
    /// Whether each counts in the tests. With `annotated_only`, those in no set do not.
    pub counted: Vec<bool>,
    pub selected: Vec<bool>,
    /// Empty if the genes have no direction.
    pub calls: Vec<Call>,
    pub contrast: Option<Contrast>,
    pub sets: Sets,
    /// `gene` or `protein`.
    pub noun: &'static str,
}

impl Universe {
    /// The number of genes that count.
    pub fn size(&self) -> usize {
        self.counted.iter().filter(|&&counted| counted).count()
    }

    pub fn lists(&self, side: Side, gene: usize) -> bool {
        match side {
            Side::Up => self.calls[gene] == Call::Up,
            Side::Down => self.calls[gene] == Call::Down,
            Side::All => self.selected[gene],
        }
    }

    /// A set's members in one list.
    pub fn shared(&self, side: Side, set: usize) -> impl Iterator<Item = usize> {
        self.sets.members.get(set).iter().map(|&gene| gene as usize).filter(move |&gene| self.lists(side, gene))
    }

    /// Each set against one list, not yet tested.
    fn hits(&self, side: Side) -> Vec<Hit> {
        let list: Vec<bool> = (0..self.genes.len()).map(|gene| self.counted[gene] && self.lists(side, gene)).collect();
        overlaps(&self.sets.members, (side, &list), self.size())
    }
}

/// Each set against a list of some of `total` genes, not yet tested.
fn overlaps(sets: &Membership, (side, list): (Side, &[bool]), total: usize) -> Vec<Hit> {
    let drawn = list.iter().filter(|&&listed| listed).count();
    let hit = |(set, members): (usize, &[u32])| {
        let overlap = members.iter().filter(|&&gene| list[gene as usize]).count();
        Hit { set, side, urn: Urn { total, marked: members.len(), drawn }, overlap, ln_p: 0.0, p_adjusted: 1.0 }
    };
    sets.iter().enumerate().map(hit).collect()
}

/// One set against one list.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub set: usize,
    pub side: Side,
    pub urn: Urn,
    pub overlap: usize,
    pub ln_p: f64,
    pub p_adjusted: f64,
}

impl Hit {
    pub fn p(&self) -> f64 {
        libm::exp(self.ln_p)
    }

    /// The overlap over that of a random list; NaN for an empty list.
    pub fn fold(&self) -> f64 {
        self.overlap as f64 / self.urn.expected()
    }

    pub fn log10_p(&self) -> f64 {
        self.ln_p * std::f64::consts::LOG10_E + 0.0
    }
}

fn adjust(hits: &mut [Hit]) {
    let adjusted = benjamini_hochberg(&hits.iter().map(Hit::p).collect::<Vec<_>>());
    hits.iter_mut().zip(adjusted).for_each(|(hit, p_adjusted)| hit.p_adjusted = p_adjusted);
}

/// The tests of a universe's sets.
pub(crate) struct Enriched {
    pub universe: Rc<Universe>,
    /// Every set's hit in one list, then in the next.
    pub hits: Vec<Hit>,
    /// The hits by increasing p, and then by name.
    pub order: Vec<usize>,
}

impl Enriched {
    fn new(universe: &Rc<Universe>, hits: Vec<Hit>) -> Self {
        let (sets, count) = (&universe.sets, hits.len());
        let by_name: Vec<usize> = sets.by_name().into_iter().flat_map(|set| (set..count).step_by(sets.len())).collect();
        let order = reorder(&by_name, &hits.iter().map(|hit| hit.ln_p).collect::<Vec<_>>());
        Self { universe: Rc::clone(universe), hits, order }
    }

    /// The hits by increasing p.
    pub fn ranked(&self) -> impl Iterator<Item = &Hit> {
        self.order.iter().map(|&hit| &self.hits[hit])
    }

    pub fn name(&self, hit: &Hit) -> &str {
        &self.universe.sets.names[hit.set]
    }

    /// Adds the columns `set`, `size`, `selected` and `overlap`.
    fn counts(&self, table: Table) -> Table {
        table
            .text("set", self.ranked().map(|hit| self.name(hit)))
            .counts("size", self.ranked().map(|hit| hit.urn.marked))
            .counts("selected", self.ranked().map(|hit| hit.urn.drawn))
            .counts("overlap", self.ranked().map(|hit| hit.overlap))
    }

    /// Adds the column `genes`.
    fn shared_genes(&self, table: Table) -> Table {
        let universe = &self.universe;
        let genes =
            |hit: &Hit| universe.shared(hit.side, hit.set).map(|gene| &*universe.genes[gene]).collect::<Vec<_>>();
        table.column(
            "genes",
            setwise_report::Values::Text(self.ranked().map(|hit| Some(genes(hit).join(","))).collect()),
        )
    }

    /// The finding in words, with the size of the universe.
    pub fn summary(&self) -> String {
        let universe = &self.universe;
        let listed = universe.selected.iter().zip(&universe.counted).filter(|pair| *pair.0 && *pair.1).count();
        let (sets, total) = (count(universe.sets.len(), "set"), count(universe.size(), universe.noun));
        if listed == 0 {
            return format!("The list contains none of the universe's {total}, so no set is enriched.");
        }
        let mut enriched = vec![false; universe.sets.len()];
        self.hits.iter().for_each(|hit| enriched[hit.set] |= hit.p_adjusted <= USUAL_FDR);
        let enriched = enriched.iter().filter(|&&enriched| enriched).count();
        let within = format!(
            "in the list of {} from a universe of {total}, at a false discovery rate of 5%; this describes the list \
             only, and may not replicate in other samples",
            grouped(listed)
        );
        let Some(best) = self.ranked().find(|hit| hit.p_adjusted <= USUAL_FDR) else {
            return format!("{} is over-represented {within}.", none_of(&sets));
        };
        format!(
            "Of {sets}, {} {} over-represented {within}. The clearest is {}, in {}: {} where {} would be expected.",
            grouped(enriched),
            if enriched == 1 { "is" } else { "are" },
            self.name(best),
            best.side.describe(universe.contrast.as_ref()).replacen("gene", universe.noun, 1),
            count(best.overlap, universe.noun),
            rounded(best.urn.expected())
        )
    }
}

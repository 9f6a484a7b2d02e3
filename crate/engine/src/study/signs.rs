//! What a method does with the weights and signs of its sets. None is dropped without a note.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_data::GeneSets;
use setwise_report::{
    Notes, Result,
    words::{count, grouped, listed},
};
use setwise_stats::membership::Half;

use crate::study::sets::Sets;

/// How much of a member's weight a method uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum WeightUse {
    /// None, because the method cannot: a signed set becomes two sets.
    Split,
    /// None, because the user said so. Joined halves keep their signs.
    Ignored,
    /// The sign, by scoring each half alone. A very small half is dropped, since its noise would dominate.
    Halves,
    /// The sign.
    Signs,
    /// All of it.
    Weights,
}

/// The option of every method that can use signs.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Joining {
    /// Join NAME_UP and NAME_DN into one signed set.
    join_up_down: bool,
}

/// How one run treats signed sets.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Signs {
    weights: WeightUse,
    joining: Joining,
}

impl Joining {
    pub fn with(self, weights: WeightUse) -> Signs {
        Signs { weights, joining: self }
    }
}

impl Signs {
    /// For a method that has no use for signs.
    pub const SPLIT: Self = Self { weights: WeightUse::Split, joining: Joining { join_up_down: false } };

    /// The sets as they are to be matched to the data.
    pub fn before_matching<'s>(self, sets: &'s GeneSets, notes: &mut Notes) -> Result<Cow<'s, GeneSets>> {
        let mut sets = Cow::Borrowed(sets);
        let weighted = sets.sets.iter().filter(|set| set.weights.is_some()).count();
        if self.weights == WeightUse::Ignored && weighted > 0 {
            notes.info(format!("The weights of {} were not used, as asked.", count(weighted, "set")));
            sets.to_mut().drop_weights();
        }
        sets.check_weights()?;
        let unequal: Vec<&String> =
            sets.sets.iter().filter(|set| set.has_unequal_weights()).map(|set| &set.name).collect();
        if self.weights != WeightUse::Weights && !unequal.is_empty() {
            notes.info(format!(
                "This method uses only the signs of the weights in {} ({}). The method activity uses their sizes too.",
                count(unequal.len(), "set"),
                listed(unequal)
            ));
        }
        if self.weights == WeightUse::Split {
            let signed = sets.sets.iter().filter(|set| set.is_signed()).count();
            if signed > 0 {
                notes.info(format!(
                    "This method cannot use genes that go both ways in one set, so it split {} into NAME (up) and \
                     NAME (down).",
                    count(signed, "signed set")
                ));
            }
            if weighted > 0 {
                sets.to_mut().split_signed(notes);
            }
            return Ok(sets);
        }
        let pairs = sets.up_down_pairs().len();
        if self.joining.join_up_down {
            sets.to_mut().join_up_down();
            notes.info(format!("Joined the up and down halves of {}.", count(pairs, "signature")));
        } else if pairs > 0 {
            notes.info(format!(
                "The sets include {} of NAME_UP and NAME_DN. The option join_up_down makes one signed set of each.",
                count(pairs, "pair")
            ));
        }
        Ok(sets)
    }

    /// The sets that were `matched` from the `written` ones, with the weights that the method uses.
    pub fn after_matching(self, written: &GeneSets, mut matched: Sets, notes: &mut Notes) -> Sets {
        if self.weights != WeightUse::Weights && matched.members.has_weights() {
            matched.members = matched.members.map_weights(f64::signum);
        }
        let signed: Vec<usize> = (0..matched.len()).filter(|&set| written.sets[set].is_signed()).collect();
        if signed.is_empty() {
            return matched;
        }
        if self.weights == WeightUse::Halves {
            drop_small_halves(&mut matched, notes);
        }
        let has_one_half =
            |set: &&usize| matched.members.half_sizes(**set).iter().filter(|&&size| size > 0).count() == 1;
        let lopsided: Vec<&String> = signed.iter().filter(has_one_half).map(|&set| &matched.names[set]).collect();
        let how = match self.weights {
            WeightUse::Halves => "the down half's score is subtracted from the up half's",
            WeightUse::Weights => "each gene counts by its weight",
            _ => "down genes count against up genes",
        };
        let one_half = match lopsided.len() {
            0 => String::new(),
            sets => format!(" Only one half is left of {} ({}).", grouped(sets), listed(lopsided)),
        };
        notes.info(format!(
            "In {}, {how}, so a high score or \"up\" means agreement with the signature.{one_half}",
            count(signed.len(), "signed set")
        ));
        matched
    }
}

/// Drops each half that has under a tenth of its set's members.
fn drop_small_halves(sets: &mut Sets, notes: &mut Notes) {
    let small_half = |set: usize| {
        let sizes = sets.members.half_sizes(set);
        let is_small = |&half: &Half| sizes[half as usize] > 0 && 10 * sizes[half as usize] < sizes[0] + sizes[1];
        Half::BOTH.into_iter().find(is_small)
    };
    let small: Vec<Option<Half>> = (0..sets.len()).map(small_half).collect();
    let names: Vec<String> = sets
        .names
        .iter()
        .zip(&small)
        .filter_map(|(name, half)| Some(format!("{name} ({})", (*half)?.name())))
        .collect();
    if names.is_empty() {
        return;
    }
    notes.info(format!(
        "From {}, a half with under a tenth of the genes was dropped, since its noise would dominate the score: {}.",
        count(names.len(), "set"),
        listed(&names)
    ));
    let keep = |set: usize, gene, sign: f64| small[set].is_none_or(|half| half.sign() != sign).then_some((gene, sign));
    sets.members = sets.members.filter_map(keep);
}

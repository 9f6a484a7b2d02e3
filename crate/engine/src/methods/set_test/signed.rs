//! Signed sets: joining the up and down halves of a signature.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use setwise_data::{GeneSet, GeneSets};
use setwise_report::{Error, Notes, Result, words::count};

use super::Weighting;

/// The sets with the weights that `weighting` asks for.
#[inline(never)]
pub(super) fn weighted<'a>(sets: &'a GeneSets, weighting: Weighting, notes: &mut Notes) -> Result<Cow<'a, GeneSets>> {
    let mut sets = Cow::Borrowed(sets);
    if !weighting.use_weights {
        sets.to_mut().sets.iter_mut().for_each(|set| set.weights = None);
    }
    let unusable = |weight: &f64| !(1e-100..1e100).contains(&weight.abs());
    for set in &sets.sets {
        if let Some((&member, weight)) =
            set.members.iter().zip(set.weights.iter().flatten()).find(|pair| unusable(pair.1))
        {
            let cause = format!("In the set {}, {} has the weight {weight:e}.", set.name, sets.genes[member as usize]);
            return Err(Error::new(cause, "Give it a finite weight of ordinary size, or set use_weights to false."));
        }
    }
    if weighting.join_up_down {
        let halves = sets.sets.len();
        sets.to_mut().sets = join_halves(&sets.sets);
        notes.info(format!("Joined the up and down halves of {}.", count(halves - sets.sets.len(), "signature")));
    }
    Ok(sets)
}

fn join_halves(sets: &[GeneSet]) -> Vec<GeneSet> {
    let indices: FxHashMap<&str, usize> = sets.iter().map(|set| set.name.as_str()).zip(0..).collect();
    let mut joined: Vec<Option<GeneSet>> = sets.iter().cloned().map(Some).collect();
    for (index, up) in sets.iter().enumerate() {
        let name = up.name.strip_suffix("_UP").filter(|name| !name.is_empty() && !indices.contains_key(name));
        let Some(name) = name else { continue };
        if let Some(&down) = ["_DN", "_DOWN"].iter().find_map(|suffix| indices.get(&*format!("{name}{suffix}"))) {
            (joined[index], joined[down]) = (Some(join(name, up, &sets[down])), None);
        }
    }
    joined.into_iter().flatten().collect()
}

fn join(name: &str, up: &GeneSet, down: &GeneSet) -> GeneSet {
    let (mut members, mut weights) = (Vec::new(), Vec::new());
    for (half, other, sign) in [(up, down, 1.0), (down, up, -1.0)] {
        let other: FxHashSet<&u32> = other.members.iter().collect();
        for (index, &member) in half.members.iter().enumerate().filter(|(_, member)| !other.contains(member)) {
            members.push(member);
            weights.push(sign * half.weights.as_ref().map_or(1.0, |weights| weights[index]));
        }
    }
    GeneSet {
        name: name.into(),
        description: up.description.clone(),
        members,
        weights: Some(weights),
        is_own: up.is_own,
    }
}

//! What the page needs to offer a choice of species.

use setwise_data::{OWN_ANNOTATION, Organism, Species};

use crate::run::job::Job;

pub(super) async fn describe(job: &Job<'_>) -> Organism {
    let label = |Species { name, latin, .. }| format!("{}{} ({latin})", name[..1].to_uppercase(), &name[1..]);
    let choices = Species::ALL.map(|species| (species.name.into(), label(species))).into();
    let by_form = job.written_ids().await.first().and_then(|input| Species::of_identifiers(&input.ids));
    let species = job.species().await.unwrap_or(Species::HUMAN);
    // Identifiers only prompt the suggestion. To follow it unasked would show the host that the data are not human.
    let suggested =
        by_form.filter(|found| (found.must_be_named() || job.recipe.named_species().is_some()) && *found != species);
    let name = species.name;
    let advice = match suggested {
        Some(Species { name, .. }) => {
            format!("Your identifiers are those of {name} genes.")
        }
        None if species == Species::HUMAN => String::new(),
        None if species.is_vertebrate() => {
            format!("Human sets are translated into {name} genes through their orthologs.")
        }
        None => format!(
            "Human sets are translated into {name} genes, but fewer than half of those have a human ortholog. For all of \
             them, add {OWN_ANNOTATION}."
        ),
    };
    Organism { choices, suggested: suggested.map(|species| species.name.into()), advice }
}

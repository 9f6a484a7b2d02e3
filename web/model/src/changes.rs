//! Changes to a recipe, in words.

use serde_json::Value;
use setwise_report::{Action, words::listed};

use crate::form::{items, show};

/// What a remedy does, as a command.
pub fn describe(remedy: &Action) -> String {
    match remedy {
        Action::LeaveOut(sample) => format!("Leave out {sample}"),
        Action::Relabel { column, sample, value } => format!("Set {column} of {sample} to {value}"),
        Action::AddCovariate(column) => format!("Adjust for {column}"),
        Action::CenterSamples => "Centre the samples".into(),
    }
}

/// Every file and library that a recipe names.
pub fn named_inputs(recipe: &Value) -> Vec<String> {
    let inputs = recipe["inputs"].as_object().into_iter().flatten();
    inputs.flat_map(|(_, names)| items(names)).map(show).collect()
}

/// How one completed recipe differs from an earlier one, a phrase for each difference.
pub fn between(before: &Value, after: &Value) -> Vec<String> {
    let mut phrases = Vec::new();
    for (part, noun) in [("inputs", "input "), ("design", ""), ("analysis", "")] {
        for name in keys(&before[part], &after[part]) {
            phrases.extend(changed(&format!("{noun}{name}"), &before[part][name], &after[part][name]));
        }
    }
    phrases.extend(["match", "seed"].into_iter().filter_map(|name| changed(name, &before[name], &after[name])));
    phrases.extend(steps_only_in(before, after).map(|step| format!("without {step}")));
    phrases.extend(steps_only_in(after, before).map(|step| format!("with {step}")));
    for column in keys(&before["labels"], &after["labels"]) {
        let (old, new) = (&before["labels"][column], &after["labels"][column]);
        let samples = listed(keys(old, new).filter(|&sample| old[sample] != new[sample]));
        phrases.extend((!samples.is_empty()).then(|| format!("{column} relabelled for {samples}")));
    }
    let reread = keys(&before["files"], &after["files"]).filter(|&file| before["files"][file] != after["files"][file]);
    phrases.extend(reread.map(|file| format!("{file} read differently")));
    phrases
}

fn keys<'v>(before: &'v Value, after: &'v Value) -> impl Iterator<Item = &'v str> {
    let of = |value: &'v Value| value.as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    of(after).chain(of(before).filter(move |&name| after.get(name).is_none()))
}

fn changed(name: &str, before: &Value, after: &Value) -> Option<String> {
    let [before, after] = [before, after].map(show).map(|text| if text.is_empty() { "none".into() } else { text });
    (before != after).then(|| format!("{name} from {before} to {after}"))
}

fn steps_only_in<'v>(recipe: &'v Value, other: &'v Value) -> impl Iterator<Item = String> {
    let steps = |recipe: &'v Value| recipe["prepare"].as_array().map_or(&[][..], Vec::as_slice);
    steps(recipe).iter().filter(move |step| !steps(other).contains(step)).map(|step| {
        if step["exclude"] == true && !show(&step["names"]).is_empty() {
            format!("{} left out", show(&step["names"]))
        } else {
            format!("the step {}", show(&step["step"]))
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_difference_gets_a_phrase() {
        let before = json!({ "design": { "covariates": [] }, "analysis": { "alpha": 0.05, "tau": 1 } });
        let after = json!({
            "design": { "covariates": ["sex"] },
            "analysis": { "alpha": 0.1, "tau": 1.0 },
            "prepare": [{ "step": "keep_samples", "names": ["s1"], "exclude": true }],
            "labels": { "sex": { "s2": "F" } },
        });
        let phrases =
            ["covariates from none to sex", "alpha from 0.05 to 0.1", "with s1 left out", "sex relabelled for s2"];
        assert_eq!(between(&before, &after), phrases);
        assert!(between(&after, &after).is_empty());
    }
}

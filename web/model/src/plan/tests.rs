use setwise_data::Role;

use super::*;
use crate::testing::{files, sheet};

fn method(name: &str, needs: &[&str], uses: &str) -> Method {
    let list = |needs: &str| needs.split_whitespace().map(|need| Need(need.into())).collect();
    Method {
        name: name.into(),
        needs: needs.iter().copied().map(list).collect(),
        uses: list(uses),
        ..Method::default()
    }
}

fn situation_of(workspace: Workspace, survey: &Survey) -> Situation {
    let samples = Samples::new(&survey.sheet, &workspace.all_labels());
    Situation::new(workspace, survey, &samples)
}

fn study(scale: Scale, change: impl FnOnce(&mut Workspace)) -> Situation {
    let files = files(&[("x.tsv", Role::Expression), ("s.tsv", Role::Samples), ("list.txt", Role::Genes)]);
    let mut workspace = Workspace { files, ..Workspace::default() };
    change(&mut workspace);
    let sheet = sheet(&[("group", "wt wt ko ko"), ("batch", "a b a b")]);
    situation_of(workspace, &Survey { scale: Some(scale), sheet, ..Survey::default() })
}

#[test]
fn counts_are_logged_for_a_method_that_needs_it_and_remedies_go_around_that() {
    let remedies = [Action::CenterSamples, Action::LeaveOut("s2".into()), Action::AddCovariate("batch".into())];
    let situation = study(Scale::Counts, |workspace| workspace.remedies = remedies.into());
    let recipe = &situation.plan(&method("limma", &["log_expression variable"], ""))[0].recipe;
    let steps: Vec<&Value> = recipe["prepare"].as_array().unwrap().iter().map(|step| &step["step"]).collect();
    assert_eq!(steps, ["keep_samples", "filter_counts", "cpm", "center_samples"]);
    assert_eq!(
        recipe["design"],
        json!({"variable": "group", "test": "ko", "reference": "wt", "covariates": ["batch"]})
    );
    assert_eq!(recipe["inputs"], json!({"expression": "x.tsv", "samples": "s.tsv"}));
}

#[test]
fn a_check_of_the_samples_takes_every_group() {
    let sheet = sheet(&[("tissue", "a a b b c c")]);
    let situation = situation_of(Workspace::default(), &Survey { sheet, ..Survey::default() });
    let recipe = &situation.plan(&method("diagnostics", &["log_expression"], "variable"))[0].recipe;
    assert_eq!(recipe["design"], json!({ "covariates": ["tissue"] }));
}

#[test]
fn what_is_missing_is_named() {
    let situation = study(Scale::Log, |_| {});
    let missing = |needs| situation.missing(&method("m", &[needs], ""));
    assert_eq!(missing("counts variable").unwrap(), "Needs read counts");
    assert_eq!(missing("ranks second_ranks sets").unwrap(), "Needs ranked genes and a second ranking");
    assert_eq!(missing("log_expression two_groups sets"), None);
}

#[test]
fn a_list_has_the_matrix_for_its_background_unless_that_is_the_source() {
    let ora = method("ora", &["genes sets", "expression variable sets"], "universe");
    let recipe = |situation: Situation| situation.plan(&ora).remove(0).recipe;
    let from_list = recipe(study(Scale::Log, |_| {}));
    assert!(from_list["inputs"]["genes"] == "list.txt" && from_list["inputs"]["expression"] == "x.tsv");
    assert!(from_list["design"].is_null());
    let from_matrix = recipe(study(Scale::Log, |workspace| workspace.source = Some("expression".into())));
    assert!(from_matrix["inputs"]["genes"].is_null() && from_matrix["design"].is_object());
}

#[test]
fn an_adopted_recipe_is_planned_again_as_it_was() {
    let gsva = method("gsva", &["expression sets"], "variable");
    let first = study(Scale::Counts, |workspace| {
        workspace.options.insert("gsva".into(), json!({ "tau": 2 }));
        workspace.settings.insert("seed".into(), json!(7));
        workspace.use_library("reactome", true);
    });
    let text = first.plan(&gsva)[0].recipe.to_string();
    assert_eq!(study(Scale::Counts, |workspace| workspace.adopt(&text).unwrap()).plan(&gsva), first.plan(&gsva));
}

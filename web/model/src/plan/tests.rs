use setwise_data::Role;

use super::*;
use crate::testing::{files, sheet};

fn catalog() -> Catalog {
    Catalog::from_json(&setwise_engine::catalog().to_string()).unwrap()
}

fn method(name: &str) -> Method {
    catalog().method(name).unwrap().clone()
}

fn situation_of(workspace: Workspace, survey: &Survey) -> Planner {
    let samples = Samples::new(survey, &workspace.study.all_labels());
    Planner::new(workspace, survey, &samples)
}

fn study(scale: Scale, change: impl FnOnce(&mut Workspace)) -> Planner {
    let files = files(&[("x.tsv", Role::Expression), ("s.tsv", Role::Samples), ("list.txt", Role::Genes)]);
    let mut workspace = Workspace::default();
    workspace.files = files;
    change(&mut workspace);
    let sheet = sheet(&[("group", "wt wt ko ko"), ("batch", "a b a b")]);
    let proposed_steps = json!({ "voom": [{ "step": "filter_counts" }] }).to_string();
    situation_of(workspace, &Survey { scale: Some(scale), sheet, proposed_steps, ..Survey::default() })
}

#[test]
fn every_method_stands_under_one_question_and_no_key_hides_a_method() {
    let catalog = catalog();
    let mut asked: Vec<&String> = catalog.questions.iter().flat_map(|question| &question.methods).collect();
    let mut known: Vec<&String> = catalog.methods.iter().map(|method| &method.name).collect();
    asked.sort();
    known.sort();
    assert_eq!(asked, known);
    assert!(catalog.questions.iter().all(|question| !known.contains(&&question.key)));
    assert_eq!(catalog.with_companions(catalog.method(crate::questions::CHECK_SAMPLES).unwrap()).len(), 4);
}

#[test]
fn remedies_go_around_the_steps_that_the_engine_proposes() {
    let remedies = [Action::CenterSamples, Action::LeaveOut("s2".into()), Action::AddCovariate("batch".into())];
    let planner = study(Scale::Counts, |workspace| workspace.study.remedies = remedies.into());
    let recipe = &planner.plan(&method("voom")).recipe;
    let steps: Vec<&Value> = recipe["prepare"].as_array().unwrap().iter().map(|step| &step["step"]).collect();
    assert_eq!(steps, ["keep_samples", "filter_counts", "center_samples"]);
    assert_eq!(
        recipe["design"],
        json!({"variable": "group", "test": "ko", "reference": "wt", "covariates": ["batch"]})
    );
    assert_eq!(recipe["inputs"], json!({"expression": "x.tsv", "samples": "s.tsv"}));
}

#[test]
fn a_check_of_the_samples_takes_every_group() {
    let sheet = sheet(&[("tissue", "a a b b c c")]);
    let planner = situation_of(Workspace::default(), &Survey { sheet, ..Survey::default() });
    let recipe = &planner.plan(&method("diagnostics")).recipe;
    assert_eq!(recipe["design"], json!({ "variable": "tissue", "covariates": [] }));
}

#[test]
fn what_is_missing_is_named() {
    let planner = study(Scale::Log, |_| {});
    let missing = |name| planner.missing(&method(name));
    assert_eq!(missing("deseq2").unwrap(), "Needs read counts");
    assert_eq!(missing("concordance").unwrap(), "Needs a second expression table");
    assert_eq!(missing("projection"), None);
}

#[test]
fn a_list_has_the_matrix_for_its_background_unless_that_is_the_source() {
    let ora = method("ora");
    let recipe = |planner: Planner| planner.plan(&ora).recipe;
    let from_list = recipe(study(Scale::Log, |_| {}));
    assert!(from_list["inputs"]["genes"] == "list.txt" && from_list["inputs"]["expression"] == "x.tsv");
    assert!(from_list["design"].is_null());
    let from_matrix = recipe(study(Scale::Log, |workspace| workspace.study.source = Some("expression".into())));
    assert!(from_matrix["inputs"]["genes"].is_null() && from_matrix["design"].is_object());
}

#[test]
fn an_adopted_recipe_is_planned_again_as_it_was() {
    let gsva = method("gsva");
    let first = study(Scale::Counts, |workspace| {
        workspace.study.options.insert("gsva".into(), json!({ "tau": 2 }));
        workspace.settings.insert("seed".into(), json!(7));
        workspace.use_library("reactome", true);
    });
    let text = first.plan(&gsva).recipe.to_string();
    assert_eq!(study(Scale::Counts, |workspace| workspace.adopt(&text).unwrap()).plan(&gsva), first.plan(&gsva));
}

#[test]
fn an_outcome_opens_survival_and_is_never_the_proposed_comparison() {
    let mut workspace = Workspace::default();
    workspace.files = files(&[("x.tsv", Role::Expression), ("s.tsv", Role::Samples)]);
    let sheet = sheet(&[("OS_STATUS", "0 0 1 1"), ("OS_MONTHS", "5 9 2 4"), ("arm", "a b a b")]);
    let survey = Survey { sheet, follow_up: vec![("OS_MONTHS".into(), Some("OS_STATUS".into()))], ..Survey::default() };
    let planner = situation_of(workspace.clone(), &survey);
    assert_eq!(planner.method(&catalog()).unwrap().name, "survival");
    assert_eq!(planner.design.variable.as_deref(), Some("arm"));

    workspace
        .study
        .set_design(DesignSpec { covariates: vec!["arm".into()], ..planner.survival_of("OS_MONTHS").unwrap() });
    let planner = situation_of(workspace, &survey);
    let outcome = json!({ "time": "OS_MONTHS", "event": "OS_STATUS" });
    assert_eq!(
        planner.plan(&method("survival")).recipe["design"],
        json!({ "covariates": ["arm"], "outcome": outcome })
    );
    assert_eq!(planner.plan(&method("compare_groups")).recipe["design"]["variable"], "arm");
    assert!(study(Scale::Log, |_| {}).missing(&method("survival")).unwrap().contains("follow-up time"));
}

//! What is chosen for one study stays with it.

use serde_json::json;
use setwise_model::{design::with_variable, groups::Grouping};

use crate::page::{Page, adjust, fixture, leave_out, relabel};

fn alternating(first: &str, second: &str) -> Grouping {
    [first, second].iter().cycle().take(12).map(|&level| Some(level.into())).collect()
}

fn make_groups(page: &mut Page, column: &str, groups: Grouping) {
    page.workspace.study.add_groups(column, &page.survey.sheet, groups);
}

#[test]
fn another_cohort_with_the_same_names_gets_no_remedy_of_the_first() {
    let untouched = Page::new().recipe("limma");
    for removes_all in [false, true] {
        let mut page = Page::new();
        [leave_out("S02"), relabel(), adjust()].iter().for_each(|remedy| page.workspace.study.toggle(remedy));
        assert_ne!(page.recipe("limma"), untouched);
        if removes_all {
            page.workspace.start_over();
        } else {
            ["expression.tsv", "samples.tsv"].iter().for_each(|name| page.workspace.remove_file(name));
        }
        ["expression.tsv", "samples.tsv"].iter().for_each(|name| page.add(name, &fixture(name)));
        assert_eq!(page.recipe("limma"), untouched);
    }
}

#[test]
fn each_matrix_finds_its_own_choices_again() {
    let mut page = Page::new();
    page.workspace.study.toggle(&leave_out("S02"));
    page.workspace.ask("limma", false);
    let first = page.recipe("limma");
    page.add("counts.tsv", &fixture("counts.tsv"));
    page.use_matrix("counts.tsv");
    assert!(!page.workspace.study.accepts(&leave_out("S02")));
    assert_eq!(page.method(), "compare_groups");
    page.workspace.remove_file("counts.tsv");
    page.read();
    assert_eq!((page.method(), page.recipe("limma")), ("limma".into(), first));
}

#[test]
fn a_new_version_of_the_matrix_keeps_the_groups_and_not_the_remedies() {
    let mut page = Page::with(&["expression.tsv"]);
    make_groups(&mut page, "arm", alternating("control", "drug"));
    page.workspace.study.toggle(&leave_out("S02"));
    page.replace("expression.tsv", &fixture("gapped.tsv"));
    let recipe = page.recipe("limma");
    assert_eq!((&recipe["design"]["test"], &recipe["prepare"]), (&json!("drug"), &json!([])));
    assert!(page.remarks[0].contains("no longer apply"));
}

#[test]
fn a_sheet_that_comes_later_wins_over_groups_picked_by_hand() {
    let mut page = Page::with(&["expression.tsv"]);
    make_groups(&mut page, "group", alternating("control", "treated"));
    page.add("samples.tsv", &fixture("samples.tsv"));
    let recipe = page.recipe("limma");
    assert_eq!(recipe["design"], Page::new().recipe("limma")["design"]);
    assert!(recipe["labels"]["group"].is_null() && recipe["labels"]["group by hand"]["S02"] == "treated");
    assert!(page.remarks[0].contains("group by hand"));
}

#[test]
fn a_corrected_sheet_ends_a_relabel_and_nothing_else_does() {
    let mut page = Page::new();
    [relabel(), leave_out("S02")].iter().for_each(|remedy| page.workspace.study.toggle(remedy));
    page.add("list.txt", "G001\nG002\nG003\n");
    assert!(page.workspace.study.accepts(&relabel()) && page.remarks.is_empty());
    page.replace("samples.tsv", &fixture("samples.tsv").replacen("P1\ta", "P1\tc", 1));
    assert!(!page.workspace.study.accepts(&relabel()) && page.workspace.study.accepts(&leave_out("S02")));
    assert!(page.remarks[0].contains("Set batch of S01 to b"));
}

#[test]
fn a_recipes_labels_wait_for_its_sheet_and_show_as_remedies() {
    let mut page = Page::with(&[]);
    let inputs = json!({ "expression": "expression.tsv", "samples": "samples.tsv" });
    let recipe = json!({ "inputs": inputs, "labels": { "batch": { "S01": "b" } }, "analysis": { "method": "limma" } });
    page.workspace.adopt(&recipe.to_string()).unwrap();
    ["expression.tsv", "samples.tsv"].iter().for_each(|name| page.add(name, &fixture(name)));
    assert_eq!(page.method(), "limma");
    assert_eq!(page.planner().remedies(page.catalog.method("limma").unwrap()), [relabel()]);
    assert_eq!(page.recipe("limma")["labels"], recipe["labels"]);
}

#[test]
fn a_made_column_is_used_though_the_sheet_has_its_name_in_another_case() {
    let mut page = Page::new();
    make_groups(&mut page, "Group", alternating("mock", "drug"));
    assert_eq!(page.run("limma").order.label, format!("{}: drug vs mock", page.catalog.method("limma").unwrap().title));
}

#[test]
fn a_design_is_matched_to_the_sheet_as_the_engine_matches_it() {
    let mut page = Page::new();
    page.workspace.adopt(r#"{"design": {"variable": "GROUP", "test": "Control", "reference": "treated"}}"#).unwrap();
    assert_eq!(page.planner().design.label().unwrap(), "control vs treated");
}

#[test]
fn a_split_that_makes_no_groups_leaves_the_picks() {
    let mut page = Page::with(&["expression.tsv"]);
    make_groups(&mut page, "group", alternating("control", "treated"));
    let before = page.workspace.clone();
    let none = setwise_model::groups::by_name(&page.survey.sheet.samples, "_", 3);
    make_groups(&mut page, "group", none);
    assert_eq!(page.workspace, before);
}

#[test]
fn a_covariate_has_one_state_in_the_form_and_among_the_remedies() {
    let mut page = Page::new();
    page.workspace.study.toggle(&adjust());
    let planner = page.planner();
    page.workspace.study.set_design(with_variable(&planner.design, &planner.sheet, "age"));
    assert!(page.workspace.study.accepts(&adjust()));
    assert_eq!(page.recipe("limma")["design"]["covariates"], json!(["batch"]));
    page.workspace.study.toggle(&adjust());
    assert!(page.planner().design.covariates.is_empty());

    let mut ticked = page.planner().design;
    ticked.covariates.push("batch".into());
    page.workspace.study.set_design(ticked);
    assert!(page.workspace.study.accepts(&adjust()));
    page.workspace.study.set_design(setwise_model::design::propose(&planner.sheet));
    assert!(!page.workspace.study.accepts(&adjust()));
}

#[test]
fn other_data_open_another_question_unless_the_question_waited_for_them() {
    let mut page = Page::with(&["sets.gmt"]);
    page.workspace.ask("gene_list", true);
    page.add("list.txt", "G001\nG002\nG003\n");
    assert_eq!(page.method(), "ora");
    ["expression.tsv", "samples.tsv"].iter().for_each(|name| page.add(name, &fixture(name)));
    assert_eq!(page.method(), "compare_groups");

    page.workspace.ask("zscore", false);
    page.add("more.gmt", &fixture("sets.gmt").replace("UP", "MORE"));
    assert_eq!(page.method(), "zscore");
}

#[test]
fn a_hosts_preset_holds_for_the_next_study_too() {
    let mut page = Page::with(&[]);
    let design = json!({ "variable": "group", "test": "control", "reference": "treated" });
    page.workspace.adopt_preset(&json!({ "design": design, "analysis": { "method": "zscore" } }).to_string()).unwrap();
    for _ in 0..2 {
        ["sets.gmt", "expression.tsv", "samples.tsv"].iter().for_each(|name| page.add(name, &fixture(name)));
        assert_eq!((page.method(), page.planner().design.test), ("zscore".into(), Some("control".into())));
        page.workspace.start_over();
    }
}

#[test]
fn the_list_leads_with_the_few_questions_that_suit_the_data() {
    let leading = |page: &Page| -> Vec<String> {
        let planner = page.planner();
        let questions = page.catalog.questions.iter().filter(|question| planner.leads_with(&page.catalog, question));
        questions.map(|question| question.key.clone()).collect()
    };
    let for_matrix = leading(&Page::new());
    assert!(for_matrix.len() <= 6 && for_matrix[0] == "pathways", "{for_matrix:?}");
    assert!(for_matrix.iter().all(|key| !["gene_list", "score_cells", "coherence"].contains(&key.as_str())));
    let mut page = Page::with(&["sets.gmt"]);
    page.add("list.txt", "G001\nG002\nG003\n");
    assert_eq!(leading(&page), ["gene_list"]);
}

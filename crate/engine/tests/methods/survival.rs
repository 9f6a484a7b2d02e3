//! Survival analysis, and the columns that are made from scores.

use std::fmt::Write;

use serde_json::{Value, json};
use setwise_report::Settings;

use crate::support::{Lab, Reading, assert_uniform, fixture, normals};

fn recipe() -> Value {
    json!({
        "inputs": { "expression": "cohort.tsv", "samples": "clinical.tsv", "sets": ["sets.gmt"] },
        "design": { "outcome": { "time": "OS_MONTHS", "event": "OS_STATUS" } },
        "analysis": { "method": "survival", "score": { "method": "zscore" }, "curves": 1, "permutations": 300 },
    })
}

/// The cohort, with these replacements in its sheet.
fn edited(replacements: &[(&str, &str)]) -> Lab {
    let sheet = fixture("inputs/clinical.tsv").unwrap();
    Lab::default().with("clinical.tsv", replacements.iter().fold(sheet, |text, (old, new)| text.replace(old, new)))
}

/// The cohort, with a sheet of this header whose rows `row` makes from a sample's number, time and event.
fn rewritten(header: &str, row: impl Fn(usize, &str, bool) -> String) -> Lab {
    let mut sheet = format!("sample\t{header}\n");
    for (sample, line) in fixture("inputs/clinical.tsv").unwrap().lines().skip(1).enumerate() {
        let cells: Vec<&str> = line.split('\t').collect();
        writeln!(sheet, "{}\t{}", cells[0], row(sample, cells[4], cells[5].starts_with('1'))).unwrap();
    }
    Lab::default().with("clinical.tsv", sheet)
}

#[test]
fn models_and_curves_match_r() {
    let lab = Lab::default();
    let outcome = lab.check(&recipe());
    outcome.assert_matches("sets", "survival", 1e-6);
    assert_eq!(
        ["set", "verdict", "direction"].map(|column| outcome.texts("sets", column).remove(0)),
        ["UP", "supported", "worse"]
    );
    let expected = fixture("expected/survival-curves.tsv").unwrap();
    let rows: Vec<Vec<&str>> = expected.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    for (column, name) in rows[0].iter().enumerate().skip(1) {
        let got = outcome.texts("curves", name);
        assert_eq!(got.len(), rows.len() - 1);
        for (got, wanted) in got.iter().zip(rows[1..].iter().map(|row| row[column])) {
            let gap = || (got.parse::<f64>().unwrap() - wanted.parse::<f64>().unwrap()).abs();
            assert!(got == wanted || gap() < 1e-10, "{name}: {got}, not {wanted}");
        }
    }

    let mut adjusted = recipe();
    adjusted["design"]["covariates"] = json!(["age", "stage"]);
    adjusted["design"]["pair"] = json!("site");
    adjusted["analysis"]["split"] = json!("tertiles");
    lab.check(&adjusted).assert_matches("sets", "survival-adjusted", 1e-6);
}

#[test]
fn the_usual_codes_of_events_agree_and_doubtful_ones_are_refused() {
    let coded = |event: &str, censored: &str| edited(&[("1:DECEASED", event), ("0:LIVING", censored)]);
    for (event, censored) in
        [("1", "0"), ("2", "1"), ("TRUE", "FALSE"), ("Yes", "no"), ("Dead", "Alive"), ("DECEASED", "LIVING")]
    {
        coded(event, censored).run(&recipe()).assert_matches("sets", "survival", 1e-6);
    }
    coded("relapse", "free").assert_refuses(&recipe(), &["event_value", "free and relapse"]);
    coded("1", "1").assert_refuses(&recipe(), &["only 1s"]);
    coded("0", "0").assert_refuses(&recipe(), &["0 events"]);

    let lab = edited(&[("1:DECEASED", "0"), ("0:LIVING", "1"), ("OS_STATUS", "CNSR")]);
    let mut recipe = recipe();
    recipe["design"]["outcome"]["event"] = json!("CNSR");
    lab.assert_refuses(&recipe, &["CNSR", "event_value"]);
    recipe["design"]["outcome"]["event_value"] = json!(0);
    lab.run(&recipe).assert_matches("sets", "survival", 1e-6);
}

#[test]
fn tcga_has_its_times_in_two_columns() {
    let lab = rewritten("days_to_death\tdays_to_last_follow_up\tvital_status", |_, time, died| {
        if died { format!("{time}\t1\tDead") } else { format!("'--\t{time}\tAlive") }
    });
    let mut recipe = recipe();
    recipe["design"]["outcome"] = json!({ "time": "days_to_death", "event": "vital_status" });
    lab.check(&recipe).assert_matches("sets", "survival", 1e-6);
}

#[test]
fn unknown_times_are_missing_and_impossible_ones_are_refused() {
    let with_first = |first: &'static str| {
        rewritten("OS_MONTHS\tOS_STATUS", move |sample, time, died| {
            format!("{}\t{died}", if sample == 0 { first } else { time })
        })
    };
    for unknown in ["[Not Available]", "not reported", "Unknown"] {
        assert_eq!(with_first(unknown).run(&recipe()).number("sets", "UP", "samples"), 69.0);
    }
    with_first("-3").assert_refuses(&recipe(), &["S01", "negative"]);
    with_first(">60").assert_refuses(&recipe(), &["S01", "not a number"]);
}

#[test]
fn a_patient_counts_once_and_has_one_outcome() {
    let header = "patient\tOS_MONTHS\tOS_STATUS";
    let twice = rewritten(header, |sample, _, _| format!("P{}\t{}\t{}", sample / 2, 1 + sample / 2, sample / 2 % 2));
    let outcome = twice.check(&recipe());
    assert_eq!(["samples", "events"].map(|column| outcome.number("sets", "UP", column)), [35.0, 17.0]);
    let column = outcome.draw("kaplan_meier", &Settings::new()).unwrap().column.unwrap();
    assert!(column.values.len() == 70 && column.values[1].0 == "S02" && column.values[0].1 == column.values[1].1);
    rewritten(header, |sample, time, died| format!("P{}\t{time}\t{died}", sample / 2))
        .assert_refuses(&recipe(), &["P0", "two outcomes"]);
}

#[test]
fn a_follow_up_time_is_not_tested_as_a_number() {
    let lab = Lab::default();
    let mut recipe = recipe();
    recipe["analysis"] = json!({ "method": "compare_groups" });
    lab.assert_refuses(&recipe, &["outcome", "survival"]);
    recipe["design"] = json!({ "variable": "OS_MONTHS" });
    for method in ["compare_groups", "gsva", "limma", "gsea", "set_test"] {
        recipe["analysis"] = json!({ "method": method });
        lab.assert_refuses(&recipe, &["censoring", "survival", "OS_STATUS"]);
    }
    recipe["design"]["types"] = json!({ "OS_MONTHS": "number" });
    lab.run(&recipe).assert_notes("censored");
}

/// 150 patients and 100 disjoint sets of 10 genes. Each gene follows the hazard by `loading` times a draw of its own.
fn simulated(loading: f64) -> Lab {
    let mut normal = normals(5);
    let risks: Vec<f64> = (0..150).map(|_| normal()).collect();
    let loadings: Vec<f64> = (0..1000).map(|_| loading * normal()).collect();
    let mut sheet = String::from("sample\tOS_MONTHS\tOS_STATUS\n");
    for (sample, risk) in risks.iter().enumerate() {
        writeln!(sheet, "S{:02}\t{}\t{}", sample + 1, libm::exp(normal() - risk), u8::from(sample % 3 > 0)).unwrap();
    }
    let set = |set: usize| {
        (1..=10).fold(format!("SET{set}\tna"), |line, gene| line + &format!("\tG{:03}", 10 * set + gene)) + "\n"
    };
    Lab::default().with("clinical.tsv", sheet).with("sets.gmt", (0..100).map(set).collect::<String>()).with_matrix(
        "cohort.tsv",
        1000,
        150,
        |gene, sample| normal() + loadings[gene] * risks[sample],
    )
}

#[test]
fn p_values_are_uniform_where_no_gene_goes_with_the_outcome() {
    let outcome = simulated(0.0).run(&recipe());
    ["p", "p_logrank", "p_proportional"]
        .iter()
        .for_each(|column| assert_uniform(&outcome.numbers("sets", column), 0.0));
    assert!(outcome.texts("sets", "verdict").iter().all(|verdict| verdict == "none"));
}

#[test]
fn where_any_set_predicts_the_outcome_few_are_supported() {
    let outcome = simulated(0.7).check(&recipe());
    let with = |verdict: &str| outcome.texts("sets", "verdict").iter().filter(|own| *own == verdict).count();
    assert!(with("generic") > 30 && with("supported") <= 12, "{} and {}", with("generic"), with("supported"));
    assert!(outcome.numbers("sets", "random_share")[0] > 0.4);
    assert_uniform(&outcome.numbers("sets", "p_random"), 0.03);
}

#[test]
fn groups_made_from_scores_are_described_on_their_own_data_and_tested_on_other_data() {
    let lab = Lab::default().with("other.tsv", fixture("inputs/cohort.tsv").unwrap());
    let mut scoring = json!({ "inputs": recipe()["inputs"], "analysis": { "method": "gsva" } });
    let scored = lab.run(&scoring);
    for (figure, setting, levels) in [
        ("set_by_group", ("as_column", "median split"), json!({ "test": "high", "reference": "low" })),
        ("set_by_group", ("as_column", "score"), json!({})),
        ("heatmap", ("clusters", "3"), json!({ "levels": "any" })),
    ] {
        let column =
            scored.draw(figure, &Settings::from([(setting.0.into(), setting.1.into())])).unwrap().column.unwrap();
        scoring["labels"] =
            json!({ &column.name: column.values.iter().cloned().collect::<std::collections::BTreeMap<_, _>>() });
        scoring["derived"] = json!({ &column.name: serde_json::from_str::<Value>(&column.derivation).unwrap() });
        scoring["design"] = levels;
        scoring["design"]["variable"] = json!(column.name);
        for method in ["gsva", "compare_groups", "limma"] {
            let mut recipe = scoring.clone();
            recipe["analysis"]["method"] = json!(method);
            let described = lab.check(&recipe);
            assert!(described.report.tables.iter().all(|table| table.values("p").is_none()), "{method}");
            assert!(described.report.summary.contains("circular"));
            recipe["inputs"]["expression"] = json!("other.tsv");
            assert!(lab.run(&recipe).report.tables[0].values("p").is_some());
        }
    }
    let mut recipe = recipe();
    recipe["labels"] = scoring["labels"].take();
    recipe["derived"] = scoring["derived"].take();
    let curves = lab.run(&recipe).draw("curves_by_column", &Settings::new()).unwrap();
    assert_eq!(curves.figure.title, "Survival by 3 clusters");
}

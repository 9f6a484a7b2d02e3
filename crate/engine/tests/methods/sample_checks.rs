use std::{fs, path::Path};

use serde_json::{Value, json};
use setwise_report::Action;

use crate::support::{Lab, Reading, normals};

fn diagnostics(covariates: Value) -> Value {
    json!({
        "inputs": { "expression": "expression.tsv", "samples": "samples.tsv", "sets": "sets.gmt" },
        "match": "exact",
        "design": { "variable": "group", "test": "treated", "reference": "control", "covariates": covariates },
        "analysis": { "method": "diagnostics", "gene_tables": true },
    })
}

/// Genes G001.., 100 to a chromosome, with the last ten on Y.
fn with_bands(lab: Lab, genes: usize) -> Lab {
    let band = |gene: usize| {
        if gene + 10 < genes { format!("{}q{}", gene / 100 + 1, 11 + gene % 100 / 46) } else { "Yq11".into() }
    };
    lab.with(
        "bands.tsv",
        format!(
            "gene\tband\n{}",
            (0..genes).map(|gene| format!("G{:03}\t{}\n", gene + 1, band(gene))).collect::<String>()
        ),
    )
}

fn on_bands(analysis: Value) -> Value {
    let inputs = json!({ "expression": "x.tsv", "samples": "samples.tsv", "cytobands": "bands.tsv" });
    json!({ "inputs": inputs, "match": "exact", "analysis": analysis })
}

fn sheet(header: &str, samples: usize, cells: impl Fn(usize) -> String) -> String {
    format!(
        "sample\t{header}\n{}",
        (0..samples).map(|sample| format!("S{:02}\t{}\n", sample + 1, cells(sample))).collect::<String>()
    )
}

#[test]
fn residuals_and_influence_match_r() {
    let outcome = Lab::default().check(&diagnostics(json!(["batch", "age"])));
    for table in ["set_residuals", "set_cooks", "dffits", "dfbetas"] {
        outcome.assert_matches(table, &table.replace('_', "-"), 1e-7);
    }
}

#[test]
fn a_sample_alone_at_its_level_has_only_a_leverage() {
    let cells =
        |sample: usize| format!("{}\t{}", ["control", "treated"][sample / 6], if sample == 2 { "x" } else { "y" });
    let outcome =
        Lab::default().with("samples.tsv", sheet("group\tsite", 12, cells)).check(&diagnostics(json!(["site"])));
    outcome.assert_notes("This applies to S03");
    assert!((outcome.number("samples", "S03", "leverage") - 1.0).abs() < 1e-12);
    for column in ["residual_median", "influence", "cluster"] {
        let missing: Vec<bool> = outcome.numbers("samples", column).iter().map(|value| value.is_nan()).collect();
        assert_eq!(missing, (0..12).map(|sample| sample == 2).collect::<Vec<_>>(), "{column}");
    }
}

#[test]
fn a_missing_covariate_and_a_shifted_sample_are_found_with_remedies() {
    let mut normal = normals(1);
    let lab = with_bands(Lab::default(), 610).with_matrix("x.tsv", 610, 30, |gene, sample| {
        normal() + f64::from(sample == 4) * 3.0 + if (gene / 100 + sample) % 2 == 0 { 0.5 } else { -0.5 }
    });
    let lab =
        lab.with("samples.tsv", sheet("run\tage", 30, |sample| format!("{}\t{}", ["a", "b"][sample % 2], 20 + sample)));
    let outcome = lab.check(&on_bands(json!({ "method": "diagnostics" })));
    let actions: Vec<Action> = outcome.report.findings.iter().flat_map(|finding| finding.actions.clone()).collect();
    assert_eq!(actions, [Action::AddCovariate("run".into()), Action::CenterSamples, Action::LeaveOut("S05".into())]);
    assert_eq!(outcome.texts("sets", "set")[..4], ["chr1q11", "chr1q12", "chr1q13", "chr2q11"]);
    // With the small bands gone, a chromosome's arm is not a leaf while it has a larger one.
    assert_eq!(
        lab.run(&on_bands(json!({ "method": "diagnostics", "min_size": 50 }))).texts("sets", "set")[..2],
        ["chr1q1", "chr2q1"]
    );
    lab.assert_refuses(&on_bands(json!({ "method": "diagnostics", "clusters": 30 })), &["at most 29"]);
}

#[test]
fn a_swapped_sex_is_found_and_one_sex_is_not_split() {
    let lab = |is_male: fn(usize) -> bool| {
        let mut normal = normals(2);
        let value = |gene, sample| 5.0 + 0.3 * normal() + 4.0 * f64::from(gene >= 100 && is_male(sample));
        let sexes =
            sheet("Sex", 12, |sample| ["F", "M", "F", "F", "F", "F", "M", "M", "M", "M", "M", "?"][sample].into());
        with_bands(Lab::default(), 110).with_matrix("x.tsv", 110, 12, value).with("samples.tsv", sexes)
    };
    let recipe = on_bands(json!({ "method": "sex_check" }));
    let outcome = lab(|sample| sample >= 6).check(&recipe);
    let [swapped, unrecorded] = &outcome.report.findings[..] else { panic!("{:?}", outcome.report.findings) };
    assert_eq!(swapped.text, "Sample S02 is recorded as male but expresses no Y genes.");
    assert_eq!(swapped.actions[0], Action::Relabel { column: "Sex".into(), sample: "S02".into(), value: "F".into() });
    assert_eq!(unrecorded.text, "Sample S12 has no recorded sex, and looks male.");
    assert_eq!(outcome.texts("corrected_sheet", "Sex").concat(), "FFFFFFMMMMMM");
    lab(|_| false).check(&recipe).assert_notes("look like one sex");
    with_bands(lab(|_| false), 200).assert_refuses(&recipe, &["no Y gene"]);
}

#[test]
fn aneuploidy_calls_a_gain_and_is_uniform_without_one() {
    let lab = |gain: f64| {
        let mut normal = normals(3);
        let value = |gene: usize, sample| 8.0 + 0.4 * normal() + gain * f64::from(gene / 100 == 6 && sample == 2);
        with_bands(Lab::default(), 2210)
            .with_matrix("x.tsv", 2210, 30, value)
            .with("samples.tsv", sheet("run", 30, |_| "a".into()))
    };
    let recipe = on_bands(json!({ "method": "aneuploidy", "simulations": 2000 }));
    let gained = lab(0.5).check(&recipe);
    assert_eq!(
        gained.report.findings.iter().map(|finding| &finding.text).collect::<Vec<_>>(),
        ["Sample S03 may have gained chr7."]
    );
    assert_eq!(gained.texts("chromosomes", "set").len() + 1, gained.texts("profile", "set").len());
    crate::support::assert_uniform(&lab(0.0).run(&recipe).numbers("calls", "p"), 0.0);
}

#[test]
fn human_bands_are_not_given_to_mouse_or_unknown_genes() {
    let lab = |genes: &str| {
        let mut normal = normals(4);
        let rows = genes
            .split(' ')
            .map(|gene| format!("{gene}{}\n", (0..6).map(|_| format!("\t{}", normal())).collect::<String>()));
        Lab::default().with("x.tsv", format!("gene\ta\tb\tc\td\te\tf\n{}", rows.collect::<String>()))
    };
    let recipe = json!({ "inputs": { "expression": "x.tsv", "sets": ["builtin:hallmark", "builtin:chromosomes"] }, "analysis": { "method": "diagnostics" } });
    lab("Trp53 Brca1 Erbb2 Stat3 Nf1 Col1a1").assert_refuses(&recipe, &["mouse or rat", "cytobands"]);
    lab("p_1 p_2 p_3 p_4 p_5 p_6").assert_refuses(&recipe, &["No chromosome band", "p_1"]);
    assert!(lab("TP53 BRCA1 ERBB2 STAT3 NF1 COL1A1").run(&recipe).texts("sets", "set").contains(&"chr17".into()));
}

#[test]
fn the_leukaemia_example_shows_the_published_faults() {
    let example =
        |name| fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web/assets/examples").join(name)).unwrap();
    let lab = Lab::default().with("all.tsv.gz", example("all.tsv.gz")).with("samples.tsv", example("all-samples.tsv"));
    let findings = |method: &str| {
        let design = json!({ "variable": "subtype", "test": "BCR/ABL", "reference": "NEG" });
        let inputs = json!({ "expression": "all.tsv.gz", "samples": "samples.tsv" });
        let outcome = lab.run(&json!({ "inputs": inputs, "design": design, "analysis": { "method": method } }));
        outcome.report.findings.iter().map(|finding| finding.text.clone()).collect::<String>()
    };
    assert!(findings("sex_check").contains("04016 is recorded as male"));
    let text = findings("diagnostics");
    assert!(["associated with ploidy", "68001", "28001", "84004"].iter().all(|words| text.contains(words)), "{text}");
}

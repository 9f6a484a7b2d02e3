use serde_json::{Value, json};

use crate::support::{Lab, Reading, assert_uniform, normals};

fn recipe(expression: &str, sets: &str, adjust: Value, analysis: Value) -> Value {
    let mut design = json!({ "variable": "group", "test": "treated", "reference": "control" });
    design.as_object_mut().unwrap().extend(adjust.as_object().unwrap().clone());
    let inputs = json!({ "expression": expression, "samples": "samples.tsv", "sets": sets });
    json!({ "inputs": inputs, "match": "exact", "design": design, "analysis": analysis })
}

fn usual(adjust: Value, analysis: Value) -> Value {
    recipe("expression.tsv", "sets.gmt", adjust, analysis)
}

/// A line of a GMT file, of genes counted from 1.
pub fn set(name: &str, genes: impl IntoIterator<Item = usize>) -> String {
    format!("{name}\t{}\n", genes.into_iter().map(|gene| format!("\tG{gene:03}")).collect::<String>())
}

/// 400 separate sets of ten genes.
fn blocks() -> String {
    (0..400).map(|block| set(&format!("B{block}"), 10 * block + 1..=10 * block + 10)).collect()
}

#[test]
fn set_test_matches_r() {
    let lab = Lab::default();
    let analysis =
        json!({ "method": "set_test", "gene_statistic": "moderated_t", "aggregate": "median", "baseline": "mean" });
    let paired = lab.check(&usual(json!({ "pair": "litter" }), analysis));
    paired.assert_matches("sets", "set-test-paired", 1e-7);
    paired.assert_notes("all 64 arrangements");
    paired.assert_notes("Warning: There are too few permutations");
    let adjusted = lab.check(&usual(json!({ "covariates": ["batch", "age"] }), json!({ "method": "set_test" })));
    adjusted.assert_matches("sets", "set-test-covariates", 1e-7);
    adjusted.assert_notes("Freedman-Lane");
}

#[test]
fn screened_sums_give_the_p_of_equal_weights() {
    // With this many sets, all but 200 of the 924 arrangements are screened. Weighted sets never are.
    let sets = |weight: &str| -> String {
        let members = |number: usize| (0..12).map(move |at| (number + at * (1 + number / 240)) % 240 + 1);
        let line =
            |number| members(number).fold(format!("S{number}\t"), |line, gene| format!("{line}\tG{gene:03}{weight}"));
        (0..5000).map(|number| line(number) + "\n").collect()
    };
    let lab = Lab::default().with("plain.gmt", sets("")).with("weighted.gmt", sets(",2"));
    let analysis = json!({ "method": "set_test", "min_size": 1 });
    let [plain, weighted] =
        ["plain.gmt", "weighted.gmt"].map(|sets| lab.run(&recipe("expression.tsv", sets, json!({}), analysis.clone())));
    plain.assert_notes("all 924 arrangements");
    assert_eq!(plain.texts("sets", "set"), weighted.texts("sets", "set"));
    assert_eq!(plain.numbers("sets", "p"), weighted.numbers("sets", "p"));
}

#[test]
fn set_test_is_uniform_for_correlated_genes_that_follow_only_a_covariate() {
    let covariate = |sample: usize| (sample / 20 * 10 + sample * 7 % 20) as f64 / 10.0;
    let sheet = (0..40).map(|sample| {
        format!(
            "S{:02}\t{}\t{}\t{}\n",
            sample + 1,
            ["control", "treated"][sample / 20],
            covariate(sample),
            ["a", "b"][sample % 2]
        )
    });
    let (mut normal, mut shared) = (normals(1), [0.0; 40]);
    let lab = Lab::default().with_matrix("null.tsv", 4000, 40, |gene, sample| {
        shared[sample] = if gene % 10 == 0 { normal() } else { shared[sample] };
        shared[sample] + normal() + if gene < 2000 { covariate(sample) } else { 0.0 }
    });
    let lab = lab
        .with("samples.tsv", format!("sample\tgroup\tage\tbatch\n{}", sheet.collect::<String>()))
        .with("blocks.gmt", blocks());
    let run = |covariates: Value, aggregate: &str| {
        let analysis = json!({ "method": "set_test", "permutations": 400, "aggregate": aggregate });
        lab.run(&recipe("null.tsv", "blocks.gmt", json!({ "covariates": covariates }), analysis))
    };
    assert_uniform(&run(json!(["age", "batch"]), "scaled_sum").numbers("sets", "p"), 0.005);
    let unadjusted = run(json!(["batch"]), "median");
    let p = |sets: std::ops::Range<usize>| {
        sets.map(|set| unadjusted.number("sets", &format!("B{set}"), "p")).collect::<Vec<_>>()
    };
    assert_uniform(&p(200..400), 0.005);
    assert!(p(0..200).iter().filter(|&&p| p < 0.05).count() > 50);
}

#[test]
fn halves_join_into_a_signed_set() {
    let lab =
        Lab::default().with("halves.gmt", set("SIG_UP", 1..=21) + &set("SIG_DN", 21..=45) + &set("LONE_UP", 50..70));
    let run = |analysis| lab.check(&recipe("expression.tsv", "halves.gmt", json!({}), analysis));
    let joined = run(json!({ "method": "set_test", "join_up_down": true, "aggregate": "mean", "permutations": 0 }));
    assert_eq!(joined.texts("sets", "set"), ["SIG", "LONE_UP"]);
    let t = joined.numbers("genes", "statistic");
    let expected = (t[..20].iter().sum::<f64>() - t[21..45].iter().sum::<f64>()) / 44.0;
    assert!((joined.number("sets", "SIG", "statistic") - expected).abs() < 1e-12);
    assert_eq!(joined.texts("sets", "p"), ["NA", "NA"]);
}

#[test]
fn a_weight_of_zero_removes_a_member_and_an_infinite_one_is_refused() {
    let recipe = usual(json!({}), json!({ "method": "set_test", "min_size": 1, "permutations": 0 }));
    let lab = |last: &str| Lab::default().with("sets.gmt", format!("S\t\tG001,2\tG002,0\tG002,5\tG003,{last}\n"));
    assert_eq!(lab("-1").run(&recipe).numbers("sets", "size"), [2.0]);
    lab("Inf").assert_refuses(&recipe, &["G003", "finite"]);
}

#[test]
fn designs_that_cannot_be_permuted_are_refused() {
    let (lab, test) = (Lab::default(), json!({ "method": "set_test" }));
    lab.run(&recipe("counts.tsv", "sets.gmt", json!({}), test.clone())).assert_notes("turned into log-CPM");
    lab.assert_refuses(&usual(json!({ "covariates": ["group:age"] }), test.clone()), &["contains group"]);
    lab.assert_refuses(&usual(json!({ "pair": "litter" }), json!({ "method": "posterior" })), &["set_test"]);
    let sheet = |cell: fn(usize) -> &'static str| {
        let rows = (0..12)
            .map(|sample| format!("S{:02}\t{}\t{}\n", sample + 1, ["control", "treated"][sample / 6], cell(sample)));
        Lab::default().with("samples.tsv", format!("sample\tgroup\tsite\n{}", rows.collect::<String>()))
    };
    let adjusted = usual(json!({ "covariates": ["site"] }), test);
    sheet(|sample| ["x", "y"][sample / 6]).assert_refuses(&adjusted, &["confounded with site"]);
    sheet(|sample| if sample == 3 { "x" } else { "y" }).run(&adjusted).assert_notes("never permuted: S04");
}

#[test]
fn a_split_credits_the_set_whose_own_genes_move() {
    let sets = set("A", 1..=20) + &set("B", (9..=20).chain(100..108)) + &set("COPY", 1..=20) + &set("INNER", 1..=11);
    let lab = Lab::default().with("sets.gmt", sets);
    let found = lab.check(&usual(json!({}), json!({ "method": "split_overlap" })));
    assert_eq!([found.texts("pairs", "set_b"), found.texts("pairs", "verdict")], [["INNER", "B"], ["a", "a"]]);
    assert_eq!(found.texts("parts", "size"), ["9", "11", "0", "8", "12", "8"]);
    assert!(found.texts("sets", "same_as").contains(&"COPY".into()));

    lab.stages.take();
    let named = lab.run(&usual(json!({}), json!({ "method": "split_overlap", "pairs": [["B", "A"], ["COPY", "A"]] })));
    assert_eq!(named.texts("pairs", "verdict"), ["b", "aliased"]);
    assert_eq!(lab.stages.take(), ["Permuting the samples"], "only the parts are tested again");
    lab.assert_refuses(
        &usual(json!({}), json!({ "method": "split_overlap", "pairs": [["A", "C"]] })),
        &["tested set \"C\""],
    );
    lab.check(&usual(json!({}), json!({ "method": "split_overlap", "alpha": 0 }))).assert_notes("nothing to split");
}

#[test]
fn posterior_matches_r() {
    for (name, model, tail) in [("gamma", "gamma_gamma", "normal"), ("lognormal", "lognormal_normal", "binomial")] {
        let outcome =
            Lab::default().run(&usual(json!({}), json!({ "method": "posterior", "model": model, "tail": tail })));
        for table in ["genes", "sets"] {
            outcome.assert_matches(table, &format!("posterior-{name}-{table}"), 1e-4);
        }
    }
}

#[test]
fn posterior_finds_a_set_whose_genes_go_both_ways() {
    let lab = Lab::default().with("sets.gmt", set("BOTH", 11..=35) + &set("NEITHER", 100..125));
    for (model, tail) in [("gamma_gamma", "normal"), ("lognormal_normal", "binomial")] {
        let outcome = lab.check(&usual(json!({}), json!({ "method": "posterior", "model": model, "tail": tail })));
        let both = |column| outcome.number("sets", "BOTH", column);
        assert!(both("p") < 1e-4 && both("up") >= 5.0 && both("down") >= 5.0, "{}", outcome.report.summary);
        assert!(outcome.number("sets", "NEITHER", "p") > 0.5);
    }
}

#[test]
fn posterior_supports_a_set_only_if_relabelled_samples_bear_it_out() {
    let run = |effect: f64, seed| {
        let recipe =
            recipe("study.tsv", "sets.gmt", json!({}), json!({ "method": "posterior", "model": "lognormal_normal" }));
        // The genes of every fourth set vary much and together, which the model's one variance takes for change.
        let mut normal = normals(seed);
        let means: Vec<f64> = (0..300).map(|_| 8.0 + normal()).collect();
        let shared: Vec<f64> = (0..20 * 12).map(|cell| if cell / 12 % 4 == 1 { 1.5 * normal() } else { 0.0 }).collect();
        let value = |gene: usize, sample: usize| {
            let planted = if gene < 15 && sample >= 6 { effect } else { 0.0 };
            means[gene] + shared[gene / 15 * 12 + sample] + 0.3 * normal() + planted
        };
        crate::compare_groups::correlated(20, 0.0, seed).with_matrix("study.tsv", 300, 12, value).run(&recipe)
    };
    let null: Vec<_> = (0..20).map(|seed| run(0.0, seed).texts("sets", "verdict")).collect();
    let with = |verdict: &str| null.iter().filter(|verdicts| verdicts.contains(&verdict.into())).count();
    assert!(with("supported") <= 3 && with("suggestive") >= 8, "{} {}", with("supported"), with("suggestive"));
    let planted = run(4.0, 1);
    let row = planted.texts("sets", "set").iter().position(|set| set == "M0").unwrap();
    assert_eq!(planted.texts("sets", "verdict")[row], "supported");
    assert_eq!(planted.number("sets", "M0", "p_samples"), 2.0 / 924.0);
}

#[test]
fn posterior_is_uniform_when_changes_fall_anywhere() {
    let (mut normal, mut means) = (normals(2), [0.0; 2]);
    let lab = Lab::default().with_matrix("null.tsv", 12_000, 12, |_, sample| {
        if sample == 0 {
            means = [8.0 + 2.0 * normal(); 2];
            means[1] = if normal() > 0.5 { 8.0 + 2.0 * normal() } else { means[0] };
        }
        means[sample / 6] + 0.02 * normal()
    });
    let lab = lab.with(
        "wide.gmt",
        (0..120).map(|block| set(&format!("B{block}"), 100 * block + 1..=100 * block + 100)).collect::<String>(),
    );
    assert_uniform(
        &lab.run(&recipe("null.tsv", "wide.gmt", json!({}), json!({ "method": "posterior" }))).numbers("sets", "p"),
        0.04,
    );
}

#[test]
fn set_pca_matches_r_and_finds_the_sets_that_move_together() {
    let outcome = Lab::default().check(&usual(json!({}), json!({ "method": "set_pca", "permutations": 200 })));
    outcome.assert_matches("sets", "set-pca", 1e-7);
    assert!(outcome.number("sets", "UP", "p") < 0.05);
}

#[test]
fn set_pca_is_calibrated_for_random_sets() {
    let mut normal = normals(3);
    let lab = Lab::default().with_matrix("null.tsv", 4000, 12, |_, _| normal()).with("blocks.gmt", blocks());
    let analysis = json!({ "method": "set_pca", "variance_share": 0.75 });
    let p = lab.run(&recipe("null.tsv", "blocks.gmt", json!({}), analysis)).numbers("sets", "p");
    // The statistic takes few values, so p is uniform only in that each value is its own share of the sets.
    assert!(p.iter().any(|p| (0.1..0.9).contains(p)));
    for &level in &p {
        assert!((p.iter().filter(|&&p| p <= level).count() as f64 / 400.0 - level).abs() < 0.1);
    }
}

//! Rankings that only their whole columns, or the agreement between them, explain.

use super::*;

/// A header, and a row for each of `count` genes. `cells` is given the gene's number, from 1.
fn rows(header: &str, count: i32, cells: impl Fn(i32) -> String) -> String {
    (1..=count).fold(header.to_owned(), |text, gene| format!("{text}\nG{gene}|{}", cells(gene)))
}

fn read_with(text: &str, corrections: &Corrections) -> Result<Ranks> {
    read::ranks(&file(text), corrections, &mut Notes::default())
}

fn choosing(column: &str) -> Corrections {
    Corrections { value_column: Some(column.into()), ..Corrections::default() }
}

#[test]
fn a_statistic_is_found_below_any_number_of_untested_genes() {
    let cells = |gene| if gene <= 3000 { "0|NA|NA".into() } else { format!("5|{gene}|0.1") };
    let (ranks, notes) = ranks(&rows("gene|baseMean|stat|pvalue", 3002, cells));
    assert_eq!((ranks.score, &values(ranks.statistic)[3000..]), (None, &[3001.0, 3002.0][..]));
    assert!(notes.contains("the statistic from \"stat\""), "{notes}");
    let error = read_with(&rows("gene|baseMean|stat|pvalue", 20, cells), &Corrections::default()).unwrap_err();
    assert!(error.cause.contains("stat has no values"), "{error}");
}

#[test]
fn a_statistic_that_opposes_the_fold_change_is_reversed_unless_it_is_chosen() {
    let text = rows("gene|logFC|stat", 20, |gene| format!("{}|{}", gene - 3, 6 - 2 * gene));
    let (ranks, notes) = ranks(&text);
    assert_eq!(values(ranks.statistic)[..5], [-4.0, -2.0, 0.0, 2.0, 4.0]);
    assert!(notes.contains("Warning: stat has the opposite sign"), "{notes}");
    assert_eq!(values(read_with(&text, &choosing("stat")).unwrap().score)[0], 4.0);
}

#[test]
fn cuffdiff_loses_its_untested_rows_and_keeps_genes_that_are_on_in_one_group() {
    let (ranks, _) = ranks(
        "gene|status|log2(fold_change)|test_stat|p_value\nA|OK|1|3|0.01\nB|OK|-1|-1|0.3\nC|NOTEST|0|0|1\n\
         D|OK|-inf|nan|0.001\nE|OK|1.79769e+308|1.79769e+308|0.2",
    );
    assert_eq!(ranks.genes, ["A", "B", "D", "E"]);
    assert_eq!(values(ranks.statistic), [3.0, -1.0, f64::NEG_INFINITY, 1.0]);
}

#[test]
fn stacked_comparisons_are_told_apart_whatever_labels_them() {
    for (header, labels, second) in [
        ("|sample_1|sample_2", ["|a|b", "|a|c", "|b|c"], "c vs a"),
        ("|treatment", ["|x", "|y", "|z"], "y"),
        ("|hours", ["|6", "|12", "|24"], "12"),
        ("|celltype|drug", ["|T|x", "|T|y", "|B|x"], "T, y"),
        ("", ["", "", ""], "block 2"),
    ] {
        let block = |index: usize| rows("", 30, |gene| format!("{index}.{gene}{}", labels[index]));
        let text = format!("gene|t{header}{}", [0, 1, 2].map(block).concat());
        let (first, notes) = ranks(&text);
        assert_eq!((first.genes.len(), values(first.statistic)[0]), (30, 0.1), "{header}");
        assert!(notes.contains("Warning") && notes.contains("30 of its 90 rows"), "{notes}");
        let chosen = read_with(&text, &Corrections { cluster: Some(second.into()), ..Corrections::default() });
        assert_eq!(values(chosen.unwrap().statistic)[0], 1.1, "{header}");
    }
}

#[test]
fn probes_of_one_gene_are_not_comparisons() {
    let probe = |gene: i32| format!("\nG{}|{gene}.5|{}", gene / 2, ["up", "down"][gene as usize % 2]);
    assert_eq!(ranks(&format!("gene|t|group{}", (0..60).map(probe).collect::<String>())).0.genes.len(), 60);
}

#[test]
fn each_comparison_side_by_side_has_its_own_genes() {
    for (text, column) in [
        ("B_names|T_names|B_scores|T_scores\nCD19|CD3E|5|7\nMS4A1|LCK|4|6", "T_scores"),
        ("gene|t|gene.1|t.1\nLCK|5|CD3E|7\nCD3E|4|LCK|6", "t.1"),
        ("t|first|t|second\n5|LCK|7|CD3E\n4|CD3E|6|LCK", "3"),
    ] {
        let ranks = read_with(text, &choosing(column)).unwrap();
        assert_eq!((ranks.genes.join(" "), values(ranks.score)), ("CD3E LCK".into(), vec![7.0, 6.0]), "{text}");
    }
}

#[test]
fn the_score_of_an_identification_does_not_rank_a_comparison() {
    let header = "Gene names|Score|-Log Welch's T-test p-value A_B|Welch's T-test Difference A_B";
    let (ranks, _) = ranks(&rows(header, 12, |gene| format!("{gene}0.5|2|{}.5", gene - 7)));
    assert_eq!((ranks.score, values(ranks.effect)[0], values(ranks.p)[0]), (None, -6.5, 0.01));
}

#[test]
fn the_columns_of_a_wald_test_show_without_a_header() {
    let (ranks, _) = ranks(&rows("", 4, |gene| format!("90.5|{gene}|0.5|{}|0.01|0.2", 2 * gene)));
    assert_eq!([ranks.effect, ranks.statistic, ranks.p].map(|column| values(column)[0]), [1.0, 2.0, 0.01]);
}

#[test]
fn the_order_of_the_rows_tells_which_rank_is_the_best() {
    let first_and_last = |rank: fn(i32) -> i32| {
        let ranks = read_with(&rows("gene|rank", 11, |gene| rank(gene).to_string()), &Corrections::default());
        ranks.map(|ranks| values(ranks.score)).map(|scores| (scores[0], scores[10]))
    };
    assert_eq!(first_and_last(|gene| gene), Ok((5.0, -5.0)));
    assert_eq!(first_and_last(|gene| 12 - gene), Ok((11.0, 1.0)));
    assert!(first_and_last(|gene| gene * 5 % 11 + 1).unwrap_err().cause.contains("holds ranks"));
}

#[test]
fn p_values_are_never_scores_as_they_stand() {
    let under = |header| rows(header, 12, |gene| format!("1e-{gene}"));
    let (named, _) = ranks(&under("gene|pvalue"));
    assert_eq!((named.score, values(named.p)[1]), (None, 0.01));
    assert_eq!(values(ranks(&under("gene|FDR")).0.score)[1], 2.0);
    assert!(read_with(&under(""), &Corrections::default()).unwrap_err().cause.contains("p-values"));
    assert_eq!(values(read_with(&under(""), &choosing("2")).unwrap().score)[1], 0.01);
}

#[test]
fn symbols_are_found_beside_other_identifiers_and_a_spoilt_header() {
    assert_eq!(ranks("gene|t|SYMBOL\nENSCAFG01|2|TP53\nENSCAFG02|1|NA").0.other_ids, ["TP53", ""]);
    assert_eq!(ranks("p-value|#NAME?|Log2 FC|PG.Genes\n0.02|1.7|1|TP53\n0.5|0.3|2|MYC").0.genes, ["TP53", "MYC"]);
}

#[test]
fn stacked_tables_whose_row_names_r_has_altered_are_read_by_their_genes() {
    let block = |end: &str, drug: &str| {
        (1..=9).map(|gene| format!("\nG{gene}{end}|G{gene}|{gene}.5|{drug}")).collect::<String>()
    };
    let text = format!("gene_id|t|drug{}{}", block("", "x"), block("1", "y"));
    let second = read_with(&text, &Corrections { cluster: Some("y".into()), ..Corrections::default() }).unwrap();
    assert_eq!((second.genes.len(), second.genes[0].as_str()), (9, "G1"));
}

//! Tables as particular programs and people lay them out. Each is read as it is meant, or refused with the cause.

mod genes;
mod matrices;
mod proteins;
mod rankings;
mod sheets;

use setwise_data::{Corrections, Expression, RankColumn, Ranks, Role, Source, inspect, read};
use setwise_report::{Notes, Result};

/// Cells are written apart by `|`, which stands for a tab.
fn file(text: &str) -> Source {
    Source::from_bytes("table.txt", text.replace('|', "\t").into_bytes())
}

fn said(notes: &Notes) -> String {
    notes.iter().map(ToString::to_string).collect()
}

/// A header, and the same cells after each of four genes.
fn table(header: &str, cells: &str) -> String {
    ["TP53", "KRAS", "MKI67", "STAT1"].iter().fold(header.to_owned(), |text, gene| format!("{text}\n{gene}|{cells}"))
}

fn matrix(text: &str) -> Result<Expression> {
    read::expression(&[file(text)], &Corrections::default(), &mut Notes::default()).map(|file| file.expression)
}

fn ranks(text: &str) -> (Ranks, String) {
    let mut notes = Notes::default();
    let ranks = read::ranks(&file(text), &Corrections::default(), &mut notes).unwrap();
    (ranks, said(&notes))
}

fn values(column: Option<RankColumn>) -> Vec<f64> {
    column.unwrap().values
}

#[test]
fn only_the_samples_of_a_table_become_its_matrix() {
    for (header, cells) in [
        ("gene|N1_fpkm|T1_fpkm|N1_count|T1_count|gene_chr|gene_length", "0.5|0.7|8|9|1|1500"),
        ("|abundance.N1|abundance.T1|counts.N1|counts.T1|length.N1|length.T1", "0.5|0.7|8|9|900|910"),
        ("ID_REF|N1.AVG_Signal|N1.Detection Pval|T1.AVG_Signal|T1.Detection Pval", "8|0.01|9|0.02"),
        ("ID_REF|N1|Detection Pval|T1|Detection Pval", "8|0.01|9|0.02"),
        ("gene|logFC|AveExpr|t|P.Value|adj.P.Val|B|N1|T1", "1|8.5|3|0.01|0.1|2|8|9"),
        ("gene|N1|T1|logFC|logCPM|LR|PValue", "8|9|1|8.5|3|0.01"),
        ("gene|chromosome_name|N1|T1|mean_N|TvsN_log2FoldChange", "17|8|9|8|1"),
        ("gene|N1|T1|Mean|SD|CV", "8|9|8.5|0.7|0.1"),
        ("Gene names|Peptides|Score|LFQ intensity N1|LFQ intensity T1", "3|20.5|8|9"),
        ("tracking_id|N1_FPKM|N1_conf_lo|N1_conf_hi|T1_FPKM|T1_conf_lo|T1_conf_hi", "8|7|9|9|8|10"),
        ("#NAME|N1|T1\n#CLASS|a|b", "8|9"),
    ] {
        let matrix = matrix(&table(header, cells)).unwrap();
        assert_eq!((matrix.samples.join(" "), &*matrix.row(0)), ("N1 T1".into(), &[8.0, 9.0][..]), "{header}");
    }
}

#[test]
fn samples_are_kept_whatever_they_are_called() {
    for names in ["mean_N|mean_T|mean_M", "A|B|T", "SD|SE|CV", "Mock_1|Mock_2|AVG_1", "N1_count|T1_count|T2_count"] {
        assert_eq!(matrix(&table(&format!("gene|{names}"), "7|8|9")).unwrap().samples.join("|"), names);
    }
    assert_eq!(matrix(&table("Sample|Sample.1|Sample.2|Sample.3", "7|8|9")).unwrap().samples.len(), 3);
    assert_eq!(
        matrix("EntrezID|Length|WT_mean|KO_mean\n7157|900|8|9\n3845|800|1|2").unwrap().samples,
        ["WT_mean", "KO_mean"]
    );
}

#[test]
fn another_measure_can_be_chosen() {
    let text = table("gene|N1_count|T1_count|N1_FPKM|T1_FPKM", "8|9|0.5|0.75");
    let corrections = Corrections { value_column: Some("FPKM".into()), ..Corrections::default() };
    let matrix = read::expression(&[file(&text)], &corrections, &mut Notes::default()).unwrap().expression;
    assert_eq!(*matrix.row(0), [0.5, 0.75]);
}

#[test]
fn samples_in_rows_are_recognised_under_entrez_ids_and_beside_numbered_patients() {
    let ids: Vec<String> = (1..=300).map(|gene| (gene * 317).to_string()).collect();
    let cells = "|1.5".repeat(300);
    for (corner, start) in [("", ""), ("sample", ""), ("", "X")] {
        let header: String = ids.iter().flat_map(|id| ["|", start, id]).collect();
        assert_eq!(matrix(&format!("{corner}{header}\nN1{cells}\nT1{cells}")).unwrap().genes, ids);
    }
    assert_eq!(matrix(&table(&format!("|{}", ids.join("|")), &cells[1..])).unwrap().samples, ids);
    let patients: Vec<String> = (1001..=1300).map(|patient| patient.to_string()).collect();
    assert_eq!(matrix(&format!("|{}\nmiR-21{cells}\nmiR-155{cells}", patients.join("|"))).unwrap().samples, patients);
    assert_eq!(matrix("patient|TP53|MKI67|STAT1\n101|1.5|2|3\n107|4|5|6").unwrap().samples, ["101", "107"]);
}

#[test]
fn tables_that_would_be_misread_as_a_matrix_are_refused() {
    for (text, cause) in [
        ("Var1|Var2|value\nTP53|N1|1\nKRAS|N1|2", "long form"),
        ("gene|tissue|nTPM\nTP53|lung|1\nTP53|skin|2\nKRAS|lung|3\nKRAS|skin|4", "long form"),
        ("gene|tissue|r1|r2\nTP53|lung|1|1\nTP53|skin|2|2\nKRAS|lung|3|3\nKRAS|skin|4|4", "long form"),
        ("<Header>\nFileVersion,1.7\n</Header>", "nCounter"),
        ("gene|N1|gene|T1\nTP53|1|TP53|2\nKRAS|3|STAT1|4", "side by side"),
        ("gene|N1|T1\nTP53|1|2\nKRAS|3|Undetermined\nSTAT1|4|Undetermined", "not a number"),
        ("gene,N1,T1\nTP53,1,5,2,05\nKRAS,3,25,4,75", "also to mark decimals"),
        (&table("gene|logFC|AveExpr|t|P.Value|B", "1|8.5|3|0.01|2"), "differential expression"),
    ] {
        assert!(matrix(text).unwrap_err().cause.contains(cause), "{text}");
    }
}

#[test]
fn decimal_commas_are_read_between_spaces_and_refused_between_commas() {
    for header in ["", "gene score\n"] {
        let (ranks, _) = ranks(&format!("{header}TP53 1,5\nKRAS -0,25\nSTAT1 3"));
        assert_eq!((ranks.genes.join(" "), values(ranks.score)), ("TP53 KRAS STAT1".into(), vec![1.5, -0.25, 3.0]));
        let text = format!("{}TP53,1,5\nKRAS,-0,25\nSTAT1,3,1", header.replace(' ', ","));
        let error = read::ranks(&file(&text), &Corrections::default(), &mut Notes::default()).unwrap_err();
        assert!(error.cause.contains("as in -0,25"), "{error}");
    }
    assert_eq!(*matrix("N1 T1\nTP53 1,5 2,25\nKRAS 3,5 4").unwrap().row(0), [1.5, 2.25]);
}

#[test]
fn differential_tables_of_other_programs() {
    for (header, cells) in [
        ("gene|Cluster 1 Average|Cluster 1 Log2 Fold Change|Cluster 1 P-Value", "7|-1|0.01"),
        ("gene|p-value(T vs. N)|FDR step up (T vs. N)|Fold-Change(T vs. N)", "0.01|0.2|-2"),
        ("gene|FoldChange|BH.pvalue|raw.pvalue|-log10 pvalue", "0.5|0.2|0.01|2"),
        ("target_id|pval|qval|b|se_b", "0.01|0.2|-1|0.3"),
        ("gene|mean_T|log2FC_TvsN|lfc_SE|pvalue_TvsN", "7|-1|0.3|0.01"),
    ] {
        let text = table(header, cells);
        let (ranks, _) = ranks(&text);
        assert_eq!((values(ranks.effect)[0], values(ranks.p)[0], ranks.statistic), (-1.0, 0.01, None), "{header}");
        assert_eq!(inspect(&file(&text), None, &Corrections::default()).role, Some(Role::Ranks), "{header}");
    }
    let (geo2r, _) = ranks("ID|P.Value|t|Gene.symbol\n7892501|0.1|2|TP53\n7892577|0.2|1|KRAS");
    assert_eq!(geo2r.genes, ["TP53", "KRAS"]);
    let (described, _) =
        ranks("ID|GENENAME|t|P.Value\nA1BG|alpha-1-B glycoprotein|2|0.1\nAAK1|AP2 associated kinase 1|1|0.2");
    assert_eq!(described.genes, ["A1BG", "AAK1"]);
    assert!(ranks(&table("gene|logFC|P.Value|logFC.1|P.Value.1", "1|0.1|2|0.2")).1.contains("the first was used"));
}

#[test]
fn printed_p_values_are_read_as_their_bounds_with_a_warning() {
    let (ranks, notes) = ranks("gene|logFC|p\nTP53|2|< 0.001\nKRAS|1|0.03*\nSTAT1|0.1|>0.05");
    assert_eq!(values(ranks.p), [0.001, 0.03, 1.0]);
    assert!(notes.contains("Warning: p has 2 bounds"), "{notes}");
}

#[test]
fn row_numbers_and_slashes_are_no_part_of_a_gene_list() {
    for text in ["\"\",\"x\"\n\"1\",7157\n\"2\",3845\n\"3\",60", ",0\n0,7157\n1,3845\n2,60", "7157/3845/60"] {
        let genes = read::genes(&file(text), &Corrections::default(), &mut Notes::default());
        assert_eq!(genes.unwrap(), ["7157", "3845", "60"], "{text}");
    }
}

#[test]
fn sheets_of_pipelines_and_clinics() {
    for text in [
        "sample,fastq_1,age\nN1,a.fq.gz,50\nN1,b.fq.gz,50\nT1,c.fq.gz,",
        "#SampleID|age\n#q2:types|numeric\nN1|50\nT1|NA",
        "case|age\nN1|50\nT1|'--",
        "[Header],,\nDate,1/2/20,\n,,\n[Data],,\nSample_ID,Lane,age\nN1,1,50\nT1,1,\n[Cloud],,\nKey,Value,",
    ] {
        let samples = ["N1", "T1"].map(String::from);
        let sheet = read::sheet(&file(text), &Corrections::default(), &samples, &mut Notes::default()).unwrap();
        let age = sheet.columns.last().unwrap();
        assert_eq!((age.name.as_str(), age.values.to_vec()), ("age", vec![Some("50".into()), None]), "{text}");
    }
}

#[test]
fn sets_given_gene_by_gene() {
    for text in [
        "gene|GO:1|GO:2\nTP53|1|0\nMKI67|1|1\nSTAT1|0|1",
        "GO:1|GO:2\nTP53|TRUE|FALSE\nMKI67|TRUE|TRUE\nSTAT1|FALSE|TRUE",
        "set|TP53|MKI67|STAT1\nGO:1|1|1|0\nGO:2|0|1|1",
        "TP53|GO:1\nMKI67|GO:1, GO:2\nSTAT1|GO:2",
    ] {
        let found = read::sets(&file(text), &Corrections::default(), &mut Notes::default()).unwrap();
        let sets: Vec<_> = found.sets.iter().map(|set| (set.name.as_str(), set.members.clone())).collect();
        assert_eq!(sets, [("GO:1", vec![0, 1]), ("GO:2", vec![1, 2])], "{text}");
        assert_eq!(found.genes, ["TP53", "MKI67", "STAT1"]);
    }
}

#[test]
fn results_of_enrichment_are_not_taken_for_sets() {
    let text = "ID|Description|p.adjust|geneID|Count\nGO:1|one|0.01|TP53/KRAS/BAX|3\nGO:2|two|0.02|MX1/IRF1|2";
    let error = read::sets(&file(text), &Corrections::default(), &mut Notes::default()).unwrap_err();
    assert!(error.cause.contains("table of results"), "{error}");
}

#[test]
fn the_chosen_column_brings_the_rest_of_its_comparison() {
    let effect_and_p = |header: &str, chosen: &str| {
        let corrections = Corrections { value_column: Some(chosen.into()), ..Corrections::default() };
        let source = file(&table(header, "0.1|0.2|0.3|0.4"));
        let ranks = read::ranks(&source, &corrections, &mut Notes::default()).unwrap();
        [ranks.effect, ranks.p].map(|column| column.map(|column| column.values[0]))
    };
    for header in [
        "gene|logFC|PValue|logFC|PValue",
        "gene|logFC|p|logFC.1|p.1",
        "gene|logFC...2|PValue...3|logFC...4|PValue...5",
        "gene|A_logFC|A_pvalue|logFC (B)|B_pvalue",
    ] {
        assert_eq!(["2", "3"].map(|chosen| effect_and_p(header, chosen)), [[Some(0.1), Some(0.2)]; 2], "{header}");
        assert_eq!(["4", "5"].map(|chosen| effect_and_p(header, chosen)), [[Some(0.3), Some(0.4)]; 2], "{header}");
    }
    assert_eq!(effect_and_p("gene|logFC_24|logFC_48|pval_48|pval_24", "logFC_48"), [Some(0.2), Some(0.3)]);
    assert_eq!(effect_and_p("gene|logFC|pvalue|exact_pvalue|mean", "exact_pvalue"), [Some(0.1), Some(0.3)]);
    assert_eq!(effect_and_p("gene|A_logFC|A_pvalue|B_logFC|mean", "B_logFC"), [Some(0.3), None]);
    assert_eq!(effect_and_p("gene|logFC|PValue|logFC.1|mean", "logFC.1"), [Some(0.3), None]);
}

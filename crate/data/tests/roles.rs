//! What files are taken for, by themselves and beside each other.

use std::io::Write;

use setwise_data::{Corrections, Decoded, Inspector, Offer, Preview, Role, Source, Worksheet, inspect, read};
use setwise_report::Notes;

const SAMPLES: [&str; 7] = ["C1", "C2", "C3", "C4", "T1", "T2", "T3"];

/// Cells are written apart by `|`, which stands for a tab.
fn file(name: &str, text: &str) -> Source {
    Source::from_bytes(name, text.replace('|', "\t").into_bytes())
}

fn genes() -> impl Iterator<Item = &'static str> {
    include_str!("../assets/well-known-genes.txt").lines()
}

/// A header, and a row for each of so many genes.
fn table(header: &str, rows: usize, row: impl Fn(usize, &str) -> String) -> String {
    genes().take(rows).enumerate().fold(header.to_owned(), |text, (index, gene)| text + "\n" + &row(index, gene))
}

fn counts(row: usize) -> String {
    (0..SAMPLES.len()).map(|sample| format!("|{}", (row * 7919 + sample * 131) % 997)).collect()
}

fn matrix(rows: usize) -> String {
    table(&format!("gene|{}", SAMPLES.join("|")), rows, |row, gene| format!("{gene}{}", counts(row)))
}

/// A header, and each sample with one of the `values`.
fn sheet(header: &str, values: &[&str]) -> String {
    let rows = SAMPLES.iter().zip(values.iter().cycle());
    rows.fold(header.to_owned(), |text, (sample, value)| format!("{text}\n{sample}|{value}"))
}

fn alone(name: &str, text: &str) -> Preview {
    inspect(&file(name, text), None, &Corrections::default())
}

fn together(files: &[Source]) -> Vec<Preview> {
    let offers: Vec<Offer> = files.iter().map(|file| Offer { name: file.name().into(), ..Offer::default() }).collect();
    let open = async |name: &str| Ok(files.iter().find(|file| file.name() == name).unwrap().clone());
    pollster::block_on(Inspector::default().inspect(&offers, |_| 0, open))
}

#[test]
fn a_sheet_is_one_even_if_its_treatments_are_genes_or_numbers() {
    for text in [
        sheet("Sample|Treatment", &["untreated", "TGFB1"]),
        sheet("Sample|Knockout", &["TP53", "KRAS", "STAT1", "MKI67", "none"]),
        sheet("ID|Dose", &["0", "10", "100"]),
        sheet("ID|Age|BMI", &["61|22.5", "47|30.1"]),
    ] {
        assert_eq!(alone("table.tsv", &text).role, Some(Role::Samples), "{text}");
    }
}

#[test]
fn a_matrix_is_one_beside_any_annotation() {
    let samples = SAMPLES.join("|");
    let lfq = SAMPLES.map(|sample| format!("LFQ intensity {sample}")).join("|");
    for text in [
        table(&format!("GeneID|Symbol|Description|{samples}"), 99, |row, gene| {
            format!("{}|{gene}|a protein {row}{}", 500 + 17 * row, counts(row))
        }),
        table(&format!("Protein IDs|Protein names|Gene names|Q-value|{lfq}"), 99, |row, gene| {
            format!("P{row:05};Q{row:05}|protein {row}|{gene}|0.001{}", counts(row))
        }),
        table(&format!("|{samples}"), 2500, |row, _| format!("FBgn{row:07}{}", counts(row))),
    ] {
        let preview = alone("all_samples.txt", &text);
        assert_eq!((preview.role, preview.error), (Some(Role::Expression), None), "{}", &text[..80]);
    }
}

#[test]
fn rows_far_down_count_as_much_as_the_first() {
    let text =
        table(
            "x|y",
            3000,
            |row, gene| {
                if row < 300 { format!("LOC{row}|unknown") } else { format!("{gene}|pathway {}", row % 7) }
            },
        );
    assert_eq!(alone("table.tsv", &text).role, Some(Role::Sets));
    let score = |row: usize| if row < 640 { "NA".into() } else { (row as f64).sin().to_string() };
    let text = table("gene|value", 3000, |row, gene| format!("{gene}|{}", score(row)));
    assert_eq!(alone("table.tsv", &text).role, Some(Role::Ranks));
}

#[test]
fn go_annotations_are_sets_and_a_matrix_with_a_column_of_terms_is_not() {
    let gaf =
        table("!gaf-version: 2.2", 9, |_, gene| format!("UniProtKB|P1|{gene}|enables|GO:0003723|PMID:1|IDA||F|x"));
    let eggnog = table("## emapper\n#query|seed_ortholog|score|GOs", 9, |row, _| format!("contig_{row}|x|9.5|-"));
    let matrix =
        table(&format!("gene|GO|{}", SAMPLES.join("|")), 99, |row, gene| format!("{gene}|GO:0003723{}", counts(row)));
    let roles = [&gaf, &eggnog, &matrix, "format-version: 1.2\n[Term]\nid: GO:0003723"]
        .map(|text| alone("a.txt", text).role.unwrap());
    assert_eq!(roles, [Role::Sets, Role::Sets, Role::Expression, Role::Ontology]);
}

#[test]
fn stray_files_get_no_role_and_are_told_why() {
    for (name, text, kind) in [
        (
            "md5sums.txt",
            "0cc175b9c0f1b6a831c399e269772661  a.fq.gz\n92eb5ffee6ae2fec3ad71c777531578f  b.fq.gz",
            "checksums",
        ),
        ("counts.tsv.summary", "Status|C1|C2\nAssigned|900|800\nUnassigned_Unmapped|1|2", "featureCounts"),
        ("reads.txt", "@r1\nACGT\n+\nIIII\n@r2\nACGT\n+\nIIII", "sequencing reads"),
        ("plot.png", "anything", "picture"),
        ("plot", "PNG\r\n\u{1a}\n\u{1}\u{2}IHDR\u{3}\u{8}\u{6}", "binary"),
        ("README.txt", "These are the counts of the TP53 study.\nWe made them with STAR, in May.", "prose"),
        ("fgsea.tsv", "pathway|pval|padj|NES\nA|0.1|0.2|1.5\nB|0.3|0.4|-1", "enrichment"),
    ] {
        let preview = alone(name, text);
        assert!(preview.role.is_none() && preview.notes[0].text.contains(kind), "{name}: {preview:?}");
    }
}

#[test]
fn selected_genes_are_a_list_and_all_genes_a_ranking() {
    let score = |row: usize| (row as f64).sin() * (row % 5) as f64;
    let role = |header: &str, value: &dyn Fn(usize) -> f64| {
        alone("genes.tsv", &table(header, 300, |row, gene| format!("{gene}|{}", value(row)))).role
    };
    assert_eq!(role("gene|logFC", &score), Some(Role::Ranks));
    assert_eq!(role("gene|logFC", &|row| score(row) + score(row).signum()), Some(Role::Genes));
    assert_eq!(role("gene|logFC", &|row| score(row).abs() + 1.0), Some(Role::Genes));
    assert_eq!(role("gene|padj", &|row| row as f64 / 301.0), Some(Role::Ranks));
    assert_eq!(role("gene|padj", &|row| row as f64 / 6001.0), Some(Role::Genes));
}

#[test]
fn genes_with_weights_or_directions_are_sets() {
    let role = |header: &str, row: &dyn Fn(usize, &str) -> String| alone("genes.tsv", &table(header, 70, row)).role;
    let weight = |row: usize| (row as f64).sin();
    let p = |row: usize| (row + 1) as f64 / 100.0;
    let way = |row: usize| ["up", "down"][row % 2];
    assert_eq!(role("gene|weight", &|row, gene| format!("{gene}|{}", weight(row))), Some(Role::Sets));
    assert_eq!(role("Coefficient|Symbol", &|row, gene| format!("{}|{gene}", weight(row))), Some(Role::Sets));
    assert_eq!(role("gene|direction", &|row, gene| format!("{gene}|{}", way(row))), Some(Role::Sets));
    assert_eq!(
        role("signature|gene|logFC", &|row, gene| format!("S{}|{gene}|{}", row / 30, weight(row))),
        Some(Role::Sets)
    );
    let progeny = |row: usize, gene: &str| format!("{gene}|P{}|{}|{}", row / 30, weight(row), p(row));
    assert_eq!(role("gene|pathway|weight|p.value", &progeny), Some(Role::Sets));
    assert_eq!(role("MYC|CDK4|Unknown|1", &|row, gene| format!("MYC|{gene}|Repression|{row};7")), Some(Role::Sets));
    let results = |row: usize, gene: &str| format!("{gene}|{}|{}|{}", weight(row), p(row), way(row));
    assert_eq!(role("gene|logFC|P.Value|direction", &results), Some(Role::Ranks));
    assert_eq!(alone("mice.tsv", &sheet("sample|weight|gene", &["21.5|TP53", "19|KRAS"])).role, Some(Role::Samples));
}

#[test]
fn transcripts_beside_their_genes_are_a_map() {
    let text = table("TXNAME|GENEID", 60, |row, _| format!("ENST{row:011}.2|ENSG{:011}", row / 3));
    assert_eq!(alone("tx2gene.tsv", &text).role, Some(Role::Chip));
}

#[test]
fn a_file_that_names_the_samples_of_a_matrix_is_its_sheet_in_either_order() {
    let numbers = file("doses.tsv", &sheet("x|a|b|c|d|e|f", &["1|2|3|4|5|6", "6|5|4|3|2|1"]));
    assert_eq!(together(std::slice::from_ref(&numbers))[0].role, Some(Role::Expression));
    let mut files = [file("counts.tsv", &matrix(99)), numbers];
    for sheet in [1, 0] {
        let previews = together(&files);
        assert_eq!((previews[sheet].role, previews[1 - sheet].role), (Some(Role::Samples), Some(Role::Expression)));
        assert_eq!(previews[sheet].describes, ["counts.tsv"]);
        files.reverse();
    }
}

#[test]
fn a_second_matrix_of_the_same_samples_is_no_sheet_and_the_larger_has_more_merit() {
    let previews = together(&[file("counts.tsv", &matrix(999)), file("signature.tsv", &matrix(20))]);
    assert!(previews.iter().all(|preview| preview.role == Some(Role::Expression)));
    assert!(previews[0].merit > previews[1].merit);
}

#[test]
fn damage_beyond_the_head_is_found_before_a_file_can_be_used_in_place_of_another() {
    let text = (0..9).map(|_| matrix(4000).replace('|', "\t")).collect::<Vec<_>>().join("\n#");
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    let cut = Source::from_bytes("cut.tsv.gz", &packed[..packed.len() * 9 / 10]);
    assert_eq!(inspect(&cut, None, &Corrections::default()).error, None, "its head is sound");
    let previews = together(&[cut, file("counts.tsv", &matrix(99))]);
    assert!(previews[0].error.as_ref().unwrap().cause.contains("damaged") && previews[1].error.is_none());
}

#[test]
fn a_short_file_does_not_join_the_files_of_samples() {
    let sample =
        |name: &str, rows| file(name, table("", rows, |row, gene| format!("{gene}|{}", row * 7919 % 97)).trim());
    let files =
        [sample("C1.txt", 500), sample("C2.txt", 500), sample("top.txt", 30), file("a.txt", "id|dose\nC1|0\nC2|5")];
    let previews = together(&files);
    assert_eq!(previews.iter().map(|preview| preview.error.is_some()).collect::<Vec<_>>(), [false, false, true, false]);
    assert_eq!(previews[3].describes, ["C1.txt"]);
}

#[test]
fn a_table_of_cells_is_the_sheet_of_their_barcodes() {
    let barcode =
        |cell: usize| (0..16).map(|digit| ["A", "C", "G", "T"][(cell >> (2 * digit)) % 4]).collect::<String>();
    let cells =
        table("|ident|nCount|nFeature", 3000, |cell, _| format!("{}-1|pbmc|{}|{cell}", barcode(cell), 3 * cell));
    assert_eq!(alone("cells.tsv", &cells).role, Some(Role::Samples));
    let barcodes = file("barcodes.tsv", table("", 3000, |cell, _| format!("{}-1", barcode(cell))).trim());
    assert_eq!(together(&[barcodes, file("cells.tsv", &cells)])[1].describes, ["barcodes.tsv"]);
}

#[test]
fn a_workbook_shows_its_matrix_and_its_sheet_in_either_order() {
    let worksheet = |name: &str, text: String| Worksheet { name: name.into(), text: text.replace('|', "\t") };
    let mut sheets = vec![worksheet("design", sheet("ID|Dose", &["0", "10"])), worksheet("counts", matrix(3))];
    for _ in 0..2 {
        let workbook = file("study.xlsx", "").with_decoded(Decoded::Workbook(sheets.clone()));
        let preview = inspect(&workbook, None, &Corrections::default());
        assert_eq!([preview.worksheet, preview.sheet_worksheet], [Some("counts".into()), Some("design".into())]);
        sheets.reverse();
    }
}

#[test]
fn a_sample_is_paired_by_hand_beside_those_that_pair_through_their_endings() {
    let source = file("s.tsv", "id|group\nwt|a\nko|b\nhet|c\nmock|d");
    let samples = ["wt_S1", "ko_S2", "het_S3", "blank_S4"].map(String::from);
    let corrections = Corrections { sample_names: [("blank_S4".into(), "mock".into())].into(), ..Default::default() };
    assert_eq!(read::sheet(&source, &corrections, &samples, &mut Notes::default()).unwrap().samples, samples);
}

#[test]
fn samples_are_paired_by_hand_where_their_names_do_not_pair() {
    let source = file("s.tsv", "id|group\nC1|a\nmock|b\nspare|c");
    let samples = ["C1", "x", "y"].map(String::from);
    let mut corrections = Corrections::default();
    let unpaired = read::unpaired(&source, &corrections, &samples).unwrap();
    assert_eq!([unpaired.samples, unpaired.rows], [["x", "y"], ["mock", "spare"]]);

    corrections.sample_names.insert("y".into(), "mock".into());
    let sheet = read::sheet(&source, &corrections, &samples, &mut Notes::default()).unwrap();
    assert_eq!(sheet.samples, ["C1", "y"]);
    assert_eq!(sheet.columns[0].values.to_vec(), [Some("a".into()), Some("b".into())]);
    assert_eq!(read::unpaired(&source, &corrections, &samples).unwrap().rows, ["spare"]);

    corrections.sample_names.insert("x".into(), "mock".into());
    let error = read::sheet(&source, &corrections, &samples, &mut Notes::default()).unwrap_err();
    assert!(error.cause.contains("Two samples"), "{error}");
}

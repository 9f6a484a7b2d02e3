//! Sample sheets whose rows are not one for each sample, or whose words have two meanings.

use setwise_data::Scale;
use setwise_data::{SampleSheet, read::SheetFile};

use super::*;

fn sheet_with(text: &str, columns: &str, corrections: &Corrections) -> SheetFile {
    let columns: Vec<String> = columns.split(' ').map(String::from).collect();
    read::sheet_file(&file(text), corrections, &columns, &mut Notes::default()).unwrap()
}

/// The values of a column, with `?` for a missing one.
pub fn cells(sheet: &SampleSheet, name: &str) -> String {
    let column = sheet.columns.iter().find(|column| column.name == name).unwrap();
    column.values.iter().map(|value| value.as_deref().unwrap_or("?")).collect::<Vec<_>>().join(" ")
}

#[test]
fn null_is_a_group_among_words_and_missing_among_numbers() {
    let text = "sample|line|age|site|genotype\na|null|null|NULL|NULL\nb|control|5|lung|WT";
    let sheet = sheet_with(text, "a b", &Corrections::default()).sheet;
    let found = ["line", "age", "site", "genotype"].map(|name| cells(&sheet, name));
    assert_eq!(found, ["null control", "? 5", "? lung", "NULL WT"]);
}

#[test]
fn runs_of_one_sample_are_found_by_the_sheet_or_by_their_lanes() {
    let archive = "Run|Bases|Experiment|group\nSRR1|10|SRX1|x\nSRR2|20|SRX1|x\nSRR3|30|SRX2|y";
    let by_culture = Corrections { id_column: Some("culture".into()), ..Corrections::default() };
    for (text, columns, corrections, samples) in [
        (archive, "SRR1 SRR2 SRR3", &Corrections::default(), "SRX1 SRX1 SRX2"),
        ("sample|group\nA|x\nB|y", "A_S1_L001 A_S9_L002 B_S2_L001", &Corrections::default(), "A A B"),
        ("file|culture|group\nf1|A|x\nf2|A|x\nf3|B|y", "f1 f2 f3", &by_culture, "A A B"),
    ] {
        let SheetFile { sheet, runs } = sheet_with(text, columns, corrections);
        assert_eq!((runs.unwrap().join(" "), cells(&sheet, "group")), (samples.into(), "x y".into()));
    }
    let by_run = Corrections { id_column: Some("Run".into()), ..Corrections::default() };
    assert_eq!(sheet_with(archive, "SRR1 SRR2 SRR3", &by_run).runs, None);
    assert_eq!(cells(&sheet_with(archive, "SRX1 SRX2", &Corrections::default()).sheet, "Bases"), "? 30");
    let by_lane = "sample|culture\nA.L1|A\nA.L2|A\nB.L1|B";
    assert_eq!(sheet_with(by_lane, "A.L1 A.L2 B.L1", &Corrections::default()).runs, None);
}

#[test]
fn the_runs_of_counts_are_summed_and_those_of_logarithms_averaged() {
    let samples = ["A", "B", "A"].map(String::from);
    for (cells, scale, merged) in [
        ("1|2|4", Scale::Counts, [5.0, 2.0]),
        ("1.5|2|2.5", Scale::Log, [2.0, 2.0]),
        ("NA|2|2.5", Scale::Log, [2.5, 2.0]),
    ] {
        let runs = setwise_data::Expression { scale, ..matrix(&table("gene|r1|r2|r3", cells)).unwrap() };
        assert_eq!(*runs.merge_runs(&samples, &mut Notes::default()).row(0), merged);
    }
}

#[test]
fn columns_that_share_a_name_are_numbered_unless_they_are_equal() {
    let sheet = sheet_with("sample|term|term|age|age\na|x|y|1|1\nb|x|z|2|2", "a b", &Corrections::default()).sheet;
    assert_eq!(sheet.columns.iter().map(|column| &column.name).collect::<Vec<_>>(), ["term (1)", "term (2)", "age"]);
}

#[test]
fn a_series_keeps_every_value_of_a_key_and_serves_as_a_sheet() {
    let head = "!Sample_title|a|b\n!Sample_geo_accession|GSM1|GSM2\n\
        !Sample_characteristics_ch1|drug: x|drug: y\n!Sample_characteristics_ch1|drug: z|title: none\n\
        !Sample_characteristics_ch2|drug: pool|drug: pool\n!series_matrix_table_begin\nID_REF|GSM1|GSM2";
    let with_values = file(&format!("{head}\nTP53|1.5|2.5"));
    let own = read::expression(&[with_values], &Corrections::default(), &mut Notes::default()).unwrap().sheet;
    for sheet in [own.unwrap(), sheet_with(head, "GSM1 GSM2", &Corrections::default()).sheet] {
        assert_eq!(["drug", "drug (2)", "drug (ch2)"].map(|name| cells(&sheet, name)), ["x y", "z ?", "pool pool"]);
    }
}

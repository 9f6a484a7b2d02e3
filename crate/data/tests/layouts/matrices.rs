//! What a matrix's files say beside its values, and how they are packed.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use super::*;

#[test]
fn numbers_among_the_descriptions_of_genes_are_not_a_sample() {
    let text = table("gene|exons|description|a|b|c|d", "11|a kinase|1|2|3|4");
    assert_eq!(matrix(&text).unwrap().samples, ["a", "b", "c", "d"]);
    let with_calls = table("gene|a|call|b|call|c|call|d|call", "1|P|2|P|3|A|4|P");
    assert_eq!(matrix(&with_calls).unwrap().samples, ["a", "b", "c", "d"]);
}

#[test]
fn alignments_of_one_name_are_told_apart_by_their_folders() {
    let counts = |folder: &str| file(&table(&format!("Geneid|Length|{folder}/star/Aligned.out.bam"), "900|5"));
    let read = read::expression(&["N1", "T1"].map(counts), &Corrections::default(), &mut Notes::default());
    assert_eq!(read.unwrap().expression.samples, ["N1", "T1"]);
}

#[test]
fn a_copied_sample_gets_a_warning() {
    let rows: String = (0..40).map(|gene| format!("\nG{gene}|{gene}|{}|{gene}|0|0", gene % 39)).collect();
    let mut notes = Notes::default();
    read::expression(&[file(&format!("gene|a|b|c|d|e{rows}"))], &Corrections::default(), &mut notes).unwrap();
    assert!(said(&notes).contains("copies of others: c of a."), "{notes:?}");
}

#[test]
fn the_null_of_a_gct_file_is_missing() {
    let text = "#1.3\n1|2|0|1\nid|a|b\ndose|-666|5\nTP53|1.5|2.5";
    let sheet = read::expression(&[file(text)], &Corrections::default(), &mut Notes::default()).unwrap().sheet;
    assert_eq!(sheets::cells(&sheet.unwrap(), "dose"), "? 5");
}

#[test]
fn zeros_may_follow_a_gzip_member_but_nothing_else() {
    let member = |text: &str| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let read = |padding: u8| {
        let bytes = [member("gene,a,b\nTP53,1,2\n"), vec![0; 3], member("MYC,3,4\n"), vec![padding; 70_000]].concat();
        read::expression(&[Source::from_bytes("a.gz", bytes)], &Corrections::default(), &mut Notes::default())
    };
    assert_eq!(read(0).unwrap().expression.stored(), [1.0, 2.0, 3.0, 4.0]);
    assert!(read(1).unwrap_err().cause.contains("damaged"));
}

#[test]
fn the_user_decides_which_columns_are_samples() {
    let source = file(&table("gene|N1|T1|Pool|Total", "8|9|7|5"));
    let choosing = |choices: &[(&str, bool)]| Corrections {
        sample_columns: choices.iter().map(|&(header, is_sample)| (header.to_owned(), is_sample)).collect(),
        ..Corrections::default()
    };
    let read = |corrections: &Corrections| {
        read::expression(std::slice::from_ref(&source), corrections, &mut Notes::default()).map(|file| file.expression)
    };
    assert_eq!(read(&choosing(&[])).unwrap().samples, ["N1", "T1", "Pool"]);
    let corrections = choosing(&[("Total", true), ("Pool", false)]);
    let corrected = read(&corrections).unwrap();
    assert_eq!(corrected.samples, ["N1", "T1", "Total"]);
    assert_eq!(*corrected.row(0), [8.0, 9.0, 5.0]);
    let offered = inspect(&source, Some(Role::Expression), &corrections).sample_columns;
    assert_eq!(offered.iter().map(|column| column.1).collect::<Vec<_>>(), [true, true, false, true]);
    assert!(read(&choosing(&[("gene", true)])).unwrap_err().to_string().contains("holds the identifiers"));
}

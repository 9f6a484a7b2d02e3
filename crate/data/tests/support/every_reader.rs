//! Gives the same bytes to every reader, and checks what each promises. The fuzzer uses this too.

use std::collections::HashSet;

use setwise_data::{Corrections, DecimalMark, Orientation, Role, Source, inspect, read};
use setwise_report::Notes;

fn distinct<T: Eq + std::hash::Hash>(items: impl ExactSizeIterator<Item = T>) -> bool {
    items.len() == items.collect::<HashSet<_>>().len()
}

/// `choice` picks the file's name and corrections.
pub fn check(bytes: &[u8], choice: u8) {
    let name = ["a.txt", "a.gmt", "a.gmx", "a.grp"][usize::from(choice % 4)];
    let corrections = match choice / 4 % 12 {
        0 => Corrections { id_column: Some("2".into()), ..Default::default() },
        1 => Corrections { value_column: Some("1".into()), ..Default::default() },
        2 => Corrections {
            value_column: Some("3".into()),
            orientation: Some(Orientation::SamplesInRows),
            ..Default::default()
        },
        3 => Corrections { orientation: Some(Orientation::SamplesInRows), ..Default::default() },
        4 => Corrections { orientation: Some(Orientation::SamplesInColumns), ..Default::default() },
        5 => Corrections { decimal: Some(DecimalMark::Comma), ..Default::default() },
        _ => Corrections::default(),
    };
    let (file, notes) = (Source::from_bytes(name, bytes), &mut Notes::default());
    let lists = [("genes.tsv", "A\nB\nC\n"), ("barcodes.tsv", "a\nb\n")];
    let [genes, barcodes] = lists.map(|(name, text)| Source::from_bytes(name, text.as_bytes()));
    let twin = Source::from_bytes("b.txt", bytes);
    for sources in [vec![file.clone()], vec![file.clone(), twin], vec![file.clone(), genes, barcodes]] {
        if let Ok(read::ExpressionFile { expression, sheet, other_ids, .. }) =
            read::expression(&sources, &corrections, notes)
        {
            assert!(distinct(expression.samples.iter()) && !expression.genes.is_empty());
            assert!(expression.dense().iter().all(|value| !value.is_infinite()));
            assert!([0, expression.genes.len()].contains(&other_ids.len()));
            assert!(
                sheet
                    .iter()
                    .flat_map(|sheet| &sheet.columns)
                    .all(|column| column.values.len() == expression.samples.len())
            );
        }
    }
    for samples in [vec![], vec!["a".to_owned(), "b".to_owned()]] {
        if let Ok(sheet) = read::sheet(&file, &corrections, &samples, notes) {
            assert!(distinct(sheet.samples.iter()));
            assert!(sheet.columns.iter().all(|column| column.values.len() == sheet.samples.len()));
        }
    }
    if let Ok(sets) = read::sets(&file, &corrections, notes) {
        assert!(distinct(sets.genes.iter()) && distinct(sets.sets.iter().map(|set| &set.name)));
        for set in &sets.sets {
            assert!(distinct(set.members.iter()) && set.members.iter().all(|&gene| (gene as usize) < sets.genes.len()));
            assert!(set.weights.iter().all(|weights| weights.len() == set.members.len()));
        }
    }
    let measured = read::Measured { ids: &["A"], species: setwise_data::Species::HUMAN };
    if let Ok(Some(annotation)) = read::go_annotation(&file, &corrections, &measured, notes) {
        let ontology = read::ontology(&file, &corrections, notes).unwrap_or_default();
        assert!(
            ontology.sets(annotation, setwise_data::Aspect::All, notes).iter().all(|sets| distinct(sets.genes.iter()))
        );
    }
    if let Ok(ranks) = read::ranks(&file, &corrections, notes) {
        let columns: Vec<_> = [ranks.score, ranks.statistic, ranks.effect, ranks.p].into_iter().flatten().collect();
        assert!(!columns.is_empty() && columns.iter().all(|column| column.values.len() == ranks.genes.len()));
    }
    assert!(read::genes(&file, &corrections, notes).iter().all(|genes| distinct(genes.iter())));
    assert!(read::chip(&file, &corrections, notes).iter().all(|chip| !chip.examples().is_empty()));
    assert!(read::lengths(&file, &corrections, notes).iter().flatten().all(|(_, length)| !length.is_infinite()));
    assert!(read::cytobands(&file, &corrections, notes).iter().all(|bands| !bands.is_empty()));
    for role in [None, Some(Role::Expression), Some(Role::Samples), Some(Role::Sets), Some(Role::Ranks)] {
        let preview = inspect(&file, role, &corrections);
        assert!(preview.role.is_some() || preview.error.is_some() || !preview.notes.is_empty());
    }
}

use ndarray::array;
use setwise_report::{Notes, Result};

use super::*;
use crate::{Chip, Expression, annotation::built_in};

fn ids(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

fn renamed(rows: &str, wanted: &str) -> String {
    Renaming::new(&ids(rows), &[], &ids(wanted), None, &built_in()).names.join(" ")
}

fn located(members: &str, genes: &str) -> Result<Vec<Option<u32>>> {
    let (members, genes) = (ids(members), ids(genes));
    let mut located = Located::as_written(&members, &genes);
    located.translate(&built_in(), None);
    located.report(&mut Notes::default()).map(|_| located.indices().collect())
}

#[test]
fn what_the_sets_have_stays_as_written_and_the_rest_is_brought_up_to_date() {
    assert_eq!(renamed("H2AFZ CTGF 7157 novel", "H2AFZ TP53"), "H2AFZ CCN2 TP53 novel");
    assert_eq!(renamed("7157 983 891", "7157 983"), "7157 983 891");
}

#[test]
fn an_alias_is_not_merged_into_the_row_of_its_gene() {
    assert_eq!(renamed("TP53 LFS1", "TP53"), "TP53 LFS1");
    assert_eq!(renamed("ACTB LFS1", "TP53"), "ACTB TP53");
}

#[test]
fn mouse_genes_become_human_only_for_human_sets() {
    assert_eq!(renamed("Trp53 Car9 Actb", "TP53 CA9"), "TP53 CA9 ACTB");
    assert_eq!(renamed("Trp53 Car9 Actb", "Trp53 Car9"), "Trp53 Car9 Actb");
    assert_eq!(located("Trp53 Actb Ins1", "Trp53 Actb Ins2").unwrap(), [Some(0), Some(1), None]);
}

#[test]
fn members_are_found_by_gene_or_in_another_case() {
    assert_eq!(
        located("7157 H2AFZ at1g01010 1-Mar", "H2AZ1 TP53 AT1G01010 MARCHF1").unwrap(),
        [Some(1), Some(0), Some(2), None]
    );
}

#[test]
fn no_match_is_explained_with_both_sides() {
    let error = located("TP53 ACTB", "1007_s_at 1053_at").unwrap_err().to_string();
    assert!(["1007_s_at", "TP53", "probe", "CHIP"].iter().all(|word| error.contains(word)), "{error}");
    assert!(located("1 2 7157 983", "1 2 3 4").unwrap_err().cause.contains("row numbers"));
}

#[test]
fn probes_of_a_gene_merge_and_two_rows_named_as_one_date_do_not() {
    let mut chip = Chip::default();
    [("p1", "TP53"), ("p2", "TP53")].iter().for_each(|(probe, gene)| chip.insert(probe, gene));
    let counts = Expression::new(ids("p1 1-Mar p2 1-Mar"), ids("s"), array![[1.0], [2.0], [3.0], [5.0]]);
    let counts = Expression { scale: crate::Scale::Counts, ..counts };
    let renaming = Renaming::new(&counts.genes, &[], &ids("TP53"), Some(&chip), &built_in());
    let merged = renaming.apply(counts, &mut Notes::default());
    assert_eq!((merged.genes.join(", ").as_str(), merged.stored()), ("TP53, 1-Mar, 1-Mar [2]", &[4.0, 2.0, 5.0][..]));
}

#[test]
fn mouse_data_stay_mouse_for_mouse_sets_however_little_they_share() {
    assert_eq!(renamed("Actb Ins1 Ins2 Gapdh", "Actb Rho Prm1 Myh7"), "Actb Ins1 Ins2 Gapdh");
}

#[test]
fn a_second_identifier_outweighs_an_alias() {
    let renaming = Renaming::new(&ids("LFS1"), &ids("KRAS"), &ids("TP53 KRAS MYC ACTB"), None, &built_in());
    assert_eq!(renaming.names.join(" "), "KRAS");
}

#[test]
fn estimated_counts_of_transcripts_are_summed_and_unknown_ones_are_refused() {
    let mut chip = Chip::default();
    ["ENST91", "ENST92"].iter().for_each(|transcript| chip.insert(transcript, "TP53"));
    let counts = Expression::new(ids("ENST91.1 ENST92.1"), ids("s"), array![[500.5], [499.5]]);
    let counts = Expression { scale: crate::Scale::Linear, ..counts };
    let rename = |chip| Renaming::new(&counts.genes, &[], &ids("TP53"), chip, &built_in());
    let refusal = check_transcripts(&counts.genes, &rename(None).unknown(), false, &mut Notes::default());
    assert!(refusal.unwrap_err().remedy.contains("tx2gene"));
    assert_eq!(rename(Some(&chip)).apply(counts.clone(), &mut Notes::default()).stored(), [1000.0]);
}

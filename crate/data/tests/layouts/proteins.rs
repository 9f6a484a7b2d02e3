//! The protein tables of each program.

use setwise_data::{Corrections, Role, Scale, inspect, read};
use setwise_report::Notes;

use crate::{file, matrix};

/// The samples, and then each row.
fn shown(text: &str) -> String {
    let preview = inspect(&file(text), None, &Corrections::default());
    assert_eq!((preview.role, preview.error), (Some(Role::Expression), None), "{text}");
    let matrix = matrix(text).unwrap();
    let rows = matrix.genes.iter().enumerate().map(|(row, gene)| format!("; {gene} {:?}", matrix.row(row)));
    matrix.samples.join(" ") + &rows.collect::<String>()
}

#[test]
fn every_program_gives_the_same_matrix() {
    for text in [
        "Protein IDs|Gene names|Intensity|Intensity a|Intensity b|iBAQ peptides|LFQ intensity a|LFQ intensity b|Reverse|Potential contaminant\n\
         P04637;K7PPA8|TP53;X|9|1|2|3|500|0||\nP60709||9|1|2|3|600|700||\nP1|ALB|9|1|2|3|5|5||+\nREV__P2||9|1|2|3|5|5||\nP3|MYC|9|1|2|3|0|0||",
        "Protein.IDs|Gene.names|LFQ.intensity.a|LFQ.intensity.b\nP04637|TP53|500|NA\nP60709|NA|600|700",
        "Protein|Protein ID|Gene|a Spectral Count|b Spectral Count|a Intensity|b Intensity|a MaxLFQ Intensity|b MaxLFQ Intensity\n\
         x|P04637|TP53|1|2|3|4|500|0.0\ny|P60709||1|2|3|4|600|700\ncontam_z|P02769|ALB|1|2|3|4|5|6",
        "Protein.Group|Protein.Names|Genes|N.Sequences|/data/a.mzML|D:\\b.d\nP04637|x|TP53|7|500|\nP60709|y||8|600|700\nCont_P1|z|ALB|9|1|2",
        "PG.ProteinGroups;PG.Genes;[1] a.raw.PG.Qvalue;[1] a.raw.PG.Quantity;[2] b.raw.PG.Quantity\nP04637;TP53;0,1;500,0;Filtered\nP60709;;0,1;600,0;700",
        "R.FileName|PG.ProteinGroups|PG.Genes|EG.PrecursorId|PG.Quantity\na|P04637|TP53|x|500\na|P04637|TP53|y|500\na|P60709||z|600\nb|P60709||z|700",
        "Accession|Gene Symbol|# Peptides|Abundance: F1: Sample, a|Abundance: F2: Control, b|Abundance Ratio: (b) / (a)\nP04637|TP53|3|500||1\nP60709||4|600|700|2",
    ] {
        assert_eq!(shown(text), "a b; TP53 [500.0, NaN]; P60709 [600.0, 700.0]", "{text}");
        assert_eq!(matrix(text).unwrap().scale, Scale::Intensity);
    }
}

#[test]
fn olink_keeps_zeros_and_loses_its_controls_and_footer() {
    for text in [
        "Project;v1;;;\nNPX data;;;;\nPanel;A;B;A;A\nAssay;IL6;IL6;Inc Ctrl 1;Plate ID\nUniprot ID;P05231;P05231;-;\nOlinkID;OID1;OID2;OID3;\n;;;;\n\
         a;0;1.5;9;p1\nCONTROL_SAMPLE_AS 1;1;1;9;p1\nb;-2;No Data;9;p1\n;;;;\nLOD;1;1;1;\nMissing Data freq.;0%;50%;0%;\nNormalization;IPC;IPC;IPC;",
        "SampleID;Sample_Type;OlinkID;UniProt;Assay;LOD;NPX\na;SAMPLE;OID1;P05231;IL6;1;0\nb;SAMPLE;OID1;P05231;IL6;1;-2\nc;PLATE_CONTROL;OID1;P05231;IL6;1;3\n\
         a;SAMPLE;OID2;P05231;IL6;1;1.5\na;SAMPLE;OID3;;Extension control 1;1;9",
    ] {
        assert_eq!(shown(text), "a b; IL6 [0.0, -2.0]; OID2 [1.5, NaN]", "{text}");
        assert_eq!(matrix(text).unwrap().scale, Scale::Log);
    }
}

#[test]
fn another_measure_can_be_chosen() {
    let table = file("Protein IDs|iBAQ a|iBAQ b|LFQ intensity a|LFQ intensity b\nP04637|1|2|3|4");
    let read = |measure: &str| {
        let corrections = Corrections { value_column: Some(measure.into()), ..Corrections::default() };
        read::expression(std::slice::from_ref(&table), &corrections, &mut Notes::default())
    };
    assert_eq!(read("ibaq").unwrap().expression.stored(), [1.0, 2.0]);
    assert!(read("MS/MS count").unwrap_err().remedy.contains("LFQ intensity and iBAQ"));
}

#[test]
fn peptides_and_damaged_rows_are_refused() {
    for (text, words) in [
        ("Sequence|Leading razor protein|Gene names|Intensity a|Intensity b\nAAK|P04637|TP53|1|2", "proteinGroups.txt"),
        ("Peptide Sequence|Protein ID|Gene|a Intensity|b Intensity\nAAK|P04637|TP53|1|2", "combined_protein.tsv"),
        ("Run|Protein.Group|Genes|Precursor.Id|PG.MaxLFQ\na|P04637|TP53|AAK2|1", "pg_matrix.tsv"),
        ("Protein ID|Gene|Combined Spectral Count|a Spectral Count\nP04637|TP53|1|1", "Spectral counts are not used"),
        ("Protein IDs|LFQ intensity a|LFQ intensity b\nP04637|1|2\nP60709|1|2\nP3|1", "line 4"),
        ("Protein IDs|LFQ intensity a|LFQ intensity b\nP04637|1|2\nP60709|1|high", "line 3, column 3"),
        ("SampleID|OlinkID|Assay|NPX\na|OID1|IL6|1\na|OID1|IL6|2", "second, different value"),
    ] {
        let message = matrix(text).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

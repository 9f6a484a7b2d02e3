//! R's objects (see `tools/derive/r-fixtures.R`), and the choice among a file's matrices.

use std::io::Read;

use setwise_data::{Corrections, Decoded, DecodedValues, Selection, Source, read};
use setwise_report::{Notes, Result};

const COUNTS: [f64; 12] = [1.0, 0.0, 7.0, 0.0, 0.0, 5.0, 8.0, 11.0, 3.0, 6.0, 0.0, 12.0];
const WITH_SHEETS: [&str; 7] =
    ["DGEList", "ExpressionSet", "SummarizedExperiment", "DESeqDataSet", "SingleCellExperiment", "Seurat4", "Seurat5"];

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn read_with(bytes: Vec<u8>, corrections: &Corrections) -> Result<(read::ExpressionFile, String)> {
    let source = Source::from_bytes("file", bytes);
    let decoded = setwise_binary::decode(&source, &corrections.into())?;
    let mut notes = Notes::default();
    let file = read::expression(&[source.with_decoded(decoded)], corrections, &mut notes)?;
    Ok((file, notes.iter().map(ToString::to_string).collect()))
}

fn read(name: &str) -> (read::ExpressionFile, String) {
    assert!(Source::from_bytes(name, fixture(name)).needs_decoding().unwrap(), "{name}");
    read_with(fixture(name), &Corrections::default()).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn read_layer(name: &str, layer: &str) -> Result<Vec<f64>> {
    let corrections = Corrections { layer: Some(layer.into()), ..Corrections::default() };
    read_with(fixture(name), &corrections).map(|(file, _)| values(&file))
}

fn refusal(bytes: Vec<u8>) -> String {
    read_with(bytes, &Corrections::default()).unwrap_err().cause.clone()
}

fn values(file: &read::ExpressionFile) -> Vec<f64> {
    file.expression.dense().iter().copied().collect()
}

fn column(file: &read::ExpressionFile, name: &str) -> String {
    let column = file.sheet.as_ref().unwrap().columns.iter().find(|column| column.name == name).unwrap();
    column.values.iter().map(|value| value.as_deref().unwrap_or("NA")).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_class_gives_its_counts_and_its_sheet() {
    for class in ["matrix", "dgCMatrix", "data.frame", "tibble"].into_iter().chain(WITH_SHEETS) {
        let (file, _) = read(&format!("r/{class}.rds"));
        assert_eq!(values(&file), COUNTS, "{class}");
        assert_eq!(file.expression.genes, ["TP53", "ACTB", "KRAS"], "{class}");
        assert_eq!(file.expression.samples, ["a", "b", "c", "d"], "{class}");
        assert_eq!(file.has_cells, class.starts_with("Seurat"));
        if WITH_SHEETS.contains(&class) {
            assert_eq!([column(&file, "group"), column(&file, "age")], ["x x y y", "1.5 NA 3 4"], "{class}");
        }
    }
}

#[test]
fn cells_come_with_their_umap_and_their_identities() {
    for class in ["SingleCellExperiment", "Seurat4", "Seurat5"] {
        let embedding = read(&format!("r/{class}.rds")).0.embedding.unwrap();
        assert_eq!(embedding.name, "UMAP");
        assert_eq!([embedding.x, embedding.y], [[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]]);
    }
    assert_eq!(column(&read("r/Seurat5.rds").0, "ident"), "T B T B");
}

#[test]
fn another_matrix_can_be_asked_for() {
    for name in ["r/Seurat4.rds", "r/Seurat5.rds"] {
        assert!((read_layer(name, "SCT/data").unwrap()[2] - 8_f64.ln()).abs() < 1e-12);
        assert_eq!(read_layer(name, "RNA/counts").unwrap(), COUNTS);
    }
    assert_eq!(read_layer("layers.h5ad", "counts").unwrap(), [7.0, 9.0]);
    assert_eq!(read_layer("layers.h5ad", "x").unwrap(), [-1.0, 1.0]);
    assert!(read_layer("layers.h5ad", "spliced").unwrap_err().remedy.contains(r#""X", "raw" and "counts""#));
}

#[test]
fn raw_is_read_when_x_is_scaled_and_the_counts_have_few_genes() {
    let (file, notes) = read("layers.h5ad");
    assert_eq!(values(&file), [1.5, 0.0, 0.0, 0.0, 3.0, 4.0]);
    assert!(notes.contains(r#""raw" was read"#), "{notes}");
    assert_eq!(file.embedding.unwrap().y, [2.0, 4.0]);
}

#[test]
fn cell_ranger_gives_its_genes_whether_or_not_they_can_stay_in_the_file() {
    let expected: Vec<f64> =
        [0, 2, 3].iter().flat_map(|gene| (0..300).map(move |cell| f64::from((cell + gene) % 4))).collect();
    for filter in ["gzip", "plain", "lzf"] {
        let name = format!("10x-{filter}.h5");
        let (file, notes) = read(&name);
        assert_eq!(values(&file), expected, "{filter}");
        assert_eq!([file.expression.genes, file.other_ids], [["TP53", "ACTB", "KRAS"], ["7157", "60", "3845"]]);
        assert!(file.has_cells && notes.contains("Antibody Capture"));
        let decoded = setwise_binary::decode(&Source::from_bytes("file", fixture(&name)), &Selection::default());
        let is_stored =
            matches!(decoded, Ok(Decoded::Matrix(matrix)) if matches!(matrix.values, DecodedValues::Stored(_)));
        assert_eq!(is_stored, filter != "lzf");
    }
}

#[test]
fn a_workspace_gives_its_largest_object_and_the_data_frame_that_describes_it() {
    let (file, notes) = read("r/workspace.RData");
    assert_eq!(values(&file)[..12], COUNTS);
    assert!(notes.contains(r#""large" was read"#) && notes.contains(r#"data frame "samples""#), "{notes}");
    let columns = ["number", "label", "rank", "place"].map(|name| column(&file, name));
    assert_eq!(columns, ["1 2 3 4", "1 2 3 4", "4 3 2 1", "Bern Bern Bern Zürich"]);

    let corrections = Corrections { object: Some("table".into()), ..Corrections::default() };
    let (file, _) = read_with(fixture("r/workspace.RData"), &corrections).unwrap();
    assert_eq!(values(&file), [&COUNTS[..4], &COUNTS[8..]].concat());
    assert_eq!(column(&file, "number"), "1 2 3 4");
}

#[test]
fn cells_that_share_a_barcode_are_numbered() {
    let source = Source::from_bytes("file", fixture("r/Seurat4.rds"));
    let mut decoded = setwise_binary::decode(&source, &Selection::default()).unwrap();
    let Decoded::Matrix(matrix) = &mut decoded else { panic!("not a matrix") };
    matrix.sheet.samples[..3].fill("AAAC".into());
    let mut notes = Notes::default();
    let file = read::expression(&[source.with_decoded(decoded)], &Corrections::default(), &mut notes).unwrap();
    assert_eq!(file.expression.samples[..3], ["AAAC", "AAAC (2)", "AAAC (3)"]);
    assert!(notes.iter().any(|note| note.text.starts_with("Numbered 2 cells")));
}

#[test]
fn other_classes_are_refused_by_name() {
    assert!(refusal(fixture("r/lm.rds")).contains("class lm"));
    assert!(refusal(fixture("r/on-disk.rds")).contains("class HDF5Matrix"));
}

#[test]
fn false_lengths_and_deep_nesting_are_refused() {
    let file = |words: &[i32]| {
        b"X\n".iter().copied().chain([2, 0, 0].iter().chain(words).flat_map(|word| word.to_be_bytes())).collect()
    };
    let list = 19;
    let numbers = 14;
    assert!(refusal(file(&[numbers, 200_000_000, 0, 0])).contains("ends too soon"));
    assert!(refusal(file(&[numbers, -1, 1 << 20, 0])).contains("too large"));
    assert!(refusal(file(&[list, 20_000_000])).contains("ends too soon"));
    assert!(refusal(file(&[list, 1].repeat(100_000))).contains("nested"));
}

#[test]
fn a_changed_byte_never_causes_a_panic() {
    let mut refused = 0;
    for name in ["Seurat5.rds", "SingleCellExperiment.rds", "workspace.RData"] {
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(&fixture(&format!("r/{name}"))[..]).read_to_end(&mut bytes).unwrap();
        for index in (0..bytes.len()).step_by((bytes.len() / 700) | 1) {
            let mut changed = bytes.clone();
            changed[index] ^= 1 << (index % 8);
            refused += usize::from(read_with(changed, &Corrections::default()).is_err());
        }
    }
    assert!(refused > 100);
}

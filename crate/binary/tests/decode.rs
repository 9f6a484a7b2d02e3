//! Files written by other programs (see `tools/derive/binary-fixtures.py`), through the ordinary readers.

use std::io::{Cursor, Write};

use setwise_data::{Corrections, Selection, Source, Values, read};
use setwise_report::{Notes, Result};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn decoded(bytes: Vec<u8>) -> Result<Source> {
    let source = Source::from_bytes("file", bytes);
    assert!(source.needs_decoding()?);
    let decoded = setwise_binary::decode(&source, &Selection::default())?;
    Ok(source.with_decoded(decoded))
}

fn read(bytes: Vec<u8>) -> Result<read::ExpressionFile> {
    read::expression(&[decoded(bytes)?], &Corrections::default(), &mut Notes::default())
}

#[test]
fn a_table_is_found_on_its_worksheet_under_its_title() {
    for name in ["table.xlsx", "table.xlsb", "table.xls", "table.ods"] {
        let expression = read(fixture(name)).unwrap().expression;
        assert_eq!(format!("{:?}", expression.stored()), "[1.5, NaN, 1e-7, 2.0]", "{name}");
        assert_eq!([expression.genes, expression.samples], [["TP53", "2021-09-02"], ["a", "b"]], "{name}");
    }
}

#[test]
fn anndata_gives_its_matrix_and_its_sample_sheet_however_it_is_stored() {
    for name in ["dense", "csr", "csc"] {
        let file = read(fixture(&format!("{name}.h5ad"))).unwrap();
        assert_eq!(file.expression.dense().iter().copied().collect::<Vec<_>>(), [1.5, 0.0, 0.0, 0.0, 3.0, 4.0]);
        assert_eq!(matches!(file.expression.values, Values::Dense(_)), name == "dense");
        assert_eq!([file.expression.genes, file.other_ids], [["TP53", "ACTB", "KRAS"], ["7157", "60", "3845"]]);
        let columns = file.sheet.unwrap().columns;
        let cells: Vec<_> = columns.iter().flat_map(|column| &column.values).map(Option::as_deref).collect();
        assert_eq!(cells, [Some("T"), None, Some("0.1"), Some("2"), Some("True"), Some("False")]);
    }
}

#[test]
fn files_cut_short_are_refused() {
    for bytes in ["table.xlsx", "table.xlsb", "table.xls", "table.ods", "csr.h5ad"].map(fixture) {
        assert!((8..bytes.len() / 2).step_by(97).all(|length| read(bytes[..length].to_vec()).is_err()));
    }
}

/// A fixture's workbook with these parts replaced or added.
fn workbook_with(name: &str, parts: &[(&str, String)]) -> Vec<u8> {
    let mut original = zip::ZipArchive::new(Cursor::new(fixture(name))).unwrap();
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in parts {
        archive.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    let replaced: Vec<_> = parts.iter().filter_map(|(path, _)| original.index_for_name(path)).collect();
    for part in (0..original.len()).filter(|part| !replaced.contains(part)) {
        archive.raw_copy_file(original.by_index(part).unwrap()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn workbooks_that_expand_beyond_the_limits_are_refused() {
    assert!(read(fixture("far-corner.xlsx")).unwrap_err().cause.contains("too large"));
    let blank = workbook_with("table.xlsx", &[("xl/sharedStrings.xml", " ".repeat(40_000_000))]);
    assert!(read(blank).unwrap_err().cause.contains("expands"));
}

#[test]
fn one_long_text_in_many_cells_is_refused() {
    let text = format!("<sst><si><t>{}</t></si></sst>", "x".repeat(30_000));
    let rows = r#"<row><c t="s"><v>0</v></c></row>"#.repeat(200_000);
    let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
    let bytes = workbook_with("table.xlsx", &[("xl/sharedStrings.xml", text), ("xl/worksheets/sheet2.xml", sheet)]);
    assert!(read(bytes).unwrap_err().cause.contains("expands"));
}

#[test]
fn repeated_cells_count_towards_the_limit_unless_they_are_empty() {
    let mut archive = zip::ZipArchive::new(Cursor::new(fixture("table.ods"))).unwrap();
    let content = std::io::read_to_string(archive.by_name("content.xml").unwrap()).unwrap();
    let filled_with = |value: &str| {
        let cell = format!(r#"<table:table-cell table:number-columns-repeated="1000" {value}/>"#);
        let rows = format!(r#"<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>"#);
        let content = content.replace("</table:table>", &format!("{rows}</table:table>"));
        read(workbook_with("table.ods", &[("content.xml", content)]))
    };
    assert!(filled_with(r#"office:value-type="float" office:value="1""#).unwrap_err().cause.contains("too large"));
    assert_eq!(filled_with("").unwrap().expression.samples, ["a", "b"]);
}

#[test]
fn antibodies_are_left_out_and_half_precision_is_read() {
    for name in ["antibodies-dense.h5ad", "antibodies-csr.h5ad"] {
        let expression = read(fixture(name)).unwrap().expression;
        assert_eq!(expression.genes, ["TP53", "KRAS"]);
        assert_eq!(expression.dense().iter().copied().collect::<Vec<_>>(), [1.5, 0.0, 3.0, 4.0]);
    }
}

#[test]
fn a_file_is_read_through_gzip_or_as_the_only_one_in_a_zip_archive() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&fixture("csr.h5ad")).unwrap();
    assert_eq!(read(gzip.finish().unwrap()), read(fixture("csr.h5ad")));
    let zipped = |names: &[&str], content: &[u8]| {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for name in names {
            archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(content).unwrap();
        }
        read(archive.finish().unwrap().into_inner())
    };
    let table = b"gene,a,b\nTP53,1,2\n";
    assert_eq!(zipped(&["a.csv", "__MACOSX/._a.csv"], table).unwrap().expression.stored(), [1.0, 2.0]);
    assert_eq!(zipped(&["a.xlsx"], &fixture("table.xlsx")).unwrap().expression.samples, ["a", "b"]);
    assert!(zipped(&["a.csv", "b.csv"], table).unwrap_err().cause.contains("a.csv and b.csv"));
}

#[test]
fn merged_cells_show_their_value_in_every_row_and_a_title_stays_one() {
    for name in ["formatted.xlsx", "formatted.ods", "formatted.xls"] {
        let sheet = read::sheet(&decoded(fixture(name)).unwrap(), &Corrections::default(), &[], &mut Notes::default());
        let groups: Vec<String> = sheet.unwrap().columns[0].values.iter().flatten().cloned().collect();
        assert_eq!(groups, ["up", "up", "down", "down"], "{name}");
    }
}

#[test]
fn a_gene_list_with_hidden_rows_asks_whether_they_count() {
    for name in ["formatted.xlsx", "formatted.ods"] {
        let genes = |worksheet: Option<&str>| {
            let corrections = Corrections { worksheet: worksheet.map(String::from), ..Corrections::default() };
            read::genes(&decoded(fixture(name)).unwrap(), &corrections, &mut Notes::default())
        };
        assert!(genes(None).unwrap_err().cause.contains("1 hidden row"), "{name}");
        assert_eq!(genes(Some("R&D")).unwrap(), ["TP53", "ACTB", "KRAS", "MYC"]);
        assert_eq!(genes(Some("R&D (visible rows)")).unwrap(), ["TP53", "ACTB", "MYC"]);
    }
}

//! Project files: saved, reopened, damaged.
#![cfg(feature = "project")]

use std::io::{Cursor, Write};

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use setwise_data::Source;
use setwise_export::project::{self, Project, Reader};
use setwise_report::{Action, FigureEntry, Finding, Report, Result, Scope, Table};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

/// Saved by the first release. It must never be replaced.
const FORMAT_1: &[u8] = include_bytes!("format-1.setwise");

const FILES: [(&str, &str); 2] = [("counts.tsv", "gene\ta\tb\nTP53\t1\t2\n"), ("../sets.gmt", "S\tna\tTP53\n")];

fn example() -> Project {
    let sets = Table::new("sets", "Gene sets").optional_text("set", [Some("NA"), None, Some("=1+1\t\"肝\""), Some("")]);
    let actions = vec![
        Action::LeaveOut("a".into()),
        Action::Relabel { column: "sex".into(), sample: "a".into(), value: "F".into() },
        Action::AddCovariate("batch".into()),
        Action::CenterSamples,
    ];
    let mut report = Report {
        title: "GSVA".into(),
        summary: "One set is higher.".into(),
        findings: vec![Finding { text: "Sample a looks odd.".into(), figure: Some("walk".into()), actions }],
        tables: vec![sets.numbers("p", [0.1 + 0.2, f64::NAN, f64::NEG_INFINITY, 5e-324]), Table::new("none", "")],
        figures: vec![FigureEntry { name: "walk".into(), label: "Walk".into(), scope: Scope::Set }],
        methods: "Scores were computed.".into(),
        citations: vec!["Hänzelmann 2013".into()],
        recipe: r#"{"format": 1, "analysis": {"method": "gsva"}}"#.into(),
        ..Report::default()
    };
    report.notes.info("All genes matched.");
    report.notes.warn("There are two samples.");
    Project { runs: vec![("First try".into(), report)], workspace: r#"{"question": "score"}"#.into() }
}

fn saved() -> Vec<u8> {
    let mut bytes = Vec::new();
    project::write(&mut bytes, &example(), &FILES.map(|(name, text)| Source::from_bytes(name, text.as_bytes())))
        .unwrap();
    bytes
}

/// The project and its files, as text in which NaN equals itself.
fn opened(bytes: &[u8]) -> Result<String> {
    let (mut reader, project) = Reader::open(Cursor::new(bytes))?;
    let mut files = Vec::new();
    for (index, name) in reader.input_names().into_iter().enumerate() {
        let mut content = Vec::new();
        reader.extract(index, &mut content)?;
        files.push((name, String::from_utf8_lossy(&content).into_owned()));
    }
    Ok(format!("{project:?} {files:?}"))
}

fn expected() -> String {
    format!("{:?} {FILES:?}", example())
}

/// The saved example, with one text replaced by another throughout.
fn edited(from: &str, to: &str) -> Vec<u8> {
    let (mut old, mut new) = (ZipArchive::new(Cursor::new(saved())).unwrap(), ZipWriter::new(Cursor::new(Vec::new())));
    for index in 0..old.len() {
        new.start_file(old.name_for_index(index).unwrap().unwrap().into_owned(), SimpleFileOptions::default()).unwrap();
        let text = std::io::read_to_string(old.by_index(index).unwrap()).unwrap();
        new.write_all(text.replace(from, to).as_bytes()).unwrap();
    }
    new.finish().unwrap().into_inner()
}

#[test]
fn reopens_whole() {
    assert_eq!(opened(&saved()).unwrap(), expected());
}

#[test]
fn a_file_of_format_1_still_opens() {
    assert_eq!(opened(FORMAT_1).unwrap(), expected());
}

#[test]
fn unpacks_inside_its_folder_with_the_recipe_beside_the_inputs() {
    let zip = ZipArchive::new(Cursor::new(saved())).unwrap();
    let paths: Vec<String> = zip.file_names().map(|path| path.unwrap().into_owned()).collect();
    assert!(paths.iter().all(|path| !path.contains("..")), "{paths:?}");
    assert!(paths.contains(&"counts.tsv".into()) && paths.contains(&"run-1.recipe.json".into()));
}

#[test]
fn each_refusal_names_its_cause() {
    let refusals = [
        (b"gene\ta\n".to_vec(), "not a Setwise project"),
        (saved()[..300].to_vec(), "its end is missing"),
        (edited("\"format\": 1,\n", "\"format\": 2,\n"), "has format 2"),
        (edited("\"bytes\": 18", "\"bytes\": 99000000000"), "larger than"),
        (edited("TP53\t1", "TP53\t7"), "counts.tsv: it is not the file that was saved"),
        (edited(",5e-324", ""), "a column is incomplete"),
    ];
    for (bytes, cause) in refusals {
        let error = opened(&bytes).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damage_is_refused_or_harmless(changes in vec((0..FORMAT_1.len(), any::<u8>()), 1..4)) {
        let mut bytes = FORMAT_1.to_vec();
        changes.into_iter().for_each(|(offset, byte)| bytes[offset] = byte);
        if let Ok(found) = opened(&bytes) {
            prop_assert_eq!(found, expected());
        }
    }
}

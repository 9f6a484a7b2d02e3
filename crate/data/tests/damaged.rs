//! Damaged and oversized files are read or refused, and never cause a panic.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use setwise_data::{Corrections, Source, read};
use setwise_report::Notes;

#[path = "support/every_reader.rs"]
mod every_reader;

/// A small file of each kind, separated by lines of `====`.
const SEEDS: &str = include_str!("support/seeds.txt");

fn damage(seed: &str, edits: &[(Index, u8, u8)]) -> Vec<u8> {
    const TELLING: &[u8] = b"\t\n\r,;\" #!0-.e\xff\0";
    let mut bytes = seed.as_bytes().to_vec();
    for &(location, kind, byte) in edits {
        let location = location.index(bytes.len() + 1);
        let end = bytes.len().min(location + usize::from(byte % 16));
        match kind {
            0 => bytes.insert(location, byte),
            1..4 => bytes.insert(location, TELLING[usize::from(byte) % TELLING.len()]),
            4..7 => drop(bytes.drain(location..end)),
            _ => bytes.truncate(location),
        }
    }
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 3000, ..Default::default() })]

    #[test]
    fn whatever_is_read_from_damaged_bytes_is_well_formed(
        seed in prop::sample::select(SEEDS.split("====\n").collect::<Vec<_>>()),
        edits in prop::collection::vec((any::<Index>(), 0..8u8, any::<u8>()), 0..5),
        choice in any::<u8>(),
    ) {
        every_reader::check(&damage(seed, &edits), choice);
    }
}

fn refusal(bytes: Vec<u8>) -> String {
    let source = Source::from_bytes("m.tsv.gz", bytes);
    read::expression(&[source], &Corrections::default(), &mut Notes::default()).unwrap_err().to_string()
}

fn gzip(text: &[u8]) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    gzip.write_all(text).unwrap();
    gzip.finish().unwrap()
}

#[test]
fn a_gzip_file_cut_anywhere_is_refused() {
    let whole = gzip(SEEDS.split("====\n").next().unwrap().as_bytes());
    assert!((2..whole.len()).all(|length| refusal(whole[..length].to_vec()).contains("incomplete")));
}

#[test]
fn gigabytes_from_a_small_gzip_file_are_refused() {
    for filler in [&b"\n"[..], b"A\t0\t0\n", b"0"] {
        let bomb = [gzip(b"gene\ta\tb\nA\t1\t2\n"), gzip(&filler.repeat(1 << 20)).repeat(4000)].concat();
        assert!(["expands", "too large"].iter().any(|cause| refusal(bomb.clone()).contains(cause)));
    }
}

#[test]
fn a_table_of_too_many_cells_is_refused_before_they_are_held() {
    let source = Source::from_bytes("a.rnk", format!("G{}\n", "\t1".repeat(999)).repeat(51_000).into_bytes());
    let error = read::ranks(&source, &Corrections::default(), &mut Notes::default()).unwrap_err();
    assert!(error.cause.contains("50 million cells"), "{error}");
}

#[test]
fn a_garbled_score_is_refused_at_its_line_and_never_taken_for_a_header() {
    for text in ["TP53\thigh\nG2\t1\nG3\t2\n", "G1\t６．５\nG2\t1\nG3\t2\n", "G1\t(1.5)\nG2\t(2.5)\nG3\t(3.5)\n"] {
        let source = Source::from_bytes("a.rnk", text.as_bytes());
        let location = read::ranks(&source, &Corrections::default(), &mut Notes::default()).unwrap_err().location;
        assert_eq!((location.line, location.column), (Some(1), Some(2)), "{text}");
    }
}

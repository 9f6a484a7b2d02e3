//! Random data, written in each format as programs write it, read back the same.

use std::{fmt::Write as _, io::Write as _};

use flate2::{Compression, write::GzEncoder};
use ndarray::Array2;
use proptest::{prelude::*, test_runner::RngSeed};
use setwise_data::{Corrections, DecimalMark, Expression, GeneSets, Orientation, Source, read};
use setwise_report::Notes;

/// How text is saved.
#[derive(Clone, Debug)]
struct Dialect {
    separator: &'static str,
    line_end: &'static str,
    quoted: bool,
    encoding: u8,
}

const PLAIN: Dialect = Dialect { separator: "\t", line_end: "\n", quoted: false, encoding: 0 };

impl Dialect {
    fn file(&self, name: &str, rows: &[Vec<String>]) -> Source {
        let cell = |cell: &String| if self.quoted { format!("\"{cell}\"") } else { cell.clone() };
        let line = |row: &Vec<String>| row.iter().map(cell).collect::<Vec<_>>().join(self.separator) + self.line_end;
        let text: String = rows.iter().map(line).collect();
        let bytes = match self.encoding {
            0 => text.into_bytes(),
            1 => format!("\u{feff}{text}").into_bytes(),
            2 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => {
                let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
                gzip.write_all(text.as_bytes()).unwrap();
                gzip.finish().unwrap()
            }
        };
        Source::from_bytes(name, bytes)
    }
}

fn dialects() -> impl Strategy<Value = Dialect> {
    let (separators, line_ends) =
        (prop::sample::select(&["\t", ",", ";"]), prop::sample::select(&["\n", "\r\n", "\r"]));
    (separators, line_ends, any::<bool>(), 0..4u8).prop_map(|(separator, line_end, quoted, encoding)| Dialect {
        separator,
        line_end,
        quoted,
        encoding,
    })
}

fn names(start: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{start}{number}")).collect()
}

fn matrices() -> impl Strategy<Value = Expression> {
    let value = prop_oneof![Just(0.0), (0..90_000).prop_map(f64::from), -20.0..20.0, prop::num::f64::NORMAL];
    (prop::collection::vec(value, 120), 4..15usize, 2..8usize).prop_map(|(values, genes, samples)| {
        let values = Array2::from_shape_fn((genes, samples), |(gene, sample)| values[gene * samples + sample]);
        Expression::new(names("G", genes), names("s-", samples), values)
    })
}

fn row<T: ToString>(start: &[&str], rest: impl IntoIterator<Item = T>) -> Vec<String> {
    start.iter().map(ToString::to_string).chain(rest.into_iter().map(|cell| cell.to_string())).collect()
}

fn words(line: &str) -> Vec<String> {
    row(&[], line.split(' '))
}

fn numbers(matrix: &Expression, gene: usize) -> Vec<String> {
    matrix.row(gene).iter().map(|value| format!("{value:?}")).collect()
}

/// A header that starts with `corner`, and a row for each gene with `annotation` after its name.
fn table(matrix: &Expression, corner: &[&str], annotation: &[&str]) -> Vec<Vec<String>> {
    let genes = matrix.genes.iter().enumerate();
    let body = genes.map(|(index, gene)| row(&[&[gene.as_str()], annotation].concat(), numbers(matrix, index)));
    [row(corner, &matrix.samples)].into_iter().chain(body).collect()
}

/// The matrix in each layout of one file.
fn layouts(matrix: &Expression) -> Vec<Vec<Vec<String>>> {
    let (genes, samples) = (matrix.genes.len(), matrix.samples.len());
    let every = |start: &[&str], cell: &str| row(start, vec![cell; samples]);
    let with_row = |mut table: Vec<Vec<String>>, row| {
        table.insert(1, row);
        table
    };
    let called =
        |cells: Vec<String>, call: &str| cells.into_iter().flat_map(|cell| [cell, call.into()]).collect::<Vec<_>>();
    let res = (0..genes).map(|gene| row(&["a gene", &matrix.genes[gene]], called(numbers(matrix, gene), "P")));
    vec![
        table(matrix, &["gene"], &[]),
        table(matrix, &[""], &[]),
        table(matrix, &[], &[]),
        [vec![words("#1.2"), row(&[], [genes, samples])], table(matrix, &["NAME", "Description"], &["na"])].concat(),
        [
            vec![words("#1.3"), row(&[], [genes, samples, 1, 1])],
            with_row(table(matrix, &["id", "size"], &["7"]), every(&["age", "na"], "50")),
        ]
        .concat(),
        with_row(table(matrix, &["UID", "NAME", "GWEIGHT"], &["a gene", "1"]), every(&["EWEIGHT", "", ""], "1")),
        [
            vec![words("#featureCounts")],
            table(matrix, &["Geneid", "Chr", "Start", "End", "Strand", "Length"], &["1", "5", "9", "+", "5"]),
        ]
        .concat(),
        [
            vec![every(&["!Sample_title"], "alike"), words("!series_matrix_table_begin")],
            table(matrix, &["ID_REF"], &[]),
            vec![words("!series_matrix_table_end")],
        ]
        .concat(),
        [
            row(&["Description", "Accession"], called(matrix.samples.clone(), "")),
            every(&[""], "scale"),
            row(&[], [genes]),
        ]
        .into_iter()
        .chain(res)
        .collect(),
    ]
}

fn read_matrix(sources: &[Source], corrections: &Corrections) -> Expression {
    read::expression(sources, corrections, &mut Notes::default()).unwrap().expression
}

fn members(sets: &GeneSets) -> Vec<(String, Vec<String>)> {
    let genes = |members: &[u32]| members.iter().map(|&member| sets.genes[member as usize].clone()).collect();
    sets.sets.iter().map(|set| (set.name.clone(), genes(&set.members))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 100, ..Default::default() })]

    #[test]
    fn a_matrix_in_every_layout(matrix in matrices(), dialect in dialects()) {
        for rows in layouts(&matrix) {
            prop_assert_eq!(&read_matrix(&[dialect.file("m", &rows)], &Corrections::default()), &matrix);
        }
    }

    #[test]
    fn a_matrix_with_samples_in_rows_and_decimal_commas(matrix in matrices()) {
        let turned = Expression::new(matrix.samples.clone(), matrix.genes.clone(), matrix.dense().t().to_owned());
        let mut rows = table(&turned, &["sample"], &[]);
        rows.iter_mut().flatten().for_each(|cell| *cell = cell.replace('.', ","));
        let corrections = Corrections { orientation: Some(Orientation::SamplesInRows), decimal: Some(DecimalMark::Comma), ..Default::default() };
        prop_assert_eq!(read_matrix(&[Dialect { separator: ";", ..PLAIN }.file("m", &rows)], &corrections), matrix);
    }

    #[test]
    fn a_file_for_each_sample_with_its_genes_in_any_order(matrix in matrices(), dialect in dialects()) {
        let file = |(sample, name): (usize, &String)| {
            let mut rows: Vec<_> = matrix.genes.iter().enumerate().map(|(at, gene)| row(&[gene], [&numbers(&matrix, at)[sample]])).collect();
            rows.rotate_left(sample % matrix.genes.len());
            rows.push(words("__no_feature 9"));
            dialect.file(&format!("runs/{name}.counts.txt"), &rows)
        };
        let files: Vec<Source> = matrix.samples.iter().enumerate().map(file).collect();
        prop_assert_eq!(read_matrix(&files, &Corrections::default()), matrix);
    }

    #[test]
    fn matrix_market(matrix in matrices(), dialect in dialects()) {
        let dense = matrix.dense();
        let entries = dense.indexed_iter().map(|((gene, sample), value)| words(&format!("{} {} {value:?}", gene + 1, sample + 1)));
        let mut rows = vec![words("%%MatrixMarket matrix coordinate real general"), row(&[], [dense.nrows(), dense.ncols(), dense.len()])];
        rows.extend(entries.collect::<Vec<_>>().into_iter().rev());
        let list = |name: &str, names: &[String]| PLAIN.file(name, &names.iter().map(|name| words(name)).collect::<Vec<_>>());
        let values = Dialect { separator: " ", quoted: false, ..dialect }.file("matrix.mtx", &rows);
        let found = read_matrix(&[list("barcodes.tsv", &matrix.samples), values, list("genes.tsv", &matrix.genes)], &Corrections::default());
        prop_assert_eq!((found.dense(), &found.genes, &found.samples), (dense, &matrix.genes, &matrix.samples));
        prop_assert!(!found.stored().contains(&0.0));
    }

    #[test]
    fn a_sheet_either_way_round_and_cls(groups in prop::collection::vec("[a-c]é", 3..9), dialect in dialects()) {
        let samples = names("s-", groups.len());
        let mut down = vec![words("group sample")];
        down.extend(samples.iter().zip(&groups).rev().map(|(sample, group)| row(&[group], [sample])));
        let across = [row(&["sample"], &samples), row(&["group"], &groups)];
        let cls = [row(&[], [groups.len(), 3, 1]), words("# cé bé aé"), groups.clone()];
        for file in [dialect.file("s", &down), dialect.file("s", &across), PLAIN.file("s", &cls)] {
            let sheet = read::sheet(&file, &Corrections::default(), &samples, &mut Notes::default()).unwrap();
            prop_assert_eq!(&sheet.samples, &samples);
            prop_assert!(sheet.columns[0].values.iter().flatten().eq(&groups));
        }
    }

    #[test]
    fn sets_in_every_layout(sets in prop::collection::vec(prop::sample::subsequence(names("G", 40), 4..20), 2..6), dialect in dialects()) {
        let expected: Vec<(String, Vec<String>)> = names("SET_", sets.len()).into_iter().zip(sets.clone()).collect();
        let gmt: Vec<_> = expected.iter().map(|(name, genes)| row(&[name, "na"], genes)).collect();
        let gmx: Vec<_> = (0..22).map(|at| row(&[], gmt.iter().map(|set| set.get(at).cloned().unwrap_or_default()))).collect();
        let mut pairs = vec![words("term gene")];
        pairs.extend(expected.iter().flat_map(|(name, genes)| genes.iter().map(|gene| row(&[name], [gene]))));
        let json: serde_json::Value = expected.iter().map(|(name, genes)| (name, serde_json::json!({ "geneSymbols": genes }))).collect();
        let json = Source::from_bytes("a.json", json.to_string().into_bytes());
        let grp = dialect.file("SET_0.grp", &sets[0].iter().map(|gene| words(gene)).collect::<Vec<_>>());
        let read = |file: &Source| members(&read::sets(file, &Corrections::default(), &mut Notes::default()).unwrap());
        for file in [dialect.file("a.gmt", &gmt), dialect.file("a.gmx", &gmx), dialect.file("a.txt", &pairs), json] {
            prop_assert_eq!(&read(&file), &expected);
        }
        prop_assert_eq!(read(&grp), &expected[..1]);
    }

    #[test]
    fn rankings_lists_and_maps(matrix in matrices(), dialect in dialects()) {
        let (none, notes) = (Corrections::default(), &mut Notes::default());
        let scores = matrix.dense().column(0).to_vec();
        let file = |header: Option<&str>, line: &dyn Fn(&String, f64) -> String| {
            let lines = matrix.genes.iter().zip(&scores).map(|(gene, &score)| words(&line(gene, score)));
            dialect.file("f", &header.map(words).into_iter().chain(lines).collect::<Vec<_>>())
        };
        let rnk = read::ranks(&file(None, &|gene, score| format!("{gene} {score:?}")), &none, notes).unwrap();
        let limma = file(Some("logFC t P.Value"), &|gene, score| format!("{gene} 1 {score:?} 0.5"));
        prop_assert_eq!((&rnk.genes, &rnk.score.unwrap().values), (&matrix.genes, &scores));
        prop_assert_eq!(&read::ranks(&limma, &none, notes).unwrap().statistic.unwrap().values, &scores);
        prop_assert_eq!(&read::genes(&file(Some("Gene"), &|gene, _| gene.clone()), &none, notes).unwrap(), &matrix.genes);
        let chip = read::chip(&file(Some("probe symbol"), &|gene, _| format!("{gene}_at {gene}")), &none, notes).unwrap();
        prop_assert_eq!(chip.gene("G2_at").one(), Some("G2"));
    }
}

#[test]
fn a_file_of_many_chunks_keeps_its_values_and_its_line_numbers() {
    let mut text = String::from("gene,description,a,b\r\n");
    for gene in 0..90_000 {
        let description = if gene % 1000 == 7 { "\"two\r\nlines, \"\"quoted\"\"\"" } else { "plain words" };
        write!(text, "G{gene},{description},{gene}.5,-1\r\n").unwrap();
    }
    let read = |text: &str| {
        read::expression(
            &[Source::from_bytes("m.csv", text.as_bytes())],
            &Corrections::default(),
            &mut Notes::default(),
        )
    };
    let matrix = read(&text).unwrap().expression;
    assert!(
        (0..90_000)
            .all(|gene| *matrix.row(gene) == [gene as f64 + 0.5, -1.0] && matrix.genes[gene] == format!("G{gene}"))
    );
    let index = read(&text.replace(",89999.5,", ",high,")).unwrap_err().location;
    assert_eq!((index.line, index.column), (Some(90_091), Some(3)));
}

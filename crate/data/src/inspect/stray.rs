//! Files that lie beside the data in a pipeline's folder, and that no analysis has a use for.

use crate::{
    source::extension,
    table::{
        mostly,
        names::{self, Names},
    },
    text::{self, Text},
};

const UNNEEDED: &str = "No analysis needs it.";
const COUNT_FIRST: &str = "Count the reads by gene first, and add the table of counts.";

/// The endings of a kind of file, what it is, and what to do.
const BY_ENDING: [(&str, &str, &str); 6] = [
    ("png jpg jpeg gif tif tiff svg eps", "a picture", UNNEEDED),
    ("fastq fq bam sam cram", "a file of sequencing reads", COUNT_FIRST),
    ("fa fasta fna faa", "a file of sequences", UNNEEDED),
    ("gtf gff gff3 bed vcf bai tbi bw bigwig", "a file of genome positions", UNNEEDED),
    ("r rmd qmd py sh ipynb nf smk yml yaml toml", "a script or its settings", UNNEEDED),
    ("log md err", "a log or a note", UNNEEDED),
];

/// Two sentences on why the file is not used, if it is such a file.
pub(super) fn recognise(head: &Text) -> Option<String> {
    let ending = extension(head.source.name());
    let by_ending = BY_ENDING.into_iter().find(|(endings, ..)| Names(endings).has_key(&ending));
    let (kind, remedy) = by_ending.map(|(_, kind, remedy)| (kind, remedy)).or_else(|| by_content(&head.text))?;
    Some(format!("This is {kind}, so it is not used. {remedy}"))
}

fn by_content(text: &str) -> Option<(&'static str, &'static str)> {
    const ENRICHMENT: Names = Names("nes generatio leadingedge coreenrichment");
    let is_remark = |line: &str| line.starts_with(['#', '!']);
    let lines: Vec<&str> = text::lines(text).filter(|line| !line.is_empty() && !is_remark(line)).take(200).collect();
    let first = lines.first()?;
    let has_cell =
        |index: usize, test: fn(&str) -> bool| mostly(&lines, |line| line.split('\t').nth(index).is_some_and(test));
    Some(if is_binary(text) {
        ("binary data", UNNEEDED)
    } else if first.starts_with('@')
        && (lines.get(2).is_some_and(|line| line.starts_with('+')) || first.starts_with("@HD\t"))
    {
        ("a file of sequencing reads", COUNT_FIRST)
    } else if first.starts_with('>')
        && lines.get(1).is_some_and(|line| line.len() > 20 && line.chars().all(char::is_alphabetic))
    {
        ("a file of sequences", UNNEEDED)
    } else if mostly(&lines, |line| is_checksum(line)) {
        ("a list of checksums", UNNEEDED)
    } else if first.starts_with("Status") && lines.iter().any(|line| line.starts_with("Unassigned_")) {
        ("the summary that featureCounts writes beside its counts", UNNEEDED)
    } else if has_cell(8, |cell| cell.contains("gene_id \"") || cell.starts_with("ID=")) {
        ("a file of genome positions", UNNEEDED)
    } else if first.split(['\t', ',', ';']).any(|header| ENRICHMENT.has(header)) && first.to_lowercase().contains("val")
    {
        ("a table of enrichment results", "Add the genes or the expression table that it was made from.")
    } else if is_prose(&lines) {
        ("plain prose", UNNEEDED)
    } else {
        return None;
    })
}

fn is_binary(text: &str) -> bool {
    let start = &text.as_bytes()[..text.len().min(4096)];
    50 * start.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count() > start.len()
}

/// Whether a line is a checksum and a file's name, and nothing else.
fn is_checksum(line: &str) -> bool {
    let is_sum = |word: &str| [32, 40, 64].contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_of_bsd = words.len() == 4 && words[2] == "=";
    (is_of_bsd || words.len() == 2) && words.iter().any(|word| is_sum(word)) && line.contains('.')
}

/// Whether the lines are sentences, and not the rows of a table or a list of genes with an "and" in it.
fn is_prose(lines: &[&str]) -> bool {
    const COMMON: [&str; 14] =
        ["the", "of", "to", "is", "are", "was", "were", "in", "for", "with", "this", "by", "from", "we"];
    let is_tabular = |separator: char| {
        let counts = || lines.iter().map(|line| line.matches(separator).count());
        lines.len() > 1
            && mostly(counts(), |count| count > 0 && (separator == '\t' || Some(count) >= counts().next()))
            && counts().next() > Some(0)
    };
    let words: Vec<&str> = lines.iter().flat_map(|line| line.split_whitespace()).collect();
    let common = words.iter().filter(|word| COMMON.contains(&word.to_lowercase().as_str())).count();
    let genes = words.iter().filter(|word| names::is_evident_gene(word)).count();
    10 * common > words.len() && common > genes && !['\t', ',', ';'].into_iter().any(is_tabular)
}

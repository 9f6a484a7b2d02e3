//! What the usual headers mean, and what gene identifiers look like.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// A header without case, spaces or punctuation: `adj.P.Val` gives `adjpval`.
pub(crate) fn key(header: &str) -> String {
    header.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Headers that mean the same, as keys separated by spaces, the most telling first.
#[derive(Clone, Copy)]
pub(crate) struct Names(pub &'static str);

impl Names {
    pub fn has(self, header: &str) -> bool {
        self.has_key(&key(header))
    }

    #[inline(never)]
    pub fn has_key(self, key: &str) -> bool {
        self.0.as_bytes().split(|&byte| byte == b' ').any(|name| name == key.as_bytes())
    }

    /// The longest of these names that the header's first or last words spell, and the rest of the header.
    pub fn at_an_end(self, header: &str) -> Option<(&'static str, &str)> {
        let whole = key(header);
        let rest = |name: &str| {
            let mut cuts = header.match_indices(is_separator).map(|(index, _)| header.split_at(index));
            let rest = cuts
                .find_map(|(start, end)| (key(start) == name).then_some(end).or((key(end) == name).then_some(start)));
            if whole == name { Some("") } else { rest.map(|rest| rest.trim_matches(['_', '.', ' ', ':', '|'])) }
        };
        let names = self.0.split(' ').filter(|name| whole.starts_with(name) || whole.ends_with(name));
        names.filter_map(|name| Some((name, rest(name)?))).max_by_key(|(name, _)| name.len())
    }
}

fn is_separator(letter: char) -> bool {
    !letter.is_alphanumeric()
}

/// The runs of letters and digits in a header.
pub(crate) fn words(header: &str) -> impl Iterator<Item = &str> {
    header.split(is_separator).filter(|word| !word.is_empty())
}

pub(crate) const SYMBOL: Names = Names(
    "genesymbol symbol hugosymbol hgncsymbol mgisymbol externalgenename genename gene genes genesymbols symbols \
     genenames geneshortname featurename hugo hgnc officialgenesymbol officialsymbol approvedsymbol pggenes",
);
pub(crate) const ACCESSION: Names = Names(
    "geneid geneids ensembl ensemblid ensemblgene ensemblgeneid ensgene ensg genestableid entrez entrezid entrezgene \
     entrezgeneid ncbigeneid ncbigene egid locuslink refseq refseqid transcript transcriptid transcriptstableid txname txid tname targetid trackingid \
     feature featureid probe probes probeid probeset probesetid idref id ids uid yorf accession identifier name names \
     genelist",
);
/// What R and pandas call a column of row names that has been saved and read again.
pub(crate) const ROW_NAMES: Names = Names("x x1 v1 1 unnamed0 unnamed01 index no row rowname rownames rn");
pub(crate) const SAMPLE: Names = Names(
    "sample sampleid samplename samples sampleidentifier barcode cell cellid run library array geoaccession column",
);
/// Columns beside a matrix that describe its genes, and may hold numbers or nothing.
pub(crate) const GENE_ANNOTATION: Names = Names(
    "description desc genedescription title genetitle chr chrom chromosome seqname seqnames start end stop strand \
     length genelength effectivelength efflength transcriptlength width exoniclength genestart geneend startposition \
     endposition gc gccontent gcpercent genegccontent percentagegenegccontent gweight gorder taxid biotype genetype \
     genebiotype locus band chromosomename genechr genestrand transcriptcount version copies controltype tffamily",
);

/// Whether a header names a column of gene identifiers.
pub(crate) fn names_genes(header: &str) -> bool {
    // A spreadsheet makes #NAME? of a header that starts with a minus sign.
    let key = if super::number::is_missing(header) { String::new() } else { key(without_remark(header)) };
    SYMBOL.has_key(&key) || ACCESSION.has_key(&key) || ["entrez", "ensembl"].iter().any(|start| key.starts_with(start))
}

/// A header without a remark in brackets at its end: `Gene start (bp)` gives `Gene start`.
pub(crate) fn without_remark(header: &str) -> &str {
    header.split_once(" (").map_or(header, |(start, _)| start)
}

/// Whether a row with this name sums up the others, or counts reads that belong to no gene.
pub(crate) fn is_summary(name: &str) -> bool {
    const NAMES: [&str; 19] = [
        "N_unmapped",
        "N_multimapping",
        "N_noFeature",
        "N_ambiguous",
        "no_feature",
        "ambiguous",
        "too_low_aQual",
        "not_aligned",
        "alignment_not_unique",
        "EWEIGHT",
        "EORDER",
        "Total",
        "Totals",
        "Total:",
        "Grand Total",
        "Sum",
        "Mean",
        "Average",
        "Library size",
    ];
    name.starts_with("__") || NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Whether a name is surely a gene's: an accession, a probe, or one of a few thousand well-known symbols.
///
/// Most true symbols fail, so this tells only whether a list of names holds genes. Short symbols are left out because
/// samples have such names too (C2, F3).
pub(crate) fn is_evident_gene(name: &str) -> bool {
    static KNOWN: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| include_str!("../../assets/well-known-genes.txt").lines().collect());
    let name = name.split([' ', '|', ',']).next().unwrap_or(name).to_ascii_uppercase();
    let numbered = |start: &str| name.starts_with(start) && name.bytes().filter(u8::is_ascii_digit).count() >= 6;
    ["ENS", "NM_", "NR_", "XM_", "ILMN_"].into_iter().any(numbered) || name.ends_with("_AT") || KNOWN.contains(&*name)
}

/// The bare accession in `P04637`, `P04637-2` or `sp|P04637|P53_HUMAN`, if the name has UniProt's form.
pub(crate) fn uniprot_accession(name: &str) -> Option<&str> {
    let name = name.strip_prefix("sp|").or(name.strip_prefix("tr|")).unwrap_or(name);
    let accession = name.split(['|', '-']).next()?;
    let is_plain = accession.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    let has_form = matches!(
        accession.as_bytes(),
        [b'O'..=b'Q', b'0'..=b'9', _, _, _, b'0'..=b'9']
            | [b'A'..=b'Z', b'0'..=b'9', b'A'..=b'Z', _, _, b'0'..=b'9']
            | [b'A'..=b'Z', b'0'..=b'9', b'A'..=b'Z', _, _, b'0'..=b'9', b'A'..=b'Z', _, _, b'0'..=b'9']
    );
    (is_plain && has_form).then_some(accession)
}

/// Whether a name is a transcript's, in one of the usual annotations or assemblies.
pub(crate) fn is_transcript(name: &str) -> bool {
    let kind = name.split(|letter: char| letter.is_ascii_digit()).next().unwrap_or(name);
    let is_numbered = kind.len() < name.len();
    is_numbered
        && ((kind.starts_with("ENS") && kind.ends_with('T'))
            || ["NM_", "NR_", "XM_", "XR_", "uc", "FBtr", "TCONS_"].contains(&kind)
            || (["MSTRG.", "STRG.", "CUFF."].contains(&kind) && name.matches('.').count() == 2)
            || (kind == "TRINITY_DN" && name.contains("_i")))
}

/// Whether most of these names are those of transcripts.
pub(crate) fn are_transcripts(names: &[String]) -> bool {
    super::mostly(names.iter().step_by(1 + names.len() / 500), |name| is_transcript(name))
}

/// Whether the names count up from 0 or 1, as row numbers do. Filtering may have left a few gaps.
///
/// Sorted Entrez IDs start alike (1, 2, 9, 10, 12) but skip at least one number in ten.
pub(crate) fn are_row_numbers<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    let Ok(mut numbers) = names.map(str::parse::<u32>).collect::<Result<Vec<_>, _>>() else { return false };
    numbers.sort_unstable();
    numbers.dedup();
    numbers.len() > 2 && numbers.last().is_some_and(|&last| f64::from(last) <= 1.1 * numbers.len() as f64)
}

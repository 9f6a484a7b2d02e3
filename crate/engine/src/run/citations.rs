//! The works that methods paragraphs cite. A method with works of its own declares them in its module.

use std::fmt;

/// A published work. It prints as it is cited in a sentence.
#[derive(Clone, Copy)]
pub(crate) struct Citation {
    pub short: &'static str,
    pub reference: &'static str,
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.short)
    }
}

pub(crate) const LIMMA: Citation = Citation {
    short: "Smyth 2004",
    reference: "Smyth GK (2004). Linear models and empirical Bayes methods for assessing differential expression in \
                microarray experiments. Statistical Applications in Genetics and Molecular Biology 3, Article 3.",
};

pub(crate) const FDR: Citation = Citation {
    short: "Benjamini and Hochberg 1995",
    reference: "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful approach \
                to multiple testing. Journal of the Royal Statistical Society B 57, 289-300.",
};

pub(crate) const JIANG: Citation = Citation {
    short: "Jiang and Gentleman 2007",
    reference: "Jiang Z, Gentleman R (2007). Extensions to gene set enrichment. Bioinformatics 23, 306-313.",
};

pub(crate) const ORON: Citation = Citation {
    short: "Oron et al. 2008",
    reference: "Oron AP, Jiang Z, Gentleman R (2008). Gene set enrichment analysis using linear models and diagnostics. \
                Bioinformatics 24, 2586-2591.",
};

pub(crate) const GSVA: Citation = Citation {
    short: "Hänzelmann et al. 2013",
    reference: "Hänzelmann S, Castelo R, Guinney J (2013). GSVA: gene set variation analysis for microarray and RNA-seq \
                data. BMC Bioinformatics 14, 7.",
};

pub(crate) const CANDIA: Citation = Citation {
    short: "Candia and Ferrucci 2024",
    reference: "Candia J, Ferrucci L (2024). Assessment of gene set enrichment analysis using curated RNA-seq-based \
                benchmarks. PLoS ONE 19, e0302696.",
};

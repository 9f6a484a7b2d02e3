//! The examples. `web/assets/examples/CREDITS.md` has their sources and licences.

/// A data set, with the question that suits it.
pub struct Example {
    pub files: &'static [&'static str],
    pub title: &'static str,
    pub about: &'static str,
    pub credit: &'static str,
    /// A partial recipe that fills in the forms.
    pub preset: &'static str,
}

pub static EXAMPLES: [Example; 7] = [
    Example {
        files: &["all.tsv.gz", "all-samples.tsv"],
        title: "Leukaemia subtypes",
        about: "Microarrays of 79 patients, with and without BCR/ABL.",
        credit: "Chiaretti et al. 2004",
        preset: "{}",
    },
    Example {
        files: &["androgen.tsv.gz", "androgen-samples.tsv"],
        title: "Androgen response",
        about: "RNA-seq counts of prostate cancer cells, treated or not.",
        credit: "Li et al. 2008",
        preset: "{}",
    },
    Example {
        files: &["influenza.tsv.gz", "influenza-samples.tsv"],
        title: "Influenza challenge",
        about: "Paired blood samples, before and after infection.",
        credit: "Huang et al. 2011",
        preset: "{}",
    },
    Example {
        files: &["time-course.tsv.gz", "time-course-samples.tsv"],
        title: "Influenza over time",
        about: "17 people at 15 times. Do those who fall ill respond differently?",
        credit: "Huang et al. 2011",
        preset: include_str!("../../assets/examples/time-course.json"),
    },
    Example {
        files: &["tissues.tsv.gz", "tissues-samples.tsv"],
        title: "Four tissues",
        about: "Where do fat and blood fall between heart and muscle?",
        credit: "Illumina Human BodyMap 2.0",
        preset: include_str!("../../assets/examples/tissues.json"),
    },
    Example {
        files: &["simulated-cohort.tsv.gz", "simulated-cohort-clinical.tsv"],
        title: "Patient survival (simulated)",
        about: "200 tumours with follow-up. Which pathways go with survival?",
        credit: "Simulated: no value was measured",
        preset: "{}",
    },
    Example {
        files: &["simulated-cells.h5ad"],
        title: "Single cells (simulated)",
        about: "Four cell types from six donors, treated or not.",
        credit: "Simulated: no value was measured",
        preset: "{}",
    },
];

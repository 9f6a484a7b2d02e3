//! The method `sex_check`: each sample's recorded sex against its expression of Y genes, to catch swapped or mistyped
//! samples (after Oron, Jiang and Gentleman 2008).

mod inference;
mod record;

use std::rc::Rc;

use inference::Inference;
use record::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use setwise_report::{
    Action, Error, Finding, Result, Scope, Table,
    figure::{Axis, Chart, Colours, Figure, Layer, Names, Paint, Summary, Symbol},
    words::{count, grouped, listed},
};

use crate::{
    methods::method::Method,
    plots::summary,
    recipe::Matching,
    run::{
        about::{About, Need},
        citations::ORON,
        job::Job,
        outcome::Outcome,
        picker::Picker,
    },
    study::{cohort::Cohort, prepare::Takes, responses::Responses},
};

/// Genes that X has too, and that some annotations put on Y.
const PSEUDOAUTOSOMAL: [&str; 18] = [
    "PLCXD1", "GTPBP6", "PPP2R3B", "SHOX", "CRLF2", "CSF2RA", "IL3RA", "SLC25A6", "ASMTL", "P2RY8", "AKAP17A", "ASMT",
    "DHRSX", "ZBED1", "CD99", "SPRY3", "VAMP7", "IL9R",
];
/// The mouse's Y genes that most tissues express, each by its symbol and its Ensembl and Entrez IDs. The rat's have the
/// same symbols.
const RODENT_Y: [[&str; 3]; 4] = [
    ["Ddx3y", "ENSMUSG00000069045", "26900"],
    ["Eif2s3y", "ENSMUSG00000069049", "26908"],
    ["Kdm5d", "ENSMUSG00000056673", "20592"],
    ["Uty", "ENSMUSG00000068457", "22290"],
];
const USUAL_COLUMN: &str = "sex";
/// With more samples than this of one status, they make one finding instead of one each.
const MAX_FINDINGS: usize = 12;

/// Infers each sample's sex from its Y genes, and compares that with the sample sheet.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct SexCheck {
    /// The sample sheet's column that records sex.
    column: String,
    /// The values that mean male, in any letter case.
    male: Vec<String>,
    /// The values that mean female.
    female: Vec<String>,
}

impl Default for SexCheck {
    fn default() -> Self {
        let words = |words: [&str; 2]| words.map(String::from).into();
        Self { column: USUAL_COLUMN.into(), male: words(["m", "male"]), female: words(["f", "female"]) }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Sex {
    Female,
    Male,
}

impl Sex {
    fn name(self) -> &'static str {
        if self == Self::Male { "male" } else { "female" }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Agrees,
    Mismatch,
    Uncertain,
    Inferred,
}

impl Status {
    const ALL: [Self; 4] = [Self::Agrees, Self::Mismatch, Self::Uncertain, Self::Inferred];

    fn name(self) -> &'static str {
        ["agrees", "mismatch", "uncertain", "inferred"][self as usize]
    }
}

struct Checked {
    samples: Vec<String>,
    record: Record,
    inference: Inference,
}

impl Method for SexCheck {
    const ABOUT: About = About {
        name: "sex_check",
        title: "Sex check",
        question: "Does each sample's recorded sex match its Y genes?",
        needs: &[&[Need::LogExpression]],
        uses: &[Need::Samples, Need::Cytobands],
    };

    const TESTS_VARIABLE: bool = false;

    async fn run(&mut self, job: &mut Job<'_>) -> Result<Outcome> {
        let cohort = job.cohort(Takes::UnfilteredLog).await?;
        let record = Record::new(&cohort.sheet, self, &mut job.notes)?;
        let genes = y_genes(job, &cohort).await?;
        let checked =
            Rc::new(Checked { samples: cohort.sheet.samples.clone(), record, inference: Inference::new(&genes) });

        let mut outcome = Outcome::new(checked.summary(genes.genes.len()));
        if checked.inference.finds_both_sexes() {
            job.notes
                .info("A tumour can lose its Y chromosome and look female, and a mixed sample lies between the sexes.");
            checked.findings().into_iter().for_each(|finding| outcome.finding(finding));
        } else {
            job.notes.warn(&outcome.report.summary);
        }
        outcome.table(checked.table());
        outcome.table(
            Table::new("genes", "The Y genes")
                .text("gene", &genes.genes)
                .numbers("gap", checked.inference.gaps.clone()),
        );
        checked.record.corrected(&cohort.sheet, &checked.inference).into_iter().for_each(|table| outcome.table(table));
        outcome.figure(("sex", "Y genes by recorded sex", Scope::Overview), &checked, |checked, picker| {
            checked.figure(picker)
        });
        let sentence = format!(
            "Sex was inferred from the mean centred expression of {} ({}), by cutting the samples into two groups, and \
             compared with any recorded sex (after {ORON}).",
            count(genes.genes.len(), "Y gene"),
            listed(&genes.genes)
        );
        outcome.methods(sentence, &[ORON]);
        Ok(outcome)
    }
}

async fn y_genes(job: &mut Job<'_>, cohort: &Cohort) -> Result<Responses> {
    let samples: Vec<usize> = (0..cohort.sheet.samples.len()).collect();
    if samples.len() < 4 {
        let cause = format!("Sex is inferred by comparing samples, and there are only {}.", samples.len());
        return Err(Error::new(cause, "Use at least four."));
    }
    let responses = Responses::new(job, cohort, &samples, 1.0)?;
    let genes = 0..responses.genes.len();
    let on_y: Vec<usize> = if job.recipe.inputs.cytobands.is_empty() && job.are_genes_rodent().await? {
        let is_on_y =
            |id: &str| RODENT_Y.as_flattened().contains(&id.split_once('.').map_or(id, |(stem, _version)| stem));
        genes.filter(|&gene| is_on_y(&responses.genes[gene])).collect()
    } else {
        let paths = job.band_paths(&responses.genes).await?;
        genes.filter(|&gene| paths[gene].first().is_some_and(|node| node.name == "chrY")).collect()
    };
    let on_y = responses.select(&on_y);
    let mut symbols = on_y.genes.clone();
    if job.recipe.matching == Matching::Auto {
        let annotation = job.annotation().await?;
        let read = annotation.symbols(&on_y.genes).into_iter().zip(symbols);
        symbols = read.map(|(symbol, written)| symbol.one().map_or(written, String::from)).collect();
    }
    let kept: Vec<usize> = (0..symbols.len()).filter(|&gene| !PSEUDOAUTOSOMAL.contains(&&*symbols[gene])).collect();
    match kept.len() {
        0 => {
            return Err(Error::new(
                "The data have no Y gene that varies: a filter may have removed them, or all samples may be female.",
                "Run the check on the unfiltered data.",
            ));
        }
        1 | 2 => job.notes.warn(format!("The check is based on only {}.", count(kept.len(), "Y gene"))),
        _ => {}
    }
    Ok(on_y.select(&kept))
}

impl Checked {
    fn status(&self, sample: usize) -> Status {
        match (self.record.sexes[sample], self.inference.sex(sample)) {
            (_, None) => Status::Uncertain,
            (None, _) => Status::Inferred,
            (recorded, inferred) if recorded == inferred => Status::Agrees,
            _ => Status::Mismatch,
        }
    }

    fn with_status(&self, status: Status) -> Vec<usize> {
        (0..self.samples.len()).filter(|&sample| self.status(sample) == status).collect()
    }

    fn summary(&self, genes: usize) -> String {
        let (genes, samples) = (count(genes, "Y gene"), count(self.samples.len(), "sample"));
        if !self.inference.finds_both_sexes() {
            return format!(
                "No sex was inferred: the {samples} look like one sex, or the {genes} are too weak to tell."
            );
        }
        let [agrees, mismatch, uncertain, inferred] = Status::ALL.map(|status| self.with_status(status).len());
        let rest = if uncertain > 0 { format!("; {} cannot be classified", grouped(uncertain)) } else { String::new() };
        if agrees + mismatch == 0 {
            let males = (0..self.samples.len()).filter(|&sample| self.inference.sex(sample) == Some(Sex::Male)).count();
            return format!(
                "By {genes}, {} of {samples} look male and {} female{rest}.",
                grouped(males),
                grouped(inferred - males)
            );
        }
        let mismatch = if mismatch == 0 { "none".into() } else { grouped(mismatch) };
        format!(
            "By {genes}, the recorded sex looks wrong in {mismatch} of {samples} and right in {}{rest}.",
            grouped(agrees)
        )
    }

    fn findings(&self) -> Vec<Finding> {
        let finding = |text, actions| Finding { text, figure: Some("sex".into()), actions };
        let mut findings = Vec::new();
        let unrecorded = self.record.column.is_some().then_some((Status::Inferred, "have no recorded sex"));
        let doubtful = [(Status::Mismatch, "look like the other sex"), (Status::Uncertain, "lie between the sexes")];
        for (status, fault) in doubtful.into_iter().chain(unrecorded) {
            let samples = self.with_status(status);
            if samples.len() > MAX_FINDINGS {
                let (many, names) =
                    (count(samples.len(), "sample"), listed(samples.iter().map(|&sample| &self.samples[sample])));
                findings.push(finding(format!("{many} {fault}: {names}."), Vec::new()));
                continue;
            }
            findings.extend(samples.into_iter().map(|sample| finding(self.explain(sample), self.remedies(sample))));
        }
        findings
    }

    fn explain(&self, sample: usize) -> String {
        let name = &self.samples[sample];
        match (self.record.sexes[sample], self.inference.sex(sample)) {
            (_, None) => {
                format!("Sample {name} lies between the sexes in its Y genes: it may be mixed, or have lost Y in part.")
            }
            (None, Some(sex)) => format!("Sample {name} has no recorded sex, and looks {}.", sex.name()),
            (_, Some(Sex::Female)) => format!("Sample {name} is recorded as male but expresses no Y genes."),
            (_, Some(Sex::Male)) => format!("Sample {name} is recorded as female but expresses Y genes."),
        }
    }

    fn remedies(&self, sample: usize) -> Vec<Action> {
        let name = &self.samples[sample];
        let relabel = self.record.column.clone().zip(self.inference.sex(sample)).map(|(column, sex)| Action::Relabel {
            column,
            sample: name.clone(),
            value: self.record.spelling(sex).into(),
        });
        relabel
            .into_iter()
            .chain((self.status(sample) != Status::Inferred).then(|| Action::LeaveOut(name.clone())))
            .collect()
    }

    fn table(&self) -> Table {
        let samples = || 0..self.samples.len();
        Table::new("samples", "Each sample's recorded and inferred sex")
            .text("sample", &self.samples)
            .optional_text("recorded", self.record.sexes.iter().map(|sex| sex.map(Sex::name)))
            .numbers("residual", self.inference.residuals.clone())
            .numbers("level", self.inference.levels.clone())
            .numbers("position", self.inference.positions.clone())
            .optional_text("inferred", samples().map(|sample| self.inference.sex(sample).map(Sex::name)))
            .text("status", samples().map(|sample| self.status(sample).name()))
    }

    fn figure(&self, picker: &mut Picker) -> Figure {
        let measures = [
            ("Set residual of the Y genes", &self.inference.residuals),
            ("Mean centred level of the Y genes", &self.inference.levels),
        ];
        let default = usize::from(self.inference.residuals[0].is_nan());
        let (label, values) = measures[picker.choice("measure", "Measure", &["residual", "level"], default)];
        let mut groups = vec![Some(Sex::Female), Some(Sex::Male), None];
        groups.retain(|group| self.record.sexes.contains(group));
        let indices =
            self.record.sexes.iter().map(|sex| groups.iter().take_while(|&group| group != sex).count() as f64);
        let of_group =
            |group| values.iter().zip(&self.record.sexes).filter(move |pair| pair.1 == group).map(|pair| *pair.0);
        let boxes =
            Layer::boxes(groups.iter().map(|group| Summary { outliers: Vec::new(), ..summary(of_group(group)) }));

        let looks = [
            (Paint::MUTED, Symbol::Circle),
            (Paint::UP, Symbol::Diamond),
            (Paint::INK, Symbol::Ring),
            (Paint::ACCENT, Symbol::Square),
        ];
        let levels = Status::ALL.iter().zip(looks).map(|(status, (paint, symbol))| (status.name(), paint, symbol));
        let named = [Status::Mismatch, Status::Uncertain, Status::Inferred].map(|status| self.with_status(status));
        let points = Layer::swarm(indices, values.clone())
            .colours(Colours::levels("", levels, (0..values.len()).map(|sample| self.status(sample) as usize)))
            .names(Names::samples(&self.samples))
            .named(named.into_iter().filter(|samples| 2 * samples.len() < values.len()).flatten());
        let across = Axis::categories(Names::plain(groups.iter().map(|group| group.map_or("not recorded", Sex::name))));
        let chart = Chart::new(across.label("Recorded sex"), label).layer(boxes.colours(Paint::MUTED)).layer(points);
        Figure::new(
            "Y genes by recorded sex",
            "Each point is a sample. Males lie high; those that do not agree are named.",
            chart,
        )
    }
}

//! Where Bioconductor's classes keep their matrices, genes and samples.
//!
//! A class is known by its slots, so those that extend it, such as DESeqDataSet, are read too.

use setwise_data::{Contents, DecodedMatrix, SampleSheet, limits};
use setwise_report::{Error, Result};

use super::{
    frame::Frame,
    matrix::{self, Matrix, Part},
    object::{Document, Object, Value},
    seurat,
};
use crate::choice;

/// The remedy for an object that cannot be read.
pub(super) const KNOWN: &str = "Save a matrix, a data frame, a dgCMatrix, a DGEList, an ExpressionSet, a SummarizedExperiment \
                                (or DESeqDataSet), a SingleCellExperiment or a Seurat object.";

/// The parts of an object.
#[derive(Default)]
struct Experiment<'a> {
    /// The main one comes first.
    matrices: Vec<(String, &'a Object)>,
    /// The names of the rows, if they are kept apart from the matrices.
    gene_names: Option<&'a Object>,
    genes: Option<&'a Object>,
    samples: Option<&'a Object>,
    embeddings: Option<&'a Object>,
}

fn is_summarized(object: &Object) -> bool {
    object.attribute("assays").is_some() && object.attribute("colData").is_some()
}

pub(super) fn has_own_sheet(object: &Object) -> bool {
    object.inherits("DGEList")
        || object.attribute("assayData").is_some()
        || is_summarized(object)
        || object.inherits("Seurat")
}

pub(super) fn is_known(object: &Object) -> bool {
    has_own_sheet(object) || Matrix::is_one(object)
}

/// How many values the largest matrix or table of an object has.
pub(super) fn size(document: &Document, object: &Object) -> u64 {
    if object.inherits("Seurat") {
        return seurat::size(object);
    }
    let matrices = Experiment::of(document, object).map_or_else(Vec::new, |experiment| experiment.matrices);
    let sizes = matrices.iter().filter_map(|(_, matrix)| Matrix::of(matrix).ok());
    let largest = sizes.map(|matrix| matrix.rows as u64 * matrix.columns as u64).max();
    largest.or(Frame::of(object).map(|frame| frame.size() as u64)).unwrap_or(0)
}

/// The elements of a list, or the variables of an environment.
fn members<'a>(document: &'a Document, container: Option<&'a Object>) -> Vec<(String, &'a Object)> {
    match container.map(|container| &container.value) {
        Some(&Value::Environment(index)) => {
            document.environments[index].iter().map(|(name, value)| (name.to_string(), value)).collect()
        }
        _ => container.map_or_else(Vec::new, Object::elements),
    }
}

impl<'a> Experiment<'a> {
    fn of(document: &'a Document, object: &'a Object) -> Option<Self> {
        if Matrix::is_one(object) {
            Some(Self { matrices: vec![("matrix".into(), object)], ..Self::default() })
        } else if object.inherits("DGEList") {
            let matrices = vec![("counts".into(), object.element("counts")?)];
            Some(Self {
                matrices,
                genes: object.element("genes"),
                samples: object.element("samples"),
                ..Self::default()
            })
        } else if is_summarized(object) {
            Some(Self::summarized(document, object))
        } else {
            let mut matrices = members(document, Some(object.attribute("assayData")?));
            matrices.sort_by_key(|(name, _)| (name != "exprs", name.clone()));
            let genes = object.slot(&["featureData", "data"]);
            Some(Self { matrices, genes, samples: object.slot(&["phenoData", "data"]), ..Self::default() })
        }
    }

    fn summarized(document: &'a Document, object: &'a Object) -> Self {
        // Until Bioconductor 3.10, the assays were a field of a reference class.
        let fields = members(document, object.slot(&["assays", ".xData"]));
        let field = fields.iter().find(|(name, _)| name == ".->data").map(|field| field.1);
        let assays = object.slot(&["assays", "data"]).or(field).and_then(|assays| assays.attribute("listData"));
        let names = [&["NAMES"][..], &["rowRanges", "ranges", "NAMES"], &["rowRanges", "partitioning", "NAMES"]];
        let tables = [&["elementMetadata"][..], &["rowRanges", "elementMetadata"]];
        let has_columns = |table: &&Object| Frame::of(table).is_some_and(|frame| !frame.columns.is_empty());
        let embeddings = object.slot(&["int_colData", "listData"]).and_then(|internal| internal.element("reducedDims"));
        Self {
            matrices: members(document, assays),
            gene_names: names.iter().filter_map(|path| object.slot(path)).find(|names| names.len() > 0),
            genes: tables.iter().filter_map(|path| object.slot(path)).find(has_columns),
            samples: object.attribute("colData"),
            embeddings: embeddings.or(object.attribute("reducedDims")).and_then(|list| list.attribute("listData")),
        }
    }
}

pub(super) fn decode(
    document: &Document,
    object: &Object,
    layer: Option<&str>,
    mut contents: Contents,
) -> Result<DecodedMatrix> {
    if object.inherits("Seurat") {
        return seurat::decode(object, layer, contents);
    }
    let experiment = Experiment::of(document, object).ok_or_else(|| {
        Error::new(format!("The R object is of the class {}, which cannot be read here.", object.class()), KNOWN)
    })?;
    let (names, matrices): (Vec<String>, Vec<&Object>) = experiment.matrices.into_iter().unzip();
    if names.is_empty() {
        return Err(empty(object));
    }
    let profile = |index: usize| Matrix::of(matrices[index]).map(|matrix| matrix.profile(matrix.rows));
    let choice = choice::matrix(&names, 0, layer, profile, &mut contents)?;
    let matrix = Matrix::of(matrices[choice.index])?;
    if matrix.rows == 0 || matrix.columns == 0 {
        return Err(empty(object));
    }
    limits::ROWS.check(matrix.rows.max(matrix.columns) as u64)?;

    let about_genes = experiment.genes.and_then(Frame::of);
    let other_ids = about_genes.map_or_else(Vec::new, |frame| frame.other_ids(matrix.rows));
    let genes = experiment.gene_names.and_then(Object::names).filter(|names| names.len() == matrix.rows);
    // edgeR numbers the rows of a matrix that has no names.
    let is_numbered = |names: &Vec<String>| names.iter().zip(1..).all(|(name, number)| name.parse() == Ok(number));
    let genes = genes.or_else(|| matrix.names(0)).filter(|names| other_ids.is_empty() || !is_numbered(names));
    let genes = genes.or_else(|| (!other_ids.is_empty()).then(|| other_ids.clone())).ok_or_else(|| {
        Error::new("The matrix has no row names.", "In R, set rownames(x) to the genes, and save again.")
    })?;

    let about_samples = experiment.samples.and_then(Frame::of);
    let listed =
        about_samples.as_ref().and_then(|frame| frame.row_names.clone()).filter(|names| names.len() == matrix.columns);
    // A SummarizedExperiment's own names overrule those that its matrices came with.
    let samples = if is_summarized(object) { listed.or_else(|| matrix.names(1)) } else { matrix.names(1).or(listed) };
    let samples = samples.unwrap_or_else(|| (1..=matrix.columns).map(|number| format!("V{number}")).collect());

    let embeddings = members(document, experiment.embeddings);
    let in_order: Vec<Option<usize>> = (0..samples.len()).map(Some).collect();
    let embedding =
        choice::embeddings(embeddings.iter().map(|(name, _)| name.as_str())).into_iter().find_map(|(index, name)| {
            Matrix::of(embeddings[index].1)
                .ok()
                .filter(|points| points.rows == samples.len())?
                .embedding(name, &in_order)
        });
    Ok(DecodedMatrix {
        values: matrix::join(&[Part::whole(matrix)], genes.len(), samples.len())?,
        genes,
        other_ids,
        sheet: match about_samples {
            Some(frame) => frame.own_sheet(samples),
            None => SampleSheet { samples, columns: Vec::new() },
        },
        embedding,
        holds_cells: false,
        only_scaled: choice.only_scaled,
        contents,
    })
}

pub(super) fn empty(object: &Object) -> Error {
    Error::new(format!("The {} holds no values.", object.class()), "Check that the right object was saved.")
}

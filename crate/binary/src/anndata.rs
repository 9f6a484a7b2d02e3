//! AnnData's .h5ad files (Virshup et al. 2024).
//!
//! The matrices are `X`, `raw` and the layers. `var` names the genes, `obs` is the sample sheet, `obsm` has embeddings.

mod frame;

use frame::DataFrame;
use hdf5_pure::{File, Group};
use setwise_data::{Contents, DecodedMatrix, Embedding, SampleSheet, Selection};
use setwise_report::{Error, Result, words::listed};

use crate::{
    choice::{self, Profile},
    hdf5::{
        Rows, unreadable,
        values::{self, Compressed},
    },
};

/// The columns of `var` that may tell genes from antibodies, guides and peaks.
const FEATURE_TYPES: [&str; 3] = ["feature_types", "feature_type", "modality"];

pub(crate) fn decode(file: &File, file_size: Option<u64>, selection: &Selection) -> Result<DecodedMatrix> {
    let frame = |path: &str| DataFrame::open(file.group(path).map_err(unreadable)?);
    let obs = frame("obs")?;
    let samples = obs.index()?;

    let (names, paths) = matrices(file)?;
    let var_of = |index: usize| frame(if paths[index] == "raw/X" { "raw/var" } else { "var" });
    let profile = |index: usize| {
        let dataset = file.dataset(&paths[index]).or_else(|_| file.dataset(&format!("{}/data", paths[index])));
        Ok(Profile::new(var_of(index)?.index()?.len(), values::first(&dataset.map_err(unreadable)?)?.into_iter()))
    };
    let mut contents = Contents { layout: "AnnData".into(), ..Contents::default() };
    let choice = choice::matrix(&names, 0, selection.layer.as_deref(), profile, &mut contents)?;

    let var = var_of(choice.index)?;
    let genes = var.index()?;
    if samples.is_empty() || genes.is_empty() {
        return Err(unreadable("it has no cells or no genes"));
    }
    let texts = |name: &str| {
        Some(
            var.column(name, genes.len())?
                .values
                .to_vec()
                .into_iter()
                .map(Option::unwrap_or_default)
                .collect::<Vec<_>>(),
        )
    };
    let other_ids = choice::other_ids(var.names.iter().map(String::as_str)).and_then(texts).unwrap_or_default();
    let kinds = FEATURE_TYPES.into_iter().find_map(texts).unwrap_or_else(|| vec![String::new(); genes.len()]);
    let rows = Rows::new(&kinds, &mut contents.notes);
    let values = match file.dataset(&paths[choice.index]) {
        Ok(matrix) => values::dense(&matrix, samples.len(), &rows.of_feature)?,
        Err(_) => {
            let matrix = file.group(&paths[choice.index]).map_err(unreadable)?;
            Compressed::open(&matrix, samples.len(), rows.of_feature.clone())?.values(file_size)?
        }
    };
    let columns = obs.names.iter().filter_map(|name| obs.column(name, samples.len())).collect();
    if let rounded @ [_, ..] = &obs.rounded.take()[..] {
        let names = listed(rounded);
        contents.notes.info(format!("To save memory, these columns of obs keep four significant digits: {names}."));
    }
    Ok(DecodedMatrix {
        genes: rows.keep(genes),
        other_ids: rows.keep(other_ids),
        embedding: file.group("obsm").ok().and_then(|obsm| embedding(&obsm, samples.len())),
        sheet: SampleSheet { samples, columns },
        values,
        holds_cells: false,
        only_scaled: choice.only_scaled,
        contents,
    })
}

/// The names of the matrices, and their paths.
fn matrices(file: &File) -> Result<(Vec<String>, Vec<String>)> {
    let mut layers: Vec<String> = (file.group("layers").iter())
        .flat_map(|layers| [layers.datasets(), layers.groups()])
        .flat_map(Result::unwrap_or_default)
        .collect();
    layers.sort();
    let is_matrix = |path: &str| {
        file.dataset(path).is_ok_and(|matrix| matrix.shape().is_ok_and(|shape| shape.len() == 2))
            || file.dataset(&format!("{path}/indptr")).is_ok()
    };
    let mut matrices: Vec<(String, String)> = Vec::new();
    let own = [("X", "X"), ("raw", "raw/X")].map(|(name, path)| (name.to_owned(), path.to_owned()));
    for (name, path) in own.into_iter().chain(layers.into_iter().map(|name| (name.clone(), format!("layers/{name}")))) {
        if is_matrix(&path) {
            let is_taken = matrices.iter().any(|known| known.0 == name);
            matrices.push((if is_taken { path.clone() } else { name }, path));
        }
    }
    if matrices.is_empty() {
        return Err(Error::new("The AnnData file has no matrix.", "Set X to the counts, and save it again."));
    }
    Ok(matrices.into_iter().unzip())
}

fn embedding(obsm: &Group, cells: usize) -> Option<Embedding> {
    let names = obsm.datasets().ok()?;
    choice::embeddings(names.iter().map(String::as_str)).into_iter().find_map(|(index, name)| {
        let dataset = obsm.dataset(&names[index]).ok()?;
        let [rows, columns] = dataset.shape().ok()?[..] else { return None };
        let is_known = ["umap", "sne", "pca"].iter().any(|kind| name.to_lowercase().contains(kind));
        if rows != cells as u64 || !(columns == 2 || (is_known && columns > 2)) {
            return None;
        }
        let points = dataset.read_f32_region(&[0, 0], &[rows, 2]).ok().filter(|points| points.len() == 2 * cells)?;
        let (x, y) = points.chunks(2).map(|point| (point[0], point[1])).unzip();
        Some(Embedding { name, x, y })
    })
}

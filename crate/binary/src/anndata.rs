//! AnnData's .h5ad files (Virshup et al. 2024): `X` is the matrix, `var` names the genes, `obs` is the sample sheet.

mod frame;
mod values;

use std::fmt::Display;

use frame::DataFrame;
use hdf5_pure::File;
use setwise_data::{DecodedMatrix, SampleSheet};
use setwise_report::{Error, Result};

/// The columns of `var` that may hold a second identifier.
const OTHER_IDS: [&str; 7] =
    ["feature_name", "gene_symbols", "gene_symbol", "gene_name", "symbol", "gene_ids", "gene_id"];

/// The columns of `var` that may tell genes from antibodies, guides and peaks.
const FEATURE_TYPES: [&str; 3] = ["feature_types", "feature_type", "modality"];

fn unreadable(error: impl Display) -> Error {
    Error::new(
        format!("The AnnData file cannot be read: {error}."),
        "Save it again with write_h5ad() of anndata 0.8 or later, or export a Matrix Market folder.",
    )
}

pub(crate) fn decode(bytes: Vec<u8>) -> Result<DecodedMatrix> {
    let file = File::from_bytes(bytes).map_err(unreadable)?;
    let (Ok(obs), Ok(var)) = (file.group("obs"), file.group("var")) else {
        return Err(Error::new(
            "This HDF5 file is not an AnnData file of a known version.",
            "Give an .h5ad file written by anndata 0.8 or later, or Cell Ranger's Matrix Market folder.",
        ));
    };
    let (obs, var) = (DataFrame::open(obs)?, DataFrame::open(var)?);
    let (samples, genes) = (obs.index()?, var.index()?);
    if samples.is_empty() || genes.is_empty() {
        return Err(unreadable("it has no cells or no genes"));
    }
    let other_ids = OTHER_IDS.iter().find_map(|name| var.column(name, genes.len())).map(|column| column.values);
    let feature_types = FEATURE_TYPES.iter().find_map(|name| var.column(name, genes.len())).map(|column| column.values);
    let columns = obs.names.iter().filter_map(|name| obs.column(name, samples.len())).collect();
    let values::Values { starts, columns: places, values } = values::by_gene(&file, samples.len(), genes.len())?;
    Ok(DecodedMatrix {
        genes,
        other_ids: other_ids.into_iter().flatten().map(Option::unwrap_or_default).collect(),
        feature_types: feature_types.into_iter().flatten().map(Option::unwrap_or_default).collect(),
        sheet: SampleSheet { samples, columns },
        starts,
        columns: places,
        values,
    })
}

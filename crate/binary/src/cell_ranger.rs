//! The feature-barcode matrices that 10x Genomics' Cell Ranger writes as .h5 files.

use std::collections::BTreeSet;

use hdf5_pure::{File, Group};
use setwise_data::{Contents, DecodedMatrix, SampleSheet, limits};
use setwise_report::{Error, Result, words::listed};

use crate::hdf5::{Rows, unreadable, values::Compressed};

const GENES: &str = "Gene Expression";

/// The matrix, or `None` if this is another kind of file.
pub(crate) fn decode(file: &File, file_size: Option<u64>) -> Option<Result<DecodedMatrix>> {
    // Since version 3 there is one group, `matrix`. Before, each genome had its own.
    let groups = file.root().groups().ok()?;
    let has_matrix =
        |name: &&String| ["barcodes", "indptr"].iter().all(|part| file.dataset(&format!("{name}/{part}")).is_ok());
    match groups.iter().filter(has_matrix).collect::<Vec<_>>()[..] {
        [] => None,
        [name] => Some(read(&file.group(name).ok()?, file_size)),
        ref genomes => Some(Err(Error::new(
            format!("The file has a matrix for each of several genomes: {}.", listed(genomes)),
            "Give the Matrix Market folder of one of them.",
        ))),
    }
}

fn read(matrix: &Group, file_size: Option<u64>) -> Result<DecodedMatrix> {
    let strings = |path: &str| {
        let dataset = matrix.dataset(path).map_err(unreadable)?;
        limits::ROWS.check(dataset.shape().map_err(unreadable)?.into_iter().fold(1, u64::saturating_mul))?;
        dataset.read_string().map_err(unreadable)
    };
    let is_old = matrix.dataset("gene_names").is_ok();
    let names = strings(if is_old { "gene_names" } else { "features/name" })?;
    let ids = strings(if is_old { "genes" } else { "features/id" })?;
    let kinds = if is_old { vec![GENES.to_owned(); names.len()] } else { strings("features/feature_type")? };
    let samples = strings("barcodes")?;
    if ids.len() != names.len() || kinds.len() != names.len() || samples.is_empty() {
        return Err(unreadable("its lists of features and barcodes are not complete"));
    }

    let mut contents = Contents { layout: "Cell Ranger".into(), ..Contents::default() };
    if kinds.iter().all(|kind| kind != GENES) {
        let cause =
            format!("The file has no gene expression. Its features are: {}.", listed(BTreeSet::from_iter(kinds)));
        return Err(Error::new(cause, "Give the matrix of a gene expression library."));
    }
    let rows = Rows::new(&kinds, &mut contents.notes);
    Ok(DecodedMatrix {
        genes: rows.keep(names),
        other_ids: rows.keep(ids),
        values: Compressed::open(matrix, samples.len(), rows.of_feature)?.values(file_size)?,
        sheet: SampleSheet { samples, columns: Vec::new() },
        embedding: None,
        holds_cells: true,
        only_scaled: false,
        contents,
    })
}

//! Seurat objects, with assays of version 3 or 4 (slots) or of version 5 (layers).

use setwise_data::{Contents, DecodedMatrix, Embedding, SampleSheet, SheetColumn};
use setwise_report::Result;

use super::{
    classes::empty,
    frame::{Frame, rows_of},
    input::damaged,
    matrix::{self, Matrix, Part},
    object::Object,
};
use crate::choice;

/// One matrix of an assay.
struct Layer<'a> {
    assay: &'a Object,
    /// Several, if it is split by sample: `counts.1`, `counts.2`. Each has its name in the assay.
    pieces: Vec<(String, &'a Object)>,
}

/// A layer with its genes and cells.
struct Joined<'a> {
    genes: Vec<String>,
    cells: Vec<String>,
    parts: Vec<Part<'a>>,
}

/// The name of the assay that is read unless another is asked for.
fn usual_assay(object: &Object, assays: &[(String, &Object)]) -> Option<String> {
    let active = object.attribute("active.assay").and_then(Object::names).unwrap_or_default();
    let known = || assays.iter().map(|(name, _)| name.clone());
    ["RNA".to_owned()].into_iter().chain(active).find(|name| known().any(|known| known == *name)).or(known().next())
}

/// The usual assay's name, and all layers. That assay's come first, and the others' are named as `SCT/data`.
fn layers(object: &Object) -> (String, Vec<(String, Layer<'_>)>) {
    let mut assays = object.attribute("assays").map_or_else(Vec::new, Object::elements);
    let usual = usual_assay(object, &assays).unwrap_or_default();
    assays.sort_by_key(|(name, _)| *name != usual);
    let mut layers: Vec<(String, Layer)> = Vec::new();
    for (assay_name, assay) in assays {
        let slots = || {
            ["counts", "data", "scale.data"].into_iter().filter_map(|name| Some((name.into(), assay.attribute(name)?)))
        };
        let mut pieces: Vec<(String, &Object)> =
            assay.attribute("layers").map_or_else(|| slots().collect(), Object::elements);
        pieces.retain(|(_, piece)| !is_empty(piece));
        let stem = |name: &str| {
            let is_piece_of = |stem: &&str| name.strip_prefix(stem).is_some_and(|rest| rest.starts_with('.'));
            let stem = ["counts", "data", "scale.data"].into_iter().find(is_piece_of);
            stem.filter(|stem| pieces.iter().all(|(name, _)| name != stem)).unwrap_or(name).to_owned()
        };
        for piece in &pieces {
            let name = if assay_name == usual { stem(&piece.0) } else { format!("{assay_name}/{}", stem(&piece.0)) };
            match layers.iter_mut().find(|(known, _)| *known == name) {
                Some((_, layer)) => layer.pieces.push(piece.clone()),
                None => layers.push((name, Layer { assay, pieces: vec![piece.clone()] })),
            }
        }
    }
    (usual, layers)
}

fn is_empty(matrix: &Object) -> bool {
    matrix.attribute("dim").or(matrix.attribute("Dim")).and_then(Object::integers).is_some_and(|dim| dim.contains(&0))
}

/// How many values the first matrix has.
pub(super) fn size(object: &Object) -> u64 {
    let joined = layers(object).1.first().and_then(|(_, layer)| layer.join().ok());
    joined.map_or(0, |joined| joined.genes.len() as u64 * joined.cells.len() as u64)
}

impl<'a> Layer<'a> {
    fn join(&self) -> Result<Joined<'a>> {
        let matrices = self.pieces.iter().map(|(_, piece)| Matrix::of(piece)).collect::<Result<Vec<_>>>()?;
        self.arrange(matrices).ok_or_else(|| damaged("an assay does not agree with its genes and cells"))
    }

    fn arrange(&self, mut matrices: Vec<Matrix<'a>>) -> Option<Joined<'a>> {
        if self.assay.attribute("layers").is_none() {
            let matrix = matrices.pop()?;
            return Some(Joined { genes: matrix.names(0)?, cells: matrix.names(1)?, parts: vec![Part::whole(matrix)] });
        }
        let (genes, rows) = self.members("features")?;
        let (cells, columns) = self.members("cells")?;
        let parts = matrices.into_iter().zip(rows).zip(columns).map(|((matrix, rows), columns)| {
            (rows.len() == matrix.rows && columns.len() == matrix.columns).then_some(Part { matrix, rows, columns })
        });
        Some(Joined { genes, cells, parts: parts.collect::<Option<_>>()? })
    }

    /// The features or cells that some piece has, and each piece's as indices of these.
    ///
    /// The assay keeps a logical matrix with a row for each feature or cell, and a column for each piece.
    fn members(&self, slot: &str) -> Option<(Vec<String>, Vec<Vec<usize>>)> {
        let map = self.assay.attribute(slot)?;
        let sides = map.attribute("dimnames")?.elements();
        let names = sides.first()?.1.names()?;
        let pieces = sides.get(1)?.1.names()?;
        let column = |(name, _): &(String, &Object)| {
            let start = pieces.iter().position(|piece| piece == name)?.checked_mul(names.len())?;
            map.integers()?.get(start..)?.get(..names.len())
        };
        let columns: Vec<&[i32]> = self.pieces.iter().map(column).collect::<Option<_>>()?;
        let used: Vec<usize> = (0..names.len()).filter(|&row| columns.iter().any(|column| column[row] == 1)).collect();
        let indices = |column: &&[i32]| (0..used.len()).filter(|&index| column[used[index]] == 1).collect();
        Some((used.iter().map(|&row| names[row].clone()).collect(), columns.iter().map(indices).collect()))
    }
}

pub(super) fn decode(object: &Object, wanted: Option<&str>, mut contents: Contents) -> Result<DecodedMatrix> {
    let (usual, layers) = layers(object);
    let (names, layers): (Vec<String>, Vec<Layer>) = layers.into_iter().unzip();
    if names.is_empty() {
        return Err(empty(object));
    }
    let wanted = wanted.map(|name| name.strip_prefix(&format!("{usual}/")).unwrap_or(name));
    let main = names.iter().position(|name| name == "data").unwrap_or(0);
    let profile = |index: usize| layers[index].join().map(|joined| joined.parts[0].matrix.profile(joined.genes.len()));
    let choice = choice::matrix(&names, main, wanted, profile, &mut contents)?;
    let layer = &layers[choice.index];
    let Joined { genes, cells, parts } = layer.join()?;
    if usual != "RNA" && !names[choice.index].contains('/') {
        contents.notes.info(format!("The object has no assay RNA, so its active assay, {usual}, was read."));
    }
    if parts.len() > 1 {
        let note = format!("{} layers were joined. A gene that one of them lacks is zero in its cells.", parts.len());
        contents.notes.info(note);
    }
    let about_genes = layer.assay.attribute("meta.features").or(layer.assay.attribute("meta.data")).and_then(Frame::of);
    Ok(DecodedMatrix {
        values: matrix::join(&parts, genes.len(), cells.len())?,
        other_ids: about_genes.map_or_else(Vec::new, |frame| frame.other_ids(genes.len())),
        genes,
        embedding: embedding(object, &cells),
        sheet: sheet(object, cells),
        holds_cells: true,
        only_scaled: choice.only_scaled,
        contents,
    })
}

/// `meta.data`, and the cells' identities as `ident` if no column holds them: cell types are often named only there.
fn sheet(object: &Object, cells: Vec<String>) -> SampleSheet {
    let mut sheet = match object.attribute("meta.data").and_then(Frame::of) {
        Some(frame) => frame.own_sheet(cells),
        None => SampleSheet { samples: cells, columns: Vec::new() },
    };
    if let Some(identities) = object.attribute("active.ident")
        && let Some(names) = identities.attribute("names").and_then(Object::names)
        && names.len() == identities.len()
    {
        let values = rows_of(&sheet.samples, &names).into_iter().map(|row| identities.text(row?)).collect();
        let column = SheetColumn { name: "ident".into(), values };
        let is_new = sheet.columns.iter().all(|known| known.values != column.values && known.name != column.name);
        sheet.columns.extend((is_new && column.levels().len() > 1).then_some(column));
    }
    sheet
}

fn embedding(object: &Object, cells: &[String]) -> Option<Embedding> {
    let reductions = object.attribute("reductions")?.elements();
    choice::embeddings(reductions.iter().map(|(name, _)| name.as_str())).into_iter().find_map(|(index, name)| {
        let points = Matrix::of(reductions[index].1.attribute("cell.embeddings")?).ok()?;
        points.embedding(name, &rows_of(cells, &points.names(0)?))
    })
}

//! Which files make one input together.

use super::{Piece, Preview};
use crate::{Role, source::base_name};

/// Sorts files into inputs: each is a role and the indices in `previews` of the files to give together for it.
///
/// A Matrix Market file goes with its lists, files of one sample go with each other and their GDC sheet, and all gene
/// set files go together. Any other file stands alone. A file without a role is in no group.
pub fn group(previews: &[&Preview]) -> Vec<(Role, Vec<usize>)> {
    let has_market = previews.iter().any(|preview| preview.piece == Some(Piece::Market));
    let kind = |preview: &Preview| {
        // Older Cell Ranger's list of genes could be any list.
        let is_gene_list =
            has_market && base_name(&preview.name).to_ascii_lowercase().contains("genes.tsv") && !preview.has_header;
        if is_gene_list { Some((Role::Expression, Some(Piece::Market))) } else { Some((preview.role?, preview.piece)) }
    };
    let mut groups: Vec<(Role, Vec<usize>)> = Vec::new();
    for (index, preview) in previews.iter().enumerate() {
        let Some((role, piece)) = kind(preview) else { continue };
        let joins = |files: &[usize]| {
            (piece.is_some() || role == Role::Sets) && kind(previews[files[0]]) == Some((role, piece))
        };
        match groups.iter_mut().find(|(_, files)| joins(files)) {
            Some((_, files)) => files.push(index),
            None => groups.push((role, vec![index])),
        }
    }
    groups
}

//! Which files serve as each input, where several could.

use std::collections::BTreeMap;

use setwise_data::{Preview, Role, group};

use super::{DataFile, Files, INPUTS, first_of};

impl Files {
    /// The files of each input.
    ///
    /// One that cannot be read never serves. Of the rest, the user's latest choice comes first. Next come a matrix and
    /// the sheet that names its samples. Otherwise a file stays in use when another arrives, and of those that arrive
    /// together, the one with most merit is used.
    pub fn inputs(&self) -> BTreeMap<&'static str, Vec<String>> {
        let mut inputs = BTreeMap::<_, Vec<String>>::new();
        for &input in INPUTS {
            let by_itself = first_of(input.role) == Some(input);
            let is_offered = |file: &&DataFile| {
                self.chosen.get(&file.name).map_or(by_itself, |name| name == input.name)
                    && self.namesake(file).is_none()
            };
            let (files, previews): (Vec<&DataFile>, Vec<&Preview>) =
                self.list.iter().filter(is_offered).filter_map(|file| Some((file, file.readable()?))).unzip();
            let matrix = inputs.get("expression").map_or(&[][..], Vec::as_slice);
            let is_paired = |file: &DataFile| match input.role {
                Role::Samples => matrix.iter().any(|name| file.describes(name)),
                _ => self.list.iter().any(|sheet| sheet.describes(&file.name)),
            };
            let standing = |indices: &Vec<usize>| {
                let mut turn = 0;
                let mut paired = false;
                let mut arrival = u32::MAX;
                let mut merit = 0;
                for &index in indices {
                    let file = files[index];
                    if file.arrival.is_none() || self.chosen.contains_key(&file.name) {
                        turn = turn.max(file.turn + 1);
                    }
                    paired |= is_paired(file);
                    arrival = arrival.min(file.arrival.unwrap_or(0));
                    merit += previews[index].merit;
                }
                let is_whole = previews[indices[0]].piece.is_none() || (indices.len() > 1 && merit > 0);
                [turn.into(), paired.into(), is_whole.into(), (u32::MAX - arrival).into(), merit]
            };
            let groups = group(&previews).into_iter().filter(|(role, _)| *role == input.role);
            if let Some(indices) = groups.map(|(_, indices)| indices).rev().max_by_key(standing) {
                inputs.insert(input.name, indices.iter().map(|&index| files[index].name.clone()).collect());
            }
        }
        inputs
    }
}

impl DataFile {
    /// Its preview, if it has been looked at and has no fault.
    pub fn readable(&self) -> Option<&Preview> {
        self.preview.as_ref().filter(|preview| preview.error.is_none())
    }

    fn describes(&self, matrix: &String) -> bool {
        self.readable().is_some_and(|preview| preview.describes.contains(matrix))
    }
}

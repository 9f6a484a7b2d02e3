//! Looks at all of a user's files at once, so that each is evidence for the others.

use std::{cell::RefCell, rc::Rc};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use setwise_report::{Error, Result, words::count};

use super::{Piece, Preview, group, look::Look};
use crate::{Corrections, Role, Source, file_of};

/// A larger matrix is read to its end only once it is in use.
const LARGEST_RIVAL: u64 = 32 << 20;

/// A file to look at.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Offer {
    /// Its name, or the [`sheet_key`](crate::sheet_key) of a workbook.
    pub name: String,
    /// Its role, if that is settled.
    pub role: Option<Role>,
    /// How to read it.
    pub corrections: Corrections,
}

/// An offer, the version of its file, and whether a matrix is read whole.
type Key = (Offer, u64, bool);

/// Looks at files, and keeps what it saw of them for the next time.
#[derive(Default)]
pub struct Inspector(RefCell<FxHashMap<Key, Rc<Look>>>);

impl Inspector {
    /// A preview for each offer. `version` tells a file from others of its name, and `open` gives it, decoded.
    pub async fn inspect(
        &self,
        offers: &[Offer],
        version: impl Fn(&str) -> u64,
        open: impl AsyncFn(&str) -> Result<Source>,
    ) -> Vec<Preview> {
        let earlier = self.0.take();
        let look = async |offer: &Offer, whole: bool| {
            let key = (offer.clone(), version(file_of(&offer.name)), whole);
            let look = match earlier.get(&key) {
                Some(look) => Rc::clone(look),
                None => match open(file_of(&offer.name)).await {
                    Ok(source) => Rc::new(look_at(&source, offer, whole)),
                    // The cause may pass, so this is not kept.
                    Err(error) => return Rc::new(unopened(offer, error)),
                },
            };
            self.0.borrow_mut().insert(key, Rc::clone(&look));
            look
        };
        let mut looks = Vec::new();
        for offer in offers {
            looks.push(look(offer, false).await);
        }
        let mut previews: Vec<Preview> = looks.iter().map(|look| look.preview.clone()).collect();

        let matrices = joined_matrices(&looks, &previews);
        for (index, offer) in offers.iter().enumerate() {
            // A sheet of one column of whole numbers looks like one more sample among the files of a matrix.
            let other_file = |files: &[usize]| files.iter().copied().find(|&file| file != index);
            let named: Vec<_> = matrices
                .iter()
                .filter_map(|(files, matrix)| {
                    Some((other_file(files)?, looks[index].naming_of(matrix, &offer.corrections)?))
                })
                .collect();
            let Some((_, naming)) = named.first() else { continue };
            let sheet = Offer { role: Some(Role::Samples), corrections: naming.corrections.clone(), ..offer.clone() };
            previews[index] = look(&sheet, false).await.preview.clone();
            previews[index].describes = named.iter().map(|&(file, _)| offers[file].name.clone()).collect();
        }
        refuse_short_samples(&looks, &mut previews);

        // One matrix must not take the place of another, and then turn out to be damaged.
        let rivals = matrix_groups(&previews);
        for &index in rivals.iter().flatten().filter(|_| rivals.len() > 1) {
            if previews[index].piece.is_none() && !looks[index].is_decoded && looks[index].size <= LARGEST_RIVAL {
                previews[index] = look(&offers[index], true).await.preview.clone();
            }
        }
        previews
    }
}

fn look_at(source: &Source, offer: &Offer, whole: bool) -> Look {
    let mut look = Look::new(source, offer.role, &offer.corrections);
    if whole {
        look.read_whole(source, &offer.corrections);
    }
    look.preview.name.clone_from(&offer.name);
    look
}

fn unopened(offer: &Offer, error: Error) -> Look {
    let preview = Preview { name: offer.name.clone(), role: offer.role, error: Some(error), ..Preview::default() };
    Look { preview, ..Look::default() }
}

/// The files of each matrix that can be read, as far as is known.
fn matrix_groups(previews: &[Preview]) -> Vec<Vec<usize>> {
    let readable: Vec<usize> = (0..previews.len()).filter(|&index| previews[index].error.is_none()).collect();
    let groups = group(&readable.iter().map(|&index| &previews[index]).collect::<Vec<_>>());
    let matrices = groups.into_iter().filter(|(role, _)| *role == Role::Expression);
    matrices.map(|(_, files)| files.into_iter().map(|file| readable[file]).collect()).collect()
}

/// Each matrix's files, with their samples and sizes put together.
fn joined_matrices(looks: &[Rc<Look>], previews: &[Preview]) -> Vec<(Vec<usize>, Look)> {
    let join = |files: Vec<usize>| {
        let samples = files.iter().flat_map(|&file| looks[file].samples.iter().cloned()).collect();
        let size = files.iter().map(|&file| looks[file].size).sum();
        (files, Look { samples, size, ..Look::default() })
    };
    matrix_groups(previews).into_iter().map(join).collect()
}

/// The files of one matrix have the same genes, so one with far fewer rows than most is cut short or something else.
fn refuse_short_samples(looks: &[Rc<Look>], previews: &mut [Preview]) {
    let is_sample = |preview: &Preview| preview.piece == Some(Piece::Sample) && preview.merit > 0;
    let samples: Vec<usize> = (0..looks.len()).filter(|&index| is_sample(&previews[index])).collect();
    let mut lines: Vec<usize> = samples.iter().map(|&index| looks[index].lines).collect();
    lines.sort_unstable();
    for index in samples {
        let look = &looks[index];
        if look.is_short && 2 * look.lines < lines[lines.len() / 2] {
            let cause = format!("It has {}, far fewer than the other samples' files.", count(look.lines, "row"));
            let error = Error::new(cause, "If it is a sample, copy it again. If not, give it another role.");
            previews[index].error = Some(error.in_file(&look.preview.name));
        }
    }
}

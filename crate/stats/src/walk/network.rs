//! Sorts eight lists of ranks at once, one in each lane of a vector, by Batcher's bitonic network.
//!
//! Every comparison puts the lesser first, so the network needs no padding to a power of two: a missing partner would
//! be the greatest value and stay where it is. The short strides run on blocks held in registers.

use wide::{f64x4, i16x8, i32x4, i32x8};

/// Vectors in a block.
pub(super) const BLOCK: usize = 8;

/// Eight ranks.
pub(super) trait Lanes: Copy {
    /// A rank beyond any real one, in every lane.
    const LAST: Self;
    /// The lesser and the greater in each lane.
    fn ordered(self, other: Self) -> (Self, Self);
    fn get(&self, lane: usize) -> u32;
    fn set(&mut self, lane: usize, rank: u32);
    /// The four ranks from lane `FIRST` on.
    fn four<const FIRST: usize>(&self) -> f64x4;
}

/// Ranks are stored with their top bit flipped, since every processor compares signed 16-bit lanes.
impl Lanes for i16x8 {
    const LAST: Self = Self::from_array([i16::MAX; 8]);

    #[inline(always)]
    fn ordered(self, other: Self) -> (Self, Self) {
        (self.min(other), self.max(other))
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> u32 {
        u32::from(bytemuck::cast_ref::<_, [u16; 8]>(self)[lane] ^ 0x8000)
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, rank: u32) {
        bytemuck::cast_mut::<_, [u16; 8]>(self)[lane] = rank as u16 ^ 0x8000;
    }

    #[inline(always)]
    fn four<const FIRST: usize>(&self) -> f64x4 {
        i32x8::from_i16x8(*self).four::<FIRST>() + 32768.0
    }
}

impl Lanes for i32x8 {
    const LAST: Self = Self::from_array([i32::MAX; 8]);

    #[inline(always)]
    fn ordered(self, other: Self) -> (Self, Self) {
        (self.min(other), self.max(other))
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> u32 {
        bytemuck::cast_ref::<_, [u32; 8]>(self)[lane]
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, rank: u32) {
        bytemuck::cast_mut::<_, [u32; 8]>(self)[lane] = rank;
    }

    #[inline(always)]
    fn four<const FIRST: usize>(&self) -> f64x4 {
        f64x4::from_i32x4(bytemuck::cast::<_, [i32x4; 2]>(*self)[FIRST / 4])
    }
}

/// Applies the listed comparisons to a block. A macro, so that the indices are constants and the block stays in registers.
macro_rules! compare {
    ($block:ident: $($low:literal $high:literal),*) => {{
        let mut held = *$block;
        $((held[$low], held[$high]) = held[$low].ordered(held[$high]);)*
        *$block = held;
    }};
}

/// Sorts each lane across all the blocks.
#[inline(never)]
pub(super) fn sort<L: Lanes>(blocks: &mut [[L; BLOCK]]) {
    for block in &mut *blocks {
        compare!(block: 0 2, 1 3, 4 6, 5 7, 0 4, 1 5, 2 6, 3 7, 0 1, 2 3, 4 5, 6 7, 2 4, 3 5, 1 4, 3 6, 1 2, 3 4, 5 6);
    }
    let mut run = 1;
    while run < blocks.len() {
        for pair in blocks.chunks_mut(2 * run).filter(|pair| pair.len() > run) {
            merge(pair, run);
        }
        run *= 2;
    }
}

/// Merges the sorted first `run` blocks with the sorted rest.
#[inline(always)]
fn merge<L: Lanes>(blocks: &mut [[L; BLOCK]], run: usize) {
    let (left, right) = blocks.split_at_mut(run);
    for (low, high) in left.iter_mut().rev().zip(right) {
        low.iter_mut().rev().zip(high).for_each(|(low, high)| (*low, *high) = low.ordered(*high));
    }
    let mut stride = run / 2;
    while stride > 0 {
        for (left, right) in blocks.chunks_mut(2 * stride).filter_map(|pair| pair.split_at_mut_checked(stride)) {
            for (low, high) in left.iter_mut().zip(right) {
                low.iter_mut().zip(high).for_each(|(low, high)| (*low, *high) = low.ordered(*high));
            }
        }
        stride /= 2;
    }
    for block in blocks {
        compare!(block: 0 4, 1 5, 2 6, 3 7, 0 2, 1 3, 4 6, 5 7, 0 1, 2 3, 4 5, 6 7);
    }
}

//! Random streams that depend only on the seed and on what they are for, never on the worker that draws them.

use rand::SeedableRng;

/// The generator behind every stream.
pub type Stream = rand_xoshiro::Xoshiro256PlusPlus;

/// The stream for one `purpose`, such as `"relabelling"`, and one position in it, such as `[group, draw]`.
pub fn stream(seed: u64, purpose: &str, position: &[u64]) -> Stream {
    let words = purpose.bytes().map(u64::from).chain(position.iter().copied());
    Stream::seed_from_u64(words.fold(scramble(seed), |state, word| scramble(state ^ word)))
}

/// A number below `count` from 32 random bits, so that one draw can make two choices. None is likelier than another by
/// more than `count` in four thousand million.
#[inline(always)]
pub(crate) fn pick(bits: u32, count: u32) -> u32 {
    ((u64::from(bits) * u64::from(count)) >> 32) as u32
}

/// One step of SplitMix64 (Steele 2014): a bijection in which every bit of the input moves every bit of the output.
fn scramble(word: u64) -> u64 {
    let word = word.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ (word >> 31)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::RngExt;

    use super::*;

    #[test]
    fn streams_repeat_and_neighbours_differ() {
        let first = |seed, purpose, position: [u64; 2]| stream(seed, purpose, &position).random::<u64>();
        assert_eq!(first(1, "a", [2, 3]), first(1, "a", [2, 3]));
        let all = (0..1000).flat_map(|i| ["a", "b"].map(|purpose| first(i / 100, purpose, [i / 10 % 10, i % 10])));
        assert_eq!(all.collect::<HashSet<_>>().len(), 2000);
    }
}

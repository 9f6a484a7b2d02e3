//! A subset of the ranks, as a bit for each. Its members come out in order without a sort.

/// How many members of a word are listed without a branch.
const AT_ONCE: usize = 4;

pub(super) struct Bits(Vec<u64>);

impl Bits {
    /// The empty subset of a ranking of this length.
    pub fn new(length: usize) -> Self {
        Self(vec![0; length.div_ceil(64)])
    }

    /// Room for [`Bits::list`] to list `size` members.
    pub fn room(size: usize) -> Vec<u32> {
        vec![0; size + AT_ONCE]
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    pub fn holds(&self, rank: u32) -> bool {
        self.0[rank as usize / 64] >> (rank % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn flip(&mut self, rank: u32) {
        self.0[rank as usize / 64] ^= 1 << (rank % 64);
    }

    /// The members, in increasing order. A few are written for each word of 64 ranks whether it has them or not, which
    /// is faster than finding out.
    #[inline(never)]
    pub fn list<'a>(&self, room: &'a mut [u32]) -> &'a [u32] {
        let mut count = 0;
        for (start, &word) in (0_u32..).step_by(64).zip(&self.0) {
            let mut bits = word;
            loop {
                for rank in &mut room[count..count + AT_ONCE] {
                    *rank = start + bits.trailing_zeros();
                    count += usize::from(bits != 0);
                    bits &= bits.wrapping_sub(1);
                }
                if bits == 0 {
                    break;
                }
            }
        }
        &room[..count]
    }
}

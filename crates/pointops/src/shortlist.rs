//! Keeps the `k` lowest of a stream of pairs, a vector at a time.
//!
//! A heap would take a hard-to-predict branch at each step. This list instead admits everything
//! below a limit, and now and then lowers the limit by counting.

use crate::tree::{FAN, Scan};
use fearless_simd::{i32x16, mask32x16, prelude::*};
use fearless_simd_macros::simd;

/// Ordered by `.0`, then `.1`. Both are non-negative, and no two pairs are equal.
pub type Pair = (i32, i32);

/// Sorting by counting is quadratic, and loses to a comparison sort beyond this length.
const COUNTING_SORT_LIMIT: usize = 96;

pub struct Shortlist {
    k: usize,
    len: usize,
    /// The length at which the limit is next lowered.
    crowded: usize,
    keys: Vec<i32>,
    ties: Vec<i32>,
    sorted: Vec<u64>,
    /// Pairs from this one up are known not to be among the `k` lowest.
    pub limit: Pair,
}

/// Whether each lane's pair is below the other's.
#[inline(always)]
pub fn below<S: Simd, V: SimdInt<S, Element = i32>>(pair: (V, V), other: (V, V)) -> V::Mask
where
    V::Mask: SimdMask<S, Ints = V>,
{
    // A true mask is -1, which turns the `<` of the keys into `<=`.
    (pair.0 + pair.1.simd_lt(other.1).to_vector()).simd_lt(other.0)
}

impl Shortlist {
    /// `burst` is the most pairs that are pushed between two calls of [`Self::prune`].
    pub fn new(k: usize, burst: usize) -> Self {
        let capacity = Self::slack_length(k) + burst + 2 * FAN;
        let (keys, ties) = (vec![0; capacity], vec![0; capacity]);
        Self { k, len: 0, crowded: 0, keys, ties, sorted: vec![0; capacity], limit: (0, 0) }
    }

    fn slack_length(k: usize) -> usize {
        2 * k + FAN
    }

    pub fn restart(&mut self, limit: Pair) {
        // The first limit is wanted early, because it is what lets a search skip leaves.
        (self.len, self.crowded, self.limit) = (0, self.k + FAN, limit);
    }

    /// Adds the wanted lanes that are below the limit.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, pair: (S::i32s, S::i32s), wanted: S::mask32s) {
        let limit = (S::i32s::splat(simd, self.limit.0), S::i32s::splat(simd, self.limit.1));
        let admitted = wanted & below(pair, limit);
        let free = self.len..self.len + S::i32s::LEN;
        pair.0.compress(admitted).store_slice(&mut self.keys[free.clone()]);
        pair.1.compress(admitted).store_slice(&mut self.ties[free]);
        self.len += admitted.to_bitmask().count_ones() as usize;
    }

    /// Adds the indices inside `reach`, which come in order. So the first `k` close the list.
    #[inline(always)]
    pub fn push_in_order<S: Simd>(&mut self, scan: Scan<S>, reach: f32) {
        let (keys, ties, mut len) = (&mut self.keys[..], &mut self.ties[..], self.len);
        for (distances, indices) in scan {
            let (inside, bits): (_, S::i32s) = (distances.simd_lt(reach), distances.bitcast());
            indices.compress(inside).store_slice(&mut keys[len..len + S::i32s::LEN]);
            bits.compress(inside).store_slice(&mut ties[len..len + S::i32s::LEN]);
            len += inside.to_bitmask().count_ones() as usize;
            if len >= self.k {
                self.limit = (-1, 0);
                break;
            }
        }
        self.len = len;
    }

    /// The keys and ties of the first `k` pairs, as they came.
    pub fn first_pushed(&self) -> (&[i32], &[i32]) {
        (&self.keys[..self.len.min(self.k)], &self.ties[..self.len.min(self.k)])
    }

    /// Lowers the limit, if the list has grown long enough for that to pay.
    #[inline(always)]
    pub fn prune<S: Simd>(&mut self, simd: S) {
        while self.len >= self.crowded {
            shorten(simd, self);
            self.crowded = Self::slack_length(self.k);
        }
    }

    /// The `k` lowest pairs in order, each as `key << 32 | tie`.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S) -> &[u64] {
        if self.len > self.k.next_multiple_of(FAN) + FAN / 2 {
            shorten(simd, self);
        }
        let len = self.len;
        if len <= COUNTING_SORT_LIMIT {
            for start in (0..len).step_by(FAN) {
                let keys = i32x16::from_slice(simd, &self.keys[start..start + FAN]);
                let ties = i32x16::from_slice(simd, &self.ties[start..start + FAN]);
                let ranks = self.ranks(simd, (keys, ties)).to_array();
                for (at, rank) in (start..len).zip(ranks) {
                    self.sorted[rank as usize] = self.packed(at);
                }
            }
        } else {
            (0..len).for_each(|at| self.sorted[at] = self.packed(at));
            self.sorted[..len].sort_unstable();
        }
        &self.sorted[..len.min(self.k)]
    }

    #[inline(always)]
    fn packed(&self, at: usize) -> u64 {
        (self.keys[at] as u64) << 32 | self.ties[at] as u64
    }

    /// How many of the list's pairs are below each lane's.
    #[inline(always)]
    fn ranks<S: Simd>(&self, simd: S, pairs: (i32x16<S>, i32x16<S>)) -> i32x16<S> {
        let mut ranks = i32x16::splat(simd, 0);
        for (&key, &tie) in self.keys[..self.len].iter().zip(&self.ties[..self.len]) {
            let listed = (i32x16::splat(simd, key), i32x16::splat(simd, tie));
            ranks -= below(listed, pairs).to_vector();
        }
        ranks
    }
}

/// Drops at least one pair, and usually all but a few more than `k`. The list is longer than `k`.
#[simd]
fn shorten<S: Simd>(simd: S, list: &mut Shortlist) {
    let len = list.len;
    let keys = i32x16::from_fn(simd, |lane| list.keys[lane * len / FAN]);
    let ties = i32x16::from_fn(simd, |lane| list.ties[lane * len / FAN]);
    let ranks = list.ranks(simd, (keys, ties));
    let enough: mask32x16<S> = ranks.simd_ge(list.k as i32);
    list.limit = if enough.any_true() {
        let best = enough.select(ranks, i32x16::splat(simd, i32::MAX)).reduce_min();
        let lane = ranks.simd_eq(best).to_bitmask().trailing_zeros() as usize;
        (keys[lane], ties[lane])
    } else {
        (0..len).for_each(|at| list.sorted[at] = list.packed(at));
        let (_, &mut limit, _) = list.sorted[..len].select_nth_unstable(list.k);
        ((limit >> 32) as i32, limit as i32)
    };

    let lanes = S::i32s::LEN;
    list.keys[len..len + lanes].fill(i32::MAX);
    list.ties[len..len + lanes].fill(i32::MAX);
    list.len = 0;
    for start in (0..len).step_by(lanes) {
        let keys = S::i32s::from_slice(simd, &list.keys[start..start + lanes]);
        let ties = S::i32s::from_slice(simd, &list.ties[start..start + lanes]);
        list.push(simd, (keys, ties), S::mask32s::splat(simd, true));
    }
}

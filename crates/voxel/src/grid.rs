use crate::{Cell, Error, Point, Result};
use fearless_simd::{Level, dispatch};
use std::array;

/// How many cells a grid reaches from its origin, each way along each axis.
pub const REACH: usize = 1 << 20;

/// Points that are handled at once: enough to fill SIMD vectors, and few enough to stay in L1.
pub(crate) const BLOCK: usize = 64;

/// Cubes of one size. A cube holds its lower faces, and not its upper ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    origin: Point,
    size: f32,
}

impl Grid {
    /// `origin` is the lowest corner of cell `[0, 0, 0]`, and `size` is a cell's edge.
    pub fn new(origin: Point, size: f32) -> Result<Self> {
        if !(size.is_normal() && size > 0.0) {
            Err(Error::CellSize(size))
        } else if !origin.iter().all(|value| value.is_finite()) {
            Err(Error::Origin(origin))
        } else {
            Ok(Self { origin, size })
        }
    }

    /// A grid that starts at the minimum corner of `points`.
    pub fn from_corner(points: &[Point], size: f32) -> Result<Self> {
        Self::new(dispatch!(Level::new(), _simd => corner(points, |a, b| a < b)), size)
    }

    /// A grid in which `points` span `count` cells along their longest side.
    pub fn with_cell_count(points: &[Point], count: usize) -> Result<Self> {
        if !(1..=REACH).contains(&count) {
            return Err(Error::CellCount(count));
        }
        let (low, high) = (corner(points, |a, b| a < b), corner(points, |a, b| a > b));
        let longest = (0..3).map(|axis| high[axis] - low[axis]).fold(0.0, f32::max);
        let mut size = (longest / count as f32).max(f32::MIN_POSITIVE);
        // The farthest point would otherwise lie on the lower face of one cell more.
        while longest / size >= count as f32 {
            size = size.next_up();
        }
        Self::new(low, size)
    }

    /// The lowest corner of cell `[0, 0, 0]`.
    pub fn origin(&self) -> Point {
        self.origin
    }

    /// A cell's edge.
    pub fn size(&self) -> f32 {
        self.size
    }

    /// The middle of a cell.
    pub fn centre(&self, cell: Cell) -> Point {
        array::from_fn(|axis| self.origin[axis] + (cell[axis] as f32 + 0.5) * self.size)
    }

    /// The cell of each point.
    pub fn cells(&self, points: &[Point]) -> Result<Vec<Cell>> {
        let mut cells = Vec::with_capacity(points.len());
        self.for_each_block(points, |keys| cells.extend(keys.iter().copied().map(cell_of_key)))?;
        Ok(cells)
    }

    /// Hands over the points' cells, each as one number, at most [`BLOCK`] at a time.
    pub(crate) fn for_each_block(
        &self,
        points: &[Point],
        mut visit: impl FnMut(&[u64]),
    ) -> Result<()> {
        let (level, origins, mut keys) = (Level::new(), [self.origin; BLOCK], [0; BLOCK]);
        for (number, block) in points.chunks(BLOCK).enumerate() {
            if !dispatch!(level, _simd => self.keys(block, &origins, &mut keys)) {
                let sound =
                    block.iter().take_while(|point| self.keys(&[**point], &origins, &mut keys));
                let index = number * BLOCK + sound.count();
                return Err(Error::OutOfReach { index, point: points[index] });
            }
            visit(&keys[..block.len()]);
        }
        Ok(())
    }

    /// Returns whether every point is within reach.
    #[inline(always)]
    fn keys(&self, points: &[Point], origins: &[Point], keys: &mut [u64]) -> bool {
        // Floats from 2^23 up are whole numbers, so this puts cell + REACH in the low 21 bits
        // without the saturating cast, which does not vectorise.
        const SHIFT: f32 = ((1 << 23) + REACH) as f32;
        const FIRST: u32 = ((1 << 23) as f32).to_bits();
        let (mut fields, mut all_bits) = ([[0; 3]; BLOCK], 0);
        // As one run of numbers, which vectorises where triples do not.
        let values = points.as_flattened().iter().zip(origins.as_flattened());
        for (field, (value, origin)) in fields.as_flattened_mut().iter_mut().zip(values) {
            *field = (((value - origin) / self.size).floor() + SHIFT).to_bits().wrapping_sub(FIRST);
            all_bits |= *field;
        }
        for (key, &[x, y, z]) in keys.iter_mut().zip(&fields) {
            *key = u64::from(x) | u64::from(y) << FIELD_BITS | u64::from(z) << (2 * FIELD_BITS);
        }
        all_bits >> FIELD_BITS == 0
    }
}

const FIELD_BITS: usize = (2 * REACH).ilog2() as usize;

pub(crate) fn cell_of_key(key: u64) -> Cell {
    array::from_fn(|axis| ((key >> (axis * FIELD_BITS)) % (2 * REACH as u64)) as i32 - REACH as i32)
}

pub(crate) fn key_of_cell(cell: Cell) -> u64 {
    (0..3).map(|axis| ((cell[axis] + REACH as i32) as u64) << (axis * FIELD_BITS)).sum()
}

/// The coordinates that beat all others, or the origin if there are no points.
#[inline(always)]
fn corner(points: &[Point], beats: impl Fn(f32, f32) -> bool) -> Point {
    const RUN: usize = 16;
    let keep_best = |best: &mut [f32], values: &[f32]| {
        for (best, &value) in best.iter_mut().zip(values) {
            *best = if beats(value, *best) { value } else { *best };
        }
    };
    let mut best = [points.first().copied().unwrap_or_default(); RUN];
    let (runs, rest) = points.as_chunks::<RUN>();
    for run in runs {
        keep_best(best.as_flattened_mut(), run.as_flattened());
    }
    let mut corner = best[0];
    best.iter().chain(rest).for_each(|point| keep_best(&mut corner, point));
    corner
}

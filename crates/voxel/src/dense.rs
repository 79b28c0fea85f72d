//! A box of cells that is small enough for a table, which is several times quicker than hashing.

use crate::{Cell, Grid, Point, REACH};
use fearless_simd::{Level, dispatch};
use std::array;
use std::ops::Range;

const MOST_CELLS: usize = 1 << 20;
/// Points that are handled at once.
const BLOCK: usize = 512;

#[derive(Clone, Debug)]
pub struct Dense {
    low: Cell,
    sides: [usize; 3],
    /// For each cell, its number plus one, or 0.
    numbers: Vec<u32>,
}

/// What filling a box finds.
pub struct Filled {
    pub cells: Vec<Cell>,
    pub occupied: Vec<u32>,
    pub frames: Vec<Range<usize>>,
}

impl Dense {
    /// The cells between two corners and one more all round, unless that is too many.
    pub fn between(grid: Grid, corners: [Point; 2]) -> Option<Self> {
        let [low, high] = grid.cells(&corners).ok()?.try_into().ok()?;
        let low = low.map(|cell| cell - 1);
        let sides = array::from_fn(|axis| (high[axis] - low[axis]).max(1) as usize + 2);
        let volume = sides.iter().try_fold(1usize, |volume, &side| volume.checked_mul(side))?;
        let in_reach = low.iter().chain(&high).all(|cell| cell.unsigned_abs() as usize + 2 < REACH);
        (in_reach && volume <= MOST_CELLS).then(|| Self { low, sides, numbers: vec![0; volume] })
    }

    /// Numbers the cells of the frames' points in the order in which they are first seen.
    pub fn fill<'a, T: Copy + 'a>(
        &mut self,
        grid: Grid,
        frames: impl IntoIterator<Item = (&'a [T], impl Fn(T) -> Point)>,
    ) -> Filled {
        let (level, mut slots) = (Level::new(), [0; BLOCK]);
        let (mut first, mut occupied, mut spans) = (Vec::new(), Vec::new(), Vec::new());
        let (mut new_in_frame, mut new_in_clip) = ([0; BLOCK], [0; BLOCK]);
        // Until the end, the table holds the last frame that each cell was seen in.
        for (frame, (items, place)) in (1u32..).zip(frames) {
            let start = occupied.len();
            for block in items.chunks(BLOCK) {
                dispatch!(level, _simd => self.slots(grid, block, &place, &mut slots));
                let (last_seen, mut in_frame, mut in_clip) = (&mut self.numbers[..], 0, 0);
                for &slot in &slots[..block.len()] {
                    let before = std::mem::replace(&mut last_seen[slot as usize], frame);
                    new_in_frame[in_frame % BLOCK] = slot;
                    new_in_clip[in_clip % BLOCK] = slot;
                    in_frame += usize::from(before != frame);
                    in_clip += usize::from(before == 0);
                }
                occupied.extend_from_slice(&new_in_frame[..in_frame]);
                first.extend_from_slice(&new_in_clip[..in_clip]);
            }
            spans.push(start..occupied.len());
        }
        (1..).zip(&first).for_each(|(number, &slot)| self.numbers[slot as usize] = number);
        occupied.iter_mut().for_each(|slot| *slot = self.numbers[*slot as usize] - 1);
        let [width, height, _] = self.sides.map(|side| side as u32);
        let cell = |&slot: &u32| {
            let within = [slot % width, slot / width % height, slot / width / height];
            array::from_fn(|axis| self.low[axis] + within[axis] as i32)
        };
        Filled { cells: first.iter().map(cell).collect(), occupied, frames: spans }
    }

    #[inline]
    pub fn find(&self, cell: Cell) -> Option<u32> {
        let [x, y, z] = array::from_fn(|axis| (cell[axis] - self.low[axis]) as usize);
        let [width, height, depth] = self.sides;
        let inside = x < width && y < height && z < depth;
        inside.then(|| self.numbers[(z * height + y) * width + x])?.checked_sub(1)
    }

    #[inline(always)]
    fn slots<T: Copy>(
        &self,
        grid: Grid,
        items: &[T],
        place: impl Fn(T) -> Point,
        slots: &mut [u32],
    ) {
        // Floats from 2^23 up are whole numbers, which spares a cast that does not vectorise.
        const WHOLE: f32 = (1 << 23) as f32;
        let (density, sides) = (grid.size().recip(), self.sides.map(|side| side as f32));
        let corner: Point = array::from_fn(|i| grid.origin()[i] + self.low[i] as f32 * grid.size());
        for (slot, &item) in slots.iter_mut().zip(items) {
            let point = place(item);
            let along = |axis: usize| {
                let (cell, last) =
                    (((point[axis] - corner[axis]) * density).floor(), sides[axis] - 1.0);
                let cell = if cell > 0.0 { cell } else { 0.0 };
                if cell < last { cell } else { last }
            };
            let number = (along(2) * sides[1] + along(1)) * sides[0] + along(0);
            *slot = (number + WHOLE).to_bits() - WHOLE.to_bits();
        }
    }
}

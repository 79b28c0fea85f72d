//! Numbers cells in the order in which they are first seen.

use crate::Cell;
use crate::grid::{FIELD_BITS, cell_of_key};
use foldhash::HashMap;

/// Space is wrapped into a box of 32 by 64 by 32 cells, which holds a person in voxels of 35 mm.
const SLOTS: usize = 1 << 16;

#[derive(Clone, Debug)]
pub struct Numbering {
    numbers: HashMap<u64, u32>,
    /// The cell that was last asked for at each place of the box. It spares most of the hashing.
    recent: Box<[u32; SLOTS]>,
    keys: Vec<u64>,
    pub cells: Vec<Cell>,
}

impl Numbering {
    pub fn new() -> Self {
        let recent = vec![0; SLOTS].try_into().expect("it has that length");
        Self { numbers: HashMap::default(), recent, keys: Vec::new(), cells: Vec::new() }
    }

    #[inline(always)]
    pub fn number(&mut self, key: u64) -> u32 {
        let guess = self.recent[slot(key)];
        if self.keys.get(guess as usize) == Some(&key) { guess } else { self.look_up(key) }
    }

    #[cold]
    fn look_up(&mut self, key: u64) -> u32 {
        let number = *self.numbers.entry(key).or_insert_with(|| {
            self.keys.push(key);
            self.cells.push(cell_of_key(key));
            self.keys.len() as u32 - 1
        });
        self.recent[slot(key)] = number;
        number
    }

    #[inline]
    pub fn find(&self, key: u64) -> Option<u32> {
        match self.recent[slot(key)] {
            guess if self.keys.get(guess as usize) == Some(&key) => Some(guess),
            // No cell has been in this place, unless it is the first cell's.
            0 if self.keys.first().is_none_or(|&first| slot(first) != slot(key)) => None,
            _ => self.numbers.get(&key).copied(),
        }
    }

    /// The numbers of the cells that touch one, itself among them.
    pub fn around(&self, number: usize) -> impl Iterator<Item = u32> {
        const STEPS: [u64; 3] = [1, 1 << FIELD_BITS, 1 << (2 * FIELD_BITS)];
        let corner = self.keys[number].wrapping_sub(STEPS.iter().sum());
        let offset = |n: u64| n % 3 * STEPS[0] + n / 3 % 3 * STEPS[1] + n / 9 * STEPS[2];
        (0..27).filter_map(move |n| self.find(corner.wrapping_add(offset(n))))
    }
}

#[inline(always)]
fn slot(key: u64) -> usize {
    let [x, y, z] = [key, key >> (FIELD_BITS - 5), key >> (2 * FIELD_BITS - 11)];
    (x & 0x1f | y & 0x7e0 | z & 0xf800) as usize
}

//! Numbers cells in the order in which they are first seen.

use crate::Cell;
use crate::grid::cell_of_key;
use foldhash::HashMap;

#[derive(Clone, Debug, Default)]
pub struct Numbering {
    numbers: HashMap<u64, u32>,
    pub cells: Vec<Cell>,
}

impl Numbering {
    #[inline]
    pub fn number(&mut self, key: u64) -> u32 {
        match self.numbers.get(&key) {
            Some(&number) => number,
            None => self.add(key),
        }
    }

    #[cold]
    fn add(&mut self, key: u64) -> u32 {
        let number = self.cells.len() as u32;
        self.numbers.insert(key, number);
        self.cells.push(cell_of_key(key));
        number
    }

    pub fn find(&self, key: u64) -> Option<u32> {
        self.numbers.get(&key).copied()
    }
}

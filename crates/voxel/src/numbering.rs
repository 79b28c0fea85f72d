//! Numbers cells in the order in which they are first seen.

use crate::Cell;
use crate::dense::Dense;
use crate::grid::cell_of_key;
use foldhash::HashMap;

#[derive(Clone, Debug, Default)]
pub struct Numbering {
    numbers: HashMap<u64, u32>,
    /// In place of `numbers`, for cells that a box has numbered. None is added to those.
    dense: Option<Dense>,
    pub cells: Vec<Cell>,
}

impl Numbering {
    pub fn of_box(dense: Dense, cells: Vec<Cell>) -> Self {
        Self { numbers: HashMap::default(), dense: Some(dense), cells }
    }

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

    #[inline]
    pub fn find(&self, key: u64) -> Option<u32> {
        match &self.dense {
            Some(dense) => dense.find(cell_of_key(key)),
            None => self.numbers.get(&key).copied(),
        }
    }
}

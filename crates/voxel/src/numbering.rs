//! Numbers cells in the order in which they are first seen.

use crate::dense::Dense;
use crate::grid::{cell_of_key, key_of_cell};
use crate::{Cell, REACH};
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

    /// Calls `visit` with the number of each cell that touches one, and of that one.
    #[inline]
    pub fn for_each_around(&self, [x, y, z]: Cell, mut visit: impl FnMut(usize)) {
        let in_reach =
            |cell: &Cell| cell.iter().all(|at| (-(REACH as i32)..REACH as i32).contains(at));
        for z in z - 1..z + 2 {
            for y in y - 1..y + 2 {
                for cell in [[x - 1, y, z], [x, y, z], [x + 1, y, z]] {
                    let number = match &self.dense {
                        Some(dense) => dense.find(cell),
                        None => in_reach(&cell).then(|| self.find(key_of_cell(cell))).flatten(),
                    };
                    number.inspect(|&number| visit(number as usize));
                }
            }
        }
    }
}

//! The processes that train one model together.

use std::fmt::Debug;

/// Processes that make the same calls in the same order. The first one writes the run's files.
pub trait Team: Debug {
    /// This process's number, from 0.
    fn rank(&self) -> usize;

    /// How many processes there are.
    fn size(&self) -> usize;

    /// Replaces each value by its sum over all processes. It returns once all have called it.
    fn sum(&self, values: &mut [f32]);
}

/// One process.
#[derive(Clone, Copy, Debug)]
pub struct Alone;

impl Team for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn sum(&self, _values: &mut [f32]) {}
}

impl dyn Team + '_ {
    /// Whether this is the first process.
    pub fn leads(&self) -> bool {
        self.rank() == 0
    }

    pub(crate) fn owns(&self, index: usize) -> bool {
        index % self.size() == self.rank()
    }

    /// Returns once all have called it.
    pub fn wait(&self) {
        self.sum(&mut [0.0]);
    }

    /// Whether each of `flags` is set in any process.
    pub fn any<const N: usize>(&self, flags: [bool; N]) -> [bool; N] {
        let mut votes = flags.map(f32::from);
        self.sum(&mut votes);
        votes.map(|votes| votes > 0.0)
    }
}

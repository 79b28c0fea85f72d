//! One call's inputs as plain memory, and its division into tasks.

use super::matrix::view;
use super::sparse::Weight;
use crate::torch::{Shared, thread_count};
use ndarray::ArrayView2;
use std::ops::Range;

pub struct Problem {
    pub clouds: usize,
    /// A cloud.
    pub points: usize,
    /// A cloud.
    pub groups: usize,
    /// A group, padding included.
    pub neighbours: usize,
    /// `[clouds * points, 3]`.
    pub positions: Shared<f32>,
    /// `[clouds * groups, 3]`.
    pub centres: Shared<f32>,
    /// `[clouds * groups, neighbours]`.
    pub members: Shared<i64>,
    /// The features through the first layer: `[clouds * points, first width]`.
    pub projected: Option<Shared<f32>>,
    /// At least two.
    pub layers: Vec<Layer>,
    /// Those of the layers after the first, ready to multiply by.
    pub weights: Vec<Weight>,
}

pub struct Layer {
    /// `[inputs, width]`. The first layer's has only the three rows for the offset.
    pub weight: Shared<f32>,
    pub gamma: Shared<f32>,
    pub beta: Shared<f32>,
}

impl Layer {
    pub fn width(&self) -> usize {
        self.gamma.len()
    }

    pub fn matrix(&self) -> ArrayView2<'_, f32> {
        view(&self.weight, self.width())
    }
}

impl Problem {
    pub fn all_groups(&self) -> usize {
        self.clouds * self.groups
    }

    /// What batch norm averages over.
    pub fn rows(&self) -> usize {
        self.all_groups() * self.neighbours
    }

    pub fn last(&self) -> usize {
        self.layers.len() - 1
    }

    /// Even runs of groups, each a multiple of `unit`. They depend only on the thread count.
    pub fn tasks(&self, unit: usize) -> Vec<Range<usize>> {
        // Several a thread even out the load, but each has its own sums to clear and add up.
        let threads = thread_count();
        let tasks = threads * (self.rows() / (threads * 8192)).clamp(1, 4);
        let units = self.all_groups() / unit;
        let tasks = tasks.min(units);
        (0..tasks)
            .map(|task| task * units / tasks * unit..(task + 1) * units / tasks * unit)
            .collect()
    }
}

/// Cuts `values` into the tasks' parts, given the `length` that a number of groups takes.
pub fn deal<'a, T>(
    mut values: &'a mut [T],
    tasks: &[Range<usize>],
    length: impl Fn(usize) -> usize,
) -> Vec<&'a mut [T]> {
    tasks
        .iter()
        .map(|task| values.split_off_mut(..length(task.len())).unwrap_or_default())
        .collect()
}

//! A few groups' rows, and their way through the layers.

use super::kernels;
use super::matrix::Matrix;
use super::norm::Norm;
use super::problem::{Layer, Problem};
use super::sparse::Active;
use graph::native::without_padding;
use std::ops::Range;

/// Enough rows to keep the GEMM busy, and few enough to stay in L2.
const ROWS: usize = 192;

/// The members of some groups, one row each.
#[derive(Default)]
pub struct Rows {
    pub groups: Range<usize>,
    /// Where each group's rows begin, and the last one's end.
    pub starts: Vec<usize>,
    /// Among the points of all clouds.
    pub points: Vec<usize>,
    pub offsets: Vec<[f32; 3]>,
    /// How often each row occurs in its padded group.
    pub weights: Vec<f32>,
}

pub struct Tile<'a> {
    problem: &'a Problem,
    waiting: Range<usize>,
    capacity: usize,
    pub rows: Rows,
    /// Each layer's output before its norm.
    pub linear: Vec<Matrix>,
    /// And after its ReLU.
    pub active: Vec<Active>,
}

impl<'a> Tile<'a> {
    /// A tile that walks through `groups`, computing layers up to and including `top`.
    pub fn new(problem: &'a Problem, groups: Range<usize>, top: usize) -> Self {
        let capacity = ROWS.max(problem.neighbours);
        let widths = problem.layers[..=top].iter().map(Layer::width);
        let linear = widths.clone().map(|width| Matrix::zeros(capacity, width)).collect();
        let active =
            widths.take(problem.last()).map(|width| Active::zeros(capacity, width)).collect();
        Self { problem, waiting: groups, capacity, rows: Rows::default(), linear, active }
    }

    /// Moves on to the next groups, if there are any. `norms` has at least those below the top.
    pub fn advance(&mut self, norms: &[Norm]) -> bool {
        if self.waiting.is_empty() {
            return false;
        }
        self.gather_rows();
        let Problem { layers, weights, projected, .. } = self.problem;
        kernels::first_layer(
            &self.rows,
            &layers[0].weight,
            projected.as_deref(),
            &mut self.linear[0],
        );
        for layer in 1..self.linear.len() {
            self.activate(layer - 1, norms);
            weights[layer - 1].apply(&self.active[layer - 1], &mut self.linear[layer]);
        }
        true
    }

    pub fn activate(&mut self, layer: usize, norms: &[Norm]) {
        kernels::activate_rows(&self.linear[layer], &norms[layer], &mut self.active[layer]);
    }

    fn gather_rows(&mut self) {
        let Self { problem, rows, waiting, .. } = self;
        let (positions, centres) =
            (problem.positions.as_chunks::<3>().0, problem.centres.as_chunks::<3>().0);
        rows.groups.start = waiting.start;
        rows.starts.clear();
        rows.points.clear();
        rows.offsets.clear();
        rows.weights.clear();
        while waiting.start < waiting.end {
            let group = waiting.start;
            let members = &problem.members[group * problem.neighbours..][..problem.neighbours];
            let (members, start) = (without_padding(members), rows.points.len());
            let padding = problem.neighbours - members.len();
            if start + members.len() > self.capacity {
                break;
            }
            let (first_point, centre) = (group / problem.groups * problem.points, centres[group]);
            rows.starts.push(start);
            rows.points.extend(members.iter().map(|&member| first_point + member as usize));
            let offset = |&point: &usize| std::array::from_fn(|i| positions[point][i] - centre[i]);
            rows.offsets.extend(rows.points[start..].iter().map(offset));
            rows.weights.resize(rows.points.len(), 1.0);
            rows.weights[start] += padding as f32;
            waiting.start += 1;
        }
        rows.starts.push(rows.points.len());
        rows.groups.end = waiting.start;
    }
}

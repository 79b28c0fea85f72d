use super::forward::{POOLED_ROWS, Saved};
use super::kernels::{self, Sparse};
use super::matrix::Matrix;
use super::norm::{NormGradient, Sums};
use super::problem::{Problem, deal};
use super::sparse::Weight;
use super::tile::Tile;
use crate::Result;
use crate::torch::{Buffer, parallel_map};
use ndarray::{Array1, Axis, aview1};
use std::collections::VecDeque;
use std::ops::Range;

pub struct Gradients {
    /// Empty if there are no features.
    pub of_projected: Buffer<f32>,
    /// Shaped like the layers' weights.
    pub of_weights: VecDeque<Matrix>,
    pub of_norms: VecDeque<NormGradient>,
}

/// What every pass shares.
struct Pass<'a> {
    problem: &'a Problem,
    saved: &'a Saved,
    /// The output's gradient behind its ReLU.
    pooled: Buffer<f32>,
    /// The last weight as `[outputs, inputs]`, times its norm's scale.
    scaled_weight: Matrix,
    /// The affine part of the last layer's gradient, taken back to its input `a`, is
    /// `w * (a · coupling + drift)`.
    coupling: Weight,
    drift: Vec<f32>,
    /// The weights of the layers between the first and the last, as `[outputs, inputs]`.
    transposed: Vec<Matrix>,
}

/// One task's sums, from the pass that reaches a layer.
struct Part {
    norm: Sums,
    /// The gradient of the weight above; if that is the last, the Gram matrix of its input.
    product: Matrix,
    /// Only below the last layer: its sparse gradient as `[outputs, inputs]`, and its input's sums.
    sparse: Matrix,
    inputs: Sums,
    /// Only at the first layer.
    of_first_weight: Matrix,
}

pub fn backward(problem: &Problem, saved: &Saved, of_output: &[f32]) -> Result<Gradients> {
    let last = problem.last();
    let (pooled, sums) = back_through_output(problem, saved, of_output)?;
    let mut of_norms = VecDeque::from([saved.norms[last].gradient(&sums, saved.batch_rows)]);
    let pass = Pass::new(problem, saved, pooled, &of_norms[0]);

    // Whole clouds, so that no two tasks add to one point's gradient.
    let tasks = problem.tasks(problem.groups);
    let point_width = problem.projected.as_ref().map_or(0, |_| problem.layers[0].width());
    let mut of_projected = Buffer::new(&[problem.clouds, problem.points, point_width])?;
    let length = |groups: usize| groups / problem.groups * problem.points * point_width;

    let mut of_weights = VecDeque::new();
    for layer in (0..last).rev() {
        let work = tasks.iter().cloned().zip(deal(&mut of_projected, &tasks, length)).collect();
        let parts = parallel_map(work, |(groups, of_projected)| {
            pass.reach(layer, &of_norms, groups, of_projected)
        });
        let total = parts.into_iter().reduce(Part::add).expect("there is a cloud");
        of_weights.push_front(match layer + 1 == last {
            true => pass.of_last_weight(&total, &of_norms[0]),
            false => total.product,
        });
        of_norms.push_front(saved.norms[layer].gradient(&total.norm, saved.batch_rows));
        if layer == 0 {
            let work = tasks.iter().cloned().zip(deal(&mut of_projected, &tasks, length)).collect();
            let parts = parallel_map(work, |(groups, of_projected)| {
                pass.finish_first_layer(&of_norms[0], groups, of_projected)
            });
            of_weights.push_front(parts.into_iter().fold(total.of_first_weight, Matrix::add));
        }
    }
    Ok(Gradients { of_projected, of_weights, of_norms })
}

fn back_through_output(
    problem: &Problem,
    saved: &Saved,
    of_output: &[f32],
) -> Result<(Buffer<f32>, Sums)> {
    let norm = &saved.norms[problem.last()];
    let (width, mut pooled) = (norm.scale.len(), Buffer::new(&[of_output.len()])?);
    let length = POOLED_ROWS * width;
    let parts =
        pooled.chunks_mut(length).zip(of_output.chunks(length).zip(saved.extremes.chunks(length)));
    let sums = parallel_map(parts.collect(), |(pooled, (of_output, extremes))| {
        let mut sums = Sums::zeros(width);
        pooled.copy_from_slice(of_output);
        kernels::back_through_relu(pooled, extremes, norm, &mut sums);
        sums
    });
    Ok((pooled, Sums::total(width, sums)))
}

impl<'a> Pass<'a> {
    fn new(
        problem: &'a Problem,
        saved: &'a Saved,
        pooled: Buffer<f32>,
        of_last: &NormGradient,
    ) -> Self {
        let last = problem.last();
        let weight = problem.layers[last].matrix();
        let scaled_weight = Matrix::from_view((&weight * &aview1(&saved.norms[last].scale)).t());
        let by_output = Matrix::from_view(weight.t());
        let mut coupling = Matrix::zeros(weight.nrows(), weight.nrows());
        coupling.set_product((&weight * &aview1(&of_last.slope)).view(), by_output.view());
        let coupling = Weight::new(coupling.view());
        let drift = weight.dot(&aview1(&of_last.constant)).to_vec();
        let transposed =
            problem.layers[1..last].iter().map(|l| Matrix::from_view(l.matrix().t())).collect();
        Self { problem, saved, pooled, scaled_weight, coupling, drift, transposed }
    }

    /// Takes the gradient down to `layer`'s norm, through the norms above, whose sums are `known`.
    fn reach(
        &self,
        layer: usize,
        known: &VecDeque<NormGradient>,
        groups: Range<usize>,
        of_projected: &mut [f32],
    ) -> Part {
        let (problem, norms) = (self.problem, &self.saved.norms);
        let top = problem.last() - 1;
        let first_point = groups.start / problem.groups * problem.points;
        let mut part = Part::zeros(problem, layer);
        let mut tile = Tile::new(problem, groups, top);
        let mut gradients = tile.linear.clone();
        let (zeros, ones) = (vec![0.0; self.drift.len()], vec![1.0; self.drift.len()]);
        if layer == 0 {
            of_projected.fill(0.0);
        }

        while tile.advance(norms) {
            tile.activate(top, norms);
            let Tile { rows, linear, active, .. } = &tile;
            let sparse = self.sparse(&tile);
            if layer == top {
                let (input, weighted) = (&active[top].values, &mut gradients[top]);
                kernels::weighted_affine(input, &rows.weights, &zeros, &ones, weighted);
                active[top].add_transposed_product(weighted, &mut part.product);
                kernels::add_moments(input, &rows.weights, &mut part.inputs);
                kernels::add_sparse_outer(sparse, input, &mut part.sparse);
            }
            self.coupling.apply(&active[top], &mut gradients[top]);
            kernels::shift_and_weigh(&mut gradients[top], &rows.weights, &self.drift);
            kernels::add_sparse_product(sparse, &self.scaled_weight, &mut gradients[top]);

            for above in (layer + 1..=top).rev() {
                let [.., below, gradient] = &mut gradients[..=above] else { unreachable!() };
                let known = &known[above - layer - 1];
                kernels::back_through_layer(
                    gradient,
                    &linear[above],
                    &rows.weights,
                    &norms[above],
                    known,
                );
                if above == layer + 1 {
                    active[layer].add_transposed_product(gradient, &mut part.product);
                }
                below.set_product(gradient.view(), self.transposed[above - 1].view());
            }
            kernels::back_through_relu(
                &mut gradients[layer],
                &linear[layer],
                &norms[layer],
                &mut part.norm,
            );
            if layer == 0 {
                // The first layer is linear, so its norm's affine part can be added afterwards.
                let (scale, of_weight) = (&norms[0].scale, &mut part.of_first_weight);
                kernels::back_through_first_layer(
                    rows,
                    &gradients[0],
                    scale,
                    of_weight,
                    of_projected,
                    first_point,
                );
            }
        }
        part
    }

    /// Adds the affine part of the first norm's gradient, and returns the weight's share of it.
    fn finish_first_layer(
        &self,
        known: &NormGradient,
        groups: Range<usize>,
        of_projected: &mut [f32],
    ) -> Matrix {
        let first_point = groups.start / self.problem.groups * self.problem.points;
        let mut tile = Tile::new(self.problem, groups, 0);
        let mut gradient = tile.linear[0].clone();
        let (mut of_weight, ones) = (Matrix::zeros(3, gradient.width), vec![1.0; gradient.width]);
        while tile.advance(&[]) {
            let rows = &tile.rows;
            kernels::weighted_affine(
                &tile.linear[0],
                &rows.weights,
                &known.constant,
                &known.slope,
                &mut gradient,
            );
            kernels::back_through_first_layer(
                rows,
                &gradient,
                &ones,
                &mut of_weight,
                of_projected,
                first_point,
            );
        }
        of_weight
    }

    fn sparse<'t>(&'t self, tile: &'t Tile) -> Sparse<'t> {
        let width = self.problem.layers[self.problem.last()].width();
        let span = tile.rows.groups.start * width..tile.rows.groups.end * width;
        Sparse {
            starts: &tile.rows.starts,
            values: &self.pooled[span.clone()],
            places: &self.saved.places[span],
        }
    }

    fn of_last_weight(&self, total: &Part, known: &NormGradient) -> Matrix {
        let last = self.problem.last();
        let weight = self.problem.layers[last].matrix();
        let mut outputs_by_input = Matrix::zeros(weight.nrows(), weight.ncols());
        outputs_by_input.set_product(total.product.view(), weight);
        let input_sums: Array1<f32> = total.inputs.first.iter().map(|&sum| sum as f32).collect();
        let gradient = &outputs_by_input.view() * &aview1(&known.slope)
            + &input_sums.insert_axis(Axis(1)) * &aview1(&known.constant)
            + &total.sparse.view().t() * &aview1(&self.saved.norms[last].scale);
        Matrix::from_view(gradient.view())
    }
}

impl Part {
    fn zeros(problem: &Problem, layer: usize) -> Self {
        let [width, above] = [layer, layer + 1].map(|layer| problem.layers[layer].width());
        let below_last = layer + 1 == problem.last();
        Self {
            norm: Sums::zeros(width),
            product: Matrix::zeros(width, if below_last { width } else { above }),
            sparse: Matrix::zeros(if below_last { above } else { 0 }, width),
            inputs: Sums::zeros(width),
            of_first_weight: Matrix::zeros(3, width),
        }
    }

    fn add(self, other: Self) -> Self {
        let width = self.sparse.width;
        Self {
            norm: Sums::total(width, [self.norm, other.norm]),
            product: self.product.add(other.product),
            sparse: self.sparse.add(other.sparse),
            inputs: Sums::total(width, [self.inputs, other.inputs]),
            of_first_weight: self.of_first_weight.add(other.of_first_weight),
        }
    }
}

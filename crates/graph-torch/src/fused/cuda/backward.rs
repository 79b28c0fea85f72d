//! Launches the kernels of `backward.cu`.

use super::job::{Address, COPIES, DEPTH, Job, STRIP, THREADS};
use super::pass::{FULL_GRID, Pass, in_quads, strips};
use crate::Result;
use tch::{Kind, Tensor};

/// With fewer, a block would spend longer adding its square to the others than computing it.
const FEWEST_ROWS_A_BLOCK: usize = 4 * DEPTH;

/// The gradients of the operands, in their order.
pub fn backward(pass: &Pass, of_output: &Tensor) -> Result<Vec<Tensor>> {
    let (last, first_width) = (pass.last(), pass.layers[0].width);
    let totals = pass.zeros(pass.totals().chain([COPIES * 3 * first_width]), Kind::Double)?;
    let lengths = pass.layers.iter().flat_map(|l| [l.weight.numel(), l.width, l.width]);
    let mut gradients =
        pass.zeros(lengths.chain(pass.projected.iter().map(Tensor::numel)), Kind::Float)?;

    let pooled = [pass.groups(), pass.layers[last].width];
    let (of_output, places) = (in_quads(of_output)?, pass.empty(&pooled, Kind::Int)?);
    let mut gradient = pass.empty(&pooled, Kind::Float)?;
    for number in (0..=last).rev() {
        let (mut job, width) = (pass.job(number), pass.layers[number].width);
        job.layer.gradient = Address::of(&gradient);
        job.layer.totals = Address::of(&totals[number]);
        [job.layer.of_weight, job.layer.of_gamma, job.layer.of_beta] =
            [0, 1, 2].map(|part| Address::of(&gradients[3 * number + part]));
        // SAFETY: each step first adds the addresses that it alone needs, sized just above.
        unsafe {
            if number == last {
                job.output = Address::of(&of_output);
                job.layer.places = Address::of(&places);
                pass.launch(c"back_to_winners", strips(pass.groups(), width), &job)?;
            }
            pass.launch(c"settle_norm_gradient", width.div_ceil(THREADS), &job)?;
            if number > 0 {
                let inputs = pass.layers[number - 1].width;
                let below = pass.empty(&[pass.rows(), inputs], Kind::Float)?;
                job.below.gradient = Address::of(&below);
                job.below.totals = Address::of(&totals[number - 1]);
                let kernels = [c"back_to_narrow_input", c"back_to_wide_input"];
                let (kernel, blocks) = pass.product(kernels, inputs);
                pass.launch(kernel, blocks, &job)?;
                back_to_weight(pass, job, [inputs, width])?;
                gradient = below;
            } else {
                job.layer.totals = Address::of(&totals[last + 1]);
                job.members.of_projected = Address::of(gradients.get(3 * (last + 1)));
                pass.launch(c"back_through_first_layer", strips(pass.rows(), width), &job)?;
            }
        }
    }

    let copies = totals[last + 1].f_view([COPIES as i64, -1])?;
    gradients[0] = copies.f_sum_dim_intlist(0, false, Kind::Float)?;
    let shaped = pass.layers.iter().map(|layer| &layer.weight).chain(&pass.projected);
    for (gradient, operand) in gradients.iter_mut().step_by(3).zip(shaped) {
        *gradient = gradient.f_view_as(operand)?;
    }
    Ok(gradients)
}

/// # Safety
/// The job has the layer's gradient, and room for its weight's.
unsafe fn back_to_weight(pass: &Pass, mut job: Job, shape: [usize; 2]) -> Result<()> {
    let squares = |side: usize| shape[0].div_ceil(side) * shape[1].div_ceil(side);
    let wide = shape.iter().all(|&size| size > STRIP)
        && squares(2 * STRIP) * pass.rows() >= FULL_GRID * FEWEST_ROWS_A_BLOCK;
    let (kernel, squares, blocks) = match wide {
        true => (c"back_to_wide_weight", squares(2 * STRIP), FULL_GRID),
        false => (c"back_to_narrow_weight", squares(STRIP), 2 * FULL_GRID),
    };
    let rows_a_block = pass.rows().div_ceil((blocks / squares).max(1));
    let rows_a_block = rows_a_block.next_multiple_of(DEPTH).max(FEWEST_ROWS_A_BLOCK);
    job.rows_a_block = rows_a_block as u32;
    // SAFETY: the caller vouches for the job.
    unsafe { pass.launch(kernel, squares * pass.rows().div_ceil(rows_a_block), &job) }
}

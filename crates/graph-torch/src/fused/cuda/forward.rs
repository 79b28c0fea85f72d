//! Launches the kernels of `forward.cu`.

use super::job::{Address, THREADS};
use super::pass::{Pass, strips};
use crate::shared_mlp::Groups;
use crate::{Dense, Mode, Result};
use tch::{Kind, Tensor};

/// The pooled output.
pub fn forward(pass: &Pass, layers: &[Dense], groups: &Groups) -> Result<Tensor> {
    find_offsets(pass, groups)?;
    let training = pass.mode == Mode::Train;
    let totals = training.then(|| pass.zeros(pass.totals(), Kind::Double)).transpose()?;
    let products = match pass.mode {
        Mode::Train => [c"train_narrow_layer", c"train_wide_layer"],
        Mode::Eval => [c"apply_narrow_layer", c"apply_wide_layer"],
    };
    for (number, Dense { norm, .. }) in layers.iter().enumerate() {
        let (mut job, width) = (pass.job(number), pass.layers[number].width);
        job.layer.totals = Address::of(totals.as_ref().map(|totals| &totals[number]));
        job.layer.running_mean = Address::of(&norm.running_mean);
        job.layer.running_variance = Address::of(&norm.running_var);
        job.layer.channels = norm.scale.numel() as u32;
        // SAFETY: only training uses the totals, and the statistics have `channels` values.
        unsafe {
            if number > 0 {
                let (kernel, blocks) = pass.product(products, width);
                pass.launch(kernel, blocks, &job)?;
            } else if training {
                pass.launch(c"measure_first_layer", strips(pass.rows(), width), &job)?;
            }
            pass.launch(c"settle_norm", width.div_ceil(THREADS), &job)?;
        }
    }

    let (mut job, width) = (pass.job(pass.last()), pass.layers[pass.last()].width);
    let output = pass.empty(&[pass.shape[0], pass.shape[1], width], Kind::Float)?;
    job.output = Address::of(&output);
    // SAFETY: the output has a value for each winner.
    unsafe { pass.launch(c"activate_winners", output.numel().div_ceil(THREADS), &job)? };
    Ok(output)
}

fn find_offsets(pass: &Pass, groups: &Groups) -> Result<()> {
    let [points, centres, indices] = [
        groups.points.f_contiguous()?,
        groups.centres.f_contiguous()?,
        groups.members.f_contiguous()?,
    ];
    let mut job = pass.job(0);
    job.members.points = Address::of(&points);
    job.members.centres = Address::of(&centres);
    job.members.indices = Address::of(&indices);
    job.members.groups_a_cloud = pass.shape[1] as u32;
    job.members.points_a_cloud = points.size3()?.1 as u32;
    // SAFETY: each member names one of its cloud's points.
    unsafe { pass.launch(c"find_offsets", pass.rows().div_ceil(THREADS), &job) }
}

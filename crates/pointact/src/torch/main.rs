//! `pointact-torch`: the same command line, with libtorch for training and for GPUs.

mod bench;
mod launch;
mod pretrain;
mod train;

use anyhow::Result;
use graph_torch::{Torch, select_device};
use models::Backend;
use pointact::Libtorch;
use pointact::commands::{Bench, Pretrain, Train};
use pointact::output::Output;
use std::sync::Arc;

struct Linked;

impl Libtorch for Linked {
    fn set_threads(&self, threads: u16) {
        tch::set_num_threads(threads.into());
    }

    fn gpu(&self, name: &str) -> Result<Arc<dyn Backend>> {
        Ok(Arc::new(Torch::on(select_device(name)?)))
    }

    fn train(&self, command: Train, output: Output) -> Result<()> {
        train::run(command, output)
    }

    fn pretrain(&self, command: Pretrain, output: Output) -> Result<()> {
        pretrain::run(command, output)
    }

    fn bench(&self, command: Bench, output: Output) -> Result<()> {
        bench::run(command, output)
    }
}

fn main() {
    pointact::main(&Linked)
}

//! Whether this process trains alone, or is one of several that a launcher started.

use anyhow::Result;
use std::env;
use training::{Alone, Team};

/// Runs `train` with its team, and with its number on its machine if it has company.
pub fn in_team(train: impl FnOnce(&dyn Team, Option<usize>) -> Result<()>) -> Result<()> {
    // Open MPI's own, MPICH's and Slurm's PMI, and Slurm's PMIx.
    let sizes = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE"].map(env::var).into_iter().flatten();
    let under_pmix = env::var_os("PMIX_RANK").and(env::var("SLURM_STEP_NUM_TASKS").ok());
    if sizes.chain(under_pmix).any(|size| size != "1") {
        together(train)
    } else {
        train(&Alone, None)
    }
}

#[cfg(feature = "mpi")]
fn together(train: impl FnOnce(&dyn Team, Option<usize>) -> Result<()>) -> Result<()> {
    let cluster = anyhow::Context::context(training::Cluster::join(), "cannot start MPI")?;
    train(&cluster, Some(cluster.local_rank())).inspect_err(|error| {
        pointact::display::show_error(error);
        cluster.abort()
    })
}

#[cfg(not(feature = "mpi"))]
fn together(_: impl FnOnce(&dyn Team, Option<usize>) -> Result<()>) -> Result<()> {
    anyhow::bail!(
        "this pointact cannot train with other processes\n  help: build it with --features mpi"
    )
}

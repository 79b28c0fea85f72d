//! A team of MPI processes.

use crate::Team;
use mpi::Threading;
use mpi::collective::SystemOperation;
use mpi::environment::Universe;
use mpi::traits::{Communicator, CommunicatorCollectives};
use std::fmt;

/// The processes that `mpirun` or Slurm started together. Dropping it waits for all of them.
pub struct Cluster {
    universe: Universe,
    local_rank: usize,
}

impl Cluster {
    /// Joins the others. `None` if this process has done so before, or if this MPI allows no threads.
    pub fn join() -> Option<Self> {
        // Other threads load data, but only this one speaks MPI.
        let (universe, _) = mpi::initialize_with_threading(Threading::Funneled)
            .filter(|(_, granted)| *granted >= Threading::Funneled)?;
        let local_rank = universe.world().split_shared(0).rank() as usize;
        Some(Self { universe, local_rank })
    }

    /// This process's number among those on its machine, which is the GPU that it should use.
    pub fn local_rank(&self) -> usize {
        self.local_rank
    }

    /// Ends every process. One that fails must call this, or the others would wait for it for ever.
    pub fn abort(&self) -> ! {
        self.universe.world().abort(1)
    }
}

impl Team for Cluster {
    fn rank(&self) -> usize {
        self.universe.world().rank() as usize
    }

    fn size(&self) -> usize {
        self.universe.world().size() as usize
    }

    fn sum(&self, values: &mut [f32]) {
        let own = values.to_vec();
        self.universe.world().all_reduce_into(&own[..], values, SystemOperation::sum());
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "rank {} of {}", self.rank(), self.size())
    }
}

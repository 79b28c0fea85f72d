use crate::{Frame, Problem, Visit};
use clips::Clip;
use std::fmt::Debug;

/// Frames that come from a program and not from a file, such as a simulator's.
pub trait MadeFrames: Debug + Send + Sync {
    /// Hands on each frame in turn, the same ones every time, until `visit` fails.
    fn for_each(&self, visit: Visit) -> Result<(), Problem>;
}

impl MadeFrames for Clip {
    fn for_each(&self, visit: Visit) -> Result<(), Problem> {
        self.frames.iter().try_for_each(|points| visit(Frame::Points(points).into()))
    }
}

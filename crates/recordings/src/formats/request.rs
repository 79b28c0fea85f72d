use super::limits::MAX_FRAMES;
use crate::{Problem, Scene};
use std::ops::Range;

/// What a reader is asked for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// `None` for a file that is one frame of a folder.
    pub wanted: Option<Frames>,
    pub scene: &'a Scene,
}

impl Request<'_> {
    /// Which of so many frames to read.
    pub fn frames(&self, frames: usize) -> Result<Range<usize>, Problem> {
        match self.wanted {
            None if frames != 1 => Err(Problem::fixable(
                format!("it holds {frames} frames, but lies in a folder of single frames"),
                "name the file itself as the clip",
            )),
            wanted => wanted.unwrap_or_default().of(frames),
        }
    }
}

/// A stretch of a recording: frames from `start` up to but not including `end`, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frames {
    /// The first.
    pub start: usize,
    /// With none, it goes on to the end.
    pub end: Option<usize>,
}

impl Frames {
    pub(crate) fn of(&self, frames: usize) -> Result<Range<usize>, Problem> {
        let (start, end) = (self.start, self.end.unwrap_or(frames));
        if start >= end || end > frames {
            Err(Problem::invalid(format!("cannot take frames {start} to {end} of its {frames}")))
        } else if end - start > MAX_FRAMES {
            let what = format!("its {} frames are past the limit of {MAX_FRAMES}", end - start);
            Err(Problem::fixable(what, "cut it into clips with `start` and `end`"))
        } else {
            Ok(start..end)
        }
    }
}

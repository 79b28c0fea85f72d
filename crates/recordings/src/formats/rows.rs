//! Gathers a table's rows, a point each, into frames.

use super::limits::checked_count;
use super::{Capture, Frames, Request, Visit};
use crate::columns::Places;
use crate::time::units;
use crate::{Problem, Step};
use clips::OwnedCloud;

/// A row's frame number, its time, and its point's number, as far as its table has them.
pub type Marks = [Option<f64>; 3];

pub struct Rows {
    places: Places,
    wanted: Option<Frames>,
    cloud: OwnedCloud,
    /// Those of the frame's first row and of its last, once it has one.
    marks: Option<[Marks; 2]>,
    /// Those of the first row of the frame before.
    before: Option<Marks>,
    /// Seconds a unit of the time column, or none if that is no clock. The first step decides.
    time_unit: Option<Option<f64>>,
    /// Frames that have ended, and how many of them had a lower number than the one before.
    frames: usize,
    backwards: usize,
}

impl Rows {
    /// The first row that it gets begins frame number `first`.
    pub fn new(places: Places, wanted: Option<Frames>, first: usize) -> Self {
        let (cloud, time_unit) = (OwnedCloud::default(), places.time_unit.map(Some));
        Self {
            places,
            wanted,
            cloud,
            marks: None,
            before: None,
            time_unit,
            frames: first,
            backwards: 0,
        }
    }

    /// Whether no later row is wanted.
    pub fn is_done(&self) -> bool {
        self.wanted.and_then(|wanted| wanted.end).is_some_and(|end| self.frames >= end)
    }

    /// Takes a point's x, y, z and channels, and tells whether it begins a frame.
    #[inline]
    pub fn push(&mut self, marks: Marks, values: &[f32], visit: Visit) -> Result<bool, Problem> {
        let begins = match (self.marks.map(|marks| marks[1]), marks) {
            (None, _) => true,
            (Some([Some(last), ..]), [Some(frame), ..]) => frame != last,
            // A file that is one frame may still give each point its own time.
            _ if self.wanted.is_none() => false,
            (Some([.., Some(last)]), [.., Some(point)]) => point <= last,
            (Some([_, Some(last), _]), [_, Some(time), _]) => time != last,
            _ => false,
        };
        if begins {
            self.end_frame(visit)?;
        }
        self.marks = Some([self.marks.map_or(marks, |marks| marks[0]), marks]);
        checked_count([self.cloud.points.len() + 1, 1])?;
        self.cloud.points.push([values[0], values[1], values[2]]);
        self.cloud.values.extend(&values[3..]);
        Ok(begins)
    }

    /// An empty line ends a frame where no column does, and at once in a stream.
    pub fn empty_line(&mut self, visit: Visit) -> Result<(), Problem> {
        let is_only_mark = self.places.marks == [None; 3] && self.wanted.is_some();
        if is_only_mark { self.end_frame(visit) } else { Ok(()) }
    }

    pub fn finish(mut self, request: Request, visit: Visit) -> Result<(), Problem> {
        if self.wanted.is_none() {
            // A radar that saw nothing leaves a file with no rows.
            self.marks.get_or_insert_default();
        }
        self.end_frame(visit)?;
        match self.frames {
            0 => Err(Problem::invalid("it has no rows of points")),
            frames => request.frames(frames).map(drop),
        }
    }

    pub fn end_frame(&mut self, visit: Visit) -> Result<(), Problem> {
        let Some([marks, _]) = self.marks.take() else { return Ok(()) };
        let step = self.before.replace(marks).map_or(Step::NEXT, |before| self.step(before, marks));
        if self.backwards > 3 && 4 * self.backwards > self.frames {
            return Err(Problem::fixable(
                "its rows are not in the order of their frames",
                "sort them by frame",
            ));
        }
        if !self.is_done() && self.frames >= self.wanted.unwrap_or_default().start {
            self.places.refuse_counters(&self.cloud.points)?;
            visit(Capture { step, ..Capture::of_cloud(self.cloud.view(), &self.places) })?;
        }
        self.frames += 1;
        self.cloud.points.clear();
        self.cloud.values.clear();
        Ok(())
    }

    fn step(&mut self, before: Marks, now: Marks) -> Step {
        let [frames, time] = [0, 1].map(|mark| Some(now[mark]? - before[mark]?));
        self.backwards += usize::from(frames.or(time).is_some_and(|rise| rise < 0.0));
        // Small whole steps are a count, or a clock that is too coarse to time frames by.
        let is_clock = |rise: &f64| rise.fract() != 0.0 || *rise >= 8.0;
        let unit = || units::of_stamps(before[1]?, time.filter(is_clock)?);
        match (time.zip(*self.time_unit.get_or_insert_with(unit)), frames.or(time)) {
            (Some((rise, unit)), _) => Step::Seconds(rise * unit),
            (None, Some(rise)) => Step::Frames(rise as u64),
            (None, None) => Step::NEXT,
        }
    }
}

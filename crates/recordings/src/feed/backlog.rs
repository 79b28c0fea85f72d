//! The frames between a feed's reader and its caller.

use crate::formats::Visit;
use crate::{Frame, Problem, Result};
use depth2cloud::Point;
use ndarray::Array2;
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// Frames that a replay is read ahead. It is also how long a source has to show that it is live.
const AHEAD: usize = 48;
/// Seconds that a live source's frames may wait.
const LAG: f32 = 0.25;

pub enum OwnedFrame {
    U16(Array2<u16>),
    F32(Array2<f32>),
    Points(Vec<Point>),
}

impl OwnedFrame {
    fn of(frame: Frame) -> Self {
        match frame {
            Frame::U16(depth) => Self::U16(depth.to_owned()),
            Frame::F32(depth) => Self::F32(depth.to_owned()),
            Frame::Points(points) => Self::Points(points.into()),
        }
    }

    pub fn view(&self) -> Frame<'_> {
        match self {
            Self::U16(depth) => Frame::U16(depth.view()),
            Self::F32(depth) => Frame::F32(depth.view()),
            Self::Points(points) => Frame::Points(points),
        }
    }
}

pub struct Backlog {
    fps: f32,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    frames: VecDeque<(usize, OwnedFrame)>,
    dropped: usize,
    end: Option<Result<()>>,
    closed: bool,
    may_be_live: bool,
}

impl Backlog {
    pub fn new(fps: f32) -> Self {
        Self { fps, state: Mutex::default(), changed: Condvar::new() }
    }

    /// Until this is called the source is a replay, however slowly it is read.
    pub fn may_be_live(&self) {
        self.state().may_be_live = true;
    }

    pub fn is_closed(&self) -> bool {
        self.state().closed
    }

    /// Runs a reader to its end.
    pub fn fill(&self, read: impl FnOnce(Visit) -> Result<()>) {
        // The running mean of the wait for each frame, in frame intervals.
        let (mut number, mut waits, mut asked) = (0, 0.0, Instant::now());
        let end = read(&mut |frame| {
            waits += 0.1 * ((asked.elapsed().as_secs_f32() * self.fps).min(2.0) - waits);
            let frame = OwnedFrame::of(frame);
            let mut state = self.state();
            if state.may_be_live && waits > 0.5 {
                let late = state.frames.len().saturating_sub((LAG * self.fps) as usize);
                state.frames.drain(..late);
                state.dropped += late;
            } else {
                state =
                    self.wait_while(state, |state| state.frames.len() >= AHEAD && !state.closed);
            }
            state.frames.push_back((number, frame));
            self.changed.notify_all();
            (number, asked) = (number + 1, Instant::now());
            if state.closed { Err(Problem::invalid("nobody is listening")) } else { Ok(()) }
        });
        self.state().end = Some(end);
        self.changed.notify_all();
    }

    /// The next frame, after its number and the count of those dropped.
    pub fn take(&self) -> Result<Option<(usize, usize, OwnedFrame)>> {
        let mut state = self.wait_while(self.state(), |state| {
            state.frames.is_empty() && state.end.is_none() && !state.closed
        });
        self.changed.notify_all();
        match state.frames.pop_front() {
            Some((number, frame)) => Ok(Some((number, state.dropped, frame))),
            None if state.closed => Ok(None),
            None => state.end.replace(Ok(())).transpose().map(|_| None),
        }
    }

    pub fn close(&self) {
        self.state().closed = true;
        self.changed.notify_all();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_while<'a>(
        &self,
        state: MutexGuard<'a, State>,
        waiting: fn(&mut State) -> bool,
    ) -> MutexGuard<'a, State> {
        self.changed.wait_while(state, waiting).unwrap_or_else(PoisonError::into_inner)
    }
}

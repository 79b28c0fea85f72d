//! The frames between a feed's reader and its caller.

use super::pace::Pace;
use crate::formats::{OwnedCapture, Visit};
use crate::{Problem, Result, Scene};
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Frames that may wait: of a replay, and of a live source.
const AHEAD: [usize; 2] = [12, 32];
/// How long a live source's frames may wait.
const LAG: Duration = Duration::from_millis(250);

/// A frame that has been read.
pub struct Waiting {
    pub capture: OwnedCapture,
    came: Instant,
    pub time: f64,
    /// Frames that the source has lost so far.
    pub missing: u64,
}

#[derive(Default)]
pub struct Backlog {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    frames: VecDeque<Waiting>,
    dropped: usize,
    end: Option<Result<()>>,
    closed: bool,
    may_be_live: bool,
}

impl Backlog {
    /// Until this is called the source is a replay, however slowly it is read.
    pub fn may_be_live(&self) {
        self.state().may_be_live = true;
    }

    pub fn is_closed(&self) -> bool {
        self.state().closed
    }

    /// Runs a reader to its end.
    pub fn fill(&self, scene: &Scene, read: impl FnOnce(Visit) -> Result<()>) {
        let (mut clock, mut pace) = (scene.clock(), Pace::default());
        let (mut asked, mut last) = (Instant::now(), 0.0);
        let end = read(&mut |capture| {
            let (came, own) = (Instant::now(), clock.tick(capture.step));
            let waited = if self.state().may_be_live { came - asked } else { Duration::ZERO };
            let paced = pace.time(came, waited, own - std::mem::replace(&mut last, own));
            let time = if scene.fps.is_none() && clock.only_counts() { paced } else { own };
            let (capture, missing) = (OwnedCapture::of(capture), clock.missing());
            let mut state = self.state();
            if pace.is_live() {
                let late = state.frames.partition_point(|frame| came - frame.came > LAG);
                state.frames.drain(..late);
                state.dropped += late;
            }
            let most = AHEAD[usize::from(pace.is_live())];
            state = self.wait_while(state, |state| state.frames.len() >= most && !state.closed);
            state.frames.push_back(Waiting { capture, came, time, missing });
            self.changed.notify_all();
            asked = Instant::now();
            if state.closed { Err(Problem::invalid("nobody is listening")) } else { Ok(()) }
        });
        self.state().end = Some(end);
        self.changed.notify_all();
    }

    /// The next frame, after the count of those dropped.
    pub fn take(&self) -> Result<Option<(usize, Waiting)>> {
        let mut state = self.wait_while(self.state(), |state| {
            state.frames.is_empty() && state.end.is_none() && !state.closed
        });
        self.changed.notify_all();
        match state.frames.pop_front() {
            Some(frame) => Ok(Some((state.dropped, frame))),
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
        waiting: impl FnMut(&mut State) -> bool,
    ) -> MutexGuard<'a, State> {
        self.changed.wait_while(state, waiting).unwrap_or_else(PoisonError::into_inner)
    }
}

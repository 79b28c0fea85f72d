use clips::Timing;
use std::collections::VecDeque;

/// The usual step is the median of this many.
const RECENT: usize = 15;
/// A step of this many usual ones has lost a frame. A shorter one is jitter.
const LOST: f64 = 1.6;
/// Seconds. A longer step is a clock that was set, or a counter that is none.
const LONGEST: f64 = 1e6;

/// How long after the frame before it a frame was taken, as its recording tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// By its number: more than one where frames were lost.
    Frames(u64),
    /// By a clock.
    Seconds(f64),
}

impl Step {
    /// That of a frame which has only its place.
    pub const NEXT: Self = Self::Frames(1);
}

/// Adds up steps to times, which always go forward.
#[derive(Clone, Debug)]
pub struct Clock {
    /// Of frames that are only counted.
    fps: f64,
    /// Whether the user gave that rate, so that it outranks timestamps.
    is_given: bool,
    recent: VecDeque<f64>,
    /// The time so far, as frames and seconds. Counting keeps a steady rate exact.
    elapsed: Option<(u64, f64)>,
    missing: u64,
}

impl Clock {
    pub fn new(fps: f32, is_given: bool) -> Self {
        Self { fps: fps.into(), is_given, recent: VecDeque::new(), elapsed: None, missing: 0 }
    }

    /// The next frame's seconds since the first.
    pub fn tick(&mut self, step: Step) -> f64 {
        let Some((frames, seconds)) = self.elapsed else {
            self.elapsed = Some((0, 0.0));
            return 0.0;
        };
        let (lasted, by_clock) = match step {
            Step::Frames(count) if count as f64 <= LONGEST * self.fps => (count.max(1), None),
            Step::Frames(_) => (1, None),
            Step::Seconds(seconds) => {
                let seconds = self.note(seconds).unwrap_or_else(|| self.usual());
                let count = seconds / self.usual();
                (if count < LOST { 1 } else { count.round() as u64 }, Some(seconds))
            }
        };
        self.missing = self.missing.saturating_add(lasted - 1);
        let (frames, seconds) = match by_clock.filter(|_| !self.is_given) {
            Some(more) => (frames, seconds + more),
            None => (frames.saturating_add(lasted), seconds),
        };
        self.elapsed = Some((frames, seconds));
        seconds + frames as f64 / self.fps
    }

    /// How many frames were lost between those so far.
    pub fn missing(&self) -> u64 {
        self.missing
    }

    /// Whether the times so far came from a count of frames, and none from timestamps.
    pub fn only_counts(&self) -> bool {
        self.recent.is_empty()
    }

    /// The times of a whole clip, and how many frames it lacks.
    pub fn timing(mut self, steps: &[Step]) -> (Timing, u64) {
        let stamps = steps.iter().skip(1).filter_map(|step| match *step {
            Step::Seconds(seconds) => is_sound(seconds).then_some(seconds),
            Step::Frames(_) => None,
        });
        // So that a gap at the very start is not taken for the usual step.
        self.recent.extend(stamps.clone().take(RECENT));
        let times = steps.iter().map(|&step| self.tick(step)).collect();
        let step = median(stamps).filter(|_| !self.is_given).unwrap_or(self.fps.recip());
        (Timing { times, step }, self.missing)
    }

    /// `None` for a clock that stood still, ran backwards or was set.
    fn note(&mut self, seconds: f64) -> Option<f64> {
        is_sound(seconds).then(|| {
            self.recent.push_front(seconds);
            self.recent.truncate(RECENT);
            seconds
        })
    }

    fn usual(&self) -> f64 {
        median(self.recent.iter().copied()).unwrap_or(self.fps.recip())
    }
}

fn is_sound(seconds: f64) -> bool {
    (1e-6..LONGEST).contains(&seconds)
}

/// The lower one, of an even count.
pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(given: bool, seconds: &[f64]) -> (Vec<f64>, u64) {
        let steps: Vec<_> = seconds.iter().map(|&seconds| Step::Seconds(seconds)).collect();
        let (timing, missing) = Clock::new(2.0, given).timing(&steps);
        (timing.times.iter().map(|time| (time * 1e3).round()).collect(), missing)
    }

    #[test]
    fn a_given_rate_outranks_timestamps_and_keeps_their_gaps() {
        let seconds = [9.0, 0.3, 0.11, 0.1, 0.09];
        assert_eq!(times(false, &seconds), (vec![0.0, 300.0, 410.0, 510.0, 600.0], 2));
        assert_eq!(times(true, &seconds), (vec![0.0, 1500.0, 2000.0, 2500.0, 3000.0], 2));
    }

    #[test]
    fn a_clock_that_stops_runs_backwards_or_is_set_gives_the_usual_step() {
        let (times, missing) = times(false, &[0.0, 0.1, 0.0, -5.0, 1.6e9, f64::NAN, 0.1]);
        assert_eq!((times, missing), ((0..7).map(|n| f64::from(n) * 100.0).collect(), 0));
    }
}

//! Tells a live source from a replay, and gives a live one's frames the clock's time.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// A source is live once it has kept its reader waiting this long for most of the recent frames.
const WAIT: Duration = Duration::from_millis(8);
const RECENT: usize = 8;
const MOST: usize = 6;
/// Seconds by which time goes forward between frames that come at once.
const TICK: f64 = 1e-4;

#[derive(Debug, Default)]
pub struct Pace {
    /// The recent frames: when each came, its time, and whether it was waited for.
    recent: VecDeque<(Instant, f64, bool)>,
    live: Option<Live>,
}

#[derive(Debug)]
struct Live {
    /// When a frame came from which the clock is counted, and its time.
    anchor: (Instant, f64),
    frames: usize,
    /// How many have just come without a wait.
    burst: usize,
}

impl Pace {
    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    /// The time of a frame that came `now`, after `waited`. In a replay it is `step` after the last.
    pub fn time(&mut self, now: Instant, waited: Duration, step: f64) -> f64 {
        let last = self.recent.back().map(|frame| frame.1);
        // The wait for the first frame is the source starting up.
        let was_awaited = waited >= WAIT && last.is_some();
        let awaited = self.recent.iter().filter(|frame| frame.2).count() + usize::from(was_awaited);
        if let Some(live) = &mut self.live {
            (live.frames, live.burst) =
                if was_awaited { (live.frames + 1, 0) } else { (live.frames, live.burst + 1) };
            // A camera catches up after a stall. A replay that was slow for a moment goes on and on.
            self.live.take_if(|live| live.burst > live.frames.max(RECENT));
        } else if awaited >= MOST {
            let before =
                self.recent.iter().take_while(|frame| !frame.2).last().or(self.recent.front());
            self.live =
                before.map(|frame| Live { anchor: (frame.0, frame.1), frames: 0, burst: 0 });
        }
        let time = match (&self.live, last) {
            (Some(Live { anchor: (then, time), .. }), Some(last)) => {
                (time + (now - *then).as_secs_f64()).max(last + TICK)
            }
            (_, last) => last.map_or(0.0, |last| last + step),
        };
        self.recent.drain(..(self.recent.len() + 1).saturating_sub(RECENT));
        self.recent.push_back((now, time, was_awaited));
        time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The last frame's time, after waits of so many milliseconds.
    fn end_of(waits: impl IntoIterator<Item = u64>) -> f64 {
        let (mut pace, mut now, mut time) = (Pace::default(), Instant::now(), -1.0);
        for wait in [900].into_iter().chain(waits).map(Duration::from_millis) {
            now += wait;
            let next = pace.time(now, wait, 1.0 / 30.0);
            assert!(std::mem::replace(&mut time, next) < next);
        }
        (time * 1e3).round() / 1e3
    }

    #[test]
    fn a_camera_of_any_rate_gets_the_clocks_times_through_stalls_and_bursts() {
        assert_eq!([16, 33, 67].map(|wait| end_of([wait; 100])), [1.6, 3.3, 6.7]);
        assert_eq!(end_of([[50; 40], [2000; 40], [0; 40], [50; 40]].concat()), 84.0);
    }

    #[test]
    fn a_replay_is_counted_though_it_stalls() {
        assert_eq!(end_of((0..300).map(|frame| if frame % 50 < 3 { 500 } else { 1 })), 10.0);
    }
}

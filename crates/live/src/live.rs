use crate::motion::Motion;
use crate::{Error, Event, Happening, Scorer, likeliest};
use clips::{Cloud, Point, ThinFrame, Timing};
use ndarray::Array3;
use std::borrow::Borrow;
use std::collections::VecDeque;

/// A class of this name, in any letter case, is what people do between actions. It is not reported.
pub const BACKGROUND_CLASS: &str = "background";
/// Seconds with nobody in view before that is reported.
const ABSENCE: f64 = 0.5;
/// Seconds that are shown around a movement. Recorded clips have little stillness, and each frame
/// more of it lowers the scores.
const MARGIN: f64 = 0.05;
/// Seconds between looks at a movement that goes on and on.
const STEP: f64 = 0.25;
/// The weight of each such look against those before.
const SMOOTHING: f32 = 0.4;

/// How ready a [`Live`] recogniser is to name an action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LiveOptions {
    /// An event is unsure unless its probability is this share of the way from chance to 1.
    pub confidence: f32,
    /// A frame with fewer points is empty. One is enough by default, since radar frames are sparse.
    pub min_points: usize,
}

impl Default for LiveOptions {
    fn default() -> Self {
        Self { confidence: 0.35, min_points: 1 }
    }
}

/// Takes one frame at a time, and tells what happened.
///
/// A movement between two pauses is labelled whole, once it ends. One that outlasts the clips that
/// the model was trained on is labelled in a sliding window of their usual length, and an event
/// ends whenever the smoothed label changes.
#[derive(Debug)]
pub struct Live<M> {
    model: M,
    options: LiveOptions,
    /// The shortest, usual and longest seconds of an action.
    seconds: [f64; 3],
    window: VecDeque<(f64, ThinFrame)>,
    motion: Motion,
    /// When the view last had somebody in it.
    seen: f64,
    now: Option<f64>,
    phase: Phase,
    /// The sliding window's next input.
    drawn: Option<Vec<Array3<f32>>>,
}

#[derive(Debug)]
enum Phase {
    /// Nothing moves. A long stretch of that is reported once.
    Quiet {
        since: f64,
        empty: bool,
        reported: bool,
    },
    Moving {
        start: f64,
        last: f64,
        sliding: Option<Sliding>,
    },
}

#[derive(Debug)]
struct Sliding {
    looked: f64,
    scores: Vec<f32>,
    /// The class that the smoothed scores have been sure of since `since`, and its best score.
    class: Option<usize>,
    since: f64,
    best: f32,
}

impl<M: Scorer> Live<M> {
    /// It keeps a clone of the model. Its timing follows the durations of the training clips.
    pub fn new(model: impl Borrow<M>, options: LiveOptions) -> Self
    where
        M: Clone,
    {
        let model = model.borrow().clone();
        let [short, usual, long] = model.durations().unwrap_or([1.0, 2.0, 3.0]).map(f64::from);
        Self {
            model,
            options,
            seconds: [0.3 * short, usual, 1.5 * long],
            window: VecDeque::new(),
            motion: Motion::default(),
            seen: f64::MIN,
            now: None,
            drawn: None,
            phase: Phase::Quiet { since: 0.0, empty: true, reported: true },
        }
    }

    /// Takes the foreground at `time` seconds, upright and in metres. Frames may be skipped, but
    /// time must go forward.
    pub fn push(&mut self, time: f64, points: &[Point]) -> Result<Option<Event>, M::Error> {
        self.push_cloud(time, Cloud::of_points(points))
    }

    /// The same, for a model that takes channels.
    pub fn push_cloud(&mut self, time: f64, cloud: Cloud) -> Result<Option<Event>, M::Error> {
        if !time.is_finite() || self.now.is_some_and(|now| time <= now) {
            return Err(Error::Time(time).into());
        }
        // The window has frames to spare, so this one's time goes to the network.
        if self.drawn.is_some() {
            self.now = Some(time);
            return self.slide(time);
        }
        let (empty, [_, usual, longest]) =
            (cloud.points.len() < self.options.min_points.max(1), self.seconds);
        let frame =
            (!empty).then(|| self.model.recipe().storage().thin_cloud(cloud)).transpose()?;
        let moved = match (&frame, self.model.recipe().sensing.channels.velocity()) {
            (Some(frame), Some(velocity)) => self.motion.by_velocity(time, frame.cloud(), velocity),
            (Some(frame), None) => self.motion.since(time, frame.points())?,
            (None, _) => None,
        };
        // A source that is silent through a pause, as a radar's log is, shows it only afterwards.
        let was_silent = self.now.is_some_and(|now| time - now >= self.pause());
        let ended = if was_silent { self.end_movement()? } else { None };
        if self.now.replace(time).is_none() {
            self.phase = Phase::Quiet { since: time, empty, reported: false };
        }
        if let Some(frame) = frame {
            self.window.push_back((time, frame));
            self.seen = time;
        }
        let expired = self
            .window
            .partition_point(|frame| frame.0 < time - longest - self.pause() - 2.0 * MARGIN);
        self.window.drain(..expired);

        if ended.is_some() {
            moved
                .into_iter()
                .for_each(|start| self.phase = Phase::Moving { start, last: time, sliding: None });
            return Ok(ended);
        }
        let (gone, pause) = (time - self.seen >= ABSENCE, self.pause());
        match (&mut self.phase, moved) {
            (Phase::Quiet { .. }, Some(start)) => {
                self.phase = Phase::Moving { start, last: time, sliding: None }
            }
            (Phase::Quiet { since, empty: was_empty, reported }, None) => {
                if *was_empty && !empty || !*was_empty && gone {
                    (*since, *was_empty, *reported) = (self.seen, empty, false);
                }
                if !*reported && time - *since >= if *was_empty { ABSENCE } else { usual } {
                    return Ok(self.report_quiet(time));
                }
            }
            (Phase::Moving { last, .. }, None) if time - *last >= pause => {
                return self.end_movement();
            }
            (Phase::Moving { start, last, .. }, moved) => {
                *last = moved.map_or(*last, |_| time);
                if *last - *start > longest && moved.is_some() {
                    return self.slide(time);
                }
            }
        }
        Ok(None)
    }

    /// Takes the place of a frame that cannot be trusted. A movement that is going on is unsure.
    pub fn skip(&mut self, time: f64) -> Option<Event> {
        let quiet = Phase::Quiet { since: time, empty: false, reported: true };
        (self.motion, self.seen, self.drawn) = (Motion::default(), time, None);
        self.window.clear();
        match std::mem::replace(&mut self.phase, quiet) {
            Phase::Moving { start, .. } => self.event(start, time, None, 0.0),
            Phase::Quiet { .. } => None,
        }
    }

    /// Ends the stream, and tells what was still going on.
    pub fn finish(mut self) -> Result<Option<Event>, M::Error> {
        match self.phase {
            Phase::Moving { .. } => self.end_movement(),
            // A stream that has had no event at all still gets one.
            Phase::Quiet { since, reported: false, .. }
                if self.motion.began().is_none_or(|began| since <= began) =>
            {
                Ok(self.now.and_then(|now| self.report_quiet(now)))
            }
            Phase::Quiet { .. } => Ok(None),
        }
    }

    /// The stillness that ends a movement. A shorter one is a hold within it.
    fn pause(&self) -> f64 {
        (0.3 * self.seconds[1]).clamp(ABSENCE, 1.0)
    }

    fn report_quiet(&mut self, end: f64) -> Option<Event> {
        let Phase::Quiet { since, empty, reported } = &mut self.phase else { return None };
        *reported = true;
        Some(Event {
            start: *since,
            end,
            what: if *empty { Happening::Nobody } else { Happening::Unsure },
            score: 0.0,
        })
    }

    fn end_movement(&mut self) -> Result<Option<Event>, M::Error> {
        let &Phase::Moving { start, last: end, .. } = &self.phase else { return Ok(None) };
        let quiet = Phase::Quiet { since: end, empty: false, reported: false };
        if let Phase::Moving { sliding: Some(sliding), .. } =
            std::mem::replace(&mut self.phase, quiet)
        {
            return Ok(self.event(sliding.since, end, sliding.class, sliding.best));
        } else if end - start < self.seconds[0] {
            return Ok(None);
        }
        let scores =
            self.scores(&self.inputs(start - MARGIN, end + MARGIN, self.model.recipe().draws)?)?;
        let (class, score) = self.verdict(&scores);
        Ok(self.event(start, end, class, score))
    }

    fn slide(&mut self, time: f64) -> Result<Option<Event>, M::Error> {
        let Phase::Moving { start, sliding, .. } = &mut self.phase else { return Ok(None) };
        let (start, usual) = (*start, self.seconds[1]);
        // One frame draws the input and the next runs the network, so that neither takes long.
        let Some(inputs) = self.drawn.take() else {
            // The first look is at the movement's beginning, which would otherwise go unseen.
            let from = if sliding.is_some() { time - usual } else { start - MARGIN };
            if sliding.as_ref().is_none_or(|sliding| time - sliding.looked >= STEP) {
                self.drawn = Some(self.inputs(from, from + usual, 1)?);
            }
            return Ok(None);
        };
        let earlier = sliding.take();
        let mut scores = self.scores(&inputs)?;
        for (score, earlier) in
            scores.iter_mut().zip(earlier.iter().flat_map(|earlier| &earlier.scores))
        {
            *score = earlier + SMOOTHING * (*score - earlier);
        }
        let (class, score) = self.verdict(&scores);
        let (middle, mut event) = (time - usual / 2.0, None);
        let (since, best) = match earlier {
            None => (start, score),
            // A steady action is reported again and again, not only when it ends.
            Some(earlier)
                if earlier.class == class && middle - earlier.since < 2.0 * self.seconds[2] =>
            {
                (earlier.since, earlier.best.max(score))
            }
            Some(earlier) if middle - earlier.since < self.seconds[0].max(2.5 * STEP) => {
                (earlier.since, score)
            }
            Some(earlier) => {
                event = self.event(earlier.since, middle, earlier.class, earlier.best);
                (middle, score)
            }
        };
        self.phase = Phase::Moving {
            start,
            last: time,
            sliding: Some(Sliding { looked: time, scores, class, since, best }),
        };
        Ok(event)
    }

    /// Of the frames between two times, or none if there are too few.
    fn inputs(&self, from: f64, to: f64, draws: usize) -> Result<Vec<Array3<f32>>, M::Error> {
        let recipe = self.model.recipe();
        let frames: Vec<_> =
            self.window.iter().filter(|frame| (from..=to).contains(&frame.0)).collect();
        let [(first, _), .., (last, _)] = frames[..] else { return Ok(Vec::new()) };
        // Only as many frames as the inputs can show.
        let (all, count) = (frames.len(), frames.len().min(recipe.frames * draws));
        let shown = (0..count).map(|index| frames[(2 * index + 1) * all / (2 * count)]);
        let (times, shown): (Vec<_>, Vec<_>) = shown.map(|(time, frame)| (*time, frame)).unzip();
        let mut steps: Vec<_> =
            times.array_windows().map(|[before, after]| after - before).collect();
        steps.sort_by(f64::total_cmp);
        let step = steps.get(steps.len() / 2).copied().unwrap_or(last - first).max(1e-6);
        let clip = recipe.storage().assemble_timed(&shown, &Timing { times, step })?;
        // A window may hold a mere speck, which is no reason to stop watching.
        self.model.check_size(clip.measures().metres.max(clips::USUAL_HEIGHT))?;
        if recipe.check_density(clip.measures().points).is_err() {
            return Ok(Vec::new());
        }
        Ok((0..draws).map(|draw| recipe.input(&clip, draw)).collect::<clips::Result<_>>()?)
    }

    fn scores(&self, inputs: &[Array3<f32>]) -> Result<Vec<f32>, M::Error> {
        if inputs.is_empty() { Ok(Vec::new()) } else { self.model.scores(inputs) }
    }

    fn verdict(&self, scores: &[f32]) -> (Option<usize>, f32) {
        let class = likeliest(scores);
        let score = scores.get(class).copied().unwrap_or(0.0);
        // Among few classes, even a guess has a high probability.
        let chance = 1.0 / self.model.classes().len() as f32;
        ((score > chance + self.options.confidence * (1.0 - chance)).then_some(class), score)
    }

    fn event(&self, start: f64, end: f64, class: Option<usize>, score: f32) -> Option<Event> {
        let what = class.map_or(Happening::Unsure, |class| {
            Happening::Action(self.model.classes()[class].clone())
        });
        (!what.label().eq_ignore_ascii_case(BACKGROUND_CLASS)).then_some(Event {
            start,
            end,
            what,
            score,
        })
    }
}

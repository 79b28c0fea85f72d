use crate::error::check_setting;
use crate::packed::PackedFrame;
use crate::take::Take;
use crate::{Kept, Result, Thinning};
use rand::RngExt;
use serde::{Deserialize, Serialize};

/// A cloud for each frame.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct FrameForm {
    /// Points a frame of the prepared clip, which the input's are drawn from.
    pub stored_points: usize,
    /// Which points those are.
    pub thinning: Thinning,
    /// A point of stillness s is 1 + `focus` (1 − s)² times as likely to be drawn as a still one.
    pub focus: f32,
    /// Adds a channel with each point's stillness: the share of frames that have a point there.
    pub stillness: bool,
    /// Adds a channel with the logarithm of the clip's seconds, which its segments do not show.
    pub duration: bool,
    /// Adds a channel with how many points the frame has, which their repeats do not show. A gap
    /// between frames is then a cloud of zeros, since a radar that sees nothing reports nothing.
    #[serde(default)]
    pub density: bool,
}

impl FrameForm {
    pub(super) fn validate(&self, points: usize) -> Result<()> {
        check_setting("stored_points", self.stored_points, points..=65_536)?;
        check_setting("focus", self.focus, 0.0..=1000.0)
    }

    pub(super) fn channels(&self) -> usize {
        3 + usize::from(self.stillness) + usize::from(self.duration) + usize::from(self.density)
    }

    pub(super) fn kept(&self) -> Kept {
        let stillness = self.stillness || self.focus > 0.0;
        Kept::Points {
            count: self.stored_points,
            thinning: self.thinning,
            stillness,
            joints: false,
        }
    }

    pub(super) fn write(&self, take: &mut Take, values: &mut Vec<f32>) {
        let duration = self.duration.then(|| take.seconds().ln() * 0.25);
        for (frame, on_time) in take.timed_frames(take.recipe.frames) {
            if self.density && !on_time {
                let [_, points, channels] = take.recipe.shape();
                values.resize(values.len() + points * channels, 0.0);
                continue;
            }
            let density = self.density.then(|| 0.15 * take.density(frame).ln_1p());
            let picks = match self.focus > 0.0 {
                true => focused_picks(take, frame, self.focus, take.recipe.points, |_| true),
                false => take.picks(frame.len()).collect(),
            };
            for index in picks {
                values.extend(take.point(frame, index));
                values.extend(self.stillness.then(|| 0.5 * (frame.stillness(index) - 0.5)));
                values.extend(duration);
                values.extend(density);
                take.write_channels(&frame.values, index, values);
            }
        }
    }
}

/// Priority sampling: the lowest of uniform draws, each divided by its point's weight. A point that
/// is not `seen` comes last.
pub fn focused_picks(
    take: &mut Take,
    frame: &PackedFrame,
    focus: f32,
    count: usize,
    is_seen: impl Fn(usize) -> bool,
) -> Vec<usize> {
    if count == 0 {
        return Vec::new();
    }
    let mut draws = vec![0u16; frame.len()];
    take.rng.fill(&mut draws[..]);
    let priority = |(index, &draw): (usize, &u16)| {
        let weight = 1.0 + focus * (1.0 - frame.stillness(index)).powi(2);
        let rank = f32::from(draw) / weight + if is_seen(index) { 0.0 } else { 1e5 };
        u64::from(rank.to_bits()) << 32 | index as u64
    };
    let mut ranked: Vec<u64> = draws.iter().enumerate().map(priority).collect();
    let kept = take.kept_of(ranked.len().min(count));
    if kept < ranked.len() {
        ranked.select_nth_unstable(kept);
    }
    ranked[..kept].iter().cycle().take(count).map(|&priority| priority as u32 as usize).collect()
}

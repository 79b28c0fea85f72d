use super::frames::focused_picks;
use crate::error::check_setting;
use crate::storage::guess_of;
use crate::take::Take;
use crate::track::{Track, Vector};
use crate::{Augmentation, Error, Kept, PreparedClip, Result, Thinning, USUAL_HEIGHT, manner};
use joints::Joints;
use joints::skeleton::{JOINTS, NECK, TWINS};
use ndarray::{Array3, s};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use std::array;

/// In body heights below the neck, the highest and the lowest edge of what may hide the legs.
const EDGES: std::ops::Range<f32> = 0.22..0.7;

/// For each frame, a person's 20 joints and then some points. The clip has lost its still ends, and
/// is turned and scaled by the person's own shoulders, hips and bones.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct BodyForm {
    /// Evenly spread points a frame of the prepared clip.
    pub stored_points: usize,
    /// As [that of frames](crate::FrameForm::focus).
    pub focus: f32,
}

impl BodyForm {
    /// x, y, z and the logarithm of the action's seconds.
    pub(super) const CHANNELS: usize = 4;

    /// Makes an input of this form its mirror image.
    pub fn mirror(input: &mut Array3<f32>) -> Result<()> {
        Self::check_shapes([&*input])?;
        for (joint, twin) in TWINS.into_iter().enumerate().filter(|(joint, twin)| joint < twin) {
            let (mut own, mut other) = input.multi_slice_mut((s![.., joint, ..], s![.., twin, ..]));
            ndarray::Zip::from(&mut own).and(&mut other).for_each(std::mem::swap);
        }
        input.slice_mut(s![.., .., 0]).mapv_inplace(|x| -x);
        Ok(())
    }

    /// See [`Augmentation::blend`]. Both are inputs of one recipe of this form.
    pub fn blend(input: &mut Array3<f32>, other: &Array3<f32>, share: f32) -> Result<()> {
        Self::check_shapes([&*input, other])?;
        manner::blend(input, other, share);
        Ok(())
    }

    pub(crate) fn check_shapes<'a>(
        inputs: impl IntoIterator<Item = &'a Array3<f32>>,
    ) -> Result<()> {
        let mut first = None;
        let fits = |input: &Array3<f32>| {
            matches!(input.dim(), (1.., JOINTS.., 3..))
                && *first.get_or_insert(input.dim()) == input.dim()
        };
        if inputs.into_iter().all(fits) { Ok(()) } else { Err(Error::NoJoints) }
    }

    pub(super) fn validate(&self, points: usize) -> Result<()> {
        check_setting("points", points, JOINTS..=65_536)?;
        check_setting(
            "stored_points",
            self.stored_points,
            points.max(joints::network::POINTS)..=65_536,
        )?;
        check_setting("focus", self.focus, 0.0..=1000.0)
    }

    pub(super) fn kept(&self) -> Kept {
        Kept::Points {
            count: self.stored_points,
            thinning: Thinning::Farthest,
            stillness: true,
            joints: true,
        }
    }

    pub(super) fn write(
        &self,
        take: &mut Take,
        augmentation: &Augmentation,
        values: &mut Vec<f32>,
    ) -> Result<()> {
        let (clip, [frames, rows, channels]) = (take.clip, take.recipe.shape());
        let track = Track::of(clip);
        let linear = track.turn.matrix() / (USUAL_HEIGHT * track.size);
        let place = |point| -> [f32; 3] { (linear * (Vector::from(point) - track.origin)).into() };

        let edge = |frame: usize| clip.spacing.middle(clip.frames.len(), frame);
        let (first, last) = (edge(track.active.start), edge(track.active.end - 1));
        let length = last - first + clip.spacing.step(clip.frames.len());
        let duration = 0.25 * (take.seconds() * length as f32).ln();
        let times: Vec<_> =
            take.shares(augmentation).map(|share| first + share * (last - first)).collect();
        let is_cut = take.rng.random::<f32>() < augmentation.hide;
        let edge = if is_cut { take.rng.random_range(EDGES) } else { f32::INFINITY };
        let lowest = track.origin.y + edge * USUAL_HEIGHT * track.size;
        let joints_at = |&time: &f64| -> Result<Joints> {
            let ([before, after], share) = clip.spacing.around(clip.frames.len(), time);
            if is_cut {
                return Ok(
                    seen_above(clip, if share < 0.5 { before } else { after }, lowest)?.map(place)
                );
            }
            let at = |frame: usize, joint: usize| Vector::from(clip.joints[frame][joint]);
            Ok(array::from_fn(|joint| {
                place(at(before, joint).lerp(&at(after, joint), share).into())
            }))
        };
        let mut skeletons: Vec<_> = times.iter().map(joints_at).collect::<Result<_>>()?;
        manner::vary(&mut skeletons, augmentation, &mut take.rng);
        let neck = skeletons.iter().map(|joints| Vector::from(joints[NECK])).sum::<Vector>()
            / frames as f32;

        for (time, skeleton) in times.into_iter().zip(skeletons) {
            for joint in skeleton {
                values.extend(take.deform_joint(Vector::from(joint) - neck));
                values.push(duration);
                values.resize(values.len() + channels - Self::CHANNELS, 0.0);
            }
            let frame = &clip.frames[clip.spacing.frame(clip.frames.len(), time).0];
            let is_seen = |index| !is_cut || frame.point(index)[1] < lowest;
            for index in focused_picks(take, frame, self.focus, rows - JOINTS, is_seen) {
                values.extend(take.deform(place(frame.point(index)), frame.stillness(index)));
                values.push(duration);
                take.write_channels(&frame.values, index, values);
            }
        }
        Ok(())
    }
}

/// The joints that the encoder finds in the part of a frame that is above some y.
fn seen_above(clip: &PreparedClip, frame: usize, lowest: f32) -> Result<Joints> {
    let mut points = clip.frames[frame].unpacked().points;
    points.retain(|point| point[1] < lowest);
    let whole = &clip.joints[frame];
    Ok(if points.len() < joints::FEWEST_POINTS { *whole } else { guess_of(&points)?.nearer(whole) })
}

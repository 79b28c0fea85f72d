//! What a clip's joints say of the person: when they act, where they face, and how large they are.

use crate::PreparedClip;
use joints::Joints;
use joints::skeleton::{CHEST, HEAD, HIPS, NECK, PARENTS, SHOULDERS};
use nalgebra::{Rotation3, Vector3};
use std::array;
use std::ops::Range;

/// Metres that a joint must leave its rest by for an action to have begun.
const STIRRED: f32 = 0.1;
/// Seconds to each side over which a flicker is no movement, and that are kept around an action.
const MOMENT: f32 = 0.1;
/// The metres of a usual adult's trunk and both arms. Legs are often hidden.
const UPPER_BODY: f32 = 2.0;

pub type Vector = Vector3<f32>;

/// The frame of reference of one person's action.
#[derive(Clone, Debug)]
pub struct Track {
    /// The frames, without the stillness at each end.
    pub active: Range<usize>,
    /// The neck's mean place.
    pub origin: Vector,
    /// Makes them face the camera, on average.
    pub turn: Rotation3<f32>,
    /// 1 for a usual adult.
    pub size: f32,
}

impl Track {
    /// The clip has joints.
    pub fn of(clip: &PreparedClip) -> Self {
        let (frames, seconds, bottom) = (&clip.joints, clip.seconds, clip.extent.bottom());
        let moment = ((MOMENT * frames.len() as f32 / seconds).round() as usize).clamp(1, 12);
        let start = resting(|at| &frames[at], frames.len(), moment, bottom);
        let end = frames.len()
            - resting(|at| &frames[frames.len() - 1 - at], frames.len(), moment, bottom);
        let active = if end > start + 3 { start..end } else { 0..frames.len() };

        let frames = &frames[active.clone()];
        let mean = |joint: usize| {
            frames.iter().map(|joints| Vector::from(joints[joint])).sum::<Vector>()
                / frames.len() as f32
        };
        let left: Vector =
            [SHOULDERS, HIPS].map(|[right, left]| mean(left) - mean(right)).iter().sum();
        let upper_body = |joints: &Joints| {
            let arms = SHOULDERS.into_iter().flat_map(|shoulder| shoulder..shoulder + 3);
            arms.chain([CHEST, NECK, HEAD]).map(|joint| bone(joints, joint).norm()).sum()
        };
        Self {
            origin: mean(NECK),
            turn: Rotation3::from_axis_angle(&Vector::y_axis(), left.z.atan2(left.x)),
            size: (median(&mut frames.iter().map(upper_body).collect::<Vec<_>>()) / UPPER_BODY)
                .max(0.1),
            active,
        }
    }
}

/// From a joint's parent to it.
pub fn bone(joints: &Joints, joint: usize) -> Vector {
    Vector::from(joints[joint]) - Vector::from(joints[PARENTS[joint]])
}

/// How many of the first frames can go. Joints below the `bottom` of the view are only guessed.
fn resting<'a>(
    frame: impl Fn(usize) -> &'a Joints,
    count: usize,
    moment: usize,
    bottom: f32,
) -> usize {
    let frames = |range: Range<usize>| range.map(|at| frame(at.min(count - 1)));
    let mut values = Vec::new();
    let rest: Joints = array::from_fn(|joint| {
        array::from_fn(|axis| {
            values.clear();
            values.extend(frames(0..moment + 1).map(|joints| joints[joint][axis]));
            median(&mut values)
        })
    });
    let is_away = |joints: &Joints| {
        joints.iter().zip(&rest).any(|(a, b)| {
            b[1] < bottom + STIRRED && (Vector::from(*a) - Vector::from(*b)).norm() > STIRRED
        })
    };
    let stirs = |at: &usize| frames(*at..at + moment + 1).all(is_away);
    (0..count).find(stirs).map_or(0, |first| first.saturating_sub(moment))
}

fn median(values: &mut [f32]) -> f32 {
    *values.select_nth_unstable_by(values.len() / 2, f32::total_cmp).1
}

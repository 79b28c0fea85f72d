use crate::error::check_setting;
use crate::timeline::Timeline;
use crate::{Point, Result};
use nalgebra::{Matrix3, Rotation3, Vector3};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;

/// The standard deviation of a stray point's error.
const STRAY: f32 = 0.25;

/// How far training inputs may differ from their clip. The default is not at all.
///
/// One rotation, scale and shift serve a whole clip. Lengths are in body heights.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Augmentation {
    /// The largest share of the clip cut from each end.
    pub trim: f32,
    /// Time is raised to a power between e^-`time_warp` and e^`time_warp`.
    pub time_warp: f32,
    /// The clip's duration is multiplied by between e^-`pace` and e^`pace`.
    pub pace: f32,
    /// The largest turn about the vertical axis, in radians.
    pub yaw: f32,
    /// The largest turn about the left-right axis, in radians.
    pub pitch: f32,
    /// The largest turn about the viewing axis, in radians.
    pub roll: f32,
    /// Each axis is scaled by 1 ± up to this.
    pub scale: f32,
    /// The standard deviation of the clip's shift along each axis.
    pub shift: f32,
    /// The standard deviation of a further shift of what moves, against what stays still. It
    /// applies to inputs that know each point's stillness.
    pub reach: f32,
    /// The standard deviation of the noise on each coordinate. Voxels get it once they are made.
    pub jitter: f32,
    /// The share of points that are thrown far off, as a sensor's false readings are.
    pub strays: f32,
    /// The largest share of each cloud's points that are dropped. The others are repeated.
    #[serde(default)]
    pub dropout: f32,
    /// Each of the sensor's channels is multiplied by between e^-`gain` and e^`gain`, but for
    /// velocity, which follows the `pace`.
    #[serde(default)]
    pub gain: f32,
    /// The share of inputs in which each of those channels is zero, so that a model does not lean on it.
    #[serde(default)]
    pub mute: f32,
    /// The standard deviation of each arm bone's turn, in radians, once steady and once wandering.
    /// The trunk and legs turn less. This and the rest apply to inputs that have joints.
    #[serde(default)]
    pub limbs: f32,
    /// Each limb's movement is multiplied by between e^-`vigour` and e^`vigour`.
    #[serde(default)]
    pub vigour: f32,
    /// The standard deviation of the logarithm of the speed, as it drifts through a clip.
    #[serde(default)]
    pub tempo: f32,
    /// The most stillness that is added at each end, as a share of the action.
    #[serde(default)]
    pub pause: f32,
    /// The share of inputs that lose their points below some height, as behind a table. Their joints
    /// are found anew.
    #[serde(default)]
    pub hide: f32,
    /// The share of inputs that are mirrored. Under a half, so that a class never loses to the mirror
    /// image of another. One that is [another's mirror image](crate::mirror_classes) takes its label.
    #[serde(default)]
    pub mirror: f32,
    /// An input's joints and label go up to this share of the way to those of another in its batch.
    #[serde(default)]
    pub blend: f32,
}

impl Augmentation {
    /// Refuses settings that would destroy a clip.
    pub fn validate(&self) -> Result<()> {
        let limits = [
            ("trim", self.trim, 0.45),
            ("time_warp", self.time_warp, 2.0),
            ("pace", self.pace, 2.0),
            ("yaw", self.yaw, PI),
            ("pitch", self.pitch, PI),
            ("roll", self.roll, PI),
            ("scale", self.scale, 0.9),
            ("shift", self.shift, 10.0),
            ("reach", self.reach, 1.0),
            ("jitter", self.jitter, 1.0),
            ("strays", self.strays, 0.5),
            ("dropout", self.dropout, 0.9),
            ("gain", self.gain, 4.0),
            ("mute", self.mute, 1.0),
            ("limbs", self.limbs, 1.0),
            ("vigour", self.vigour, 2.0),
            ("tempo", self.tempo, 2.0),
            ("pause", self.pause, 2.0),
            ("hide", self.hide, 1.0),
            ("mirror", self.mirror, 0.5),
            ("blend", self.blend, 0.5),
        ];
        limits.into_iter().try_for_each(|(key, value, most)| check_setting(key, value, 0.0..=most))
    }

    pub(crate) fn draw_gain(&self, rng: &mut impl Rng) -> f32 {
        if rng.random::<f32>() < self.mute { 0.0 } else { up_to(self.gain, rng).exp() }
    }

    pub(crate) fn draw(&self, rng: &mut impl Rng) -> Variation {
        let mut cut = || f64::from(self.trim) * rng.random::<f64>();
        let (start, end) = (cut(), 1.0 - cut());
        let [pitch, yaw, roll] = [self.pitch, self.yaw, self.roll].map(|most| up_to(most, rng));
        let scales = Vector3::from_fn(|_, _| 1.0 + up_to(self.scale, rng));
        Variation {
            timeline: Timeline { start, end, power: f64::from(up_to(self.time_warp, rng)).exp() },
            pace: up_to(self.pace, rng).exp(),
            linear: Matrix3::from_diagonal(&scales)
                * Rotation3::from_euler_angles(pitch, yaw, roll),
            shift: noise(self.shift, rng),
            reach: noise(self.reach, rng),
            jitter: self.jitter,
            strays: self.strays,
            kept: if self.dropout > 0.0 { 1.0 - self.dropout * rng.random::<f32>() } else { 1.0 },
        }
    }
}

/// One draw of an [`Augmentation`].
pub(crate) struct Variation {
    pub timeline: Timeline,
    pub pace: f32,
    /// The share of a cloud's points.
    pub kept: f32,
    pub linear: Matrix3<f32>,
    pub shift: Vector3<f32>,
    reach: Vector3<f32>,
    pub jitter: f32,
    strays: f32,
}

impl Variation {
    /// `stillness` is from 0 to 1.
    #[inline]
    pub fn deform(&self, point: Point, stillness: f32, rng: &mut impl Rng) -> Point {
        let point = Vector3::from(point) + (1.0 - stillness) * self.reach;
        (self.linear * point + self.shift + self.error(rng)).into()
    }

    /// The rest of [`deform`](Self::deform), for a point that is already turned and shifted.
    #[inline]
    pub fn disturb(&self, point: Point, rng: &mut impl Rng) -> Point {
        (Vector3::from(point) + self.error(rng)).into()
    }

    #[inline]
    fn error(&self, rng: &mut impl Rng) -> Vector3<f32> {
        let is_stray = self.strays > 0.0 && rng.random::<f32>() < self.strays;
        noise(if is_stray { STRAY } else { self.jitter }, rng)
    }
}

pub(crate) fn up_to(most: f32, rng: &mut impl Rng) -> f32 {
    most * rng.random_range(-1.0..=1.0)
}

#[inline]
pub(crate) fn noise(deviation: f32, rng: &mut impl Rng) -> Vector3<f32> {
    if deviation == 0.0 {
        return Vector3::zeros();
    }
    Vector3::from_fn(|_, _| deviation * rng.sample::<f32, _>(StandardNormal))
}

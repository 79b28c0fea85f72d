use crate::Error;
use crate::actions::{ACTIONS, Action};
use crate::bvh::Bvh;
use crate::pose::Pose;
use crate::rig::Rig;
use joints::skeleton::{HEAD, HIPS};
use nalgebra::{Point3, Rotation3, Vector3};
use std::sync::Arc;

/// A movement that any body can perform. A clone copies nothing.
#[derive(Clone, Debug)]
pub struct Motion(Script);

#[derive(Clone, Debug)]
enum Script {
    Action(Action),
    /// It starts facing along z, and its path is centred on the origin.
    Captured {
        poses: Arc<[Pose]>,
        step: f32,
    },
}

impl Motion {
    /// Ten that are built in, with their names. Three are another's exact time-reverse, so a model
    /// that ignores the order of frames cannot pass 70%.
    pub fn actions() -> [(&'static str, Self); 10] {
        ACTIONS.map(|(name, action)| (name, Self(Script::Action(action))))
    }

    /// Reads a person's motion from the text of a BVH file, in any unit and with y or z up.
    pub fn from_bvh(text: &str) -> Result<Self, Error> {
        let mut bvh = Bvh::new(text)?;
        let rest = bvh.at_rest();
        let rig = Rig::of(&bvh.joints, &rest)?;
        let rise = |joints: &[Point3<f32>]| joints[HEAD] - joints[HIPS[0] + 2];
        let (mut poses, mut usual_rise) = (Vec::new(), Vector3::zeros());
        for number in 0..bvh.frames {
            let joints = rig.joints(&bvh.next_frame(number)?);
            usual_rise += rise(&joints);
            poses.push(Pose::of_joints(&joints, rig.leg));
        }
        // Somebody who lies down has z up in motion, but not at rest.
        if usual_rise.imax() == 2 && rise(&rig.joints(&rest)).iamax() != 1 {
            let upright =
                Rotation3::from_axis_angle(&Vector3::x_axis(), -std::f32::consts::FRAC_PI_2);
            poses.iter_mut().for_each(|pose| *pose = pose.turned(upright));
        }
        let middle = poses.iter().map(|pose| pose.place).sum::<Vector3<f32>>() / poses.len() as f32;
        let turn = poses[0].facing_forward();
        let poses =
            poses.iter().map(|pose| Pose { place: pose.place - middle, ..*pose }.turned(turn));
        Ok(Self(Script::Captured { poses: poses.collect(), step: bvh.step }))
    }

    /// There is a pose.
    pub(crate) fn of_poses(poses: Vec<Pose>, fps: f32) -> Self {
        Self(Script::Captured { poses: poses.into(), step: fps.recip() })
    }

    /// At a steady rate.
    pub(crate) fn poses(&self, fps: f32) -> impl Iterator<Item = Pose> {
        let count = (fps * self.seconds()).ceil().min(1e5);
        (0..count as usize).map(move |at| self.pose((at as f32 + 0.5) / count, 1.0))
    }

    /// How long it takes at its own pace.
    pub fn seconds(&self) -> f32 {
        match &self.0 {
            Script::Action(_) => 1.0,
            Script::Captured { poses, step } => poses.len() as f32 * step,
        }
    }

    /// The pose at a time from 0 to 1. Only a built-in action has a `vigour`, which is near 1.
    pub(crate) fn pose(&self, time: f32, vigour: f32) -> Pose {
        match &self.0 {
            Script::Action(action) => action(time, vigour).pose(),
            Script::Captured { poses, .. } => {
                let (at, last) = (time * (poses.len() - 1) as f32, poses.len() - 1);
                poses[(at as usize).min(last)]
                    .towards(&poses[(at as usize + 1).min(last)], at.fract())
            }
        }
    }
}

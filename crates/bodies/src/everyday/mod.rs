//! Endless examples of everyday actions: cut from motion capture by rules, written, or simulated.
//! No label is a person's judgement.

mod cuts;
mod ragdoll;
mod scripts;

use crate::Motion;
use crate::body::Body;
use crate::pose::Pose;
use crate::repertoire::vary_posture;
use cuts::Cuts;
use nalgebra::Vector3;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Poses a second.
const FPS: f32 = 24.0;

/// An everyday action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Activity {
    /// Standing, sitting or lying, and any gesture that is none of the others.
    Background,
    Bend,
    Fall,
    /// From the floor.
    GetUp,
    Jump,
    Kick,
    LieDown,
    Punch,
    Run,
    SitDown,
    Squat,
    /// From a seat.
    StandUp,
    Walk,
    Wave,
}

impl Activity {
    /// Each with its label.
    pub const ALL: [(Self, &str); 14] = [
        (Self::Background, "background"),
        (Self::Bend, "bend"),
        (Self::Fall, "fall"),
        (Self::GetUp, "get up"),
        (Self::Jump, "jump"),
        (Self::Kick, "kick"),
        (Self::LieDown, "lie down"),
        (Self::Punch, "punch"),
        (Self::Run, "run"),
        (Self::SitDown, "sit down"),
        (Self::Squat, "squat"),
        (Self::StandUp, "stand up"),
        (Self::Walk, "walk"),
        (Self::Wave, "wave"),
    ];
}

/// A source of [activities](Activity).
#[derive(Clone, Debug)]
pub struct Everyday(Cuts);

impl Everyday {
    /// A take in which somebody falls is left out whole, so that it can serve as a test.
    pub fn of<'a>(motions: impl IntoIterator<Item = &'a Motion>) -> Self {
        Self(cuts::cut(motions))
    }

    /// A new performance of one.
    pub fn draw(&self, activity: Activity, rng: &mut impl Rng) -> Motion {
        let mut poses = self.plain(activity, rng);
        let (is_mirrored, slouch) = (rng.random(), ChaCha8Rng::from_rng(rng));
        let turn = poses[0].facing_forward();
        for pose in &mut poses {
            *pose = if is_mirrored { pose.turned(turn).mirrored() } else { pose.turned(turn) };
            vary_posture(pose, &mut slouch.clone());
        }
        Motion::of_poses(poses, FPS)
    }

    fn plain(&self, activity: Activity, rng: &mut impl Rng) -> Vec<Pose> {
        use Activity::*;
        let reversed = |poses: Vec<Pose>| poses.into_iter().rev().collect();
        let mut poses = match activity {
            Fall => {
                let before = *[Background, Background, Walk, Walk, Run, StandUp]
                    .choose(rng)
                    .unwrap_or(&Walk);
                let before = self.plain(before, rng);
                return ragdoll::fall(&before, rng).unwrap_or_else(|| self.plain(Fall, rng));
            }
            LieDown => return reversed(self.plain(GetUp, rng)),
            StandUp => return reversed(self.plain(SitDown, rng)),
            _ if rng.random_bool(0.55) => scripts::write(activity, rng),
            _ => self.cut(activity, rng).unwrap_or_else(|| scripts::write(activity, rng)),
        };
        if matches!(activity, Walk | Run) && rng.random_bool(0.3) {
            poses.iter_mut().for_each(|pose| (pose.place.x, pose.place.z) = (0.0, 0.0));
        }
        // What the other half of the body does is beside the point.
        if let Some(other) = self.cut(Background, rng).filter(|_| rng.random_bool(0.25)) {
            let count = poses.len();
            for (at, pose) in poses.iter_mut().enumerate() {
                let other = other[at * other.len() / count];
                let (mut body, arms) = match activity {
                    Wave | Punch => (other, *pose),
                    Run | Walk | GetUp | Background => continue,
                    _ => (*pose, other),
                };
                (0..2).for_each(|side| body.graft_arm(side, &arms));
                *pose = body;
            }
        }
        poses
    }

    fn cut(&self, activity: Activity, rng: &mut impl Rng) -> Option<Vec<Pose>> {
        self.0.get(&activity)?.choose(rng).cloned()
    }
}

/// The same pose with its lowest joint on the floor.
fn grounded(pose: Pose) -> Pose {
    let body = Body::usual();
    let lowest = body.joints(&pose).iter().map(|joint| joint.y).fold(f32::MAX, f32::min);
    Pose { place: pose.place - lowest / body.leg() * Vector3::y(), ..pose }
}

fn frames(seconds: f32) -> usize {
    (seconds * FPS).round() as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use joints::skeleton::PELVIS;

    fn drawn(activity: Activity) -> impl Iterator<Item = Motion> {
        (0..20)
            .map(move |seed| Everyday::of([]).draw(activity, &mut ChaCha8Rng::seed_from_u64(seed)))
    }

    #[test]
    fn a_fall_ends_on_the_floor_and_never_under_it() {
        for fall in drawn(Activity::Fall) {
            let frames: Vec<_> = fall.poses(FPS).map(|pose| Body::usual().joints(&pose)).collect();
            assert!(frames[0][PELVIS].y > 0.35 && frames[frames.len() - 1][PELVIS].y < 0.45);
            assert!(frames.iter().all(|joints| joints[PELVIS].y > 0.0));
        }
    }

    #[test]
    fn the_rules_find_what_the_scripts_write() {
        use Activity::*;
        for activity in [Bend, SitDown, Squat] {
            let padded = |motion: Motion| {
                let poses: Vec<_> = motion.poses(FPS).collect();
                Motion::of_poses(
                    [vec![poses[0]; 24], poses.clone(), vec![poses[poses.len() - 1]; 24]].concat(),
                    FPS,
                )
            };
            let found = Everyday::of(&drawn(activity).map(padded).collect::<Vec<_>>()).0;
            let others = found.iter().filter(|(own, _)| ![activity, Background].contains(own));
            assert!(
                found[&activity].len() >= 5
                    && others.map(|other| other.1.len()).sum::<usize>() <= 2,
                "{activity:?}"
            );
        }
    }
}

//! Rules that find activities in unlabelled motion capture. Lengths are metres of a usual adult.

use super::{Activity, FPS, frames, grounded};
use crate::Motion;
use crate::body::Body;
use crate::pose::Pose;
use joints::skeleton::{HIPS, JOINTS, NECK, PELVIS, SHOULDERS};
use nalgebra::Point3;
use std::collections::BTreeMap;
use std::ops::Range;

pub type Cuts = BTreeMap<Activity, Vec<Vec<Pose>>>;
type Found = Vec<(Activity, Range<usize>)>;

/// Seconds from standing to lying within which it is a fall.
const FALLING: f32 = 1.6;

#[derive(Clone, Copy, PartialEq)]
enum Posture {
    Standing,
    Bent,
    Crouched,
    Seated,
    Lying,
}

struct Frame {
    /// With the lowest on the floor.
    joints: [Point3<f32>; JOINTS],
    /// The captured height of that one.
    lowest: f32,
    posture: Option<Posture>,
}

pub fn cut<'a>(motions: impl IntoIterator<Item = &'a Motion>) -> Cuts {
    let mut cuts = Cuts::new();
    for poses in motions.into_iter().map(|motion| motion.poses(FPS).collect::<Vec<_>>()) {
        let take: Vec<_> = poses.iter().map(Frame::of).collect();
        let Some(mut found) = changes_of_posture(&take) else { continue };
        found.extend(bursts(&take));
        for start in (0..take.len()).step_by(frames(1.5)) {
            let window = start..take.len().min(start + frames(1.5 + 0.5 * (start % 5) as f32));
            let is_free = found
                .iter()
                .all(|(_, other)| other.end <= window.start || other.start >= window.end);
            let activity =
                steady(&take[window.clone()]).filter(|_| is_free && window.len() >= frames(1.0));
            activity
                .into_iter()
                .for_each(|a| cuts.entry(a).or_default().push(poses[window.clone()].into()));
        }
        for (activity, range) in found {
            let stretch = poses[range].iter().copied();
            // A capture that starts on the floor often has its height wrong.
            let (activity, stretch) = match activity {
                Activity::GetUp => (activity, stretch.map(grounded).collect()),
                Activity::LieDown => (Activity::GetUp, stretch.rev().map(grounded).collect()),
                Activity::StandUp => (Activity::SitDown, stretch.rev().collect()),
                _ => (activity, stretch.collect()),
            };
            cuts.entry(activity).or_default().push(stretch);
        }
    }
    cuts
}

impl Frame {
    fn of(pose: &Pose) -> Self {
        let (joints, captured) =
            (Body::usual().joints(&grounded(*pose)), Body::usual().joints(pose));
        let (hips, upright) = (joints[PELVIS].y, (joints[NECK] - joints[PELVIS]).normalize().y);
        let forward = pose.facing_forward().inverse() * nalgebra::Vector3::z();
        let [right, left] = HIPS.map(|hip| (joints[hip + 2] - joints[PELVIS]).dot(&forward));
        let knees = HIPS.map(|hip| joints[hip + 1].y).into_iter().fold(f32::MAX, f32::min);
        let posture = match hips {
            ..0.3 if joints[NECK].y < 0.35 => Some(Posture::Lying),
            0.8.. if upright > 0.88 => Some(Posture::Standing),
            0.7.. if (-0.6..0.5).contains(&upright) => Some(Posture::Bent),
            0.3..0.7 if upright > 0.8 && right.min(left) > 0.26 => Some(Posture::Seated),
            ..0.58
                if upright > 0.5
                    && knees > 0.2
                    && right.max(left) < 0.26
                    && (right - left).abs() < 0.25 =>
            {
                Some(Posture::Crouched)
            }
            _ => None,
        };
        Self { joints, lowest: captured[PELVIS].y - hips, posture }
    }

    fn apart(&self, other: &Self) -> f32 {
        (self.joints[PELVIS] - other.joints[PELVIS]).xz().norm()
    }
}

/// `None` if the take has a fall.
fn changes_of_posture(take: &[Frame]) -> Option<Found> {
    use Posture::*;
    let mut runs: Vec<(Posture, Range<usize>)> = Vec::new();
    for (at, posture) in
        take.iter().enumerate().filter_map(|(at, frame)| Some((at, frame.posture?)))
    {
        match runs.last_mut() {
            Some((last, run)) if *last == posture && at < run.end + frames(0.3) => run.end = at + 1,
            _ => runs.push((posture, at..at + 1)),
        }
    }
    let mut found = Found::new();
    let mut add =
        |activity, from: &Range<usize>, to: &Range<usize>, [seconds, metres]: [f32; 2]| {
            let (start, end) = (
                from.start.max(from.end.saturating_sub(frames(0.6))),
                to.end.min(to.start + frames(0.6)),
            );
            if to.start - from.end < frames(seconds) && take[start].apart(&take[end - 1]) < metres {
                found.push((activity, start..end));
            }
        };
    for (at, (posture, run)) in runs.iter().enumerate() {
        let later = &runs[at + 1..];
        // Bending and crouching are on the way to other postures.
        let next = later.iter().find(|(posture, _)| !matches!(posture, Bent | Crouched));
        let extreme = later.iter().find(|(posture, _)| matches!(posture, Standing | Lying));
        match (posture, later, next, extreme) {
            (Standing, _, _, Some((Lying, to))) if to.start - run.end < frames(FALLING) => {
                return None;
            }
            (Standing, _, _, Some((Lying, to))) => add(Activity::LieDown, run, to, [8.0, 2.0]),
            (Lying, _, _, Some((Standing, to))) => add(Activity::GetUp, run, to, [8.0, 2.0]),
            (Standing, _, Some((Seated, to)), _) if to.len() > frames(0.5) => {
                add(Activity::SitDown, run, to, [2.5, 0.9])
            }
            (Seated, _, Some((Standing, to)), _) if run.len() > frames(0.5) => {
                add(Activity::StandUp, run, to, [2.5, 0.9])
            }
            (Standing, [(Bent, _), (Standing, to), ..], ..) => {
                add(Activity::Bend, run, to, [3.5, 0.6])
            }
            (Standing, [(Crouched, _), (Standing, to), ..], ..)
                if !leaves_the_floor(&take[run.end - 1..to.end.min(to.start + frames(0.5))]) =>
            {
                add(Activity::Squat, run, to, [3.5, 0.4]);
            }
            _ => {}
        }
    }
    Some(found)
}

fn leaves_the_floor(stretch: &[Frame]) -> bool {
    stretch.iter().any(|frame| frame.lowest > stretch[0].lowest + 0.1)
}

/// Jumps, kicks and punches.
fn bursts(take: &[Frame]) -> Found {
    let (mut found, mut at, reach) = (Found::new(), frames(0.8), frames(0.8));
    while at + reach < take.len() {
        let (around, now) = (&take[at - reach..at + reach], &take[at]);
        let ends = [&around[0], &around[around.len() - 1]];
        let [right, left] = HIPS.map(|hip| now.joints[hip + 2]);
        let is_upright = |frame: &Frame| frame.joints[NECK].y > frame.joints[PELVIS].y + 0.2;
        let is_level =
            (ends[0].lowest - ends[1].lowest).abs() < 0.08 && around.iter().all(is_upright);
        let kicks = |hip: usize| {
            let leg = |frame: &Frame| frame.joints[hip + 2] - frame.joints[hip];
            leg(now).norm() > 0.72
                && leg(now).y > -0.4
                && ends.iter().all(|end| leg(end).y < -0.65)
                && (leg(now) - leg(&take[at - frames(0.25)])).norm() > 0.5
        };
        let punches = |shoulder: usize| {
            let arm = |frame: &Frame| frame.joints[shoulder + 2] - frame.joints[shoulder];
            let [before, after] =
                [at - frames(0.25), at + frames(0.4)].map(|at| arm(&take[at]).norm());
            arm(now).norm() > 0.5 && arm(now).y.abs() < 0.15 && before < 0.33 && after < 0.42
        };
        let activity = match ends[0].apart(ends[1]) {
            _ if !is_level => None,
            ..1.6 if now.lowest > ends[0].lowest + 0.15 && (right - left).norm() < 0.4 => {
                Some(Activity::Jump)
            }
            ..1.2 if HIPS.into_iter().any(kicks) => Some(Activity::Kick),
            ..0.6 if SHOULDERS.into_iter().any(punches) => Some(Activity::Punch),
            _ => None,
        };
        found.extend(activity.map(|activity| (activity, at - reach..at + reach)));
        at += if activity.is_some() { reach } else { 1 };
    }
    found
}

/// Walking, running, or staying where one is.
fn steady(window: &[Frame]) -> Option<Activity> {
    let (first, seconds) = (&window[0], window.len() as f32 / FPS);
    let speed = first.apart(&window[window.len() - 1]) / seconds;
    let stride =
        |frame: &Frame| (frame.joints[HIPS[0] + 2] - frame.joints[HIPS[1] + 2]).xz().norm();
    let is_striding = window.iter().any(|frame| stride(frame) > 0.45)
        && window.iter().any(|frame| stride(frame) < 0.3);
    let is_on_foot =
        is_striding && window.iter().all(|frame| frame.posture == Some(Posture::Standing));
    let stays = |joint: usize| {
        window.iter().all(|frame| (frame.joints[joint] - first.joints[joint]).norm() < 0.25)
    };
    // A hand that stays up may be waving or boxing.
    let is_raised = |frame: &&Frame| {
        SHOULDERS
            .iter()
            .any(|&shoulder| frame.joints[shoulder + 2].y > frame.joints[shoulder].y - 0.12)
    };
    let is_calm = first.posture == Some(Posture::Lying)
        || 3 * window.iter().filter(is_raised).count() < window.len();
    match speed {
        0.55..1.7 if is_on_foot && !leaves_the_floor(window) => Some(Activity::Walk),
        2.3.. if is_on_foot => Some(Activity::Run),
        _ if is_calm
            && [NECK, HIPS[0] + 2, HIPS[1] + 2].into_iter().all(stays)
            && !leaves_the_floor(window) =>
        {
            Some(Activity::Background)
        }
        _ => None,
    }
}

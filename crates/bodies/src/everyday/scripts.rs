//! Each activity as stances in time, with every size and pace drawn anew. They show the ways that
//! the motion capture lacks, such as jogging on the spot.

use super::{Activity, FPS, frames, grounded};
use crate::pose::Pose;
use crate::stance::{Stance, ease};
use nalgebra::{Rotation3, Vector3};
use rand::{Rng, RngExt};
use std::f32::consts::{PI, TAU};
use std::ops::Range;

/// Stances so far, and the draws that make more.
struct Script<'a, R> {
    stances: Vec<Stance>,
    rng: &'a mut R,
}

pub fn write(activity: Activity, rng: &mut impl Rng) -> Vec<Pose> {
    let mut script = Script { stances: Vec::new(), rng };
    let spread = [script.any(0.0..0.15); 2];
    let rest = Stance {
        spread,
        hands: [(); 2].map(|()| script.hand([0.0..0.25, -1.0..-0.9, -0.05..0.25])),
        ..Stance::STANDING
    };
    script.stances.push(rest);
    match activity {
        Activity::Walk | Activity::Run => return script.gait(rest, activity == Activity::Run),
        Activity::Jump => return script.jump(rest),
        Activity::GetUp => return script.get_up(rest),
        Activity::Bend => script.bend(rest),
        Activity::Kick => script.kick(rest),
        Activity::Punch => script.punch(rest),
        Activity::SitDown => script.sit_down(rest),
        Activity::Squat => script.squat(rest),
        Activity::Wave => script.wave(rest),
        _ if script.rng.random_bool(0.2) => return script.lie(rest),
        _ => script.gesture(rest),
    }
    script.poses()
}

impl<R: Rng> Script<'_, R> {
    fn any(&mut self, range: Range<f32>) -> f32 {
        self.rng.random_range(range)
    }

    fn hand(&mut self, ranges: [Range<f32>; 3]) -> Vector3<f32> {
        ranges.map(|range| self.any(range)).into()
    }

    fn last(&self) -> Stance {
        self.stances[self.stances.len() - 1]
    }

    fn go(&mut self, to: Stance, seconds: Range<f32>) {
        let (from, count) = (self.last(), frames(self.any(seconds)).max(1));
        self.stances
            .extend((1..=count).map(|at| from.towards(&to, ease(at as f32 / count as f32))));
    }

    fn hold(&mut self, seconds: Range<f32>) {
        self.go(self.last(), seconds);
    }

    fn poses(&self) -> Vec<Pose> {
        self.stances.iter().map(|stance| grounded(stance.pose())).collect()
    }

    /// Hanging, held out, or before the chest, for a trunk that leans so far.
    fn arms(&mut self, lean: f32) -> [Vector3<f32>; 2] {
        let (angle, length) = match self.rng.random_range(0..4) {
            0 => (lean + self.any(1.1..1.7), 1.0),
            1 => (self.any(0.5..1.3), self.any(0.4..0.8)),
            _ => (lean * self.any(0.5..1.1), 0.97),
        };
        [Vector3::new(self.any(-0.1..0.2), -length * angle.cos(), length * angle.sin()); 2]
    }

    fn bend(&mut self, rest: Stance) {
        let (lean, give) = (self.any(0.8..2.0), self.any(0.0..0.35));
        let hands = self.arms(lean);
        self.go(
            Stance { lean, hands, hips: [0.15 + give; 2], knees: [1.3 * give; 2], ..rest },
            0.5..1.5,
        );
        self.hold(0.0..0.6);
        self.go(rest, 0.5..1.4);
    }

    fn squat(&mut self, rest: Stance) {
        let (hips, lean) = (self.any(0.9..1.9), self.any(0.1..0.75));
        let (hands, knees) = (self.arms(lean), [hips + self.any(0.35..0.75); 2]);
        let up = if self.rng.random() { rest } else { Stance { hands, ..rest } };
        self.stances[0] = if self.rng.random() { rest } else { up };
        self.go(Stance { lean, hands, hips: [hips; 2], knees, ..rest }, 0.6..1.5);
        self.hold(0.0..0.5);
        self.go(up, 0.6..1.4);
    }

    fn seated(&mut self, rest: Stance) -> Stance {
        let (hips, hands) =
            (self.any(1.1..1.65), [self.hand([-0.1..0.2, -0.85..-0.6, 0.1..0.6]); 2]);
        Stance {
            hips: [hips; 2],
            knees: [hips + self.any(-0.3..0.25); 2],
            lean: self.any(-0.2..0.25),
            hands,
            ..rest
        }
    }

    fn sit_down(&mut self, rest: Stance) {
        let (seated, bow, count) =
            (self.seated(rest), self.any(0.15..0.75), frames(self.any(1.0..2.4)));
        self.stances.extend((1..=count).map(|at| {
            let time = at as f32 / count as f32;
            let stance = rest.towards(&seated, ease(1.3 * time));
            Stance { lean: stance.lean + bow * (PI * time).sin().powi(2), ..stance }
        }));
    }

    fn kick(&mut self, rest: Stance) {
        let hands = if self.rng.random_bool(0.6) {
            rest.hands
        } else {
            [self.hand([0.0..0.7, -0.8..0.0, 0.0..0.5]); 2]
        };
        let (height, way) = (
            self.any(0.6..1.6),
            if self.rng.random() { self.any(-0.1..0.3) } else { self.any(0.3..1.6) },
        );
        let leg = |share: f32, knee| Stance {
            hips: [share * height * way.cos(), 0.0],
            spread: [share * height.min(1.3) * way.sin(), rest.spread[1]],
            knees: [knee, 0.1],
            lean: -0.15 * share * height * way.cos(),
            hands,
            ..rest
        };
        if self.rng.random() {
            let drawn = leg(self.any(-0.4..0.8), self.any(0.3..1.5));
            self.go(drawn, 0.2..0.6);
        }
        let out = leg(1.0, self.any(0.0..0.3));
        self.go(out, 0.2..0.7);
        self.hold(0.0..0.2);
        self.go(rest, 0.35..0.9);
    }

    fn punch(&mut self, rest: Stance) {
        let fist = self.hand([-0.25..0.25, -0.45..0.15, 0.15..0.45]);
        let both = self.rng.random();
        let guard = Stance { hands: [fist, if both { fist } else { rest.hands[1] }], ..rest };
        let (from_rest, first) = (self.rng.random_bool(0.7), self.rng.random_range(..2usize));
        if from_rest {
            self.go(guard, 0.3..0.8)
        } else {
            self.stances[0] = guard
        }
        let way =
            if self.rng.random_bool(0.8) { self.any(-0.35..0.3) } else { self.any(-1.0..1.4) };
        for blow in 0..if both { self.rng.random_range(1..5) } else { self.rng.random_range(1..3) }
        {
            let side = if both { (first + blow) % 2 } else { 0 };
            let mut out = Stance {
                twist: self.any(0.0..0.5) * [1.0, -1.0][side],
                lean: self.any(0.0..0.15),
                ..guard
            };
            out.hands[side] = self.any(0.85..1.05)
                * Vector3::new(way.sin() + 0.6 * out.twist.abs(), self.any(-0.15..0.3), way.cos());
            self.go(out, 0.15..0.45);
            self.hold(0.0..0.2);
            if !both || self.rng.random() {
                self.go(guard, 0.2..0.5);
            }
        }
        self.go(if from_rest { rest } else { guard }, 0.35..0.8);
    }

    fn wave(&mut self, rest: Stance) {
        let (length, both) = (self.any(0.4..1.0), self.rng.random_bool(0.2));
        let (middle, swing, ahead) = (self.any(0.0..0.8), self.any(0.15..0.8), self.any(0.05..0.6));
        let drop = (0.9 - length).max(0.0) * self.any(0.0..1.0);
        let at = |angle: f32| {
            let hand = Vector3::new(length * angle.sin(), length * angle.cos() - drop, ahead);
            Stance { hands: [hand, if both { hand } else { rest.hands[1] }], ..rest }
        };
        let (from_rest, way) =
            (self.rng.random_bool(0.8), if self.rng.random() { swing } else { -swing });
        if from_rest {
            self.go(at(middle + way), 0.4..0.9)
        } else {
            self.stances[0] = at(middle + way)
        }
        let beat = 0.15 + swing * length * self.any(0.1..0.9);
        for stroke in 0..self.rng.random_range(2..7).min((2.2 / beat) as usize) {
            self.go(at(middle + way * [-1.0, 1.0][stroke % 2]), 0.9 * beat..1.1 * beat);
        }
        if from_rest {
            self.go(rest, 0.4..0.9);
        }
    }

    /// Hands that go anywhere, of somebody who stands or sits.
    fn gesture(&mut self, rest: Stance) {
        let rest = if self.rng.random_bool(0.25) { self.seated(rest) } else { rest };
        self.stances[0] = rest;
        let both = self.rng.random_bool(0.3);
        // A hand that moves about above the shoulder is waving.
        let raised = self.rng.random_range(0..4);
        for key in 0..self.rng.random_range(0..4) {
            let hand =
                self.hand([-0.5..0.8, if key == raised { 0.0..0.9 } else { -0.7..0.0 }, 0.25..0.8]);
            self.go(
                Stance { hands: [hand, if both { hand } else { rest.hands[1] }], ..rest },
                0.4..1.0,
            );
        }
        self.hold(0.0..1.2);
        self.go(rest, 0.5..1.0);
    }

    /// On the spot.
    fn gait(mut self, rest: Stance, runs: bool) -> Vec<Pose> {
        let [period, lift, heel, elbow, bounce] = match runs {
            true => [0.55..1.15, 0.05..1.0, 0.2..1.1, 0.4..0.72, 0.01..0.08],
            false => [0.95..1.7, 0.25..1.1, 0.1..0.5, 0.85..1.0, 0.0..0.005],
        }
        .map(|range| self.any(range));
        let (swing, carry) = (self.any(0.05..0.5), if runs { self.any(0.5..1.0) } else { 0.15 });
        let (count, from_rest, start) =
            (frames(self.any(1.5..3.8)), self.rng.random(), self.any(0.0..TAU));
        let pose = |at: usize| {
            let phase = start + TAU * at as f32 / FPS / period;
            let beats = [phase.sin(), -phase.sin()];
            let hand = |beat: f32| {
                elbow
                    * Vector3::new(0.1, -(carry - swing * beat).cos(), (carry - swing * beat).sin())
            };
            let (hips, knees) = (
                beats.map(|beat| lift * beat.max(0.0)),
                beats.map(|beat| (1.4 * lift + heel) * beat.max(0.0)),
            );
            let share = if from_rest { ease(at.min(count - at) as f32 / FPS / 0.4) } else { 1.0 };
            let mut pose = grounded(
                rest.towards(&Stance { hips, knees, hands: beats.map(hand), ..rest }, share).pose(),
            );
            pose.place = Vector3::y() * (pose.place.y + share * bounce * phase.sin().abs());
            pose
        };
        (0..count).map(pose).collect()
    }

    fn jump(mut self, rest: Stance) -> Vec<Pose> {
        let (dip, air) = (self.any(0.3..1.0), self.any(0.3..0.6));
        let crouch = Stance { hips: [dip; 2], knees: [1.6 * dip; 2], lean: 0.5 * dip, ..rest };
        let (hands, mut flights) = (self.arms(1.0), Vec::new());
        let flying = if self.rng.random() { Stance { hands, ..rest } } else { rest };
        self.go(crouch, 0.3..0.7);
        for _ in 0..self.rng.random_range(1..3) {
            self.go(flying, 0.12..0.2);
            flights.push(self.stances.len());
            self.hold(air..air + 0.01);
            self.go(crouch, 0.12..0.25);
        }
        self.go(rest, 0.3..0.7);
        let mut poses = self.poses();
        for (start, at) in
            flights.into_iter().flat_map(|start| (0..frames(air)).map(move |at| (start, at)))
        {
            poses[start + at].place.y += 6.0 * at as f32 / FPS * (air - at as f32 / FPS);
        }
        poses
    }

    fn lying(&mut self, rest: Stance) -> Stance {
        let bent = self.any(0.0..0.8);
        Stance { hips: [PI / 2.0 + bent; 2], knees: [2.0 * bent; 2], lean: -PI / 2.0, ..rest }
    }

    /// On the back, a side or the front, and stirring.
    fn lie(mut self, rest: Stance) -> Vec<Pose> {
        self.stances[0] = self.lying(rest);
        let hands = [self.hand([-0.3..0.8, -1.0..0.6, 0.0..0.6]), rest.hands[1]];
        let stirred = Stance { hands, ..self.lying(rest) };
        self.go(stirred, 1.0..3.0);
        let roll = Rotation3::new(self.any(-PI..PI) * Vector3::z());
        self.stances.iter().map(|stance| grounded(stance.pose().turned(roll))).collect()
    }

    /// By sitting up, or by way of all fours.
    fn get_up(mut self, rest: Stance) -> Vec<Pose> {
        let legs = |hips: f32, knees: f32, lean: f32, hand: [f32; 3]| Stance {
            hips: [hips; 2],
            knees: [knees; 2],
            lean,
            hands: [hand.into(); 2],
            ..rest
        };
        if self.rng.random() {
            self.stances[0] = self.lying(rest);
            let from_sitting = self.rng.random_bool(0.25);
            let sitting = legs(
                self.any(1.7..2.3),
                self.any(0.4..1.6),
                self.any(-0.4..0.2),
                [0.3, -0.9, -0.2],
            );
            if from_sitting { self.stances[0] = sitting } else { self.go(sitting, 0.9..2.0) }
        } else {
            self.stances[0] = legs(-PI / 2.0, 0.0, PI / 2.0, [0.4, 0.1, 0.2]);
            self.go(legs(0.1, 1.7, 1.4, [0.1, -0.1, 0.95]), 0.9..2.0);
        }
        self.hold(0.0..0.6);
        let crouch =
            legs(self.any(1.2..1.8), self.any(2.0..2.4), self.any(0.4..1.0), [0.2, -0.6, 0.7]);
        self.go(crouch, 0.8..1.6);
        self.go(rest, 0.8..1.6);
        self.poses()
    }
}

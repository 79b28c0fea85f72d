//! Which way a person faces, decided over a whole clip.

use crate::Joints;

/// What a frame's log-odds count for, and the most that they can be for a front and for a back. Frames
/// repeat each other's mistakes, and furniture behind somebody looks like their knees.
const TRUST: f32 = 0.2;
const SUREST: [f32; 2] = [8.0, 5.0];
/// The cost of a metre that the joints move, on average, in turning round between two frames.
const JUMP: f32 = 150.0;

/// The joints of one frame, hidden ones too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    /// If the person faces the camera, and if they face away.
    pub skeletons: [Joints; 2],
    /// The log-odds of the second.
    pub away: f32,
}

impl Guess {
    /// The skeleton that is more like these joints.
    pub fn nearer(&self, joints: &Joints) -> Joints {
        self.skeletons[cheaper(self.skeletons.each_ref().map(|own| distance(own, joints)))]
    }
}

/// The likeliest skeleton of each of a clip's frames, given that nobody turns round in an instant.
pub fn follow(guesses: &[Guess]) -> Vec<Joints> {
    // By Viterbi's method: the cheapest way to each facing, and which facing it came from.
    let (mut costs, mut origins) = ([0.0; 2], Vec::with_capacity(guesses.len()));
    for (frame, guess) in guesses.iter().enumerate() {
        let before = &guesses[frame.saturating_sub(1)].skeletons;
        // Keeping a facing is free, or the steadier skeleton would win over the likelier.
        let moved = |then: usize, now: usize| distance(&before[then], &guess.skeletons[now]);
        let anyway = moved(0, 0).min(moved(1, 1));
        let turn =
            |then, now| if then == now { 0.0 } else { JUMP * (moved(then, now) - anyway).max(0.0) };
        let ways = [0, 1].map(|now| [0, 1].map(|then| costs[then] + turn(then, now)));
        let from = ways.map(cheaper);
        let away =
            ways[1][from[1]] - ways[0][from[0]] - TRUST * guess.away.clamp(-SUREST[0], SUREST[1]);
        costs = [0.0, away];
        origins.push(from);
    }
    let mut facing = cheaper(costs);
    let chosen = |(guess, from): (&Guess, [usize; 2])| {
        let before = from[facing];
        guess.skeletons[std::mem::replace(&mut facing, before)]
    };
    let mut joints: Vec<_> = guesses.iter().zip(origins).rev().map(chosen).collect();
    joints.reverse();
    joints
}

fn cheaper([first, second]: [f32; 2]) -> usize {
    usize::from(second < first)
}

fn distance(a: &Joints, b: &Joints) -> f32 {
    let apart =
        |(a, b): (&[f32; 3], &[f32; 3])| (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2]);
    a.iter().zip(b).map(apart).sum::<f32>() / a.len() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moments_doubt_is_overruled_and_a_turn_through_a_side_view_is_followed() {
        let guess = |apart: f32, away| Guess {
            skeletons: [apart, -apart].map(|x| [[x, 0.0, 3.0]; _]),
            away,
        };
        let sides = |guesses: &[Guess]| {
            follow(guesses).iter().map(|joints| joints[0][0].signum()).collect::<Vec<_>>()
        };
        assert_eq!(
            sides(&[3.0, 3.0, -2.0, -2.0, -2.0, -2.0, 1.0].map(|away| guess(0.15, away))),
            [1.0; 7]
        );
        let shaky = |frame| Guess {
            skeletons: [0.15 + 0.05 * (frame % 2) as f32, -0.15].map(|x| [[x, 0.0, 3.0]; _]),
            away: -1.0,
        };
        assert_eq!(sides(&(0..6).map(shaky).collect::<Vec<_>>()), [1.0; 6]);
        assert_eq!(sides(&[guess(0.15, 0.5)]), [-1.0]);
        let turning = (-10..10)
            .map(|step| guess(0.015 * (step as f32 + 0.5).abs(), 0.3 * (step as f32 + 0.5)));
        assert_eq!(sides(&turning.collect::<Vec<_>>()), [[1.0; 10], [-1.0; 10]].concat());
    }
}

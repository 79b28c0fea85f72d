//! A body of capsules. Its frame: x to its left, y up, z the way it faces, origin on the floor.

use nalgebra::{Point3, Rotation3, Vector3};

/// Every point within `radius` of a line segment.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    pub ends: [Point3<f32>; 2],
    pub radius: f32,
}

/// Angles are in radians. Pairs are right, then left.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// From each shoulder, in arm lengths, with x pointing away from the body.
    pub hands: [Vector3<f32>; 2],
    /// How far each thigh is swung forward.
    pub hips: [f32; 2],
    /// How far each knee is bent.
    pub knees: [f32; 2],
    /// How far the trunk leans forward.
    pub lean: f32,
}

impl Pose {
    pub const STANDING: Self = Self {
        hands: [Vector3::new(0.12, -0.97, 0.05); 2],
        hips: [0.0; 2],
        knees: [0.0; 2],
        lean: 0.0,
    };
}

#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// In metres.
    pub height: f32,
    /// 1 is an average build.
    pub girth: f32,
}

// Lengths as shares of the height.
const LEG_BONE: f32 = 0.25;
const ARM_BONE: f32 = 0.195;
const SIDES: [f32; 2] = [-1.0, 1.0];

impl Body {
    pub fn capsules(&self, pose: &Pose) -> Vec<Capsule> {
        let swung = |angle: f32| LEG_BONE * Vector3::new(0.0, -angle.cos(), angle.sin());
        let legs =
            [0, 1].map(|leg| [swung(pose.hips[leg]), swung(pose.hips[leg] - pose.knees[leg])]);
        // The left foot stays planted, so bending that leg lowers the body.
        let pelvis = Point3::new(0.0, 0.03, 0.0) - legs[1][0] - legs[1][1];
        let trunk = Rotation3::from_axis_angle(&Vector3::x_axis(), pose.lean);
        let on_trunk = |x: f32, y: f32| pelvis + trunk * Vector3::new(x * self.girth, y, 0.0);

        let mut capsules = Vec::new();
        let mut add = |from: Point3<f32>, to: Point3<f32>, radius: f32| {
            let ends = [from * self.height, to * self.height];
            capsules.push(Capsule { ends, radius: radius * self.height * self.girth });
        };
        add(on_trunk(0.0, 0.39), on_trunk(0.0, 0.415), 0.052);
        add(on_trunk(0.0, 0.28), on_trunk(0.0, 0.37), 0.028);
        for (index, side) in SIDES.into_iter().enumerate() {
            add(on_trunk(side * 0.035, 0.03), on_trunk(side * 0.045, 0.25), 0.06);

            let hip = on_trunk(side * 0.052, 0.0);
            let [knee, ankle] = [hip + legs[index][0], hip + legs[index][0] + legs[index][1]];
            add(hip, knee, 0.042);
            add(knee, ankle, 0.03);

            let shoulder = on_trunk(side * 0.115, 0.28);
            let mirrored = |v: Vector3<f32>| trunk * Vector3::new(side * v.x, v.y, v.z);
            let [elbow, hand] = arm(pose.hands[index]).map(|joint| shoulder + mirrored(joint));
            add(shoulder, elbow, 0.027);
            add(elbow, hand, 0.023);
        }
        capsules
    }
}

/// The elbow and hand that reach toward `target`, with the elbow bent down, out and back.
fn arm(target: Vector3<f32>) -> [Vector3<f32>; 2] {
    let reach = target.cap_magnitude(1.0);
    let along = reach.normalize();
    let pole = Vector3::new(0.5, -0.7, -0.5);
    let across = (pole - along * pole.dot(&along)).normalize();
    let bulge = (1.0 - reach.norm_squared()).max(0.0).sqrt();
    [ARM_BONE * (reach + bulge * across), 2.0 * ARM_BONE * reach]
}

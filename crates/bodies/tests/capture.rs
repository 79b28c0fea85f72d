//! Reading motion capture, and drawing it.

use bodies::{Motion, Performance, Repertoire, Snapshot, Subject};
use depth2cloud::{Camera, Point};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// How a program names, measures and turns its skeleton.
#[derive(Clone, Copy)]
struct Style {
    name: fn(&str, &str) -> String,
    unit: f32,
    z_up: bool,
    has_twists: bool,
}

const PLAIN: Style =
    Style { name: |side, part| format!("{side}{part}"), unit: 1.0, z_up: false, has_twists: false };

/// A T-pose, and then the left arm points up.
fn bvh(Style { name, unit, z_up, has_twists }: Style) -> String {
    let turns =
        if z_up { "Yrotation Xrotation Zrotation" } else { "Zrotation Xrotation Yrotation" };
    let (mut text, mut raised) = (String::from("HIERARCHY\n"), String::new());
    let mut chain = |side: &str, joints: &[(&str, [f32; 3])], closed: usize| {
        for &(part, [x, y, z]) in joints.iter().filter(|joint| has_twists || joint.0 != "Twist") {
            let x = if side == "Right" { -x } else { x };
            let [x, y, z] = if z_up { [x, -z, y] } else { [x, y, z] }.map(|value| value * unit);
            text += &match part {
                "" => format!("End Site {{ OFFSET {x} {y} {z}\n"),
                "Hips" => format!("ROOT Hips {{ OFFSET 0 0 0 CHANNELS 3 {turns}\n"),
                _ => format!(
                    "JOINT {}\n{{ OFFSET {x} {y} {z} CHANNELS 3 {turns}\n",
                    name(side, part)
                ),
            };
            let angle = if (side, part) == ("Left", "Arm") { 90 } else { 0 };
            raised.extend(
                (!part.is_empty()).then(|| format!("{} 0 0 ", if z_up { -angle } else { angle })),
            );
        }
        text += &"}\n".repeat(closed);
    };
    chain("", &[("Hips", [0.0; 3])], 0);
    for side in ["Left", "Right"] {
        chain(
            side,
            &[
                ("UpLeg", [9., 0., 0.]),
                ("Leg", [0., -42., 0.]),
                ("Foot", [0., -42., 0.]),
                ("", [0., -5., 15.]),
            ],
            4,
        );
    }
    chain("", &[("Spine", [0., 25., 0.])], 0);
    for side in ["Left", "Right"] {
        let forearm = if has_twists { 12. } else { 25. };
        let arm = [
            ("Shoulder", [3., 25., 0.]),
            ("Arm", [15., 0., 0.]),
            ("ForeArm", [28., 0., 0.]),
            ("Twist", [13., 0., 0.]),
            ("Hand", [forearm, 0., 0.]),
            ("", [15., 0., 0.]),
        ];
        chain(side, &arm, 5 + usize::from(has_twists));
    }
    chain("", &[("Head", [0., 35., 0.]), ("", [0., 20., 0.])], 4);
    format!("{text}MOTION\nFrames: 2\nFrame Time: 0.25\n{}\n{raised}\n", raised.replace("90", "0"))
}

fn last_frame(text: &str) -> Vec<u16> {
    let (motion, rng) = (Motion::from_bvh(text).unwrap(), &mut ChaCha8Rng::seed_from_u64(3));
    let camera = Camera::new([80, 60], [60.0; 2], [39.5, 29.5]).unwrap();
    Performance::random(Subject::random(rng), &motion, rng).render(camera).last().unwrap()
}

#[test]
fn any_skeleton_gives_the_same_body_with_its_left_arm_on_the_pictures_right() {
    let expected = last_frame(&bvh(PLAIN));
    let seen = || (0..expected.len()).filter(|&pixel| expected[pixel] > 0).map(|pixel| pixel % 80);
    let middle = seen().sum::<usize>() / seen().count();
    assert!(seen().next().unwrap() > middle, "the highest point is the left hand");
    assert!(middle - seen().min().unwrap() > 2 * (seen().max().unwrap() - middle));

    for text in [
        bvh(Style { name: |side, part| format!("mixamorig:{side}{part}"), unit: 0.01, ..PLAIN }),
        bvh(Style {
            name: |side, part| format!("Bip01 {side:.1} {part}"),
            has_twists: true,
            ..PLAIN
        }),
        bvh(Style {
            name: |side, part| format!("{}.{side:.1}", part.replace("Hand", "wrist")),
            z_up: true,
            ..PLAIN
        }),
        bvh(Style { name: |side, part| format!("{side:.1}{part}").to_lowercase(), ..PLAIN })
            .replace('\n', "\r\n")
            .replace("Frames: ", "Frames:"),
    ] {
        let differing =
            last_frame(&text).iter().zip(&expected).filter(|(a, b)| (**a > 0) != (**b > 0)).count();
        assert!(differing < 12, "{differing} pixels of {text}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let text = bvh(PLAIN);
    for (text, cause) in [
        (text.replace("LeftHand", "Paw"), "no left arm"),
        (text.replace("Frames: 2", "Frames: 3"), "cut short, in frame 3"),
        (text.replace("Frames: 2", "Frames: 99999999999"), "limit"),
        (text.replace("90", "nan"), "expected a number"),
        (text.replace("Xrotation", "Wrotation"), "Wrotation"),
        (format!("HIERARCHY {}", "JOINT a { ".repeat(5000)), "1,024 joints"),
    ] {
        let message = Motion::from_bvh(&text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!((0..text.len() - 4).all(|end| Motion::from_bvh(&text[..end]).is_err()));
}

#[test]
fn a_snapshots_points_lie_on_its_own_bones() {
    let actions = Motion::actions();
    let poses = Repertoire::of(actions.iter().map(|action| &action.1)).unwrap();
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let distance =
        |a: &Point, b: &Point| (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f32>().sqrt();
    let (mut upright, mut facing) = (0, 0);
    for Snapshot { points, joints } in (0..200).map(|_| Snapshot::random(&poses, rng)) {
        let on_body =
            points.iter().filter(|point| joints.iter().any(|joint| distance(point, joint) < 0.3));
        assert!(points.len() >= 40 && 10 * on_body.count() > 7 * points.len());
        upright += usize::from(joints[3][1] < joints[0][1] - 0.2);
        facing += usize::from(joints[8][0] > joints[4][0]);
    }
    assert!((170..200).contains(&upright) && (140..190).contains(&facing), "{upright} {facing}");
}

//! Joints of synthetic people, and the commands that take motion capture.

mod common;

use common::Scratch;

const WALK: &str = include_str!("files/step.bvh");

#[test]
fn pose_follows_the_arm_that_is_raised_and_swaps_it_in_a_mirror() {
    let scratch = Scratch::with_data();
    let clip = "data/raise-arm/synthetic-0-s01-t1";
    for (flags, raised, hanging) in [("", "right", "left"), (" --mirror", "left", "right")] {
        let frames = scratch.lines(&format!("pose {clip}{flags}"));
        assert_eq!(scratch.json(&format!("inspect {clip}"))["frames"], frames.len());
        let height =
            |frame: usize, joint: &str| -frames[frame]["joints"][joint][1].as_f64().unwrap();
        let rise = |side| {
            height(frames.len() - 1, &format!("{side}_wrist")) - height(0, &format!("{side}_wrist"))
        };
        assert!(
            rise(raised) > 0.6 && rise(hanging).abs() < 0.15,
            "{} {}",
            rise(raised),
            rise(hanging)
        );
        assert!((1.2..1.8).contains(&(height(0, "head") - height(0, "left_ankle"))));
    }
    scratch.fails(&format!("pose {clip} --depth-unit 0.01"), "no frame shows a body");
}

#[test]
fn each_motion_capture_file_becomes_a_class() {
    let scratch = Scratch::new();
    for name in ["takes/step.bvh", "takes/more/=a, b.BVH"] {
        scratch.write(name, WALK);
    }
    assert_eq!(scratch.json("synth --bvh takes --out data --subjects 2 --takes 1")["clips"], 4);
    assert_eq!(scratch.json("inspect data")["labels"], serde_json::json!(["a, b", "step"]));
    scratch.write("takes/more/Step.bvh", WALK);
    scratch.fails("synth --bvh takes --out other", "no name of its own");
}

#[test]
#[cfg(feature = "train")]
fn pretraining_lowers_the_error_and_writes_an_encoder_that_pose_takes() {
    let scratch = Scratch::with_data();
    scratch.write("step.bvh", WALK);
    let error = |steps| {
        scratch.json(&format!("pretrain --bvh step.bvh --out {steps}.st --steps {steps}"))["mean_error"].as_f64().unwrap()
    };
    assert!(error(40) < 0.7 * error(1));
    assert!(scratch.lines("pose data/bow/synthetic-0-s01-t1 --encoder 40.st").len() > 15);
    scratch.fails("pretrain --bvh step.bvh --out 40.st", "exists");
}

#[test]
fn everyday_names_synthetic_actions_with_no_training_and_refuses_a_few_returns() {
    let scratch = Scratch::with_data();
    for action in ["sit down", "stand up", "kick"] {
        let clip = format!("data/{}/synthetic-0-s01-t1", action.replace(' ', "-"));
        assert_eq!(scratch.json(&format!("predict everyday {clip}"))["label"], action);
        assert_eq!(scratch.json(&format!("watch everyday {clip}"))["label"], action);
    }
    scratch.write_clouds("lone/radar.npy", &common::leaning(0, 20, 1.7, 1.0));
    scratch.fails("predict everyday lone/radar.npy", "needs a body's shape");
}

#[test]
#[cfg(feature = "train")]
fn the_default_model_follows_the_data() {
    let scratch = Scratch::with_data();
    let is_on_joints = |run: &str| {
        String::from_utf8(scratch.read(&format!("{run}/config.toml"))).unwrap().contains("bodymap")
    };
    let result = scratch.json("train --data data --out people --epochs 8");
    assert!(is_on_joints("people") && result["correct"].as_u64().unwrap() >= 8, "{result}");
    let [_, said] = scratch.text("train --data data --out hands --epochs 1 --depth-unit 0.00012");
    assert!(!is_on_joints("hands") && said.contains("so the model is pointmap-lite"), "{said}");

    // Either model trains on the other's prepared set, and a run is resumed with the one that it began with.
    scratch.json("prepare --data data --model pointmap-lite --out bare");
    scratch.json("prepare --data data --out jointed");
    assert!(scratch.json("eval people --data bare")["correct"].as_u64().unwrap() >= 8);
    let lite = scratch.json("train --data jointed --model pointmap-lite --out lite --epochs 1");
    assert_eq!(scratch.json("train --data jointed --out lite --epochs 1 --resume"), lite);
}

#[test]
#[cfg(feature = "train")]
fn everyday_is_rebuilt_from_motion_capture() {
    let scratch = Scratch::new();
    scratch.write("step.bvh", WALK);
    let result = scratch.json("pretrain --bvh step.bvh --out mine.st --everyday 6");
    assert!(result["total"] == 16 && result["correct"].as_u64().unwrap() >= 8, "{result}");
}

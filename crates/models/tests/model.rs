//! Building, storing and running models, through the public interface.

use clips::{Clip, Fine, Form};
use models::{Device, Live, Model, ModelConfig, Prediction, Recognizer};
use safetensors::SafeTensors;
use safetensors::tensor::{Dtype, TensorView};
use std::collections::{BTreeMap, HashMap};
use std::fs;

fn model(preset: &str, seed: u64) -> Model {
    let classes = ["wave", "bow", "坐下"].map(String::from).into();
    let config = if preset == OWN { own_network() } else { ModelConfig::preset(preset) };
    Model::new(config.unwrap(), classes, seed, Device::Cpu).unwrap()
}

const OWN: &str = "a stored graph";

fn own_network() -> models::Result<ModelConfig> {
    let input = clips::Recipe::of_frames(3, 16);
    let mut graph = graph::Graph::new(&input.shape())?;
    let points = graph.input();
    let picks = graph.sample(points, 4)?;
    let centres = graph.gather(points, picks)?;
    let groups = graph.group(points, centres, graph::Grouping::BallQuery, 0.5, 5)?;
    let tokens = graph.pool_groups("tokens", groups, Some(points), &[8, 6])?;
    let keys = graph.transpose(tokens, [1, 2])?;
    let likeness = graph.mat_mul(tokens, keys)?;
    let attention = graph.softmax(likeness, 2)?;
    let later = graph.slice_by(attention, 0, 1..5, 2)?;
    let joint = graph.mean(later, 1)?;
    graph.set_output(models::outputs::JOINT, joint)?;
    Ok(ModelConfig { input, network: models::NetworkConfig::Graph(graph) })
}

fn clip(pace: f32) -> Clip {
    let point = |time: usize, n: usize| {
        let [time, n] = [time as f32 * pace, n as f32];
        [(n * 0.7 + time).sin() * 0.3, (n * 1.3).cos(), 2.0 + (n * time).sin() * 0.1]
    };
    (0..30).map(|time| (0..300).map(move |n| point(time, n))).collect()
}

#[test]
fn the_paper_size_has_the_parameters_that_its_sizes_give() {
    let count = model("pointmapnet", 0).parameter_count();
    assert!((5_600_000..5_700_000).contains(&count), "{count}");
}

#[test]
fn the_seed_decides_the_weights() {
    let weight = |seed| model("pointmapnet-small", seed).weights()["head.output.weight"].clone();
    assert_eq!(weight(1), weight(1));
    assert_ne!(weight(1), weight(2));
}

#[test]
fn models_and_live_recognisers_move_between_threads() {
    fn is_shareable<T: Send + Sync + 'static>(_: &T) {}
    let recognizer = Recognizer::open("pointmap-lite-utd", Device::Cpu).unwrap();
    is_shareable(&Live::new(recognizer.model(), Default::default()));
    let label = |pace| recognizer.predict(&clip(pace)).unwrap().scores;
    let side_by_side = std::thread::scope(|scope| {
        [0.1, 0.2, 0.5].map(|pace| scope.spawn(move || label(pace))).map(|t| t.join().unwrap())
    });
    assert_eq!(side_by_side, [0.1, 0.2, 0.5].map(label));
}

#[test]
fn clips_are_labelled_together_as_they_are_alone() {
    for model in [model("sfcnet-small", 0), Model::load("pointmap-lite-utd", Device::Cpu).unwrap()]
    {
        let recipe = &model.config().input;
        let clips = [0.1, 0.2, 0.5].map(|pace| recipe.prepare(&clip(pace)).unwrap());
        let inputs = clips.each_ref().map(|clip| recipe.inputs(clip).unwrap()).concat();
        let together =
            model.predict_all(&models::batch(recipe, &inputs).unwrap(), recipe.draws).unwrap();
        assert_ne!(together[0], together[1]);
        assert_eq!(together, clips.each_ref().map(|clip| model.predict(clip).unwrap()));
    }
}

#[test]
fn the_file_alone_gives_the_same_predictions() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["pointmapnet-small", OWN] {
        let (model, path) = (model(name, 3), folder.path().join("model"));
        model.save(&path).unwrap();
        let (before, after) =
            (Recognizer::new(model), Recognizer::open(path, Device::Cpu).unwrap());
        assert_eq!(before.predict(&clip(0.1)).unwrap(), after.predict(&clip(0.1)).unwrap());
        assert_eq!(after.model().classes(), ["wave", "bow", "坐下"]);
    }
}

#[test]
fn every_model_gives_finite_scores_for_one_frame_or_no_key_voxel() {
    let passing_by: Clip = (0..40).map(|frame| [[frame as f32 * 0.1, 0.0, 2.0]; 32]).collect();
    let one_frame: Clip = clip(0.1).frames.into_iter().take(1).collect();
    for preset in ModelConfig::preset_names() {
        let recognizer = Recognizer::new(model(preset, 0));
        let recipe = &recognizer.model().config().input;
        let lacks = recipe.lacks_key_voxels(&recipe.prepare(&passing_by).unwrap()).unwrap();
        assert_eq!(
            lacks,
            matches!(&recipe.form, Form::Streams(form) if form.fine == Fine::Persistent)
        );
        for clip in [&passing_by, &one_frame] {
            let Prediction { scores, stream_weights, .. } = recognizer.predict(clip).unwrap();
            assert!((scores.iter().sum::<f32>() - 1.0).abs() < 1e-5, "{preset}");
            let weight: f32 = stream_weights.iter().map(|stream| stream.1).sum();
            assert!((weight - f32::from(preset.starts_with("sfcnet"))).abs() < 1e-5, "{preset}");
        }
    }
}

#[test]
fn fine_tuning_starts_from_all_weights_but_those_of_new_classes() {
    for name in ["pointmap-lite-msr", "pointmap-lite-utd"] {
        let shipped = Model::load(name, Device::Cpu).unwrap();
        assert_eq!(shipped.config(), &ModelConfig::preset("pointmap-lite").unwrap());
        let classes = ["fall", "draw x"].map(String::from).into();
        let mut tuned = Model::new(shipped.config().clone(), classes, 0, Device::Cpu).unwrap();
        let row = |model: &Model, class| {
            model.weights()["head.output.weight"].index_axis(ndarray::Axis(0), class).to_owned()
        };
        let fresh = row(&tuned, 0);
        tuned.start_from(&shipped).unwrap();

        let known = shipped.classes().iter().position(|class| class == "draw x").unwrap();
        let (ours, theirs) = (tuned.weights(), shipped.weights());
        assert_eq!(row(&tuned, 0), fresh);
        assert_eq!(row(&tuned, 1), row(&shipped, known));
        assert!(
            ours.iter()
                .all(|(name, tensor)| name.starts_with("head.output") || *tensor == theirs[name])
        );
        assert!(model("pointmapnet-small", 0).start_from(&shipped).is_err());
    }
}

type Views<'a> = BTreeMap<String, TensorView<'a>>;

/// The error from loading a model file after `edit` has had its way with the bytes.
fn refusal(edit: impl Fn(&[u8]) -> Vec<u8>) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("edited.safetensors");
    model("pointmapnet-small", 0).save(&path).unwrap();
    fs::write(&path, edit(&fs::read(&path).unwrap())).unwrap();
    let message = Model::load(&path, Device::Cpu).unwrap_err().to_string();
    assert!(message.contains("edited.safetensors"), "{message}");
    message
}

fn refusal_of(edit: impl Fn(&mut Views, &mut HashMap<String, String>)) -> String {
    refusal(|bytes| {
        let mut metadata = SafeTensors::read_metadata(bytes).unwrap().1.metadata().clone().unwrap();
        let mut views = SafeTensors::deserialize(bytes).unwrap().tensors().into_iter().collect();
        edit(&mut views, &mut metadata);
        safetensors::serialize(views, Some(metadata)).unwrap()
    })
}

#[test]
fn a_missing_extra_reshaped_or_broken_tensor_is_named() {
    const BIAS: &str = "head.output.bias";
    let with = |name: &str, shape: &[usize], bytes: &'static [u8]| {
        let view = TensorView::new(Dtype::F32, shape.into(), bytes).unwrap();
        refusal_of(|views, _| drop(views.insert(name.into(), view.clone())))
    };
    assert!(
        refusal_of(|views, _| drop(views.remove(BIAS))).contains("`head.output.bias` is missing")
    );
    assert!(with("stray", &[1], &[0; 4]).contains("`stray` does not belong"));
    assert!(with(BIAS, &[1, 3], &[0; 12]).contains("`head.output.bias` is [1, 3], not [3]"));
    assert!(with(BIAS, &[3], &[0xff; 12]).contains("`head.output.bias` is not finite"));
}

#[test]
fn a_header_cannot_ask_for_more_memory_than_its_file_or_the_limits_allow() {
    for (old, new, expected) in [
        ("[64,64,128]", "[8000,8000,128]", "is [64, 67], not [8000, 67]"),
        ("[64,64,128]", "[16384,16384,16384]", "weights, which is past the limit"),
        ("\"neighbours\":12", "\"neighbours\":4096", "one tensor, which is past the limit"),
    ] {
        let message = refusal_of(|_, metadata| {
            let header = metadata.get_mut("pointact").unwrap();
            *header = header.replace(old, new).replace("\"draws\":1", "\"draws\":16");
        });
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn no_number_in_a_header_makes_a_model_panic() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    for preset in ["pointmap-lite", "pointmapnet-small", "sfcnet-small", "3dv-small", OWN] {
        model(preset, 0).save(&path).unwrap();
        let bytes = fs::read(&path).unwrap();
        let metadata = SafeTensors::read_metadata(&bytes).unwrap().1.metadata().clone().unwrap();
        // With no checksum, an edit gets as far as it can.
        let mut header: serde_json::Value = metadata["pointact"].parse().unwrap();
        header.as_object_mut().unwrap().remove("checksum").unwrap();
        let header = header.to_string();
        let runs = header.as_bytes().chunk_by(|a, b| is_number(*a) == is_number(*b));
        let (runs, mut usable): (Vec<_>, _) = (runs.collect(), 0);
        for at in (0..runs.len()).filter(|&at| is_number(runs[at][0])) {
            for number in ["0", "1", "3", "1e-30", "1e30", "18446744073709551615"] {
                let header = [&runs[..at], &[number.as_bytes()], &runs[at + 1..]].concat().concat();
                let header = [("pointact".into(), String::from_utf8(header).unwrap())].into();
                let views = SafeTensors::deserialize(&bytes).unwrap().tensors();
                fs::write(&path, safetensors::serialize(views, Some(header)).unwrap()).unwrap();
                let recognizer = Recognizer::open(&path, Device::Cpu);
                usable += usize::from(recognizer.is_ok_and(|r| r.predict(&clip(0.1)).is_ok()));
            }
        }
        assert!(usable > 5, "{preset}: most edits should not stop at the first check");
    }
}

fn is_number(byte: u8) -> bool {
    byte.is_ascii_digit() || byte == b'.'
}

#[test]
fn a_clip_in_another_unit_is_refused() {
    let recognizer = Recognizer::open("pointmap-lite-utd", Device::Cpu).unwrap();
    let predict = |factor: f32| {
        let scaled = |frame: Vec<[f32; 3]>| frame.into_iter().map(|p| p.map(|v| factor * v));
        recognizer.predict(&clip(0.1).frames.into_iter().map(scaled).collect())
    };
    for factor in [100.0, 0.001] {
        assert!(predict(factor).unwrap_err().to_string().contains("another unit"));
    }
    assert!(predict(0.1).is_ok());
    assert!(ModelConfig::preset("pointmapnet").unwrap().input.check_unit(200.0, 1.7).is_ok());
}

#[test]
fn a_cut_foreign_or_newer_file_is_refused() {
    for kept in [0, 5, 100, 100_000] {
        assert!(refusal(|bytes| bytes[..kept].into()).contains("cut short"));
    }
    assert!(refusal_of(|_, metadata| metadata.clear()).contains("not written by pointact"));
    let newer = refusal_of(|_, metadata| {
        let header = metadata.get_mut("pointact").unwrap();
        *header = header.replace("\"format_version\":1", "\"format_version\":99");
    });
    assert!(newer.contains("version 99 needs a newer pointact"));
}

//! A researcher's own network and clips, through the public interface.

use datasets::{Dataset, Entry, Part, Source};
use models::clips::{Clip, Recipe};
use models::graph::Graph;
use models::{Model, NetworkConfig, outputs};
use training::{CustomOperations, Device, Job, RunConfig};

/// A column of points that leans ever further to one side.
fn leaning(take: usize, lean: f32) -> Clip {
    let point = move |frame: usize, number: usize| {
        let (up, noise) = (number as f32 / 15.0, ((take * 997 + frame * 31 + number) as f32).sin());
        [lean * up * frame as f32 / 8.0 + 0.05 * noise, 0.8 - 1.7 * up, 3.0]
    };
    (0..8).map(|frame| (0..16).map(move |number| point(frame, number))).collect()
}

fn job(with_sine: bool) -> anyhow::Result<Job<'static>> {
    // Tests run side by side, and threads that spin while they wait would starve the others.
    tch::set_num_threads(1);
    let entry = |take: usize| {
        let (label, lean) = [("left", -0.8), ("right", 0.8)][take % 2];
        let part = Some([Part::Train, Part::Train, Part::Validation, Part::Test][take / 8]);
        let source = Source::of_clip(format!("take {take}"), leaning(take, lean));
        Entry { source, label: label.into(), subject: None, part }
    };
    let split = Dataset::new("leaning", (0..32).map(entry).collect()).split(None)?;

    let input = Recipe::of_frames(4, 16);
    let mut graph = Graph::new(&input.shape())?;
    let wide = graph.linear("wide", graph.input(), 24)?;
    let bent =
        if with_sine { graph.custom("sine", &[wide], &[4, 16, 24])? } else { graph.gelu(wide)? };
    let kept = graph.dropout(bent)?;
    let joint = graph.mean(kept, 1)?;
    graph.set_output(outputs::JOINT, joint)?;
    // No gradient reaches this one.
    let aside = graph.linear("aside", joint, 2)?;
    graph.set_output("aside", aside)?;

    let mut config = RunConfig {
        input,
        network: NetworkConfig::Graph(graph),
        ..RunConfig::preset("pointmap-lite")?
    };
    config.training.epochs = 40;
    config.training.learning_rate = 0.02;
    Ok(Job { device: Device::Cpu, ..Job::new(config, split) })
}

#[test]
fn it_trains_resumes_and_runs_from_its_file_alone() -> anyhow::Result<()> {
    let (job, folder) = (job(false)?, tempfile::tempdir()?);
    let score = job.train(folder.path(), &|_| {})?;
    assert_eq!((score.correct, score.total), (8, 8));
    std::fs::remove_file(folder.path().join(models::MODEL_FILE))?;
    assert_eq!(Job { resume: true, ..job }.train(folder.path(), &|_| {})?, score);

    let recognizer = models::Recognizer::open(folder.path(), models::Device::Cpu)?;
    let found = recognizer.predict(&leaning(99, -0.7))?;
    assert_eq!((found.label, found.features[0].0), ("left", "aside"));
    Ok(())
}

#[test]
fn one_with_tch_code_trains_and_says_why_it_cannot_be_exported() -> anyhow::Result<()> {
    let (job, folder) = (job(true)?, tempfile::tempdir()?);
    let custom = CustomOperations::default().with("sine", |inputs, _| inputs[0].f_sin());
    assert_eq!(Job { custom, ..job }.train(folder.path(), &|_| {})?.correct, 8);
    let refusal = Model::load(folder.path(), models::Device::Cpu)?.to_onnx().unwrap_err();
    assert!(refusal.to_string().contains("operation `sine` is tch code"));
    Ok(())
}

//! Pushes depth frames through a live recogniser, as a camera's callback would.
//!
//! ```text
//! cargo torch run --example recognise_live
//! ```
//!
//! Synthetic clips stand in for the camera, so it first trains a model on other synthetic people.
#![allow(clippy::print_stdout, reason = "this is a program")]

use anyhow::Result;
use datasets::Synthetic;
use models::{Device, Event, Live, LiveOptions, Model};
use training::{Job, RunConfig};

const FPS: f64 = 30.0;

fn main() -> Result<()> {
    println!("Training on synthetic clips");
    let mut config = RunConfig::preset("pointmap-lite")?;
    config.training.epochs = 20;
    let job = Job::new(config, Synthetic::default().dataset()?.split(None)?);
    let folder = training::new_run_folder(&job.split);
    job.train(&folder, &|_| {})?;

    let model = Model::load(&folder, Device::Cpu)?;
    let mut live = Live::new(&model, LiveOptions::default());
    let show = |Event { start, end, what, score }: Event| {
        println!("{start:5.1} to {end:5.1} s: {} ({score:.2})", what.label());
    };
    let mut time = 0.0;
    for entry in job.split.test.iter().take(10) {
        println!("A synthetic person: {}", entry.label);
        // With a real camera, a `depth2cloud::Foreground` gives each frame's points.
        let empty_room = vec![Vec::new(); 40];
        for points in entry.source.read()?.frames.iter().chain(&empty_room) {
            live.push(time, points)?.into_iter().for_each(show);
            time += 1.0 / FPS;
        }
    }
    live.finish()?.into_iter().for_each(show);
    Ok(())
}

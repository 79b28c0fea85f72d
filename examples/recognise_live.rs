//! Pushes depth frames through a live recogniser, as a camera's callback would.
//!
//! ```text
//! cargo torch run --example recognise_live
//! ```
//!
//! Synthetic clips stand in for the camera, so it first trains a model on other synthetic people.
#![allow(clippy::print_stdout, reason = "this is a program")]

use anyhow::Result;
use datasets::{Frame, Synthetic};
use depth2cloud::ndarray::Array2;
use depth2cloud::{Foreground, Room};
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
    let level = model.config().input.sensing.level;
    let mut live = Live::new(model, LiveOptions::default());
    let show = |Event { start, end, what, score }: Event| {
        println!("{start:5.1} to {end:5.1} s: {} ({score:.2})", what.label());
    };
    // A real room also needs its `background`, or its `floor` and `range`.
    let camera = job.split.test[0].source.unprojector()?;
    let [width, height] = camera.camera().size();
    let mut foreground = Foreground::new(camera, Room { level, ..Room::default() })?;
    let (mut time, mut points) = (0.0, Vec::new());
    let mut on_frame = |depth: Array2<u16>| -> Result<()> {
        foreground.extract(depth.view(), &mut points)?;
        live.push(time, &points)?.into_iter().for_each(show);
        time += 1.0 / FPS;
        Ok(())
    };

    for entry in job.split.test.iter().take(10) {
        println!("A synthetic person: {}", entry.label);
        let mut frames = Vec::new();
        entry.source.for_each_stored_frame(|frame| {
            if let Frame::U16(depth) = frame {
                frames.push(depth.to_owned());
            }
            Ok(())
        })?;
        let empty_room = vec![Array2::zeros((height, width)); 40];
        frames.into_iter().chain(empty_room).try_for_each(&mut on_frame)?;
    }
    live.finish()?.into_iter().for_each(show);
    Ok(())
}

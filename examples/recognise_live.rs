//! Pushes depth frames through a live recogniser, as a camera's callback would.
//!
//! ```text
//! cargo torch run --example recognise_live
//! ```
//!
//! It uses the built-in `everyday` model, and synthetic clips stand in for the camera.
#![allow(clippy::print_stdout, reason = "this is a program")]

use anyhow::Result;
use datasets::{Frame, Synthetic};
use depth2cloud::ndarray::Array2;
use depth2cloud::{Foreground, Room};
use models::{Device, Event, Live, LiveOptions, Model};

const FPS: f64 = 30.0;

fn main() -> Result<()> {
    let model = Model::load("everyday", Device::Cpu)?;
    let mut clips = Synthetic::default().dataset()?.entries().to_vec();
    clips.retain(|clip| model.classes().contains(&clip.label));
    let level = model.config().input.sensing.level;
    let mut live = Live::new(model, LiveOptions::default());
    let show = |Event { start, end, what, score }: Event| {
        println!("{start:5.1} to {end:5.1} s: {} ({score:.2})", what.label());
    };
    // A real room also needs its `background`, or its `floor` and `range`.
    let camera = clips[0].source.unprojector()?;
    let [width, height] = camera.camera().size();
    let mut foreground = Foreground::new(camera, Room { level, ..Room::default() })?;
    let (mut time, mut points) = (0.0, Vec::new());
    let mut on_frame = |depth: Array2<u16>| -> Result<()> {
        foreground.extract(depth.view(), &mut points)?;
        live.push(time, &points)?.into_iter().for_each(show);
        time += 1.0 / FPS;
        Ok(())
    };

    for entry in clips.iter().take(10) {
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

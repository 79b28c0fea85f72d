//! Measures live use on UTD-MHAD: accuracy in a room, events, time a frame and memory.
//!
//!     cargo torch bench --profile dev --bench live -- --utd DIR
#![allow(clippy::print_stdout, reason = "this is a program")]

mod room;

use anyhow::{Context, Result};
use clap::Parser;
use datasets::{Dataset, Entry, Frame};
use depth2cloud::ndarray::Array2;
use depth2cloud::{BackgroundLearner, Calibration, Camera, Foreground, Point, Room, Unprojector};
use models::{Device, Happening, Live, LiveOptions, Model, Recognizer};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use room::RenderedRoom;
use std::path::PathBuf;
use std::time::Instant;

const FPS: f64 = 30.0;

#[derive(Parser)]
struct Arguments {
    /// UTD-MHAD's folder. Without one there is nothing to measure, as under a plain `cargo bench`
    #[arg(long)]
    utd: Option<PathBuf>,
    #[arg(long, default_value = "pointmap-lite-utd")]
    model: PathBuf,
    /// Use the clips that this one of two folds leaves out, and no test clip
    #[arg(long)]
    fold: Option<usize>,
    #[arg(long, value_delimiter = ',', default_value = "room,tilt,events,time,memory")]
    only: Vec<String>,
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Arguments { utd: Some(utd), model, fold, only, .. } = Arguments::parse() else {
        return Ok(());
    };
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let recognizer = Recognizer::open(model, Device::Cpu)?;
    let split = Dataset::open(utd, &Default::default())?.split(None)?;
    let mut clips = if let Some(fold) = fold { split.fold(fold, 2)?.test } else { split.test };
    clips.shuffle(&mut ChaCha8Rng::seed_from_u64(0));

    for measure in only {
        match measure.as_str() {
            "room" => accuracy_in_a_room(&recognizer, &clips)?,
            "tilt" => accuracy_from_above(&recognizer, &clips)?,
            "events" => [false, true]
                .into_iter()
                .try_for_each(|stays| events(recognizer.model(), &clips, stays))?,
            "time" => time_a_frame(recognizer.model(), &clips[..60])?,
            _ => memory(recognizer.model(), &clips[..20])?,
        }
    }
    Ok(())
}

fn depth_frames(clip: &Entry) -> Result<Vec<Array2<u16>>> {
    let mut frames = Vec::new();
    clip.source.for_each_stored_frame(|frame| {
        frames.extend(if let Frame::U16(depth) = frame { Some(depth.to_owned()) } else { None });
        Ok(())
    })?;
    Ok(frames)
}

fn furnish(camera: Camera) -> Result<(RenderedRoom, Foreground)> {
    let mut room = RenderedRoom::new(camera);
    let foreground = foreground_of(&mut room, camera, true)?;
    Ok((room, foreground))
}

/// What cuts a room away, after seeing a second of it empty.
fn foreground_of(room: &mut RenderedRoom, camera: Camera, level: bool) -> Result<Foreground> {
    let unprojector = Unprojector::new(camera, 0.001)?;
    let mut learner = BackgroundLearner::new(unprojector.clone());
    (0..30).try_for_each(|_| learner.push(room.frame(None).view()))?;
    let background = Some(learner.finish().into());
    Ok(Foreground::new(unprojector, Room { background, level, ..Room::default() })?)
}

fn accuracy_in_a_room(recognizer: &Recognizer, clips: &[Entry]) -> Result<()> {
    let (mut room, mut foreground) =
        furnish(Calibration::preset("utd").context("no preset")?.camera)?;
    let (mut cut_out, mut pasted) = (0, 0);
    for entry in clips {
        let mut clip = entry.source.read()?;
        cut_out += usize::from(recognizer.predict(&clip)?.label == entry.label);
        for (points, depth) in clip.frames.iter_mut().zip(depth_frames(entry)?) {
            foreground.extract(room.frame(Some(depth.view())).view(), points)?;
        }
        pasted += usize::from(recognizer.predict(&clip)?.label == entry.label);
    }
    println!("Of {} clips, {cut_out} are right as recorded and {pasted} in the room", clips.len());
    Ok(())
}

fn accuracy_from_above(recognizer: &Recognizer, clips: &[Entry]) -> Result<()> {
    let camera = Calibration::preset("utd").context("no preset")?.camera;
    let mut room = RenderedRoom::seen_from(camera, 2.4, 30.0);
    let mut ways = [
        (foreground_of(&mut room, camera, false)?, 0),
        (foreground_of(&mut room, camera, true)?, 0),
    ];
    for entry in clips {
        let mut clip = entry.source.read()?;
        let frames: Vec<_> = clip
            .frames
            .iter()
            .map(|person| room.frame(Some(room.restaged(person).view())))
            .collect();
        for (foreground, right) in &mut ways {
            clip.frames
                .iter_mut()
                .zip(&frames)
                .try_for_each(|(points, frame)| foreground.extract(frame.view(), points))?;
            *right += usize::from(recognizer.predict(&clip)?.label == entry.label);
        }
    }
    let [as_seen, levelled] = ways.map(|way| way.1);
    println!(
        "Restaged from 2.4 m up and 30° down, {as_seen} are right as seen and {levelled} levelled"
    );
    Ok(())
}

/// A clip between two halves of a pause of 2 s, in which the person stands still or is not there.
fn with_pauses<T: Clone>(frames: Vec<T>, absent: Option<T>) -> Vec<T> {
    let half = |frame: &T| vec![absent.as_ref().unwrap_or(frame).clone(); FPS as usize];
    let (before, after) = (half(&frames[0]), half(&frames[frames.len() - 1]));
    [before, frames, after].concat()
}

/// An event is right if it has a clip's label and covers a quarter of their union, once a clip.
fn events(model: &Model, clips: &[Entry], person_stays: bool) -> Result<()> {
    let mut live = Live::new(model, LiveOptions::default());
    let (mut truths, mut found, mut frame) = (Vec::new(), Vec::new(), 0.0);
    for entry in clips {
        let frames = entry.source.read()?.frames;
        truths.push((
            frame / FPS + 1.0,
            (frame + frames.len() as f64) / FPS + 1.0,
            Happening::Action(entry.label.clone()),
        ));
        for points in with_pauses(frames, (!person_stays).then(Vec::new)) {
            found.extend(live.push(frame / FPS, &points)?);
            frame += 1.0;
        }
    }
    found.extend(live.finish()?);
    found.retain(|event| matches!(event.what, Happening::Action(_)));
    let is_found = |&&(start, end, ref what): &&(f64, f64, Happening)| {
        let overlap = |e: &models::Event| {
            (end.min(e.end) - start.max(e.start)) / (end.max(e.end) - start.min(e.start))
        };
        found.iter().any(|event| event.what == *what && overlap(event) >= 0.25)
    };
    let right = truths.iter().filter(is_found).count();
    println!(
        "With {} between clips: F1 {:.3} ({right} right of {} events, for {} clips), {:.2} false alarms a minute",
        if person_stays { "a still person" } else { "nobody" },
        2.0 * right as f64 / (found.len() + truths.len()) as f64,
        found.len(),
        truths.len(),
        (found.len() - right) as f64 / (frame / FPS / 60.0),
    );
    Ok(())
}

fn time_a_frame(model: &Model, clips: &[Entry]) -> Result<()> {
    let (mut room, mut foreground) = furnish(Camera::new([640, 480], [571.4; 2], [320.0, 240.0])?)?;
    for pauses in [true, false] {
        let (mut live, mut points, mut times) =
            (Live::new(model, LiveOptions::default()), Vec::new(), Vec::new());
        for entry in clips {
            let frames = depth_frames(entry)?;
            for person in if pauses { with_pauses(frames, None) } else { frames } {
                let frame = room.frame(Some(person.view()));
                let start = Instant::now();
                foreground.extract(frame.view(), &mut points)?;
                live.push(times.len() as f64 / FPS, &points)?;
                times.push(1e3 * start.elapsed().as_secs_f64());
            }
        }
        times.sort_by(f64::total_cmp);
        let [median, high, most] =
            [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
        let kind = if pauses { "with pauses" } else { "without pauses" };
        println!(
            "640x480 {kind}, ms a frame: median {median:.2}, 99th percentile {high:.2}, most {most:.2}"
        );
    }
    Ok(())
}

fn memory(model: &Model, clips: &[Entry]) -> Result<()> {
    let mut frames: Vec<Vec<Point>> = Vec::new();
    for (number, entry) in clips.iter().enumerate() {
        let clip = entry.source.read()?.frames;
        frames.extend(if number % 2 == 0 && number < 10 { with_pauses(clip, None) } else { clip });
    }
    let mut live = Live::new(model, LiveOptions::default());
    for (number, points) in (1..=100_000).zip(frames.iter().cycle()) {
        live.push(f64::from(number) / FPS, points)?;
        if [10_000, 50_000, 100_000].contains(&number) {
            let status = std::fs::read_to_string("/proc/self/status")?;
            println!(
                "After {number} frames: {}",
                status.lines().find(|l| l.starts_with("VmRSS")).unwrap_or("?")
            );
        }
    }
    Ok(())
}

//! ROS bags: one topic of depth images or clouds, with its camera, unit and times.

mod mcap;
mod messages;
mod parts;
mod ros1;
mod sqlite;
mod store;
mod topics;
mod wire;

use super::pixels::Pixels;
use super::{Capture, Frame, Request, Visit};
use crate::error::At;
use crate::{Problem, Result, Scene, Step};
use depth2cloud::Camera;
use messages::{Body, Header, Kind};
use parts::{Part, Parts};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use topics::{Topic, camera_of, frames_among};

/// Chunks that are unpacked side by side.
const AT_ONCE: usize = 4;

/// Where the frames of a bag's chosen topic lie.
#[derive(Debug)]
pub struct Bag {
    parts: Vec<Part>,
    topic: Topic,
    camera: Option<Camera>,
    /// Of 16-bit depth, where that is not millimetres.
    unit: Option<f32>,
}

impl Bag {
    /// `path` names the whole recording in errors.
    pub fn open(path: &Path, files: &[PathBuf], scene: &Scene) -> Result<Self> {
        let own: Vec<_> =
            files.iter().map(|file| Part::of(file).at(file)).collect::<Result<_>>()?;
        let (mut parts, mut topics) = (Parts::new(&own), BTreeMap::new());
        for (number, file) in files.iter().enumerate() {
            let listing = parts.store(number).and_then(|store| store.list()).at(file)?;
            for (topic, place) in listing.messages {
                let Some((name, Some(kind))) = listing.topics.get(&topic) else { continue };
                if !topics.contains_key(name) {
                    topics.insert(
                        name.clone(),
                        Topic { name: name.clone(), kind: *kind, messages: Vec::new() },
                    );
                }
                topics
                    .get_mut(name)
                    .into_iter()
                    .for_each(|topic| topic.messages.push((place, number)));
            }
        }
        let mut topics: Vec<_> = topics.into_values().collect();
        topics.iter_mut().for_each(|topic| topic.messages.sort_unstable());
        Self::choose(own, &topics, scene).at(path)
    }

    fn choose(
        own: Vec<Part>,
        topics: &[Topic],
        scene: &Scene,
    ) -> std::result::Result<Self, Problem> {
        let parts = &mut Parts::new(&own);
        let topic = frames_among(parts, topics, scene.topic.as_deref())?.clone();
        let (mut camera, mut unit) = (None, None);
        if topic.kind != Kind::Cloud && !scene.is_camera_stated {
            camera = camera_of(parts, &topic, topics)?;
        }
        for option in topics.iter().filter(|option| option.kind == Kind::Float) {
            let sensor = option.name.strip_suffix("option/Depth Units/value");
            if sensor.is_some_and(|sensor| topic.name.starts_with(sensor)) {
                unit = Some(parts.message(option.messages[0])?.float()?);
            }
        }
        Ok(Self { parts: own, topic, camera, unit })
    }

    pub fn read(&self, request: Request, visit: Visit) -> std::result::Result<(), Problem> {
        let messages = &self.topic.messages[request.frames(self.topic.messages.len())?];
        let chunks: Vec<_> =
            messages.chunk_by(|a, b| (a.0.chunk, a.1) == (b.0.chunk, b.1)).collect();
        let mut readers: Vec<_> = (0..rayon::current_num_threads().min(AT_ONCE))
            .map(|_| Parts::new(&self.parts))
            .collect();
        let (mut pixels, mut before) = (Pixels::default(), [0; 2]);
        for chunks in chunks.chunks(readers.len()) {
            readers
                .par_iter_mut()
                .zip(chunks)
                .for_each(|(reader, chunk)| reader.unpack_ahead(chunk[0]));
            for (reader, chunk) in readers.iter_mut().zip(chunks) {
                for &message in *chunk {
                    let mut wire = reader.message(message)?;
                    let now = [Header::read(&mut wire)?.stamp, message.0.time];
                    let step = step(std::mem::replace(&mut before, now), now);
                    let body = Body::read(self.topic.kind, wire)?;
                    body.visit(&mut pixels, request.scene, &mut |capture| {
                        visit(self.described(capture, step))
                    })?;
                }
            }
        }
        Ok(())
    }

    fn described<'a>(&self, capture: Capture<'a>, step: Step) -> Capture<'a> {
        let unit = if let Frame::U16(_) = capture.frame { self.unit.unwrap_or(0.001) } else { 1.0 };
        Capture { step, camera: self.camera, unit: Some(unit), ..capture }
    }
}

/// Between two messages' stamps and times of recording. The sensor's own stamp knows nothing of
/// delays on the way, but not all drivers set it.
fn step(before: [u64; 2], now: [u64; 2]) -> Step {
    let clock = usize::from(before[0] == 0 || now[0] <= before[0]);
    Step::Seconds(now[clock].saturating_sub(before[clock]) as f64 * 1e-9)
}

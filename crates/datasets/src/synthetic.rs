//! A data set of synthetic bodies.

use crate::{Dataset, Entry, Error, Part, Result};
use bodies::{Motion, Performance, Subject, UNIT};
use depth2cloud::{Calibration, Camera};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use recordings::layout::{CAMERA, DESCRIPTION, TABLE};
use recordings::{At, Frame, MadeFrames, Problem, Scene, Source, Visit, write_png};
use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;

const NAME: &str = "synthetic";

/// A synthetic data set of ten actions. The last third of its subjects are for testing.
#[derive(Clone, Copy, Debug)]
pub struct Synthetic {
    /// How many bodies.
    pub subjects: usize,
    /// How often each body performs each action.
    pub takes: usize,
    /// Another seed gives other bodies and takes.
    pub seed: u64,
}

impl Default for Synthetic {
    fn default() -> Self {
        Self { subjects: 12, takes: 3, seed: 0 }
    }
}

impl Synthetic {
    /// The data set in memory. Clips are rendered when they are read.
    pub fn dataset(&self) -> Result<Dataset> {
        let entries = self.clips(&Motion::actions())?.into_iter().map(|(entry, _)| entry).collect();
        Ok(Dataset::new(NAME, entries))
    }

    /// Writes the same data set as PNG frames with its table and scene, into a new or empty folder.
    pub fn write(&self, folder: &Path) -> Result<()> {
        self.write_of(&Motion::actions(), folder).map(drop)
    }

    /// The same with other motions, each after its label. It returns how many clips it wrote.
    pub fn write_of(&self, motions: &[(&str, Motion)], folder: &Path) -> Result<usize> {
        let (clips, camera) = (self.clips(motions)?, camera()?);
        fs::create_dir_all(folder).at(folder)?;
        if fs::read_dir(folder).at(folder)?.next().is_some() {
            return Err(Problem::fixable("the folder is not empty", "name a new one")
                .at(folder)
                .into());
        }
        clips.par_iter().try_for_each(|(entry, performance)| {
            let clip = folder.join(entry.source.path());
            fs::create_dir_all(&clip).at(&clip)?;
            performance.render(camera).zip(1..).try_for_each(|(frame, number): (_, u32)| {
                write_png(&clip.join(format!("{number:04}.png")), camera.size(), &frame)
            })
        })?;

        let mut table = csv::Writer::from_writer(Vec::new());
        let mut add = |row: [&str; 4]| table.write_record(row).map_err(Problem::invalid).at(folder);
        add(["path", "label", "subject", "split"])?;
        for (Entry { source, label, subject, part }, _) in &clips {
            let (path, subject) =
                (source.path().to_string_lossy(), subject.as_deref().unwrap_or_default());
            let part = if *part == Some(Part::Test) { "test" } else { "train" };
            add([&path, label, subject, part])?;
        }
        let files = [
            (CAMERA, Calibration { camera, unit: None, fps: None }.to_open3d_json()?.into_bytes()),
            (DESCRIPTION, format!("name = \"{NAME}\"\ndepth_unit = {UNIT}\n").into_bytes()),
            (TABLE, table.into_inner().map_err(Problem::invalid).at(folder)?),
        ];
        files
            .into_iter()
            .try_for_each(|(name, text)| fs::write(folder.join(name), text).at(folder))?;
        Ok(clips.len())
    }

    fn clips(&self, motions: &[(&str, Motion)]) -> Result<Vec<(Entry, Performance)>> {
        if !(2..=1000).contains(&self.subjects) || !(1..=1000).contains(&self.takes) {
            return Err(Error::SyntheticSize);
        }
        let mut folders = HashSet::new();
        let is_unfit = |name: String| name.is_empty() || !folders.insert(name.to_lowercase());
        if let Some(at) = motions.iter().map(|motion| folder_name(motion.0)).position(is_unfit) {
            return Err(Error::MotionName(motions[at].0.into()));
        }
        let camera = camera()?;
        let scene = &Arc::new(Scene::of_camera(camera, UNIT));
        let training_subjects = self.subjects * 2 / 3;
        let mut clips = Vec::new();
        for number in 1..=self.subjects {
            let rng = &mut ChaCha8Rng::seed_from_u64(self.seed);
            rng.set_stream(number as u64);
            let subject = Subject::random(rng);
            let name = format!("{NAME}-{}-s{number:02}", self.seed);
            let part = Some(if number <= training_subjects { Part::Train } else { Part::Test });
            for take in 1..=self.takes {
                for (label, motion) in motions {
                    let performance = Performance::random(subject, motion, rng);
                    let path = format!("{}/{name}-t{take}", folder_name(label));
                    let source = Source::made(path, Filmed(performance.clone(), camera), scene);
                    let subject = Some(name.clone());
                    clips.push((
                        Entry {
                            source,
                            label: label.trim_start_matches(['=', '+', '-', '@']).into(),
                            subject,
                            part,
                        },
                        performance,
                    ));
                }
            }
        }
        Ok(clips)
    }
}

/// Nothing in it can steer a path, or start a formula in a spreadsheet.
fn folder_name(label: &str) -> String {
    label
        .replace(|letter: char| !letter.is_alphanumeric() && letter != '_', "-")
        .trim_start_matches('-')
        .into()
}

fn camera() -> Result<Camera> {
    Ok(Camera::new([160, 120], [140.0; 2], [79.5, 59.5])?)
}

#[derive(Debug)]
struct Filmed(Performance, Camera);

impl MadeFrames for Filmed {
    fn for_each(&self, visit: Visit) -> std::result::Result<(), Problem> {
        let Self(performance, camera) = self;
        performance
            .render(*camera)
            .try_for_each(|frame| visit(Frame::of_rows(&frame, camera.size())?.into()))
    }
}

//! The public data sets: their file names, cameras and protocols.

mod classes;

use crate::{Entry, Part, Source, files};
use std::path::Path;

#[derive(Debug)]
pub struct Benchmark {
    pub name: &'static str,
    pub camera: &'static str,
    pub fps: f32,
    classes: &'static [&'static str],
    /// The first is the default.
    pub protocols: &'static [Protocol],
}

#[derive(Debug)]
pub struct Protocol {
    pub name: &'static str,
    /// `None` for a clip that it leaves out.
    pub part: fn(&ClipName) -> Option<Part>,
    /// How many clips it has in all, given the last NTU setup that is there.
    pub clips: fn(u32) -> usize,
}

/// What a benchmark's file name says. Only NTU has setups and cameras.
#[derive(Debug)]
pub struct ClipName {
    pub benchmark: &'static Benchmark,
    action: u32,
    subject: u32,
    take: u32,
    pub setup: u32,
    camera: u32,
}

impl Benchmark {
    pub fn named(name: &str) -> Option<&'static Self> {
        [&MSR, &UTD, &NTU].into_iter().find(|benchmark| benchmark.name == name)
    }
}

impl PartialEq for Benchmark {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl ClipName {
    pub fn of(path: &Path) -> Option<Self> {
        let name = files::name(path).to_ascii_lowercase();
        let name = Self::of_file(&name).or_else(|| Self::of_ntu(&name))?;
        (1..=name.benchmark.classes.len()).contains(&(name.action as usize)).then_some(name)
    }

    /// `a01_s01_e01_sdepth.bin` or `a1_s1_t1_depth.mat`.
    fn of_file(name: &str) -> Option<Self> {
        let [action, subject, take, ending] = name.split('_').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (benchmark, take_letter) = match ending {
            "sdepth.bin" | "sdepth.mat" | "sdepth.npz" => (&MSR, 'e'),
            "depth.mat" => (&UTD, 't'),
            _ => return None,
        };
        let (action, subject) = (number(action, 'a')?, number(subject, 's')?);
        Some(Self {
            benchmark,
            action,
            subject,
            take: number(take, take_letter)?,
            setup: 0,
            camera: 0,
        })
    }

    /// `s001c001p001r001a001`.
    fn of_ntu(name: &str) -> Option<Self> {
        let field = |at: usize, letter| number(name.get(4 * at..4 * at + 4)?, letter);
        let (setup, camera, subject) = (field(0, 's')?, field(1, 'c')?, field(2, 'p')?);
        let (take, action) = (field(3, 'r')?, field(4, 'a')?);
        (name.len() == 20).then_some(Self { benchmark: &NTU, action, subject, take, setup, camera })
    }

    /// Its place in its data set.
    pub fn order(&self) -> [u32; 5] {
        [self.action, self.subject, self.setup, self.camera, self.take]
    }

    pub fn entry(&self, source: Source) -> Entry {
        let label = self.benchmark.classes[self.action as usize - 1].into();
        Entry { source, label, subject: Some(self.subject.to_string()), part: None }
    }
}

fn number(field: &str, letter: char) -> Option<u32> {
    field.strip_prefix(letter)?.parse().ok()
}

fn trains_if(condition: bool) -> Option<Part> {
    Some(if condition { Part::Train } else { Part::Test })
}

static MSR: Benchmark = Benchmark {
    name: "msr-action3d",
    camera: "msr",
    fps: 15.0,
    classes: &classes::MSR,
    protocols: &[
        Protocol { name: "odd", part: |clip| trains_if(clip.subject % 2 == 1), clips: |_| 567 },
        Protocol { name: "first-five", part: |clip| trains_if(clip.subject <= 5), clips: |_| 567 },
    ],
};

static UTD: Benchmark = Benchmark {
    name: "utd-mhad",
    camera: "utd",
    fps: 30.0,
    classes: &classes::UTD,
    protocols: &[Protocol {
        name: "odd",
        part: |clip| trains_if(clip.subject % 2 == 1),
        clips: |_| 861,
    }],
};

const LAST_SETUP_OF_60: u32 = 17;
const CLIPS_OF_60: usize = 56_880;
const CLIPS_OF_120: usize = 114_480;
/// Those from 45 on perform only in the setups that NTU 120 adds.
const NTU_TRAINING_SUBJECTS: [u32; 53] = [
    1, 2, 4, 5, 8, 9, 13, 14, 15, 16, 17, 18, 19, 25, 27, 28, 31, 34, 35, 38, 45, 46, 47, 49, 50,
    52, 53, 54, 55, 56, 57, 58, 59, 70, 74, 78, 80, 81, 82, 83, 84, 85, 86, 89, 91, 92, 93, 94, 95,
    97, 98, 100, 103,
];

fn by_ntu_subject(clip: &ClipName) -> Option<Part> {
    trains_if(NTU_TRAINING_SUBJECTS.contains(&clip.subject))
}

pub static NTU: Benchmark = Benchmark {
    name: "ntu-rgbd",
    camera: "ntu",
    fps: 30.0,
    classes: &classes::NTU,
    protocols: &[
        Protocol {
            name: "xsub",
            part: by_ntu_subject,
            clips: |last_setup| {
                if last_setup > LAST_SETUP_OF_60 { CLIPS_OF_120 } else { CLIPS_OF_60 }
            },
        },
        Protocol {
            name: "xview",
            part: |clip| trains_if(clip.camera != 1).filter(|_| clip.setup <= LAST_SETUP_OF_60),
            clips: |_| CLIPS_OF_60,
        },
        Protocol {
            name: "xset",
            part: |clip| trains_if(clip.setup % 2 == 0),
            clips: |_| CLIPS_OF_120,
        },
        Protocol {
            name: "xsub60",
            part: |clip| by_ntu_subject(clip).filter(|_| clip.setup <= LAST_SETUP_OF_60),
            clips: |_| CLIPS_OF_60,
        },
    ],
};

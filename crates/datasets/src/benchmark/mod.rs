//! The public data sets: their classes and protocols.

mod classes;

use crate::entry::Part;
use recordings::{ClipName, Collection};

#[derive(Debug)]
pub struct Benchmark {
    pub name: &'static str,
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

impl Benchmark {
    pub fn named(name: &str) -> Option<&'static Self> {
        [&MSR, &UTD, &NTU].into_iter().find(|benchmark| benchmark.name == name)
    }

    pub fn of(collection: Collection) -> &'static Self {
        match collection {
            Collection::Msr => &MSR,
            Collection::Utd => &UTD,
            Collection::Ntu => &NTU,
        }
    }

    pub fn is_ntu(&self) -> bool {
        self.name == NTU.name
    }

    /// The class of one of its clips.
    pub fn label(&self, clip: &ClipName) -> &'static str {
        self.classes[clip.action as usize - 1]
    }
}

fn trains_if(condition: bool) -> Option<Part> {
    Some(if condition { Part::Train } else { Part::Test })
}

static MSR: Benchmark = Benchmark {
    name: "msr-action3d",
    classes: &classes::MSR,
    protocols: &[
        Protocol { name: "odd", part: |clip| trains_if(clip.subject % 2 == 1), clips: |_| 567 },
        Protocol { name: "first-five", part: |clip| trains_if(clip.subject <= 5), clips: |_| 567 },
    ],
};

static UTD: Benchmark = Benchmark {
    name: "utd-mhad",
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

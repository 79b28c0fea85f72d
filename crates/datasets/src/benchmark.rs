//! The public data sets: their file names, classes, cameras and protocols.

use crate::files;
use std::path::Path;

#[derive(Debug, PartialEq)]
pub struct Benchmark {
    pub name: &'static str,
    pub camera: &'static str,
    classes: &'static [&'static str],
    /// Names are `a<action>_s<subject>_<take_letter><take>_<ending>`.
    take_letter: char,
    endings: &'static [&'static str],
    /// Each split's training subjects. The first is the default.
    pub splits: &'static [(&'static str, &'static [u32])],
}

/// What a benchmark's file name says.
#[derive(Debug, PartialEq)]
pub struct ClipName {
    pub benchmark: &'static Benchmark,
    pub action: u32,
    pub subject: u32,
    pub take: u32,
}

impl ClipName {
    pub fn of(path: &Path) -> Option<Self> {
        let name = files::name(path).to_ascii_lowercase();
        let [action, subject, take, ending] = name.split('_').collect::<Vec<_>>()[..] else {
            return None;
        };
        let benchmark = [&MSR, &UTD].into_iter().find(|b| b.endings.contains(&ending))?;
        let number = |field: &str, letter: char| field.strip_prefix(letter)?.parse().ok();
        Some(Self {
            benchmark,
            action: number(action, 'a')?,
            subject: number(subject, 's')?,
            take: number(take, benchmark.take_letter)?,
        })
    }

    pub fn class(&self) -> Option<&'static str> {
        self.benchmark.classes.get((self.action as usize).checked_sub(1)?).copied()
    }
}

static MSR: Benchmark = Benchmark {
    name: "msr-action3d",
    camera: "msr",
    take_letter: 'e',
    endings: &["sdepth.mat", "sdepth.bin"],
    splits: &[("odd", &[1, 3, 5, 7, 9]), ("first-five", &[1, 2, 3, 4, 5])],
    classes: &[
        "high arm wave",
        "horizontal arm wave",
        "hammer",
        "hand catch",
        "forward punch",
        "high throw",
        "draw x",
        "draw tick",
        "draw circle",
        "hand clap",
        "two hand wave",
        "side boxing",
        "bend",
        "forward kick",
        "side kick",
        "jogging",
        "tennis swing",
        "tennis serve",
        "golf swing",
        "pick up and throw",
    ],
};

static UTD: Benchmark = Benchmark {
    name: "utd-mhad",
    camera: "utd",
    take_letter: 't',
    endings: &["depth.mat"],
    splits: &[("odd", &[1, 3, 5, 7])],
    classes: &[
        "swipe left",
        "swipe right",
        "wave",
        "clap",
        "throw",
        "cross arms",
        "basketball shoot",
        "draw x",
        "draw circle clockwise",
        "draw circle counter-clockwise",
        "draw triangle",
        "bowling",
        "boxing",
        "baseball swing",
        "tennis swing",
        "arm curl",
        "tennis serve",
        "push",
        "knock",
        "catch",
        "pick up and throw",
        "jog",
        "walk",
        "sit to stand",
        "stand to sit",
        "lunge",
        "squat",
    ],
};

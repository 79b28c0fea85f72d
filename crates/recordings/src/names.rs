//! The file names of public data sets, which say how a clip was recorded.

use crate::files;
use std::path::Path;

/// A public data set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// MSR Action3D.
    Msr,
    /// UTD-MHAD.
    Utd,
    /// NTU RGB+D.
    Ntu,
}

impl Collection {
    /// Its camera's preset, and its frames a second.
    pub(crate) fn sensor(self) -> (&'static str, f32) {
        match self {
            Self::Msr => ("msr", 15.0),
            Self::Utd => ("utd", 30.0),
            Self::Ntu => ("ntu", 30.0),
        }
    }

    /// How many actions it has.
    pub const fn actions(self) -> u32 {
        match self {
            Self::Msr => 20,
            Self::Utd => 27,
            Self::Ntu => 120,
        }
    }
}

/// What a clip's name says, counted from 1. Only NTU has setups and cameras.
#[derive(Debug)]
#[allow(missing_docs, reason = "the names are the data sets' own")]
pub struct ClipName {
    pub collection: Collection,
    pub action: u32,
    pub subject: u32,
    pub take: u32,
    pub setup: u32,
    pub camera: u32,
}

impl ClipName {
    /// `None` if the path is not named like a clip of any of them.
    pub fn of(path: &Path) -> Option<Self> {
        let name = files::name(path).to_ascii_lowercase();
        let name = Self::of_file(&name).or_else(|| Self::of_ntu(&name))?;
        (1..=name.collection.actions()).contains(&name.action).then_some(name)
    }

    /// `a01_s01_e01_sdepth.bin` or `a1_s1_t1_depth.mat`.
    fn of_file(name: &str) -> Option<Self> {
        let [action, subject, take, ending] = name.split('_').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (collection, take_letter) = match ending {
            "sdepth.bin" | "sdepth.mat" | "sdepth.npz" => (Collection::Msr, 'e'),
            "depth.mat" => (Collection::Utd, 't'),
            _ => return None,
        };
        let (action, subject) = (number(action, 'a')?, number(subject, 's')?);
        Some(Self {
            collection,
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
        (name.len() == 20).then_some(Self {
            collection: Collection::Ntu,
            action,
            subject,
            take,
            setup,
            camera,
        })
    }

    /// Its place in its data set.
    pub fn order(&self) -> [u32; 5] {
        [self.action, self.subject, self.setup, self.camera, self.take]
    }
}

fn number(field: &str, letter: char) -> Option<u32> {
    field.strip_prefix(letter)?.parse().ok()
}

//! Biovision's format for motion capture: a tree of joints, and their channels in each frame.

use crate::Error;
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use std::iter::Peekable;
use std::str::{FromStr, SplitWhitespace};

const MAX_JOINTS: usize = 1024;
const MAX_FRAMES: usize = 1 << 20;

pub struct Joint {
    /// Empty for the end of a chain.
    pub name: String,
    /// It comes before its children.
    pub parent: Option<usize>,
    pub offset: Vector3<f32>,
    /// Each one's axis, and whether it turns about that or is a position along it.
    channels: Vec<(usize, bool)>,
}

pub struct Bvh<'a> {
    pub joints: Vec<Joint>,
    pub frames: usize,
    /// Seconds a frame.
    pub step: f32,
    words: Words<'a>,
}

struct Words<'a>(Peekable<SplitWhitespace<'a>>);

impl<'a> Bvh<'a> {
    /// Reads as far as the first frame.
    pub fn new(text: &'a str) -> Result<Self, Error> {
        let mut words = Words(text.trim_start_matches('\u{feff}').split_whitespace().peekable());
        words.expect("HIERARCHY")?;
        let (mut joints, mut open) = (Vec::<Joint>::new(), Vec::new());
        loop {
            let word = words.0.next().unwrap_or_default();
            match (&*word.to_ascii_uppercase(), open.last().copied()) {
                (kind @ ("ROOT" | "JOINT" | "END"), parent) if joints.len() < MAX_JOINTS => {
                    let name = words.name();
                    let name = if kind == "END" { String::new() } else { name };
                    open.push(joints.len());
                    joints.push(Joint {
                        name,
                        parent,
                        offset: Vector3::zeros(),
                        channels: Vec::new(),
                    });
                }
                ("ROOT" | "JOINT" | "END", _) => return Err(Error::Limit("1,024 joints")),
                ("OFFSET", Some(joint)) => {
                    joints[joint].offset =
                        Vector3::new(words.value()?, words.value()?, words.value()?)
                }
                ("CHANNELS", Some(joint)) => {
                    let count: u8 = words.number("a count of channels")?;
                    joints[joint].channels =
                        (0..count).map(|_| words.channel()).collect::<Result<_, _>>()?;
                }
                ("}", Some(_)) => drop(open.pop()),
                ("MOTION", None) => break,
                _ => return Err(syntax("a joint, its OFFSET or its CHANNELS", word)),
            }
        }
        let frames = words.after_colon("a count of frames")?;
        let step: f32 = words.after_colon("the time of a frame")?;
        if frames == 0 {
            return Err(Error::NoFrames);
        } else if frames > MAX_FRAMES || !(1e-4..=10.0).contains(&step) {
            return Err(Error::Limit("1,048,576 frames, of 0.0001 to 10 s each"));
        } else if joints.iter().all(|joint| joint.channels.is_empty()) {
            return Err(Error::Lacks("channels"));
        }
        Ok(Self { joints, frames, step, words })
    }

    /// Where the joints are with no channel applied.
    pub fn at_rest(&self) -> Vec<Point3<f32>> {
        let mut places: Vec<Point3<f32>> = Vec::new();
        for joint in &self.joints {
            places.push(
                joint.parent.map_or(Point3::origin(), |parent| places[parent]) + joint.offset,
            );
        }
        places
    }

    /// Where the joints are in frame `number`, which is the next one.
    pub fn next_frame(&mut self, number: usize) -> Result<Vec<Point3<f32>>, Error> {
        let mut frames: Vec<Isometry3<f32>> = Vec::with_capacity(self.joints.len());
        for joint in &self.joints {
            let mut own = Isometry3::from(joint.offset);
            for &(axis, turns) in &joint.channels {
                self.words.0.peek().ok_or(Error::Truncated(number + 1))?;
                let value = self.words.value()?;
                if turns {
                    own.rotation *= UnitQuaternion::from_axis_angle(
                        &Vector3::ith_axis(axis),
                        value.to_radians(),
                    );
                } else {
                    // Exporters write the whole position here, and the offset only for the rest pose.
                    own.translation.vector[axis] = value;
                }
            }
            frames.push(joint.parent.map_or(own, |parent| frames[parent] * own));
        }
        Ok(frames.iter().map(|frame| frame.translation.vector.into()).collect())
    }
}

impl Words<'_> {
    fn expect(&mut self, expected: &'static str) -> Result<(), Error> {
        let word = self.0.next().unwrap_or_default();
        if word.eq_ignore_ascii_case(expected) { Ok(()) } else { Err(syntax(expected, word)) }
    }

    /// It may hold spaces, and ends at the opening brace.
    fn name(&mut self) -> String {
        let mut name = String::new();
        for word in self.0.by_ref().take(16) {
            name.extend([word.trim_end_matches('{'), " "]);
            if word.ends_with('{') {
                break;
            }
        }
        name.trim().into()
    }

    fn number<T: FromStr>(&mut self, expected: &'static str) -> Result<T, Error> {
        let word = self.0.next().unwrap_or_default();
        word.parse().map_err(|_| syntax(expected, word))
    }

    fn value(&mut self) -> Result<f32, Error> {
        let value: f32 = self.number("a number")?;
        if value.abs() < 1e9 { Ok(value) } else { Err(syntax("a number", &value.to_string())) }
    }

    fn after_colon<T: FromStr>(&mut self, expected: &'static str) -> Result<T, Error> {
        match self.0.by_ref().take(3).find_map(|word| word.split_once(':')) {
            Some((_, "")) => self.number(expected),
            Some((_, word)) => word.parse().map_err(|_| syntax(expected, word)),
            None => Err(syntax(expected, "")),
        }
    }

    fn channel(&mut self) -> Result<(usize, bool), Error> {
        let word = self.0.next().unwrap_or_default();
        match word.to_ascii_lowercase().as_bytes() {
            [axis @ b'x'..=b'z', kind @ ..] if kind == b"rotation" || kind == b"position" => {
                Ok((usize::from(axis - b'x'), kind == b"rotation"))
            }
            _ => Err(syntax("a channel such as Xrotation", word)),
        }
    }
}

fn syntax(expected: &'static str, found: &str) -> Error {
    Error::Syntax { expected, found: found.chars().take(40).collect() }
}

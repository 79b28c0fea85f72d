use crate::{Error, Result};
use graph::Grouping;
use serde::{Deserialize, Serialize};
use std::fmt::Debug;

const MAX_WIDTH: usize = 16_384;
const MAX_LAYERS: usize = 16;
const MAX_NEIGHBOURS: usize = 4096;

/// The sizes of a PointNet++ encoder.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct EncoderConfig {
    /// How every level finds a centroid's neighbours.
    pub grouping: Grouping,
    /// The layers of the last, global PointNet.
    pub widths: Vec<usize>,
    /// Set abstractions, from fine to coarse. With none, the encoder is a plain PointNet.
    pub levels: Vec<LevelConfig>,
}

/// The sizes of one set abstraction.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct LevelConfig {
    /// Groups a cloud, centred by farthest point sampling.
    pub centroids: usize,
    /// A true radius, not a squared one.
    pub radius: f32,
    /// Points a group. A group with fewer repeats its first.
    pub neighbours: usize,
    /// The layers of the shared MLP.
    pub widths: Vec<usize>,
}

impl EncoderConfig {
    /// Refuses sizes that are zero or absurd, or that clouds of `points` cannot fill.
    pub fn validate(&self, mut points: usize) -> Result<()> {
        for (number, level) in self.levels.iter().enumerate() {
            let key = |name: &str| format!("levels.{number}.{name}");
            check_count(key("centroids"), level.centroids, points)?;
            check_count(key("neighbours"), level.neighbours, MAX_NEIGHBOURS)?;
            check_widths(key("widths"), &level.widths)?;
            let reaches_itself = level.radius > 0.0 && level.radius.powi(2).is_normal();
            check(key("radius"), reaches_itself, "a positive number".into(), level.radius)?;
            points = level.centroids;
        }
        check_widths("widths".into(), &self.widths)
    }
}

fn check_count(key: String, count: usize, most: usize) -> Result<()> {
    check(key, (1..=most).contains(&count), format!("from 1 to {most}"), count)
}

fn check_widths(key: String, widths: &[usize]) -> Result<()> {
    let sound = (1..=MAX_LAYERS).contains(&widths.len())
        && widths.iter().all(|width| (1..=MAX_WIDTH).contains(width));
    check(key, sound, format!("1 to {MAX_LAYERS} widths from 1 to {MAX_WIDTH}"), widths)
}

fn check(key: String, sound: bool, expected: String, value: impl Debug) -> Result<()> {
    if sound { Ok(()) } else { Err(Error::Setting { key, expected, value: format!("{value:?}") }) }
}

use crate::{Error, Point, Result};
use nalgebra::Vector3;
use serde::Deserialize;
use std::str::FromStr;

/// A direction in a sensor's own coordinates. It is written as an axis, such as `-z`, or as three
/// numbers.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Written")]
pub struct Direction(pub(crate) Vector3<f32>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected an axis such as \"-z\", or three numbers")]
enum Written {
    Text(String),
    Numbers(Point),
}

impl Direction {
    /// That of a vector of any length but zero.
    pub fn new(vector: Point) -> Result<Self> {
        let length = Vector3::from(vector).norm();
        match length.is_normal() {
            true => Ok(Self(Vector3::from(vector) / length)),
            false => Err(Error::Direction(format!("{vector:?}"))),
        }
    }
}

impl FromStr for Direction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = text.trim().trim_start_matches('+').to_ascii_lowercase();
        let (sign, name) = plain.strip_prefix('-').map_or((1.0, &*plain), |name| (-1.0, name));
        if let Some(axis) = ["x", "y", "z"].iter().position(|axis| *axis == name) {
            return Ok(Self(Vector3::ith(axis, sign)));
        }
        let numbers = plain.trim_matches(['[', ']', '(', ')']).split(',');
        let numbers: Option<Vec<f32>> = numbers.map(|number| number.trim().parse().ok()).collect();
        let vector = numbers.and_then(|numbers| numbers.try_into().ok());
        Self::new(vector.ok_or_else(|| Error::Direction(format!("{text:?}")))?)
    }
}

impl TryFrom<Written> for Direction {
    type Error = Error;

    fn try_from(written: Written) -> Result<Self> {
        match written {
            Written::Text(text) => text.parse(),
            Written::Numbers(vector) => Self::new(vector),
        }
    }
}

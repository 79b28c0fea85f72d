use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::fmt;

/// What radars call the speed at which a point comes or goes, the likeliest first.
pub const VELOCITY_NAMES: [&str; 9] = [
    "velocity",
    "doppler",
    "v",
    "vel",
    "vr",
    "radialvelocity",
    "dopplervelocity",
    "vdoppler",
    "speed",
];

/// Bytes of all names together, with a separator after each.
const ROOM: usize = 96;
const MOST: usize = 13;

/// The names of the values that each point has besides x, y and z, such as `velocity`.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Channels(pub(crate) [u8; ROOM]);

impl Channels {
    /// Up to 13 names, which may not repeat.
    pub fn new(names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        let (mut channels, mut used) = (Self::default(), 0);
        for name in names {
            let name = name.as_ref().trim();
            let refusal = |problem| Error::Channel { name: name.into(), problem };
            if name.is_empty() || name.contains('\0') {
                return Err(refusal("is no name"));
            } else if channels.names().any(|known| known.eq_ignore_ascii_case(name)) {
                return Err(refusal("is named twice"));
            } else if channels.len() == MOST || used + name.len() >= ROOM {
                return Err(refusal("is past the limit of 13 names and 95 letters"));
            }
            channels.0[used..][..name.len()].copy_from_slice(name.as_bytes());
            used += name.len() + 1;
        }
        Ok(channels)
    }

    /// In the order of each point's values.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.0.split(|&byte| byte == 0).take_while(|name| !name.is_empty());
        names.map(|name| str::from_utf8(name).unwrap_or_default())
    }

    /// Values a point.
    pub fn len(&self) -> usize {
        self.names().count()
    }

    /// Whether points have only their positions.
    pub fn is_empty(&self) -> bool {
        self.0[0] == 0
    }

    /// The place of the one that has one of the [`VELOCITY_NAMES`].
    pub fn velocity(&self) -> Option<usize> {
        self.names().position(|name| VELOCITY_NAMES.contains(&&*plain_name(name)))
    }
}

/// A column's name without its letter case, its punctuation or a unit in brackets.
pub fn plain_name(name: &str) -> String {
    let letters = name.split(['(', '[']).next().unwrap_or(name).chars();
    letters.filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Default for Channels {
    fn default() -> Self {
        Self([0; ROOM])
    }
}

impl fmt::Debug for Channels {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_list().entries(self.names()).finish()
    }
}

impl TryFrom<Vec<String>> for Channels {
    type Error = Error;

    fn try_from(names: Vec<String>) -> Result<Self> {
        Self::new(names)
    }
}

impl From<Channels> for Vec<String> {
    fn from(channels: Channels) -> Self {
        channels.names().map(Into::into).collect()
    }
}

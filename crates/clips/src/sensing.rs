use crate::Channels;
use serde::{Deserialize, Serialize};

/// What a model takes from a sensor's points. The default is their positions, as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sensing {
    /// The values that go with each point.
    pub channels: Channels,
    /// Whether a scene is levelled where its floor is known, and a cloud that lies behind its
    /// camera is turned to face it.
    pub level: bool,
    /// Whether still clutter is left out: the returns that recur in one place, frame after frame.
    pub declutter: bool,
}

/// How a clip's points came to be upright.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// What they were recorded as.
    pub kind: Recorded,
    /// Whether [`Sensing::level`] turned them.
    pub levelled: bool,
}

/// What a clip was recorded as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Recorded {
    /// Depth frames, or anything else whose axes are known.
    #[default]
    Depth,
    /// Clouds that were said to have y down.
    UprightClouds,
    /// Clouds that had to be turned upright.
    TurnedClouds,
    /// Clouds of which nobody said where up is.
    UnstatedClouds,
}

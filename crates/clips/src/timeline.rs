//! Segment sampling: which frames of a clip an input shows.

/// The stretch of a clip that an input covers, and its pace.
#[derive(Clone, Copy, Debug)]
pub struct Timeline {
    /// Shares of the clip's length.
    pub start: f64,
    pub end: f64,
    /// Time is raised to this power, so above 1 the action starts slowly and ends fast.
    pub power: f64,
}

impl Timeline {
    /// The share of the clip's length that lies `within` (0 to 1) one of `segments` equal segments.
    pub fn share(&self, segment: usize, within: f64, segments: usize) -> f64 {
        let time = ((segment as f64 + within) / segments as f64).powf(self.power);
        self.start + time * (self.end - self.start)
    }
}

/// When and how often one voxel is occupied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The first frame that occupies it.
    pub start: u32,
    /// The last such frame, plus one.
    pub end: u32,
    /// How many frames do.
    pub occupied: u32,
    /// The length of the whole sequence.
    pub frames: u32,
}

impl Interval {
    /// SFCNet's interval-frequency descriptor: the start and the end as shares of the sequence,
    /// and the share of the frames between them that occupy the voxel.
    pub fn descriptor(&self) -> [f32; 3] {
        let [start, end, occupied, frames] =
            [self.start, self.end, self.occupied, self.frames].map(|count| count as f32);
        [start / frames, end / frames, occupied / (end - start)]
    }

    /// The share of all frames that occupy the voxel.
    pub fn share(&self) -> f32 {
        self.occupied as f32 / self.frames as f32
    }

    /// Whether it is a key part: occupied in at least the share `threshold` of all frames.
    pub fn is_key(&self, threshold: f32) -> bool {
        self.share() >= threshold
    }
}

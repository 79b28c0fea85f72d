use crate::Point;

/// A sequence of point clouds, each of any size.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    pub(crate) points: Vec<Point>,
    /// Where each frame's points end.
    ends: Vec<usize>,
}

impl Clip {
    /// Adds a frame at the end.
    pub fn push(&mut self, frame: impl IntoIterator<Item = Point>) {
        self.points.extend(frame);
        self.ends.push(self.points.len());
    }

    /// The number of frames.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no frames.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The frames, in order.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = &[Point]> {
        (0..self.len()).map(|frame| self.frame(frame))
    }

    /// The points of all frames, one frame after another.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub(crate) fn frame(&self, frame: usize) -> &[Point] {
        &self.points[frame.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[frame]]
    }
}

impl<Frame: IntoIterator<Item = Point>> FromIterator<Frame> for Clip {
    fn from_iter<Frames: IntoIterator<Item = Frame>>(frames: Frames) -> Self {
        let mut clip = Self::default();
        frames.into_iter().for_each(|frame| clip.push(frame));
        clip
    }
}

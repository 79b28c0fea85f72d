use crate::Point;

/// The frame rate of a recording that does not state its own.
pub const USUAL_FPS: f32 = 30.0;

/// A sequence of point clouds, each of any size.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// The clouds in order, in metres.
    pub frames: Vec<Vec<Point>>,
    /// Frames a second.
    pub fps: f32,
}

impl<Frame: IntoIterator<Item = Point>> FromIterator<Frame> for Clip {
    /// At [`USUAL_FPS`].
    fn from_iter<Frames: IntoIterator<Item = Frame>>(frames: Frames) -> Self {
        Self { frames: frames.into_iter().map(Vec::from_iter).collect(), fps: USUAL_FPS }
    }
}

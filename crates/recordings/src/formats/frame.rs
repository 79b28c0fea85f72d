use crate::columns::Places;
use crate::{Problem, Step};
use clips::Cloud;
use depth2cloud::{Camera, Point};
use ndarray::ArrayView2;

/// A frame as its file holds it. Depth is `[height, width]`, and all values are in the file's unit.
#[derive(Clone, Copy, Debug)]
pub enum Frame<'a> {
    /// 16-bit depth.
    U16(ArrayView2<'a, u16>),
    /// Depth of any other type.
    F32(ArrayView2<'a, f32>),
    /// A cloud.
    Points(&'a [Point]),
}

/// A frame, and all that its recording says of it.
#[derive(Clone, Copy, Debug)]
pub struct Capture<'a> {
    /// The depth or the points.
    pub frame: Frame<'a>,
    /// The points' values, for the channels that were asked for.
    pub values: &'a [f32],
    /// When it was taken.
    pub step: Step,
    /// The recording's own camera.
    pub camera: Option<Camera>,
    /// The recording's own unit, in metres.
    pub unit: Option<f32>,
    /// The channels of a radar that it could give.
    pub offers: &'static [&'static str],
}

/// What readers hand their frames to.
pub type Visit<'a> = &'a mut dyn FnMut(Capture) -> Result<(), Problem>;

impl<'a> From<Frame<'a>> for Capture<'a> {
    fn from(frame: Frame<'a>) -> Self {
        Self { frame, values: &[], step: Step::NEXT, camera: None, unit: None, offers: &[] }
    }
}

impl<'a> Capture<'a> {
    pub(crate) fn of_cloud(Cloud { points, values }: Cloud<'a>, places: &Places) -> Self {
        Self { values, unit: places.unit, offers: places.offers, ..Frame::Points(points).into() }
    }
}

impl<'a> Frame<'a> {
    /// 16-bit depth, row by row.
    pub fn of_rows(pixels: &'a [u16], [width, height]: [usize; 2]) -> Result<Self, Problem> {
        ArrayView2::from_shape((height, width), pixels).map(Self::U16).map_err(Problem::invalid)
    }
}

pub fn not_depth(bits: u8, colours: &str) -> Problem {
    Problem::fixable(
        format!("it is {bits}-bit {colours}, not a depth image"),
        "export raw 16-bit depth rather than the colourised preview",
    )
}

use crate::Problem;
use depth2cloud::Point;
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

/// What readers hand their frames to.
pub type Visit<'a> = &'a mut dyn FnMut(Frame) -> Result<(), Problem>;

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

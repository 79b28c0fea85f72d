use crate::{Camera, Error, Point, Result};
use ndarray::{ArrayView1, ArrayView2, s};
use std::ops::Range;

/// A type that depth values are stored as.
pub trait Depth: Copy + PartialOrd + Default {
    /// The value, still in the frame's own unit.
    fn to_f32(self) -> f32;
}

macro_rules! depth {
    ($($type:ty),*) => {$(
        impl Depth for $type {
            fn to_f32(self) -> f32 {
                self as f32
            }
        }
    )*};
}
depth!(u8, i8, i16, u32, i32, f32, f64);

impl Depth for u16 {
    /// Some cameras mark a saturated pixel with the largest value, which is no reading either.
    fn to_f32(self) -> f32 {
        if self == Self::MAX { 0.0 } else { self.into() }
    }
}

/// Turns one camera's depth frames into points.
#[derive(Clone, Debug, PartialEq)]
pub struct Unprojector {
    camera: Camera,
    unit: f32,
    near: f32,
    far: f32,
    /// The x of each column's ray.
    slopes: Vec<f32>,
}

impl Unprojector {
    /// `unit` is the metres that one depth value stands for: 0.001 for millimetres.
    pub fn new(camera: Camera, unit: f32) -> Result<Self> {
        if !(unit.is_normal() && unit > 0.0) {
            return Err(Error::Unit(unit));
        }
        let slopes = (0..camera.size[0]).map(|u| camera.ray(u as f32, 0.0).x).collect();
        Ok(Self { camera, unit, near: 0.0, far: f32::MAX, slopes })
    }

    /// Keeps only the pixels beyond `near` and up to `far`, in metres.
    pub fn with_range(self, near: f32, far: f32) -> Result<Self> {
        if near < far {
            Ok(Self { near: near.max(0.0), far: far.min(f32::MAX), ..self })
        } else {
            Err(Error::Range { near, far })
        }
    }

    /// The camera that the frames come from.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Metres a depth value.
    pub fn unit(&self) -> f32 {
        self.unit
    }

    /// Refuses a `[width, height]` that is not the camera's.
    pub fn check_size(&self, image: [usize; 2]) -> Result<()> {
        let camera = self.camera.size;
        if image == camera { Ok(()) } else { Err(Error::Size { image, camera }) }
    }

    /// The points of a `[height, width]` frame, row by row whatever its strides.
    ///
    /// Zero, negative and non-finite values, and 65535 as `u16`, mean "no reading" and give no point.
    pub fn unproject<T: Depth>(&self, frame: ArrayView2<T>) -> Result<Vec<Point>> {
        let mut cloud = Vec::new();
        self.unproject_into(frame, &mut cloud)?;
        Ok(cloud)
    }

    /// [`unproject`](Self::unproject) into a buffer, replacing what it held.
    pub fn unproject_into<T: Depth>(
        &self,
        frame: ArrayView2<T>,
        cloud: &mut Vec<Point>,
    ) -> Result<()> {
        self.check_size([frame.ncols(), frame.nrows()])?;
        cloud.clear();
        let columns = occupied_columns(frame);
        let slopes = &self.slopes[columns.clone()];
        let mut gathered = Vec::new();
        for (v, row) in frame.slice(s![.., columns]).outer_iter().enumerate() {
            let row = row.to_slice().unwrap_or_else(|| {
                gathered.clear();
                gathered.extend((0..row.len()).map(|u| row[u]));
                &gathered
            });
            self.unproject_row(row, slopes, self.camera.ray(0.0, v as f32).y, cloud);
        }
        Ok(())
    }

    fn unproject_row<T: Depth>(&self, row: &[T], xs: &[f32], y: f32, cloud: &mut Vec<Point>) {
        const RUN: usize = 16;
        // Cut-out frames are mostly background, which is skipped a run at a time.
        for (run, xs) in row.chunks(RUN).zip(xs.chunks(RUN)).filter(|(run, _)| any_reading(run)) {
            let mut points = [[0.0; 3]; RUN];
            let mut kept = 0;
            for (depth, x) in run.iter().zip(xs) {
                let z = depth.to_f32() * self.unit;
                points[kept % RUN] = [x * z, y * z, z];
                kept += usize::from((z > self.near) & (z <= self.far));
            }
            cloud.extend_from_slice(&points[..kept]);
        }
    }
}

/// No early exit, so that it is vectorised.
pub(crate) fn any_reading<T: Depth>(values: &[T]) -> bool {
    values.iter().fold(false, |any, &value| any | (value > T::default()))
}

/// Reading a column-major frame by rows is slow, so its empty sides are cut off first.
fn occupied_columns<T: Depth>(frame: ArrayView2<T>) -> Range<usize> {
    let maybe_occupied = |column: ArrayView1<T>| column.to_slice().is_none_or(any_reading);
    let mut columns = frame.reversed_axes().into_outer_iter();
    let Some(start) = columns.clone().position(maybe_occupied) else { return 0..0 };
    start..columns.rposition(maybe_occupied).map_or(start, |last| last + 1)
}

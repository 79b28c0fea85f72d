use crate::rays::{self, Rays};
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
#[derive(Clone, Debug)]
pub struct Unprojector {
    camera: Camera,
    unit: f32,
    near: f32,
    far: f32,
    /// The x of each column's ray, were the camera a pinhole.
    slopes: Vec<f32>,
    rays: Option<Rays>,
}

impl PartialEq for Unprojector {
    fn eq(&self, other: &Self) -> bool {
        let settings = |own: &Self| (own.camera, own.unit, own.near, own.far);
        settings(self) == settings(other)
    }
}

impl Unprojector {
    /// `unit` is the metres that one depth value stands for: 0.001 for millimetres.
    pub fn new(camera: Camera, unit: f32) -> Result<Self> {
        if !(unit.is_normal() && unit > 0.0) {
            return Err(Error::Unit(unit));
        }
        let slopes = (0..camera.size[0]).map(|u| camera.normalised(u as f32, 0.0).x).collect();
        Ok(Self { camera, unit, near: 0.0, far: f32::MAX, slopes, rays: rays::of(&camera) })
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
        for (v, row) in frame.slice(s![.., columns.clone()]).outer_iter().enumerate() {
            let row = row.to_slice().unwrap_or_else(|| {
                gathered.clear();
                gathered.extend((0..row.len()).map(|u| row[u]));
                &gathered
            });
            let y = self.camera.normalised(0.0, v as f32).y;
            match &self.rays {
                None => self.unproject_row(row, slopes, |x| Some([x, y]), cloud),
                Some(rays) => {
                    let rays = &rays[v * frame.ncols()..][columns.clone()];
                    self.unproject_row(row, rays, |ray| (!ray[0].is_nan()).then_some(ray), cloud);
                }
            }
        }
        Ok(())
    }

    /// What column `u` and row `v` see at depth 1.
    pub(crate) fn ray(&self, u: usize, v: usize) -> Point {
        let pinhole = || self.camera.normalised(u as f32, v as f32).into();
        let [x, y] =
            self.rays.as_ref().map_or_else(pinhole, |rays| rays[v * self.slopes.len() + u]);
        [x, y, 1.0]
    }

    fn unproject_row<T: Depth, Column: Copy>(
        &self,
        row: &[T],
        columns: &[Column],
        ray: impl Fn(Column) -> Option<[f32; 2]>,
        cloud: &mut Vec<Point>,
    ) {
        const RUN: usize = 16;
        // Cut-out frames are mostly background, which is skipped a run at a time.
        for (run, columns) in
            row.chunks(RUN).zip(columns.chunks(RUN)).filter(|(run, _)| any_reading(run))
        {
            let mut points = [[0.0; 3]; RUN];
            let mut kept = 0;
            for (depth, &column) in run.iter().zip(columns) {
                let Some([x, y]) = ray(column) else { continue };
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

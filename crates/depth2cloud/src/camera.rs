use crate::{Error, Result};
use nalgebra::{Point2, Point3, Vector3};

/// Pixels a frame: four times those of a 4K image.
pub const MAX_PIXELS: usize = 1 << 25;

/// A pinhole camera without distortion. Every quantity is in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub(crate) size: [usize; 2],
    pub(crate) focal: [f32; 2],
    pub(crate) centre: [f32; 2],
}

impl Camera {
    /// From `[width, height]`, `[fx, fy]` and `[cx, cy]`.
    pub fn new(size: [usize; 2], focal: [f32; 2], centre: [f32; 2]) -> Result<Self> {
        let [width, height] = size;
        let problem = if !(1..=MAX_PIXELS).contains(&width.saturating_mul(height)) {
            format!("its size {width}x{height} is not between 1 and {MAX_PIXELS} pixels")
        } else if !focal.iter().all(|f| f.is_normal() && *f > 0.0) {
            format!("its focal lengths {focal:?} are not positive")
        } else if !centre.iter().all(|c| c.is_finite()) {
            format!("its centre {centre:?} is not finite")
        } else {
            return Ok(Self { size, focal, centre });
        };
        Err(Error::Camera(problem))
    }

    /// `[width, height]`.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// The point at depth 1 that column `u` and row `v` see.
    pub fn ray(&self, u: f32, v: f32) -> Vector3<f32> {
        let ([fx, fy], [cx, cy]) = (self.focal, self.centre);
        Vector3::new((u - cx) / fx, (v - cy) / fy, 1.0)
    }

    /// The column and row at which a point in front of the camera appears.
    pub fn project(&self, point: Point3<f32>) -> Point2<f32> {
        let ([fx, fy], [cx, cy]) = (self.focal, self.centre);
        Point2::new(point.x / point.z * fx + cx, point.y / point.z * fy + cy)
    }
}

use crate::{Error, Lens, Result};
use nalgebra::{Point2, Point3, Vector2, Vector3};

/// Pixels a frame: four times those of a 4K image.
pub const MAX_PIXELS: usize = 1 << 25;

/// A camera's optics, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub(crate) size: [usize; 2],
    pub(crate) focal: [f32; 2],
    pub(crate) centre: [f32; 2],
    pub(crate) lens: Lens,
}

impl Camera {
    /// A pinhole, from `[width, height]`, `[fx, fy]` and `[cx, cy]`.
    pub fn new(size: [usize; 2], focal: [f32; 2], centre: [f32; 2]) -> Result<Self> {
        let [width, height] = size;
        let problem = if !(1..=MAX_PIXELS).contains(&width.saturating_mul(height)) {
            format!("its size {width}x{height} is not between 1 and {MAX_PIXELS} pixels")
        } else if !focal.iter().all(|f| f.is_normal() && *f > 0.0) {
            format!("its focal lengths {focal:?} are not positive")
        } else if !centre.iter().all(|c| c.is_finite()) {
            format!("its centre {centre:?} is not finite")
        } else {
            return Ok(Self::pinhole(size, focal, centre));
        };
        Err(Error::Camera(problem))
    }

    pub(crate) const fn pinhole(size: [usize; 2], focal: [f32; 2], centre: [f32; 2]) -> Self {
        Self { size, focal, centre, lens: Lens::Pinhole }
    }

    /// As a calibration file states it. Its centre must lie in the picture, or the file is that of
    /// another resolution.
    pub fn calibrated(
        size: [usize; 2],
        focal: [f32; 2],
        centre: [f32; 2],
        lens: Lens,
    ) -> Result<Self> {
        let camera = Self { lens, ..Self::new(size, focal, centre)? };
        if (0..2).all(|axis| (-0.5..size[axis] as f32 - 0.5).contains(&centre[axis])) {
            return Ok(camera);
        }
        let ([cx, cy], [width, height]) = (centre, size);
        Err(Error::Camera(format!(
            "its centre ({cx}, {cy}) is outside its {width}x{height} picture, so the intrinsics are those of another resolution"
        )))
    }

    /// `[width, height]`.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// The point at depth 1 that column `u` and row `v` see. It is NaN where no ray lands.
    pub fn ray(&self, u: f32, v: f32) -> Vector3<f32> {
        let seen = self.normalised(u, v);
        if self.lens == Lens::Pinhole {
            return seen.push(1.0);
        }
        let ray = self.lens.undistort(seen.cast(), seen.cast());
        ray.map_or(Vector2::repeat(f32::NAN), Vector2::cast).push(1.0)
    }

    pub(crate) fn normalised(&self, u: f32, v: f32) -> Vector2<f32> {
        let ([fx, fy], [cx, cy]) = (self.focal, self.centre);
        Vector2::new((u - cx) / fx, (v - cy) / fy)
    }

    /// The column and row at which a point in front of the camera appears.
    pub fn project(&self, point: Point3<f32>) -> Point2<f32> {
        let ([fx, fy], [cx, cy]) = (self.focal, self.centre);
        let seen = self.lens.distort((point.coords.xy() / point.z).cast()).cast::<f32>();
        Point2::new(seen.x * fx + cx, seen.y * fy + cy)
    }
}

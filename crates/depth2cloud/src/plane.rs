use crate::{Error, Point, Result};
use nalgebra::{Matrix3, Vector3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Metres. Points this near a plane lie on it.
const ON: f32 = 0.03;
/// About this many points vote on each trial.
const VOTERS: usize = 2000;
const TRIALS: usize = 1500;
/// The cosines of the most that a camera is tilted against the floor: usually, and at all.
const TILTS: [f32; 2] = [0.64, 0.34];

/// A plane with an upper side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub(crate) normal: Vector3<f32>,
    pub(crate) offset: f32,
}

impl Plane {
    /// The plane ax + by + cz + d = 0, where that sum is positive on the upper side.
    pub fn new([a, b, c, d]: [f32; 4]) -> Result<Self> {
        let length = Vector3::new(a, b, c).norm();
        let plane = Self { normal: Vector3::new(a, b, c) / length, offset: d / length };
        (length.is_normal() && d.is_finite()).then_some(plane).ok_or(Error::Room("floor plane"))
    }

    /// Metres above the plane.
    #[inline]
    pub fn height(&self, point: Point) -> f32 {
        self.normal.dot(&Vector3::from(point)) + self.offset
    }

    /// The floor of a cloud with y down: the fullest plane within 50° of level, or else 70°, that
    /// has next to nothing beneath it. A table fails that, and so does a slice through a wall.
    pub fn floor_of(cloud: &[Point]) -> Result<Self> {
        Self::floor_within(cloud, TILTS[0]).or_else(|_| Self::floor_within(cloud, TILTS[1]))
    }

    fn floor_within(cloud: &[Point], tilt: f32) -> Result<Self> {
        let voters: Vec<_> = cloud.iter().step_by((cloud.len() / VOTERS) | 1).copied().collect();
        let heights = |plane: Self| voters.iter().map(move |&point| plane.height(point));
        let votes = |plane: Self| heights(plane).filter(|height| height.abs() < ON).count();
        let beneath = |plane: Self| heights(plane).filter(|&height| height < -3.0 * ON).count();
        let mut lowest = voters.clone();
        lowest.sort_by(|a, b| b[1].total_cmp(&a[1]));

        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let trials = (0..if voters.is_empty() { 0 } else { TRIALS }).filter_map(|trial| {
            // A small floor is found among the lowest points, a tilted one among all.
            let among = lowest.len().div_ceil(1 << (trial % 4));
            Self::through([(); 3].map(|()| lowest[rng.random_range(..among)]))
        });
        let floors =
            trials.filter(|&plane| -plane.normal.y >= tilt && beneath(plane) <= voters.len() / 100);
        let best = floors.max_by_key(|&plane| votes(plane));
        let best = best.filter(|&plane| votes(plane) > voters.len() / 20).ok_or(Error::NoFloor)?;
        Ok(best.refitted(&voters).unwrap_or(best))
    }

    fn through(points: [Point; 3]) -> Option<Self> {
        let [a, b, c] = points.map(Vector3::from);
        let normal = (b - a).cross(&(c - a)).try_normalize(1e-6)?;
        let normal = normal * -normal.y.signum();
        Some(Self { normal, offset: -normal.dot(&a) })
    }

    /// Least squares of y = ax + cz + d over the points that lie on it.
    fn refitted(self, cloud: &[Point]) -> Option<Self> {
        let (mut gram, mut moment) = (Matrix3::<f64>::zeros(), Vector3::zeros());
        for &[x, y, z] in cloud.iter().filter(|&&point| self.height(point).abs() < ON) {
            let row = Vector3::new(x, z, 1.0).cast();
            gram += row * row.transpose();
            moment += row * f64::from(y);
        }
        let fit = (gram.try_inverse()? * moment).cast::<f32>();
        Self::new([fit[0], -1.0, fit[1], fit[2]]).ok()
    }
}

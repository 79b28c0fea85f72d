use nalgebra::{Matrix2, Vector2};

/// Each of Newton's steps squares the error, so one this short is the last that is needed.
const LAST_STEP: f64 = 2e-4;
const STEPS: usize = 20;

/// How a lens bends rays. The coefficients are those of OpenCV, in its order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lens {
    /// Not at all.
    #[default]
    Pinhole,
    /// k1, k2, p1, p2, k3, k4, k5 and k6: ROS's `plumb_bob` and `rational_polynomial`.
    Brown([f32; 8]),
    /// k1 to k4: ROS's `equidistant`.
    Fisheye([f32; 4]),
}

impl Lens {
    /// From a model's name in ROS or RealSense files, and its coefficients. No name is `plumb_bob`.
    pub fn named(model: &str, coefficients: &[f32]) -> crate::Result<Self> {
        let name = model.to_ascii_lowercase().replace([' ', '_', '-'], "");
        let used = coefficients.iter().rposition(|&k| k != 0.0).map_or(0, |last| last + 1);
        let at = |index: usize| coefficients.get(index).copied().unwrap_or(0.0);
        let problem = match (&*name, used) {
            _ if !coefficients.iter().all(|k| k.is_finite()) => {
                "has a coefficient that is no number"
            }
            ("equidistant" | "fisheye" | "kannalabrandt4", ..=4) => {
                return Ok(Self::Fisheye(std::array::from_fn(at)));
            }
            (_, 0) => return Ok(Self::Pinhole),
            ("" | "plumbbob" | "rationalpolynomial" | "radtan" | "brownconrady", ..=8) => {
                return Ok(Self::Brown(std::array::from_fn(at)));
            }
            _ => "is not plumb_bob, rational_polynomial or equidistant",
        };
        Err(crate::Error::Camera(format!("its lens {model:?} of {used} coefficients {problem}")))
    }

    /// Where the ray through (x, y, 1) lands, at a focal length of 1.
    pub(crate) fn distort(&self, ray: Vector2<f64>) -> Vector2<f64> {
        let (x, y, r2) = (ray.x, ray.y, ray.norm_squared());
        match self {
            Self::Brown(coefficients) => {
                let [k1, k2, p1, p2, k3, k4, k5, k6] = coefficients.map(f64::from);
                let series = |a: f64, b: f64, c: f64| 1.0 + r2 * (a + r2 * (b + r2 * c));
                ray * (series(k1, k2, k3) / series(k4, k5, k6))
                    + Vector2::new(
                        2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x),
                        2.0 * p2 * x * y + p1 * (r2 + 2.0 * y * y),
                    )
            }
            Self::Fisheye(coefficients) if r2 > 0.0 => {
                let angle = r2.sqrt().atan();
                let term = |sum: f64, &k: &f32| (sum + f64::from(k)) * angle * angle;
                ray * (angle * (1.0 + coefficients.iter().rfold(0.0, term)) / r2.sqrt())
            }
            _ => ray,
        }
    }

    /// The inverse, by Newton's method from `guess`. A strong lens's formula folds back on itself,
    /// and what lies beyond the fold has no ray.
    pub(crate) fn undistort(
        &self,
        seen: Vector2<f64>,
        guess: Vector2<f64>,
    ) -> Option<Vector2<f64>> {
        const NUDGE: f64 = 1e-7;
        let mut ray = guess;
        for _ in 0..STEPS {
            let lands = self.distort(ray);
            let slope = |axis| (self.distort(ray + Vector2::ith(axis, NUDGE)) - lands) / NUDGE;
            let slopes = Matrix2::from_columns(&[slope(0), slope(1)]);
            if slopes.determinant() <= 0.0 || slopes.trace() <= 0.0 {
                return None;
            }
            let step = slopes.try_inverse()? * (seen - lands);
            ray += step;
            if step.norm() < LAST_STEP {
                return Some(ray);
            }
        }
        None
    }
}

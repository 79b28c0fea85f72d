//! Batch norm as a scale and a shift for each channel, forward and backward.

use crate::batch_norm::EPSILON;

/// Two sums for each channel, over all rows.
#[derive(Clone)]
pub struct Sums {
    pub first: Vec<f64>,
    pub second: Vec<f64>,
}

impl Sums {
    pub fn zeros(width: usize) -> Self {
        Self { first: vec![0.0; width], second: vec![0.0; width] }
    }

    /// Adds up the tasks' sums in their order, so that the result is repeatable.
    pub fn total(width: usize, parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::zeros(width), |mut total, part| {
            total.first.iter_mut().zip(part.first).for_each(|(sum, value)| *sum += value);
            total.second.iter_mut().zip(part.second).for_each(|(sum, value)| *sum += value);
            total
        })
    }
}

#[derive(Clone)]
pub struct Statistics {
    pub mean: Vec<f32>,
    pub variance: Vec<f32>,
}

impl Statistics {
    /// From the sums of the values and of their squares.
    pub fn of(moments: &Sums, rows: usize) -> Self {
        let means = moments.first.iter().map(|sum| sum / rows as f64);
        let variances =
            means.clone().zip(&moments.second).map(|(m, sum)| sum / rows as f64 - m * m);
        Self {
            mean: means.map(|mean| mean as f32).collect(),
            // Not `max`, which would hide a NaN.
            variance: variances.map(|v| if v < 0.0 { 0.0 } else { v as f32 }).collect(),
        }
    }
}

/// The norm's output is `scale * y + shift`.
pub struct Norm {
    pub statistics: Statistics,
    pub scale: Vec<f32>,
    pub shift: Vec<f32>,
}

/// With `g` the gradient of the norm's output and `w` a row's weight, the gradient of its input
/// `y` is `scale * g + w * (constant + slope * y)`.
pub struct NormGradient {
    pub constant: Vec<f32>,
    pub slope: Vec<f32>,
    pub of_gamma: Vec<f32>,
    pub of_beta: Vec<f32>,
}

impl Norm {
    pub fn new(statistics: Statistics, gamma: &[f32], beta: &[f32]) -> Self {
        let channels = 0..gamma.len();
        let scale: Vec<_> = channels
            .clone()
            .map(|c| (f64::from(gamma[c]) / deviation(&statistics, c)) as f32)
            .collect();
        let shift = channels.map(|c| beta[c] - scale[c] * statistics.mean[c]).collect();
        Self { statistics, scale, shift }
    }

    /// From the sums of `g` and of `g * (y - mean)`. `batch_rows` is how many rows the statistics
    /// came from, or `None` if they are the running ones.
    pub fn gradient(&self, sums: &Sums, batch_rows: Option<usize>) -> NormGradient {
        let share = batch_rows.map_or(0.0, |rows| (rows as f64).recip());
        let each =
            |value: &dyn Fn(usize) -> f64| (0..self.scale.len()).map(|c| value(c) as f32).collect();
        let of_gamma = |c: usize| sums.second[c] / deviation(&self.statistics, c);
        let pull = |c: usize| -f64::from(self.scale[c]) * share;
        let slope = |c: usize| pull(c) * of_gamma(c) / deviation(&self.statistics, c);
        NormGradient {
            constant: each(&|c| {
                pull(c) * sums.first[c] - slope(c) * f64::from(self.statistics.mean[c])
            }),
            slope: each(&slope),
            of_gamma: each(&of_gamma),
            of_beta: each(&|c| sums.first[c]),
        }
    }
}

fn deviation(statistics: &Statistics, channel: usize) -> f64 {
    (f64::from(statistics.variance[channel]) + EPSILON).sqrt()
}

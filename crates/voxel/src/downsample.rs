use crate::numbering::Numbering;
use crate::{Grid, Point, Result};

/// The mean of the points in each occupied voxel, in the order of first appearance.
pub fn downsample(grid: Grid, points: &[Point]) -> Result<Vec<Point>> {
    let (mut numbering, mut sums) = (Numbering::default(), Vec::<[f64; 4]>::new());
    let mut waiting = points.iter();
    grid.for_each_block(points, |keys| {
        for (&key, &[x, y, z]) in keys.iter().zip(waiting.by_ref()) {
            let voxel = numbering.number(key) as usize;
            if voxel == sums.len() {
                sums.push([0.0; 4]);
            }
            for (sum, value) in sums[voxel].iter_mut().zip([x, y, z, 1.0]) {
                *sum += f64::from(value);
            }
        }
    })?;
    Ok(sums.into_iter().map(|[x, y, z, count]| [x, y, z].map(|sum| (sum / count) as f32)).collect())
}

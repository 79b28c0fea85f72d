//! Normalised clouds from the front and from the side, coloured by nearness to the viewer.

use crate::canvas::{BLANK, colour, palette, png};
use crate::{Error, Result};
use ndarray::{Array2, ArrayView2, ArrayView3, s};

/// Pixels a side of one view.
const SIDE: usize = 240;
const SHEET_COLUMNS: usize = 4;

/// A looping GIF of `[clouds, points, channels]`, which shows each cloud for `seconds`.
pub fn animation(clouds: ArrayView3<f32>, seconds: f32) -> Result<Vec<u8>> {
    let (width, height) = (2 * SIDE as u16, SIDE as u16);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for views in pictures(clouds)? {
        let pixels = views.into_raw_vec_and_offset().0;
        // Browsers slow down a delay of less than two hundredths.
        let delay = ((100.0 * seconds).round() as u16).max(2);
        encoder.write_frame(&gif::Frame {
            delay,
            ..gif::Frame::from_indexed_pixels(width, height, pixels, None)
        })?;
    }
    Ok(encoder.into_inner()?)
}

/// A PNG of the same pictures in rows.
pub fn contact_sheet(clouds: ArrayView3<f32>) -> Result<Vec<u8>> {
    let count = clouds.shape()[0];
    let size = (count.div_ceil(SHEET_COLUMNS) * SIDE, count.min(SHEET_COLUMNS) * 2 * SIDE);
    let mut sheet = Array2::from_elem(size, BLANK);
    for (mut place, views) in
        sheet.exact_chunks_mut((SIDE, 2 * SIDE)).into_iter().zip(pictures(clouds)?)
    {
        place.assign(&views);
    }
    png(&sheet)
}

fn pictures(clouds: ArrayView3<'_, f32>) -> Result<impl Iterator<Item = Array2<u8>>> {
    if clouds.is_empty() || clouds.shape()[2] < 3 {
        return Err(Error::Shape(clouds.shape().into()));
    }
    let mut reaches: Vec<_> =
        clouds.slice(s![.., .., ..3]).iter().map(|value| value.abs()).collect();
    reaches.sort_unstable_by(f32::total_cmp);
    let reach = (1.15 * reaches[reaches.len() * 998 / 1000]).max(1e-3);
    Ok(clouds.into_outer_iter().map(move |cloud| views(cloud, reach)))
}

fn views(cloud: ArrayView2<f32>, reach: f32) -> Array2<u8> {
    let dot = if cloud.nrows() > 256 { 3 } else { 4 };
    let mut pixels = Array2::from_elem((SIDE, 2 * SIDE), BLANK);
    let pixel = |value: f32| {
        (value.abs() < reach).then(|| ((0.5 + 0.5 * value / reach) * (SIDE - dot) as f32) as usize)
    };
    for point in cloud.outer_iter() {
        for (left, across, away) in [(0, point[0], point[2]), (SIDE, point[2], -point[0])] {
            let (Some(u), Some(v)) = (pixel(across), pixel(point[1])) else { continue };
            // Nearer points are brighter, so the brightest is the one in front.
            let shade = colour(0.5 - 1.2 * away / reach);
            pixels
                .slice_mut(s![v..v + dot, left + u..left + u + dot])
                .mapv_inplace(|old| old.max(shade));
        }
    }
    pixels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_up_right_and_near_is_drawn_there() {
        let pixels = views(ndarray::array![[0.5, -0.5, -0.5]].view(), 1.0);
        let lit = |u: usize| pixels[(SIDE / 4, u)];
        assert!(lit(3 * SIDE / 4) > 200 && lit(SIDE + SIDE / 4) > 200);
        assert_eq!(pixels.iter().filter(|&&pixel| pixel != BLANK).count(), 2 * 16);
    }
}

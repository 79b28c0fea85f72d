//! Normalised clouds from the front, the side and above, coloured by nearness to the viewer.

use crate::canvas::{BLANK, GRID, INK, LETTER, colour, palette, png, write};
use crate::{Error, Result};
use ndarray::{Array2, ArrayView2, ArrayView3, s};

/// Pixels a side of one view.
const SIDE: usize = 240;
/// Pixels of the line above the views.
const TITLE: usize = 2 * LETTER;
const SIZE: (usize, usize) = (TITLE + SIDE, VIEWS.len() * SIDE);
const SHEET_COLUMNS: usize = 3;

/// A view's name, the words at its right and its top, and a point's place in it: across, down and away.
type View = (&'static str, [&'static str; 2], fn([f32; 3]) -> [f32; 3]);

const VIEWS: [View; 3] = [
    ("front", ["right", "up"], |[x, y, z]| [x, y, z]),
    ("side", ["away", "up"], |[x, y, z]| [z, y, -x]),
    ("above", ["right", "away"], |[x, y, z]| [x, -z, y]),
];

/// What is written on a picture of clouds.
#[derive(Clone, Copy, Debug)]
pub struct Legend<'a> {
    /// The clip's name.
    pub name: &'a str,
    /// The metres that a unit of the clouds stands for.
    pub unit: f32,
    /// For each cloud, the ends of any lines to draw over it, such as a skeleton's bones.
    pub lines: &'a [Vec<[[f32; 3]; 2]>],
}

/// A looping GIF of `[clouds, points, channels]`, which shows each cloud for `seconds`.
pub fn animation(clouds: ArrayView3<f32>, seconds: f32, legend: Legend) -> Result<Vec<u8>> {
    let (height, width) = (SIZE.0 as u16, SIZE.1 as u16);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for views in pictures(clouds, legend)? {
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
pub fn contact_sheet(clouds: ArrayView3<f32>, legend: Legend) -> Result<Vec<u8>> {
    let count = clouds.shape()[0];
    let size = (count.div_ceil(SHEET_COLUMNS) * SIZE.0, count.min(SHEET_COLUMNS) * SIZE.1);
    let mut sheet = Array2::from_elem(size, BLANK);
    for (mut place, views) in
        sheet.exact_chunks_mut(SIZE).into_iter().zip(pictures(clouds, legend)?)
    {
        place.assign(&views);
    }
    png(&sheet)
}

fn pictures(clouds: ArrayView3<f32>, legend: Legend) -> Result<impl Iterator<Item = Array2<u8>>> {
    if clouds.is_empty() || clouds.shape()[2] < 3 {
        return Err(Error::Shape(clouds.shape().into()));
    }
    let mut reaches: Vec<_> =
        clouds.slice(s![.., .., ..3]).iter().map(|value| value.abs()).collect();
    reaches.sort_unstable_by(f32::total_cmp);
    let reach = (1.15 * reaches[reaches.len() * 998 / 1000]).max(1e-3);
    let (axes, count) = (axes(2.0 * reach * legend.unit), clouds.shape()[0]);
    // A path's end tells it from its neighbours.
    let too_many = (legend.name.chars().count() + 14).saturating_sub(SIZE.1 / LETTER);
    let name: String = legend.name.chars().skip(too_many).collect();
    Ok(clouds.into_outer_iter().zip(1usize..).map(move |(cloud, number)| {
        let mut pixels = axes.clone();
        write(&mut pixels, [4, 4], &format!("{name}  {number}/{count}"));
        draw(&mut pixels, cloud, reach);
        legend
            .lines
            .get(number - 1)
            .into_iter()
            .flatten()
            .for_each(|&ends| line(&mut pixels, ends, reach));
        pixels
    }))
}

/// Empty views that are so many `metres` across, with their axes and a scale.
fn axes(metres: f32) -> Array2<u8> {
    let mut pixels = Array2::from_elem(SIZE, BLANK);
    let decade = 10f64.powf(f64::from(metres / 3.0).log10().floor());
    let bar = [5.0, 2.0, 1.0]
        .map(|n| (n * decade) as f32)
        .into_iter()
        .find(|bar| *bar <= metres / 3.0)
        .unwrap_or(0.0);
    let (middle, bottom) = (TITLE + SIDE / 2, TITLE + SIDE);
    for (left, (name, [across, up], _)) in (0..).step_by(SIDE).zip(VIEWS) {
        pixels.slice_mut(s![TITLE.., left + SIDE / 2]).fill(GRID);
        pixels.slice_mut(s![middle, left + 2..left + SIDE - 2]).fill(GRID);
        pixels
            .slice_mut(s![
                bottom - 7..bottom - 5,
                left + 4..left + 4 + (bar / metres * SIDE as f32) as usize
            ])
            .fill(INK);
        write(&mut pixels, [left + 4, bottom - 10 - LETTER], &format!("{bar} m"));
        write(&mut pixels, [left + 4, TITLE + 2], name);
        write(&mut pixels, [left + SIDE / 2 + 3, TITLE + 2], up);
        write(&mut pixels, [left + SIDE - 2 - across.len() * LETTER, middle + 3], across);
    }
    pixels
}

fn draw(pixels: &mut Array2<u8>, cloud: ArrayView2<f32>, reach: f32) {
    let dot = if cloud.nrows() > 256 { 3 } else { 4 };
    let pixel = |value: f32| {
        (value.abs() < reach).then(|| ((0.5 + 0.5 * value / reach) * (SIDE - dot) as f32) as usize)
    };
    for point in cloud.outer_iter() {
        for (left, (_, _, place)) in (0..).step_by(SIDE).zip(VIEWS) {
            let [across, down, away] = place([point[0], point[1], point[2]]);
            let (Some(u), Some(v)) = (pixel(across), pixel(down)) else { continue };
            // Nearer points are brighter, so the brightest is the one in front.
            let shade = colour(0.5 - 1.2 * away / reach);
            pixels
                .slice_mut(s![TITLE + v..TITLE + v + dot, left + u..left + u + dot])
                .mapv_inplace(|old| old.max(shade));
        }
    }
}

fn line(pixels: &mut Array2<u8>, ends: [[f32; 3]; 2], reach: f32) {
    for (left, (_, _, place)) in (0..).step_by(SIDE).zip(VIEWS) {
        let [from, to] = ends.map(place);
        for share in (0..=SIDE).map(|step| step as f32 / SIDE as f32) {
            let [u, v] = [0, 1].map(|axis| {
                (0.5 + 0.5 * (from[axis] + share * (to[axis] - from[axis])) / reach) * SIDE as f32
            });
            if [u, v].iter().all(|at| (0.0..SIDE as f32).contains(at)) {
                pixels[(TITLE + v as usize, left + u as usize)] = INK;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_up_right_and_near_is_drawn_there() {
        let mut pixels = Array2::from_elem(SIZE, BLANK);
        draw(&mut pixels, ndarray::array![[0.5, -0.5, -0.5]].view(), 1.0);
        for [u, v] in [[3, 1], [5, 1], [11, 3]] {
            assert!(pixels[(TITLE + v * SIDE / 4, u * SIDE / 4)] > 200);
        }
        assert_eq!(pixels.iter().filter(|&&pixel| pixel != BLANK).count(), 3 * 16);
    }

    #[test]
    fn the_scales_bar_is_a_round_length() {
        let bar = |metres| {
            axes(metres).slice(s![SIZE.0 - 6, ..SIDE]).iter().filter(|&&pixel| pixel == INK).count()
        };
        assert_eq!([2.0, 4.0, 0.8].map(bar), [60; 3]);
    }
}

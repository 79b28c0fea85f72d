//! Pictures whose pixels are places in one palette.

use crate::Result;
use ndarray::{Array2, ArrayView2};

pub const BLANK: u8 = 0;

/// Near-black, then a ramp from blue to yellow that brightens all the way.
pub fn palette() -> Vec<u8> {
    const STOPS: [[f32; 3]; 4] =
        [[70., 70., 190.], [40., 160., 200.], [90., 210., 130.], [255., 235., 70.]];
    let ramp = (0..255).flat_map(|step| {
        let (stop, share) = (step / 85, (step % 85) as f32 / 85.0);
        [0, 1, 2].map(|c| (STOPS[stop][c] + share * (STOPS[stop + 1][c] - STOPS[stop][c])) as u8)
    });
    [18, 20, 26].into_iter().chain(ramp).collect()
}

/// The ramp's colour for a share from 0 to 1.
pub fn colour(share: f32) -> u8 {
    1 + (254.0 * share.clamp(0.0, 1.0)) as u8
}

pub fn png(pixels: &Array2<u8>) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixels.ncols() as u32, pixels.nrows() as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette());
    encoder.write_header()?.write_image_data(&pixels.iter().copied().collect::<Vec<_>>())?;
    Ok(file)
}

/// A PNG of a `[height, width]` map. Colours span its positive values, and the rest is blank.
pub fn heat_map(map: ArrayView2<f32>) -> Result<Vec<u8>> {
    let mut values: Vec<_> = map.iter().copied().filter(|&value| value > 0.0).collect();
    values.sort_unstable_by(f32::total_cmp);
    // A few stray pixels must not flatten the rest.
    let [low, high] =
        [1, 99].map(|percent| values.get(values.len() * percent / 100).map_or(0.0, |v| *v));
    png(&map.mapv(|value| if value > 0.0 { colour((value - low) / (high - low)) } else { BLANK }))
}

//! Pictures whose pixels are places in one palette.

use crate::Result;
use font8x8::legacy::{BASIC_LEGACY, LATIN_LEGACY};
use ndarray::{Array2, ArrayView2};

pub const BLANK: u8 = 0;
pub const GRID: u8 = 1;
pub const INK: u8 = 2;
/// Pixels a side of a letter.
pub const LETTER: usize = 8;

/// Near-black, two greys, then a ramp from blue to yellow that brightens all the way.
pub fn palette() -> Vec<u8> {
    const STOPS: [[f32; 3]; 4] =
        [[70., 70., 190.], [40., 160., 200.], [90., 210., 130.], [255., 235., 70.]];
    let ramp = (2..255).flat_map(|step| {
        let (stop, share) = (step / 85, (step % 85) as f32 / 85.0);
        [0, 1, 2].map(|c| (STOPS[stop][c] + share * (STOPS[stop + 1][c] - STOPS[stop][c])) as u8)
    });
    [18, 20, 26, 58, 62, 74, 200, 204, 214].into_iter().chain(ramp).collect()
}

/// The ramp's colour for a share from 0 to 1.
pub fn colour(share: f32) -> u8 {
    3 + (252.0 * share.clamp(0.0, 1.0)) as u8
}

/// Writes a line from its top left corner, as far as it fits.
pub fn write(pixels: &mut Array2<u8>, [left, top]: [usize; 2], text: &str) {
    for (place, letter) in text.chars().map(|letter| letter as usize).enumerate() {
        let glyph = BASIC_LEGACY.get(letter).or(LATIN_LEGACY.get(letter.wrapping_sub(0xa0)));
        for (v, row) in glyph.unwrap_or(&BASIC_LEGACY[usize::from(b'?')]).iter().enumerate() {
            for u in (0..LETTER).filter(|u| row >> u & 1 == 1) {
                pixels
                    .get_mut((top + v, left + place * LETTER + u))
                    .into_iter()
                    .for_each(|pixel| *pixel = INK);
            }
        }
    }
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

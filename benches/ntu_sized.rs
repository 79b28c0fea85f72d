//! Synthetic clips of NTU RGB+D's size: 512 x 424 PNG frames of one body, with the room masked.

use anyhow::Result;
use datasets::{Frame, Source};
use depth2cloud::ndarray::Array2;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;

const WIDTH: usize = 512;
const HEIGHT: usize = 424;
/// NTU's focal length over the synthetic camera's.
const ZOOM: f32 = 365.481 / 140.0;

/// Enlarges a synthetic clip, and stretches it to `frames`, each with noise of its own.
pub fn write(synthetic: &Source, frames: usize, folder: &Path) -> Result<()> {
    let mut small = Vec::new();
    synthetic.for_each_stored_frame(|frame| {
        if let Frame::U16(depth) = frame {
            small.push(depth.to_owned());
        }
        Ok(())
    })?;
    fs::create_dir_all(folder)?;
    (0..frames).into_par_iter().try_for_each(|number| {
        let pixels = enlarged(&small[number * small.len() / frames], number as u64);
        let file = File::create(folder.join(frame_name(number)))?;
        let mut encoder = png::Encoder::new(BufWriter::new(file), WIDTH as u32, HEIGHT as u32);
        encoder.set_depth(png::BitDepth::Sixteen);
        Ok(encoder.write_header()?.write_image_data(&pixels)?)
    })
}

/// `number` counts from 0.
pub fn frame_name(number: usize) -> String {
    format!("MDepth-{:08}.png", number + 1)
}

fn enlarged(small: &Array2<u16>, seed: u64) -> Vec<u8> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let source = |at: usize, size: usize, small_size: usize| {
        ((at as f32 - size as f32 / 2.0) / ZOOM + small_size as f32 / 2.0).floor() as isize as usize
    };
    let pixel = |index: usize| {
        let row = source(index / WIDTH, HEIGHT, small.nrows());
        match small.get((row, source(index % WIDTH, WIDTH, small.ncols()))) {
            Some(&depth @ 1..) => depth + rng.random_range(0..12),
            _ => 0,
        }
    };
    (0..WIDTH * HEIGHT).map(pixel).flat_map(u16::to_be_bytes).collect()
}

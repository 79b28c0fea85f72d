#![allow(dead_code, reason = "each test file uses its own share")]

use clips::{Channels, Recipe};
use recordings::{SceneOptions, Source};
use std::fs;
use std::path::{Path, PathBuf};

pub fn write(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path.as_ref().into()
}

/// With the scene as `dataset.toml` would have it.
pub fn open(path: &Path, scene: &str) -> Source {
    Source::open(path, &toml::from_str::<SceneOptions>(scene).unwrap()).unwrap()
}

pub fn refusal(path: &Path, scene: &str) -> String {
    open(path, scene).read().unwrap_err().to_string()
}

/// To a tenth of a millimetre.
pub fn rounded(source: &Source) -> Vec<Vec<[i32; 3]>> {
    let round =
        |frame: Vec<[f32; 3]>| frame.iter().map(|p| p.map(|v| (v * 1e4).round() as i32)).collect();
    source.read().unwrap().frames.into_iter().map(round).collect()
}

/// The value of one channel that a model gets for a point of each of so many equal segments.
pub fn channel(source: &Source, name: &str, segments: usize) -> recordings::Result<Vec<f32>> {
    let mut recipe = Recipe::of_frames(segments, 1);
    recipe.sensing.channels = Channels::new([name]).unwrap();
    let input = recipe.input(&source.prepare(recipe.storage())?, 0).unwrap();
    Ok(input
        .outer_iter()
        .map(|frame| ((frame[[0, 3]] / 0.15).sinh() * 25.0).round() / 100.0)
        .collect())
}

pub fn npy(shape: &str, values: &[f32]) -> Vec<u8> {
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}}}\n");
    let length = (header.len() as u16).to_le_bytes();
    [b"\x93NUMPY\x01\0", &length[..], header.as_bytes(), bytemuck::cast_slice(values)].concat()
}

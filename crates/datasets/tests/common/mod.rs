//! Writes small depth files, each from its format's specification.
#![allow(dead_code, reason = "each test file uses its own share")]

use datasets::{SceneOptions, Source};
use flate2::{Compression, write::ZlibEncoder};
use ndarray::{Array2, Array3, ArrayView2};
use rawzip::{CompressionMethod, ZipArchiveWriter};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

pub fn write(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path.as_ref().into()
}

pub fn utd_camera() -> SceneOptions {
    SceneOptions { camera: Some("utd".into()), ..Default::default() }
}

pub fn open(path: &Path) -> Source {
    Source::open(path, &utd_camera()).unwrap()
}

/// `[frames, 240, 320]`: an upright bar that moves right and away.
pub fn video(frames: usize) -> Array3<u16> {
    Array3::from_shape_fn((frames, 240, 320), |(frame, v, u)| {
        let on_bar = (40..200).contains(&v) && (100 + frame..110 + frame).contains(&u);
        if on_bar { (2000 + 10 * frame + v) as u16 } else { 0 }
    })
}

pub fn flat_frame(depth: u16) -> Array2<u16> {
    Array2::from_shape_fn((240, 320), |(v, u)| if v < 2 && u < 2 { depth } else { 0 })
}

pub fn png_of(
    size: [usize; 2],
    colour: png::ColorType,
    depth: png::BitDepth,
    data: &[u8],
) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0] as u32, size[1] as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

pub fn png(frame: ArrayView2<u16>) -> Vec<u8> {
    let data: Vec<_> = frame.iter().flat_map(|pixel| pixel.to_be_bytes()).collect();
    png_of([frame.ncols(), frame.nrows()], png::ColorType::Grayscale, png::BitDepth::Sixteen, &data)
}

pub fn bin(video: &Array3<u16>) -> Vec<u8> {
    let (frames, height, width) = video.dim();
    let header = [frames, width, height].map(|field| field as i32);
    header
        .into_iter()
        .chain(video.iter().map(|&pixel| pixel.into()))
        .flat_map(i32::to_le_bytes)
        .collect()
}

fn element(kind: u32, data: &[u8]) -> Vec<u8> {
    let length = data.len() as u32;
    let mut bytes = match length {
        1..=4 => [&(length << 16 | kind).to_le_bytes(), data].concat(),
        _ => [&kind.to_le_bytes(), &length.to_le_bytes(), data].concat(),
    };
    bytes.resize(bytes.len().next_multiple_of(8), 0);
    bytes
}

/// A MAT variable of class double, stored as doubles or, as MATLAB does when it can, as `u16`.
pub fn variable(name: &str, video: &Array3<u16>, as_doubles: bool) -> Vec<u8> {
    let (frames, height, width) = video.dim();
    let dimensions = [height, width, frames].map(|size| (size as u32).to_le_bytes());
    let by_columns = video.view().permuted_axes([0, 2, 1]);
    let values = match as_doubles {
        true => element(
            9,
            &by_columns.iter().flat_map(|&v| f64::from(v).to_le_bytes()).collect::<Vec<_>>(),
        ),
        false => element(4, &by_columns.iter().flat_map(|v| v.to_le_bytes()).collect::<Vec<_>>()),
    };
    let flags = element(6, &[6, 0, 0, 0, 0, 0, 0, 0]);
    element(
        14,
        &[flags, element(5, dimensions.as_flattened()), element(1, name.as_bytes()), values]
            .concat(),
    )
}

pub fn compressed(variable: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(variable).unwrap();
    let data = encoder.finish().unwrap();
    [&15u32.to_le_bytes()[..], &(data.len() as u32).to_le_bytes(), &data].concat()
}

pub fn mat_of(variables: &[Vec<u8>]) -> Vec<u8> {
    [format!("{:124}\0\x01IM", "MATLAB 5.0 MAT-file").into_bytes(), variables.concat()].concat()
}

pub fn mat(video: &Array3<u16>) -> Vec<u8> {
    mat_of(&[compressed(&variable("depth", video, false))])
}

pub fn npy(descr: &str, shape: &str, body: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}}}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), body].concat()
}

pub fn zip(members: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (name, bytes) in members {
        let file = archive.new_file(name.as_str()).compression_method(CompressionMethod::STORE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(&bytes).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

pub fn recipe() -> clips::Recipe {
    clips::Recipe::of_frames(4, 16)
}

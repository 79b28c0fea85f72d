//! Times one call of a crate on data from files, for the scripts that time the peers.
#![allow(clippy::print_stdout, reason = "this is a program")]

mod stages;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use pointops::ndarray::Array3;
use pointops::{batch, tensor};
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tch::{Cuda, Device, Tensor};
use voxel::{Interval, Occupancy};

#[derive(Parser)]
struct Arguments {
    /// Without one there is nothing to time, as under a plain `cargo bench`
    #[arg(long)]
    operation: Option<Operation>,
    #[arg(long, conflicts_with = "operation")]
    stage: Option<stages::Stage>,
    /// Holds `points.f32` and `queries.f32`, or is a stage's clip
    #[arg(long, default_value = ".")]
    folder: PathBuf,
    #[arg(long, default_value_t = 1)]
    clouds: usize,
    /// Points to sample, or neighbours to find
    #[arg(long, default_value_t = 1)]
    count: usize,
    #[arg(long, default_value_t = 0.0)]
    radius: f32,
    #[arg(long, default_value = "batch")]
    interface: Interface,
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Operation {
    Fps,
    Knn,
    KnnWithin,
    BallQuery,
    /// The clouds are a clip's frames, and the radius is the cell size
    Voxels,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Interface {
    Batch,
    Tensor,
    Cuda,
}

fn main() -> Result<()> {
    let Arguments { operation, stage, folder, clouds, count, radius, interface, .. } =
        Arguments::parse();
    if let Some(stage) = stage {
        println!("{}", 1e3 * stages::time(stage, &folder)?.as_secs_f64());
    }
    let Some(operation) = operation else { return Ok(()) };
    let points = read(&folder.join("points.f32"), clouds)?;
    let queries = read(&folder.join("queries.f32"), clouds)?;

    let frames: Vec<Vec<_>> =
        points.outer_iter().map(|f| f.outer_iter().map(|p| [p[0], p[1], p[2]]).collect()).collect();

    macro_rules! call {
        ($module:ident, $points:expr, $queries:expr) => {
            match operation {
                Operation::Fps => drop(black_box($module::farthest_point_sample($points, count)?)),
                Operation::Knn => drop(black_box($module::knn($points, $queries, count)?)),
                Operation::Voxels => describe(&frames, radius)?,
                Operation::KnnWithin => {
                    drop(black_box($module::knn_within($points, $queries, radius, count)?))
                }
                Operation::BallQuery => {
                    drop(black_box($module::ball_query($points, $queries, radius, count)?))
                }
            }
        };
    }
    let time = if interface == Interface::Batch {
        median(|| {
            call!(batch, points.view(), queries.view());
            Ok(())
        })?
    } else {
        let device = if interface == Interface::Cuda { Device::Cuda(0) } else { Device::Cpu };
        let [points, queries] = [points, queries].map(|array| {
            Tensor::from_slice(&array.into_raw_vec_and_offset().0)
                .view([clouds as i64, -1, 3])
                .to(device)
        });
        median(|| {
            call!(tensor, &points, &queries);
            device.is_cuda().then(|| Cuda::synchronize(0));
            Ok(())
        })?
    };
    println!("{}", 1e3 * time.as_secs_f64());
    Ok(())
}

fn describe(frames: &[Vec<voxel::Point>], size: f32) -> Result<()> {
    let occupancy = Occupancy::from_corner(frames, size)?;
    black_box(occupancy.intervals().iter().map(Interval::descriptor).collect::<Vec<_>>());
    Ok(())
}

fn read(path: &Path, clouds: usize) -> Result<Array3<f32>> {
    let bytes = std::fs::read(path).with_context(|| path.display().to_string())?;
    let values: Vec<f32> = bytemuck::pod_collect_to_vec(&bytes);
    Ok(Array3::from_shape_vec((clouds, values.len() / clouds / 3, 3), values)?)
}

/// By the same rule as `timing.py`.
fn median(mut call: impl FnMut() -> Result<()>) -> Result<Duration> {
    call()?;
    let (mut times, start) = (Vec::new(), Instant::now());
    while times.len() < 3 || start.elapsed() < Duration::from_millis(300) {
        let before = Instant::now();
        call()?;
        times.push(before.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2])
}

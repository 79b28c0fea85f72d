//! The flags that say how a recording was made.

use anyhow::{Result, anyhow};
use clap::Args;
use depth2cloud::Up;
use recordings::{FloorOption, SceneOptions};
use std::path::PathBuf;

const HEADING: &str = "Scene (also keys of a data folder's dataset.toml)";

#[derive(Args)]
pub struct SceneArguments {
    /// msr, utd, ntu, kinect2, primesense, or a file in Open3D's JSON format
    #[arg(help_heading = HEADING, long, value_name = "PRESET|FILE.json")]
    camera: Option<PathBuf>,
    /// Metres a depth value or cloud unit: 0.001 for millimetres
    #[arg(help_heading = HEADING, long, value_name = "METRES")]
    depth_unit: Option<f32>,
    /// Frames a second [default: a benchmark's own, else 30]
    #[arg(help_heading = HEADING, long, value_name = "N")]
    fps: Option<f32>,
    /// The sensor's axis that points up: z for ROS and radar, -z on a ceiling [default: -y]
    #[arg(help_heading = HEADING, long, value_name = "AXIS", allow_hyphen_values = true)]
    up: Option<Up>,
    /// Keep only what is between these distances, in metres
    #[arg(help_heading = HEADING, long, value_name = "NEAR,FAR", value_parser = numbers::<2>)]
    range: Option<[f32; 2]>,
    /// Keep only this box, in metres: x right, y down, z forward
    #[arg(help_heading = HEADING, long = "box", value_name = "X0,Y0,Z0,X1,Y1,Z1", value_parser = numbers::<6>, allow_hyphen_values = true)]
    bounds: Option<[f32; 6]>,
    /// Cut away the floor: found in the first frame, or the plane Ax + By + Cz + D = 0
    #[arg(help_heading = HEADING, long, value_name = "auto|A,B,C,D", value_parser = floor, allow_hyphen_values = true)]
    floor: Option<FloorOption>,
    /// Cut away what a depth clip of the empty room shows
    #[arg(help_heading = HEADING, long, value_name = "CLIP")]
    background: Option<PathBuf>,
    /// Drop smaller patches, in square metres [default: 0.005 with a floor or background]
    #[arg(help_heading = HEADING, long, value_name = "M2")]
    min_area: Option<f32>,
    /// Keep only the N largest patches
    #[arg(help_heading = HEADING, long, value_name = "N")]
    bodies: Option<usize>,
}

impl SceneArguments {
    pub fn options(&self) -> SceneOptions {
        let Self { depth_unit, fps, up, range, bounds, floor, min_area, bodies, .. } = *self;
        let (camera, background) = (self.camera.clone(), self.background.clone());
        SceneOptions {
            camera,
            depth_unit,
            fps,
            up,
            range,
            bounds,
            floor,
            background,
            min_area,
            bodies,
        }
    }
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N]> {
    let numbers: Vec<f32> =
        text.split(',').map(|number| number.trim().parse()).collect::<Result<_, _>>()?;
    numbers.try_into().map_err(|_| anyhow!("expected {N} numbers with commas between them"))
}

fn floor(text: &str) -> Result<FloorOption> {
    if text == "auto" { Ok(FloorOption::Auto) } else { numbers(text).map(FloorOption::Plane) }
}

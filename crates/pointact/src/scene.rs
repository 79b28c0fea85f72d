//! The flags that say how a recording was made.

use anyhow::{Result, anyhow};
use clap::Args;
use clips::Channels;
use depth2cloud::{Direction, Up};
use recordings::{Columns, FloorOption, SceneOptions};
use std::path::PathBuf;

const HEADING: &str = "Scene (also keys of a data folder's dataset.toml)";

#[derive(Args)]
pub struct SceneArguments {
    /// msr, utd, ntu, kinect2, primesense, or a file: Open3D's JSON or ROS's YAML
    #[arg(help_heading = HEADING, long, value_name = "PRESET|FILE")]
    camera: Option<PathBuf>,
    /// Metres a depth value or cloud unit: 0.001 for millimetres
    #[arg(help_heading = HEADING, long, value_name = "METRES")]
    depth_unit: Option<f32>,
    /// Frames a second [default: the recording's own times or the clock, else 30]
    #[arg(help_heading = HEADING, long, value_name = "N")]
    fps: Option<f32>,
    /// What points up for the sensor: z for ROS and radar, -z on a ceiling, or a vector [default: -y]
    #[arg(help_heading = HEADING, long, value_name = "AXIS|X,Y,Z", allow_hyphen_values = true)]
    up: Option<Up>,
    /// What looks into the room: y for most radars [default: z, or x with --up z]
    #[arg(help_heading = HEADING, long, value_name = "AXIS|X,Y,Z", allow_hyphen_values = true)]
    forward: Option<Direction>,
    /// Swap left and right, for a camera that shows a mirror image
    #[arg(help_heading = HEADING, long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    mirror: Option<bool>,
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
    /// Which of a bag's topics to read [default: the only one of depth or points]
    #[arg(help_heading = HEADING, long, value_name = "NAME")]
    topic: Option<String>,
    /// The values of each point that a new model takes [default: a radar's velocity and intensity]
    #[arg(help_heading = HEADING, long, value_name = "NAME,NAME|none", value_parser = channels)]
    channels: Option<Channels>,
    /// Which columns hold what, by name or by number from 0
    #[arg(help_heading = HEADING, long, value_name = "x=2,y=3,z=4,...")]
    columns: Option<Columns>,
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
            forward: self.forward,
            mirror: self.mirror,
            topic: self.topic.clone(),
            channels: self.channels,
            columns: self.columns.clone(),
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

fn channels(text: &str) -> Result<Channels> {
    Ok(Channels::new(text.split(',').filter(|name| !matches!(name.trim(), "" | "none")))?)
}

//! Flags that several commands share.

use anyhow::Result;
use clap::Args;
use datasets::{Cache, Dataset, SceneOptions};
use models::Device;
use std::path::{Path, PathBuf};
use training::RunConfig;

#[derive(Args)]
pub struct SceneArguments {
    /// The recording's camera: msr, utd, ntu, or a file in Open3D's JSON format
    #[arg(long, value_name = "PRESET|FILE.json")]
    camera: Option<PathBuf>,
    /// Metres a depth value: 0.001 for millimetres
    #[arg(long, value_name = "METRES")]
    depth_unit: Option<f32>,
}

impl SceneArguments {
    pub fn options(&self) -> SceneOptions {
        SceneOptions { camera: self.camera.clone(), depth_unit: self.depth_unit }
    }
}

#[derive(Args)]
pub struct DataArguments {
    /// The data set's folder
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Where to keep prepared clips [default: pointact/clips in the user's cache folder]
    #[arg(long, value_name = "DIR", env = "POINTACT_CACHE")]
    cache: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneArguments,
}

impl DataArguments {
    pub fn open(&self) -> Result<Dataset> {
        Ok(Dataset::open(&self.data, &self.scene.options())?)
    }

    pub fn cache(&self) -> Cache {
        self.cache.as_ref().map_or_else(Cache::of_user, Cache::new)
    }
}

#[derive(Args)]
pub struct ConfigArguments {
    /// A model's name, such as pointmapnet-small, or a config file
    #[arg(long, value_name = "NAME|FILE.toml")]
    model: String,
    /// Change one config value, such as input.frames=12; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl ConfigArguments {
    pub fn config(&self) -> Result<RunConfig> {
        let path = Path::new(&self.model);
        let mut config = match path.extension() {
            Some(_) => RunConfig::read(path)?,
            None => RunConfig::preset(&self.model)?,
        };
        self.set.iter().try_for_each(|assignment| config.set(assignment))?;
        Ok(config)
    }
}

#[derive(Args)]
pub struct DeviceArgument {
    /// Where the network runs
    #[arg(long, value_name = "auto|cpu|cuda[:N]", default_value = "auto")]
    device: String,
}

impl DeviceArgument {
    pub fn select(&self) -> Result<Device> {
        Ok(models::select_device(&self.device)?)
    }
}

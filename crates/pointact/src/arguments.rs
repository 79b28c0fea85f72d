//! Flags that several commands share.

use crate::Libtorch;
use crate::scene::SceneArguments;
use anyhow::{Result, ensure};
use clap::Args;
use datasets::{Cache, Dataset, Source};
use evaluation::Overlap;
use models::{Backend, Device};
use run_config::RunConfig;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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

/// Refuses an output that is one of these clips, or would be read along with them.
pub fn check_outside<'a>(output: &Path, mut clips: impl Iterator<Item = &'a Source>) -> Result<()> {
    let inside = clips.any(|clip| clip.holds(output));
    ensure!(!inside, "{} would overwrite or join the clips that are read", printable::name(output));
    Ok(())
}

#[derive(Args)]
pub struct ConfigArguments {
    /// A model's name, such as pointmapnet-small, or a config file [default: as for train]
    #[arg(long, value_name = "NAME|FILE.toml")]
    model: Option<String>,
    #[command(flatten)]
    set: SetArguments,
}

impl ConfigArguments {
    pub fn config(&self, dataset: Option<&Dataset>) -> Result<RunConfig> {
        let mut config = read_config(self.model.as_deref(), dataset)?;
        self.set.apply(&mut config)?;
        Ok(config)
    }
}

/// With no `model`, it is the one that suits the data.
pub fn read_config(model: Option<&str>, dataset: Option<&Dataset>) -> Result<RunConfig> {
    let suited = || dataset.map_or(Ok(models::RECOMMENDED), RunConfig::recommended_for);
    let model = model.map_or_else(suited, Ok)?;
    Ok(match Path::new(model) {
        path if path.extension().is_some() => RunConfig::read_for(path, dataset)?,
        _ => RunConfig::preset_for(model, dataset)?,
    })
}

#[derive(Args)]
pub struct SetArguments {
    /// Change one config value, such as input.frames=12; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl SetArguments {
    pub fn apply(&self, config: &mut RunConfig) -> Result<()> {
        Ok(self.set.iter().try_for_each(|assignment| config.set(assignment))?)
    }
}

#[derive(Args)]
pub struct OverlapArgument {
    /// Score subjects and clips that the model has already been trained on
    #[arg(long)]
    allow_trained: bool,
}

impl OverlapArgument {
    pub fn choice(&self) -> Overlap {
        if self.allow_trained { Overlap::Allow } else { Overlap::Refuse }
    }
}

#[derive(Args)]
pub struct DeviceArguments {
    /// Where the network runs; auto is the CPU, which needs no libtorch
    #[arg(long, value_name = "auto|cpu|cuda[:N]", default_value = "auto")]
    pub device: String,
    /// Multiply in f32 even on a processor where bf16 is quicker
    #[arg(long)]
    pub f32: bool,
}

impl DeviceArguments {
    pub fn select(&self, torch: &dyn Libtorch) -> Result<Arc<dyn Backend>> {
        match &*self.device {
            "auto" | "cpu" => Ok(Arc::new(if self.f32 { Device::CpuF32 } else { Device::Cpu })),
            gpu => torch.gpu(gpu),
        }
    }
}

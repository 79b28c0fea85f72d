use crate::arguments::{DeviceArgument, SceneArguments};
use crate::output::Output;
use anyhow::Result;
use datasets::Source;
use models::{Model, Prediction};
use rayon::prelude::*;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Predict {
    /// A run folder or a model file
    model: PathBuf,
    /// .mat or .bin files, or folders of 16-bit PNG frames
    #[arg(required = true, value_name = "CLIP")]
    clips: Vec<PathBuf>,
    #[command(flatten)]
    scene: SceneArguments,
    #[command(flatten)]
    device: DeviceArgument,
}

/// Clips that are read side by side before their labels are printed.
const READ_AHEAD: usize = 32;

impl Predict {
    pub fn run(self, output: Output) -> Result<()> {
        let model = Model::load(&self.model, self.device.select()?)?;
        let (recipe, scene) = (&model.config().input, self.scene.options());
        for paths in self.clips.chunks(READ_AHEAD) {
            let clips: Vec<_> =
                paths.par_iter().map(|path| Source::open(path, &scene)?.prepare(recipe.storage())).collect();
            for (path, clip) in paths.iter().zip(clips) {
                let (Prediction { label, score, .. }, clip) =
                    (model.predict(&clip?)?, path.to_string_lossy());
                let json = json!({"clip": clip, "label": label, "score": score});
                output.print(&format!("{clip}\t{label}\t{score:.3}"), json)?;
            }
        }
        Ok(())
    }
}

use crate::Libtorch;
use crate::arguments::DeviceArguments;
use crate::display::Display;
use crate::output::Output;
use crate::scene::SceneArguments;
use anyhow::{Context, Result};
use clips::Measures;
use models::{Model, Prediction};
use rayon::prelude::*;
use recordings::Source;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Predict {
    /// A run folder, a model file, everyday, pointmap-lite-msr or pointmap-lite-utd
    model: PathBuf,
    /// Files of depth or points, or folders of frames
    #[arg(required = true, value_name = "CLIP")]
    clips: Vec<PathBuf>,
    /// Also print the weight that SFCNet gave each stream; --json always has it
    #[arg(long)]
    streams: bool,
    #[command(flatten)]
    scene: SceneArguments,
    #[command(flatten)]
    device: DeviceArguments,
}

/// Clips that are read side by side before their labels are printed.
const READ_AHEAD: usize = 32;

impl Predict {
    pub fn run(self, output: Output, torch: &dyn Libtorch) -> Result<()> {
        let model = Model::load(&self.model, self.device.select(torch)?)?;
        let (recipe, scene) = (&model.config().input, self.scene.options());
        let mut sources = Source::open_each(&self.clips, &scene);
        for paths in self.clips.chunks(READ_AHEAD) {
            let sources: Vec<_> = sources.by_ref().take(paths.len()).collect();
            let clips: Vec<_> =
                sources.into_par_iter().map(|source| source?.prepare(recipe.storage())).collect();
            for (path, clip) in paths.iter().zip(clips) {
                let (clip, name) = (clip?, path.to_string_lossy());
                let Measures { metres, origin, .. } = clip.measures();
                model.check_clip(clip.measures()).with_context(|| printable::name(path))?;
                Display::lines_only().check_size(metres, origin.kind, model.trained_on());
                let Prediction { label, score, stream_weights, .. } = model.predict(&clip)?;
                let mut text =
                    format!("{}\t{}\t{score:.3}", printable::name(path), printable::name(label));
                let mut json = json!({"clip": name, "label": label, "score": score});
                for (stream, weight) in stream_weights {
                    json["streams"][stream] = weight.into();
                    text.extend(self.streams.then(|| format!("\t{stream} {weight:.3}")));
                }
                output.print(&text, json)?;
            }
        }
        Ok(())
    }
}

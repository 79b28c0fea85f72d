use crate::output::Output;
use crate::scene::SceneArguments;
use anyhow::{Context, Result, ensure};
use models::export::{is_example, is_onnx};
use models::{Device, Model};
use recordings::Source;
use recordings::files::check_replaceable;
use serde_json::json;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Export {
    /// A run folder, a model file, everyday, pointmap-lite-msr or pointmap-lite-utd
    model: PathBuf,
    /// The ONNX file
    #[arg(long, value_name = "F.onnx")]
    out: PathBuf,
    /// Also write F.npz, with this clip's `input` and its `scores` in f32
    #[arg(long, value_name = "CLIP")]
    example: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneArguments,
}

impl Export {
    pub fn run(self, output: Output) -> Result<()> {
        let model = Model::load(&self.model, Device::CpuF32)?;
        check_replaceable(&self.out, "a network that pointact exported", is_onnx)?;
        let mut files = vec![(self.out.clone(), model.to_onnx()?)];
        if let Some(clip) = &self.example {
            let path = self.out.with_extension("npz");
            let example = self.example(&model, clip, &path)?;
            files.push((path, example));
        }
        for (path, bytes) in &files {
            fs::write(path, bytes)
                .with_context(|| format!("cannot write {}", printable::name(path)))?;
        }

        let names: Vec<_> = files.iter().map(|file| printable::name(&file.0)).collect();
        let recipe = &model.config().input;
        let shape = [&[recipe.draws], &recipe.shape()[..]].concat();
        output.print(
            &format!("Wrote {}. The input is {shape:?}.", names.join(" and ")),
            json!({
                "onnx": self.out.to_string_lossy(),
                "example": files.get(1).map(|file| file.0.to_string_lossy()),
                "input": shape,
                "labels": model.classes(),
            }),
        )
    }

    fn example(&self, model: &Model, clip: &Path, path: &Path) -> Result<Vec<u8>> {
        ensure!(path != self.out, "the example would overwrite {}", printable::name(path));
        let source = Source::open(clip, &self.scene.options())?;
        check_replaceable(path, "an example that pointact exported", is_example)?;
        let prepared = source.prepare(model.config().input.storage())?;

        model.check_clip(prepared.measures()).with_context(|| printable::name(clip))?;
        Ok(model.onnx_example(&prepared)?)
    }
}

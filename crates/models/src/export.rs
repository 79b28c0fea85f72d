//! A model for other runtimes.

use crate::outputs::SCORES;
use crate::{Device, Error, Model, Result};
use clips::PreparedClip;
use graph::onnx;
use npyz::WriterBuilder;
use rawzip::ZipArchiveWriter;

pub use onnx::is_export as is_onnx;

impl Model {
    /// An ONNX file. Its `input` is a clip's draws, as `[draws, clouds, points, channels]`, and its
    /// `scores` are the classes' probabilities. Its metadata has `classes` and `recipe`, in JSON.
    pub fn to_onnx(&self) -> Result<Vec<u8>> {
        let recipe = &self.config().input;
        let texts = [serde_json::to_string(self.classes()), serde_json::to_string(recipe)];
        let [classes, as_json] = texts.map(|text| text.expect("plain data"));
        let metadata = [("classes", classes), ("recipe", as_json)];
        Ok(onnx::export(self.graph(), self.weights(), recipe.draws, SCORES, &metadata)?)
    }

    /// A NumPy `.npz` to check a runtime with: a clip's `input`, and its `scores` in `f32`.
    pub fn onnx_example(&self, clip: &PreparedClip) -> Result<Vec<u8>> {
        let recipe = &self.config().input;
        let inputs = recipe.inputs(clip)?;
        let scores = self.on(Device::CpuF32).predict_from(&inputs)?.scores;
        let shape = [&[recipe.draws], &recipe.shape()[..]].concat();
        let input = (onnx::INPUT, shape, crate::batch(recipe, &inputs)?);
        npz([(SCORES, vec![scores.len()], scores), input]).map_err(Error::Example)
    }
}

/// Whether a file that starts so is an [example](Model::onnx_example), and not somebody's clip.
pub fn is_example(start: &[u8]) -> bool {
    /// Where a zip file has its first member's name.
    const NAME: usize = 30;
    start.starts_with(b"PK")
        && start.get(NAME..).is_some_and(|name| name.starts_with(b"scores.npy"))
}

fn npz(
    arrays: [(&str, Vec<usize>, Vec<f32>); 2],
) -> std::result::Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (name, shape, values) in arrays {
        let name = format!("{name}.npy");
        let (mut member, checks) = archive.new_file(&name).start()?;
        let mut checked = checks.wrap(&mut member);
        let shape: Vec<_> = shape.into_iter().map(|size| size as u64).collect();
        let options = npyz::WriteOptions::new().default_dtype().shape(&shape);
        let mut array = options.writer(&mut checked).begin_nd()?;
        array.extend(values)?;
        array.finish()?;
        let (_, descriptor) = checked.finish()?;
        member.finish(descriptor)?;
    }
    Ok(archive.finish()?)
}

//! A picture of what a model sees of a clip.

use anyhow::{Result, bail};
use clips::{Form, Point, Recipe};
use joints::skeleton::PARENTS;
use ndarray::Array3;
use pictures::Legend;
use recordings::Source;
use std::path::Path;

/// The bytes of a GIF or a PNG, as `path` ends.
pub fn picture(source: &Source, recipe: &Recipe, path: &Path) -> Result<Vec<u8>> {
    let clip = source.prepare(recipe.storage())?;
    let input = recipe.input(&clip, 0)?;
    let seconds = match recipe.form {
        Form::Frames(_) | Form::Body(_) => clip.measures().seconds / recipe.frames as f32,
        _ => 1.0,
    };
    let legend =
        Legend { name: &source.name(), unit: recipe.unit(&clip), lines: &bones(recipe, &input) };
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gif") => Ok(pictures::animation(input.view(), seconds, legend)?),
        Some("png") => Ok(pictures::contact_sheet(input.view(), legend)?),
        _ => bail!("{}: a preview is a .gif or a .png", printable::name(path)),
    }
}

/// The skeleton in each frame of an input that has one.
fn bones(recipe: &Recipe, input: &Array3<f32>) -> Vec<Vec<[Point; 2]>> {
    let bone = |frame, ends: [usize; 2]| {
        ends.map(|joint| [0, 1, 2].map(|axis| input[[frame, joint, axis]]))
    };
    let skeleton =
        |frame| PARENTS.into_iter().enumerate().map(|ends| bone(frame, ends.into())).collect();
    (0..recipe.frames).filter(|_| recipe.storage().has_joints()).map(skeleton).collect()
}

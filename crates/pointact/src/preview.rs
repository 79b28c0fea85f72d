//! A picture of what a model sees of a clip.

use anyhow::{Result, bail};
use clips::{Form, Point, PreparedClip, Recipe};
use models::Device;
use models::body::{BodyEncoder, Joints, follow, is_body_sized, skeleton};
use pictures::Legend;
use recordings::Source;
use std::path::Path;

/// The bytes of a GIF or a PNG, as `path` ends.
pub fn picture(source: &Source, recipe: &Recipe, path: &Path) -> Result<Vec<u8>> {
    let clip = source.prepare(recipe.storage())?;
    let input = recipe.input(&clip, 0)?;
    let seconds = match recipe.form {
        Form::Frames(_) => clip.measures().seconds / recipe.frames as f32,
        _ => 1.0,
    };
    let legend =
        Legend { name: &source.name(), unit: recipe.unit(&clip), lines: &bones(recipe, &clip)? };
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gif") => Ok(pictures::animation(input.view(), seconds, legend)?),
        Some("png") => Ok(pictures::contact_sheet(input.view(), legend)?),
        _ => bail!("{}: a preview is a .gif or a .png", printable::name(path)),
    }
}

/// The skeleton in each frame that a model sees, where that is a dense body.
fn bones(recipe: &Recipe, clip: &PreparedClip) -> Result<Vec<Vec<[Point; 2]>>> {
    if recipe.sensing.declutter || !is_body_sized(clip.measures().metres) {
        return Ok(Vec::new());
    }
    let (encoder, unit) = (BodyEncoder::built_in(Device::Cpu)?, recipe.unit(clip));
    let guess = |frame: Vec<Point>| {
        encoder
            .guess(&frame.iter().map(|point| point.map(|value| value * unit)).collect::<Vec<_>>())
    };
    let guesses: Vec<_> =
        recipe.whole_frames(clip)?.into_iter().map(guess).collect::<Result<_, _>>()?;
    let mut skeletons = follow(&guesses.iter().flatten().copied().collect::<Vec<_>>()).into_iter();
    let bones = |joints: Joints| {
        let bone = |(joint, parent): (&Point, usize)| {
            [joint, &joints[parent]].map(|end| end.map(|metres| metres / unit))
        };
        joints.iter().zip(skeleton::PARENTS).map(bone).collect()
    };
    Ok(guesses
        .iter()
        .map(|guess| guess.and_then(|_| skeletons.next()).map_or_else(Vec::new, bones))
        .collect())
}

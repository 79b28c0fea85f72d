//! PointMapNet's table 6, for every preset: the time from PNG files to an input, and on to a label.

use crate::ntu_sized;
use anyhow::Result;
use datasets::{Source, Synthetic};
use models::{Device, Model, ModelConfig};
use std::time::Instant;

/// About the mean of NTU RGB+D's clips.
const FRAMES: usize = 80;
const CLASSES: usize = 60;
const ROUNDS: usize = 3;

pub fn print() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let synthetic = Synthetic { subjects: 2, takes: 1, seed: 0 }.dataset()?;
    let mut clips = Vec::new();
    for (action, entry) in (1..).zip(synthetic.entries()) {
        let path = folder.path().join(format!("S001C001P001R001A{action:03}"));
        ntu_sized::write(&entry.source, FRAMES, &path)?;
        clips.push(Source::open(path, &Default::default())?);
    }
    let points: usize = clips.iter().map(|c| Ok(c.summary()?.points)).sum::<Result<_>>()?;
    let points = points / clips.len() / FRAMES;
    println!("{} synthetic clips of {FRAMES} frames, with {points} points a frame\n", clips.len());

    println!("| Model | Preparation, ms | Inference, ms | Total, ms | Parameters, M |");
    println!("|---|---|---|---|---|");
    for name in ModelConfig::preset_names() {
        let classes = (0..CLASSES).map(|class| class.to_string()).collect();
        let model = Model::new(ModelConfig::preset(name)?, classes, 0, Device::Cpu)?;
        let rounds = clips.iter().cycle().take(ROUNDS * clips.len());
        let mut times = rounds.map(|clip| time(&model, clip)).collect::<Result<Vec<_>>>()?;
        let [preparation, inference] = [0, 1].map(|stage| {
            times.sort_by(|a, b| a[stage].total_cmp(&b[stage]));
            times[times.len() / 2][stage]
        });
        let parameters = model.parameter_count();
        let (total, millions) = (preparation + inference, parameters as f64 / 1e6);
        println!("| `{name}` | {preparation:.1} | {inference:.1} | {total:.1} | {millions:.2} |");
    }
    Ok(())
}

/// The milliseconds of preparation, with no cache, and of inference.
fn time(model: &Model, clip: &Source) -> Result<[f64; 2]> {
    let (recipe, start) = (&model.config().input, Instant::now());
    let prepared = clip.prepare(recipe.storage())?;
    let inputs = (0..recipe.draws).map(|draw| Ok(recipe.input(&prepared, draw)?));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let preparation = start.elapsed();
    model.predict_from(&inputs)?;
    Ok([preparation, start.elapsed() - preparation].map(|time| 1e3 * time.as_secs_f64()))
}

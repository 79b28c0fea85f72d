use crate::arguments::{SetArguments, read_config};
use crate::display::{Display, describe};
use crate::output::Output;
use crate::scene::SceneArguments;
use anyhow::{Context, Result, bail, ensure};
use clips::{Form, Recipe};
use datasets::{Dataset, Entry, Source, Summary};
use models::{Device, Model};
use serde_json::json;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Inspect {
    /// A data set, a clip or a single frame
    path: PathBuf,
    /// Which of a data set's splits to count [default: its first]
    #[arg(long, value_name = "S")]
    split: Option<String>,
    /// Draw what a model sees of the clip, or of a data set's first: a .gif, or a .png of all frames
    #[arg(long, value_name = "FILE")]
    preview: Option<PathBuf>,
    /// The model of the preview: a name, a config file or a trained model
    #[arg(long, value_name = "MODEL", default_value = models::RECOMMENDED)]
    model: String,
    #[command(flatten)]
    set: SetArguments,
    /// Draw the clip's depth motion image
    #[arg(long, value_name = "FILE.png")]
    dmi: Option<PathBuf>,
    /// Draw the clip's depth motion map
    #[arg(long, value_name = "FILE.png")]
    dmm: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneArguments,
}

impl Inspect {
    pub fn run(self, output: Output) -> Result<()> {
        if self.split.is_some() || Dataset::is_at(&self.path) {
            self.dataset(output)
        } else {
            self.clip(output)
        }
    }

    fn dataset(&self, output: Output) -> Result<()> {
        let dataset = Dataset::open(&self.path, &self.scene.options())?;
        let split = dataset.split(self.split.as_deref())?;
        dataset.entries().first().map_or(Ok(()), |first| self.draw(&first.source))?;
        let (labels, splits) = (Entry::labels(dataset.entries()), dataset.splits());
        let (classes, all_labels, all_splits) =
            (labels.len(), labels.join(", "), splits.join(", "));
        output.print(
            &format!("{}\n{classes} classes: {all_labels}\nsplits: {all_splits}", describe(&split)),
            json!({
                "dataset": split.dataset,
                "split": split.name,
                "train": split.train.len(),
                "validation": split.validation.len(),
                "test": split.test.len(),
                "missing": split.missing,
                "classes": classes,
                "labels": labels,
                "splits": splits,
            }),
        )
    }

    fn clip(&self, output: Output) -> Result<()> {
        let source = Source::open(&self.path, &self.scene.options())?;
        let Summary { frames, empty_frames, points, mean, foreground, metres } =
            source.summary()?;
        self.draw(&source)?;
        let mut text = format!("{frames} frames ({empty_frames} empty) and {points} points");
        if let Some([x, y, z]) = mean {
            text += &format!(", with their mean at ({x:.3}, {y:.3}, {z:.3}) m");
        }
        if foreground < points {
            text += &format!("; {foreground} of them are foreground");
        }
        metres.inspect(|&metres| Display::lines_only().check_size(metres, None));
        output.print(
            &text,
            json!({
                "frames": frames,
                "empty_frames": empty_frames,
                "points": points,
                "mean": mean,
                "foreground": foreground,
                "metres": metres,
            }),
        )
    }

    fn draw(&self, source: &Source) -> Result<()> {
        let write = |path: &Path, bytes: Vec<u8>| {
            ensure!(
                !source.holds(path),
                "{} would overwrite or join the clip's frames",
                path.display()
            );
            fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
        };
        if let Some(path) = &self.preview {
            let recipe = self.recipe()?;
            let clip = source.prepare(recipe.storage())?;
            let input = recipe.input(&clip, 0)?;
            let seconds = match recipe.form {
                Form::Frames(_) => clip.measures().seconds / recipe.frames as f32,
                _ => 1.0,
            };
            match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("gif") => write(path, pictures::animation(input.view(), seconds)?)?,
                Some("png") => write(path, pictures::contact_sheet(input.view())?)?,
                _ => bail!("{}: a preview is a .gif or a .png", path.display()),
            }
        }
        if self.dmi.is_some() || self.dmm.is_some() {
            let maps = source.depth_maps()?;
            for (path, map) in [(&self.dmi, maps.dmi()), (&self.dmm, maps.dmm())] {
                path.as_ref().map_or(Ok(()), |path| write(path, pictures::heat_map(map)?))?;
            }
        }
        Ok(())
    }

    fn recipe(&self) -> Result<Recipe> {
        let path = Path::new(&self.model);
        let is_trained = models::shipped_names().contains(&&*self.model)
            || path.exists()
                && path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("toml"));
        let mut config = match is_trained {
            true => training::RunConfig::for_model(Model::load(path, Device::Cpu)?.config())?,
            false => read_config(&self.model)?,
        };
        self.set.apply(&mut config)?;
        config.input.validate()?;
        Ok(config.input)
    }
}

use crate::arguments::{SetArguments, check_outside, read_config};
use crate::display::{Display, describe};
use crate::output::Output;
use crate::preview;
use crate::scene::SceneArguments;
use anyhow::{Context, Result};
use clips::Recipe;
use datasets::{Dataset, Entry, read_each};
use evaluation::{MixedUnits, Note, Progress};
use models::{Device, Model};
use recordings::files::check_replaceable;
use recordings::{Source, Summary, Survey};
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
    /// The model of the preview: a name, a config file or a trained model [default: as for train]
    #[arg(long, value_name = "MODEL")]
    model: Option<String>,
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

const WILD: &str = "wild points, far from all the rest, which models do not see";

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
        self.check_outputs(|| dataset.entries().iter().map(|entry| &entry.source))?;
        // Reading all of NTU RGB+D would take most of an hour.
        let findings = if dataset.is_ntu() { Findings::default() } else { survey(&dataset)? };
        dataset.entries().first().map_or(Ok(()), |first| self.draw(&first.source, &dataset))?;
        let (labels, splits) = (Entry::labels(dataset.entries()), dataset.splits());
        let (classes, all_labels, all_splits) =
            (labels.len(), printable::names(&labels), splits.join(", "));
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
                "unreadable": findings.unreadable,
                "wild": findings.wild,
                "other_unit": findings.other_unit,
            }),
        )
    }

    fn clip(&self, output: Output) -> Result<()> {
        let source = Source::open(&self.path, &self.scene.options())?;
        self.check_outputs(|| [&source].into_iter())?;
        let Summary {
            frames,
            empty_frames,
            missing_frames,
            seconds,
            kind,
            points,
            mean,
            foreground,
            metres,
            wild,
        } = source.summary()?;
        let alone =
            Entry { source: source.clone(), label: String::new(), subject: None, part: None };
        self.draw(&source, &Dataset::new("", vec![alone]))?;
        let mut text = format!(
            "{frames} frames ({empty_frames} empty, {missing_frames} missing) in {seconds:.2} s, and {points} points"
        );
        if let Some([x, y, z]) = mean {
            text += &format!(", with their mean at ({x:.3}, {y:.3}, {z:.3}) m");
        }
        if foreground < points {
            text += &format!("; {foreground} of them are foreground");
        }
        if wild {
            Display::lines_only().note(&format!("note: it has {WILD}"));
        }
        metres.inspect(|&metres| Display::lines_only().check_size(metres, kind, None));
        output.print(
            &text,
            json!({
                "frames": frames,
                "empty_frames": empty_frames,
                "missing_frames": missing_frames,
                "seconds": seconds,
                "points": points,
                "mean": mean,
                "foreground": foreground,
                "metres": metres,
                "wild": wild,
            }),
        )
    }

    fn check_outputs<'a, Clips>(&self, clips: impl Fn() -> Clips) -> Result<()>
    where
        Clips: Iterator<Item = &'a Source>,
    {
        for path in [&self.preview, &self.dmi, &self.dmm].into_iter().flatten() {
            check_outside(path, clips())?;
            check_replaceable(path, "a picture such as pointact draws", pictures::is_picture)?;
        }
        Ok(())
    }

    fn draw(&self, source: &Source, dataset: &Dataset) -> Result<()> {
        let write = |path: &Path, bytes: Vec<u8>| {
            fs::write(path, bytes)
                .with_context(|| format!("cannot write {}", printable::name(path)))
        };
        if let Some(path) = &self.preview {
            write(path, preview::picture(source, &self.recipe(dataset)?, path)?)?;
        }
        if self.dmi.is_some() || self.dmm.is_some() {
            let maps = source.depth_maps()?;
            for (path, map) in [(&self.dmi, maps.dmi()), (&self.dmm, maps.dmm())] {
                path.as_ref().map_or(Ok(()), |path| write(path, pictures::heat_map(map)?))?;
            }
        }
        Ok(())
    }

    fn recipe(&self, dataset: &Dataset) -> Result<Recipe> {
        let name = self.model.as_deref().unwrap_or_default();
        let path = Path::new(name);
        let is_trained = models::shipped_names().contains(&name)
            || path.exists()
                && path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("toml"));
        let mut config = match is_trained {
            true => run_config::RunConfig::for_model(Model::load(path, Device::Cpu)?.config())?,
            false => read_config(self.model.as_deref(), Some(dataset))?,
        };
        self.set.apply(&mut config)?;
        config.input.validate()?;
        Ok(config.input)
    }
}

/// The names of a data set's odd clips.
#[derive(Default)]
struct Findings {
    unreadable: Vec<String>,
    wild: Vec<String>,
    other_unit: Vec<String>,
}

/// Reads every clip, and tells of the odd ones. It is an error if none can be read.
fn survey(dataset: &Dataset) -> Result<Findings> {
    let (entries, display) = (dataset.entries(), Display::with_bar());
    let progress = |done| display.show(Progress::Prepared { done, total: entries.len() });
    let (surveys, unreadable) = read_each(entries, Source::survey, progress);
    if !entries.is_empty() && surveys.iter().all(Option::is_none) {
        return Err(datasets::Error::Unreadable(unreadable).into());
    }
    let clips = || entries.iter().zip(&surveys);
    let names = |wanted: fn(&Option<Survey>) -> bool| -> Vec<_> {
        clips().filter(|clip| wanted(clip.1)).map(|clip| clip.0.source.name()).collect()
    };
    let wild = names(|survey| survey.is_some_and(|survey| survey.wild));
    let mixed = MixedUnits::among(clips().flat_map(|(e, survey)| Some((e, (*survey)?.measures))));

    if !unreadable.clips.is_empty() {
        display.note(&format!("note: {unreadable}"));
    }
    if !wild.is_empty() {
        display.note(&format!("note: these clips have {WILD}:\n  {}", wild.join("\n  ")));
    }
    let other_unit = mixed.iter().flat_map(|m| &m.clips).map(|clip| clip.0.clone()).collect();
    mixed.into_iter().for_each(|mixed| display.show(Progress::Note(Note::MixedUnits(mixed))));
    Ok(Findings { unreadable: names(Option::is_none), wild, other_unit })
}

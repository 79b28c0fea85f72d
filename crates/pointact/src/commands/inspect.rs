use crate::arguments::SceneArguments;
use crate::display::describe;
use crate::output::Output;
use anyhow::Result;
use datasets::{Dataset, Entry, Source, Summary};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Inspect {
    /// A data set, a clip or a single frame
    path: PathBuf,
    /// Which of a data set's splits to count [default: its first]
    #[arg(long, value_name = "S")]
    split: Option<String>,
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
        let (labels, splits) = (Entry::labels(dataset.entries()), dataset.splits());
        let text = format!(
            "{}\n{} classes: {}\nsplits: {}",
            describe(&split),
            labels.len(),
            labels.join(", "),
            splits.join(", ")
        );
        output.print(
            &text,
            json!({
                "dataset": split.dataset,
                "split": split.name,
                "train": split.train.len(),
                "validation": split.validation.len(),
                "test": split.test.len(),
                "classes": labels.len(),
                "labels": labels,
                "splits": splits,
            }),
        )
    }

    fn clip(&self, output: Output) -> Result<()> {
        let Summary { frames, empty_frames, points, mean } =
            Source::open(&self.path, &self.scene.options())?.summary()?;
        let place =
            mean.map(|[x, y, z]| format!(", with their mean at ({x:.3}, {y:.3}, {z:.3}) m"));
        output.print(
            &format!(
                "{frames} frames ({empty_frames} empty) and {points} points{}",
                place.unwrap_or_default()
            ),
            json!({"frames": frames, "empty_frames": empty_frames, "points": points, "mean": mean}),
        )
    }
}

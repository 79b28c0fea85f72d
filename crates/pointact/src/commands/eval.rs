use crate::arguments::{DataArguments, DeviceArgument};
use crate::display::Display;
use crate::output::Output;
use anyhow::Result;
use models::Model;
use std::path::PathBuf;
use training::Overlap;

#[derive(clap::Args)]
pub struct Eval {
    /// A run folder or a model file
    model: PathBuf,
    #[command(flatten)]
    data: DataArguments,
    /// Whose test clips to score; `all` is every clip [default: the model's own split]
    #[arg(long, value_name = "S")]
    split: Option<String>,
    /// Score subjects and clips that the model was trained on
    #[arg(long)]
    allow_trained: bool,
    #[command(flatten)]
    device: DeviceArgument,
}

impl Eval {
    pub fn run(self, output: Output) -> Result<()> {
        let model = Model::load(&self.model, self.device.select()?)?;
        let dataset = self.data.open()?;
        let own = model.trained_on().map(|trained_on| trained_on.split.as_str());
        let own = own.filter(|own| dataset.splits().contains(own));
        let split = dataset.split(self.split.as_deref().or(own))?;
        let overlap = if self.allow_trained { Overlap::Allow } else { Overlap::Refuse };

        let display = Display::new();
        let score =
            training::evaluate(&model, &split, &self.data.cache(), overlap, 0, &|p| display.show(p))?.score();
        drop(display);
        output.score(score, &split)
    }
}

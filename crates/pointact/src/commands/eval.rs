use crate::Libtorch;
use crate::arguments::{DataArguments, DeviceArguments, OverlapArgument, check_outside};
use crate::display::Display;
use crate::output::Output;
use anyhow::{Result, ensure};
use datasets::Dataset;
use evaluation::Evaluation;
use models::Model;
use std::path::{self, PathBuf};

#[derive(clap::Args)]
pub struct Eval {
    /// A run folder, a model file, everyday, pointmap-lite-msr or pointmap-lite-utd
    model: PathBuf,
    #[command(flatten)]
    data: DataArguments,
    /// Whose test clips to score; `all` is every clip [default: the model's own split]
    #[arg(long, value_name = "S")]
    split: Option<String>,
    #[command(flatten)]
    overlap: OverlapArgument,
    /// Write each test clip's label, prediction and scores
    #[arg(long, value_name = "FILE.csv")]
    predictions: Option<PathBuf>,
    /// Write each test clip's features, in the same order
    #[arg(long, value_name = "FILE.npy")]
    features: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceArguments,
}

impl Eval {
    pub fn run(self, output: Output, torch: &dyn Libtorch) -> Result<()> {
        let model = Model::load(&self.model, self.device.select(torch)?)?;
        let dataset = self.data.open()?;
        let own = model.trained_on().map(|trained_on| trained_on.split.as_str());
        let own = own.filter(|own| *own != "none" && dataset.splits().contains(own));
        let split = dataset.split(self.split.as_deref().or(own))?;
        self.check_outputs(&dataset)?;
        let (cache, overlap) = (self.data.cache(), self.overlap.choice());
        let feature_rows = if self.features.is_some() { usize::MAX } else { 0 };

        let display = Display::with_bar();
        let evaluation =
            evaluation::evaluate(&model, &split, &cache, overlap, feature_rows, &|p| {
                display.show(p)
            })?;
        drop(display);
        self.predictions.map_or(Ok(()), |path| evaluation.write_predictions(&path))?;
        self.features.map_or(Ok(()), |path| evaluation.write_features(&path))?;
        output.score(&[evaluation], &split, &split.name)
    }

    /// Before the scoring, which can take long.
    fn check_outputs(&self, dataset: &Dataset) -> Result<()> {
        self.predictions.as_deref().map_or(Ok(()), Evaluation::check_predictions_path)?;
        self.features.as_deref().map_or(Ok(()), Evaluation::check_features_path)?;
        if let (Some(predictions), Some(features)) = (&self.predictions, &self.features) {
            let same = path::absolute(predictions)? == path::absolute(features)?;
            ensure!(!same, "--predictions and --features name the same file");
        }
        let sources = || dataset.entries().iter().map(|entry| &entry.source);
        self.predictions
            .iter()
            .chain(&self.features)
            .try_for_each(|path| check_outside(path, sources()))
    }
}

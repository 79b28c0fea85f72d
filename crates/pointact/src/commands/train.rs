use crate::arguments::{ConfigArguments, DataArguments, DeviceArgument};
use crate::display::{Display, describe};
use crate::output::Output;
use anyhow::Result;
use std::path::PathBuf;
use training::Job;

#[derive(clap::Args)]
pub struct Train {
    #[command(flatten)]
    data: DataArguments,
    #[command(flatten)]
    config: ConfigArguments,
    /// The run's folder [default: a new one under runs/]
    #[arg(long, value_name = "RUN")]
    out: Option<PathBuf>,
    /// Which clips to train and test on [default: the data set's first split]
    #[arg(long, value_name = "S")]
    split: Option<String>,
    /// Short for --set training.epochs=N
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// Short for --set training.seed=N
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Continue the run in RUN from its last finished epoch
    #[arg(long, requires = "out")]
    resume: bool,
    #[arg(long)]
    folds: Option<usize>,
    #[arg(long, value_delimiter=',')]
    fold: Vec<usize>,
    #[command(flatten)]
    device: DeviceArgument,
}

impl Train {
    pub fn run(self, output: Output) -> Result<()> {
        let mut config = self.config.config()?;
        config.training.epochs = self.epochs.unwrap_or(config.training.epochs);
        config.training.seed = self.seed.unwrap_or(config.training.seed);
        let device = self.device.select()?;
        let split = self.data.open()?.split(self.split.as_deref())?;
        let folder = self.out.unwrap_or_else(|| training::new_run_folder(&split));
        let job = Job { cache: self.data.cache(), device, resume: self.resume, ..Job::new(config, split) };

        let display = Display::new();
        display.note(&describe(&job.split));
        let score = match self.folds { None => job.train(&folder, &|progress| display.show(progress))?, Some(k) => self.fold.iter().map(|&n| job.train_fold(n,k,&folder,&|p| display.show(p))).sum::<training::Result<_>>()? };
        display.note(&format!("The model is {}", folder.join(models::MODEL_FILE).display()));
        drop(display);
        output.score(score, &job.split)
    }
}

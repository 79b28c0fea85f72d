use crate::arguments::{DataArguments, OverlapArgument, SetArguments, read_config};
use anyhow::Result;
use datasets::Dataset;
use models::Model;
use run_config::RunConfig;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Train {
    #[command(flatten)]
    pub data: DataArguments,
    /// A model's name or a config file [default: the sizes of --init, else bodymap for people and pointmap-lite for other data]
    #[arg(long, value_name = "NAME|FILE.toml")]
    pub model: Option<String>,
    #[command(flatten)]
    pub set: SetArguments,
    /// The run's folder [default: a new one under runs/]
    #[arg(long, value_name = "RUN")]
    pub out: Option<PathBuf>,
    /// Which clips to train and test on [default: the data set's first split]
    #[arg(long, value_name = "S")]
    pub split: Option<String>,
    /// Short for --set training.epochs=N
    #[arg(long, value_name = "N")]
    pub epochs: Option<usize>,
    /// Short for --set training.seed=N
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Continue the run in RUN from its checkpoint, or start it if it has none
    #[arg(long, requires = "out")]
    pub resume: bool,
    /// Fine-tune this model: a run folder, a model file, everyday, pointmap-lite-msr or pointmap-lite-utd
    #[arg(long, value_name = "MODEL")]
    pub init: Option<PathBuf>,
    #[command(flatten)]
    pub overlap: OverlapArgument,
    /// Train even though some clips seem to be in another unit than the rest
    #[arg(long)]
    pub allow_mixed_sizes: bool,
    /// Cross-validate over the training subjects in K runs, and read no test clip
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(2..))]
    pub folds: Option<u16>,
    /// Run only these of the folds, counted from 1
    #[arg(long, value_name = "N,N", value_delimiter = ',', requires = "folds")]
    pub fold: Vec<u16>,
    /// Where the network trains; auto is a GPU if there is one
    #[arg(long, value_name = "auto|cpu|cuda[:N]", default_value = "auto")]
    pub device: String,
}

impl Train {
    /// The default that a resumed run took, so that it is not chosen anew.
    fn begun_model(&self) -> Option<&'static str> {
        let run = self.out.as_ref().filter(|_| self.resume)?;
        let config = [run.clone(), run.join("fold-1")]
            .into_iter()
            .find_map(|run| RunConfig::read(&run.join("config.toml")).ok())?;
        Some(if config.input.storage().has_joints() {
            models::RECOMMENDED
        } else {
            models::FOR_ANY_CLOUDS
        })
    }

    pub fn config(&self, init: Option<&Model>, dataset: &Dataset) -> Result<RunConfig> {
        let mut config = match (&self.model, init) {
            (None, Some(init)) => RunConfig::for_model(init.config())?,
            (model, _) => {
                read_config(model.as_deref().or_else(|| self.begun_model()), Some(dataset))?
            }
        };
        self.set.apply(&mut config)?;
        config.training.epochs = self.epochs.unwrap_or(config.training.epochs);
        config.training.seed = self.seed.unwrap_or(config.training.seed);
        Ok(config)
    }
}

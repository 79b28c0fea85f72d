use crate::arguments::{DataArguments, DeviceArgument, OverlapArgument, SetArguments, read_config};
use crate::display::{Display, describe, describe_device};
use crate::output::Output;
use crate::{launch, process};
use anyhow::Result;
use datasets::Dataset;
use models::{Device, MODEL_FILE, Model};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use training::{Job, Progress, RunConfig, Team};

#[derive(clap::Args)]
pub struct Train {
    #[command(flatten)]
    data: DataArguments,
    /// A model's name or a config file [default: the sizes of --init, else pointmap-lite]
    #[arg(long, value_name = "NAME|FILE.toml")]
    model: Option<String>,
    #[command(flatten)]
    set: SetArguments,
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
    /// Continue the run in RUN from its checkpoint, or start it if it has none
    #[arg(long, requires = "out")]
    resume: bool,
    /// Fine-tune this model: a run folder, a model file, pointmap-lite-msr or pointmap-lite-utd
    #[arg(long, value_name = "MODEL")]
    init: Option<PathBuf>,
    #[command(flatten)]
    overlap: OverlapArgument,
    /// Train even though some clips seem to be in another unit than the rest
    #[arg(long)]
    allow_mixed_sizes: bool,
    /// Cross-validate over the training subjects in K runs, and read no test clip
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(2..))]
    folds: Option<u16>,
    /// Run only these of the folds, counted from 1
    #[arg(long, value_name = "N,N", value_delimiter = ',', requires = "folds")]
    fold: Vec<u16>,
    #[command(flatten)]
    device: DeviceArgument,
}

static TRAINING: AtomicBool = AtomicBool::new(false);
static STOP: AtomicBool = AtomicBool::new(false);

impl Train {
    pub fn run(self, output: Output) -> Result<()> {
        // Outside the training loop there is nothing to save, and a second Ctrl-C is in a hurry.
        ctrlc::set_handler(|| {
            if STOP.swap(true, Ordering::Relaxed) || !TRAINING.load(Ordering::Relaxed) {
                process::exit(130);
            }
        })?;
        launch::in_team(|team, local_rank| {
            self.train(team, self.device.select_for(local_rank)?, output)
        })
    }

    fn train(&self, team: &dyn Team, device: Device, output: Output) -> Result<()> {
        let init = self.init.as_ref().map(|init| Model::load(init, Device::Cpu)).transpose()?;
        let dataset = self.data.open()?;
        let config = self.config(init.as_ref(), &dataset)?;
        let split = dataset.split(self.split.as_deref())?;
        let folder = self.out.clone().unwrap_or_else(|| training::new_run_folder(&split));
        let job = Job {
            cache: self.data.cache(),
            device,
            resume: self.resume,
            init: init.as_ref(),
            overlap: self.overlap.choice(),
            allow_mixed_sizes: self.allow_mixed_sizes,
            stop: Some(&STOP),
            team,
            ..Job::new(config, split)
        };

        let display = if team.rank() == 0 { Display::new() } else { Display::hidden() };
        let observer = |progress: Progress| {
            match progress {
                Progress::Stepped { done, total } => {
                    TRAINING.store(done < total, Ordering::Relaxed)
                }
                Progress::Prepared { .. } => TRAINING.store(false, Ordering::Relaxed),
                _ => {}
            }
            display.show(progress);
        };
        display.note(&describe(&job.split));
        display.note(&describe_device(device));
        let (evaluations, name) = match self.folds {
            None => {
                let evaluation = job.run(&folder, &observer)?;
                display.note(&format!("The model is {}", printable::name(folder.join(MODEL_FILE))));
                (vec![evaluation], job.split.name.clone())
            }
            Some(folds) => {
                let numbers =
                    if self.fold.is_empty() { &(1..=folds).collect() } else { &self.fold };
                let fold = |&number: &u16| {
                    let evaluation =
                        job.train_fold(number.into(), folds.into(), &folder, &observer)?;
                    let score = evaluation.score();
                    display.note(&format!(
                        "fold {number}: {} of {} right",
                        score.correct, score.total
                    ));
                    Ok(evaluation)
                };
                let name = format!(
                    "{}, left-out training clips of {} folds",
                    job.split.name,
                    numbers.len()
                );
                (numbers.iter().map(fold).collect::<Result<_>>()?, name)
            }
        };
        drop(display);
        if team.rank() == 0 { output.score(&evaluations, &job.split, &name) } else { Ok(()) }
    }

    fn config(&self, init: Option<&Model>, dataset: &Dataset) -> Result<RunConfig> {
        let mut config = match (&self.model, init) {
            (None, Some(init)) => RunConfig::for_model(init.config())?,
            (model, _) => {
                read_config(model.as_deref().unwrap_or(models::RECOMMENDED), Some(dataset))?
            }
        };
        self.set.apply(&mut config)?;
        config.training.epochs = self.epochs.unwrap_or(config.training.epochs);
        config.training.seed = self.seed.unwrap_or(config.training.seed);
        Ok(config)
    }
}

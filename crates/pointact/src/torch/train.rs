use crate::launch;
use anyhow::Result;
use clips::Sensing;
use graph_torch::select_device;
use models::{MODEL_FILE, Model};
use pointact::commands::Train;
use pointact::display::{Display, describe};
use pointact::output::Output;
use pointact::process;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use training::{Device, Job, Progress, Team};

static TRAINING: AtomicBool = AtomicBool::new(false);
static STOP: AtomicBool = AtomicBool::new(false);

pub fn run(command: Train, output: Output) -> Result<()> {
    // Outside the training loop there is nothing to save, and a second Ctrl-C is in a hurry.
    ctrlc::set_handler(|| {
        if STOP.swap(true, Ordering::Relaxed) || !TRAINING.load(Ordering::Relaxed) {
            process::exit(130);
        }
    })?;
    launch::in_team(|team, local_rank| {
        train(&command, team, device_for(&command.device, local_rank)?, output)
    })
}

fn train(command: &Train, team: &dyn Team, device: Device, output: Output) -> Result<()> {
    let init =
        command.init.as_ref().map(|init| Model::load(init, models::Device::Cpu)).transpose()?;
    let dataset = command.data.open()?;
    let split = dataset.split(command.split.as_deref())?;
    let config = command.config(init.as_ref(), &dataset.training_part(&split))?;
    let folder = command.out.clone().unwrap_or_else(|| training::new_run_folder(&split));
    let job = Job {
        cache: command.data.cache(),
        device,
        resume: command.resume,
        init: init.as_ref(),
        overlap: command.overlap.choice(),
        allow_mixed_sizes: command.allow_mixed_sizes,
        stop: Some(&STOP),
        team,
        ..Job::new(config, split)
    };

    let display = if team.rank() == 0 { Display::with_bar() } else { Display::hidden() };
    let observer = |progress: Progress| {
        match progress {
            Progress::Stepped { done, total } => TRAINING.store(done < total, Ordering::Relaxed),
            Progress::Prepared { .. } => TRAINING.store(false, Ordering::Relaxed),
            _ => {}
        }
        display.show(progress);
    };
    display.note(&describe(&job.split));
    if command.model.is_none()
        && init.is_none()
        && !command.resume
        && !job.config.input.storage().has_joints()
    {
        display.note(&format!(
            "The clips show no dense human body, so the model is {}",
            models::FOR_ANY_CLOUDS
        ));
    }
    let Sensing { channels, declutter, .. } = job.config.input.sensing;
    if !channels.is_empty() {
        display.note(&format!("Each point brings its {}", printable::names(&Vec::from(channels))));
    }
    if declutter {
        display.note("Still clutter is left out");
    }
    display.note(&describe_device(device));
    let (evaluations, name) = match command.folds {
        None => {
            let evaluation = job.run(&folder, &observer)?;
            display.note(&format!("The model is {}", printable::name(folder.join(MODEL_FILE))));
            (vec![evaluation], job.split.name.clone())
        }
        Some(folds) => {
            let numbers =
                if command.fold.is_empty() { &(1..=folds).collect() } else { &command.fold };
            let fold = |&number: &u16| {
                let evaluation = job.train_fold(number.into(), folds.into(), &folder, &observer)?;
                let score = evaluation.score();
                display.note(&format!("fold {number}: {} of {} right", score.correct, score.total));
                Ok(evaluation)
            };
            let name =
                format!("{}, left-out training clips of {} folds", job.split.name, numbers.len());
            (numbers.iter().map(fold).collect::<Result<_>>()?, name)
        }
    };
    drop(display);
    if team.rank() == 0 { output.score(&evaluations, &job.split, &name) } else { Ok(()) }
}

/// Processes on one machine take a GPU each, unless one was named or each sees only its own.
fn device_for(name: &str, local_rank: Option<usize>) -> Result<Device> {
    match (select_device(name)?, local_rank) {
        (Device::Cuda(_), Some(rank)) if !name.contains(':') && tch::Cuda::device_count() > 1 => {
            Ok(select_device(&format!("cuda:{rank}"))?)
        }
        (device, _) => Ok(device),
    }
}

/// Where a run trains, and why not on a GPU if that may come as a surprise.
fn describe_device(device: Device) -> String {
    let Device::Cuda(gpu) = device else {
        let unused = !tch::Cuda::is_available() && Path::new("/dev/nvidiactl").exists();
        let why = unused.then_some(", since this libtorch cannot use the GPU; see docs/install.md");
        let threads = tch::get_num_threads();
        let plural = if threads == 1 { "" } else { "s" };
        return format!(
            "Training on the CPU with {threads} thread{plural}{}",
            why.unwrap_or_default()
        );
    };
    format!("Training on the GPU cuda:{gpu}")
}

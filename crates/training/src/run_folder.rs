use crate::{EpochMetrics, Error, Result, RunConfig, Team};
use datasets::Split;
use models::MODEL_FILE;
use models::archive::write_atomically;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

const CONFIG: &str = "config.toml";
const METRICS: &str = "metrics.jsonl";
const REPORT: &str = "report.html";
const CHECKPOINT: &str = "checkpoint.safetensors";

/// A run's folder, held against other processes until this is dropped.
pub struct RunFolder {
    path: PathBuf,
    /// Only the process that holds it writes.
    lock: Option<File>,
}

impl RunFolder {
    /// Refuses a folder whose files this run would overwrite, or could not continue.
    pub fn check(path: &Path, config: &RunConfig, resume: bool) -> Result<()> {
        if ![CONFIG, METRICS, CHECKPOINT, MODEL_FILE, REPORT]
            .iter()
            .any(|file| path.join(file).exists())
        {
            return Ok(());
        } else if !resume {
            return Err(Error::EarlierRun(path.into()));
        }
        let change = config.change_from(&Self::config_in(path)?)?;
        change.map_or(Ok(()), |change| Err(Error::Changed { folder: path.into(), change }))
    }

    pub fn config_in(path: &Path) -> Result<RunConfig> {
        Ok(RunConfig::read(&path.join(CONFIG))?)
    }

    pub fn open(path: &Path, config: &RunConfig, resume: bool, team: &dyn Team) -> Result<Self> {
        // Every process has looked for an earlier run before this one's first file appears.
        team.wait();
        let mut folder = Self { path: path.into(), lock: None };
        if team.leads() {
            let lock = fs::create_dir_all(path)
                .and_then(|()| File::options().append(true).create(true).open(path.join(".lock")));
            let lock = lock.map_err(|error| Error::file(path, error))?;
            if let Err(TryLockError::WouldBlock) = lock.try_lock() {
                return Err(Error::RunInUse(path.into()));
            }
            folder.lock = Some(lock);
            Self::check(path, config, resume)?;
        }
        if !path.join(CONFIG).exists() {
            folder.write(&path.join(CONFIG), || Ok(config.to_toml()?))?;
        }
        Ok(folder)
    }

    pub fn if_leader(&self, write: impl FnOnce() -> Result<()>) -> Result<()> {
        if self.lock.is_some() { write() } else { Ok(()) }
    }

    pub fn write(&self, path: &Path, text: impl FnOnce() -> Result<String>) -> Result<()> {
        self.if_leader(|| Ok(write_atomically(path, text()?.as_bytes())?))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn report(&self) -> PathBuf {
        self.path.join(REPORT)
    }

    pub fn checkpoint(&self) -> PathBuf {
        self.path.join(CHECKPOINT)
    }

    pub fn model(&self) -> PathBuf {
        self.path.join(MODEL_FILE)
    }

    pub fn data_changed(&self) -> Error {
        let change =
            "the training clips, their labels, the starting model or the steps in an epoch have changed".into();
        Error::Changed { folder: self.path.clone(), change }
    }

    /// Written whole, so that it always agrees with a checkpoint.
    pub fn write_metrics(&self, history: &[EpochMetrics]) -> Result<()> {
        let path = self.path.join(METRICS);
        let lines =
            history.iter().map(|epoch| serde_json::to_string(epoch).map(|line| line + "\n"));
        self.write(&path, || {
            lines.collect::<serde_json::Result<_>>().map_err(|e| Error::file(&path, e))
        })
    }
}

/// The first of `runs/<data set>-1`, `runs/<data set>-2`, ... that does not exist.
pub fn new_run_folder(split: &Split) -> PathBuf {
    // The name may come from a downloaded `dataset.toml`, and must not steer the path.
    let name = split.dataset.replace(|letter: char| !letter.is_alphanumeric(), "-");
    let mut paths = (1..u32::MAX).map(|number| Path::new("runs").join(format!("{name}-{number}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

//! The work that needs libtorch. `pointact` hands it to `pointact-torch`, with the same arguments.

use crate::commands::{Bench, Pretrain, Train};
use crate::output::Output;
use anyhow::{Error, Result, anyhow};
use models::Backend;
use std::process::Command;
use std::sync::Arc;
use std::{env, io};

pub trait Libtorch {
    fn set_threads(&self, threads: u16);
    fn gpu(&self, name: &str) -> Result<Arc<dyn Backend>>;
    fn train(&self, command: Train, output: Output) -> Result<()>;
    fn pretrain(&self, command: Pretrain, output: Output) -> Result<()>;
    fn bench(&self, command: Bench, output: Output) -> Result<()>;
}

/// Starts the command again, so a command asks before it has read or written anything.
pub struct HandOver;

impl Libtorch for HandOver {
    fn set_threads(&self, _: u16) {}

    fn gpu(&self, _: &str) -> Result<Arc<dyn Backend>> {
        Err(hand_over("a GPU"))
    }

    fn train(&self, _: Train, _: Output) -> Result<()> {
        Err(hand_over("training"))
    }

    fn pretrain(&self, _: Pretrain, _: Output) -> Result<()> {
        Err(hand_over("training"))
    }

    fn bench(&self, _: Bench, _: Output) -> Result<()> {
        Err(hand_over("timing a training step, unlike `bench --inference`,"))
    }
}

/// It returns only if that failed.
fn hand_over(work: &str) -> Error {
    if !cfg!(feature = "train") {
        return anyhow!(
            "{work} needs libtorch, and this pointact was built without it\n  help: install it with its default features"
        );
    }
    let name = format!("pointact-torch{}", env::consts::EXE_SUFFIX);
    // Never from the search path, where it could be another version.
    let program = match env::current_exe().and_then(|own| own.canonicalize()) {
        Ok(own) => own.with_file_name(name),
        Err(error) => return error.into(),
    };
    let error = replace_with(Command::new(&program).args(env::args_os().skip(1)));
    let program = printable::name(program);
    anyhow!(
        "{work} needs {program}: {error}\n  help: keep pointact and pointact-torch in one folder"
    )
}

fn replace_with(command: &mut Command) -> io::Error {
    cfg_select! {
        unix => std::os::unix::process::CommandExt::exec(command),
        _ => {
            // Ctrl-C reaches the child too, which must be given time to save.
            let _ = ctrlc::set_handler(|| {});
            command.status().map_or_else(|e| e, |end| crate::process::exit(end.code().unwrap_or(1)))
        }
    }
}

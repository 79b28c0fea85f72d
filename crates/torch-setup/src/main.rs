//! `cargo torch ARGS`: makes sure of a libtorch that fits, then runs `cargo ARGS`.
#![allow(clippy::print_stderr, reason = "this is a program")]

mod install;
mod libtorch;
mod record;

use anyhow::{Context, Result};
use libtorch::{VERSION, check};
use std::env;
use std::path::{self, PathBuf};
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode> {
    let libtorch = choose()?;
    record::write(&libtorch)?;
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    if arguments.is_empty() {
        eprintln!("libtorch {VERSION} is in {}", libtorch.display());
        return Ok(ExitCode::SUCCESS);
    }

    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // `cargo run` describes this package to us. Build scripts that watch those variables would
    // run again whenever the user changed between `cargo torch` and plain `cargo`.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    let status =
        cargo.args(arguments).env("LIBTORCH", libtorch).status().context("cannot run cargo")?;
    Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}

/// The libtorch that the user names, else the last one used, else Python's, else our own.
fn choose() -> Result<PathBuf> {
    let recorded = record::read();
    // Cargo puts the recorded folder in LIBTORCH too, but that one is ours to replace.
    let named = env::var_os("LIBTORCH").filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(named) = named.filter(|named| Some(named) != recorded.as_ref()) {
        check(&named).context("LIBTORCH does not fit; unset it to have libtorch installed")?;
        return Ok(path::absolute(named)?);
    }
    if let Some(recorded) = recorded.filter(|folder| check(folder).is_ok()) {
        return Ok(recorded);
    }
    if let Some(existing) = libtorch::of_python() {
        match check(&existing) {
            Ok(()) => {
                eprintln!("Using the PyTorch in {}", existing.display());
                return Ok(existing);
            }
            Err(reason) => eprintln!("Not using Python's PyTorch: {reason}"),
        }
    }
    install::into_user_cache()
}

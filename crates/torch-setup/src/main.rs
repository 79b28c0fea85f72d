//! `cargo torch ARGS`: makes sure of a libtorch that fits, then runs `cargo ARGS`.
#![allow(clippy::print_stderr, reason = "this is a program")]

mod backend;
mod install;
mod libtorch;
mod record;

use anyhow::{Context, Result, ensure};
use backend::Backend;
use libtorch::{check, has_cuda};
use std::env;
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitCode};
use torch_link::release;

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode> {
    let (version, asked) = (release::wanted(), Backend::asked()?);
    let libtorch = choose(version, asked)?;
    if release::other_lock_file().is_none() {
        record::write(&libtorch, asked)?;
    }
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    if arguments.is_empty() {
        let with = if has_cuda(&libtorch) { "with" } else { "without" };
        eprintln!("libtorch {version}, {with} CUDA, is in {}", libtorch.display());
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
    if cfg!(windows) {
        // An executable cannot record where its libraries are, and looks for them on the path.
        let libraries = libtorch.join("lib");
        let mut folders: Vec<_> =
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        if !folders.contains(&libraries) {
            eprintln!("To run pointact without cargo torch, add {} to PATH", libraries.display());
            folders.insert(0, libraries);
            cargo.env("PATH", env::join_paths(folders)?);
        }
    }
    let status =
        cargo.args(arguments).env("LIBTORCH", libtorch).status().context("cannot run cargo")?;
    Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}

/// The libtorch that the user names, else the last one used, else Python's, else our own.
fn choose(version: &str, asked: Option<Backend>) -> Result<PathBuf> {
    let recorded = record::read();
    // Cargo puts the recorded folder in LIBTORCH too, but that one is ours to replace.
    let named = env::var_os("LIBTORCH").filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(named) = named.filter(|named| Some(named) != recorded.as_ref()) {
        let found = release::installed_in(&named).with_context(|| {
            format!(
                "LIBTORCH, {}, holds no libtorch; unset it to have one installed",
                named.display()
            )
        })?;
        ensure!(found == version, release::advice(&found, version));
        return Ok(path::absolute(named)?);
    }

    let (backend, obstacle) = asked.map_or_else(Backend::of_machine, |asked| (asked, None));
    // One with CUDA also serves a machine with no GPU, such as a cluster's login node.
    let serves = |folder: &Path| {
        check(folder, version)?;
        ensure!(backend == Backend::Cpu || has_cuda(folder), "{} lacks CUDA", folder.display());
        Ok(())
    };
    if let Some(recorded) = recorded.filter(|folder| serves(folder).is_ok()) {
        return Ok(recorded);
    }
    if let Some(existing) = libtorch::of_python() {
        match serves(&existing) {
            Ok(()) => {
                eprintln!("Using the PyTorch in {}", existing.display());
                return Ok(existing);
            }
            Err(reason) => eprintln!("Not using Python's PyTorch: {reason}"),
        }
    }
    obstacle.inspect(|why| eprintln!("{why}"));
    install::into_user_cache(version, backend)
}

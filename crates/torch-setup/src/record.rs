//! Remembers the chosen libtorch in a file that `.cargo/config.toml` includes.

use crate::backend::{Backend, VARIABLE};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.cargo/libtorch.toml");

pub fn read() -> Option<PathBuf> {
    let config: toml::Table = fs::read_to_string(FILE).ok()?.parse().ok()?;
    config.get("env")?.get("LIBTORCH")?.as_str().map(PathBuf::from)
}

/// A backend that the user `asked` for is kept too, and cargo hands it to us the next time.
pub fn write(libtorch: &Path, asked: Option<Backend>) -> Result<()> {
    let folder = toml::Value::from(libtorch.to_str().context("libtorch's path is not UTF-8")?);
    let asked = asked.map(|backend| format!("{VARIABLE} = \"{}\"\n", backend.name()));
    let text = format!(
        "# Written by `cargo torch`. Delete it to choose again.\n[env]\nLIBTORCH = {folder}\n{}",
        asked.unwrap_or_default()
    );
    if fs::read_to_string(FILE).is_ok_and(|earlier| earlier == text) {
        return Ok(());
    }
    fs::write(FILE, text).with_context(|| format!("cannot write {FILE}"))
}

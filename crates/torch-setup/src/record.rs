//! Remembers the chosen libtorch in a file that `.cargo/config.toml` includes.

use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.cargo/libtorch.toml");

pub fn read() -> Option<PathBuf> {
    let config: toml::Table = fs::read_to_string(FILE).ok()?.parse().ok()?;
    config.get("env")?.get("LIBTORCH")?.as_str().map(PathBuf::from)
}

pub fn write(libtorch: &Path) -> Result<()> {
    if read().as_deref() == Some(libtorch) {
        return Ok(());
    }
    let folder = toml::Value::from(libtorch.to_str().context("libtorch's path is not UTF-8")?);
    let text = format!(
        "# Written by `cargo torch`. Delete it to choose again.\n[env]\nLIBTORCH = {folder}\n"
    );
    fs::write(FILE, text).with_context(|| format!("cannot write {FILE}"))
}

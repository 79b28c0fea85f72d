//! Configs as text: files, and `KEY=VALUE` changes.

use crate::{Error, Result, RunConfig};
use std::path::Path;
use toml::{Table, Value};

impl RunConfig {
    /// Reads a whole config, such as a run's own, or one that changes a preset named as `base`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_for(path, None)
    }

    /// The same, where `base` is [the preset for a data set](Self::preset_for).
    pub fn read_for(path: &Path, dataset: Option<&datasets::Dataset>) -> Result<Self> {
        let text = datasets::recordings::files::read_text(path)?;
        let mut changes: Table = text.parse().map_err(|error| Error::file(path, error))?;
        let Some(base) = changes.remove("base") else {
            let help = "help: to change only some keys, start with base = \"pointmapnet-small\"";
            return toml::from_str(&text)
                .map_err(|e| Error::file(path, format_args!("{e}  {help}")));
        };
        let changed =
            Self::preset_for(base.as_str().unwrap_or_default(), dataset).and_then(|mut config| {
                leaves("", changes.into())
                    .into_iter()
                    .try_for_each(|(key, value)| config.put(&key, value))?;
                Ok(config)
            });
        changed.map_err(|error| Error::file(path, error))
    }

    /// Changes one value, as in `training.epochs=10` or `network.encoder.levels.0.radius=0.2`.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let (key, text) = (assignment.split_once('='))
            .ok_or_else(|| Error::setting(assignment, "expected KEY=VALUE"))?;
        // A bare word is a string, since a shell has already eaten its quotes.
        self.put(key.trim(), text.trim().parse().unwrap_or_else(|_| text.trim().into()))
    }

    /// The whole config, as [`read`](Self::read) takes it.
    pub fn to_toml(&self) -> Result<String> {
        toml::to_string(self).map_err(|error| Error::setting("", error))
    }

    /// Says how `self` differs from `earlier`, by the first key that does.
    pub fn change_from(&self, earlier: &Self) -> Result<Option<String>> {
        let (now, before) = (leaves("", self.to_value()?), leaves("", earlier.to_value()?));
        let mut changes = now.into_iter().zip(before).filter(|(now, before)| now != before);
        Ok(changes
            .next()
            .map(|((key, now), (_, before))| format!("`{key}` was {before}, and is now {now}")))
    }

    /// Through text, where an `f32` keeps its short form.
    fn to_value(&self) -> Result<Value> {
        toml::from_str(&self.to_toml()?).map_err(|error| Error::setting("", error))
    }

    fn put(&mut self, key: &str, value: Value) -> Result<()> {
        let mut whole = self.to_value()?;
        let mut slot = &mut whole;
        for part in key.split('.') {
            let known = match slot {
                Value::Table(table) => table.keys().cloned().collect(),
                Value::Array(array) => (0..array.len()).map(|index| index.to_string()).collect(),
                _ => vec!["none".into()],
            };
            let inner = match part.parse::<usize>() {
                Ok(index) => slot.get_mut(index),
                Err(_) => slot.get_mut(part),
            };
            slot = inner.ok_or_else(|| Error::UnknownKey { key: key.into(), known })?;
        }
        *slot = value;
        *self = whole.try_into().map_err(|error| Error::setting(key, error.message()))?;
        Ok(())
    }
}

/// Every value that is not a table, with its dotted key.
fn leaves(key: &str, value: Value) -> Vec<(String, Value)> {
    let Value::Table(table) = value else { return vec![(key.into(), value)] };
    let dot = if key.is_empty() { "" } else { "." };
    table
        .into_iter()
        .flat_map(|(name, value)| leaves(&format!("{key}{dot}{name}"), value))
        .collect()
}

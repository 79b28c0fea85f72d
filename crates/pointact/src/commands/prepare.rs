use crate::arguments::{ConfigArguments, DataArguments};
use crate::display::Display;
use crate::output::Output;
use anyhow::Result;
use datasets::PreparedSet;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Prepare {
    #[command(flatten)]
    data: DataArguments,
    #[command(flatten)]
    config: ConfigArguments,
    /// Write a prepared set, which can be moved and given as --data, instead of filling the cache
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Prepare {
    pub fn run(self, output: Output) -> Result<()> {
        let dataset = self.data.open()?;
        let config = self.config.config(Some(&dataset))?;
        config.validate()?;
        let set = self.out.map(PreparedSet::begin).transpose()?;
        let cache = set.as_ref().map_or_else(|| self.data.cache(), PreparedSet::cache);
        let display = Display::with_bar();
        let clips =
            evaluation::prepare(dataset.entries(), &config.input, &cache, &|p| display.show(p))?;
        set.map_or(Ok(()), |set| set.finish(&dataset, &clips))?;
        drop(display);
        output.print(
            &format!("{}: {} clips are prepared", printable::name(dataset.name()), clips.len()),
            json!({"dataset": dataset.name(), "clips": clips.len()}),
        )
    }
}

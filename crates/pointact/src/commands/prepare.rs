use crate::arguments::{ConfigArguments, DataArguments};
use crate::display::Display;
use crate::output::Output;
use anyhow::Result;
use serde_json::json;

#[derive(clap::Args)]
pub struct Prepare {
    #[command(flatten)]
    data: DataArguments,
    #[command(flatten)]
    config: ConfigArguments,
}

impl Prepare {
    pub fn run(self, output: Output) -> Result<()> {
        let (config, dataset) = (self.config.config()?, self.data.open()?);
        config.validate()?;
        let display = Display::new();
        let clips =
            training::prepare(dataset.entries(), &config.input, &self.data.cache(), &|p| {
                display.show(p)
            })?
            .len();
        drop(display);
        output.print(
            &format!("{}: {clips} clips are prepared", dataset.name()),
            json!({"dataset": dataset.name(), "clips": clips}),
        )
    }
}

use crate::arguments::{ConfigArguments, DeviceArgument};
use crate::output::Output;
use anyhow::Result;
use serde_json::json;

#[derive(clap::Args)]
pub struct Bench {
    #[command(flatten)]
    config: ConfigArguments,
    /// Clips a training step [default: the model's training.batch]
    #[arg(long, value_name = "N")]
    batch: Option<usize>,
    #[command(flatten)]
    device: DeviceArgument,
}

impl Bench {
    pub fn run(self, output: Output) -> Result<()> {
        let mut config = self.config.config()?;
        config.training.batch = self.batch.unwrap_or(config.training.batch);
        let timings = training::bench(&config, self.device.select()?)?;
        let times = [timings.infer_per_clip, timings.train_per_clip, timings.draw_per_clip];
        let [infer, train, draw] = times.map(|time| 1e3 * time.as_secs_f64());
        let (batch, parameters) = (config.training.batch, timings.parameters);
        output.print(
            &format!("{parameters} parameters. A synthetic clip takes {infer:.2} ms to label, and {train:.2} ms to train on at batch {batch}."),
            json!({
                "infer_ms_per_clip": infer,
                "train_ms_per_clip": train,
                "draw_ms_per_clip": draw,
                "batch": batch,
                "parameters": parameters,
                "device_mb": timings.device_bytes.map(|bytes| bytes >> 20),
                "config": config,
            }),
        )
    }
}

use anyhow::{Result, ensure};
use graph_torch::select_device;
use pointact::commands::Bench;
use pointact::output::Output;
use serde_json::json;

pub fn run(command: Bench, output: Output) -> Result<()> {
    ensure!(!command.device.f32, "--f32 needs --inference");
    let mut config = command.config.config(None)?;
    config.training.batch = command.batch.unwrap_or(config.training.batch);
    let timings = training::bench(&config, select_device(&command.device.device)?)?;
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

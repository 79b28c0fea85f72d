use crate::Libtorch;
use crate::arguments::{ConfigArguments, DeviceArguments};
use crate::output::Output;
use anyhow::Result;
use datasets::Entry;
use models::Model;
use serde_json::json;

#[derive(clap::Args)]
pub struct Bench {
    #[command(flatten)]
    pub config: ConfigArguments,
    /// Clips a training step [default: the model's training.batch]
    #[arg(long, value_name = "N")]
    pub batch: Option<usize>,
    /// Time only the labelling, which needs no libtorch
    #[arg(long, conflicts_with = "batch")]
    inference: bool,
    #[command(flatten)]
    pub device: DeviceArguments,
}

impl Bench {
    pub fn run(self, output: Output, torch: &dyn Libtorch) -> Result<()> {
        if !self.inference {
            return torch.bench(self, output);
        }
        let (device, config) = (self.device.select(torch)?, self.config.config(None)?);
        let (dataset, clips) = evaluation::synthetic_clips(&config.input)?;
        let model = Model::new(config.model(), Entry::labels(dataset.entries()), 0, device)?;
        let infer = 1e3 * evaluation::time_labelling(&model, &clips, 2.0)?.as_secs_f64();
        let parameters = model.parameter_count();
        output.print(
            &format!("{parameters} parameters. A synthetic clip takes {infer:.2} ms to label."),
            json!({"infer_ms_per_clip": infer, "parameters": parameters, "config": config}),
        )
    }
}

use crate::output::Output;
use anyhow::Result;
use datasets::Synthetic;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Synth {
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many synthetic bodies; the last third are for testing
    #[arg(long, value_name = "N", default_value_t = Synthetic::default().subjects)]
    subjects: usize,
    /// How often each body performs each action
    #[arg(long, value_name = "N", default_value_t = Synthetic::default().takes)]
    takes: usize,
    /// Another seed gives other bodies and takes
    #[arg(long, value_name = "N", default_value_t = Synthetic::default().seed)]
    seed: u64,
}

impl Synth {
    pub fn run(self, output: Output) -> Result<()> {
        let synthetic = Synthetic { subjects: self.subjects, takes: self.takes, seed: self.seed };
        synthetic.write(&self.out)?;
        let (clips, folder) = (synthetic.dataset()?.entries().len(), self.out.to_string_lossy());
        let json = json!({"dataset": "synthetic", "clips": clips, "folder": folder});
        output.print(
            &format!("Wrote {clips} synthetic clips to {}", printable::name(&self.out)),
            json,
        )
    }
}

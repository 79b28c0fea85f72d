use crate::output::Output;
use anyhow::Result;
use datasets::{Motion, Synthetic, read_captures};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Synth {
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Draw this motion capture in place of the ten actions: a BVH file or a folder. Each file is a class
    #[arg(long, value_name = "PATH")]
    bvh: Option<PathBuf>,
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
        let captures = self.bvh.as_deref().map(read_captures).transpose()?.unwrap_or_default();
        let label =
            |file: &PathBuf| file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let labels: Vec<_> = captures.iter().map(|capture| label(&capture.1)).collect();
        let motions = match self.bvh {
            Some(_) => labels
                .iter()
                .map(String::as_str)
                .zip(captures.into_iter().map(|capture| capture.0))
                .collect(),
            None => Motion::actions().to_vec(),
        };
        let (clips, folder) =
            (synthetic.write_of(&motions, &self.out)?, self.out.to_string_lossy());
        let json = json!({"dataset": "synthetic", "clips": clips, "folder": folder});
        output.print(
            &format!("Wrote {clips} synthetic clips to {}", printable::name(&self.out)),
            json,
        )
    }
}

use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Pretrain {
    /// A folder of BVH files
    #[arg(long, value_name = "DIR")]
    pub bvh: PathBuf,
    /// The new file of weights
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Steps of 128 drawn frames [default: as many as the built-in one had]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub steps: Option<u32>,
    /// Teach the everyday model instead, on this many drawn clips a class
    #[arg(long, value_name = "CLIPS", num_args = 0..=1, default_missing_value = "800", conflicts_with = "steps", value_parser = clap::value_parser!(u32).range(4..=20_000))]
    pub everyday: Option<u32>,
    /// Decides the first weights and every draw
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

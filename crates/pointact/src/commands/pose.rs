use crate::output::Output;
use crate::scene::SceneArguments;
use anyhow::{Result, ensure};
use clips::Sensing;
use joints::{BodyEncoder, Joints, follow, is_body_sized, skeleton};
use recordings::Feed;
use serde_json::{Map, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Pose {
    /// A file of depth or points, or a folder of frames
    clip: PathBuf,
    /// One that `pretrain` wrote [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    encoder: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneArguments,
}

impl Pose {
    pub fn run(self, output: Output) -> Result<()> {
        let encoder = match &self.encoder {
            Some(path) => BodyEncoder::load(path)?,
            None => BodyEncoder::built_in()?.clone(),
        };
        let (scene, sensing) =
            (self.scene.options(), Sensing { level: true, ..Sensing::default() });
        let mut feed = Feed::replay(&self.clip, &scene, sensing)?;
        let (mut frame, mut shown, mut guesses, mut odd_size) = (0, Vec::new(), Vec::new(), None);
        while let Some(seen) = feed.next_frame()? {
            let metres = clips::longest_side(seen.cloud.points);
            if !is_body_sized(metres) {
                odd_size = odd_size.or((metres > 0.0).then_some(metres));
            } else if seen.cloud.points.len() >= joints::FEWEST_POINTS && !seen.stale {
                shown.push((frame, seen.time));
                guesses.push(encoder.guess(seen.cloud.points)?);
            }
            frame += 1;
        }
        let size = odd_size
            .map(|metres| format!(": what is in view measures {metres:.2} m"))
            .unwrap_or_default();
        ensure!(
            !guesses.is_empty(),
            "{}: no frame shows a body{size}\n  help: joints need one person in 32 points or more; check `depth_unit`, and cut out the room with `background`",
            printable::name(&self.clip)
        );
        shown
            .into_iter()
            .zip(follow(&guesses))
            .try_for_each(|((frame, time), joints)| print(output, frame, time, joints))
    }
}

fn print(output: Output, frame: usize, time: f64, joints: Joints) -> Result<()> {
    let joints = joints.map(|joint| joint.map(|metres| (f64::from(metres) * 1e3).round() / 1e3));
    let cells: String = joints.iter().map(|[x, y, z]| format!("\t{x:.3} {y:.3} {z:.3}")).collect();
    let named: Map<_, _> = skeleton::NAMES
        .into_iter()
        .zip(joints)
        .map(|(name, at)| (name.into(), json!(at)))
        .collect();
    let json = json!({"frame": frame, "time": time, "person": 1, "joints": named});
    output.print(&format!("{frame}\t{time:.3}\t1{cells}"), json)
}

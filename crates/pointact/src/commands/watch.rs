use crate::Libtorch;
use crate::arguments::DeviceArguments;
use crate::display::Display;
use crate::output::Output;
use crate::process;
use crate::scene::SceneArguments;
use anyhow::{Context, Result, ensure};
use models::{Event, Live, LiveOptions, Model};
use recordings::{Feed, Problem};
use serde_json::json;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Watch {
    /// A run folder, a model file, everyday, pointmap-lite-msr or pointmap-lite-utd
    model: PathBuf,
    /// A clip, a folder that is filling with frames, or - for stdin: raw 16-bit frames, or with no camera a table of points
    source: PathBuf,
    /// The size of raw frames [default: the camera's]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[usize; 2]>,
    /// Stop once a folder has had no new frame for this long
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    wait: Duration,
    /// How far from chance (0) to certainty (1) a score must be to name an action
    #[arg(long, value_name = "SHARE", default_value_t = LiveOptions::default().confidence, value_parser = share)]
    confidence: f32,
    /// A frame with fewer points has nobody in it
    #[arg(long, value_name = "N", default_value_t = LiveOptions::default().min_points)]
    min_points: usize,
    #[command(flatten)]
    scene: SceneArguments,
    #[command(flatten)]
    device: DeviceArguments,
}

const FEW: usize = 8;

impl Watch {
    pub fn run(self, output: Output, torch: &dyn Libtorch) -> Result<()> {
        let model = Model::load(&self.model, self.device.select(torch)?)?;
        model.warm_up()?;
        let (scene, sensing) = (self.scene.options(), model.config().input.sensing);
        let mut feed = match self.source.as_os_str() == "-" {
            true => Feed::stream(std::io::stdin(), self.size, &scene, sensing)?,
            false => Feed::open(&self.source, &scene, sensing, self.wait)?,
        };
        // The first signal ends the stream in good order, and a second is in a hurry.
        let mut stopper = Some(feed.stopper());
        ctrlc::set_handler(move || {
            stopper.take().map_or_else(|| process::exit(130), |feed| feed.stop())
        })?;
        let mut live = Live::new(
            &model,
            LiveOptions { confidence: self.confidence, min_points: self.min_points },
        );
        let print = |Event { start, end, what, score }: Event| {
            let label = what.label();
            let json = json!({"start": start, "end": end, "label": label, "score": score});
            output.print(
                &format!("{start:.2}\t{end:.2}\t{}\t{score:.3}", printable::name(label)),
                json,
            )
        };

        let (display, mut stale, mut measured) = (Display::lines_only(), false, false);
        let (mut dropped, mut missing) = (0, 0);
        display.note(&format!("Watching {}", printable::name(&self.source)));
        let mut follow = || -> Result<()> {
            while let Some(frame) = feed.next_frame()? {
                if frame.stale && !stale {
                    display.note(&format!(
                        "note: at {:.1} s, {}",
                        frame.time,
                        Problem::StaleBackground
                    ));
                }
                (stale, dropped, missing) = (frame.stale, frame.dropped, frame.missing);
                model.check_up(frame.origin)?;
                // What a stale background leaves is furniture, which must not become an action.
                let event = if stale {
                    live.skip(frame.time)
                } else {
                    live.push_cloud(frame.time, frame.cloud)?
                };
                // A few returns have no size to speak of.
                if !measured && !stale && frame.cloud.points.len() > FEW && !sensing.declutter {
                    let metres = clips::longest_side(frame.cloud.points);
                    display.check_size(metres, frame.origin.kind, model.trained_on());
                    measured = true;
                }
                event.map_or(Ok(()), print)?;
            }
            Ok(())
        };
        // What was going on when the source failed has still happened.
        let followed = follow();
        let finished =
            live.finish().map_err(Into::into).and_then(|last| last.map_or(Ok(()), print));
        if missing > 0 {
            display.note(&format!(
                "note: {missing} frames are missing, by the numbers or times of the others"
            ));
        }
        if dropped > 0 {
            display.note(&format!("note: {dropped} frames were dropped to keep up"));
        }
        followed.and(finished)
    }
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds: f64 = text.parse()?;
    ensure!(seconds >= 0.0, "expected a number of seconds from 0 up");
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

fn size(text: &str) -> Result<[usize; 2]> {
    let (width, height) =
        text.split_once(['x', 'X', '×']).context("expected a size such as 640x480")?;
    Ok([width.parse()?, height.parse()?])
}

fn share(text: &str) -> Result<f32> {
    Some(text.parse()?)
        .filter(|share| (0.0..=1.0).contains(share))
        .context("expected a number from 0 to 1")
}

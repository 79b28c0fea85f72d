//! The steps from a file to a person's points.

use crate::median;
use anyhow::Result;
use clap::ValueEnum;
use datasets::{Frame, Source};
use depth2cloud::ndarray::Array2;
use depth2cloud::{Background, BackgroundLearner, Foreground, Plane, Room, Unprojector};
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;
use voxel::Grid;

/// The clip's first frames show the empty room.
const EMPTY_FRAMES: usize = 30;

#[derive(Clone, Copy, ValueEnum)]
pub enum Stage {
    Decode,
    Unproject,
    DepthMaps,
    Background,
    Foreground,
    Floor,
    Downsample,
}

pub fn time(stage: Stage, clip: &Path) -> Result<Duration> {
    let source = Source::open(clip, &Default::default())?;
    if let Stage::Decode = stage {
        return median(|| Ok(source.for_each_stored_frame(|frame| keep(frame))?));
    }
    let (unprojector, mut frames) = (source.unprojector()?, Vec::new());
    source.for_each_stored_frame(|frame| {
        if let Frame::U16(depth) = frame {
            frames.push(depth.to_owned());
        }
        Ok(())
    })?;
    let (empty, busy) = frames.split_at(EMPTY_FRAMES);
    let mut cloud = unprojector.unproject(busy[0].view())?;
    let room = Room { background: Some(learn(&unprojector, empty)?.into()), ..Room::default() };
    let mut foreground = Foreground::new(unprojector.clone(), room)?;
    median(|| match stage {
        Stage::Decode => Ok(()),
        Stage::Unproject => {
            Ok(busy.iter().try_for_each(|f| unprojector.unproject_into(f.view(), &mut cloud))?)
        }
        Stage::DepthMaps => {
            let mut maps = depth2cloud::DepthMaps::new(busy[0].view());
            busy[1..].iter().try_for_each(|frame| maps.push(frame.view()))?;
            keep((maps.dmi(), maps.dmm()))
        }
        Stage::Background => keep(learn(&unprojector, empty)?),
        Stage::Foreground => {
            Ok(busy.iter().try_for_each(|frame| foreground.extract(frame.view(), &mut cloud))?)
        }
        Stage::Floor => keep(Plane::floor_of(&cloud)?),
        Stage::Downsample => keep(voxel::downsample(Grid::from_corner(&cloud, 0.035)?, &cloud)?),
    })
}

fn learn(unprojector: &Unprojector, frames: &[Array2<u16>]) -> Result<Background> {
    let mut learner = BackgroundLearner::new(unprojector.clone());
    frames.iter().try_for_each(|frame| learner.push(frame.view()))?;
    Ok(learner.finish())
}

/// Stops the compiler from leaving out the work behind a result.
fn keep<E>(result: impl Sized) -> Result<(), E> {
    black_box(result);
    Ok(())
}

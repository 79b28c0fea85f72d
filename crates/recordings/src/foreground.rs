//! A clip's foreground, frame by frame.

use crate::converter::Converter;
use crate::error::At;
use crate::formats::read_frame;
use crate::source::read_prepared;
use crate::{Capture, Problem, Result, Source, Step};
use clips::{Clip, Cloud, Origin, PreparedClip, Sensing, Storage, Timing};
use rayon::prelude::*;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Points of one clip that are held at once, before it is thinned as a whole.
pub const MAX_POINTS: usize = 1 << 26;
/// Frames that are worth a task, which begins by copying the room's masks.
const A_TASK: usize = 12;

/// What has been made of each of a clip's frames.
#[derive(Debug)]
pub struct Collected<T> {
    pub frames: Vec<T>,
    pub timing: Timing,
    pub origin: Origin,
}

impl Source {
    /// Every frame's foreground, upright and in metres, at the mean rate of the frames.
    ///
    /// It knows nothing of a model. [`prepare`](Self::prepare) also levels the points, and keeps
    /// their channels and each frame's time.
    pub fn read(&self) -> Result<Clip> {
        let keep = |frame: Cloud| Ok(frame.points.to_vec());
        let Collected { frames, timing, .. } =
            self.collect(Sensing::default(), MAX_POINTS, usize::MAX, keep)?;
        Ok(Clip {
            fps: (frames.len().max(1) as f64 / timing.seconds().max(timing.step)) as f32,
            frames,
        })
    }

    /// The clip as a model's recipe stores it. Each frame is thinned as it comes.
    pub fn prepare(&self, storage: Storage) -> Result<PreparedClip> {
        if let Some(file) = self.prepared_file() {
            let clip = read_prepared(file)?;
            let clip = if storage.has_joints() { clip.with_joints().at(file)? } else { clip };
            return clip.check_storage(storage).map(|()| clip).at(file);
        }
        let thin = |frame: Cloud| Ok(storage.thin_cloud(frame)?);
        let Collected { frames, timing, origin } =
            self.collect(storage.sensing, MAX_POINTS, storage.points_a_frame(), thin)?;
        let clip = storage.assemble_timed(&frames.iter().collect::<Vec<_>>(), &timing);
        Ok(clip.at(self.path())?.with_origin(origin))
    }

    /// What `keep` makes of each frame's foreground. It keeps up to `a_frame` points of one.
    pub(crate) fn collect<T: Send>(
        &self,
        sensing: Sensing,
        limit: usize,
        a_frame: usize,
        keep: impl Fn(Cloud) -> std::result::Result<T, Problem> + Sync,
    ) -> Result<Collected<T>> {
        let scene = self.scene()?.sensed(sensing);
        let [held, stale] = [0; 2].map(AtomicUsize::new);
        let take = |capture: Capture, converter: &mut Converter| {
            let cloud = converter.convert(&capture)?;
            let count = cloud.points.len().min(a_frame);
            if held.fetch_add(count, Ordering::Relaxed) + count > limit {
                let what = format!("it is past the limit of {limit} points a clip");
                return Err(Problem::fixable(
                    what,
                    "cut it with `start` and `end`, or cut out the room",
                ));
            }
            let kept = keep(cloud)?;
            stale.fetch_add(converter.is_stale().into(), Ordering::Relaxed);
            Ok(kept)
        };
        let read = |files: &[PathBuf], converter: &mut Converter| {
            let mut frames = Vec::new();
            let visit =
                &mut |capture: Capture| take(capture, converter).map(|kept| frames.push(kept));
            files.iter().try_for_each(|file| read_frame(file, Step::NEXT, &scene, visit))?;
            Result::Ok(frames)
        };

        let (mut converter, mut frames, mut steps) =
            (Converter::new(scene.clone()), Vec::new(), Vec::new());
        let opened = self.opened(&scene)?;
        if let Some((mut rest, own)) = opened.frame_files()? {
            steps.extend(own);
            // The first frame with any points decides the floor. The rest can be read side by side.
            while let Some(next) = rest.split_off(..1) {
                frames.extend(read(next, &mut converter)?);
                if converter.is_settled() {
                    break;
                }
            }
            let a_task = rest.len().div_ceil(2 * rayon::current_num_threads()).max(A_TASK);
            let parts = rest.par_chunks(a_task).map(|files| read(files, &mut converter.clone()));
            for part in parts.collect::<Vec<_>>() {
                frames.extend(part?);
            }
        } else {
            opened.read(&scene, &mut |capture| {
                steps.push(capture.step);
                take(capture, &mut converter).map(|kept| frames.push(kept))
            })?;
        }
        if 2 * stale.into_inner() > frames.len() {
            return Err(Problem::StaleBackground.at(self.path()));
        }
        Ok(Collected { frames, timing: scene.clock().timing(&steps).0, origin: converter.origin() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frame_that_passes_the_limit_is_never_kept() {
        let source = Source::of_clip("clip", [[[0.0, 0.0, 2.0]; 20]; 9].into_iter().collect());
        let kept = AtomicUsize::new(0);
        let refused = source
            .collect(Sensing::default(), 35, 10, |_| Ok(kept.fetch_add(1, Ordering::Relaxed)));
        assert!(refused.unwrap_err().to_string().contains("limit of 35 points"));
        assert_eq!(kept.into_inner(), 3);
    }
}

//! A clip's foreground, frame by frame.

use crate::converter::Converter;
use crate::error::At;
use crate::formats::{Frames, Video};
use crate::source::read_prepared;
use crate::{Frame, Problem, Result, Source};
use clips::{Clip, Point, PreparedClip, Storage};
use rayon::prelude::*;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Points of one clip that are held at once, before it is thinned as a whole.
pub const MAX_POINTS: usize = 1 << 26;
/// Frames that are worth a task, which begins by copying the room's masks.
const A_TASK: usize = 12;

impl Source {
    /// Every frame's foreground, upright and in metres.
    pub fn read(&self) -> Result<Clip> {
        let frames = self.collect(MAX_POINTS, usize::MAX, |frame| Ok(frame.to_vec()))?;
        Ok(Clip { frames, fps: self.scene()?.fps() })
    }

    /// The same as preparing what [`read`](Self::read) gives, but it thins each frame as it comes.
    pub fn prepare(&self, storage: Storage) -> Result<PreparedClip> {
        if let Some(file) = self.prepared_file() {
            let clip = read_prepared(file)?;
            let (found, expected) = (clip.storage(), storage);
            return (found == expected)
                .then_some(clip)
                .ok_or(clips::Error::OtherStorage { found, expected })
                .at(file);
        }
        let a_frame = if let Storage::Points { count, .. } = storage { count } else { usize::MAX };
        let frames = self.collect(MAX_POINTS, a_frame, |frame| Ok(storage.thin(frame)?))?;
        storage.assemble(&frames, self.scene()?.fps()).at(self.path())
    }

    /// What `keep` makes of each frame's foreground. It keeps up to `a_frame` points of one.
    pub(crate) fn collect<T: Send>(
        &self,
        limit: usize,
        a_frame: usize,
        keep: impl Fn(&[Point]) -> std::result::Result<T, Problem> + Sync,
    ) -> Result<Vec<T>> {
        let scene = self.scene()?;
        let (camera, [held, stale]) = (scene.camera, [0; 2].map(AtomicUsize::new));
        let take = |frame: Frame, converter: &mut Converter| {
            let points = converter.convert(frame)?;
            let count = points.len().min(a_frame);
            if held.fetch_add(count, Ordering::Relaxed) + count > limit {
                let what = format!("it is past the limit of {limit} points a clip");
                return Err(Problem::fixable(
                    what,
                    "cut it with `start` and `end`, or cut out the room",
                ));
            }
            let kept = keep(points)?;
            stale.fetch_add(converter.is_stale().into(), Ordering::Relaxed);
            Ok(kept)
        };
        let read = |files: &[PathBuf], converter: &mut Converter| {
            let mut frames = Vec::new();
            Video::Folder(files.into()).read(
                self.path(),
                &Frames::default(),
                camera,
                &mut |frame| take(frame, converter).map(|kept| frames.push(kept)),
            )?;
            Result::Ok(frames)
        };

        let (mut converter, mut frames) = (Converter::new(scene), Vec::new());
        if let Some(files) = self.frame_files()? {
            // The first frame with any points decides the floor. The rest can be read side by side.
            let mut rest = &files[..];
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
            self.for_each_stored_frame(|frame| {
                take(frame, &mut converter).map(|kept| frames.push(kept))
            })?;
        }
        if 2 * stale.into_inner() > frames.len() {
            Err(Problem::StaleBackground.at(self.path()))
        } else {
            Ok(frames)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frame_that_passes_the_limit_is_never_kept() {
        let source = Source::of_clip("clip", [[[0.0, 0.0, 2.0]; 20]; 9].into_iter().collect());
        let kept = AtomicUsize::new(0);
        let refused = source.collect(35, 10, |_| Ok(kept.fetch_add(1, Ordering::Relaxed)));
        assert!(refused.unwrap_err().to_string().contains("limit of 35 points"));
        assert_eq!(kept.into_inner(), 3);
    }
}

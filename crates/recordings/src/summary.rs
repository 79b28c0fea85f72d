//! What a clip holds, in a few figures.

use crate::converter::Converter;
use crate::error::At;
use crate::foreground::{Collected, MAX_POINTS};
use crate::sketch::{are_wild, sketch};
use crate::source::read_prepared;
use crate::{Frame, Problem, Result, Scene, Source};
use clips::{Cloud, Kept, Measures, Recorded, Sensing, Storage, Thinning};
use depth2cloud::DepthMaps;

/// What a clip holds, before anything is cut away.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// All frames, empty ones too.
    pub frames: usize,
    /// Frames with no point left, which models do not see.
    pub empty_frames: usize,
    /// Frames that were lost between them, by their numbers or their times.
    pub missing_frames: u64,
    /// From the first frame to the end of the last.
    pub seconds: f64,
    /// What the frames are.
    pub kind: Recorded,
    /// Valid pixels or points, over all frames.
    pub points: usize,
    /// Their mean in metres, if there are any.
    pub mean: Option<[f64; 3]>,
    /// How many of them the scene's foreground settings keep.
    pub foreground: usize,
    /// The [longest side](clips::longest_side) of the first foreground that there is.
    pub metres: Option<f32>,
    /// Whether the foreground has [wild points](clips::has_wild_points).
    pub wild: bool,
}

/// What [`Source::survey`] finds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Survey {
    /// Its size and distance, among others.
    pub measures: Measures,
    /// Whether it has [wild points](clips::has_wild_points).
    pub wild: bool,
}

impl Source {
    /// Reads the whole clip, and keeps only what a data set's clips are compared by.
    pub fn survey(&self) -> Result<Survey> {
        if let Some(file) = self.prepared_file() {
            return Ok(Survey { measures: read_prepared(file)?.measures(), wild: false });
        }
        const POINTS: usize = 256;
        let kept = Kept::Points {
            count: POINTS,
            thinning: Thinning::Random,
            stillness: false,
            joints: false,
        };
        let storage = Storage { kept, sensing: Sensing::default() };
        let keep = |frame: Cloud| Ok((sketch(frame.points), storage.thin_cloud(frame)?));
        let Collected { frames, timing, origin } =
            self.collect(storage.sensing, MAX_POINTS, POINTS, keep)?;
        let clip = storage
            .assemble_timed(&frames.iter().map(|frame| &frame.1).collect::<Vec<_>>(), &timing);
        let wild = are_wild(frames.iter().map(|frame| &frame.0));
        Ok(Survey { measures: clip.at(self.path())?.with_origin(origin).measures(), wild })
    }

    /// Reads the whole clip and counts what is in it.
    pub fn summary(&self) -> Result<Summary> {
        let scene = self.scene()?;
        let whole_room = scene.room.uncut();
        let mut cut = (scene.room != whole_room).then(|| Converter::new(scene.clone()));
        let mut whole = Converter::new(Scene { room: whole_room, ..scene.clone() });
        let (mut summary, mut sum, mut sketches) = (Summary::default(), [0.0; 3], Vec::new());
        let mut steps = Vec::new();
        self.opened(&scene)?.read(&scene, &mut |capture| {
            let points = whole.convert(&capture)?.points;
            let kept = cut
                .as_mut()
                .map(|cut| cut.convert(&capture))
                .transpose()?
                .map_or(points, |cut| cut.points);
            steps.push(capture.step);
            summary.metres =
                summary.metres.or_else(|| (!kept.is_empty()).then(|| clips::longest_side(kept)));
            sketches.push(sketch(kept));
            summary.frames += 1;
            summary.empty_frames += usize::from(kept.is_empty());
            summary.points += points.len();
            summary.foreground += kept.len();
            sum = points
                .iter()
                .fold(sum, |sum, p| [0, 1, 2].map(|axis| sum[axis] + f64::from(p[axis])));
            Ok(())
        })?;
        let (timing, missing) = scene.clock().timing(&steps);
        (summary.seconds, summary.missing_frames) = (timing.seconds(), missing);
        (summary.wild, summary.kind) = (are_wild(&sketches), whole.origin().kind);
        summary.mean = (summary.points > 0).then(|| sum.map(|sum| sum / summary.points as f64));
        Ok(summary)
    }

    /// Its depth motion image and map.
    pub fn depth_maps(&self) -> Result<DepthMaps> {
        let mut maps = None;
        self.for_each_stored_frame(|frame| match frame {
            Frame::U16(depth) => {
                Ok(maps.get_or_insert_with(|| DepthMaps::new(depth)).push(depth)?)
            }
            Frame::F32(depth) => {
                Ok(maps.get_or_insert_with(|| DepthMaps::new(depth)).push(depth)?)
            }
            Frame::Points(_) => Err(Problem::invalid("depth maps need depth frames, not points")),
        })?;
        maps.ok_or_else(|| Problem::invalid("it has no frames").at(self.path()))
    }
}

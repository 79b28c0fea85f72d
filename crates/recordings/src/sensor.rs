//! What kind of sensor some clips come from, which decides what a new model takes from them.

use crate::error::At;
use crate::source::read_prepared;
use crate::{Frame, Result, Source};
use clips::{Channels, Kept, PreparedClip, Sensing, Storage, Thinning};

/// Clouds with more points a frame than this have surfaces, and no clutter in a radar's sense.
const DENSE: usize = 2048;
/// Points a frame below which a cloud is a few returns, and no longer a body's shape.
const SPARSE: usize = 96;

/// What a sensor that gives clouds has to offer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sensor {
    /// What a model should take from it.
    pub sensing: Sensing,
    /// How many points nine frames in ten have at most, once clutter is left out.
    pub points: usize,
    /// The usual number of frames in a clip.
    pub frames: usize,
}

impl Sensor {
    /// Whether its frames are a few returns each, as a radar's are.
    pub fn is_sparse(&self) -> bool {
        self.points <= SPARSE
            || self.sensing.channels.velocity().is_some() && self.points < DENSE / 4
    }

    /// By reading these clips. It is `None` for depth cameras, unless the clips are prepared.
    ///
    /// It passes over clips that cannot be read, since preparing them will tell.
    pub fn of(sources: &[&Source]) -> Result<Option<Self>> {
        let Some(first) = sources.first() else { return Ok(None) };
        if first.prepared_file().is_some() {
            let clips: Vec<_> =
                sources.iter().filter_map(|s| read_prepared(s.prepared_file()?).ok()).collect();
            return Ok(clips.first().map(|clip| Self::seen_in(&clips, clip.storage().sensing)));
        }
        let offers: Option<Vec<_>> =
            sources.iter().filter_map(|source| source.offers().ok()).collect();
        let Some(offered) = offers.into_iter().flatten().flatten().min_by_key(|names| names.len())
        else {
            return Ok(None);
        };
        let scene = first.scene()?;
        let chosen = Channels::new(scene.columns.channels()).at(first.path())?;
        let channels = scene.channels.unwrap_or(if chosen.is_empty() {
            Channels::new(offered)?
        } else {
            chosen
        });

        let read = |declutter| {
            let kept = Kept::Points {
                count: DENSE,
                thinning: Thinning::Random,
                stillness: false,
                joints: false,
            };
            let sensing = Sensing { channels, level: true, declutter };
            let clips =
                sources.iter().filter_map(|source| source.prepare(Storage { kept, sensing }).ok());
            Self::seen_in(&clips.collect::<Vec<_>>(), sensing)
        };
        let whole = read(false);
        let cleared = (whole.points < DENSE).then(|| read(true));
        let is_radar = channels.velocity().is_some();
        Ok(Some(
            cleared
                .filter(|cleared| {
                    is_radar || cleared.is_sparse() && 3 * cleared.points < 2 * whole.points
                })
                .unwrap_or(whole),
        ))
    }

    fn seen_in(clips: &[PreparedClip], sensing: Sensing) -> Self {
        let ranked = |mut counts: Vec<usize>, tenths: usize| {
            counts.sort_unstable();
            counts.get(counts.len() * tenths / 10).copied().unwrap_or(DENSE)
        };
        let points = ranked(clips.iter().flat_map(PreparedClip::counts).collect(), 9);
        Self {
            sensing,
            points,
            frames: ranked(clips.iter().map(|clip| clip.counts().count()).collect(), 5),
        }
    }
}

impl Source {
    /// The channels that the scene names, if it does.
    pub fn named_channels(&self) -> Option<Channels> {
        self.scene().ok()?.channels
    }

    /// `None` for depth. Else the channels that its first points could give, if it has any points.
    fn offers(&self) -> Result<Option<Option<&'static [&'static str]>>> {
        let offers = self.first_with(&self.scene()?, |capture| match capture.frame {
            Frame::Points([]) => None,
            Frame::Points(_) => Some(Some(capture.offers)),
            _ => Some(None),
        })?;
        Ok(offers.map_or(Some(None), |offers| offers.map(Some)))
    }
}

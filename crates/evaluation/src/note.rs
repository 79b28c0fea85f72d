use models::Provenance;
use std::fmt;

/// The sizes that people, or a hand and its surroundings, have.
const USUAL_METRES: std::ops::Range<f32> = 0.5..6.0;
/// How many times larger or smaller than the training clips others may be.
const LEEWAY: f32 = 2.0;

/// Something about the data that the user should hear of, though it may be right.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Note {
    OddSize { metres: f32, trained: Option<f32> },
    NoKeyVoxels { clips: usize, total: usize },
    MixedUnits(crate::MixedUnits),
}

impl Note {
    /// Whether a clip's [longest side](clips::Measures::metres) hints at a wrong unit or camera.
    pub fn of_size(metres: f32, trained_on: Option<&Provenance>) -> Option<Self> {
        let trained = trained_on.map(|trained_on| trained_on.metres);
        let usual = trained.map_or(USUAL_METRES, |trained| trained / LEEWAY..trained * LEEWAY);
        (!usual.contains(&metres)).then_some(Self::OddSize { metres, trained })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::MixedUnits(ref clips) => clips.fmt(formatter),
            Self::OddSize { metres, trained } => {
                let usual = trained.map_or("a person is about 1.7 m".into(), |trained| {
                    format!("the model was trained on {trained:.2} m")
                });
                let help = "check `depth_unit` and `camera`, or cut out the room with `background`";
                write!(
                    formatter,
                    "what is in view measures {metres:.2} m, but {usual}\n  help: {help}"
                )
            }
            Self::NoKeyVoxels { clips, total } => write!(
                formatter,
                "{clips} of {total} clips have no key voxel, so their fine stream sees all voxels"
            ),
        }
    }
}

use clips::Recorded;
use models::Provenance;
use std::fmt;

/// The sizes that people, or a hand and its surroundings, have.
const USUAL_METRES: std::ops::Range<f32> = 0.5..6.0;
/// How many times larger or smaller than the training clips others may be.
const LEEWAY: f32 = 2.0;
/// A radar's returns vary by this many times more, from a hand's to the far wall's.
const OF_CLOUDS: f32 = 2.5;

/// Something about the data that the user should hear of, though it may be right.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Note {
    OddSize { metres: f32, trained: Option<f32>, kind: Recorded },
    UnusedChannels(Vec<String>),
    MirrorImages([String; 2]),
    NoKeyVoxels { clips: usize, total: usize },
    MixedUnits(crate::MixedUnits),
}

impl Note {
    /// Whether a clip's [longest side](clips::Measures::metres) hints at a wrong unit or camera.
    pub fn of_size(metres: f32, kind: Recorded, trained_on: Option<&Provenance>) -> Option<Self> {
        let trained = trained_on.map(|trained_on| trained_on.metres);
        let usual = trained.map_or(USUAL_METRES, |trained| trained / LEEWAY..trained * LEEWAY);
        let more = if kind == Recorded::Depth { 1.0 } else { OF_CLOUDS };
        (!(usual.start / more..usual.end * more).contains(&metres)).then_some(Self::OddSize {
            metres,
            trained,
            kind,
        })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::MixedUnits(ref clips) => clips.fmt(formatter),
            Self::MirrorImages([ref one, ref other]) => write!(
                formatter,
                "{} and {} are mirror images, so each also teaches the other",
                printable::name(one),
                printable::name(other)
            ),
            Self::UnusedChannels(ref names) => write!(
                formatter,
                "this model takes no {}, as its config or the model that it starts from has it",
                printable::names(names)
            ),
            Self::OddSize { metres, trained, kind } => {
                let usual = trained.map_or("a person is about 1.7 m".into(), |trained| {
                    format!("the model was trained on {trained:.2} m")
                });
                let help = match kind {
                    Recorded::Depth => {
                        "check `depth_unit` and `camera`, or cut out the room with `background`"
                    }
                    _ => "check `depth_unit` and `columns`, or keep less with `range` or `box`",
                };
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

use serde::{Deserialize, Serialize};

/// What a model was trained on: so that it is not scored on the same by mistake, and so that live
/// use knows what to expect.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Provenance {
    /// The data set's name.
    pub dataset: String,
    /// The split's name.
    pub split: String,
    /// The training subjects, where they are known.
    pub subjects: Vec<String>,
    /// The training clips' [fingerprints](clips::Measures::fingerprint).
    pub clips: Vec<u64>,
    /// The 5th, 50th and 95th percentile of their durations.
    pub seconds: [f32; 3],
    /// The median of their [longest sides](clips::Measures::metres).
    pub metres: f32,
    /// Whether most were clouds that had to be turned upright, so that one with no `up` is refused.
    #[serde(default)]
    pub needs_up: bool,
    /// What the model that it started from was trained on.
    pub earlier: Option<Box<Provenance>>,
}

impl Provenance {
    /// This training, then each one before it.
    pub fn history(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |provenance| provenance.earlier.as_deref())
    }
}

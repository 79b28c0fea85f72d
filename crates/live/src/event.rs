/// What happened between two times.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// In the seconds that the frames were given.
    pub start: f64,
    /// See `start`.
    pub end: f64,
    /// What it was.
    pub what: Happening,
    /// The probability of the likeliest class, or 0 where the model was not asked.
    pub score: f32,
}

/// The kinds of [`Event`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Happening {
    /// One of the model's classes.
    Action(String),
    /// Somebody is there, but is still or does nothing that the model is sure of.
    Unsure,
    /// The view is empty.
    Nobody,
}

impl Happening {
    /// The class's name, `unsure` or `nobody`.
    pub fn label(&self) -> &str {
        match self {
            Self::Action(label) => label,
            Self::Unsure => "unsure",
            Self::Nobody => "nobody",
        }
    }
}

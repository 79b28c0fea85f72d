//! What a data set's table says of a clip, besides its path and label.

use serde::{Deserialize, Serialize};

/// The row of a `clips.csv` that lists a clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Row {
    /// Its line in the file, from 1.
    pub line: u64,
    /// The clip's first frame in its recording.
    pub start: usize,
    /// The frame after its last, unless it goes on to the recording's end.
    pub end: Option<usize>,
}

impl Row {
    /// Whether the clip is only a stretch of its recording.
    pub fn is_stretch(&self) -> bool {
        self.start > 0 || self.end.is_some()
    }

    /// A clip's [printable] path, with what tells it from other stretches of its recording.
    pub fn name(row: Option<Self>, path: &std::path::Path) -> String {
        let path = printable::name(path);
        let Some(Self { line, start, end }) = row.filter(Self::is_stretch) else { return path };
        let end = end.map_or("the end".into(), |end| end.to_string());
        format!("{path} (frames {start} to {end}, line {line} of {})", crate::layout::TABLE)
    }
}

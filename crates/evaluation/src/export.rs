//! An evaluation as files for other tools. They replace only earlier files of their own kind.

use crate::{Error, Evaluation, Outcome, Result};
use datasets::recordings::files::check_replaceable;
use npyz::{NpyHeader, WriterBuilder};
use std::path::Path;
use std::{fs, io};

/// It is what makes spreadsheets read UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const COLUMNS: [&str; 7] = ["clip", "label", "predicted", "score", "label_score", "start", "end"];
const COLUMNS_OF_WHOLE_CLIPS: usize = 5;

impl Evaluation {
    /// Refuses a path that [`write_predictions`](Self::write_predictions) would.
    pub fn check_predictions_path(path: &Path) -> Result<()> {
        Ok(check_replaceable(path, "a table of predictions", |start| {
            let text = String::from_utf8_lossy(start);
            let header =
                text.trim_start_matches(BYTE_ORDER_MARK).lines().next().unwrap_or_default();
            [COLUMNS_OF_WHOLE_CLIPS, COLUMNS.len()]
                .iter()
                .any(|&n| header == COLUMNS[..n].join(","))
        })?)
    }

    /// Writes a CSV with a row a clip: `clip,label,predicted,score,label_score`, and then
    /// `start,end` if any clip is a stretch of a recording.
    pub fn write_predictions(&self, path: &Path) -> Result<()> {
        Self::check_predictions_path(path)?;
        let stretch = |outcome: &Outcome| outcome.row.filter(|row| row.is_stretch());
        let any_stretch = self.outcomes.iter().any(|outcome| stretch(outcome).is_some());
        let columns = if any_stretch { COLUMNS.len() } else { COLUMNS_OF_WHOLE_CLIPS };
        let table = || -> csv::Result<_> {
            let mut table = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
            table.write_record(&COLUMNS[..columns])?;
            for outcome in &self.outcomes {
                let classes =
                    [outcome.label, outcome.predicted].map(|at| self.classes[at].as_ref());
                let names = [outcome.clip.as_os_str(), classes[0], classes[1]].map(printable::name);
                let scores = [outcome.score, outcome.true_score].map(|score| format!("{score:.6}"));
                let frames = stretch(outcome).map_or([None; 2], |row| [Some(row.start), row.end]);
                let frames = frames.map(|frame| frame.map_or_default(|frame| frame.to_string()));
                let cells = names.map(as_text).into_iter().chain(scores).chain(frames);
                table.write_record(cells.take(columns))?;
            }
            Ok(table.into_inner().map_err(|error| error.into_error())?)
        };
        table().and_then(|table| Ok(fs::write(path, table)?)).map_err(|e| Error::file(path, e))
    }

    /// Refuses a path that [`write_features`](Self::write_features) would.
    pub fn check_features_path(path: &Path) -> Result<()> {
        // A depth frame or a cloud is a matrix too, but NumPy spells its header differently.
        Ok(check_replaceable(path, "an array of features", |start| {
            let Ok(header) = NpyHeader::from_reader(start) else { return false };
            let (mut own, &[rows, columns]) = (Vec::new(), header.shape()) else { return false };
            // With no values this fails, but only once the header is written.
            let _ = write_matrix(&mut own, [rows, columns], []);
            !own.is_empty() && start.starts_with(&own)
        })?)
    }

    /// Writes the joint features as a `.npy` of `f32`, with a row for each clip that has them.
    pub fn write_features(&self, path: &Path) -> Result<()> {
        Self::check_features_path(path)?;
        let (_, joint) =
            self.features.last().ok_or_else(|| Error::file(path, "no features were kept"))?;
        let (mut bytes, shape) = (Vec::new(), [joint.nrows() as u64, joint.ncols() as u64]);
        let written = write_matrix(&mut bytes, shape, joint.iter().copied());
        written.and_then(|()| fs::write(path, bytes)).map_err(|error| Error::file(path, error))
    }
}

fn write_matrix(
    bytes: &mut Vec<u8>,
    shape: [u64; 2],
    values: impl IntoIterator<Item = f32>,
) -> io::Result<()> {
    let mut array =
        npyz::WriteOptions::new().default_dtype().shape(&shape).writer(bytes).begin_nd()?;
    array.extend(values).and_then(|()| array.finish())
}

/// A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
fn as_text(cell: String) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}

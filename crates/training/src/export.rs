//! An evaluation as files for other tools.

use crate::{Error, Evaluation, Result};
use npyz::WriterBuilder;
use std::fs;
use std::path::Path;

impl Evaluation {
    /// Writes a CSV with a row a clip: `clip,label,predicted,score,label_score`.
    pub fn write_predictions(&self, path: &Path) -> Result<()> {
        let table = || -> csv::Result<_> {
            // The byte-order mark is what makes spreadsheets read UTF-8.
            let mut table = csv::Writer::from_writer(Vec::from("\u{feff}"));
            table.write_record(["clip", "label", "predicted", "score", "label_score"])?;
            for outcome in &self.outcomes {
                let names = [
                    &outcome.clip.to_string_lossy(),
                    &*self.classes[outcome.label],
                    &self.classes[outcome.predicted],
                ];
                let scores = [outcome.score, outcome.true_score].map(|score| format!("{score:.6}"));
                table.write_record(names.map(as_text).iter().chain(&scores))?;
            }
            Ok(table.into_inner().map_err(|error| error.into_error())?)
        };
        table().and_then(|table| Ok(fs::write(path, table)?)).map_err(|e| Error::file(path, e))
    }

    /// Writes the joint features as a `.npy` of `f32`, with a row for each clip that has them.
    pub fn write_features(&self, path: &Path) -> Result<()> {
        let (_, joint) =
            self.features.last().ok_or_else(|| Error::file(path, "no features were kept"))?;
        let (mut bytes, shape) = (Vec::new(), [joint.nrows() as u64, joint.ncols() as u64]);
        let array =
            npyz::WriteOptions::new().default_dtype().shape(&shape).writer(&mut bytes).begin_nd();
        let written = array.and_then(|mut array| {
            array.extend(joint.iter().copied()).and_then(|()| array.finish())
        });
        written.and_then(|()| fs::write(path, bytes)).map_err(|error| Error::file(path, error))
    }
}

/// A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
fn as_text(cell: &str) -> String {
    let formula =
        cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    if formula { format!("'{cell}") } else { cell.into() }
}

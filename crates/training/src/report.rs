use crate::*;
pub const PLOTTED_CLIPS: usize = 0;
pub fn page(_: &Job, _: &[EpochMetrics], e: &Evaluation) -> Result<String> { Ok(e.outcomes.iter().filter(|o| o.label != o.predicted).map(|o| format!("{} > {}\n", e.classes[o.label], e.classes[o.predicted])).collect()) }

use crate::prepare::{labels, percentiles, prepare};
use crate::scoring::score;
use crate::{Alone, Error, Evaluation, MixedUnits, Note, Observer, Overlap, Progress, Result};
use datasets::{Cache, Split, Stored};
use models::Model;

/// Scores every test clip of a split, and keeps the features of at most `feature_rows` of them.
pub fn evaluate(
    model: &Model,
    split: &Split,
    cache: &Cache,
    overlap: Overlap,
    feature_rows: usize,
    observer: Observer,
) -> Result<Evaluation> {
    if split.test.is_empty() {
        return Err(Error::EmptySplit { split: split.name.clone(), purpose: "test on" });
    }
    labels(&split.test, model.classes())?;
    overlap.check_subjects(model.trained_on(), split)?;
    overlap.check_frames(model.trained_on(), split)?;
    let clips = prepare(&split.test, &model.config().input, cache, observer)?;
    overlap.check_clips(model.trained_on(), &split.test, &clips)?;
    let metres = percentiles(&clips, |clip| clip.metres)[1];
    model.check_unit(metres)?;
    model
        .config()
        .input
        .check_density(percentiles(&clips, |clip| clip.points as f32)[1] as usize)?;
    clips.iter().try_for_each(|clip| model.check_up(clip.measures().origin))?;
    let mixed = MixedUnits::among(split.test.iter().zip(clips.iter().map(Stored::measures)));
    Note::of_size(metres, clips[0].measures().origin.kind, model.trained_on())
        .into_iter()
        .chain(mixed.filter(|_| !model.config().input.fits_any_unit()).map(Note::MixedUnits))
        .for_each(|note| observer(Progress::Note(note)));
    score(model, &split.test, &clips, feature_rows, &Alone, observer)
}

use clips::Recipe;
use ndarray::Array3;

/// What [`Live`](crate::Live) needs of a model.
pub trait Scorer {
    /// Why it, or the stream, failed.
    type Error: From<crate::Error> + From<clips::Error>;

    /// How frames become its inputs.
    fn recipe(&self) -> &Recipe;

    /// The class names, in the order of the scores.
    fn classes(&self) -> &[String];

    /// Each class's probability, from some inputs of one clip.
    fn scores(&self, inputs: &[Array3<f32>]) -> Result<Vec<f32>, Self::Error>;

    /// The 5th, 50th and 95th percentile of its actions' seconds, if they are known.
    fn durations(&self) -> Option<[f32; 3]> {
        None
    }

    /// Refuses a clip of this [size](clips::Measures::metres), if it must be in another unit.
    fn check_size(&self, _metres: f32) -> Result<(), Self::Error> {
        Ok(())
    }
}

/// The first of the highest scores.
pub fn likeliest(scores: &[f32]) -> usize {
    (0..scores.len()).fold(0, |best, at| if scores[at] > scores[best] { at } else { best })
}

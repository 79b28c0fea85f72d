use crate::{Error, Model, Result};
use ndarray::Array3;

/// Takes one frame at a time, and tells what happened. It owns its model, so it can move into a
/// camera's callback.
///
/// ```
/// use models::{Device, Happening, Live, Model};
///
/// let mut live = Live::new(Model::load("pointmap-lite-utd", Device::Cpu)?, Default::default());
/// let camera = std::thread::spawn(move || {
///     let frames = (0..30).map(|frame| live.push(f64::from(frame) / 30.0, &[]));
///     frames.filter_map(Result::transpose).collect::<Result<Vec<_>, _>>()
/// });
/// let events = camera.join().unwrap()?;
/// assert!(events.len() == 1 && events[0].what == Happening::Nobody);
/// # Ok::<(), models::Error>(())
/// ```
pub type Live = live::Live<Model>;

impl live::Scorer for Model {
    type Error = Error;

    fn recipe(&self) -> &clips::Recipe {
        &self.config().input
    }

    fn classes(&self) -> &[String] {
        self.classes()
    }

    fn scores(&self, inputs: &[Array3<f32>]) -> Result<Vec<f32>> {
        Ok(self.predict_from(inputs)?.scores)
    }

    fn durations(&self) -> Option<[f32; 3]> {
        self.trained_on().map(|trained_on| trained_on.seconds)
    }

    fn check_size(&self, metres: f32) -> Result<()> {
        self.check_unit(metres)
    }
}

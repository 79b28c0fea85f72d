use crate::{Depth, Error, Result};
use ndarray::{Array2, ArrayView2, Zip};

/// The two pictures of a depth video that PointMapNet's maps are modelled on, in the frames' unit.
///
/// ```
/// use depth2cloud::{DepthMaps, ndarray::array};
///
/// let mut maps = DepthMaps::new(array![[0u16, 5]].view());
/// maps.push(array![[3u16, 1]].view())?;
/// maps.push(array![[2u16, 1]].view())?;
/// assert_eq!(maps.dmi(), array![[3.0, 5.0]]);
/// assert_eq!(maps.dmm(), array![[4.0, 4.0]]);
/// # Ok::<(), depth2cloud::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct DepthMaps {
    last: Array2<f32>,
    dmi: Array2<f32>,
    dmm: Array2<f32>,
}

impl DepthMaps {
    /// Starts from a video's first `[height, width]` frame.
    pub fn new<T: Depth>(first: ArrayView2<T>) -> Self {
        let last = first.mapv(reading);
        Self { dmi: last.clone(), dmm: last.mapv(|_| 0.0), last }
    }

    /// Adds the next frame.
    pub fn push<T: Depth>(&mut self, frame: ArrayView2<T>) -> Result<()> {
        let [image, camera] = [frame.dim(), self.last.dim()].map(|(height, width)| [width, height]);
        if image != camera {
            return Err(Error::Size { image, camera });
        }
        let maps = Zip::from(frame).and(&mut self.last).and(&mut self.dmi).and(&mut self.dmm);
        maps.for_each(|&depth, last, dmi, dmm| {
            let depth = reading(depth);
            (*dmi, *dmm, *last) = (dmi.max(depth), *dmm + (depth - *last).abs(), depth);
        });
        Ok(())
    }

    /// The depth motion image: each pixel's largest value over time.
    pub fn dmi(&self) -> ArrayView2<'_, f32> {
        self.dmi.view()
    }

    /// The depth motion map: the total of each pixel's changes from frame to frame.
    pub fn dmm(&self) -> ArrayView2<'_, f32> {
        self.dmm.view()
    }
}

fn reading<T: Depth>(depth: T) -> f32 {
    Some(depth.to_f32()).filter(|depth| depth.is_finite()).map_or(0.0, |depth| depth.max(0.0))
}

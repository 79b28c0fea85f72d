use crate::{Depth, Error, Result};
use fearless_simd::{Level, dispatch};
use ndarray::{Array3, ArrayView2, Axis};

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
    /// The last frame, the image and the map.
    planes: Array3<f32>,
}

impl DepthMaps {
    /// Starts from a video's first `[height, width]` frame.
    pub fn new<T: Depth>(first: ArrayView2<T>) -> Self {
        // Written once and never read first, since fresh memory that is read faults twice.
        let mut values = Vec::with_capacity(3 * first.len());
        values
            .extend(first.as_standard_layout().as_slice().unwrap_or_default().iter().map(reading));
        values.extend_from_within(..);
        values.resize(3 * first.len(), 0.0);
        let shape = (3, first.nrows(), first.ncols());
        Self { planes: Array3::from_shape_vec(shape, values).expect("three whole planes") }
    }

    /// Adds the next frame.
    pub fn push<T: Depth>(&mut self, frame: ArrayView2<T>) -> Result<()> {
        let [image, camera] =
            [frame.dim(), self.dmi().dim()].map(|(height, width)| [width, height]);
        if image != camera {
            return Err(Error::Size { image, camera });
        }
        let frame = frame.as_standard_layout();
        let (last, rest) = self.planes.as_slice_mut().unwrap_or_default().split_at_mut(frame.len());
        let (dmi, dmm) = rest.split_at_mut(frame.len());
        let pixels = frame.as_slice().unwrap_or_default().iter().zip(last).zip(dmi).zip(dmm);
        dispatch!(Level::new(), _simd => for (((depth, last), dmi), dmm) in pixels {
            let depth = reading(depth);
            *dmi = if depth > *dmi { depth } else { *dmi };
            (*dmm, *last) = (*dmm + (depth - *last).abs(), depth);
        });
        Ok(())
    }

    /// The depth motion image: each pixel's largest value over time.
    pub fn dmi(&self) -> ArrayView2<'_, f32> {
        self.planes.index_axis(Axis(0), 1)
    }

    /// The depth motion map: the total of each pixel's changes from frame to frame.
    pub fn dmm(&self) -> ArrayView2<'_, f32> {
        self.planes.index_axis(Axis(0), 2)
    }
}

#[inline(always)]
fn reading<T: Depth>(depth: &T) -> f32 {
    let depth = depth.to_f32();
    if (depth > 0.0) & (depth <= f32::MAX) { depth } else { 0.0 }
}

//! An array of depth frames or of points, whatever file it is in.

use super::element::Element;
use super::frame::not_depth;
use super::limits::{MAX_BYTES, checked_count};
use super::rows::Rows;
use super::values::{Values, fill};
use super::{Capture, Frame, Request, Visit};
use crate::Problem;
use crate::columns::Places;
use clips::{Cloud, OwnedCloud};
use fearless_simd::{Level, dispatch};
use ndarray::{ArrayViewD, Axis, Ix2, IxDyn, ShapeBuilder};
use std::ops::RangeInclusive;

/// A point is x, y and z, and perhaps more. Only columns that are chosen can be among more still.
const COLUMNS: RangeInclusive<usize> = 3..=16;
/// Preferred where a file holds several arrays: our own advice, UTD-MHAD's and MeteorNet's.
const USUAL_NAMES: [&str; 3] = ["depth", "d_depth", "point_clouds"];

pub struct Stack {
    pub shape: Vec<usize>,
    pub column_major: bool,
    pub element: Element,
    /// MATLAB users put time last, and NumPy users first.
    pub from_matlab: bool,
}

/// Which axis is time, if any, and whether the last of the others holds a point's coordinates.
struct Layout {
    time: Option<usize>,
    points: bool,
}

impl Stack {
    pub fn read(
        mut self,
        values: &mut dyn Values,
        request: Request,
        visit: Visit,
    ) -> Result<(), Problem> {
        if let [_, _, _, _] = self.shape[..] {
            // An image's one channel.
            let channel = if self.from_matlab { 2 } else { 3 };
            self.shape = (0..4)
                .filter(|&axis| axis != channel || self.shape[axis] != 1)
                .map(|axis| self.shape[axis])
                .collect();
        }
        // NumPy makes this of a radar frame's empty list of points.
        if self.shape == [0] {
            return visit(Frame::Points(&[]).into());
        }
        let Layout { time, points } = self.layout(request)?;
        let Self { mut shape, column_major, element, .. } = self;
        let last = (0..shape.len()).rfind(|&axis| Some(axis) != time).map_or(0, |axis| shape[axis]);
        let places = points.then(|| Places::by_number(last, request.scene)).transpose()?;
        // A table with a row a point, and a column that tells its frames apart.
        let is_table = shape.len() == 2 && places.as_ref().is_some_and(|p| p.marks != [None; 3]);
        let time = time.unwrap_or_else(|| {
            let slowest = if column_major { shape.len() } else { 0 };
            shape.insert(slowest, 1);
            slowest
        });
        let wanted = if is_table { 0..1 } else { request.frames(shape[time])? };
        let mut sides = (0..shape.len()).filter(|&axis| axis != time).map(|axis| shape[axis]);
        let frame = sides.try_fold(1, |count, side| checked_count([count, side]))?;
        if frame == 0 && shape[time] > 1 {
            return Err(Problem::invalid("its frames have no size"));
        }

        // Frames that lie one after another are read one at a time, and others all at once.
        let (chunks, within) = if time == if column_major { shape.len() - 1 } else { 0 } {
            let skipped = (wanted.start as u64).saturating_mul((frame * element.bytes) as u64);
            values.skip(skipped)?;
            shape[time] = 1;
            (wanted.len(), 0..1)
        } else {
            (1, wanted)
        };
        let as_stored = (element.kind, element.bytes) == ('u', 2) && !points;
        let [length, widened] = [element.bytes, if as_stored { 2 } else { 4 }]
            .map(|n| (frame * n).saturating_mul(shape[time]));
        if length.max(widened) > MAX_BYTES {
            let what = format!("its frames are interleaved, and take over {MAX_BYTES} bytes");
            return Err(Problem::fixable(what, "save it with time as its slowest axis"));
        }
        let shape = || IxDyn(&shape).set_f(column_major);
        let (mut raw, mut floats) = (Vec::new(), Vec::new());
        for _ in 0..chunks {
            fill(values, length, &mut raw)?;
            let bytes = &mut bytemuck::cast_slice_mut::<u32, u8>(&mut raw)[..length];
            if as_stored {
                let pixels: &mut [u16] = bytemuck::cast_slice_mut(bytes);
                if element != Element::native('u', 2) {
                    pixels.iter_mut().for_each(|pixel| *pixel = pixel.swap_bytes());
                }
                let chunk = ArrayViewD::from_shape(shape(), pixels).map_err(Problem::invalid)?;
                within.clone().try_for_each(|at| {
                    visit(Frame::U16(image(chunk.index_axis(Axis(time), at))?).into())
                })?;
                continue;
            }
            let floats: &[f32] = if element == Element::native('f', 4) {
                bytemuck::cast_slice(bytes)
            } else if element == Element::native('i', 4) {
                // In place, so that a frame of MSR Action3D stays in cache.
                let values: &mut [f32] = bytemuck::cast_slice_mut(bytes);
                dispatch!(Level::new(), _simd => for value in &mut *values {
                    *value = value.to_bits().cast_signed() as f32;
                });
                values
            } else {
                element.decode(bytes, element.bytes, &mut floats)?;
                &floats
            };
            let chunk = ArrayViewD::from_shape(shape(), floats).map_err(Problem::invalid)?;
            for frame in within.clone().map(|at| chunk.index_axis(Axis(time), at)) {
                match &places {
                    Some(places) if is_table => table(frame, places, request, visit)?,
                    Some(places) => cloud(frame, places, visit)?,
                    None => visit(Frame::F32(image(frame)?).into())?,
                }
            }
        }
        Ok(())
    }

    fn layout(&self, request: Request) -> Result<Layout, Problem> {
        let Self { element, from_matlab, .. } = *self;
        // MATLAB packs any array of small whole numbers into bytes.
        if element.bytes == 1 && !from_matlab {
            return Err(not_depth(8, "data"));
        }
        let (camera, columns) = (request.scene.camera, &request.scene.columns);
        let is_image = |height, width| camera.is_some_and(|c| c.size() == [width, height]);
        let is_point = |count| {
            COLUMNS.contains(&count) && element.kind != 'u'
                || columns.has("x") && (3..=1024).contains(&count)
        };
        let (time, points) = match self.shape[..] {
            [a, b] => (None, is_point(b) && !is_image(a, b)),
            // An organised cloud, as one frame of a folder.
            [a, _, c] if request.wanted.is_none() && a > 1 && is_point(c) => (None, true),
            [_, b, c] if is_image(b, c) => (Some(0), false),
            [a, b, 3] if is_image(a, b) && element.kind == 'f' && !from_matlab => (None, true),
            [a, b, c] if is_image(a, b) || c == 1 && !is_point(b) => (Some(2), false),
            [_, b, _] if from_matlab && is_point(b) => (Some(2), true),
            [_, _, c] if from_matlab => {
                let points = c == 3 && element.kind == 'f' && camera.is_none();
                (Some(if points { 0 } else { 2 }), points)
            }
            [_, _, c] => (Some(0), is_point(c)),
            [_, _, c, _] if from_matlab && is_point(c) && !is_point(self.shape[3]) => {
                (Some(3), true)
            }
            [_, _, _, d] if is_point(d) => (Some(0), true),
            _ => {
                let help = "depth is [frames, height, width], and points are [frames, points, 3]";
                return Err(Problem::fixable(
                    format!("its shape {:?} is not a clip's", self.shape),
                    help,
                ));
            }
        };
        Ok(Layout { time, points })
    }
}

fn cloud(frame: ArrayViewD<'_, f32>, places: &Places, visit: Visit) -> Result<(), Problem> {
    let columns = frame.len_of(Axis(frame.ndim() - 1));
    if let (3, [0, 1, 2], Some(values)) = (columns, &places.values[..], frame.clone().to_slice()) {
        return visit(Capture::of_cloud(Cloud::of_points(values.as_chunks().0), places));
    }
    let rows = frame.to_shape((frame.len() / columns, columns)).map_err(Problem::invalid)?;
    let mut cloud = OwnedCloud::default();
    for row in rows.outer_iter() {
        cloud.points.push([0, 1, 2].map(|axis| row[places.values[axis]]));
        cloud.values.extend(places.values[3..].iter().map(|&column| row[column]));
    }
    places.refuse_counters(&cloud.points)?;
    visit(Capture::of_cloud(cloud.view(), places))
}

fn table(
    array: ArrayViewD<'_, f32>,
    places: &Places,
    request: Request,
    visit: Visit,
) -> Result<(), Problem> {
    let (mut rows, mut values) = (Rows::new(places.clone(), request.wanted, 0), Vec::new());
    for row in array.lanes(Axis(array.ndim() - 1)) {
        values.splice(.., places.values.iter().map(|&column| row[column]));
        rows.push(places.marks.map(|column| Some(row[column?].into())), &values, visit)?;
    }
    rows.finish(request, visit)
}

fn image<T>(frame: ArrayViewD<'_, T>) -> Result<ndarray::ArrayView2<'_, T>, Problem> {
    frame.into_dimensionality::<Ix2>().map_err(Problem::invalid)
}

/// The one array of a file that can be its clip, from each one's name and shape.
pub fn choose<T>(mut arrays: Vec<(String, Vec<usize>, T)>) -> Result<(Vec<usize>, T), Problem> {
    let rank = |(name, shape, _): &(String, Vec<usize>, T)| {
        let long_axes = shape.iter().filter(|&&size| size > 1).count();
        if USUAL_NAMES.contains(&&**name) { 4 } else { long_axes.min(3) }
    };
    let best = arrays.iter().map(rank).max().filter(|&best| best >= 2);
    arrays.retain(|array| Some(rank(array)) == best);
    match <[_; 1]>::try_from(arrays) {
        Ok([(_, shape, only)]) => Ok((shape, only)),
        Err(none) if none.is_empty() => Err(Problem::invalid("it holds no array of frames")),
        Err(several) => {
            let names: Vec<_> = several.into_iter().map(|array| array.0).collect();
            let what = format!("it holds several arrays of frames: {}", names.join(", "));
            Err(Problem::fixable(what, "name the clip's array `depth` or `point_clouds`"))
        }
    }
}

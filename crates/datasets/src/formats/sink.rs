use crate::Problem;
use bytemuck::Pod;
use depth2cloud::{Depth, Point, Unprojector};
use ndarray::{ArrayView2, ShapeBuilder};
use std::io::Read;

/// Takes depth frames of any type, and hands on their points.
pub struct FrameSink<'a> {
    unprojector: &'a Unprojector,
    cloud: Vec<Point>,
    visit: &'a mut dyn FnMut(&[Point]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Rows,
    Columns,
}

impl<'a> FrameSink<'a> {
    pub fn new(unprojector: &'a Unprojector, visit: &'a mut dyn FnMut(&[Point])) -> Self {
        Self { unprojector, cloud: Vec::new(), visit }
    }

    /// Readers ask this before they allocate, so a header cannot make them allocate much.
    pub fn check_size(&self, size: [usize; 2]) -> Result<(), Problem> {
        Ok(self.unprojector.check_size(size)?)
    }

    pub fn frame<T: Depth>(&mut self, pixels: &[T], order: Order) -> Result<(), Problem> {
        let [width, height] = self.unprojector.camera().size();
        let shape = (height, width).set_f(order == Order::Columns);
        let frame = ArrayView2::from_shape(shape, pixels).map_err(Problem::invalid)?;
        self.unprojector.unproject_into(frame, &mut self.cloud)?;
        (self.visit)(&self.cloud);
        Ok(())
    }

    /// Reads `count` little-endian frames that lie one after another.
    pub fn raw_frames<T: Depth + Pod>(
        &mut self,
        reader: &mut impl Read,
        count: usize,
        order: Order,
    ) -> Result<(), Problem> {
        const { assert!(cfg!(target_endian = "little")) };
        let mut pixels = vec![T::zeroed(); self.unprojector.camera().size().iter().product()];
        for _ in 0..count {
            reader.read_exact(bytemuck::cast_slice_mut(&mut pixels))?;
            self.frame(&pixels, order)?;
        }
        Ok(())
    }
}

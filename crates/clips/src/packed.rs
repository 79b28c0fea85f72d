//! A frame's points in 32 bits each: 11, 11 and 10, across the frame's own box. For a person that
//! is a millimetre or finer, which is below any depth camera's noise.

use crate::wild::bounds;
use crate::{Cloud, OwnedCloud, Point};
use std::array;

const LAST_CODES: [u32; 3] = [2047, 2047, 1023];
const BITS: usize = 11;

#[derive(Clone, Debug, PartialEq)]
pub struct PackedFrame {
    pub low: Point,
    pub step: Point,
    pub codes: Vec<u32>,
    /// For each point, from 0 to 255; or empty.
    pub stillness: Vec<u8>,
    /// See [`Cloud::values`].
    pub values: Vec<f32>,
}

impl PackedFrame {
    /// The codes of its box's corners.
    pub const CORNERS: [u32; 8] = {
        let [x, y, z] = [LAST_CODES[0], LAST_CODES[1] << BITS, LAST_CODES[2] << (2 * BITS)];
        [0, x, y, x | y, z, x | z, y | z, x | y | z]
    };

    /// There is at least one point.
    pub fn new(Cloud { points, values }: Cloud, stillness: Vec<u8>) -> Self {
        let [low, high] = bounds(points.iter());
        let step: Point = array::from_fn(|axis| (high[axis] - low[axis]) / LAST_CODES[axis] as f32);
        let density = step.map(|step| if step.is_normal() { step.recip() } else { 0.0 });
        let field = |point: &Point, axis: usize| {
            let code = ((point[axis] - low[axis]) * density[axis] + 0.5) as u32;
            code.min(LAST_CODES[axis]) << (axis * BITS)
        };
        let codes = points.iter().map(|p| field(p, 0) | field(p, 1) | field(p, 2)).collect();
        Self { low, step, codes, stillness, values: values.into() }
    }

    pub fn unpacked(&self) -> OwnedCloud {
        let points = self.codes.iter().map(|&code| self.unpack(code)).collect();
        OwnedCloud { points, values: self.values.clone() }
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    #[inline]
    pub fn point(&self, index: usize) -> Point {
        self.unpack(self.codes[index])
    }

    #[inline]
    pub fn unpack(&self, code: u32) -> Point {
        let steps = Self::steps(code);
        array::from_fn(|axis| self.low[axis] + steps[axis] * self.step[axis])
    }

    /// How far a point is from `low`.
    #[inline(always)]
    pub fn steps(code: u32) -> Point {
        let along = |axis: usize| (code >> (axis * BITS) & LAST_CODES[axis]) as i32 as f32;
        [along(0), along(1), along(2)]
    }

    /// From 0 to 1. A point whose stillness was not measured is still.
    #[inline]
    pub fn stillness(&self, index: usize) -> f32 {
        self.stillness.get(index).map_or(1.0, |&stillness| f32::from(stillness) / 255.0)
    }
}

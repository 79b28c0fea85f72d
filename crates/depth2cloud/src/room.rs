use crate::{Background, Error, Plane, Point, Result, Up};
use nalgebra::Vector3;
use std::sync::Arc;

/// Metres. What is lower than this over the floor goes with it.
const CLEARANCE: f32 = 0.05;

/// How a sensor stands in its room, and what to cut away. The default keeps everything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Room {
    /// Points are turned upright by this, before `bounds` and `floor` see them.
    pub up: Up,
    /// The nearest and farthest metres to keep: a pixel's depth, or a cloud point's distance.
    pub range: Option<[f32; 2]>,
    /// The lowest and highest corner of the box to keep.
    pub bounds: Option<[Point; 2]>,
    /// The floor to cut away.
    pub floor: Option<Floor>,
    /// The empty room. Only what is in front of it is kept.
    pub background: Option<Arc<Background>>,
    /// Square metres. Smaller patches of a depth frame are dropped as noise. With a floor or a
    /// background the default is 0.005, which is less than a hand, and stray pixels go too;
    /// otherwise it is 0.
    pub min_area: Option<f32>,
    /// Keeps only so many of a depth frame's largest patches.
    pub bodies: Option<usize>,
}

/// Where the floor is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Floor {
    /// Wherever the first frame with any points [shows](Plane::floor_of) it.
    Find,
    /// Here.
    At(Plane),
}

impl Room {
    /// Refuses limits that keep nothing, or are not numbers.
    pub fn validate(&self) -> Result<()> {
        let is_box = |[low, high]: [Point; 2]| (0..3).all(|axis| low[axis] < high[axis]);
        match self {
            &Self { range: Some([near, far]), .. } if !near.lt(&far) => {
                Err(Error::Range { near, far })
            }
            Self { bounds: Some(bounds), .. } if !is_box(*bounds) => {
                Err(Error::Room("box: give its lowest corner, then its highest"))
            }
            Self { min_area: Some(area), .. } if !area.ge(&0.0) => Err(Error::Room("least area")),
            Self { bodies: Some(0), .. } => Err(Error::Room("number of bodies: 0")),
            _ => Ok(()),
        }
    }

    /// Turns a sensor's cloud in metres upright, and cuts it to the range, box and floor.
    pub fn crop(&mut self, cloud: &mut Vec<Point>) -> Result<()> {
        self.validate()?;
        if self.background.is_some() {
            return Err(Error::BackgroundOfClouds);
        }
        self.up.turn(cloud);
        self.find_floor(cloud)?;
        if let Some([near, far]) = self.range {
            cloud.retain(|&point| (near..=far).contains(&Vector3::from(point).norm()));
        }
        for limit in self.limits() {
            cloud.retain(|&point| limit.height(point) >= 0.0);
        }
        Ok(())
    }

    pub(crate) fn find_floor(&mut self, upright: &[Point]) -> Result<()> {
        if self.floor == Some(Floor::Find) && !upright.is_empty() {
            self.floor = Some(Floor::At(Plane::floor_of(upright)?));
        }
        Ok(())
    }

    /// The planes that kept points lie above: the box's sides and the floor.
    pub(crate) fn limits(&self) -> Vec<Plane> {
        let mut limits = Vec::new();
        for ([low, high], axis) in self.bounds.into_iter().flat_map(|b| [(b, 0), (b, 1), (b, 2)]) {
            let normal = Vector3::ith(axis, 1.0);
            limits.push(Plane { normal, offset: -low[axis] });
            limits.push(Plane { normal: -normal, offset: high[axis] });
        }
        if let Some(Floor::At(floor)) = self.floor {
            limits.push(Plane { offset: floor.offset - CLEARANCE, ..floor });
        }
        limits
    }

    pub(crate) fn least_area(&self) -> f32 {
        self.min_area.unwrap_or(if self.leaves_specks() { 0.005 } else { 0.0 })
    }

    pub(crate) fn leaves_specks(&self) -> bool {
        self.floor.is_some() || self.background.is_some()
    }
}

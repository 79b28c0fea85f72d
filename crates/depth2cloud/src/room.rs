use crate::pose::Pose;
use crate::up::levelling;
use crate::{Background, Direction, Error, Plane, Point, Result, Up};
use nalgebra::Vector3;
use std::sync::Arc;

/// Metres. What is lower than this over the floor goes with it.
const CLEARANCE: f32 = 0.05;

/// How a sensor stands in its room, and what to cut away. The default keeps everything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Room {
    /// Points are turned upright by this, before `bounds` and `floor` see them.
    pub up: Up,
    /// What looks into the room, where that is not what `up` implies.
    pub forward: Option<Direction>,
    /// Swaps left and right, for a camera that shows a mirror image.
    pub mirror: bool,
    /// Turns what is kept so that the floor is level: the `floor`, or else the background's. Set
    /// it as the model's recipe says.
    pub level: bool,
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
            _ => self.pose().map(drop),
        }
    }

    /// The same sensor, with nothing cut away and nothing levelled.
    pub fn uncut(&self) -> Self {
        Self { up: self.up, forward: self.forward, mirror: self.mirror, ..Self::default() }
    }

    /// Turns a sensor's cloud in metres upright, and cuts it to the range, box and floor.
    pub fn crop(&mut self, cloud: &mut Vec<Point>) -> Result<()> {
        self.crop_with(cloud, &mut Vec::new())
    }

    /// The same for points that have as many `values` each, which stay with them.
    pub fn crop_with(&mut self, cloud: &mut Vec<Point>, values: &mut Vec<f32>) -> Result<()> {
        self.validate()?;
        if self.background.is_some() {
            return Err(Error::BackgroundOfClouds);
        }
        self.pose()?.turn(cloud);
        self.find_floor(cloud)?;
        if let Some([near, far]) = self.range {
            retain(cloud, values, |point| (near..=far).contains(&Vector3::from(point).norm()));
        }
        for limit in self.limits() {
            retain(cloud, values, |point| limit.height(point) >= 0.0);
        }
        self.levelling().inspect(|levelling| levelling.turn(cloud));
        Ok(())
    }

    pub(crate) fn pose(&self) -> Result<Pose> {
        Pose::new(self.up, self.forward, self.mirror)
    }

    /// What turns upright points level, if that is asked for and a floor is known.
    pub(crate) fn levelling(&self) -> Option<Pose> {
        let floor = match (self.level.then_some(self.floor)?, &self.background) {
            (Some(Floor::At(floor)), _) => floor,
            (None, Some(background)) => {
                let mut room = background.sample.clone();
                self.pose().ok()?.turn(&mut room);
                Plane::floor_of(&room).ok().filter(|floor| floor.offset > 0.0)?
            }
            _ => return None,
        };
        Some(Pose::Turned(levelling(floor.normal)))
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

/// Keeps the points that pass a test, and the `values` that belong to them: as many for each.
pub fn retain(cloud: &mut Vec<Point>, values: &mut Vec<f32>, keep: impl Fn(Point) -> bool) {
    if let Some(each @ 1..) = values.len().checked_div(cloud.len()) {
        let mut verdicts = cloud.iter().flat_map(|&point| std::iter::repeat_n(keep(point), each));
        values.retain(|_| verdicts.next().unwrap_or(false));
    }
    cloud.retain(|&point| keep(point));
}

use crate::components::{clear_strays, keep_large};
use crate::pose::Pose;
use crate::{Depth, Floor, Point, Result, Room, Unprojector};
use nalgebra::Vector3;
use ndarray::{Array2, ArrayView2, Zip};

/// A background is stale once the camera sees through it at one pixel in this many.
const STALE_ONE_IN: usize = 20;

/// Turns depth frames of a [`Room`] into the upright points of whoever is in it.
#[derive(Clone, Debug)]
pub struct Foreground {
    unprojector: Unprojector,
    room: Room,
    pose: Pose,
    mask: Option<Mask>,
    stale: bool,
}

/// Range, box, floor and background, folded into the depths between which each pixel is kept.
#[derive(Clone, Debug)]
struct Mask {
    near: Array2<f32>,
    far: Array2<f32>,
    /// The last frame's kept depths in metres, and zero elsewhere.
    kept: Array2<f32>,
    in_metres: Unprojector,
    levelling: Option<Pose>,
}

impl Foreground {
    /// Refuses a room whose limits are unusable, or whose background is of another size.
    pub fn new(unprojector: Unprojector, room: Room) -> Result<Self> {
        room.validate()?;
        if let Some(background) = &room.background {
            unprojector.check_size([background.front.ncols(), background.front.nrows()])?;
        }
        Ok(Self { unprojector, pose: room.pose()?, room, mask: None, stale: false })
    }

    /// Replaces `cloud` by the foreground of a `[height, width]` frame.
    pub fn extract<T: Depth>(
        &mut self,
        frame: ArrayView2<T>,
        cloud: &mut Vec<Point>,
    ) -> Result<()> {
        let Self { unprojector, room, pose, .. } = self;
        let keeps_all = *room == Room { level: room.level, ..room.uncut() };
        if keeps_all || room.floor == Some(Floor::Find) {
            unprojector.unproject_into(frame, cloud)?;
            pose.turn(cloud);
            if keeps_all || cloud.is_empty() {
                return Ok(());
            }
            room.find_floor(cloud)?;
        }
        unprojector.check_size([frame.ncols(), frame.nrows()])?;
        let mask = match &mut self.mask {
            Some(mask) => mask,
            none => none.insert(Mask::new(unprojector, room)?),
        };

        let (unit, frame) = (unprojector.unit(), frame.as_standard_layout());
        Zip::from(&mut mask.kept).and(&frame).and(&mask.near).and(&mask.far).for_each(
            |kept, depth, &near, &far| {
                let z = depth.to_f32() * unit;
                *kept = if (z > near) & (z <= far) { z } else { 0.0 };
            },
        );
        if let Some(background) = &room.background {
            let count =
                |behind, depth: &T, &back: &f32| behind + u32::from(depth.to_f32() * unit > back);
            let behind = Zip::from(&frame).and(&background.back).fold(0, count);
            self.stale = behind as usize * STALE_ONE_IN > frame.len();
        }
        if room.leaves_specks() && room.least_area() > 0.0 {
            clear_strays(mask.kept.as_slice_mut().unwrap_or_default(), frame.ncols());
        }
        if room.least_area() > 0.0 || room.bodies.is_some() {
            let [fx, fy] = unprojector.camera().focal;
            let (least, most) = (room.least_area() * fx * fy, room.bodies.unwrap_or(usize::MAX));
            keep_large(mask.kept.as_slice_mut().unwrap_or_default(), frame.ncols(), least, most);
        }
        mask.in_metres.unproject_into(mask.kept.view(), cloud)?;
        // Most of a picture that is in front of its background is a moved or covered camera.
        self.stale |= room.background.is_some() && 3 * cloud.len() > 2 * frame.len();
        pose.turn(cloud);
        mask.levelling.inspect(|levelling| levelling.turn(cloud));
        Ok(())
    }

    /// Whether the last frame failed to fit the background: the camera or furniture has moved.
    pub fn is_stale(&self) -> bool {
        self.stale
    }

    /// Whether its points have been [levelled](Room::level).
    pub fn is_levelled(&self) -> bool {
        self.mask.as_ref().is_some_and(|mask| mask.levelling.is_some())
    }
}

impl Mask {
    fn new(unprojector: &Unprojector, room: &Room) -> Result<Self> {
        let (camera, pose) = (unprojector.camera(), room.pose()?);
        let shape = (camera.size[1], camera.size[0]);
        let [near, far] = room.range.unwrap_or([0.0, f32::MAX]);
        let [mut near, mut far] =
            [near.max(0.0), far.min(f32::MAX)].map(|z| Array2::from_elem(shape, z));
        if let Some(background) = &room.background {
            far.zip_mut_with(&background.front, |far, &front| *far = far.min(front));
        }
        for limit in room.limits() {
            Zip::indexed(&mut near).and(&mut far).for_each(|(v, u), near, far| {
                let ray = pose.of(unprojector.ray(u, v));
                // At depth z the ray is `offset + z * climb` above the limit.
                match limit.normal.dot(&Vector3::from(ray)) {
                    climb if climb > 0.0 => *near = near.max(-limit.offset / climb),
                    climb if climb < 0.0 => *far = far.min(-limit.offset / climb),
                    _ if limit.offset < 0.0 => *far = 0.0,
                    _ => {}
                }
            });
        }
        Ok(Self {
            near,
            far,
            kept: Array2::zeros(shape),
            in_metres: Unprojector::new(camera, 1.0)?,
            levelling: room.levelling(),
        })
    }
}

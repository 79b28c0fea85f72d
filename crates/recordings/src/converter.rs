use crate::scene::Scene;
use crate::{Frame, Problem};
use depth2cloud::{Foreground, Point};

/// Turns frames as they are stored into the upright points of the people in them, in metres.
#[derive(Clone)]
pub struct Converter {
    scene: Scene,
    /// Built at the first depth frame, since clouds need no camera.
    foreground: Option<Foreground>,
    cloud: Vec<Point>,
}

impl Converter {
    pub fn new(scene: Scene) -> Self {
        Self { scene, foreground: None, cloud: Vec::new() }
    }

    pub fn convert(&mut self, frame: Frame) -> Result<&[Point], Problem> {
        let Self { scene, foreground, cloud } = self;
        if let Frame::Points(points) = frame {
            let unit = scene.cloud_unit.unwrap_or(1.0);
            // Organised and padded clouds mark "no reading" with NaN, or with the sensor's own place.
            let is_reading =
                |p: &&Point| p.iter().all(|value| value.is_finite()) && **p != [0.0; 3];
            cloud.clear();
            cloud.extend(
                points.iter().filter(is_reading).map(|point| point.map(|value| value * unit)),
            );
            scene.room.crop(cloud)?;
            return Ok(cloud);
        }
        let foreground = match foreground {
            Some(foreground) => foreground,
            none => none.insert(Foreground::new(scene.unprojector()?, scene.room.clone())?),
        };
        match frame {
            Frame::U16(depth) => foreground.extract(depth, cloud)?,
            Frame::F32(depth) => foreground.extract(depth, cloud)?,
            Frame::Points(_) => {}
        }
        Ok(cloud)
    }

    /// What the last frame gave.
    pub fn cloud(&self) -> &[Point] {
        &self.cloud
    }

    /// Whether the last frame showed somebody, so that any floor has been found.
    pub fn is_settled(&self) -> bool {
        !self.cloud.is_empty()
    }

    pub fn is_stale(&self) -> bool {
        self.foreground.as_ref().is_some_and(Foreground::is_stale)
    }
}

use crate::scene::Scene;
use crate::{Capture, Frame, Problem};
use clips::{Cloud, Origin, OwnedCloud, Recorded};
use depth2cloud::{Foreground, Point, Up};

/// An array that is no wider is more likely a radar's table than a picture.
const FEW_COLUMNS: usize = 64;

/// Turns frames as they are stored into the upright points of the people in them, in metres.
#[derive(Clone)]
pub struct Converter {
    scene: Scene,
    /// Built at the first depth frame, since clouds need no camera.
    foreground: Option<Foreground>,
    /// Whether clouds are turned to face their camera. The first with any points decides.
    turns_round: Option<bool>,
    cloud: OwnedCloud,
}

impl Converter {
    pub fn new(scene: Scene) -> Self {
        Self { scene, foreground: None, turns_round: None, cloud: OwnedCloud::default() }
    }

    pub fn convert(&mut self, capture: &Capture) -> Result<Cloud<'_>, Problem> {
        self.cloud.values.clear();
        if let Frame::Points(points) = capture.frame {
            self.take_cloud(points, capture)?;
            return Ok(self.cloud());
        }
        let Self { scene, foreground, cloud, .. } = self;
        if let (None, Frame::F32(rows)) = (scene.camera.or(capture.camera), capture.frame)
            && rows.ncols() <= FEW_COLUMNS
        {
            let what = format!("its rows of {} values are not known to be points", rows.ncols());
            return Err(Problem::fixable(
                what,
                "choose x, y and z with `columns`; only depth images need `camera`",
            ));
        }
        let foreground = match foreground {
            Some(foreground) => foreground,
            none => {
                none.insert(Foreground::new(scene.unprojector(Some(capture))?, scene.room.clone())?)
            }
        };
        match capture.frame {
            Frame::U16(depth) => foreground.extract(depth, &mut cloud.points)?,
            Frame::F32(depth) => foreground.extract(depth, &mut cloud.points)?,
            Frame::Points(_) => {}
        }
        Ok(cloud.view())
    }

    fn take_cloud(&mut self, stored: &[Point], capture: &Capture) -> Result<(), Problem> {
        let (OwnedCloud { points, values }, room) = (&mut self.cloud, &mut self.scene.room);
        let unit = self.scene.stated_unit.or(capture.unit).unwrap_or(1.0);
        // Organised and padded clouds mark "no reading" with NaN, or with the sensor's own place.
        let is_reading = |p: &Point| p.iter().all(|value| value.is_finite()) && *p != [0.0; 3];
        points.clear();
        points.extend(stored.iter().filter(|p| is_reading(p)).map(|p| p.map(|value| value * unit)));
        if let Some(each @ 1..) = capture.values.len().checked_div(stored.len()) {
            let own = stored.iter().zip(capture.values.chunks(each));
            values.extend(own.filter(|(point, _)| is_reading(point)).flat_map(|own| own.1));
        }
        if self.turns_round.is_none() && !points.is_empty() {
            self.turns_round =
                Some(room.level && room.forward.is_none() && is_behind(points, room.up));
        }
        room.crop_with(points, values)?;
        if self.turns_round == Some(true) {
            points.iter_mut().for_each(|[x, _, z]| (*x, *z) = (-*x, -*z));
        }
        Ok(())
    }

    /// What the last frame gave.
    pub fn cloud(&self) -> Cloud<'_> {
        self.cloud.view()
    }

    /// How the frames so far came to be upright.
    pub fn origin(&self) -> Origin {
        let Scene { room, is_up_stated, .. } = &self.scene;
        match &self.foreground {
            Some(foreground) => {
                Origin { kind: Recorded::Depth, levelled: foreground.is_levelled() }
            }
            None => Origin {
                kind: match (is_up_stated, room.up) {
                    (false, _) => Recorded::UnstatedClouds,
                    (true, Up::MinusY) => Recorded::UprightClouds,
                    (true, _) => Recorded::TurnedClouds,
                },
                levelled: room.level && room.floor.is_some() || self.turns_round == Some(true),
            },
        }
    }

    /// Whether the last frame showed somebody, so that any floor has been found.
    pub fn is_settled(&self) -> bool {
        !self.cloud.points.is_empty()
    }

    pub fn is_stale(&self) -> bool {
        self.foreground.as_ref().is_some_and(Foreground::is_stale)
    }
}

/// Whether it is the cloud of a camera that looks along -z, as OpenGL's do. A scan that surrounds
/// its sensor, or a cloud that has been centred, is in no such field of view.
fn is_behind(points: &[Point], up: Up) -> bool {
    let is_in_view = |&[x, y, z]: &Point| z < -0.2 && x.abs().max(y.abs()) < -3.0 * z;
    up.upright([0.0, 1.0, 0.0])[1].abs() > 0.7 && points.len() > 2 && points.iter().all(is_in_view)
}

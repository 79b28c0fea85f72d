//! Which of a bag's topics has the frames, and which has their camera.

use super::messages::{self, Body, Header, Kind};
use super::parts::Parts;
use super::store::Place;
use crate::Problem;
use depth2cloud::Camera;

#[derive(Clone, Debug)]
pub struct Topic {
    pub name: String,
    pub kind: Kind,
    /// In the order of their times, each with the number of its file. There is at least one.
    pub messages: Vec<(Place, usize)>,
}

pub fn frames_among<'a>(
    parts: &mut Parts,
    topics: &'a [Topic],
    wanted: Option<&str>,
) -> Result<&'a Topic, Problem> {
    let (mut fitting, is_wanted) = (Vec::new(), |name: &str| {
        wanted.is_some_and(|wanted| wanted.trim_matches('/') == name.trim_matches('/'))
    });
    for topic in topics.iter().filter(|topic| !matches!(topic.kind, Kind::CameraInfo | Kind::Float))
    {
        if is_wanted(&topic.name) {
            return Ok(topic);
        }
        let mut wire = parts.message(topic.messages[0])?;
        Header::read(&mut wire)?;
        // Infrared pictures have 16 bits too.
        let name = topic.name.to_ascii_lowercase();
        let is_infrared = !name.contains("depth")
            && name.split(['/', '_']).any(|word| word == "ir" || word.starts_with("infra"));
        if !is_infrared && !matches!(Body::read(topic.kind, wire)?, Body::Other(_)) {
            fitting.push(topic);
        }
    }
    let names =
        printable::names(&fitting.iter().map(|topic| topic.name.clone()).collect::<Vec<_>>());
    let what = match (&fitting[..], wanted) {
        ([only], None) => return Ok(only),
        ([], _) => {
            return Err(Problem::invalid(
                "it has no depth images in 16UC1 or 32FC1, and no PointCloud2",
            ));
        }
        (_, None) => format!("it has several topics of depth or points: {names}"),
        (_, Some(wanted)) => {
            format!("it has no frames on {}, only on {names}", printable::name(wanted))
        }
    };
    Err(Problem::fixable(what, "choose one with `topic`"))
}

/// From the `CameraInfo` in the nearest namespace around the images, or else one of their sensor.
pub fn camera_of(
    parts: &mut Parts,
    images: &Topic,
    topics: &[Topic],
) -> Result<Option<Camera>, Problem> {
    let sensor = Header::read(&mut parts.message(images.messages[0])?)?.frame_id.to_owned();
    let mut fitting = Vec::new();
    for info in topics.iter().filter(|topic| topic.kind == Kind::CameraInfo) {
        let space = info.name.trim_end_matches(|letter| letter != '/');
        let space = space.strip_suffix("info/").unwrap_or(space);
        let own = Header::read(&mut parts.message(info.messages[0])?)?.frame_id;
        let (is_around, is_same) = (images.name.starts_with(space), own == sensor);
        if is_around || is_same && !sensor.is_empty() {
            fitting.push((is_around.then_some(space.len()), is_same, info.messages[0]));
        }
    }
    let Some((.., nearest)) = fitting.into_iter().max() else { return Ok(None) };
    let mut wire = parts.message(nearest)?;
    Header::read(&mut wire)?;
    messages::camera(wire, images.name.contains("_rect"))
}

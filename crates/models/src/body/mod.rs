//! The body encoder, which finds a person's joints in one cloud.
//!
//! ```
//! use models::body::{BodyEncoder, skeleton};
//!
//! let encoder = BodyEncoder::built_in(models::Device::Cpu)?;
//! let post: Vec<_> = (0..170).map(|cm| [0.1 * (cm as f32).sin(), cm as f32 / -100.0, 3.0]).collect();
//! let guess = encoder.guess(&post)?.expect("there are enough points");
//! let joints = models::body::follow(&[guess])[0];
//! assert!(skeleton::NAMES[3] == "head" && joints[3][1] < joints[0][1]);
//! # Ok::<(), models::Error>(())
//! ```

mod guess;
pub mod network;

pub use bodies::skeleton;
pub use guess::{Guess, follow};

use crate::archive::{self, Archive, Header};
use crate::{Error, Result};
use clips::Point;
use graph::{Backend, Engine, Graph, Weights};
use network::{AWAY, FOUND, POINTS};
use serde::{Deserialize, Serialize};
use skeleton::JOINTS;
use std::path::Path;
use std::sync::Arc;

const BUILT_IN: &[u8] = include_bytes!("../../weights/body-encoder.safetensors");
/// A cloud with fewer points shows no body's shape.
const FEWEST: usize = 32;
/// An input's points are spread evenly among at most this many.
const CANDIDATES: usize = 4 * POINTS;

/// In metres, in the order of [`skeleton::NAMES`].
pub type Joints = [Point; JOINTS];

/// A network that has learnt the human body from motion capture. Threads can share one.
#[derive(Clone, Debug)]
pub struct BodyEncoder(Arc<dyn Engine>);

#[derive(Deserialize, Serialize)]
struct Description {
    graph: Graph,
}

impl Header for Description {
    const FORMAT: &'static str = "body encoder";
    const VERSION: u32 = 1;
}

impl BodyEncoder {
    /// The one that is compiled in. `weights/README.md` is its card.
    pub fn built_in(device: impl Backend) -> Result<Self> {
        let name = Path::new("the built-in body encoder");
        Self::of(name, Archive::of(name, BUILT_IN.into())?, device)
    }

    /// Opens one that has been [saved](Self::save).
    pub fn load(path: &Path, device: impl Backend) -> Result<Self> {
        Self::of(path, Archive::open(path)?, device)
    }

    /// Writes weights of the [`network::graph`], along with it.
    pub fn save(weights: &Weights, path: &Path) -> Result<()> {
        archive::save(path, &Description { graph: network::graph()? }, weights)
    }

    fn of(
        path: &Path,
        (archive, Description { graph }): (Archive, Description),
        device: impl Backend,
    ) -> Result<Self> {
        let last = graph
            .outputs()
            .iter()
            .rev()
            .take(2)
            .map(|(name, value)| (&**name, graph.shape(*value)));
        if graph.shape(graph.input()) != [POINTS, 3]
            || !last.eq([(FOUND, &[2, JOINTS, 3][..]), (AWAY, &[1])])
        {
            return Err(archive::problem(path, "its network does not go from a cloud to joints"));
        }
        let weights = archive.tensors()?;
        graph.check_weights(&weights).map_err(|error| archive::problem(path, error))?;
        archive.verify()?;
        Ok(Self(device.load(&graph, &weights)?.into()))
    }

    /// What it makes of the one person in a level cloud. It is `None` for fewer than 32 points.
    pub fn guess(&self, cloud: &[Point]) -> Result<Option<Guess>> {
        let Some((middle, points)) = input(cloud)? else { return Ok(None) };
        let outputs = self.0.run(points.as_flattened())?;
        let Some((&[.., away], found)) = outputs.split_last_chunk::<{ 2 * JOINTS * 3 }>() else {
            return Err(Error::NotFinite);
        };
        let joint = |at: usize| std::array::from_fn(|axis| found[3 * at + axis] + middle[axis]);
        let skeletons =
            [std::array::from_fn(joint), skeleton::TWINS.map(|twin| joint(JOINTS + twin))];
        Ok(Some(Guess { skeletons, away }))
    }
}

/// Whether a cloud with this [longest side](clips::longest_side) can be one person in metres.
pub fn is_body_sized(metres: f32) -> bool {
    (0.4..3.2).contains(&metres)
}

/// A cloud's middle, and the network's input around that, if it has enough points.
pub fn input(cloud: &[Point]) -> Result<Option<(Point, Vec<Point>)>> {
    if cloud.len() < FEWEST {
        return Ok(None);
    }
    // By the golden ratio, since an even stride would fall in step with a picture's rows.
    let spread = |at: usize| {
        cloud[((at as f64 * 0.618_033_988_749_895).fract() * cloud.len() as f64) as usize]
    };
    let among: Vec<_> =
        if cloud.len() > CANDIDATES { (0..CANDIDATES).map(spread).collect() } else { cloud.into() };
    let picks = pointops::farthest_point_sample(&among, POINTS.min(among.len()))
        .map_err(clips::Error::from)?;
    let picks = || picks.iter().cycle().take(POINTS).map(|&pick| among[pick as usize]);
    let middle: Point =
        std::array::from_fn(|axis| picks().map(|point| point[axis]).sum::<f32>() / POINTS as f32);
    Ok(Some((
        middle,
        picks().map(|point| std::array::from_fn(|axis| point[axis] - middle[axis])).collect(),
    )))
}

use crate::network::{self, AWAY, FOUND, POINTS};
use crate::skeleton::{self, JOINTS};
use crate::{Error, Guess, Point, Result};
use archive::{Archive, Header};
use graph::{Backend, Device, Engine, Graph, Weights};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// Stored models have learnt what these weights give, so better ones must come beside them.
const BUILT_IN: &[u8] = include_bytes!("../weights/body-encoder.safetensors");
/// A cloud with fewer points shows no body's shape.
pub const FEWEST_POINTS: usize = 32;
/// An input's points are spread evenly among at most this many.
const CANDIDATES: usize = 4 * POINTS;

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
    /// The one that is compiled in.
    pub fn built_in() -> Result<&'static Self> {
        static LOADED: OnceLock<BodyEncoder> = OnceLock::new();
        if let Some(encoder) = LOADED.get() {
            return Ok(encoder);
        }
        let name = Path::new("the built-in body encoder");
        let encoder = Self::of(name, Archive::of(name, BUILT_IN.into())?)?;
        Ok(LOADED.get_or_init(|| encoder))
    }

    /// Opens one that has been [saved](Self::save).
    pub fn load(path: &Path) -> Result<Self> {
        Self::of(path, Archive::open(path)?)
    }

    /// Writes weights of the [`network::graph`], along with it.
    pub fn save(weights: &Weights, path: &Path) -> Result<()> {
        Ok(archive::save(path, &Description { graph: network::graph()? }, weights)?)
    }

    fn of(path: &Path, (archive, Description { graph }): (Archive, Description)) -> Result<Self> {
        let last = graph
            .outputs()
            .iter()
            .rev()
            .take(2)
            .map(|(name, value)| (&**name, graph.shape(*value)));
        if graph.shape(graph.input()) != [POINTS, 3]
            || !last.eq([(FOUND, &[2, JOINTS, 3][..]), (AWAY, &[1])])
        {
            return Err(
                archive::problem(path, "its network does not go from a cloud to joints").into()
            );
        }
        let weights = archive.tensors()?;
        graph.check_weights(&weights).map_err(|error| archive::problem(path, error))?;
        archive.verify()?;
        // Joints are stored, so they should not depend on whether the processor has bf16.
        Ok(Self(Device::CpuF32.load(&graph, &weights)?.into()))
    }

    /// What it makes of the one person in a level cloud.
    pub fn guess(&self, cloud: &[Point]) -> Result<Guess> {
        let (middle, points) = input(cloud)?;
        let outputs = self.0.run(points.as_flattened())?;
        let last = outputs.split_last_chunk::<{ 2 * JOINTS * 3 }>();
        let Some((&[.., away], found)) = last.filter(|_| outputs.iter().all(|v| v.is_finite()))
        else {
            return Err(Error::NotFinite);
        };
        let joint = |at: usize| std::array::from_fn(|axis| found[3 * at + axis] + middle[axis]);
        let skeletons =
            [std::array::from_fn(joint), skeleton::TWINS.map(|twin| joint(JOINTS + twin))];
        Ok(Guess { skeletons, away })
    }
}

/// Whether a cloud with this longest side can be one person in metres.
pub fn is_body_sized(metres: f32) -> bool {
    (0.4..3.2).contains(&metres)
}

/// A cloud's middle, and the network's input around that.
pub fn input(cloud: &[Point]) -> Result<(Point, Vec<Point>)> {
    if cloud.is_empty() {
        return Err(Error::Empty);
    }
    // By the golden ratio, since an even stride would fall in step with a picture's rows.
    let spread = |at: usize| {
        cloud[((at as f64 * 0.618_033_988_749_895).fract() * cloud.len() as f64) as usize]
    };
    let among: Vec<_> =
        if cloud.len() > CANDIDATES { (0..CANDIDATES).map(spread).collect() } else { cloud.into() };
    let picks = pointops::farthest_point_sample(&among, POINTS.min(among.len()))
        .map_err(graph::Error::from)?;
    let picks = || picks.iter().cycle().take(POINTS).map(|&pick| among[pick as usize]);
    let middle: Point =
        std::array::from_fn(|axis| picks().map(|point| point[axis]).sum::<f32>() / POINTS as f32);
    Ok((
        middle,
        picks().map(|point| std::array::from_fn(|axis| point[axis] - middle[axis])).collect(),
    ))
}

//! The encoder's layers.

use crate::skeleton::JOINTS;
use graph::{Graph, Result};

/// Points of an input.
pub const POINTS: usize = 128;
/// The output of the joints that lie in the cloud, before hidden ones are placed.
pub const FIRST_GUESS: &str = "first_guess";
/// The output of the log-odds that the person's left is on the picture's left, as it is from behind.
pub const AWAY: &str = "away";
/// The output of two skeletons, as `[2, joints, 3]`: one if the person faces the camera, and one,
/// with left and right swapped, if they face away. A still frame often cannot tell.
pub const FOUND: &str = "joints";

/// From a centred cloud in metres to its joints.
///
/// Each point is weighed for each joint, in the light of the whole cloud. The weighted means are a
/// first guess, and what those points look like corrects it.
pub fn graph() -> Result<Graph> {
    let mut graph = Graph::new(&[POINTS, 3])?;
    let points = graph.input();
    let local = graph.dense("local.0", points, 32)?;
    let local = graph.dense("local.1", local, 48)?;
    let whole = graph.pool_all("pointnet", points, None, &[32, 64, 192])?;
    let whole = graph.dense("whole.0", whole, 256)?;
    let whole = graph.dense("whole.1", whole, 256)?;

    let context = graph.linear("context", whole, 64)?;
    let context = graph.reshape(context, &[1, 64])?;
    let own = graph.project("own", local, 64)?;
    let informed = graph.add(own, context)?;
    let informed = graph.relu(informed)?;
    let informed = graph.dense("informed", informed, 48)?;
    let weights = graph.project("weights", informed, JOINTS)?;
    let weights = graph.transpose(weights, [0, 1])?;
    let weights = graph.softmax(weights, 1)?;
    let guess = graph.mat_mul(weights, points)?;
    graph.set_output(FIRST_GUESS, guess)?;

    let looks = graph.mat_mul(weights, informed)?;
    let looks = graph.project("looks", looks, 7)?;
    let each = graph.concat(&[guess, looks], 1)?;
    let each = graph.reshape(each, &[JOINTS * 10])?;
    let all = graph.concat(&[whole, each], 0)?;
    let hidden = graph.dense("correction.0", all, 256)?;
    let hidden = graph.dense("correction.1", hidden, 320)?;
    let correction = graph.linear("correction.2", hidden, 2 * JOINTS * 3)?;
    let correction = graph.reshape(correction, &[2, JOINTS, 3])?;
    let away = graph.linear("away", hidden, 1)?;
    graph.set_output(AWAY, away)?;
    let guess = graph.reshape(guess, &[1, JOINTS, 3])?;
    let correction = graph.scale(correction, 0.2)?;
    let joints = graph.add(guess, correction)?;
    graph.set_output(FOUND, joints)?;
    Ok(graph)
}
